//! The client as a citizen of the terminal.

use std::process::{Command, Stdio};

use rustix::process::Signal;

use super::pty::{CLIENT, Client};
use super::*;

#[tokio::test]
async fn the_terminal_is_restored_after_ctrl_c_and_signals() -> Result<()> {
    let server = serve(&[]).await?;
    for (name, signal) in [("A", None), ("B", Some(Signal::TERM)), ("C", Some(Signal::HUP))] {
        let mut client = Client::named(&server, name).await?;
        client.press_for("4\r", "Monsters met").await?;
        match signal {
            Some(signal) => tiltyard_tests::signal(client.pid(), signal)?,
            None => client.press("\x03")?,
        }
        assert_eq!(client.exit().await?, 0);
        let bytes = client.bytes();
        assert!(
            bytes.contains("\x1b[>") && bytes.rfind("\x1b[<") > bytes.rfind("\x1b[>"),
            "key reporting was left on"
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_panic_restores_the_terminal_and_stays_readable() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut client = Client::start(folder.path(), &[], &[("PANIC", "1"), ("RUST_BACKTRACE", "0")])?;
    assert_eq!(client.exit().await?, 101);
    client.sees("asked to panic").await?;
    assert!(client.bytes().contains("\x1b[?1049h"), "it never took the screen");
    Ok(())
}

#[tokio::test]
async fn the_client_exits_when_its_terminal_closes_even_without_a_signal() -> Result<()> {
    let server = serve(&[]).await?;
    for controlling in [true, false] {
        let pty = portable_pty::native_pty_system().openpty(portable_pty::PtySize::default())?;
        let mut command = portable_pty::CommandBuilder::new(CLIENT);
        command.args(["--server", &server.address.to_string(), "--name", "Ada"]);
        command.env("XDG_CONFIG_HOME", server.folder());
        command.set_controlling_tty(controlling);
        let mut child = pty.slave.spawn_command(command)?;
        await_metric(&server, "visitors", 1.0).await?;
        drop(pty);
        let exited = eventually("the client to exit", async || child.try_wait().ok()?).await;
        exited.inspect_err(|_| {
            drop(tiltyard_tests::signal(child.process_id().unwrap(), Signal::KILL))
        })?;
        await_metric(&server, "visitors", 0.0).await?;
    }
    Ok(())
}

#[tokio::test]
async fn what_stops_the_client_from_starting_is_said_in_plain_text() -> Result<()> {
    let mut server = serve(&[]).await?;
    let (address, config) = (server.address.to_string(), server.folder().to_owned());
    let run = |arguments: &[&str]| {
        let output = Command::new(CLIENT)
            .args(["--server", &address])
            .args(arguments)
            .env("XDG_CONFIG_HOME", &config)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    };
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    assert!(
        matches!(run(&["replay"]), (true, list) if list.contains(&format!("{id}  arena/classic  Ada beat Brin")))
    );
    for (arguments, cause) in [
        (&[][..], "needs a terminal"),
        (&["--name", "a/b"], "cannot hold '/'"),
        (&["replay", "missing.ndjson"], "cannot play missing.ndjson"),
        (&["replay", "01900000-0000-7000-8000-000000000000"], "There is no replay"),
    ] {
        assert!(
            matches!(run(arguments), (false, said) if said.contains(cause)),
            "{:?}",
            run(arguments)
        );
    }
    server.kill();
    assert!(
        matches!(run(&[]), (false, said) if said.contains(&format!("cannot reach a server at {address}")))
    );
    Ok(())
}

#[tokio::test]
async fn any_size_down_to_one_cell_and_back() -> Result<()> {
    let server = serve(&[]).await?;
    let mut client = Client::named(&server, "Ada").await?;
    client.press_for("4\r", "Monsters met").await?;
    for (cols, rows, text) in [
        (79, 24, "is 79×24"),
        (1, 1, "T"),
        (200, 60, "Monsters met"),
        (80, 23, "is 80×23"),
        (80, 24, "Monsters met"),
    ] {
        client.resize(cols, rows)?;
        client.sees(text).await?;
    }
    Ok(())
}

#[tokio::test]
async fn ascii_no_color_and_rebound_keys_are_honoured() -> Result<()> {
    let server = serve(&[]).await?;
    std::fs::create_dir(server.file("tiltyard"))?;
    std::fs::write(server.file("tiltyard/config.toml"), "[keys]\r\nw = 'z'\r\n")?;
    let arguments = ["--server", &server.address.to_string(), "--name", "Ada", "--ascii"];
    let mut client = Client::start(server.folder(), &arguments, &[("NO_COLOR", "1")])?;
    client.sees("Join by code").await?;
    client.press_for(&format!("{CLASSIC}\r"), "z Wizard").await?;
    client.press_for("z", "Current Health: 16").await?;
    let bytes = client.bytes();
    assert!(bytes.is_ascii() && bytes.contains("\x1b[0;1m") && !bytes.contains(";36m"));
    Ok(())
}

#[tokio::test]
async fn escapes_in_a_replay_file_never_reach_the_terminal() -> Result<()> {
    let server = serve(&[]).await?;
    let id = short_duel(&server, ["Ada", "Brin"]).await?;
    let file = server.web().text(&format!("/api/v1/replays/{id}/frames")).await?;
    std::fs::write(
        server.file("evil"),
        file.replace("Ada", r"A\u001b]0;pwned\u0007d\u202ea\u009b2J"),
    )?;
    let client = Client::start(server.folder(), &["replay", "evil"], &[])?;
    client.sees("beat Brin").await?;
    let bytes = client.bytes();
    assert!(
        bytes.contains("pwned")
            && !bytes.contains("\x1b]0")
            && !bytes.contains(['\u{7}', '\u{202e}', '\u{9b}'])
    );
    Ok(())
}

/// Where the terminal reports releases, one press walks on, also while another key is tapped.
#[tokio::test]
async fn a_held_key_walks_until_its_release_is_reported() -> Result<()> {
    let server = serve(&[]).await?;
    let mut client = Client::named(&server, "Ada").await?;
    client.press_for("3\r\r", "King").await?;
    let id = server.web().json("/api/v1/matches").await?["matches"][0]["id"].take();
    let mut watcher = server.spectator().await?;
    watcher.ask(json!({"type": "watch", "match": id}), "snapshot").await?;
    let tap = |key: char| format!("\x1b[{0}u\x1b[{0};1:3u", key as u32);
    client.press(&tap('1'))?;
    client.loses("choose your hero").await?;
    client.press(&format!("\x1b[100u{}", tap('z')))?;
    let mut columns = std::collections::BTreeSet::new();
    while columns.len() < 3 {
        let changed = watcher.expect("frame").await?["changed"].take();
        let heroes = changed.as_array().into_iter().flatten().filter(|entity| entity["seat"] == 0);
        columns.extend(heroes.filter_map(|hero| hero["x"].as_u64()));
    }
    client.press(&format!("\x1b[100;1:3u{}", tap('x')))?;
    watcher.until(|frame| frame["status"]["reserves"][0]["left"] == 8).await?;
    let released = watcher.expect("frame").await?["tick"].as_u64().unwrap();
    watcher.until(|frame| frame["tick"].as_u64() > Some(released + 15)).await?;
    client.press_for("qy", "by resignation").await?;
    let inputs = server
        .web()
        .json(&format!("/api/v1/replays/{}/inputs", id.as_str().unwrap()))
        .await?["inputs"]
        .take();
    let done: Vec<_> = inputs
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|input| input["command"]["do"].as_str())
        .collect();
    assert!(
        done.starts_with(&["choose", "move", "spawn", "move"])
            && done.ends_with(&["move", "spawn"]),
        "{done:?}"
    );
    Ok(())
}

#[tokio::test]
async fn the_first_client_hosts_the_second_and_warns_before_quitting() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
    let variables =
        [("XDG_DATA_HOME", folder.path().to_str().unwrap()), ("TILTYARD_LISTEN", &port)];
    let mut ada = Client::start(folder.path(), &["--name", "Ada"], &variables)?;
    ada.sees("Join by code").await?;
    let brin = Client::start(folder.path(), &["--name", "Brin"], &variables)?;
    brin.sees("Online: 2").await?;
    ada.press_for("q", "1 other is").await?;
    ada.press("n")?;
    ada.loses("Stop the server?").await?;
    let twin = Client::start(folder.path(), &["--name", "Ada"], &variables)?;
    twin.sees("Join by code").await?;
    ada.sees("leave it open").await?;
    ada.press_for("\x03", "2 others are").await?;
    ada.press("y")?;
    assert_eq!(ada.exit().await?, 0);
    brin.sees("Connection lost").await.map(drop)
}

