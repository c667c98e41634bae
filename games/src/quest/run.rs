//! The course of a run: from a choice of ways, through a duel or a meeting, to the next choice.

use tiltyard_protocol::arena::champion::Champion;
use tiltyard_protocol::arena::feint::Move;
use tiltyard_protocol::quest::{Command, Event, EventKind, Offer, StopKind};
use tiltyard_protocol::wording::count;
use tiltyard_protocol::{Cell, Reason, Tick};

use super::fight::Fight;
use super::figures::{
    FOR_HEALTH, GHOST_HEALING, LEVELS, Level, RISEN_HEALTH, SPARE_LIGHT, STEP_TICKS,
};
use super::floor::{Floor, Stop};
use super::hero::Hero;
use super::meetings::Meeting;
use super::story::Bout;
use crate::arena::feint::{REVEAL_TICKS, tell_turn};
use crate::dice::Dice;
use crate::game::Moment;

#[derive(Clone)]
pub(super) struct Run {
    pub(super) hero: Hero,
    pub(super) floor: Floor,
    pub(super) stage: Stage,
    pub(super) since: Tick,
    /// Who is being fought, or looked over.
    pub(super) fight: Option<Fight>,
    pub(super) bouts: Vec<Bout>,
    /// One for each floor.
    ghosts: Vec<Champion>,
}

#[derive(Clone)]
pub(super) enum Stage {
    Route(Vec<Offer>),
    Walk(Stop, Vec<Cell>),
    Battle,
    Reveal,
    Meeting(Meeting),
    Over(Reason),
}

fn event(kind: EventKind) -> Event {
    Event { kind, ..Event::default() }
}

/// Such as ", and gains 8 coins and 2 health".
pub(super) fn gains(Event { coins, health, .. }: Event) -> String {
    let parts = [(coins, count(coins, "coin")), (health, format!("{health} health"))];
    let parts = Vec::from_iter(parts.into_iter().filter(|it| it.0 > 0).map(|it| it.1));
    if parts.is_empty() { String::new() } else { format!(", and gains {}", parts.join(" and ")) }
}

impl Run {
    /// A newcomer, who has no vow to take, is not asked.
    pub(super) fn new(hero: Hero, ghosts: Vec<Champion>, vows: &[String], dice: &mut Dice) -> Self {
        let (floor, stage) = (Floor::new(1, dice), Stage::Meeting(Meeting::vows(vows)));
        let mut run =
            Self { hero, floor, stage, since: Tick(0), fight: None, bouts: Vec::new(), ghosts };
        run.floor.light();
        run.light_torch();
        if vows.is_empty() {
            run.stage = Stage::Route(run.ways());
        }
        run
    }

