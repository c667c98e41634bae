//! The transcript's words.

use tiltyard_protocol::Reason;
use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::arena::feint::{Move, PlayedMove};

use super::figures::FEWEST_TURNS;
use crate::game::Verdict;

pub(super) fn began([left, right]: &[String; 2], [first, second]: [Loadout; 2]) -> String {
    format!("{left} ({first}) against {right} ({second})")
}

pub(crate) fn turn(
    number: u32,
    [left, right]: &[String; 2],
    [first, second]: [PlayedMove; 2],
) -> String {
    format!("Turn {number}: {left} {}, {right} {}", deed(first), deed(second))
}

fn deed(PlayedMove { chosen, damage, healed, bled, .. }: PlayedMove) -> String {
    let verb = match chosen {
        Some(Move::Strike) => "strikes",
        Some(Move::Feint) => "feints",
        Some(Move::Guard) => "guards",
        Some(Move::Focus) => "focuses",
        Some(Move::Fireball) => "casts Fireball",
        Some(Move::LightningBolt) => "casts Lightning Bolt",
        Some(Move::Heal) => &format!("heals {healed}"),
        Some(Move::Hex) => "casts Hex",
        Some(Move::Aegis) => "casts Aegis",
        Some(Move::Drain) => "casts Drain",
        _ => "hesitates",
    };
    let deed = if damage > 0 { format!("{verb} and deals {damage}") } else { verb.to_owned() };
    if bled > 0 { format!("{deed} (bleeds {bled})") } else { deed }
}

pub(super) fn held_on(name: &str) -> String {
    format!("{name} holds on: nobody falls before turn {FEWEST_TURNS}")
}

pub(super) fn ended(names: &[String; 2], verdict: &Verdict) -> String {
    let Some(&seat) = verdict.winners.first() else { return "The duel is drawn".to_owned() };
    let (winner, loser) = (&names[seat.index()], &names[seat.other().index()]);
    match verdict.reason {
        Reason::PlayedOut => format!("{winner} wins the duel"),
        Reason::TimedOut => format!("{winner} wins the duel: {loser} ran out of time"),
        reason => format!("{winner} wins the duel: {loser} {reason}"),
    }
}
