//! Each kind of bad input gets an error that names its cause, and harms no match.

use futures_util::SinkExt;
use tokio_tungstenite::tungstenite::Message;

use super::*;

#[tokio::test]
async fn bad_messages_are_named_and_the_match_goes_on() -> Result<()> {
    let server = serve(&[]).await?;
    let create = with(table("arena/classic"), "options", json!({"first_seat": 0}));
    let (mut ada, mut brin, id) = pair(&server, ["Ada", "Brin"], create).await?;
    for peer in [&mut ada, &mut brin] {
        peer.command(json!({"do": "choose", "class": "fighter"})).await?;
        peer.command(json!({"do": "ready"})).await?;
    }
    brin.until(|message| message["status"]["turn"] == 0).await?;
    let deep = format!(r#"{{"type":"leave","x":{}{}}}"#, "[".repeat(16), "]".repeat(16));
    for (text, code, named) in [
        (r#"{"type":"#, "bad_message", "Malformed JSON"),
        ("attack", "bad_message", "JSON object"),
        (r#"{"type":"dance"}"#, "bad_message", "dance"),
        (r#"{"type":"join"}"#, "bad_message", "code"),
        (&deep, "bad_message", "16 levels"),
        (r#"{"type":"hello","protocol":1}"#, "bad_message", "already"),
        (r#"{"type":"command","command":{"do":"attack"}}"#, "not_your_turn", "turn"),
        (
            r#"{"type":"command","seat":0,"command":{"do":"attack","seat":0}}"#,
            "not_your_turn",
            "turn",
        ),
        (r#"{"type":"command","command":{"do":"dance"}}"#, "bad_command", "attack"),
        (r#"{"type":"leave"}"#, "already_in_match", "Resign"),
        (r#"{"type":"create","game":"maze","mode":"solo"}"#, "already_in_match", "in a match"),
        (r#"{"type":"chat","text":" \n "}"#, "bad_chat", "1 to 200"),
    ] {
        brin.socket.send(Message::text(text)).await?;
        let error = brin.expect("error").await?;
        assert_eq!(error["code"], code, "{text}");
        assert!(error["message"].as_str().unwrap().contains(named), "{text}: {error}");
    }
    ada.send(json!({"type": "command", "later": true, "command": {"do": "attack", "later": 1}}))
        .await?;
    brin.until(|message| message["status"]["turn"] == 1).await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    assert_eq!(server.web().text(&format!("/api/v1/replays/{id}/log")).await?.lines().count(), 3);
    assert_verifies(&server, &id).await
}

#[tokio::test]
async fn a_bad_table_is_refused_with_its_cause() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    let (classic, siege) = (|| table("arena/classic"), || table("siege/campaign"));
    for (message, code, named) in [
        (table("chess/blitz"), "unknown_game", "arena/classic"),
        (with(classic(), "options", json!({"speed": 2})), "bad_options", "speed"),
        (with(classic(), "options", json!({"first_seat": 2})), "bad_options", "first_seat"),
        (with(classic(), "seats", 3), "bad_options", "2 seats"),
        (with(classic(), "seats", 0), "bad_options", "2 seats"),
        (with(classic(), "bot", "cruel"), "bad_options", "easy, normal or hard"),
        (with(table("maze/solo"), "bot", "easy"), "bad_options", "no seat for a bot"),
        (with(siege(), "options", json!({"village": "\n\nnonsense"})), "bad_options", "line 3"),
        (json!({"type": "join", "code": "nope"}), "bad_code", "nope"),
        (json!({"type": "queue", "game": "maze", "mode": "solo"}), "bad_options", "alone"),
        (json!({"type": "resign"}), "not_in_match", "no seat"),
        (
            json!({"type": "watch", "match": "01900000-0000-7000-8000-000000000000"}),
            "no_such_match",
            "running",
        ),
    ] {
        let error = ada.ask(message.clone(), "error").await?;
        assert_eq!(error["code"], code, "{message}");
        assert!(error["message"].as_str().unwrap().contains(named), "{message}: {error}");
    }
    let code = ada.ask(classic(), "table").await?["code"].as_str().unwrap().to_lowercase();
    let join = json!({"type": "join", "code": format!(" {code}\r\n")});
    assert_eq!(ada.refusal(join.clone()).await?, "already_in_match");
    assert_eq!(server.spectator().await?.refusal(join.clone()).await?, "name_required");
    assert_eq!(server.player("Brin").await?.ask(join, "snapshot").await?["seat"], 1);
    Ok(())
}

#[tokio::test]
async fn a_port_in_use_is_named() -> Result<()> {
    let first = serve(&[]).await?;
    let mut second = Server::new([SERVER])?;
    second.address = first.address;
    let error = second.start().await.unwrap_err().to_string();
    assert!(error.contains(&format!("{}: the port is in use", first.address)), "{error}");
    Ok(())
}

#[tokio::test]
async fn a_bad_setting_of_the_server_inside_the_client_is_named_as_its_variable() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let client = pty::Client::start(folder.path(), &[], &[("TILTYARD_LISTEN", ":0")])?;
    client.sees("invalid value ':0' for TILTYARD_LISTEN: say 0.0.0.0:0").await.map(drop)
}

#[tokio::test]
async fn a_code_is_read_as_it_is_pasted_or_misread() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut unseen) = (server.player("Ada").await?, "SZBGV".to_owned());
    while !unseen.is_empty() {
        let table = ada.ask(table("arena/classic"), "table").await?;
        let code = table["code"].as_str().unwrap();
        let misread =
            [("S", "5"), ("Z", "2"), ("B", "8"), ("G", "6"), ("V", "u"), ("K", "\u{43a}")];
        let misread = misread.iter().fold(code.to_owned(), |code, (a, b)| code.replace(a, b));
        let pasted = format!("\u{a0}“`{}–{}`”\u{200b}.", &code[..2], &code[2..]);
        let wide = code.chars().filter_map(|sign| char::from_u32(u32::from(sign) + 0xfee0));
        for typed in [misread, pasted, wide.collect()] {
            // Only a code that finds her own table gets this refusal.
            let join = json!({"type": "join", "code": typed});
            assert_eq!(ada.refusal(join).await?, "already_in_match", "{typed} for {code}");
        }
        unseen.retain(|sign| !code.contains(sign));
    }
    Ok(())
}

#[tokio::test]
async fn a_blank_variable_is_unset() -> Result<()> {
    let help = std::process::Command::new(SERVER).arg("--help").output()?.stdout;
    let help = String::from_utf8(help)?;
    let mut names: Vec<_> = help
        .split(|c: char| c.is_whitespace() || c == '=')
        .filter(|w| w.starts_with("TILTYARD_"))
        .collect();
    assert!(names.contains(&"TILTYARD_KEEP_DAYS") && names.contains(&"TILTYARD_LOG"));
    names.extend(["TILTYARD_SERVER", "TILTYARD_NAME", "TILTYARD_PROGRAM", "NO_COLOR"]);
    for blank in ["", " \t"] {
        let assignments = names.iter().map(|name| format!("{name}={blank}"));
        let mut server =
            Server::new(["env".into()].into_iter().chain(assignments).chain([SERVER.into()]))?;
        server.start().await?;

        let mut variables: Vec<_> = names.iter().map(|name| (*name, blank)).collect();
        let listen = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.to_string();
        let data = server.folder().to_str().unwrap();
        variables.extend([
            ("TILTYARD_LISTEN", &*listen),
            ("XDG_DATA_HOME", data),
            ("CARGO_PKG_NAME", ""),
        ]);
        let mut client = pty::Client::start(server.folder(), &[], &variables)?;
        client.sees("What is your name?").await?;
        client.press_for("Ada\r", "Join by code").await?;
        assert!(!client.press_for(&format!("{CLASSIC}i"), "waiting…").await?.contains("cargo run"));
        assert!(client.bytes().contains(";36m") && server.file("tiltyard/tiltyard.db").exists());
    }
    Ok(())
}

#[tokio::test]
async fn a_file_in_another_encoding_is_refused_unless_only_its_comments_show_it() -> Result<()> {
    let server = serve(&[]).await?;
    let village = include_str!("../../../examples/outpost.village");
    let latin = |text: &str| text.chars().map(|c| u8::try_from(c).unwrap()).collect::<Vec<_>>();
    let play = |text: String| {
        std::fs::write(server.file("my.village"), latin(&text))?;
        let address = server.address.to_string();
        let arguments = ["--server", &address, "--name", "Ada", "--village", "my.village"];
        pty::Client::start(server.folder(), &arguments, &[])
    };
    for line_end in ["\r\n", "\r"] {
        let text = village.replace("Outpost", "Café").replace('\n', line_end);
        play(text)?.sees("line 2 is not UTF-8").await?;
    }
    play(village.replace("Outpost", "Outpost # café"))?.sees("Your village").await?;
    std::fs::create_dir_all(server.file("tiltyard"))?;
    std::fs::write(server.file("tiltyard/config.toml"), latin("# café\n[keys]\nw = 'é'"))?;
    play(village.into())?.sees("line 3 is not UTF-8").await.map(drop)
}
