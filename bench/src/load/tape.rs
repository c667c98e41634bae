//! The load's duels, played without a server. Tiltyard's rivals have no rules: they stream these,
//! and their clients send a command wherever a duelist did.

use anyhow::{Context, Result};
use serde_json::json;
use tiltyard_games::{Catalog, Dice, Match, Setup, WORDS};
use tiltyard_protocol::compact::Encoder;
use tiltyard_protocol::{MatchId, Seat, SeatedPlayer, Tick};
use tokio::time::Instant;

use super::{Driver, Duelist, Tally};

/// Its ticks must fit in 16 bits.
const DUELS: u128 = 40;

#[derive(Default)]
pub(crate) struct Moment {
    /// Whether each seat's command applies to this tick.
    pub(super) commands: [bool; 2],
    /// What a player is sent, as JSON.
    pub(crate) messages: Vec<Vec<u8>>,
    /// The same, compact.
    pub(crate) bytes: usize,
}

/// Where on the tape a rival's match begins, so that they end at an even rate.
pub(crate) fn start_of(number: usize, tape: &[Moment]) -> usize {
    number * 7919 % tape.len()
}

pub(crate) fn record() -> Result<Vec<Moment>> {
    let mut tape = Vec::new();
    (0..DUELS).try_for_each(|number| record_duel(number, &mut tape))?;
    anyhow::ensure!(tape.len() <= u16::MAX.into(), "the tape is too long");
    Ok(tape)
}

fn record_duel(number: u128, tape: &mut Vec<Moment>) -> Result<()> {
    let players = Seat::first(2).map(|seat| SeatedPlayer {
        seat,
        name: format!("Load {} {seat}", 100 + number),
        ..Default::default()
    });
    let setup =
        Setup::new(MatchId::generate(), number.into(), Default::default(), players.collect());
    let mut play = Catalog::default().find("arena", "tactical")?.start(setup)?;
    let mut duelists = [2, 3].map(|stream| Duelist::new(Dice::new(number.into(), stream), None));
    let (mut now, tally) = (Instant::now(), &mut Tally::default());
    let mut moment = Moment::default();
    let mut encoder = new_scene(&play, &mut duelists, now, &mut moment);
    while play.outcome().is_none() {
        tape.push(std::mem::take(&mut moment));
        now += Tick::LENGTH;
        for (seat, duelist) in Seat::first(2).zip(&mut duelists) {
            let Some(due) = duelist.due().filter(|due| *due < now) else { continue };
            let message = duelist.command(due, tally).context("no command")?;
            let message: serde_json::Value = serde_json::from_slice(&message.into_data())?;
            moment.commands[seat.index()] = true;
            let _ = play.command_json(seat, &message["command"].to_string());
        }
        let (mut frame, mut compact) = (Vec::new(), Vec::new());
        let published = play.advance(&mut frame);
        if published.frame {
            duelists.iter_mut().for_each(|duelist| drop(duelist.hear(&frame, now, tally)));
            encoder.write_frame(&WORDS, &frame, &mut compact);
            moment.bytes += compact.len();
            moment.messages.push(frame);
        }
        if published.new_scene {
            encoder = new_scene(&play, &mut duelists, now, &mut moment);
        }
    }
    let ended = json!({ "type": "ended", "outcome": play.outcome() }).to_string();
    let mut compact = Vec::new();
    WORDS.write_whole(ended.as_bytes(), &mut compact);
    moment.bytes += compact.len();
    moment.messages.push(ended.into());
    tape.push(moment);
    Ok(())
}

fn new_scene(play: &Match, duelists: &mut [Duelist], now: Instant, moment: &mut Moment) -> Encoder {
    let (mut json, mut compact) = (Vec::new(), Vec::new());
    for (seat, duelist) in Seat::first(2).zip(duelists) {
        json.clear();
        play.write_snapshot(Some(seat), 0, &mut json);
        duelist.hear(&json, now, &mut Tally::default());
    }
    let encoder = Encoder::after(&json);
    encoder.write_whole(&WORDS, &json, &mut compact);
    moment.bytes += compact.len();
    moment.messages.push(json);
    encoder
}
