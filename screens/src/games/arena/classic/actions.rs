//! What a player can do, and the keys for it.

use tiltyard_protocol::arena::classic::{Command, Entity, Phase, SpellFacts};
use tiltyard_protocol::arena::{Armor, Class, Weapon};

use super::Duel;
use crate::games::arena::figure::class_name;
use crate::ui::keys::{Binding, Key};

pub(super) const CLASSES: [(char, Class); 2] = [('f', Class::Fighter), ('w', Class::Wizard)];
pub(super) const WEAPONS: [(char, Weapon); 4] =
    [('1', Weapon::Dagger), ('2', Weapon::Axe), ('3', Weapon::Staff), ('4', Weapon::Sword)];
pub(super) const ARMORS: [(char, Armor); 3] =
    [('5', Armor::Plate), ('6', Armor::Chain), ('7', Armor::Leather)];
pub(super) const UNWIELD: char = '8';
pub(super) const TAKE_OFF: char = '9';
pub(super) const ATTACK: char = 'a';
/// For the armory's spells, in order.
const SPELLS: [char; 3] = ['f', 'l', 'h'];
pub(super) const SWAP_AIM: char = 't';

#[derive(Clone)]
pub(crate) enum Action {
    Send(Command),
    Cast(SpellFacts),
    SwapAim,
}

pub(super) fn keys(duel: &Duel) -> Vec<Binding<Action>> {
    let mut rows = Vec::new();
    match duel.status.phase {
        Phase::Prepare if duel.may_act() => {
            if duel.own().is_none() {
                rows.extend(CLASSES.map(|(key, class)| {
                    Binding::new(key, class_name(class), Action::Send(Command::choose(class)))
                }));
            }
            rows.push(Binding::new(Key::Enter, "ready", Action::Send(Command::Ready)));
        }
        Phase::Battle => {
            let attack = [ATTACK, ' '].map(|key| (key, Action::Send(Command::Attack)));
            rows.push(Binding::group(attack, "attack"));
            if duel.own().is_some_and(has_spells) {
                rows.extend(spells(duel).map(|(key, spell)| {
                    Binding::new(key, spell.spell.clone(), Action::Cast(spell.clone())).unhinted()
                }));
                rows.push(Binding::new(SWAP_AIM, "other target", Action::SwapAim));
            }
        }
        _ => return rows,
    }
    // Gear that the class may not use keeps its key: the rules have a line for that.
    let weapons = WEAPONS.map(|(key, weapon)| (key, Action::Send(Command::wield(weapon))));
    let armors = ARMORS.map(|(key, armor)| (key, Action::Send(Command::put_on(armor))));
    rows.extend([Binding::group(weapons, "weapon"), Binding::group(armors, "armor")]);
    let bare = [
        (UNWIELD, "unwield", Command::Unwield),
        (TAKE_OFF, "take off armor", Command::TakeOffArmor),
    ];
    rows.extend(
        bare.map(|(key, label, command)| {
            Binding::new(key, label, Action::Send(command)).unhinted()
        }),
    );
    rows
}

pub(super) fn has_spells(character: &Entity) -> bool {
    character.max_spell_points > 0
}

pub(super) fn spells<'a>(duel: &Duel<'a>) -> impl Iterator<Item = (char, &'a SpellFacts)> {
    SPELLS.into_iter().zip(&duel.status.armory.spells)
}
