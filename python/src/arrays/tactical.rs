//! The tactical duel: both characters, and the ground round one's own.

use tiltyard_games::arena::tactical::picks;
use tiltyard_games::{SECOND, Seen};
use tiltyard_protocol::arena::tactical::{
    Character, Command, Deed, Entity, Event, Fire, Phase, Spell, Status,
};
use tiltyard_protocol::{Cell, Direction, Seat};

use super::actions::Arrays;
use super::features::{Features, share};
use super::gear;

/// How far the planes reach from the character, which is in their middle.
const REACH: i16 = 3;
const SIDE: usize = 2 * REACH as usize + 1;
const WINDOW: Cell = Cell::new(SIDE as i16, SIDE as i16);
const ARENA: Cell = Cell::new(21, 13);

type Sight = Seen<Entity, Status, Event>;

impl Arrays for Sight {
    type Command = Command;

    fn commands() -> Vec<Command> {
        let mut commands = Vec::from(Direction::ALL.map(Command::step));
        commands.extend([Command::Attack, Command::Charge]);
        commands.extend([Spell::Fireball, Spell::LightningBolt, Spell::Heal].map(Command::cast));
        commands.extend(picks().map(Command::Choose));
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
        out.put("ground", ground(&self.terrain, own.cell(), fire));
        let threats = marks().filter(|mark| mark.owner != seat && self.tick < mark.ends_at);
        let danger = threats.flat_map(|mark| {
            let urgency = 1.0 - share(mark.lands_at.since(self.tick), SECOND).min(0.9);
            mark.cells.iter().map(move |it| (it.offset(REACH - own.x, REACH - own.y), urgency))
        });
        out.plane("danger", WINDOW, danger);
    }
}

/// It is 1 where nobody can stand, -1 where the fire is, and -0.5 where that comes next.
fn ground(terrain: &[String], middle: Cell, fire: Fire) -> [f32; SIDE * SIDE] {
    let corner = middle.offset(-REACH, -REACH);
    // A bit for each of the window's columns, or rows, that lies within this span.
    let within = |start: i16, length: i16, at: i16| {
        let below = |end: i32| (1_u32 << (end - i32::from(at)).clamp(0, SIDE as i32)) - 1;
        below(i32::from(start) + i32::from(length)) & !below(start.into())
    };
    let [safe, next] = [fire.safe, fire.next]
        .map(|area| (within(area.x, area.w, corner.x), within(area.y, area.h, corner.y)));
    // Beyond the top or the left, an index wraps round to one that is beyond the terrain too.
    let index = |start: i16, step: usize| step.wrapping_add_signed(start.into());
    let mut ground = [0.0; SIDE * SIDE];
    for (y, values) in ground.chunks_exact_mut(SIDE).enumerate() {
        let row = terrain.get(index(corner.y, y)).map_or(&[][..], String::as_bytes);
        let [safe, next] = [safe, next].map(|(columns, rows)| columns * (rows >> y & 1));
        for (x, value) in values.iter_mut().enumerate() {
            let is_blocked = *row.get(index(corner.x, x)).unwrap_or(&b'#') != b'.';
            let shelter = (safe >> x & 1) + (next >> x & 1);
            *value = [-1.0, -0.5, 0.0, 1.0][(shelter | (3 * u32::from(is_blocked))) as usize & 3];
        }
    }
    ground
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
