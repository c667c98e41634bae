//! The house quester. The levels choose ways and boons alike, and differ in how they fight.

use tiltyard_protocol::Tick;
use tiltyard_protocol::arena::feint::{self, Move, PlayedMove, Sheet};
use tiltyard_protocol::quest::{Command, Entity, Offer, Phase, StopKind};

use super::Sight;
use super::fight::{Fight, Mind};
use super::foes::{FOES, Foe, Situation};
use super::hero::Hero;
use crate::arena::champions::{Boon, Outfit};
use crate::arena::feint::{Duelist, STANCES, draw, exchange, solve};
use crate::dice::{Dice, Seed};
use crate::game::{Bot, SECOND};
use crate::pause::Pause;

/// What these are worth, in the hero's health.
const FOE_HEALTH_WORTH: f32 = 0.25;
const POWER_WORTH: f32 = 0.45 * FOE_HEALTH_WORTH;
const SPELL_POINT_WORTH: f32 = 0.8 * FOE_HEALTH_WORTH;
const COIN_WORTH: f32 = 0.25;
/// About how many turns a duel has left.
const TURNS_LEFT: f32 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Knows every monster's habit.
    Knowing,
    /// Knows a habit once the run has stated it, as a newcomer does who takes no hint.
    Learning,
    /// Knows none, and mixes its moves so that none could beat it.
    Blind,
    /// Always plays its biggest number.
    Biggest,
}

#[derive(Clone)]
pub struct Quester {
    style: Style,
    dice: Dice,
    pause: Pause,
}

fn worth([hero, foe]: [Duelist; 2]) -> f32 {
    let health =
        |it: &Duelist| it.health as f32 + 0.6 * it.ward as f32 - TURNS_LEFT * it.bleed as f32;
    let stored = POWER_WORTH * hero.power.iter().sum::<i32>() as f32
        + SPELL_POINT_WORTH * hero.spell_points as f32;
    if hero.health <= 0 {
        -50.0 - FOE_HEALTH_WORTH * foe.health as f32
    } else if foe.health <= 0 {
        hero.health as f32 + 4.0
    } else {
        health(&hero) + stored.min(4.0) - FOE_HEALTH_WORTH * health(&foe).max(0.0) - 2.0
    }
}

/// What the foe may play, each as likely. `tell` is `None` before a wild turn.
fn forecast(
    kind: &Foe,
    foe: &Duelist,
    history: &[[PlayedMove; 2]],
    tell: Option<usize>,
) -> Vec<Move> {
    tell.map_or(STANCES.into(), |tell| vec![(kind.habit)(&Situation { foe, history, tell })])
}

fn mean(replies: &[Move], worth: impl Fn(Move) -> f32) -> f32 {
    replies.iter().map(|&reply| worth(reply)).sum::<f32>() / replies.len() as f32
}

fn best<T>(worths: impl Iterator<Item = (T, f32)>) -> Option<T> {
    worths.max_by(|one, next| one.1.total_cmp(&next.1)).map(|(it, _)| it)
}

/// The hero as far as the view tells, at full health.
fn hero_of(entity: &feint::Entity, coins: i32) -> Hero {
    let mut hero = Hero::new(entity.kind, Sheet::default());
    hero.boons =
        entity.sheet.iter().flat_map(|it| &it.boons).filter_map(|it| Boon::named(&it.id)).collect();
    hero.vigour = entity.max_health - hero.max_health();
    (hero.health, hero.coins) = (entity.max_health, coins);
    hero
}

impl Quester {
    pub fn new(style: Style, dice: Dice) -> Self {
        Self { style, dice, pause: Pause::default() }
    }

