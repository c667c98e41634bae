//! The maze in play, a tick at a time. A run with more than one hero is a race.

use tiltyard_protocol::maze::{Creature, Difficulty, Event, EventKind, HeroState, Phase};
use tiltyard_protocol::{Direction, Reason, Seat, Tick};

use super::adventurer::{Adventurer, Intent};
use super::dark::Dark;
use super::deal::Deal;
use super::figures::{
    BITE, FIRST_PRIZE, FREE, HEADCOUNT, LAST_CALL_TICKS, RUN_TICKS, step_cost, step_ticks,
};
use super::meeting::Meeting;
use crate::dice::Dice;
use crate::game::{Moment, Verdict};
use crate::grid::Grid;

#[derive(Clone)]
pub(super) struct Run {
    pub(super) difficulty: Difficulty,
    pub(super) map: Grid<char>,
    pub(super) dark: Option<Dark>,
    pub(super) creatures: Vec<Creature>,
    pub(super) gone: Vec<Creature>,
    pub(super) adventurers: Vec<Adventurer>,
    pub(super) starts_at: Tick,
    pub(super) deadline: Tick,
    pub(super) verdict: Option<Verdict>,
    first_finish: Option<Tick>,
}

impl Run {
    pub(super) fn new(
        difficulty: Difficulty,
        deal: Deal,
        names: &[String],
        starts_at: Tick,
        dice: &mut Dice,
    ) -> Self {
        let seated = Seat::first(names.len()).zip(names);
        let mut run = Self {
            difficulty,
            dark: (difficulty == Difficulty::Dark).then(|| Dark::new(&deal.map, deal.start, dice)),
            map: deal.map,
            creatures: deal.creatures,
            gone: Vec::new(),
            adventurers: seated
                .map(|(seat, name)| Adventurer::new(name, seat, deal.start, starts_at))
                .collect(),
            starts_at,
            deadline: starts_at + RUN_TICKS,
            verdict: None,
            first_finish: None,
        };
        run.listen();
        run
    }

    pub(super) fn is_seen(&self, creature: &Creature) -> bool {
        self.dark.as_ref().is_none_or(|dark| dark.has_seen(creature.cell))
    }

    pub(super) fn phase(&self) -> Phase {
        match (&self.verdict, self.first_finish) {
            (Some(_), _) => Phase::Over,
            (None, Some(_)) => Phase::LastCall,
            (None, None) => Phase::Explore,
        }
    }

    pub(super) fn tick(&mut self, moment: &mut Moment<Event>) {
        let due = self.adventurers.iter().filter(|adventurer| adventurer.is_due(moment.now));
        let mut seats: Vec<_> = due.map(|adventurer| adventurer.hero.seat).collect();
        // The dice say who is first, when two reach a goblin together.
        moment.dice.shuffle(&mut seats);
        for seat in seats {
            self.carry_out(seat, moment);
            self.judge(seat, moment);
        }
        if !self.adventurers.iter().any(Adventurer::is_exploring) {
            self.end(Reason::PlayedOut);
        } else if moment.now >= self.deadline {
            self.end(Reason::TimedOut);
        }
    }

    /// A run that is over stands, so that nobody has to sit out the others' to keep a result.
    pub(super) fn withdraw(&mut self, seat: Seat, reason: Reason) {
        let adventurer = &mut self.adventurers[seat.index()];
        if !adventurer.is_exploring() {
            return;
        }
        (adventurer.hero.state, adventurer.hero.playing, adventurer.intent) =
            (HeroState::Withdrawn, false, None);
        let rival =
            self.adventurers.get(seat.other().index()).filter(|_| self.adventurers.len() == 2);
        if rival.is_some_and(Adventurer::is_exploring) {
            self.verdict = Some(Verdict::won([seat.other()], reason));
        } else if !self.adventurers.iter().any(Adventurer::is_exploring) {
            self.end(reason);
        }
    }

