//! Every boon. A stored champion names them by id, so none may be taken away.

use tiltyard_protocol::arena::feint::Move;
use tiltyard_protocol::arena::{Armor, Class, Weapon, champion};

use crate::arena::feint::Build;

pub struct Boon {
    pub id: &'static str,
    pub title: &'static str,
    pub(crate) text: &'static str,
    pub(crate) picture: &'static str,
    pub(crate) kind: Kind,
    /// Only this class is offered it.
    pub class: Option<Class>,
    pub(crate) is_rare: bool,
    pub(crate) family: Option<Family>,
    /// It is of no use without another of its family, and is not offered before one.
    pub(crate) follows: bool,
    pub(super) grant: fn(&mut Build, &mut Luck),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Gear,
    Spell,
    Knack,
}

/// Boons that make each other better.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Family {
    Bleed,
    Power,
    Ward,
    Streak,
    Magic,
    Gold,
}

/// What boons do for a run, outside its duels.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Luck {
    /// Health after each win.
    pub(crate) mending: i32,
    pub(crate) light: i32,
    /// Coins after each win.
    pub(crate) bounty: i32,
    /// Coins when it is taken.
    pub(crate) hoard: i32,
    pub(crate) is_gilded: bool,
    pub(crate) rises: bool,
    pub(crate) has_insight: bool,
}

impl Boon {
    pub fn named(id: &str) -> Option<&'static Self> {
        BOONS.iter().find(|boon| boon.id == id)
    }

    pub(crate) fn shown(&self) -> champion::Boon {
        let [id, title, text, picture] =
            [self.id, self.title, self.text, self.picture].map(Into::into);
        champion::Boon { id, title, text, picture }
    }

    const fn new(kind: Kind, words: [&'static str; 4], grant: fn(&mut Build, &mut Luck)) -> Self {
        let [id, title, picture, text] = words;
        let (class, is_rare, family, follows) = (None, false, None, false);
        Self { id, title, text, picture, kind, class, is_rare, family, follows, grant }
    }

    const fn only(self, class: Class) -> Self {
        Self { class: Some(class), ..self }
    }

    const fn rare(self) -> Self {
        Self { is_rare: true, ..self }
    }

    const fn of(self, family: Family) -> Self {
        Self { family: Some(family), ..self }
    }

    const fn after(self, family: Family) -> Self {
        Self { follows: true, ..self.of(family) }
    }
}

fn wield(build: &mut Build, weapon: Weapon, added: [i32; 3]) {
    build.loadout.weapon = weapon;
    build.blows.iter_mut().zip(added).for_each(|(blow, added)| *blow += added);
}

/// Plate is worn over chain.
fn wear(build: &mut Build, armor: Armor, percent_stopped: i32) {
    if build.loadout.armor != Armor::Plate {
        build.loadout.armor = armor;
    }
    build.percent_taken -= percent_stopped;
}