    /// At once, where [`Bot::act`] seems to think.
    pub fn decide(&mut self, sight: &Sight) -> Option<Command> {
        let Sight { status, entities, .. } = sight;
        let mut duelists = entities.iter().filter_map(Entity::duelist);
        let (own, foe) =
            (duelists.next().filter(|_| !status.choices[0].is_empty())?, duelists.next());
        if let Some(foe) = foe.filter(|_| status.phase == Phase::Battle) {
            let kind = foe.sheet.as_ref().and_then(|it| Foe::named(it.foe.as_ref()?));
            let tells = kind.map_or(&[][..], |it| it.tells);
            let tell = tells.iter().position(|it| Some(*it) == status.tell.as_deref()).unwrap_or(0);
            let tell = (!status.wild).then_some(tell);
            let foe = kind.map_or_else(|| Outfit::duelist(foe), |it| Duelist::of(foe, it.build()));
            let kind = kind.filter(|it| {
                self.style != Style::Learning || status.prompt.text.ends_with(it.rule)
            });
            let hero = Duelist::of(own, hero_of(own, status.coins).outfit().build);
            return Some(Command::play(self.choose(&[hero, foe], kind, &status.history, tell)));
        }
        let (mut hero, seed) = (hero_of(own, status.coins), self.dice.below(u32::MAX));
        let has_boons = status.offers.iter().any(|it| boon_in(it).is_some());
        let usual = if has_boons { spar(&hero, status.floor, seed) } else { 0.0 };
        let open = status.offers.iter().filter(|it| status.choices[0].contains(&it.command));
        best(open.map(|offer| {
            let price = COIN_WORTH * offer.price.unwrap_or(0) as f32;
            let worth = match boon_in(offer) {
                Some(boon) => boon_worth(&mut hero, boon, status.floor, seed, usual),
                None => offer_worth(offer, own, sight),
            };
            (offer.command.clone(), worth - price)
        }))
    }

    fn choose(
        &mut self,
        both: &[Duelist; 2],
        kind: Option<&Foe>,
        history: &[[PlayedMove; 2]],
        tell: Option<usize>,
    ) -> Move {
        let [hero, foe] = both;
        let gain = |own, reply| worth(exchange([(hero, Some(own)), (foe, Some(reply))]).1);
        let chosen = match (self.style, kind) {
            (Style::Biggest, _) => {
                let most =
                    |own| foe.moves().map(|reply| hero.damage(own, (foe, Some(reply)))).max();
                hero.moves().max_by_key(|&own| most(own))
            }
            (Style::Knowing | Style::Learning, Some(kind)) => {
                let replies = forecast(kind, foe, history, tell);
                best(hero.moves().map(|own| (own, mean(&replies, |it| gain(own, it)))))
            }
            _ => {
                let gains = Vec::from_iter(
                    hero.moves().map(|own| foe.moves().map(|it| gain(own, it)).collect()),
                );
                hero.moves().nth(draw(&solve(&gains), &mut self.dice))
            }
        };
        chosen.unwrap_or(Move::Strike)
    }

    /// Plays a duel out, and gives the health that the hero could expect to lose in its turns. That
    /// varies far less with the dice than what it did lose.
    fn fight(&mut self, fight: &mut Fight, dice: &mut Dice) -> f32 {
        let Mind::Monster(kind) = fight.mind else { return 0.0 };
        let mut loss = 0.0;
        while fight.duelists.iter().all(|it| it.health > 0) {
            let (both @ [hero, foe], history, tell) = (&fight.duelists, &fight.history, fight.tell);
            let chosen = self.choose(both, Some(kind), history, tell);
            let left = |reply| exchange([(hero, Some(chosen)), (foe, Some(reply))]).1[0].health;
            loss += mean(&forecast(kind, foe, history, tell), |it| (hero.health - left(it)) as f32);
            fight.play(chosen, dice);
        }
        loss
    }

    /// For a trial of what a habit is worth: whether that hero, with so much health, beats the foe.
    pub fn beats(
        &mut self,
        hero: &feint::Entity,
        health: i32,
        foe: &'static Foe,
        dice: &mut Dice,
    ) -> bool {
        let hero = Hero { health, ..hero_of(hero, 0) };
        let mut fight = Fight::with_monster(&hero, foe, StopKind::Monster, dice);
        self.fight(&mut fight, dice);
        fight.duelists[0].health > 0
    }
}

fn boon_in(offer: &Offer) -> Option<&'static Boon> {
    let Command::Take { offer } = &offer.command else { return None };
    Boon::named(offer)
}

/// The health that the hero loses in a duel on the next floor, on the same dice for each boon.
fn spar(hero: &Hero, floor: u8, seed: u32) -> f32 {
    let foes = FOES.iter().filter(|foe| foe.floor == (floor + 1).min(3));
    let bouts = Vec::from_iter(foes.zip(0..).map(|(foe, stream)| {
        let dice = || Dice::new(Seed::from(u128::from(seed)), stream);
        let (mut rolls, mut quester) = (dice(), Quester::new(Style::Knowing, dice()));
        let mut fight = Fight::with_monster(hero, foe, StopKind::Monster, &mut rolls);
        // It cannot fall, and has room to heal.
        (fight.duelists[0].health, fight.duelists[0].build.max_health) = (900, 1000);
        quester.fight(&mut fight, &mut rolls)
    }));
    bouts.iter().sum::<f32>() / bouts.len() as f32
}