    fn carry_out(&mut self, seat: Seat, moment: &mut Moment<Event>) {
        let Some(intent) = self.adventurers[seat.index()].intent.take() else { return };
        if let Intent::Step(direction) = intent
            && !self.step(seat, direction, moment)
        {
            return;
        }
        let cell = self.adventurers[seat.index()].hero.cell;
        let Some(place) = self.creatures.iter().position(|creature| creature.cell == cell) else {
            return;
        };
        let creature = self.creatures[place];
        let is_goblin = !creature.kind.is_monster();
        let taken =
            self.adventurers.iter().any(|other| other.hero.playing && other.hero.cell == cell);
        let meeting = Meeting { adventurer: &mut self.adventurers[seat.index()], creature, moment };
        match intent {
            Intent::Step(_) if is_goblin && taken => return,
            Intent::Step(_) => meeting.begin(),
            Intent::Throw(hand) => meeting.throw(hand),
        }
        if is_goblin && !self.adventurers[seat.index()].hero.playing {
            self.gone.push(self.creatures.remove(place));
        }
    }

    /// Says whether the hero reached a new cell alive.
    fn step(&mut self, seat: Seat, direction: Direction, moment: &mut Moment<Event>) -> bool {
        let adventurer = &mut self.adventurers[seat.index()];
        let ahead = adventurer.hero.cell.step(direction);
        if self.map.get(ahead) != Some(&FREE) {
            return false;
        }
        adventurer.hero.cell = ahead;
        adventurer.hero.steps += 1;
        adventurer.next_step = moment.now + step_ticks(self.difficulty);
        adventurer.gain(0, -step_cost(self.difficulty));
        self.stir_the_dark(seat, moment);
        self.adventurers[seat.index()].hero.health > 0
    }

    fn stir_the_dark(&mut self, seat: Seat, moment: &mut Moment<Event>) {
        let Some(dark) = &mut self.dark else { return };
        let cell = self.adventurers[seat.index()].hero.cell;
        dark.light(&self.map, cell).into_iter().for_each(|(at, glyph)| moment.reveal(at, glyph));
        let rivals = self.adventurers.iter().filter(|it| it.is_exploring() && it.hero.seat != seat);
        let rivals: Vec<_> = rivals.map(|rival| rival.hero.cell).collect();
        let adventurer = &mut self.adventurers[seat.index()];
        for _ in 0..dark.stalk(&self.map, cell, &rivals, &mut moment.dice) {
            let (_, health) = adventurer.gain(0, -BITE);
            let line = format!(
                "{} is bitten for {}, and the stalker slips away.",
                adventurer.name, -health
            );
            moment.say(Event { kind: EventKind::Bitten, seat, health, ..Default::default() }, line);
        }
        self.listen();
    }

    fn listen(&mut self) {
        let Some(dark) = &self.dark else { return };
        for adventurer in self.adventurers.iter_mut().filter(|adventurer| adventurer.is_exploring())
        {
            adventurer.hero.hears = dark.sounds(&self.map, adventurer.hero.cell, &self.creatures);
        }
    }

    /// Death is looked for before victory.
    fn judge(&mut self, seat: Seat, moment: &mut Moment<Event>) {
        let is_race = self.adventurers.len() > 1;
        let adventurer = &mut self.adventurers[seat.index()];
        if adventurer.hero.health == 0 {
            adventurer.hero.state = HeroState::Dead;
            let event = Event { kind: EventKind::Died, seat, ..Default::default() };
            moment.say(event, format!("{} dies in the maze.", adventurer.name));
        } else if adventurer.monsters_met(&self.creatures) == HEADCOUNT {
            adventurer.hero.state = HeroState::Finished;
            let mut event = Event { kind: EventKind::Finished, seat, ..Default::default() };
            let mut feat = "has met every monster and lives".to_owned();
            // All who finish on the first tick are first.
            if is_race && *self.first_finish.get_or_insert(moment.now) == moment.now {
                (event.coins, _) = adventurer.gain(FIRST_PRIZE, 0);
                feat = format!("finishes first and earns {FIRST_PRIZE} coins");
                self.deadline = self.deadline.min(moment.now + LAST_CALL_TICKS);
            }
            moment.say(
                event,
                format!("{} {feat}. Score: {}.", adventurer.name, adventurer.hero.score),
            );
        }
    }

    /// The best score among those who finished wins. `cause` is the reason if nobody did.
    fn end(&mut self, cause: Reason) {
        let heroes = self.adventurers.iter().map(|adventurer| &adventurer.hero);
        let finishers = heroes.filter(|hero| hero.state == HeroState::Finished);
        let best = finishers.clone().map(|hero| hero.score).max();
        let winners = finishers.filter(|hero| Some(hero.score) == best).map(|hero| hero.seat);
        let reason = if best.is_some() { Reason::PlayedOut } else { cause };
        self.verdict = Some(Verdict::won(winners, reason));
    }
}
