//! The SSH door, with OpenSSH's own programs.

use std::process::Stdio;

use rustix::process::Signal;
use tiltyard_tests::signal;
use tokio::process::Command;

use super::pty::{Client, word_after};
use super::*;

const HALL: &str = "Join by code";

pub(super) async fn serve_ssh(flags: &[&str]) -> Result<Server> {
    let server = serve(&[&["--ssh", "0"], flags].concat()).await?;
    for (kind, passphrase) in [("ed25519", ""), ("ecdsa", ""), ("rsa", "sesame")] {
        let mut keygen = Command::new("ssh-keygen");
        keygen.args(["-q", "-N", passphrase, "-t", kind, "-f"]).arg(server.file(kind));
        assert!(keygen.status().await?.success());
    }
    Ok(server)
}

/// Nothing of the user's own is read. A `key` that names no file makes a visitor without one.
pub(super) fn options(server: &Server, key: &str) -> Result<Vec<String>> {
    let options = [
        format!("Port={}", server.ssh_address()?.port()),
        format!("IdentityFile={}", server.file(key).display()),
        format!("UserKnownHostsFile={}", server.file("known_hosts").display()),
        "HostKeyAlias=hall".into(),
        "StrictHostKeyChecking=accept-new".into(),
        "IdentityAgent=none".into(),
        "SendEnv=LC_ALL".into(),
    ];
    Ok(options.map(|option| format!("-o{option}")).into_iter().chain(["-Fnone".into()]).collect())
}

pub(super) fn ssh(server: &Server, key: &str, user: &str, command: &str) -> Result<Client> {
    let options = options(server, key)?;
    let options = options.iter().map(String::as_str).chain(["-t", "-l", user, "127.0.0.1"]);
    let arguments: Vec<_> = options.chain(command.split_whitespace()).collect();
    Client::run("ssh", server.folder(), &arguments, &[])
}

/// In the hall, under a new name.
pub(super) async fn enter(server: &Server, key: &str, user: &str) -> Result<Client> {
    let mut client = ssh(server, key, user, "")?;
    client.sees(&format!("› {user}_")).await?;
    client.press_for("\r", HALL).await?;
    Ok(client)
}

#[tokio::test]
async fn a_replay_is_taken_over_by_its_key_or_by_a_command() -> Result<()> {
    let server = serve_ssh(&[]).await?;
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    let mut cato = ssh(&server, "ed25519", "cato", &format!("replay {id}"))?;
    cato.sees("take over").await?;
    cato.press_for("0t", "Play as Ada").await?;
    cato.press_for("1", "The easy bot").await?;
    cato.press_for("1", "› cato_").await?;
    cato.press_for("\r", "Easy Bot").await?;
    let mut dara = ssh(&server, "ecdsa", "dara", &format!("take {id} 1 1 hard"))?;
    dara.sees("› dara_").await?;
    dara.press_for("\r", "Hard Bot").await.map(drop)
}

#[tokio::test]
async fn the_key_is_the_name_and_the_host_key_outlasts_a_restart() -> Result<()> {
    let mut server = serve_ssh(&[]).await?;
    let mut ada = enter(&server, "ed25519", "ada").await?;
    let brin = server.player("Brin").await?;
    ada.press_for("//mute Brin\r", "Brin is muted").await?;
    ada.resize(120, 40)?;
    eventually("a larger screen", async || (ada.cell(39, 116) == "u").then_some(())).await?;
    ada.press_for(&format!("{CLASSIC}\r"), "Choose your class").await?;
    server.terminate().await?;
    assert_eq!(ada.exit().await?, 1);
    ada.sees("The server is stopping").await?;

    server.start().await?;
    let known = Command::new("ssh-keygen").arg("-lf").arg(server.file("known_hosts")).output();
    let fingerprint = word_after(&String::from_utf8(known.await?.stdout)?, " ");
    assert!(server.web().text("/elsewhere").await?.replace("&#43;", "+").contains(&fingerprint));
    let mut ada = ssh(&server, "ed25519", "someone", "")?;
    ada.sees("Saved: Classic duel").await?;
    let (mut brin, mut cato) = (server.again(&brin).await?, server.player("Cato").await?);
    brin.ask(json!({"type": "chat", "text": "Unheard"}), "chat").await?;
    cato.send(json!({"type": "chat", "text": "Heard"})).await?;
    assert!(!ada.sees("Cato: Heard").await?.contains("Unheard"));
    ada.press("qy")?;
    assert_eq!(ada.exit().await?, 0);
    Ok(())
}

