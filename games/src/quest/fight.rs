//! One duel of a run, against a monster or a ghost.

use tiltyard_protocol::arena::champion::{Champion, Habits};
use tiltyard_protocol::arena::feint::{Move, PlayedMove, Sheet};
use tiltyard_protocol::quest::StopKind;

use super::figures::{FIERCE_DAMAGE, FIERCE_HEALTH, LEVELS, TIRING_TURN};
use super::foes::{FOES, Foe, Situation};
use super::hero::Hero;
use crate::arena::champions::{Outfit, describe, ghost_move, scaled_to, sheet};
use crate::arena::feint::{Build, Duelist, STANCES, exchange};
use crate::dice::Dice;

/// A habit never fails unannounced, so a right answer to it is never punished.
pub(super) const WILD: &str = "Wild! Any move may come.";

#[derive(Clone)]
pub(super) struct Fight {
    pub(super) mind: Mind,
    /// `Monster`, `Fierce`, `Boss` or `Ghost`.
    pub(super) rank: StopKind,
    pub(super) sheet: Sheet,
    /// The hero, and the foe.
    pub(super) duelists: [Duelist; 2],
    pub(super) history: Vec<[PlayedMove; 2]>,
    /// A place in a monster's `tells`, or `None` before a wild turn.
    pub(super) tell: Option<usize>,
    past_tells: Vec<Option<usize>>,
    has_insight: bool,
}

#[derive(Clone)]
pub(super) enum Mind {
    Monster(&'static Foe),
    Ghost(Habits),
}

fn ranked(mut build: Build, rank: StopKind) -> Build {
    if rank == StopKind::Fierce {
        build.max_health = build.max_health * FIERCE_HEALTH / 100;
        build.percent_dealt = FIERCE_DAMAGE;
    }
    build
}

impl Fight {
    pub(super) fn with_monster(
        hero: &Hero,
        foe: &'static Foe,
        rank: StopKind,
        dice: &mut Dice,
    ) -> Self {
        let sheet = Sheet { name: title(foe, rank), foe: Some(foe.id.into()), ..Sheet::default() };
        let mut fight = Self::new(hero, ranked(foe.build(), rank), Mind::Monster(foe), rank, sheet);
        fight.roll_tell(dice);
        fight
    }

    /// Whatever its boons, a ghost hits as a plain monster of the floor does. It is harder to read, and
    /// so has less health.
    pub(super) fn with_ghost(hero: &Hero, champion: &Champion, floor: u8) -> Self {
        let mut champion = champion.clone();
        champion.boons.truncate(LEVELS[usize::from(floor) - 1].ghost_boons);
        let mut model = FOES.iter().find(|foe| foe.floor == floor).unwrap_or(&FOES[0]).build();
        model.max_health = model.max_health * LEVELS[usize::from(floor) - 1].ghost_health / 100;
        let habits = champion.habits.take().unwrap_or_default();
        let build = scaled_to(Outfit::of(&champion).build, &habits, model, hero.outfit().build);
        let sheet = Sheet { ghost: true, ..sheet(&champion) };
        Self::new(hero, build, Mind::Ghost(habits), StopKind::Ghost, sheet)
    }

    fn new(hero: &Hero, mut foe: Build, mind: Mind, rank: StopKind, sheet: Sheet) -> Self {
        let Outfit { build, luck } = hero.outfit();
        foe.percent_dealt = foe.percent_dealt * hero.terms().percent_taken / 100;
        let mut duelists = Duelist::pair([build, foe]);
        duelists[0].health = hero.health;
        Self {
            mind,
            rank,
            sheet,
            duelists,
            history: Vec::new(),
            tell: None,
            past_tells: Vec::new(),
            has_insight: luck.has_insight,
        }
    }

    fn roll_tell(&mut self, dice: &mut Dice) {
        if let Mind::Monster(foe) = self.mind {
            let is_wild = dice.chance(foe.wildness(self.history.len(), self.has_insight));
            self.tell = (!is_wild).then(|| dice.below(3) as usize);
        }
    }

    /// The tell before the coming turn, or else before the last, and the moves that had followed it.
    pub(super) fn tell(&self, is_coming: bool) -> Option<(&'static str, Vec<Move>)> {
        let Mind::Monster(foe) = self.mind else { return None };
        let (tell, earlier) = match is_coming {
            true => (&self.tell, &self.past_tells[..]),
            false => self.past_tells.split_last()?,
        };
        let Some(place) = tell else { return Some((WILD, Vec::new())) };
        let turns = earlier.iter().zip(&self.history).filter(|(it, _)| *it == tell);
        let moves = Vec::from_iter(turns.filter_map(|(_, [_, foe])| foe.chosen));
        Some((foe.tells.get(*place)?, moves[moves.len().saturating_sub(3)..].to_vec()))
    }

    /// `beaten` has the kinds whose habits the hero has learnt.
    pub(super) fn advice(&self, beaten: &[&str]) -> String {
        match &self.mind {
            _ if self.history.len() >= TIRING_TURN => {
                "You are tiring, and bleed more each turn. End it.".into()
            }
            Mind::Monster(foe) if self.has_insight || beaten.contains(&foe.id) => {
                format!("Its habit: {}", foe.rule)
            }
            Mind::Monster(foe) => foe.hint.into(),
            Mind::Ghost(habits) => describe(habits),
        }
    }

    pub(super) fn play(&mut self, chosen: Move, dice: &mut Dice) -> [PlayedMove; 2] {
        let ([hero, foe], history) = (&self.duelists, &self.history[..]);
        let reply = match (&self.mind, self.tell) {
            (Mind::Monster(_), None) => STANCES[dice.below(3) as usize],
            (Mind::Monster(kind), Some(tell)) => (kind.habit)(&Situation { foe, history, tell }),
            (Mind::Ghost(habits), _) => {
                ghost_move(habits, foe, history.last().map(|&[hero, own]| [own, hero]), dice)
            }
        };
        let mut deeds;
        (deeds, self.duelists) = exchange([(hero, Some(chosen)), (foe, Some(reply))]);
        deeds[1].wild = self.tell.is_none() && matches!(self.mind, Mind::Monster(_));
        self.history.push(deeds);
        self.past_tells.push(self.tell);
        self.duelists[0].bleed += i32::from(self.history.len() >= TIRING_TURN);
        self.roll_tell(dice);
        deeds
    }
}

pub(super) fn title(foe: &Foe, rank: StopKind) -> String {
    if rank == StopKind::Fierce { format!("Fierce {}", foe.name) } else { foe.name.into() }
}
