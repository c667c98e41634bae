//! A game with its types hidden, for code that serves every game.

use std::marker::PhantomData;

use serde_json::json;
use tiltyard_protocol::{Object, Outcome, PlayerId, Seat};

use crate::game::{Game, Refusal, to_object};
use crate::play::{Match, Setup};
use crate::referee::Referee;
use crate::rounds::RoundReader;
use crate::runner::{Run, Runner};
use crate::schema;
use crate::timeline::Timeline;

/// What a [`Game`] says without a match, with its types hidden. Each method is explained there.
pub trait AnyGame: Sync {
    fn start_under(&self, version: u32, setup: Setup) -> Result<Match, Refusal>;
    fn run_under(&self, version: u32, setup: Setup) -> Result<Box<dyn Run>, Refusal>;
    /// Every form of options and of command, for random play.
    fn samples(&self) -> (Vec<Object>, Vec<Object>);
    /// Whether every seat really played, and did not just stand there or give up.
    fn was_contested(&self, outcome: &Outcome) -> bool;
    fn is_unranked(&self, options: &Object) -> bool;
    fn is_lesson(&self, options: &Object) -> bool;
    fn is_setting_up(&self, command: &str) -> bool;
    fn strip_words(&self, options: &mut Object);
    fn filled_in(&self) -> &'static [&'static str];
    /// Those of the options that a player has set.
    fn asked(&self, options: &Object) -> Object;
    fn lenders(&self, options: &Object) -> Vec<PlayerId>;
    fn strip_loan(&self, options: &mut Object, lender: PlayerId);
    fn fill_in_for_newcomer(&self, options: &mut Object, seat: Seat);
    fn idle_ticks(&self) -> Option<u32>;
    /// The option that keeps this match's save apart from the game's usual one.
    fn slot(&self, options: &Object) -> Option<&'static str>;
    fn daily(&self) -> Option<Object>;
    fn timeline(&self) -> Timeline;
    fn duel(&self) -> Option<RoundReader>;
    fn words(&self) -> Vec<String>;
    fn schemas(&self) -> Object;
}

impl<G: Game> AnyGame for PhantomData<fn() -> G> {
    fn start_under(&self, version: u32, setup: Setup) -> Result<Match, Refusal> {
        Ok(Box::new(Referee::<G>::start(setup, version)?))
    }

    fn run_under(&self, version: u32, setup: Setup) -> Result<Box<dyn Run>, Refusal> {
        Ok(Box::new(Runner::<G>::start(setup, version)?))
    }

    fn samples(&self) -> (Vec<Object>, Vec<Object>) {
        let options = G::sample_options().iter().map(to_object).collect();
        (options, G::sample_commands().iter().map(to_object).collect())
    }

    fn was_contested(&self, outcome: &Outcome) -> bool {
        G::EFFORT.is_none_or(|(figure, least)| {
            let mut efforts = outcome.seats.iter().map(|seat| seat.details.get(figure)?.as_i64());
            efforts.all(|effort| effort >= Some(least))
        })
    }

    fn is_unranked(&self, options: &Object) -> bool {
        G::is_unranked(options)
    }

    fn is_lesson(&self, options: &Object) -> bool {
        G::is_lesson(options)
    }

    fn is_setting_up(&self, command: &str) -> bool {
        serde_json::from_str(command).is_ok_and(|command| G::is_setting_up(&command))
    }

    fn strip_words(&self, options: &mut Object) {
        G::strip_words(options)
    }

    fn filled_in(&self) -> &'static [&'static str] {
        G::FILLED_IN
    }

    fn asked(&self, options: &Object) -> Object {
        let mut asked = options.clone();
        asked.retain(|option, _| !G::FILLED_IN.contains(&&option[..]));
        asked
    }

    fn lenders(&self, options: &Object) -> Vec<PlayerId> {
        G::lenders(options)
    }

    fn strip_loan(&self, options: &mut Object, lender: PlayerId) {
        G::strip_loan(options, lender)
    }

    fn fill_in_for_newcomer(&self, options: &mut Object, seat: Seat) {
        G::fill_in_for_newcomer(options, seat)
    }

    fn idle_ticks(&self) -> Option<u32> {
        G::IDLE_TICKS
    }

    fn slot(&self, options: &Object) -> Option<&'static str> {
        let is_set =
            |option: &&str| options.get(*option).is_some_and(|it| !it.is_null() && *it != false);
        G::SLOTS.iter().copied().find(is_set)
    }

    fn daily(&self) -> Option<Object> {
        G::daily().as_ref().map(to_object)
    }

    fn timeline(&self) -> Timeline {
        G::TIMELINE
    }

    fn duel(&self) -> Option<RoundReader> {
        G::DUEL
    }

    fn words(&self) -> Vec<String> {
        G::words()
    }

    fn schemas(&self) -> Object {
        to_object(&json!({
            "options": schema::of::<G::Options>(),
            "command": schema::of::<G::Command>(),
            "entity": schema::of::<G::Entity>(),
            "status": schema::of::<G::Status>(),
            "event": schema::of::<G::Event>(),
        }))
    }
}
