//! Why a duel ended as it did.

use super::{FIGHTER_HEALTH, WIZARD_HEALTH};
use crate::player::name_at;
use crate::{Outcome, Reason, SeatOutcome, SeatedPlayer};

/// The two sides of an outcome. Any winner is first.
struct Duel<'a> {
    names: [&'a str; 2],
    seats: [&'a SeatOutcome; 2],
    is_drawn: bool,
    reason: Reason,
}

impl Duel<'_> {
    fn figures(&self, name: &str) -> [i64; 2] {
        self.seats.map(|seat| seat.figure(name))
    }
}

/// `by_rules` explains a duel that neither side left.
fn explain(
    players: &[SeatedPlayer],
    outcome: &Outcome,
    by_rules: fn(Duel) -> Vec<String>,
) -> Vec<String> {
    let [left, right] = &outcome.seats[..] else { return Vec::new() };
    let seats = if outcome.winners.contains(&right.seat) { [right, left] } else { [left, right] };
    let names = seats.map(|it| name_at(players, it.seat));
    match outcome.reason {
        reason @ (Reason::PlayedOut | Reason::TimedOut) => {
            by_rules(Duel { names, seats, is_drawn: outcome.winners.is_empty(), reason })
        }
        Reason::Forfeited => vec![format!("{} stayed away too long.", names[1])],
        _ => Vec::new(),
    }
}

pub(super) fn tactical(players: &[SeatedPlayer], outcome: &Outcome) -> Vec<String> {
    explain(players, outcome, |duel| {
        let [winner, loser] = duel.names;
        let ([won, lost], [dealt, taken]) =
            (duel.figures("rounds_won"), duel.figures("damage_dealt"));
        if duel.is_drawn {
            return vec![format!("The rounds ended level, {won} to {lost}.")];
        }
        let mut lines = vec![format!("{winner} won on rounds, {won} to {lost}.")];
        // The outcome does not say how each round ended. But a round that ends before the fire has
        // a part in it costs its loser all of a Wizard's health, or of a Fighter's.
        let health =
            if duel.seats[1].characters == ["fighter"] { FIGHTER_HEALTH } else { WIZARD_HEALTH };
        if dealt < won.saturating_mul(health.into()) {
            lines.push("Blows alone did not do it: the fire closed in.".into());
            lines.push("Then the greater share of health wins, or else the most attacks.".into());
        } else if dealt < taken {
            lines.push(format!("{loser} dealt more damage, but only rounds count."));
        }
        lines
    })
}

pub(super) fn feint(players: &[SeatedPlayer], outcome: &Outcome) -> Vec<String> {
    explain(players, outcome, |duel| {
        let ([winner, loser], [kept, left]) = (duel.names, duel.figures("health"));
        let turn = duel.seats[0].figure("turns");
        if duel.reason == Reason::TimedOut {
            let late = if duel.is_drawn { "Both" } else { loser };
            return vec![format!("{late} let the clock run out twice in a row.")];
        }
        if kept > 0 && left <= 0 {
            return vec![format!(
                "{loser} fell on turn {turn}, and {winner} had {kept} health left."
            )];
        }
        let mut lines = if kept <= 0 {
            vec![
                format!("Both fell on turn {turn}: {winner} to {kept} health, {loser} to {left}."),
                match duel.is_drawn {
                    true => "Their wounds were equally deep.".into(),
                    false => format!("{winner} was the less deeply wounded, and so wins."),
                },
            ]
        } else {
            vec![
                format!("Both stood after turn {turn}, the last."),
                match duel.is_drawn {
                    true => "They had equal shares of their health left.".into(),
                    false => format!("{winner} had the greater share of health left, and so wins."),
                },
            ]
        };
        if !duel.is_drawn && kept <= left {
            lines.push("It goes by share of full health, and a Wizard starts with less.".into());
        }
        lines
    })
}

/// A ghost has no seat, so it is all told from the first one's figures.
pub(super) fn champions(players: &[SeatedPlayer], outcome: &Outcome) -> Vec<String> {
    let Some(first) = outcome.seats.first() else { return Vec::new() };
    let other = outcome.seats.get(1).map_or("The ghost", |it| name_at(players, it.seat));
    let [own, most, theirs, their_most, turn] =
        ["health", "max_health", "foe_health", "foe_max_health", "turns"]
            .map(|it| first.figure(it));
    let name = name_at(players, first.seat);
    let rule = match outcome.reason {
        Reason::TimedOut => return vec!["A clock ran out twice in a row.".into()],
        Reason::PlayedOut if own <= 0 && theirs <= 0 => {
            format!("Both fell on turn {turn}, so the less deeply wounded wins.")
        }
        Reason::PlayedOut if own > 0 && theirs > 0 => {
            format!("Both stood after turn {turn}, so the greater share of health wins.")
        }
        Reason::PlayedOut => format!("{} fell on turn {turn}.", if own > 0 { other } else { name }),
        _ => return Vec::new(),
    };
    // How deep a wound went matters only if both fell.
    let least = if own <= 0 && theirs <= 0 { i64::MIN } else { 0 };
    let [own, theirs] = [own, theirs].map(|health| health.max(least));
    vec![rule, format!("{name}: {own} of {most} health. {other}: {theirs} of {their_most}.")]
}

pub(super) fn classic(players: &[SeatedPlayer], outcome: &Outcome) -> Vec<String> {
    explain(players, outcome, |duel| {
        let ([winner, loser], [kept, _]) = (duel.names, duel.figures("health"));
        vec![match duel.reason {
            Reason::TimedOut => format!("{loser} let the clock run out."),
            _ if duel.is_drawn => "Both still stood when the turns ran out.".into(),
            _ => format!("{loser} fell, and {winner} had {kept} health left."),
        }]
    })
}
