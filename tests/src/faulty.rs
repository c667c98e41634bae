//! A game that goes wrong on request, to trip each of the server's safeguards. It also shows how
//! little a new game needs, and how a rule changes: from version 2 it counts in tens.

use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use tiltyard_games::{
    Bot, BoxedBot, Dice, Game, Moment, Refusal, SECOND, SeatScore, Sight, Verdict,
};
use tiltyard_protocol::{BotLevel, EntityId, Listing, Ranked, Reason, Seat};

#[derive(Clone, Default)]
pub struct Faulty<const IDLE: u32 = 0> {
    count: u32,
    step: u32,
    doomed: bool,
    noise: usize,
    curse: Option<Curse>,
    /// Who has finished, and the ticks left to the others.
    finished: Option<(Seat, u32)>,
    verdict: Option<Verdict>,
}

#[derive(Clone, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Command {
    Count,
    /// Is accepted and journaled, and panics in the tick.
    Panic,
    /// Does something else each time that it is run.
    Drift,
    /// Fills every frame from now on.
    Shout {
        bytes: u32,
    },
    Win,
    Draw,
    /// Wins in a minute, as the first in a race may.
    Finish,
    /// Panics later, outside any tick.
    Curse {
        when: Curse,
    },
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Curse {
    /// As the match is recovered.
    Recovery,
    Rematch,
    /// In any snapshot once it is decided.
    LateSnapshot,
}

/// It is no change of the status, so no frame has it.
#[derive(Clone, Serialize, utoipa::ToSchema)]
struct Trap(bool);

impl PartialEq for Trap {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Trap {
    fn is_left_out(&self) -> bool {
        assert!(!self.0, "the faulty game was asked to panic in a snapshot");
        true
    }
}

#[derive(Default, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Options {}

#[derive(Clone, PartialEq, Serialize, utoipa::ToSchema)]
pub struct Status {
    phase: &'static str,
    count: u32,
    #[serde(skip_serializing_if = "Trap::is_left_out")]
    trap: Trap,
}

#[derive(Clone, Serialize, utoipa::ToSchema)]
#[serde(tag = "kind", rename = "noise")]
pub struct Noise {
    noise: String,
}

impl<const IDLE: u32> Game for Faulty<IDLE> {
    const LISTING: &Listing = &Listing {
        game: "test",
        mode: "faulty",
        title: "Faulty",
        blurb: "It fails when it is told to.",
        seats: (1, 3),
        is_versus: true,
        is_real_time: false,
        ranked: Ranked::ByWins,
        characters: &[],
        choices: &[],
        levels: &[],
        guide: &[],
        explain: |_, _| Vec::new(),
    };

    const IDLE_TICKS: Option<u32> = if IDLE > 0 { Some(IDLE) } else { None };

    type Options = Options;
    type Command = Command;
    type Entity = ();
    type Status = Status;
    type Event = Noise;

    fn start(version: u32, _: Options, _: &[String], _: &mut Dice) -> Result<Self, Refusal> {
        Ok(Self { step: if version >= 2 { 10 } else { 1 }, ..Self::default() })
    }

    fn apply(
        &mut self,
        seat: Seat,
        command: &Command,
        _: &mut Moment<Noise>,
    ) -> Result<(), Refusal> {
        static OUTSIDE: AtomicU32 = AtomicU32::new(1);
        match command {
            Command::Count => self.count += self.step,
            Command::Panic => self.doomed = true,
            Command::Curse { when } => (self.curse, self.count) = (Some(*when), self.count + 1),
            Command::Drift => self.count += OUTSIDE.fetch_add(1, Ordering::Relaxed),
            Command::Shout { bytes } => self.noise = *bytes as usize,
            Command::Finish => self.finished = Some((seat, 60 * SECOND)),
            Command::Win => self.verdict = Some(Verdict::won([seat], Reason::PlayedOut)),
            Command::Draw => self.verdict = Some(Verdict::won([], Reason::PlayedOut)),
        }
        Ok(())
    }

    fn withdraw(&mut self, seat: Seat, reason: Reason, _: &mut Moment<Noise>) {
        if !self.result_stands(seat) {
            self.verdict = Some(Verdict::won([], reason));
        }
    }

    fn tick(&mut self, moment: &mut Moment<Noise>) {
        assert!(!self.doomed, "the faulty game was asked to panic");
        match &mut self.finished {
            Some((seat, 0)) => self.verdict = Some(Verdict::won([*seat], Reason::PlayedOut)),
            Some((_, left)) => *left -= 1,
            None => {}
        }
        if self.noise > 0 {
            moment.emit(Noise { noise: "!".repeat(self.noise) });
        }
    }

    fn terrain(&self) -> Vec<String> {
        Vec::new()
    }

    fn entities(&self, _: &mut Vec<()>) {}

    fn entity_id((): &()) -> EntityId {
        EntityId(0)
    }

    fn status(&self) -> Status {
        Status {
            phase: if self.finished.is_some() { "last_call" } else { "play" },
            count: self.count,
            trap: Trap(self.curse == Some(Curse::LateSnapshot) && self.verdict.is_some()),
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        self.verdict.clone()
    }

    fn rematch(&self) -> Option<Options> {
        assert!(
            self.curse != Some(Curse::Rematch),
            "the faulty game was asked to panic in a rematch"
        );
        None
    }

    fn result_stands(&self, seat: Seat) -> bool {
        assert!(
            self.curse != Some(Curse::Recovery),
            "the faulty game was asked to panic in a recovery"
        );
        self.finished.is_some_and(|(finisher, _)| finisher == seat)
    }

    fn bots_play_on(&self) -> bool {
        self.finished.is_some()
    }

    fn seat_score(&self, _: Seat) -> SeatScore {
        SeatScore::default()
    }

    fn bot(_: BotLevel, _: Seat, _: Dice) -> BoxedBot<Self> {
        Box::new(Bystander)
    }

    fn choices(_: &Sight<Self>, _: Seat, choices: &mut Vec<Command>) {
        choices.extend(Self::sample_commands());
    }

    fn sample_commands() -> Vec<Command> {
        vec![Command::Count, Command::Win]
    }
}

#[derive(Clone)]
struct Bystander;

impl Bot<Sight<Faulty>, Command> for Bystander {
    fn act(&mut self, _: &Sight<Faulty>) -> Option<Command> {
        None
    }
}
