//! Terms: the combinations of names under which a replay is found. Names are given as the keys
//! under which they are filed.
//!
//! No name holds `=`, `&` or `>`, so no two terms can be confused.

use std::collections::BTreeSet;

use tiltyard_protocol::TournamentId;
use tiltyard_protocol::http::ReplaySummary;

use crate::accounts::aliases::Aliases;

pub(crate) const EVERYONE: &str = "";

pub(crate) fn could_be_name(key: &str) -> bool {
    !key.is_empty() && !key.contains(['=', '&', '>'])
}

pub(crate) fn played(player: &str) -> String {
    format!("={player}")
}

pub(crate) fn met(one: &str, other: &str) -> String {
    format!("={}&{}", one.min(other), one.max(other))
}

pub(crate) fn won(winner: &str, beside: &str) -> String {
    format!(">{winner}&{}", if beside == winner { "" } else { beside })
}

pub(crate) fn of_tournament(id: TournamentId) -> String {
    format!("#{id}")
}

/// Those who had a seat, by a term that asks no more than that.
pub(crate) fn players(term: &str) -> Option<Vec<&str>> {
    match term {
        EVERYONE => Some(Vec::new()),
        _ => Some(term.strip_prefix('=')?.split('&').collect()),
    }
}

/// Every term that fits a replay.
pub(crate) fn all_of(summary: &ReplaySummary, aliases: &Aliases) -> BTreeSet<String> {
    let named = summary.players.iter().filter(|player| !player.deleted);
    let keys: Vec<_> = named.map(|p| (p.seat, aliases.key_of(&p.name))).collect();
    let mut terms = BTreeSet::from([EVERYONE.to_owned()]);
    terms.extend(summary.tournament.map(of_tournament));
    for (seat, player) in &keys {
        terms.insert(played(player));
        terms.extend(
            keys.iter().filter(|(other, _)| other > seat).map(|(_, other)| met(player, other)),
        );
        if summary.outcome.winners.contains(seat) {
            terms.extend(keys.iter().map(|(_, beside)| won(player, beside)));
        }
    }
    terms
}
