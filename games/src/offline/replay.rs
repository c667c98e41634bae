//! Writes a match as a replay file, and opens one at any tick.

use serde::Serialize;
use tiltyard_protocol::http::ReplayInputs;
use tiltyard_protocol::server::{Ended, ServerMessage};
use tiltyard_protocol::{BotLevel, ErrorCode, MatchId, Seat, SeatedPlayer, Tick};

use crate::catalog::{Catalog, Mode};
use crate::game::Refusal;
use crate::play::Setup;
use crate::publisher::write_json;
use crate::runner::Run;

/// A player stops at `ended`, and so never reads the line after it.
#[derive(Serialize)]
#[serde(tag = "type", rename = "inputs")]
struct InputsLine {
    #[serde(flatten)]
    inputs: ReplayInputs,
}

/// What a hall's `/frames` would give for a match that has ended, and then a line with its `/inputs`.
pub fn replay_file(mode: Mode, run: &dyn Run, id: MatchId) -> Result<Vec<u8>, Refusal> {
    let (ticks, mut inputs, mut file) = (run.play().tick(), Vec::new(), Vec::new());
    let outcome = run.play().outcome();
    let outcome =
        outcome.ok_or_else(|| Refusal::new(ErrorCode::WrongPhase, "The match has not ended."))?;
    run.play().write_inputs(0, &mut inputs);
    let Setup { seed, options, players, .. } = run.setup().clone();
    let mut play = mode.start(Setup::new(id, seed, options.clone(), players.clone()))?;
    play.script(&inputs, ticks)?;
    play.write_snapshot_line(&mut file);
    while play.tick() < ticks {
        play.write_tick(&mut file);
    }
    if play.outcome().as_ref() != Some(&outcome) {
        return Err(Refusal::new(ErrorCode::NotAllowed, "Its inputs do not lead to its result."));
    }
    write_json(&mut file, &ServerMessage::Ended(Ended { match_id: id, outcome, why: Vec::new() }));
    file.push(b'\n');
    let inputs = ReplayInputs {
        id,
        game: mode.game().into(),
        mode: mode.name().into(),
        rules_version: mode.rules_version(),
        seed: seed.to_string(),
        options,
        players,
        ticks,
        inputs: serde_json::Deserializer::from_slice(&inputs).into_iter().flatten().collect(),
    };
    write_json(&mut file, &InputsLine { inputs });
    file.push(b'\n');
    Ok(file)
}

/// Such as `0007-mine-vs-hard-bot-0c0d1e2f.ndjson`, for match 7 of a series.
pub fn replay_name(run: &dyn Run, number: u64, id: MatchId) -> String {
    let word = |name: &str| name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "-");
    let names = Vec::from_iter(run.setup().players.iter().map(|player| word(&player.name)));
    format!("{number:04}-{}-{}.ndjson", names.join("-vs-"), &id.to_string()[28..])
}

/// The match as it stood after `tick`, or at its end. `text` is a replay's `/inputs`, or a file that
/// ends with them. From there on, the house plays the seats for which `bot` gives a level.
pub fn open_replay(
    text: &str,
    tick: Option<Tick>,
    bot: impl Fn(Seat) -> Option<BotLevel>,
) -> Result<(Mode, Box<dyn Run>), Refusal> {
    let bad = |message: String| Refusal::new(ErrorCode::BadOptions, message);
    let is_frames = text.starts_with(r#"{"type":"snapshot""#);
    let last_line = text.trim_end().lines().next_back().filter(|_| is_frames);
    let replay: ReplayInputs =
        serde_json::from_str(last_line.unwrap_or(text)).map_err(|error| {
            bad(match is_frames {
                true => {
                    "That replay has frames but no inputs. Give its link, or its /inputs.".into()
                }
                false => format!("That is not a replay's inputs: {error}."),
            })
        })?;
    let mode =
        Catalog::default().find(&replay.game, &replay.mode)?.under_rules(replay.rules_version);
    let mode =
        mode.ok_or_else(|| bad("That match was played under a later release's rules.".into()))?;
    let seed = replay.seed.parse().map_err(|cause| bad(format!("Bad `seed`: {cause}.")))?;
    let until = tick.unwrap_or(replay.ticks);
    if until > replay.ticks {
        return Err(bad(format!("That match ended at tick {}.", replay.ticks)));
    }
    let players = Seat::first(replay.players.len()).zip(replay.players);
    let players = players.map(|(seat, player)| SeatedPlayer { seat, ..player });
    let mut inputs = Vec::new();
    for input in replay.inputs.iter().take_while(|input| input.tick <= until) {
        write_json(&mut inputs, input);
    }
    let setup = Setup::new(replay.id, seed, replay.options, players.collect());
    let mut run = mode.run(setup)?;
    run.follow(&inputs, until)?;
    run.reseat(&bot);
    Ok((mode, run))
}
