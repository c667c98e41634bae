//! What is offered outside a duel: vows, boons, and the goblins' and a chest's wares.

use tiltyard_protocol::quest::{Command, Offer, Prompt, StopKind};

use super::hero::Hero;
use super::vows::{VOWS, Vow};
use crate::arena::champions::{Boon, Kind};
use crate::dice::Dice;

const PRICE: i32 = 30;
const RARE_PRICE: i32 = 50;
const SECOND_LOOK: i32 = 25;

/// A question, and its answers.
#[derive(Clone)]
pub(super) struct Meeting {
    pub(super) prompt: Prompt,
    pub(super) deals: Vec<Deal>,
    /// It goes on after a deal, until the hero leaves.
    pub(super) is_shop: bool,
}

#[derive(Clone)]
pub(super) struct Deal {
    pub(super) offer: Offer,
    pub(super) effect: Effect,
}

#[derive(Clone, Copy)]
pub(super) enum Effect {
    Leave,
    Locked,
    Vow(&'static Vow),
    Boon(&'static Boon),
    Gain(Gain),
    /// At these odds, in percent: so many coins, or nothing.
    Bet {
        odds: u32,
        coins: i32,
    },
    /// At these odds a choice of rare boons, and otherwise the loss of so much health.
    Dare {
        odds: u32,
        health: i32,
    },
    /// A choice of boons, for so much of the hero's most health.
    Pact {
        vigour: i32,
    },
    /// Other boons in place of these.
    LookAgain {
        are_rare: bool,
    },
    FightGhost,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Gain {
    pub(super) coins: i32,
    pub(super) health: i32,
    pub(super) vigour: i32,
    pub(super) light: i32,
}

fn deal([id, title, picture, text]: [&'static str; 4], price: Option<i32>, effect: Effect) -> Deal {
    let offer = Offer {
        command: Command::Take { offer: id.into() },
        title: title.into(),
        text: text.into(),
        picture: picture.into(),
        note: None,
        rare: false,
        price,
        way: None,
    };
    Deal { offer, effect }
}

fn leave(text: &'static str) -> Deal {
    deal(["leave", "Leave", "icon.leave", text], None, Effect::Leave)
}

fn boon(boon: &'static Boon, hero: &Hero, price: Option<i32>) -> Deal {
    let mut deal = deal([boon.id, boon.title, boon.picture, boon.text], price, Effect::Boon(boon));
    deal.offer.rare = boon.is_rare;
    deal.offer.note = Some(match (hero.kin(boon), boon.kind) {
        (Some(kin), _) => format!("goes with {}", kin.title).into(),
        (_, Kind::Gear) => "gear".into(),
        (_, Kind::Spell) => "spell".into(),
        (_, Kind::Knack) => "knack".into(),
    });
    deal
}

impl Deal {
    pub(super) fn is_open(&self, hero: &Hero) -> bool {
        self.offer.price.is_none_or(|price| price <= hero.coins)
            && match self.effect {
                Effect::Locked => false,
                Effect::Dare { health, .. } => health < hero.health,
                Effect::Pact { vigour } => 3 * vigour < hero.max_health(),
                _ => true,
            }
    }
}

impl Meeting {
    fn new(title: &str, text: &str, picture: Option<&'static str>, deals: Vec<Deal>) -> Self {
        let prompt =
            Prompt { title: title.into(), text: text.into(), picture: picture.map(Into::into) };
        Self { prompt, deals, is_shop: false }
    }

    pub(super) fn vows(unlocked: &[String]) -> Self {
        let vow = |vow: &'static Vow| match unlocked.iter().any(|id| id == vow.id) {
            true => deal([vow.id, vow.title, "icon.vow", vow.text], None, Effect::Vow(vow)),
            false => {
                let mut locked =
                    deal([vow.id, vow.title, "icon.lock", vow.deed], None, Effect::Locked);
                locked.offer.note = Some("to unlock".into());
                locked
            }
        };
        let none =
            deal(["leave", "No vow", "icon.light", "Go down as you are."], None, Effect::Leave);
        let deals = [none].into_iter().chain(VOWS.iter().map(vow)).collect();
        Self::new("Take a vow?", "It holds for the whole run.", Some("stairs"), deals)
    }

    /// `None` if the hero has every boon that it could be offered.
    pub(super) fn boons(hero: &Hero, are_rare: bool, dice: &mut Dice) -> Option<Self> {
        let drawn = hero.draw_boons(hero.terms().boons_offered, are_rare, dice);
        let mut deals = Vec::from_iter(drawn.into_iter().map(|it| boon(it, hero, None)));
        if !deals.is_empty() && hero.coins >= SECOND_LOOK {
            let again = ["again", "Look again", "icon.dice", "See other boons in place of these."];
            deals.push(deal(again, Some(SECOND_LOOK), Effect::LookAgain { are_rare }));
        }
        let title = if are_rare { "Take a rare boon" } else { "Take a boon" };
        (!deals.is_empty())
            .then(|| Self::new(title, "It is yours for the rest of the run.", None, deals))
    }

    pub(super) fn ghost(name: &str, owner: Option<&str>, habit: &str) -> Self {
        let fight =
            ["fight", "Fight it", "icon.strike", "Win, for a rare boon, coins and 15 health."];
        let deals =
            vec![deal(fight, None, Effect::FightGhost), leave("It fades, and does not come back.")];
        let whose = owner
            .map_or("It fights as its player did".into(), |it| format!("It fights as {it} does"));
        Self::new(
            &format!("The ghost of {name}"),
            &format!("{whose}, with a monster's strength. {habit}"),
            None,
            deals,
        )
    }

    /// With a goblin, or at a chest.
    pub(super) fn at(kind: StopKind, hero: &Hero, dice: &mut Dice) -> Self {
        let gone = || leave("The goblin will be gone when you come back.");
        match kind {
            StopKind::Trader => {
                // A hoard would pay for itself.
                let wares = hero.draw_boons(4, false, dice).into_iter();
                let wares = wares.filter(|it| it.id != "hoard").take(3);
                let wares = wares
                    .map(|it| boon(it, hero, Some(if it.is_rare { RARE_PRICE } else { PRICE })));
                let text = "\"All found, none stolen. Buy as much as you can carry.\"";
                let cheese = ["cheese", "Old cheese", "icon.heart", "Heal 8."];
                let deals = wares
                    .chain([
                        deal(cheese, Some(10), Effect::Gain(Gain { health: 8, ..Gain::default() })),
                        gone(),
                    ])
                    .collect();
                Self {
                    is_shop: true,
                    ..Self::new("Goblin trader", text, Some("trader.stand"), deals)
                }
            }
            StopKind::Healer => {
                let deals = vec![
                    deal(
                        ["poultice", "Poultice", "icon.bandages", "Heal 8."],
                        None,
                        Effect::Gain(Gain { health: 8, ..Gain::default() }),
                    ),
                    deal(
                        ["draught", "Draught", "icon.heal", "Heal 22."],
                        Some(20),
                        Effect::Gain(Gain { health: 22, ..Gain::default() }),
                    ),
                    deal(
                        ["tonic", "Tonic", "icon.heart", "Heal 8, and gain 8 to your most health."],
                        Some(20),
                        Effect::Gain(Gain { health: 8, vigour: 8, ..Gain::default() }),
                    ),
                    deal(
                        [
                            "pact",
                            "Give blood",
                            "icon.bleed",
                            "Lose 6 of your most health, and take a boon.",
                        ],
                        None,
                        Effect::Pact { vigour: 6 },
                    ),
                ];
                Self::new(
                    "Goblin healer",
                    "\"One cure each. It may sting.\"",
                    Some("healer.stand"),
                    deals,
                )
            }
            StopKind::Gambler => {
                let deals = vec![
                    deal(
                        ["even", "Odd or even", "icon.coin", "3 times in 5, win 40 coins."],
                        Some(15),
                        Effect::Bet { odds: 60, coins: 40 },
                    ),
                    deal(
                        ["sixes", "Long odds", "icon.dice", "1 time in 4, win 120 coins."],
                        Some(15),
                        Effect::Bet { odds: 25, coins: 120 },
                    ),
                    deal(
                        [
                            "knives",
                            "The knife game",
                            "icon.skull",
                            "Half the time a rare boon, and otherwise lose 9 health.",
                        ],
                        None,
                        Effect::Dare { odds: 50, health: 9 },
                    ),
                    gone(),
                ];
                Self::new(
                    "Goblin gambler",
                    "\"One throw. I hardly ever cheat.\"",
                    Some("gambler.stand"),
                    deals,
                )
            }
            _ => {
                let mut deals = vec![
                    deal(
                        ["coins", "Coins", "icon.coin", "Gain 25 coins."],
                        None,
                        Effect::Gain(Gain { coins: 25, ..Gain::default() }),
                    ),
                    deal(
                        ["bread", "Bread", "icon.heart", "Heal 10."],
                        None,
                        Effect::Gain(Gain { health: 10, ..Gain::default() }),
                    ),
                    deal(
                        ["oil", "Lamp oil", "icon.light", "Gain 18 light."],
                        None,
                        Effect::Gain(Gain { light: 18, ..Gain::default() }),
                    ),
                ];
                deals.drain(..usize::from(hero.terms().percent_coins == 0));
                Self::new("A chest", "You can carry one thing away.", Some("chest.stand"), deals)
            }
        }
    }
}