    pub(super) fn level(&self) -> &'static Level {
        &LEVELS[usize::from(self.floor.number) - 1]
    }

    fn has_slain_boss(&self) -> bool {
        let last = self.bouts.last();
        last.is_some_and(|it| {
            it.is_won && it.rank == StopKind::Boss && it.floor == self.floor.number
        })
    }

    pub(super) fn is_finished(&self) -> bool {
        self.has_slain_boss() && usize::from(self.floor.number) == LEVELS.len()
    }

    pub(super) fn score(&self) -> i32 {
        let Hero { coins, health, .. } = self.hero;
        let brought_home = if self.is_finished() { coins + FOR_HEALTH * health } else { 0 };
        let score = self.bouts.iter().map(Bout::score).sum::<i32>() + brought_home;
        score * self.hero.terms().percent_score / 100
    }

    /// When the stage ends by itself.
    pub(super) fn due(&self) -> Option<Tick> {
        match &self.stage {
            Stage::Walk(_, path) => Some(self.since + STEP_TICKS * path.len() as u32),
            Stage::Reveal => Some(self.since + REVEAL_TICKS),
            _ => None,
        }
    }

    pub(super) fn choices(&self) -> Vec<Command> {
        match (&self.stage, &self.fight) {
            (Stage::Route(offers), _) => offers.iter().map(|it| it.command.clone()).collect(),
            (Stage::Battle, Some(fight)) => fight.duelists[0].moves().map(Command::play).collect(),
            (Stage::Meeting(meeting), _) => {
                let open = meeting.deals.iter().filter(|deal| deal.is_open(&self.hero));
                open.map(|deal| deal.offer.command.clone()).collect()
            }
            _ => Vec::new(),
        }
    }

    fn enter(&mut self, stage: Stage, moment: &Moment<Event>) {
        (self.stage, self.since) = (stage, moment.now);
    }

    pub(super) fn light_torch(&mut self) {
        let spare = SPARE_LIGHT * self.hero.terms().percent_spare_light / 100;
        self.hero.light =
            self.floor.steps_to_boss()(self.floor.at) + spare + self.hero.outfit().luck.light;
    }

    /// The command is one of `choices`.
    pub(super) fn carry_out(&mut self, command: &Command, moment: &mut Moment<Event>) {
        match *command {
            Command::Go { to } => {
                if let Some((stop, path)) =
                    self.floor.ways().into_iter().find(|(it, _)| it.id == to)
                {
                    moment.emit(event(EventKind::Walked));
                    self.enter(Stage::Walk(stop, path), moment);
                }
            }
            Command::Play(play) => self.play(play.chosen, moment),
            _ => self.take(command, moment),
        }
    }

    /// A walk or a reveal has had its time.
    pub(super) fn go_on(&mut self, moment: &mut Moment<Event>) {
        match (&self.stage, &self.fight) {
            (Stage::Walk(stop, path), _) => self.arrive(*stop, path.len() as i32, moment),
            (_, Some(fight)) if fight.duelists.iter().any(|it| it.health <= 0) => {
                self.end_fight(moment)
            }
            _ => self.enter(Stage::Battle, moment),
        }
    }

    fn arrive(&mut self, stop: Stop, steps: i32, moment: &mut Moment<Event>) {
        let Self { hero, floor, ghosts, .. } = self;
        let stumble = hero.gain(EventKind::Stumbled, 0, (hero.light - steps).min(0));
        if stumble.health < 0 {
            moment.say(
                stumble,
                format!("{} loses {} health in the dark", hero.sheet.name, -stumble.health),
            );
        }
        (floor.at, hero.light) = (stop.cell, (hero.light - steps).max(0));
        floor.stops.retain(|it| it.id != stop.id || it.kind == StopKind::Boss);
        if let Some(foe) = stop.foe {
            self.fight = Some(Fight::with_monster(hero, foe, stop.kind, &mut moment.dice));
            return self.begin_fight(moment);
        }
        let meeting = if stop.kind == StopKind::Ghost {
            let fight =
                Fight::with_ghost(hero, &ghosts[usize::from(floor.number) - 1], floor.number);
            let fight = self.fight.insert(fight);
            Meeting::ghost(&fight.sheet.name, fight.sheet.owner.as_deref(), &fight.advice(&[]))
        } else {
            Meeting::at(stop.kind, hero, &mut moment.dice)
        };
        self.enter(Stage::Meeting(meeting), moment);
    }

    fn names(&self) -> [String; 2] {
        let foe = self.fight.as_ref().map(|fight| fight.sheet.name.clone());
        [self.hero.sheet.name.clone(), foe.unwrap_or_default()]
    }

    pub(super) fn begin_fight(&mut self, moment: &mut Moment<Event>) {
        let [hero, foe] = self.names();
        moment.say(event(EventKind::Began), format!("{hero} faces {foe}"));
        self.enter(Stage::Battle, moment);
    }

    fn play(&mut self, chosen: Move, moment: &mut Moment<Event>) {
        let (names, Self { hero, fight: Some(fight), .. }) = (self.names(), &mut *self) else {
            return;
        };
        let deeds = fight.play(chosen, &mut moment.dice);
        moment
            .say(event(EventKind::Revealed), tell_turn(fight.history.len() as u32, &names, deeds));
        hero.health = fight.duelists[0].health.max(0);
        self.enter(Stage::Reveal, moment);
    }

    fn end_fight(&mut self, moment: &mut Moment<Event>) {
        let ([name, foe], Some(mut fight)) = (self.names(), self.fight.take()) else { return };
        let (luck, hero) = (self.hero.outfit().luck, &mut self.hero);
        if hero.health == 0 && luck.rises && !std::mem::replace(&mut hero.has_risen, true) {
            let risen = hero.gain(EventKind::Rose, 0, RISEN_HEALTH);
            (fight.duelists[0].health, fight.duelists[0].bleed) = (hero.health, 0);
            moment.say(risen, format!("The feather burns, and {name} rises"));
            self.fight = Some(fight);
            return self.go_on(moment);
        }
        self.bouts.push(Bout::of(&fight, self.floor.number));
        if self.hero.health == 0 {
            moment.say(event(EventKind::Died), format!("{name} falls to {foe}"));
        } else if self.is_finished() {
            let line = format!("{name} slays {foe}, and the quest is won");
            moment.say(event(EventKind::Finished), line);
        } else {
            let is_hard = fight.rank != StopKind::Monster;
            let coins = (self.level().coins << u8::from(is_hard)) + luck.bounty;
            let rest = if fight.rank == StopKind::Ghost { GHOST_HEALING } else { 0 };
            let prize = self.hero.gain(EventKind::Won, coins, luck.mending + rest);
            moment.say(prize, format!("{name} beats {foe}{}", gains(prize)));
            return self.offer_boons(is_hard, moment);
        }
        self.fight = Some(fight);
        self.enter(Stage::Over(Reason::PlayedOut), moment);
    }

    pub(super) fn offer_boons(&mut self, are_rare: bool, moment: &mut Moment<Event>) {
        match Meeting::boons(&self.hero, are_rare, &mut moment.dice) {
            Some(meeting) => self.enter(Stage::Meeting(meeting), moment),
            None => self.move_on(moment),
        }
    }

    /// To the next choice of ways, which after a boss is on the next floor.
    pub(super) fn move_on(&mut self, moment: &mut Moment<Event>) {
        self.fight = None;
        if self.has_slain_boss() {
            let rest = self.hero.rest();
            self.floor = Floor::new(self.floor.number + 1, &mut moment.dice);
            // A new floor comes in a snapshot, so none of it is revealed in a frame.
            self.floor.light();
            self.light_torch();
            let (name, place) = (&self.hero.sheet.name, self.level().title);
            moment.say(rest, format!("{name} goes down to {place}{}", gains(rest)));
        } else {
            self.floor.light().into_iter().for_each(|(cell, glyph)| moment.reveal(cell, glyph));
        }
        self.enter(Stage::Route(self.ways()), moment);
    }
}