#[tokio::test]
async fn the_locale_chooses_ascii_and_a_dumb_terminal_is_told_so() -> Result<()> {
    let server = serve(&[]).await?;
    let address = server.address.to_string();
    for (name, locale, ascii) in [
        ("A", ["C", "", "en_GB.UTF-8"], true),
        ("B", ["", "de_DE.ISO-8859-1", "en_GB.UTF-8"], true),
        ("C", ["", "", ""], false),
        ("D", ["", "", "sr_RS.utf8@latin"], false),
        ("E", ["", "UTF-8", "C"], false),
    ] {
        let variables: Vec<_> = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().zip(locale).collect();
        let client =
            Client::start(server.folder(), &["--server", &address, "--name", name], &variables)?;
        client.sees("Join by code").await?;
        assert_eq!(client.bytes().is_ascii(), ascii, "{locale:?}");
    }
    let mut dumb = Client::start(server.folder(), &["--server", &address], &[("TERM", "dumb")])?;
    assert_eq!(dumb.exit().await?, 1);
    dumb.sees("cannot draw a screen (TERM=dumb)").await?;
    assert!(!dumb.bytes().contains('\x1b'));
    Ok(())
}

#[tokio::test]
async fn a_stopped_client_gives_way_to_the_shell_and_comes_back_whole() -> Result<()> {
    let server = serve(&[]).await?;
    let arguments = ["--norc", "--noediting", "-i"];
    let mut shell = Client::run("bash", server.folder(), &arguments, &[("HISTFILE", "")])?;
    let start = format!("'{CLIENT}' --server {} --name Ada\r", server.address);
    shell.press_for(&start, "Join by code").await?;
    shell.press_for("4\r", "Monsters met").await?;
    for signal in [None, Some(Signal::TSTP), Some(Signal::STOP)] {
        let job = shell.job();
        match signal {
            Some(signal) => tiltyard_tests::signal(job, signal)?,
            None => shell.press("\x1b[122;5u")?,
        }
        eventually("the shell", async || (shell.job() != job).then_some(())).await?;
        if signal != Some(Signal::STOP) {
            shell.has_given_the_terminal_back().await?;
            assert!(shell.bytes().rfind("\x1b[<") > shell.bytes().rfind("\x1b[>"));
        }
        shell.press_for("printf '\\033[2Jlit%s' ter\r", "litter").await?;
        shell.press_for("fg\r", "Monsters met").await?;
        shell.loses("litter").await?;
        // With no Enter, this shows that the terminal is raw again.
        shell.press_for("?", "The match is paused").await?;
        shell.press_for("?", "Monsters met").await?;
    }
    shell.press_for("\x1a", "litter").await?;
    shell.sees("Stopped").await?;
    shell.press("kill %1\r")?;
    await_metric(&server, "visitors", 0.0).await
}

