//! A client that a generator makes from `/openapi.json`.

use tokio::process::Command;

use super::*;

const READ_EVERYTHING: &str = r#"
import sys
from generated import Client
from generated.api.hall import leaderboard, matches, player, stats
from generated.api.replays import inputs, list_, state, summary, verify

client, id = Client(sys.argv[1]), sys.argv[2]
print(list_.sync(client=client).replays[0].players[0].name)
print(summary.sync(id, client=client).outcome.winners)
print(inputs.sync(id, client=client).inputs[0].kind)
print(state.sync(id, client=client, tick=summary.sync(id, client=client).ticks).view.entities[0].kind)
print(verify.sync(id, client=client).verified)
print(matches.sync(client=client).matches)
print(player.sync("ada", client=client).records[0].wins)
print(leaderboard.sync("arena", "classic", client=client).boards[0].measure)
print(stats.sync(client=client).modes[0].matches)
"#;

#[tokio::test]
async fn a_generated_client_reads_every_json_route() -> Result<()> {
    let server = serve(&[]).await?;
    let (id, url) =
        (short_duel(&server, ["Ada", "Brin"]).await?, format!("http://{}", server.address));
    std::fs::write(server.file("api.json"), server.web().text("/openapi.json").await?)?;
    let mut generate = Command::new("openapi-python-client");
    generate.args("generate --path api.json --meta none --output-path generated".split(' '));
    let warnings = String::from_utf8(generate.current_dir(server.folder()).output().await?.stderr)?;
    assert!(!warnings.contains("Unable to parse"), "{warnings}");
    let mut python = Command::new("python3");
    let output = python
        .args(["-c", READ_EVERYTHING, &url, &id])
        .current_dir(server.folder())
        .output()
        .await?;
    let errors = String::from_utf8(output.stderr)?;
    assert_eq!(output.stdout, b"Ada\n[0]\ncommand\nfighter\nTrue\n[]\n1\nwins\n1\n", "{errors}");
    Ok(())
}