/// In health, over the rest of the run.
fn boon_worth(hero: &mut Hero, boon: &'static Boon, floor: u8, seed: u32, usual: f32) -> f32 {
    let (floors_left, before) = (f32::from(3 - floor), hero.outfit());
    hero.boons.push(boon);
    let after = hero.outfit();
    let hoard = after.luck.hoard - before.luck.hoard;
    hero.coins += hoard;
    let loss = spar(hero, floor, seed);
    hero.coins -= hoard;
    hero.boons.pop();
    let duels_left = 3.0 + 5.0 * floors_left;
    let new = |figure: fn(&Outfit) -> i32| (figure(&after) - figure(&before)) as f32;
    // The duels ahead cost about this much health, which a boon lessens by its share.
    let ahead = 50.0 + 45.0 * floors_left;
    ahead * (usual - loss) / usual.max(5.0)
        + new(|it| it.build.max_health) * (1.0 + 0.2 * floors_left)
        + new(|it| it.luck.mending) * duels_left * 0.8
        + new(|it| it.luck.light) * (1.0 + floors_left) * 0.45
        + new(|it| it.luck.bounty) * duels_left * COIN_WORTH * 0.7
        + hoard as f32 * COIN_WORTH * (0.6 + 0.3 * floors_left)
        + new(|it| it.luck.rises.into()) * 16.0
        + new(|it| it.build.knacks.rage) * ahead * 0.018
}

fn offer_worth(offer: &Offer, hero: &feint::Entity, sight: &Sight) -> f32 {
    let (status, health) = (&sight.status, hero.health as f32);
    let healing = |amount: i32| amount.min(hero.max_health - hero.health) as f32;
    // A boon is worth less, and a duel costs more, on each floor.
    let floor = usize::from(status.floor - 1).min(2);
    let (boon, duel) = ([16.0, 12.0, 6.0][floor], [4.0, 9.0, 13.0][floor]);
    let risk = |loss: f32| loss * if health < 3.0 * loss + 12.0 { 2.0 } else { 1.0 };
    let stop = |id| sight.entities.iter().filter_map(Entity::stop).find(|it| it.id == id);
    match (&offer.command, &offer.way) {
        (&Command::Go { to }, Some(way)) => {
            let gain = match stop(to).map(|it| it.kind) {
                Some(StopKind::Monster) => boon + 2.0 - risk(duel),
                Some(StopKind::Fierce) => 1.3 * boon + 4.0 - risk(1.6 * duel),
                Some(StopKind::Ghost) => 1.3 * boon + 4.0 - risk(2.2 * duel),
                Some(StopKind::Trader) => (status.coins / 30).min(2) as f32 * (boon + 2.0) - 1.0,
                Some(StopKind::Healer) => healing(if status.coins >= 20 { 22 } else { 8 }).max(4.0),
                Some(StopKind::Chest) => healing(10).max(6.0),
                Some(StopKind::Gambler) => 1.0,
                _ => 0.0,
            };
            // Spare light would heal on the stairs, where there are any.
            let spare = (status.light - way.path.len() as i32 - way.onward) as f32;
            gain + spare * if spare < 0.0 { 1.0 } else { [0.4, 0.5, 0.1][floor] }
        }
        (Command::Take { offer }, _) => match &offer[..] {
            "poultice" | "cheese" => healing(8),
            "draught" => healing(22) + 2.0,
            "tonic" => 14.0,
            "pact" => boon - 6.0,
            "bread" => healing(10),
            "coins" => 25.0 * COIN_WORTH * [1.0, 1.0, 0.5][floor],
            "oil" => [7.0, 8.0, 3.0][floor],
            "even" => 24.0 * COIN_WORTH,
            "knives" => 0.65 * boon - risk(4.5),
            "fight" => 1.3 * boon + 4.0 - risk(2.2 * duel),
            "again" if status.coins >= 75 => boon,
            "leave" => 0.0,
            _ => -1.0,
        },
        _ => 0.0,
    }
}

impl Bot<Sight, Command> for Quester {
    fn act(&mut self, sight: &Sight) -> Option<Command> {
        let has_choice = !sight.status.choices[0].is_empty();
        self.pause
            .is_over(has_choice, sight.tick, SECOND / 2, &mut self.dice)
            .then(|| self.decide(sight))?
    }

    fn idle_until(&self, sight: &Sight) -> Tick {
        self.pause.idle_until(!sight.status.choices[0].is_empty())
    }
}
