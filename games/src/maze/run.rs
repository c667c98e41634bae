//! The maze in play, a tick at a time. A run with more than one hero is a race.

use tiltyard_protocol::maze::{Creature, Difficulty, Event, EventKind, HeroState, Phase};
use tiltyard_protocol::{Direction, Reason, Seat, Tick};

use super::dark::Dark;
use super::deal::Deal;
use super::figures::{
    BITE, FIRST_PRIZE, FREE, HEADCOUNT, LAST_CALL_TICKS, RUN_TICKS, step_cost, step_ticks,
};
use super::meeting::Meeting;
use super::runner::{Intent, Runner};
use crate::dice::Dice;
use crate::game::{Moment, Verdict};
use crate::grid::Grid;

pub(super) struct Run {
    pub(super) difficulty: Difficulty,
    pub(super) map: Grid<char>,
    pub(super) dark: Option<Dark>,
    pub(super) creatures: Vec<Creature>,
    pub(super) gone: Vec<Creature>,
    pub(super) runners: Vec<Runner>,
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
            runners: seated
                .map(|(seat, name)| Runner::new(name, seat, deal.start, starts_at))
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
        let due = self.runners.iter().filter(|runner| runner.is_due(moment.now));
        let mut seats: Vec<_> = due.map(|runner| runner.hero.seat).collect();
        // The dice say who is first, when two reach a goblin together.
        moment.dice.shuffle(&mut seats);
        for seat in seats {
            self.carry_out(seat, moment);
            self.judge(seat, moment);
        }
        if !self.runners.iter().any(Runner::is_exploring) {
            self.end(Reason::PlayedOut);
        } else if moment.now >= self.deadline {
            self.end(Reason::TimedOut);
        }
    }

    /// A run that is over stands, so that nobody has to sit out the others' to keep a result.
    pub(super) fn withdraw(&mut self, seat: Seat, reason: Reason) {
        let runner = &mut self.runners[seat.index()];
        if !runner.is_exploring() {
            return;
        }
        (runner.hero.state, runner.hero.playing, runner.intent) =
            (HeroState::Withdrawn, false, None);
        let rival = self.runners.get(seat.other().index()).filter(|_| self.runners.len() == 2);
        if rival.is_some_and(Runner::is_exploring) {
            self.verdict = Some(Verdict::won([seat.other()], reason));
        } else if !self.runners.iter().any(Runner::is_exploring) {
            self.end(reason);
        }
    }

    fn carry_out(&mut self, seat: Seat, moment: &mut Moment<Event>) {
        let Some(intent) = self.runners[seat.index()].intent.take() else { return };
        if let Intent::Step(direction) = intent
            && !self.step(seat, direction, moment)
        {
            return;
        }
        let cell = self.runners[seat.index()].hero.cell;
        let Some(place) = self.creatures.iter().position(|creature| creature.cell == cell) else {
            return;
        };
        let creature = self.creatures[place];
        let is_goblin = !creature.kind.is_monster();
        let taken = self.runners.iter().any(|other| other.hero.playing && other.hero.cell == cell);
        let meeting = Meeting { runner: &mut self.runners[seat.index()], creature, moment };
        match intent {
            Intent::Step(_) if is_goblin && taken => return,
            Intent::Step(_) => meeting.begin(),
            Intent::Throw(hand) => meeting.throw(hand),
        }
        if is_goblin && !self.runners[seat.index()].hero.playing {
            self.gone.push(self.creatures.remove(place));
        }
    }

    /// Says whether the hero reached a new cell alive.
    fn step(&mut self, seat: Seat, direction: Direction, moment: &mut Moment<Event>) -> bool {
        let runner = &mut self.runners[seat.index()];
        let ahead = runner.hero.cell.step(direction);
        if self.map.get(ahead) != Some(&FREE) {
            return false;
        }
        runner.hero.cell = ahead;
        runner.hero.steps += 1;
        runner.next_step = moment.now + step_ticks(self.difficulty);
        runner.gain(0, -step_cost(self.difficulty));
        self.stir_the_dark(seat, moment);
        self.runners[seat.index()].hero.health > 0
    }

    fn stir_the_dark(&mut self, seat: Seat, moment: &mut Moment<Event>) {
        let Some(dark) = &mut self.dark else { return };
        let cell = self.runners[seat.index()].hero.cell;
        dark.light(&self.map, cell).into_iter().for_each(|(at, glyph)| moment.reveal(at, glyph));
        let rivals = self.runners.iter().filter(|it| it.is_exploring() && it.hero.seat != seat);
        let rivals: Vec<_> = rivals.map(|rival| rival.hero.cell).collect();
        let runner = &mut self.runners[seat.index()];
        for _ in 0..dark.stalk(&self.map, cell, &rivals, &mut moment.dice) {
            let (_, health) = runner.gain(0, -BITE);
            let line =
                format!("{} is bitten for {}, and the stalker slips away.", runner.name, -health);
            moment.say(Event { kind: EventKind::Bitten, seat, health, ..Default::default() }, line);
        }
        self.listen();
    }

    fn listen(&mut self) {
        let Some(dark) = &self.dark else { return };
        for runner in self.runners.iter_mut().filter(|runner| runner.is_exploring()) {
            runner.hero.hears = dark.sounds(&self.map, runner.hero.cell, &self.creatures);
        }
    }

    /// Death is looked for before victory.
    fn judge(&mut self, seat: Seat, moment: &mut Moment<Event>) {
        let is_race = self.runners.len() > 1;
        let runner = &mut self.runners[seat.index()];
        if runner.hero.health == 0 {
            runner.hero.state = HeroState::Dead;
            let event = Event { kind: EventKind::Died, seat, ..Default::default() };
            moment.say(event, format!("{} dies in the maze.", runner.name));
        } else if runner.monsters_met(&self.creatures) == HEADCOUNT {
            runner.hero.state = HeroState::Finished;
            let mut event = Event { kind: EventKind::Finished, seat, ..Default::default() };
            let mut feat = "has met every monster and lives".to_owned();
            // All who finish on the first tick are first.
            if is_race && *self.first_finish.get_or_insert(moment.now) == moment.now {
                (event.coins, _) = runner.gain(FIRST_PRIZE, 0);
                feat = format!("finishes first and earns {FIRST_PRIZE} coins");
                self.deadline = self.deadline.min(moment.now + LAST_CALL_TICKS);
            }
            moment.say(event, format!("{} {feat}. Score: {}.", runner.name, runner.hero.score));
        }
    }

    /// The best score among those who finished wins. `cause` is the reason if nobody did.
    fn end(&mut self, cause: Reason) {
        let heroes = self.runners.iter().map(|runner| &runner.hero);
        let finishers = heroes.filter(|hero| hero.state == HeroState::Finished);
        let best = finishers.clone().map(|hero| hero.score).max();
        let winners = finishers.filter(|hero| Some(hero.score) == best).map(|hero| hero.seat);
        let reason = if best.is_some() { Reason::PlayedOut } else { cause };
        self.verdict = Some(Verdict::won(winners, reason));
    }
}