#[tokio::test]
async fn a_password_ties_a_key_to_a_name_and_lets_in_someone_with_none() -> Result<()> {
    let server = serve_ssh(&["--silence-seconds", "2"]).await?;
    let mut ada = server.player("Ada").await?;
    ada.ask(json!({"type": "set_password", "password": "open sesame"}), "password_set").await?;
    for key in ["ecdsa", "none"] {
        let mut client = ssh(&server, key, "ada", "")?;
        client.sees("What is your name?").await?;
        client.press_for("\r", "type its password").await?;
        client.press_for("open sesame\r", HALL).await?;
    }
    assert!(ssh(&server, "ecdsa", "x", "")?.sees(HALL).await?.contains("Ada"));
    ssh(&server, "none", "x", "")?.sees("You have no SSH key").await?;

    let mut other = ssh(&server, "rsa", "x", "")?;
    other.sees("passphrase").await?;
    other.press_for("sesame\r", "What is your name?").await?;
    let mut program = Peer::connect(server.address).await?;
    let token = format!("key:{}", ada.welcome["player"]["id"].as_str().unwrap());
    let hello = json!({"type": "hello", "protocol": 1, "token": token});
    assert_eq!(program.refusal(hello).await?, "bad_token");
    Ok(())
}

#[tokio::test]
async fn a_command_opens_the_daily_maze_and_a_challenge_rings_the_bell() -> Result<()> {
    let server = serve_ssh(&[]).await?;
    let mut ada = ssh(&server, "ed25519", "ada", "daily")?;
    ada.sees("› ada_").await?;
    ada.press_for("\r", "Play today's maze").await?;
    let mut brin = server.player("Brin").await?;
    brin.send(json!({"type": "challenge", "to": "ada", "game": "arena", "mode": "classic"}))
        .await?;
    let is_called =
        |bytes: String| bytes.contains('\x07') && bytes.contains("]2;Brin challenges you");
    eventually("the call", async || is_called(ada.bytes()).then_some(())).await?;
    ada.press_for("y", "Choose your class").await.map(drop)
}

#[tokio::test]
async fn there_is_no_shell_no_file_and_no_forwarding() -> Result<()> {
    let server = serve_ssh(&["--hello-seconds", "2"]).await?;
    let (own_port, made) = (server.address.to_string(), server.file("made"));
    let (touch, remote) = (format!("touch {}", made.display()), format!("0:{own_port}"));
    for (program, arguments, told) in [
        ("ssh", &["127.0.0.1"][..], "Add -t"),
        ("ssh", &["127.0.0.1", "join", "BCDFG"], "Add -t"),
        ("ssh", &["-tt", "127.0.0.1", &touch], "with no shell"),
        ("ssh", &["-W", &own_port, "127.0.0.1"], "open failed"),
        ("ssh", &["-N", "-R", &remote, "127.0.0.1"], "forwarding failed"),
        ("ssh", &["-N", "127.0.0.1"], "closed"),
        ("sftp", &["127.0.0.1"], "subsystem request failed"),
        ("scp", &["-O", "127.0.0.1:hall.db", "made"], "with no shell"),
    ] {
        let mut command = Command::new(program);
        command.args(options(&server, "ed25519")?).args(arguments).current_dir(server.folder());
        let output = command.stdin(Stdio::null()).output().await?;
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && error.contains(told), "{arguments:?}: {error}");
    }
    assert!(!made.exists());
    Ok(())
}

#[tokio::test]
async fn a_table_waits_for_a_host_who_vanishes_but_not_for_one_who_quits() -> Result<()> {
    let server = serve_ssh(&["--absence-seconds", "1"]).await?;
    let mut ada = enter(&server, "ed25519", "Ada").await?;
    let code =
        word_after(&ada.press_for(&format!("{CLASSIC}i"), "waiting…").await?, "The code is ");
    drop(ada);
    await_metric(&server, "visitors", 0.0).await?;
    ssh(&server, "ed25519", "x", "")?.sees(&format!("The code is {code}")).await?;
    await_metric(&server, "visitors", 0.0).await?;

    let mut brin = server.player("Brin").await?;
    let presence = brin.ask(json!({"type": "join", "code": code}), "presence").await?;
    assert!(presence["absent"][0]["ms_left"].as_u64() > Some(500_000), "{presence}");
    let mut ada = ssh(&server, "ed25519", "x", "")?;
    ada.sees("Choose your class").await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    ada.sees("VICTORY").await?;
    ada.press_for("q", HALL).await?;
    ada.press_for("i", "waiting…").await?;
    ada.press("\x03")?;
    ada.exit().await?;
    await_metric(&server, "tables", 0.0).await
}

#[tokio::test]
async fn a_kept_table_closes_in_the_end_and_tells_its_guests() -> Result<()> {
    let server = serve_ssh(&["--table-seconds", "0.2"]).await?;
    let mut ada = enter(&server, "none", "Ada").await?;
    let code = word_after(&ada.press_for(&format!("{RACE}ni"), "waiting…").await?, "The code is ");
    let mut brin = server.player("Brin").await?;
    brin.ask(json!({"type": "join", "code": code}), "table").await?;
    drop(ada);
    assert_eq!(brin.expect("error").await?["message"], "Ada has left.");
    Ok(())
}

