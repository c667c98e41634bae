//! What the seated player can do besides walk, as keys and as the row under the field.

use tiltyard_protocol::arena::tactical::{Command, Spell};

use super::Scene;
use crate::ui::look::prelude::*;

/// A charge may be asked for this much too soon, to make up for the link. It then waits.
const EARLY_TICKS: u32 = 4;

pub(super) struct OfferedMove {
    pub(super) key: char,
    pub(super) name: &'static str,
    pub(super) command: Command,
    pub(super) is_ready: bool,
    /// Its price, or its wait.
    note: String,
}

/// Nothing for a spectator.
pub(super) fn of(scene: &Scene) -> Vec<OfferedMove> {
    let Some(me) = scene.seat.and_then(|seat| scene.character(seat)) else { return Vec::new() };
    let side = scene.side(me.seat);
    let note = String::new();
    let mut moves = vec![OfferedMove {
        key: ' ',
        name: "attack",
        command: Command::Attack,
        is_ready: true,
        note,
    }];
    if side.charge_ticks > 0 {
        let is_ready = scene.clock.is_within(EARLY_TICKS, me.charge_at);
        let note = if is_ready {
            "ready".to_owned()
        } else {
            format!("in {} s", scene.clock.seconds_until(me.charge_at))
        };
        moves.push(OfferedMove {
            key: '1',
            name: "charge",
            command: Command::Charge,
            is_ready,
            note,
        });
    }
    let spells = scene.status.spells.iter().filter(|_| side.max_spell_points > 0);
    moves.extend(spells.filter_map(|facts| {
        let (key, name) = match facts.spell {
            Spell::Fireball => ('1', "Fireball"),
            Spell::LightningBolt => ('2', "Lightning"),
            Spell::Heal => ('h', "Heal"),
            Spell::Unknown => return None,
        };
        let (is_ready, note) = (facts.cost <= me.spell_points, format!("{} SP", facts.cost));
        Some(OfferedMove { key, name, command: Command::cast(facts.spell), is_ready, note })
    }));
    moves
}

pub(super) fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let spans =
        of(scene).into_iter().flat_map(|OfferedMove { key, name, is_ready, note, .. }| {
            let (key, style) = match is_ready {
                true => (scene.look.key(key), palette::STRONG),
                false => (scene.look.key(key).style(palette::FAINT), palette::FAINT),
            };
            let note = Span::styled(
                paint::pad(&note, if note.is_empty() { 0 } else { 6 }),
                palette::FAINT,
            );
            ["  ".into(), key, Span::styled(format!(" {name} "), style), note]
        });
    paint::put_centred(buffer, area, 0, spans.collect::<Vec<_>>());
}
