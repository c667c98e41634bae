//! The size of a compact frame against its JSON, in house bots' matches of each real-time mode.

use anyhow::Result;
use tiltyard_games::{Catalog, Match, Mode, Setup, WORDS};
use tiltyard_protocol::compact::Encoder;
use tiltyard_protocol::{BotLevel, MatchId, Seat, SeatedPlayer};

use crate::targets::Targets;

const MATCHES: usize = 24;

pub(super) fn run(targets: &mut Targets) -> Result<()> {
    for mode in Catalog::default().modes().iter().filter(|mode| mode.is_real_time()) {
        let (mut frames, mut json, mut compact) = (0.0, 0.0, 0.0);
        for seed in 0..MATCHES {
            let mut play = start(*mode, seed)?;
            let mut encoder = after_snapshot(&play);
            while play.outcome().is_none() {
                let (mut frame, mut bytes) = (Vec::new(), Vec::new());
                let published = play.advance(&mut frame);
                if published.frame {
                    encoder.write_frame(&WORDS, &frame, &mut bytes);
                    frames += 1.0;
                    json += frame.len() as f64;
                    compact += bytes.len() as f64;
                }
                if published.new_scene {
                    encoder = after_snapshot(&play);
                }
            }
        }
        let what = format!(
            "{mode}: a compact frame, {:.0} B, against {:.0}",
            compact / frames,
            json / frames
        );
        targets.check(
            &what,
            format!("{:.2}", compact / json),
            "at most 0.25",
            4.0 * compact <= json,
        );
    }
    Ok(())
}

fn start(mode: Mode, seed: usize) -> Result<Match> {
    let players = Seat::first((*mode.seats().end()).into()).map(|seat| SeatedPlayer {
        seat,
        name: format!("Player {seat}"),
        bot: Some(BotLevel::Hard),
        ..Default::default()
    });
    let options = mode.samples().0.into_iter().cycle().nth(seed).unwrap_or_default();
    Ok(mode.start(Setup::new(
        MatchId::default(),
        (seed as u128).into(),
        options,
        players.collect(),
    ))?)
}

fn after_snapshot(play: &Match) -> Encoder {
    let mut snapshot = Vec::new();
    play.write_snapshot(None, 0, &mut snapshot);
    Encoder::after(&snapshot)
}
