//! The feint duel and the champions'. The quest's duels use the same parts.

use tiltyard_games::Seen;
use tiltyard_games::arena::feint::picks;
use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::arena::feint::{
    Command, Entity, Event, Move, Phase, PlayedMove, Stances, Status,
};

use super::actions::Arrays;
use super::features::{Features, share};
use super::gear;

pub(super) const MOVES: [Move; 10] = {
    use Move::*;
    [Strike, Feint, Guard, Focus, Fireball, LightningBolt, Heal, Hex, Aegis, Drain]
};
const RECENT_TURNS: usize = 3;

type Sight = Seen<Entity, Status, Event>;

impl Arrays for Sight {
    type Command = Command;

    fn commands() -> Vec<Command> {
        MOVES.map(Command::play).into_iter().chain(picks().map(Command::Choose)).collect()
    }

    fn observe(&self, seat: Seat, out: &mut Features) {
        out.put("is_picking", [f32::from(self.status.phase == Phase::Choose)]);
        out.share("turn", self.status.turn, self.status.turn_limit);
        observe_duel(self.entities.iter(), &self.status.history, seat, out);
    }
}

pub(super) fn observe_duel<'a>(
    duelists: impl Iterator<Item = &'a Entity> + Clone,
    history: &[[PlayedMove; 2]],
    seat: Seat,
    out: &mut Features,
) {
    for (prefix, seat) in [("own.", seat), ("foe.", seat.other())] {
        out.under(prefix, |out| {
            observe_duelist(duelists.clone().find(|duelist| duelist.seat == seat), out);
            let recent = out.zeros("recent_moves", RECENT_TURNS * MOVES.len());
            for (row, deeds) in recent.chunks_mut(MOVES.len()).zip(history.iter().rev()) {
                mark(row, deeds[seat.index()].chosen, 1.0);
            }
        });
    }
}

/// `row` has a place for each of [`MOVES`].
pub(super) fn mark(row: &mut [f32], chosen: Option<Move>, value: f32) {
    if let Some(place) = MOVES.iter().position(|&known| Some(known) == chosen) {
        row[place] = value;
    }
}

fn observe_duelist(duelist: Option<&Entity>, out: &mut Features) {
    gear::observe(duelist.map(|it| Loadout::new(it.kind, it.weapon, it.armor)), out);
    let absent = Entity::default();
    let duelist = duelist.unwrap_or(&absent);
    let Stances { strike, feint, guard } = duelist.power;
    let (bleed, ward) = duelist.sheet.as_ref().map_or((0, 0), |sheet| (sheet.bleed, sheet.ward));
    out.share("health", duelist.health, duelist.max_health);
    out.share("max_health", duelist.max_health, 200);
    out.share("spell_points", duelist.spell_points, 30);
    out.share("speed", duelist.speed, 20);
    out.put("power", [strike, feint, guard].map(|power| share(power, duelist.max_power)));
    out.share("bleed", bleed, 12);
    out.share("ward", ward, 12);
    let most_damage = out.zeros("most_damage", MOVES.len());
    for facts in duelist.moves.iter().filter(|facts| facts.cost <= duelist.spell_points) {
        mark(most_damage, Some(facts.name), share(*facts.damage.iter().max().unwrap_or(&0), 40));
    }
}