#[tokio::test]
async fn a_line_that_goes_dead_pauses_the_match_and_the_same_screen_carries_on() -> Result<()> {
    let server = serve_ssh(&["--silence-seconds", "2"]).await?;
    let mut ada = server.player("Ada").await?;
    let table = ada.ask(table("arena/classic"), "table").await?;
    let join = format!("join {}", table["code"].as_str().unwrap());
    let mut brin = ssh(&server, "ed25519", "Brin", &join)?;
    brin.sees("Ada invites you").await?;
    brin.press_for("\r", "Choose your class").await?;
    let id = id_of(&ada.expect("snapshot").await?);
    let watcher = ssh(&server, "none", "x", &format!("watch {id}"))?;

    brin.sees(" ms ·").await?;
    signal(brin.pid(), Signal::STOP)?;
    ada.until(|message| message["paused"] == true).await?;
    signal(brin.pid(), Signal::CONT)?;
    ada.until(|message| message["paused"] == false).await?;
    watcher.sees("● Watching").await?;
    ada.ask(json!({"type": "resign"}), "ended").await?;
    assert!(!brin.sees("VICTORY").await?.contains("password"));
    ssh(&server, "none", "x", &format!("replay {id}"))?.sees("seek").await?;
    Ok(())
}

#[tokio::test]
async fn a_private_hall_asks_a_new_key_for_its_code_and_a_reset_ends_the_key() -> Result<()> {
    let server = serve_ssh(&["--entry-code", "sesame"]).await?;
    let mut ada = ssh(&server, "ed25519", "ada", "")?;
    ada.sees("What is your name?").await?;
    ada.press_for("\r", "Entry code").await?;
    ada.press_for("sesame\r", HALL).await?;
    let mut ada = ssh(&server, "ed25519", "ada", "")?;
    ada.sees(HALL).await?;
    ada.press_for("p", "No match finished yet").await?;
    assert_eq!(ada.press_for("s", "this one").await?.matches("SSH").count(), 1);
    let printed = order(&server, &["player", "reset", "ada"]).await?;
    assert_eq!(ada.exit().await?, 1);
    let mut ada = ssh(&server, "ed25519", "ada", "")?;
    ada.sees("What is your name?").await?;
    ada.press_for("\r", "Entry code").await?;
    ada.press_for(&format!("\t{}\r", printed.lines().last().unwrap()), HALL).await.map(drop)
}

#[tokio::test]
async fn a_client_that_knows_only_passwords_comes_in_as_someone_with_no_key() -> Result<()> {
    let server = serve_ssh(&[]).await?;
    let _owner = server.player("ada").await?;
    let mut ada = ssh(&server, "none", "ada", "-oPreferredAuthentications=password")?;
    ada.sees("password:").await?;
    ada.press_for("anything\r", "You have no SSH key").await?;
    ada.press_for("\r\n", "The name ada is taken").await.map(drop)
}

#[tokio::test]
async fn another_key_is_told_how_to_reach_its_owner_s_name() -> Result<()> {
    let server = serve_ssh(&[]).await?;
    let _ada = enter(&server, "ed25519", "ada").await?;
    let mut again = ssh(&server, "ecdsa", "ada", "")?;
    again.sees("› ada_").await?;
    again.press_for("\r", "ssh -o IdentitiesOnly=yes -i KEY_FILE").await.map(drop)
}

#[tokio::test]
async fn quitting_keeps_a_place_in_a_tournament() -> Result<()> {
    let server = serve_ssh(&[]).await?;
    let mut ada = enter(&server, "ed25519", "ada").await?;
    ada.press_for("tn", "ada's cup").await?;
    ada.press_for("\r", "Take part").await?;
    ada.press_for("\r", "You are in.").await?;
    for keys in ["\x03", "qy"] {
        ada.press(keys)?;
        assert_eq!(ada.exit().await?, 0);
        await_metric(&server, "visitors", 0.0).await?;
        ada = ssh(&server, "ed25519", "ada", "")?;
        ada.sees("You are in the tournament ada's cup").await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_quest_is_played_and_then_a_ghost_is_fought() -> Result<()> {
    let server = serve_ssh(&[]).await?;
    let mut ada = enter(&server, "ed25519", "ada").await?;
    quest::play_at_a_terminal(&mut ada).await?;
    ada.press_for("o", "Nobody has fought it yet.").await?;
    ada.press_for("\t", "Bot's champion").await?;
    ada.press_for("\r", "Bors (you)").await.map(drop)
}
