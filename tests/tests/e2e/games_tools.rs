//! `/api/v1/games`, held against real matches by a JSON Schema validator.

use tokio::process::Command;

use super::*;

/// Checks every message of each mode's recorded match, and that a wrong one is refused.
const VALIDATE: &str = r#"
import json, sys
from jsonschema import Draft202012Validator
for game in json.load(open(sys.argv[1])):
    check = {part: Draft202012Validator(schema) for part, schema in game["schemas"].items()}
    for part, values in game["seen"].items():
        assert values, (game["mode"], part)
        for value in values:
            check[part].validate(value)
    assert not check["command"].is_valid({"do": "unknown"})
    assert not check["entity"].is_valid({"id": "one"})
    print(game["mode"])
"#;

/// What house bots are shown in a match of the mode, and every form of command and of options.
fn seen(mode: &tiltyard_games::Mode) -> Result<Value> {
    let seats = tiltyard_protocol::Seat::first((*mode.seats().end()).into());
    let bots =
        seats.filter_map(|seat| tiltyard_games::house_bots::bot(Default::default(), 0, seat));
    let (options, commands) = mode.samples();
    let setup = tiltyard_games::Setup::new(
        Default::default(),
        7_u128.into(),
        options[0].clone(),
        bots.collect(),
    );
    let (mut play, mut seen) = (mode.start(setup)?, [const { Vec::new() }; 3]);
    // What never changes is in no frame.
    let mut snapshot = Vec::new();
    play.write_snapshot(None, 0, &mut snapshot);
    let snapshot: Value = serde_json::from_slice(&snapshot)?;
    seen[0].extend(snapshot["view"]["entities"].as_array().into_iter().flatten().cloned());
    while play.outcome().is_none() && play.tick().0 < 1500 {
        let mut frame = Vec::new();
        if play.advance(&mut frame).frame {
            let frame: Value = serde_json::from_slice(&frame)?;
            for (seen, part) in seen.iter_mut().zip(["changed", "events"]) {
                seen.extend(frame[part].as_array().into_iter().flatten().cloned());
            }
            seen[2].extend(frame.get("status").cloned());
        }
    }
    let [entity, event, status] = seen;
    Ok(
        json!({"options": options, "command": commands, "entity": entity, "event": event, "status": status}),
    )
}

#[tokio::test]
async fn each_mode_s_schemas_hold_for_what_it_sends_and_takes() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut games, mut names) = (Vec::new(), String::new());
    let listed = server.web().json("/api/v1/games").await?["games"].take();
    for (mode, game) in
        tiltyard_games::Catalog::default().modes().iter().zip(listed.as_array().unwrap())
    {
        games.push(with(game.clone(), "seen", seen(mode)?));
        names += &format!("{}\n", mode.name());
    }
    std::fs::write(server.file("games.json"), json!(games).to_string())?;
    let output = Command::new("python3")
        .args(["-c", VALIDATE])
        .arg(server.file("games.json"))
        .output()
        .await?;
    assert_eq!(String::from_utf8(output.stdout)?, names, "{}", String::from_utf8(output.stderr)?);
    Ok(())
}
