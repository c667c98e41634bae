//! The moves' names, colours and keys.

use tiltyard_protocol::arena::feint::{Entity, Move};

use crate::ui::keys::Binding;
use crate::ui::look::prelude::*;

/// At most 9 columns.
pub(crate) fn name(chosen: Move) -> &'static str {
    match chosen {
        Move::Strike => "Strike",
        Move::Feint => "Feint",
        Move::Guard => "Guard",
        Move::Focus => "Focus",
        Move::Fireball => "Fireball",
        Move::LightningBolt => "Lightning",
        Move::Heal => "Heal",
        Move::Hex => "Hex",
        Move::Aegis => "Aegis",
        Move::Drain => "Drain",
        Move::Unknown => "Other",
    }
}

pub(super) fn colour(stance: Move) -> Style {
    match stance {
        Move::Strike => palette::GOLD.bold(),
        Move::Feint => palette::MAGIC.bold(),
        Move::Guard => palette::SKY.bold(),
        _ => palette::STRONG,
    }
}

pub(super) fn triangle() -> Line<'static> {
    let stances = [Move::Strike, Move::Feint, Move::Guard, Move::Strike];
    let spans =
        stances.into_iter().flat_map(|it| [" beats ".into(), Span::styled(name(it), colour(it))]);
    spans.skip(1).collect()
}

pub(crate) fn move_keys(duelist: &Entity) -> impl Iterator<Item = Binding<Move>> {
    let moves = ('1'..='9').zip(&duelist.moves);
    moves.map(|(key, facts)| Binding::new(key, name(facts.name), facts.name).unhinted())
}
