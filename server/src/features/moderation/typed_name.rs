//! Finds the player whose name a typed command begins with. A name may have spaces, so the store
//! says where it ends.

use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, Name, Player, text};

use crate::accounts::players;
use crate::db::Store;

const QUOTES: [char; 3] = ['"', '“', '”'];
const GAPS: [char; 3] = [' ', ',', ':'];

/// Each way to cut a text in two at a gap, from the shortest start to the longest.
pub(super) fn cuts(text: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    let ends = text.match_indices(GAPS).map(|(at, _)| at).chain([text.len()]);
    ends.map(|at| (&text[..at], text[at..].trim_start_matches(GAPS)))
}

pub(super) fn unclear(message: String) -> Error {
    Error::new(ErrorCode::BadChat, message)
}

/// Gives the player, and what follows the name. `typed` is what follows the command's `verb`.
pub(super) async fn split<'a>(
    store: &Store,
    verb: &str,
    typed: &'a str,
) -> Result<(Player, &'a str), Error> {
    let typed = typed.trim_start_matches('@');
    let readings: Vec<_> = match typed.strip_prefix(QUOTES).and_then(|it| it.split_once(QUOTES)) {
        Some((name, rest)) => vec![(name, rest.trim_start_matches(GAPS))],
        None => cuts(typed).filter(|(name, _)| name.parse::<Name>().is_ok()).collect(),
    };
    let mut found: Vec<(Player, _)> = Vec::new();
    for (name, rest) in readings {
        found.extend(
            players::named(store, &Name::key_of(name)).await?.map(|row| (row.player, rest)),
        );
    }
    found.dedup_by_key(|(player, _)| player.id);
    match (found.pop(), found.pop()) {
        (Some(only), None) => Ok(only),
        (Some((long, _)), Some((short, _))) => Err(unclear(format!(
            "That may be {} or {1}. Put the name in quotes: /{verb} \"{1}\"",
            short.name, long.name
        ))),
        _ if typed.is_empty() => Err(unclear(format!("Say whom: /{verb} NAME"))),
        _ => Err(unclear(format!("No player's name begins the words {}.", text::excerpt(typed)))),
    }
}
