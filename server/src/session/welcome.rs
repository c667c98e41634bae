//! What a client is told on coming in.

use tiltyard_games::WORDS;
use tiltyard_protocol::client::{Encoding, Hello};
use tiltyard_protocol::server::{Doors, Welcome};
use tiltyard_protocol::{MatchId, Player};

use crate::archive::{beaten, replays};
use crate::db::Result;
use crate::features::champions::fights;
use crate::features::villages::raids;
use crate::matches::unfinished;
use crate::services::Services;

/// The part that is the same for a player and for a watcher.
pub(super) fn of_hall(Services { store, settings, .. }: &Services, hello: &Hello) -> Welcome {
    let is_compact = hello.encoding == Some(Encoding::Compact);
    Welcome {
        server_id: store.server_id.clone(),
        hall_name: settings.hall_name.clone(),
        greeting: settings.greeting.clone(),
        words: if is_compact { WORDS.list.clone() } else { Vec::new() },
        encoding: hello.encoding,
        acks: hello.acks,
        doors: Some(Doors {
            url: settings.public_url.as_ref().map(|address| address.url("")),
            ssh_port: settings.ssh.map(|address| address.port()),
        }),
        ..Default::default()
    }
}

/// `result` is the match whose result the player is at, with whether it can have a rematch.
pub(super) async fn add_history(
    Services { catalog, store, .. }: &Services,
    welcome: &mut Welcome,
    player: &Player,
    result: Option<(MatchId, bool)>,
) -> Result<()> {
    let mut progress = beaten::of_player(store, &player.name).await?;
    for it in &mut progress {
        let mode = catalog.find(&it.game, &it.mode);
        it.beaten.retain(|_| mode.as_ref().is_ok_and(|it| it.is_versus()));
    }
    welcome.progress = Some(progress);
    welcome.new_raids = raids::new_raids(store, player.id).await?;
    welcome.new_ghost_fights = fights::unseen(store, player.id).await?;
    welcome.parked = unfinished::parked(store, catalog, player.id).await?;
    welcome.last_result = None;
    if let Some((id, can_rematch)) = result
        && let Some(mut last) = replays::last_result(store, catalog, id).await?
    {
        last.info.policy.can_rematch = can_rematch;
        welcome.last_result = Some(last.into());
    }
    Ok(())
}
