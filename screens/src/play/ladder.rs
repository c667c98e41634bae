//! What the hall suggests: the lesson to a newcomer, and then the next bot to beat.

use tiltyard_protocol::client::Create;

use crate::games::{self, MODES, Suggestion};
use crate::session::Choices;
use crate::ui::prelude::*;

/// In the mode at hand, unless its hardest bot is beaten.
pub(crate) fn suggestion(at_hand: &Listing, context: &Context) -> Option<Suggestion> {
    let modes = games::find(at_hand.game, at_hand.mode).into_iter().chain(MODES);
    modes.filter(|mode| mode.listing.is_versus && mode.listing.has_queue()).find_map(|mode| {
        let (beaten, title) =
            (context.account.beaten(mode.listing), mode.listing.title.to_lowercase());
        if let (None, Some(lesson)) = (beaten, mode.hooks.lesson()) {
            let text = format!("New here? Learn the {title} in two minutes.");
            return Some(starting(lesson, "take the lesson", text));
        }
        let best = Choices::BOTS.iter().rposition(|bot| beaten.unwrap_or_default().contains(bot));
        let bot = *Choices::BOTS.get(best.map_or(0, |best| best + 1))?;
        let create = Create { bot: Some(bot), ..Create::of(mode.listing) };
        let text = format!("Next to beat: the {bot} bot, in the {title}.");
        Some(Suggestion { is_routine: true, ..starting(create, "next bot", text) })
    })
}

fn starting(create: Create, label: &'static str, text: String) -> Suggestion {
    Suggestion::new(label, text, move |context| context.send(ClientMessage::Create(create.clone())))
}
