//! The siege and the raid. The planes have room for the largest village.

use tiltyard_games::siege::LEVEL_TIME;
use tiltyard_games::{SECOND, Seen};
use tiltyard_protocol::siege::{Command, Entity, Event, Kind, Phase, Spell, Status};
use tiltyard_protocol::{Cell, Direction, Seat, Tick};

use super::actions::Arrays;
use super::features::{Features, glyphs, share};

const MAP: Cell = Cell::new(36, 18);
const HEROES: [Kind; 2] = [Kind::King, Kind::Queen];
const SPELLS: [Spell; 2] = [Spell::Rage, Spell::Heal];
const TROOPS: [Kind; 6] = {
    use Kind::*;
    [Barbarian, Archer, StealthArcher, Dragon, Balloon, Healer]
};

type Sight = Seen<Entity, Status, Event>;

impl Arrays for Sight {
    type Command = Command;

    fn commands() -> Vec<Command> {
        let mut commands = Vec::from(Direction::ALL.map(Command::step));
        commands.extend([Command::Attack, Command::Special]);
        commands.extend(SPELLS.map(Command::cast));
        commands
            .extend(TROOPS.into_iter().flat_map(|it| [1, 2, 3].map(|at| Command::spawn(it, at))));
        commands.extend(HEROES.map(Command::choose));
        commands
    }

    fn observe(&self, seat: Seat, out: &mut Features) {
        let (status, absent) = (&self.status, Entity::default());
        let hero = self.entities.iter().rfind(|it| it.seat == Some(seat)).unwrap_or(&absent);
        let wait = |at: Option<Tick>| at.map_or(0, |at| at.since(self.tick));
        let spell_wait = |spell| {
            let charge = status.spells.iter().find(|charge| charge.spell == spell);
            charge.map_or(0.0, |it| share(it.ready_at.since(self.tick), it.cooldown))
        };
        let left = |troop| {
            let reserve = status.reserves.iter().find(|reserve| reserve.troop == troop);
            reserve.map_or(0.0, |it| share(it.left_for(seat), it.limit))
        };
        out.put("is_choosing", [f32::from(status.phase == Phase::Choose)]);
        out.share("level", status.level, status.levels);
        out.share("destroyed", status.destroyed, 100);
        out.share("time_left", status.deadline.since(self.tick), LEVEL_TIME);
        out.one_of("hero_kind", hero.kind, HEROES);
        out.one_of("facing", hero.facing, Direction::ALL.map(Some));
        out.share("attack_in", wait(hero.attack_at), SECOND);
        out.share("special_in", wait(hero.special_at), 10 * SECOND);
        out.put("spells_in", SPELLS.map(spell_wait));
        out.put("reserves", TROOPS.map(left));

        out.plane("ground", MAP, glyphs(&self.terrain, |_| true));
        out.plane("point_1", MAP, glyphs(&self.terrain, |glyph| glyph == b'1'));
        out.plane("point_2", MAP, glyphs(&self.terrain, |glyph| glyph == b'2'));
        out.plane("point_3", MAP, glyphs(&self.terrain, |glyph| glyph == b'3'));
        let mut plane = |name, is_in: &dyn Fn(&Entity) -> bool| {
            out.plane(name, MAP, self.entities.iter().filter(|it| is_in(it)).flat_map(footprint));
        };
        plane("walls", &|it| it.kind == Kind::Wall && it.blast.is_none());
        plane("explosive_walls", &|it| it.blast.is_some());
        plane("defences", &|it| it.range.is_some());
        plane("buildings", &|it| matches!(it.kind, Kind::TownHall | Kind::Hut));
        plane("hero", &|it| it.seat == Some(seat));
        plane("army", &|it| it.level.is_none() && it.seat != Some(seat));
    }

    fn progress(&self) -> f32 {
        let status = &self.status;
        (f32::from(status.level) - 1.0 + share(status.destroyed, 100)) / f32::from(status.levels)
    }
}

/// Each cell that it covers, with its share of health.
fn footprint(entity: &Entity) -> impl Iterator<Item = (Cell, f32)> {
    let [width, height] = [entity.w, entity.h].map(|side| i16::from(side.unwrap_or(1)));
    let health = share(entity.health, entity.max_health);
    (0..height).flat_map(move |y| (0..width).map(move |x| (entity.cell().offset(x, y), health)))
}
