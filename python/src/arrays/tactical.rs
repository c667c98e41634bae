//! The tactical duel: both characters, and the ground round one's own.

use tiltyard_games::arena::tactical::{is_fully_equipped, loadouts};
use tiltyard_games::{SECOND, Seen, glyph_at};
use tiltyard_protocol::arena::tactical::{
    Character, Command, Deed, Entity, Event, Phase, Spell, Status,
};
use tiltyard_protocol::{Cell, Direction, Seat};

use super::actions::Arrays;
use super::features::{Features, share};
use super::gear;

/// How far the planes reach from the character, which is in their middle.
const REACH: i16 = 3;
const WINDOW: Cell = Cell::new(2 * REACH + 1, 2 * REACH + 1);
const ARENA: Cell = Cell::new(21, 13);

type Sight = Seen<Entity, Status, Event>;

impl Arrays for Sight {
    type Command = Command;

    fn commands() -> Vec<Command> {
        let mut commands = Vec::from(Direction::ALL.map(Command::step));
        commands.extend([Command::Attack, Command::Charge]);
        commands.extend([Spell::Fireball, Spell::LightningBolt, Spell::Heal].map(Command::cast));
        commands.extend(loadouts().filter(|&pick| is_fully_equipped(pick)).map(Command::Choose));
        commands
    }

    fn observe(&self, seat: Seat, out: &mut Features) {
        let status = &self.status;
        let [own, foe] = [seat, seat.other()].map(|seat| {
            let mut characters = self.entities.iter().filter_map(Entity::character);
            characters.find(|character| character.seat == seat).copied().unwrap_or_default()
        });
        out.put("is_picking", [f32::from(status.phase == Phase::Choose)]);
        out.put("to_foe", [share(foe.x - own.x, ARENA.x), share(foe.y - own.y, ARENA.y)]);
        out.under("own.", |out| observe_character(self, seat, &own, out));
        out.under("foe.", |out| observe_character(self, seat.other(), &foe, out));

        let fire = status.fire.unwrap_or_default();
        let marks = || self.entities.iter().filter_map(Entity::mark);
        let is_aimed = marks().any(|mark| mark.owner == seat && mark.cells.contains(&foe.cell()));
        out.put("foe_is_marked", [f32::from(is_aimed)]);
        out.share("fire_closes_in", fire.closes_at.since(self.tick), 10 * SECOND);
        let ground = out.zeros("ground", (WINDOW.x * WINDOW.y) as usize);
        for (row, y) in ground.chunks_mut(WINDOW.x as usize).zip(own.y.saturating_sub(REACH)..) {
            for (value, x) in row.iter_mut().zip(own.x.saturating_sub(REACH)..) {
                let cell = Cell::new(x, y);
                *value = match () {
                    () if glyph_at(&self.terrain, cell) != Some(b'.') => 1.0,
                    () if fire.next.contains(cell) => 0.0,
                    () if fire.safe.contains(cell) => -0.5,
                    () => -1.0,
                };
            }
        }
        let threats = marks().filter(|mark| mark.owner != seat && self.tick < mark.ends_at);
        let danger = threats.flat_map(|mark| {
            let urgency = 1.0 - share(mark.lands_at.since(self.tick), SECOND).min(0.9);
            mark.cells.iter().map(move |it| (it.offset(REACH - own.x, REACH - own.y), urgency))
        });
        out.plane("danger", WINDOW, danger);
    }
}

fn observe_character(sight: &Sight, seat: Seat, it: &Character, out: &mut Features) {
    use Deed::{Blow, Charge, Fireball, Heal, LightningBolt};
    let (side, now) = (&sight.status.sides[seat.index()], sight.tick);
    gear::observe(Some(side.loadout), out);
    out.share("wins", side.wins, sight.status.wins_needed);
    out.put("cell", [share(it.x, ARENA.x), share(it.y, ARENA.y)]);
    out.share("health", it.health, it.max_health);
    out.share("spell_points", it.spell_points, side.max_spell_points);
    out.share("ready_in", it.ready_at.since(now), 2 * SECOND);
    out.share("charge_in", it.charge_at.since(now), side.charge_ticks);
    let deeds = [Blow, Charge, Fireball, LightningBolt, Heal].map(Some);
    out.one_of("deed", it.doing.map(|doing| doing.deed), deeds);
    out.share("lands_in", it.doing.map_or(0, |doing| doing.lands_at.since(now)), SECOND);
}
