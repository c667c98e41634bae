//! The classic duel. In its actions, a spell's `target` is 0 for the caster and 1 for the foe.

use tiltyard_games::Seen;
use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::classic::{Command, Entity, Event, Phase, Status};
use tiltyard_protocol::arena::{Armor, Loadout, Weapon};

use super::actions::Arrays;
use super::features::Features;
use super::gear::{self, ARMORS, CLASSES, WEAPONS};

type Sight = Seen<Entity, Status, Event>;

impl Arrays for Sight {
    type Command = Command;

    fn commands() -> Vec<Command> {
        let spells = ["Fireball", "Lightning Bolt", "Heal"].into_iter();
        let casts = spells.flat_map(|spell| Seat::first(2).map(move |at| Command::cast(spell, at)));
        let mut commands = Vec::from_iter([Command::Attack].into_iter().chain(casts));
        commands.extend(
            WEAPONS
                .map(Command::wield)
                .into_iter()
                .chain([Command::wield(Weapon::None), Command::Unwield]),
        );
        commands.extend(
            ARMORS
                .map(Command::put_on)
                .into_iter()
                .chain([Command::put_on(Armor::None), Command::TakeOffArmor]),
        );
        commands.extend(CLASSES.map(Command::choose).into_iter().chain([Command::Ready]));
        commands
    }

    fn place(&self, seat: Seat, choice: &Command, commands: &[Command]) -> Option<usize> {
        let mut choice = choice.clone();
        if let Command::Cast(cast) = &mut choice {
            cast.target = Some(Seat(u8::from(cast.target != Some(seat))));
        }
        commands.iter().position(|command| *command == choice)
    }

    fn observe(&self, seat: Seat, out: &mut Features) {
        out.put("is_preparing", [f32::from(self.status.phase == Phase::Prepare)]);
        out.share("turns_played", self.status.turns_played, self.status.turn_limit);
        for (prefix, seat) in [("own.", seat), ("foe.", seat.other())] {
            let shown = self.entities.iter().find(|entity| entity.seat == seat);
            let character = shown.copied().unwrap_or_default();
            out.under(prefix, |out| {
                gear::observe(shown.map(|it| Loadout::new(it.kind, it.weapon, it.armor)), out);
                out.share("health", character.health, character.max_health);
                out.share("spell_points", character.spell_points, character.max_spell_points);
                out.put("is_ready", [f32::from(character.ready)]);
                out.put("has_turn", [f32::from(self.status.turn == Some(seat))]);
            });
        }
    }
}