#[rustfmt::skip]
pub static BOONS: [Boon; 50] = {
    use Class::{Fighter, Wizard};
    use Family::*;
    use Kind::*;
    [
        Boon::new(Gear, ["longsword", "Longsword", "icon.longsword", "Strike deals 14 more."],
            |it, _| wield(it, Weapon::Sword, [14, 0, 0])).only(Fighter),
        Boon::new(Gear, ["war_axe", "War Axe", "icon.war_axe", "Feint deals 7 more."],
            |it, _| wield(it, Weapon::Axe, [0, 7, 0])).only(Fighter),
        Boon::new(Gear, ["iron_staff", "Iron Staff", "icon.iron_staff", "Guard deals 7 more."],
            |it, _| wield(it, Weapon::Staff, [0, 0, 7])),
        Boon::new(Gear, ["quick_dagger", "Quick Dagger", "icon.quick_dagger", "Every blow deals 2 more, and your Strike is the quicker."],
            |it, _| { wield(it, Weapon::Dagger, [2; 3]); it.speed += 20 }),
        Boon::new(Gear, ["chain", "Chain Shirt", "icon.chain", "Weapons deal you 8% less."],
            |it, _| wear(it, Armor::Chain, 8)).only(Fighter),
        Boon::new(Gear, ["plate", "Plate", "icon.plate", "Weapons deal you 15% less, but your Strike is the slower."],
            |it, _| { wear(it, Armor::Plate, 15); it.speed -= 20 }).only(Fighter).rare(),
        Boon::new(Gear, ["robe", "Woven Robe", "icon.robe", "Weapons deal you 12% less."],
            |it, _| wear(it, Armor::None, 12)).only(Wizard),
        Boon::new(Gear, ["troll_heart", "Troll Heart", "icon.troll_heart", "Gain 10 health, and 10 to your most."],
            |it, _| it.max_health += 10),
        Boon::new(Gear, ["bandages", "Bandages", "icon.bandages", "Heal 2 after each win."],
            |_, luck| luck.mending += 2),
        Boon::new(Gear, ["lantern", "Lantern", "icon.lantern", "Gain 12 light, now and on each new floor."],
            |_, luck| luck.light += 12),
        Boon::new(Gear, ["glass_blade", "Glass Blade", "icon.glass_blade", "Every blow deals 7 more. Lose 10 of your most health."],
            |it, _| { wield(it, it.loadout.weapon, [7; 3]); it.max_health -= 10 }).rare(),
        Boon::new(Gear, ["feather", "Phoenix Feather", "icon.feather", "The first time that you fall, rise with 8 health."],
            |_, luck| luck.rises = true).rare(),
        Boon::new(Gear, ["owl", "Owl", "icon.owl", "You are told each foe's habit, and it is wild less often."],
            |_, luck| luck.has_insight = true).rare(),
        Boon::new(Gear, ["thorns", "Thorn Mail", "icon.thorns", "Whoever lands a blow on you takes 14."],
            |it, _| it.knacks.thorns += 14),

        Boon::new(Gear, ["purse", "Deep Purse", "icon.purse", "Gain 9 more coins for each win."],
            |_, luck| luck.bounty += 9).of(Gold),
        Boon::new(Gear, ["hoard", "Dragon's Hoard", "icon.trophy", "Gain 60 coins."],
            |_, luck| luck.hoard += 60).of(Gold).rare(),
        Boon::new(Gear, ["gilded_blade", "Gilded Blade", "icon.gilded_blade", "Blows deal 1 more for each 25 coins that you hold, up to 5."],
            |_, luck| luck.is_gilded = true).of(Gold),

        Boon::new(Gear, ["barbs", "Barbs", "icon.barbs", "A Feint that lands makes your foe bleed 1 more each turn."],
            |it, _| it.knacks.wounds[1] += 1).of(Bleed),
        Boon::new(Gear, ["venom", "Venom", "icon.venom", "Your foe bleeds 2 each turn, from the start."],
            |it, _| it.knacks.opening_wound += 2).of(Bleed),
        Boon::new(Knack, ["lacerate", "Lacerate", "icon.bleed", "A Strike that lands makes your foe bleed 2 more each turn."],
            |it, _| it.knacks.wounds[0] += 2).of(Bleed).rare(),
        Boon::new(Gear, ["cleaver", "Cleaver", "icon.cleaver", "Deal 4 more to a foe who bleeds."],
            |it, _| it.knacks.against_bleeding += 4).after(Bleed),
        Boon::new(Gear, ["leech", "Leech", "icon.leech", "Heal 1 when a Strike or a Feint lands on a foe who bleeds."],
            |it, _| it.knacks.leech += 1).after(Bleed).rare(),

        Boon::new(Knack, ["patience", "Patience", "icon.hourglass", "A move that is held back gains 4 power a turn, and holds 4 more."],
            |it, _| { it.growth += 2; it.max_power += 4 }).of(Power),
        Boon::new(Knack, ["deep_well", "Deep Well", "icon.well", "Power rises to 30, not 12, and a Focus gives 15, not 7."],
            |it, _| { it.max_power += 18; it.focus_growth += 8 }).of(Power).only(Fighter),
        Boon::new(Knack, ["ambush", "Ambush", "icon.ambush", "Begin each duel with 16 power in every move."],
            |it, _| { it.knacks.opening_power += 16; it.max_power += 4 }).of(Power),
        Boon::new(Knack, ["follow_through", "Follow-Through", "icon.charge", "A move that lands keeps three quarters of its power."],
            |it, _| it.knacks.percent_kept_on_hit = 75).of(Power),
        Boon::new(Knack, ["thrift", "Thrift", "icon.wind", "A move that does not land doubles its power, not loses it."],
            |it, _| it.knacks.percent_kept_on_miss = 200).of(Power),
        Boon::new(Knack, ["vengeance", "Vengeance", "icon.skull", "When you are hit, every move gains 16 power, and can hold it."],
            |it, _| { it.knacks.vengeance += 16; it.max_power += 4 }).of(Power).rare(),
        Boon::new(Knack, ["crescendo", "Crescendo", "icon.star", "A move with 8 power or more deals 10 more."],
            |it, _| it.knacks.crescendo += 10).of(Power).rare(),

        Boon::new(Gear, ["buckler", "Buckler", "icon.buckler", "Guard deals 2 more. In each duel, 4 ward takes damage for you."],
            |it, _| { it.knacks.opening_ward += 4; it.blows[2] += 2 }).of(Ward),
        Boon::new(Knack, ["bulwark", "Bulwark", "icon.ward", "A Guard that lands gives 2 ward, which takes damage for you."],
            |it, _| it.knacks.wards[2] += 2).of(Ward),
        Boon::new(Knack, ["still_mind", "Still Mind", "icon.lotus", "A Focus gives 6 ward, which takes damage for you."],
            |it, _| it.knacks.focus_ward += 6).of(Ward).only(Fighter),
        Boon::new(Knack, ["shield_bash", "Shield Bash", "icon.guard", "Every blow adds your ward. Begin each duel with 1 more."],
            |it, _| { it.knacks.bashes = true; it.knacks.opening_ward += 1 }).after(Ward),

        Boon::new(Knack, ["momentum", "Momentum", "icon.streak", "Deal 2 more for each blow in a row before, up to 6."],
            |it, _| it.knacks.momentum += 2).of(Streak),
        Boon::new(Knack, ["onslaught", "Onslaught", "icon.strike", "Deal 3 more for each blow in a row before, up to 9."],
            |it, _| it.knacks.momentum += 3).of(Streak).rare(),
        Boon::new(Knack, ["dancer", "Dancer", "icon.dancer", "A move that differs from your last deals 5 more."],
            |it, _| it.knacks.for_change += 5).of(Streak),
        Boon::new(Knack, ["hammering", "Hammering", "icon.hammer", "The same move again deals 9 more."],
            |it, _| it.knacks.for_repeat += 9).of(Streak),

        Boon::new(Knack, ["double_bluff", "Double Bluff", "icon.feint", "Your Feint lands on a Feint too."],
            |it, _| it.knacks.bluffs_twice = true).rare(),
        Boon::new(Knack, ["glancing", "Glancing Guard", "icon.none", "A Feint that beats your Guard deals 25% less."],
            |it, _| it.knacks.percent_glanced = 25).rare(),
        Boon::new(Knack, ["stone_stance", "Stone Stance", "icon.focus", "Your Focus stops a Strike."],
            |it, _| it.knacks.percent_braced = 100).of(Power).only(Fighter).rare(),
        Boon::new(Knack, ["berserk", "Berserk", "icon.rage", "Deal 6 more while you are under half health."],
            |it, _| it.knacks.rage += 6),
        Boon::new(Knack, ["headsman", "Headsman", "icon.hood", "Deal 9 more to a foe who is under half health."],
            |it, _| it.knacks.against_weak += 9),

        Boon::new(Spell, ["lightning", "Lightning Bolt", "icon.lightning_bolt", "A Feint with 10 more damage, for 10 spell points. Gain 12."],
            |it, _| { it.learn(Move::LightningBolt); it.max_spell_points += 12 }).only(Wizard).of(Magic),
        Boon::new(Spell, ["heal", "Heal", "icon.heal", "A Guard that heals 6, for 6 spell points."],
            |it, _| it.learn(Move::Heal)).only(Wizard).of(Magic).rare(),
        Boon::new(Spell, ["hex", "Hex", "icon.hex", "A Feint that adds 2 bleeding a turn, for 3 spell points."],
            |it, _| it.learn(Move::Hex)).only(Wizard).of(Bleed),
        Boon::new(Spell, ["aegis", "Aegis", "icon.aegis", "A Guard with 4 more damage and 4 ward, for 4 spell points."],
            |it, _| it.learn(Move::Aegis)).only(Wizard).of(Ward),
        Boon::new(Spell, ["drain", "Drain", "icon.drain", "A Strike with 12 more damage that heals 4, for 4 spell points."],
            |it, _| it.learn(Move::Drain)).only(Wizard).of(Magic),
        Boon::new(Gear, ["pearl", "Mana Pearl", "icon.pearl", "Gain 6 spell points, and spells deal 3 more."],
            |it, _| { it.max_spell_points += 6; it.knacks.spell_damage += 3 }).only(Wizard).of(Magic),
        Boon::new(Knack, ["archmage", "Archmage", "icon.mana", "Spells deal 18 more."],
            |it, _| it.knacks.spell_damage += 18).only(Wizard).of(Magic).rare(),
        Boon::new(Knack, ["echo", "Echo", "icon.echo", "A missed attack spell is free. A plain blow gives a spell point."],
            |it, _| { it.knacks.echoes = true; it.knacks.siphon += 1 }).only(Wizard).of(Magic),
    ]
};
