//! Why a siege or a raid ended as it did.

use super::Details;
use crate::{Outcome, Reason, SeatedPlayer};

pub(super) fn campaign(_: &[SeatedPlayer], outcome: &Outcome) -> Vec<String> {
    let details = outcome.seats.first().map(|seat| seat.details.clone().into());
    let Some(Ok(Details { levels, levels_won, seconds_left, destroyed, .. })) =
        details.map(serde_json::from_value)
    else {
        return Vec::new();
    };
    let village = match levels {
        1 => "the village".into(),
        _ => format!("village {} of {levels}", levels_won.saturating_add(1)),
    };
    let lost = |cause| format!("{cause} with {destroyed}% of {village} destroyed.");
    vec![match outcome.reason {
        Reason::PlayedOut if levels_won < levels => lost("The army was wiped out"),
        Reason::PlayedOut if levels == 1 => {
            format!("The village was razed with {seconds_left} s to spare.")
        }
        Reason::PlayedOut => {
            format!("All {levels} villages were razed, with {seconds_left} s to spare in all.")
        }
        Reason::TimedOut => lost("Time ran out"),
        _ => return Vec::new(),
    }]
}

pub(super) fn raid(players: &[SeatedPlayer], outcome: &Outcome) -> Vec<String> {
    match outcome.reason {
        Reason::Resigned | Reason::Forfeited => vec!["A raider who leaves keeps no stars.".into()],
        _ => campaign(players, outcome),
    }
}
