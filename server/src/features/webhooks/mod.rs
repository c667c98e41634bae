//! Calls players back, in the channel of a chat service.
//!
//! Nothing is queued, and nothing calls in here. One task looks at the hall for what is worth saying,
//! says it, and notes that in the database. So a slow service delays nothing, and stale news is never sent.

mod calls;
mod delivery;
mod message;
mod news;

use std::time::Duration;

use tokio::time::sleep;

use self::calls::Calls;
use self::delivery::{Failure, Sender};
use self::message::Message;
use crate::archive::hooks::Hook;
use crate::base::settings::Settings;
use crate::services::Services;

/// Between two looks, and so between two messages. Every service allows more.
const INTERVAL: Duration = Duration::from_secs(2);
const LONGEST_BACK_OFF: Duration = Duration::from_mins(10);

pub(super) const HOOK: Hook = Hook {
    result_stored: |_, _, _| Box::pin(async { Ok(()) }),
    replay_removed: None,
    player_erased: "UPDATE calls SET subject = '' WHERE subject = ?1",
};

/// It never returns.
pub(super) async fn run(services: &Services) {
    match sender(&services.settings) {
        Ok(Some(sender)) => keep_calling(services, &sender).await,
        Ok(None) => {}
        Err(cause) => tracing::error!(cause, "the webhook cannot be used"),
    }
    std::future::pending().await
}

fn sender(settings: &Settings) -> Result<Option<Sender>, String> {
    settings.webhook.check()?.map(Sender::new).transpose()
}

/// Returns when the service says that the webhook is gone.
async fn keep_calling(services: &Services, sender: &Sender) {
    let Services { store, settings, .. } = services;
    if settings.public_url.is_none() {
        tracing::warn!("without --public-url, the webhook's links work on this machine only");
    }
    let (mut calls, mut back_off) = (store.retry(|| Calls::load(store)).await, INTERVAL);
    loop {
        sleep(INTERVAL).await;
        // The rest of the server reports a database that cannot be read.
        let Ok(Some((call, message))) = news::next(services, &calls).await else { continue };
        match sender.send(&message).await {
            Ok(()) => {}
            Err(Failure::Lost(cause)) => tracing::warn!(cause, "a call to the webhook is given up"),
            Err(Failure::Gone(cause)) => {
                return tracing::error!(cause, "the webhook is gone, and is not called again");
            }
            Err(Failure::Later(cause, asked)) => {
                let wait = asked.unwrap_or(back_off);
                tracing::warn!(cause, ?wait, "the webhook is called again later");
                back_off = LONGEST_BACK_OFF.min(2 * back_off);
                sleep(wait.saturating_sub(INTERVAL)).await;
                continue;
            }
        }
        back_off = INTERVAL;
        calls.note(store, call).await;
    }
}

/// For a host who has just set the webhook.
pub(crate) async fn send_test(settings: &Settings) -> Result<(), String> {
    let sender = sender(settings)?.ok_or("set --webhook, or TILTYARD_WEBHOOK")?;
    let message = Message::new(settings.address().url("/play")).say("The hall will call you here.");
    sender.send(&message).await.map_err(|failure| {
        let (Failure::Lost(cause) | Failure::Gone(cause) | Failure::Later(cause, _)) = failure;
        format!("the webhook did not take the message: {cause}")
    })
}
