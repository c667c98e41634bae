//! The questions before a player takes over a seat of a replay.

use tiltyard_protocol::http::TakeOver;
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{BotLevel, SeatedPlayer, Tick};

use super::summary;
use crate::session::Choices;
use crate::ui::prelude::*;

const TITLE: &str = "Take over from here";

pub(super) fn ask(state: &Snapshot, tick: Tick) -> Go {
    let answer = |(key, player): (char, &SeatedPlayer)| {
        let from = TakeOver { replay: state.match_id, tick, seat: player.seat };
        let people = state.players.iter().filter(|it| it.seat != player.seat && it.bot.is_none());
        let others = summary::names(people);
        let label = format!("Play as {}", summary::names([player]));
        offer(key, label, move |_| {
            if others.is_empty() { begin(from, None) } else { ask_level(from, &others) }
        })
    };
    let text = format!(
        "Play on from {}, as practice. It counts for no record or board.",
        paint::clock(tick.0)
    );
    Dialog::ask(TITLE, text, ('1'..='9').zip(&state.players).map(answer))
}

fn ask_level(from: TakeOver, others: &str) -> Go {
    let answer =
        |(key, level)| offer(key, format!("The {level} bot"), move |_| begin(from, Some(level)));
    let text = format!("Who plays on for {others}?");
    Dialog::ask(TITLE, text, ('1'..).zip(Choices::BOTS).map(answer)).in_place()
}

fn begin(from: TakeOver, bot: Option<BotLevel>) -> Go {
    Go::To(Route::Place(Destination::TakeOver(from, bot)))
}