#[tokio::test]
async fn with_no_shell_to_return_to_ctrl_z_stops_nothing() -> Result<()> {
    let server = serve(&[]).await?;
    let mut client = Client::named(&server, "Ada").await?;
    client.press_for("\x1a/still here\r", "Ada: still here").await.map(drop)
}

#[tokio::test]
async fn in_a_container_the_client_ends_once_its_terminal_stops_answering() -> Result<()> {
    let server = serve(&[]).await?;
    let start = async |name| {
        let arguments = ["--server", &server.address.to_string(), "--name", name];
        let client = Client::start(server.folder(), &arguments, &[("container", "docker")])?;
        client.sees("Join by code").await.map(|_| client)
    };
    let (mut never_answered, mut closed) = (start("Ada").await?, start("Brin").await?);
    closed.writes("\x1b[5n").await?;
    closed.press("\x1b[0n")?;
    assert_eq!(closed.exit().await?, 0);
    never_answered.press_for("/still here\r", "Ada: still here").await.map(drop)
}

/// This test's terminal, like many, gives these letters other widths than the client does.
#[tokio::test]
async fn text_in_any_script_leaves_the_rest_of_the_screen_in_place() -> Result<()> {
    let server = serve(&[]).await?;
    let (client, mut poet) = (Client::named(&server, "Ada").await?, server.player("Poet").await?);
    let lines = ["রাধারাণী", "ரொம்ப நன்றி கௌரி", "क्षत्रिय ﷽ لا", "👩\u{200d}🚀 ❤\u{fe0f} 🇯🇵 ｶﾞ"];
    for (number, line) in lines.iter().enumerate() {
        poet.send(json!({"type": "chat", "text": format!("{line} {line} ={number}=")})).await?;
        client.sees(&format!("={number}=")).await?;
        let framed = async || {
            let is_border =
                |row, column| client.cell(row, column).starts_with(['│', '╭', '╮', '╰', '╯']);
            let whole = |row| [0, 39, 40, 79].iter().all(|&column| is_border(row, column));
            (16..23).all(whole).then_some(())
        };
        eventually(line, framed).await?;
    }
    Ok(())
}
