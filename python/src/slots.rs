//! Many matches of one series, stepped together by numbered actions.

use tiltyard_games::offline::{Entrant, Pairing};
use tiltyard_games::{Game, Mode, Refusal, Run, Runner, Sight};
use tiltyard_protocol::{Object, Outcome, Seat};

use crate::arrays::{Actions, Arrays, Features};

/// Which matches are played. The programs come first among the entrants, and are the agents.
pub(crate) struct Schedule {
    pub(crate) seed: String,
    pub(crate) options: Object,
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) next_number: u64,
}

impl Schedule {
    pub(crate) fn agents(&self) -> usize {
        self.entrants.iter().filter(|entrant| matches!(entrant, Entrant::Program(_))).count()
    }
}

/// For each match in turn, and within it for each agent.
#[derive(Default)]
pub(crate) struct Step {
    pub(crate) observations: Features,
    pub(crate) masks: Vec<i8>,
    pub(crate) rewards: Vec<f32>,
    /// One for each match.
    pub(crate) ended: Vec<bool>,
}

/// Hides which game a batch is of.
pub(crate) trait Slots: Send + Sync {
    fn reset(
        &mut self,
        size: usize,
        schedule: &mut Schedule,
        out: &mut Step,
    ) -> Result<(), Refusal>;

    /// A match that had ended gives way to the next, and its actions are passed over.
    fn step(
        &mut self,
        actions: &[i64],
        schedule: &mut Schedule,
        out: &mut Step,
    ) -> Result<(), Refusal>;

    /// With the first agent's seat.
    fn outcome(&self, slot: usize) -> Option<(Outcome, Seat)>;
}

pub(crate) struct Matches<G: Game> {
    slots: Vec<Slot<G>>,
    actions: Actions<G>,
}

struct Slot<G: Game> {
    runner: Runner<G>,
    pairing: Pairing,
}

impl<G: Game> Matches<G>
where
    Sight<G>: Arrays<Command = G::Command>,
{
    pub(crate) fn new() -> Self {
        Self { slots: Vec::new(), actions: Actions::new() }
    }
}

impl<G: Game> Slot<G>
where
    Sight<G>: Arrays<Command = G::Command>,
{
    fn next(schedule: &mut Schedule) -> Result<Self, Refusal> {
        let pairing = Pairing::new(&schedule.seed, schedule.next_number, schedule.entrants.len());
        schedule.next_number += 1;
        let setup = pairing.setup(Mode::of::<G>(), &schedule.options, &schedule.entrants);
        let mut runner = Runner::start(setup, G::VERSION)?;
        runner.run_to_decision();
        Ok(Self { runner, pairing })
    }

    fn play(&mut self, chosen: &[i64], actions: &Actions<G>) {
        let mut chosen =
            chosen.iter().enumerate().map(|(agent, &it)| (self.pairing.seat_of(agent), it));
        let mut both = [chosen.next(), chosen.next()];
        both.sort();
        for (seat, action) in both.into_iter().flatten() {
            let (sight, choices) = (self.runner.sight(), self.runner.choices(seat));
            if let Some(command) = actions.command(sight, seat, choices, action as usize).cloned() {
                // A choice is always accepted.
                let _ = self.runner.apply(seat, command);
            }
        }
        self.runner.play_on();
    }

    /// `before` is the match's progress before this step.
    fn write(&self, agents: usize, before: f32, actions: &Actions<G>, out: &mut Step) {
        let (sight, verdict) = (self.runner.sight(), self.runner.verdict());
        let progress = if G::LISTING.is_versus { 0.0 } else { sight.progress() - before };
        for seat in (0..agents).map(|agent| self.pairing.seat_of(agent)) {
            sight.observe(seat, &mut out.observations);
            actions.write_mask(sight, seat, self.runner.choices(seat), &mut out.masks);
            let result = match &verdict {
                Some(verdict) if verdict.winners.contains(&seat) => 1.0,
                Some(verdict) if !verdict.drawn => -1.0,
                _ => 0.0,
            };
            out.rewards.push(result + progress);
        }
        out.ended.push(verdict.is_some());
    }
}

impl<G: Game> Slots for Matches<G>
where
    Sight<G>: Arrays<Command = G::Command>,
{
    fn reset(
        &mut self,
        size: usize,
        schedule: &mut Schedule,
        out: &mut Step,
    ) -> Result<(), Refusal> {
        self.slots = (0..size).map(|_| Slot::next(schedule)).collect::<Result<_, _>>()?;
        for slot in &self.slots {
            slot.write(schedule.agents(), slot.runner.sight().progress(), &self.actions, out);
        }
        Ok(())
    }

    fn step(
        &mut self,
        actions: &[i64],
        schedule: &mut Schedule,
        out: &mut Step,
    ) -> Result<(), Refusal> {
        let agents = schedule.agents();
        for (slot, chosen) in self.slots.iter_mut().zip(actions.chunks(agents)) {
            let had_ended = slot.runner.verdict().is_some();
            if had_ended {
                *slot = Slot::next(schedule)?;
            }
            let before = slot.runner.sight().progress();
            if !had_ended {
                slot.play(chosen, &self.actions);
            }
            slot.write(agents, before, &self.actions, out);
        }
        Ok(())
    }

    fn outcome(&self, slot: usize) -> Option<(Outcome, Seat)> {
        let slot = self.slots.get(slot)?;
        Some((slot.runner.play().outcome()?, slot.pairing.seat_of(0)))
    }
}
