//! Why a run or a race ended as it did.

use super::HeroState;
use crate::player::name_at;
use crate::{Outcome, Reason, SeatOutcome, SeatedPlayer};

pub(super) fn solo(players: &[SeatedPlayer], outcome: &Outcome) -> Vec<String> {
    let [seat] = &outcome.seats[..] else { return Vec::new() };
    let (name, coins, lost) =
        (name_at(players, seat.seat), seat.figure("coins"), seat.figure("health_lost"));
    if state(seat) == HeroState::Finished {
        return vec![
            format!("{name} met every monster and lived."),
            format!("The score is the coins, {coins}, less a price for {lost} health lost."),
        ];
    }
    let Some(fate) = shortfall(players, outcome, seat) else { return Vec::new() };
    vec![fate, "Only a hero who meets them all and lives has a score.".into()]
}

pub(super) fn race(players: &[SeatedPlayer], outcome: &Outcome) -> Vec<String> {
    let finishers = outcome.seats.iter().filter(|seat| state(seat) == HeroState::Finished);
    let mut finishers = Vec::from_iter(finishers);
    finishers.sort_by_key(|seat| std::cmp::Reverse(seat.score));
    let name = |seat: &SeatOutcome| name_at(players, seat.seat);
    let mut lines = match finishers[..] {
        _ if outcome.winners.is_empty() => Vec::new(),
        [] => vec!["The last hero in the maze wins.".into()],
        [only] => vec![format!("Only {} met every monster and lived.", name(only))],
        [best, next, ..] if best.score == next.score => {
            vec![format!("The best score, {}, is shared, and so is the win.", best.score)]
        }
        // The outcome does not say who finished first.
        [best, next, ..] => vec![
            format!("{} outscored {}, {} to {}.", name(best), name(next), best.score, next.score),
            "The best score wins, whoever finishes first.".into(),
        ],
    };
    lines.extend(outcome.seats.iter().filter_map(|seat| shortfall(players, outcome, seat)));
    lines
}

/// What kept a hero from finishing, if anything of its own did.
fn shortfall(players: &[SeatedPlayer], outcome: &Outcome, seat: &SeatOutcome) -> Option<String> {
    let fate = match (state(seat), outcome.reason) {
        (HeroState::Dead, _) => "died",
        (HeroState::Withdrawn, _) => "left",
        (HeroState::Exploring, Reason::PlayedOut | Reason::TimedOut) => "ran out of time",
        _ => return None,
    };
    let (name, met) = (name_at(players, seat.seat), seat.figure("monsters_met"));
    Some(format!("{name} {fate}, having met {met} of the monsters."))
}

fn state(seat: &SeatOutcome) -> HeroState {
    let state = seat.details.get("state").cloned().unwrap_or_default();
    serde_json::from_value(state).unwrap_or(HeroState::Unknown)
}
