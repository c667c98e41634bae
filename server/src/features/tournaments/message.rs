//! The `tournament` message, as one player gets it.

use tiltyard_protocol::PlayerId;
use tiltyard_protocol::server::ServerMessage;
use tiltyard_protocol::tournament::{Format, Pairing, Standing, Tournament};

use super::row::TournamentRow;
use crate::net::caller::Caller;

/// An arena's standings in a message.
pub(super) const LISTED: usize = 50;
/// With more pairings than this, a message has only its reader's own.
const MOST_PAIRINGS: usize = 120;

fn up_next(about: &Tournament, own: &Standing) -> Option<String> {
    let is_due = |it: &&Pairing| !it.is_over() && it.side_of(&own.name).is_some();
    if about.format == Format::Knockout {
        let mut due =
            about.rounds().filter_map(|(round, all)| Some((round, all.iter().find(is_due)?)));
        let (round, pairing) = due.next()?;
        return Some(match pairing.players.iter().flatten().find(|it| **it != own.name) {
            Some(other) if pairing.match_id.is_some() && own.playing.is_none() => {
                format!("{round}: you drew, and meet {other} again.")
            }
            Some(other) => format!("{round}: you meet {other}."),
            None => format!("{round}: your opponent is yet to be found."),
        });
    }
    (!about.pairings.is_empty()).then(|| match about.pairings.iter().filter(is_due).count() {
        0 => "You have played all your matches.".into(),
        1 => "You have one match to go.".into(),
        left => format!("You have {left} matches to go."),
    })
}

/// `about` is the row's description, which is the same for everyone.
pub(super) fn message(
    row: &TournamentRow,
    mut about: Tournament,
    player: Option<PlayerId>,
    to: &Caller,
) -> ServerMessage {
    let own = player.and_then(|player| row.entrant(player)).map(|it| it.standing.clone());
    let up_next = own.as_ref().filter(|_| !row.ended).and_then(|own| up_next(&about, own));
    if about.pairings.len() > MOST_PAIRINGS {
        about.pairings.retain(|it| own.as_ref().is_some_and(|own| it.side_of(&own.name).is_some()));
    }
    let url = Some(format!("{}/tournaments/{}", to.home, about.id));
    ServerMessage::Tournament(Tournament { own, up_next, url, ..about }.into())
}
