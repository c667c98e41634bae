//! The WebSocket's own rules, from RFC 6455, a byte at a time.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_tungstenite::tungstenite::protocol::frame::FrameSocket;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, OpCode};

use super::*;

/// With a mask of zeros.
fn frame(first_byte: u8, payload: &[u8]) -> Vec<u8> {
    [&[first_byte, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload].concat()
}

/// Sends the bytes, reads to the end, and gives the code of the close frame, which must be last.
async fn close_code(peer: Peer, bytes: &[u8]) -> Result<u16> {
    let (mut stream, mut answer) = (peer.socket.into_inner(), Vec::new());
    stream.write_all(bytes).await?;
    tokio::time::timeout(tiltyard_tests::TIMEOUT, stream.read_to_end(&mut answer)).await??;
    let mut frames = FrameSocket::new(&answer[..]);
    loop {
        let frame = frames.read(None)?.ok_or_else(|| anyhow::anyhow!("no close frame came"))?;
        if frame.header().opcode == OpCode::Control(Control::Close) {
            assert_eq!(frames.read(None)?, None, "a frame followed the close");
            return Ok(u16::from_be_bytes(frame.payload()[..2].try_into()?));
        }
    }
}

#[tokio::test]
async fn a_frame_that_breaks_the_protocol_gets_1002() -> Result<()> {
    let server = serve(&[]).await?;
    for bytes in [
        b"\x81\x02{}".to_vec(),
        frame(0xc1, b"{}"),
        frame(0x83, b""),
        frame(0x80, b"{}"),
        frame(0x09, b""),
        frame(0x88, b"\x03"),
        frame(0x88, &1005_u16.to_be_bytes()),
    ] {
        assert_eq!(close_code(server.spectator().await?, &bytes).await?, 1002, "{bytes:x?}");
    }
    Ok(())
}

#[tokio::test]
async fn empty_frames_count_against_the_size_and_the_rate() -> Result<()> {
    let server = serve(&["--messages-per-second", "1"]).await?;
    let padded = |frames| [frame(0x01, b"{"), frame(0x00, b"").repeat(frames)].concat();
    assert_eq!(close_code(server.player("Ada").await?, &padded(6000)).await?, 1009);
    let message = [padded(4000), frame(0x80, b"}")].concat();
    assert_eq!(close_code(server.player("Brin").await?, &message.repeat(3)).await?, 1008);
    Ok(())
}

#[tokio::test]
async fn nothing_follows_the_answer_to_a_player_s_close() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    ada.ask(table("test/faulty"), "snapshot").await?;
    ada.ask(json!({"type": "command", "command": {"do": "count"}}), "frame").await?;
    // The lane reads both at once, and then has a frame to send.
    let command = frame(0x81, br#"{"type":"command","command":{"do":"count"}}"#);
    let bytes = [command, frame(0x88, &1000_u16.to_be_bytes())].concat();
    assert_eq!(close_code(ada, &bytes).await?, 1000);
    Ok(())
}

#[tokio::test]
async fn another_version_is_told_the_one_that_is_spoken() -> Result<()> {
    let headers = [
        ("connection", "upgrade"),
        ("upgrade", "websocket"),
        ("sec-websocket-key", "AAAAAAAAAAAAAAAAAAAAAA=="),
        ("sec-websocket-version", "8"),
    ];
    let server = serve(&[]).await?;
    let reply = server.web().request("GET", "/ws", &headers).await?;
    assert_eq!((reply.status, &reply.headers["sec-websocket-version"]), (400, &"13".parse()?));
    assert_eq!(reply.headers["access-control-allow-origin"], "*");
    Ok(())
}

#[tokio::test]
async fn a_ping_as_a_message_is_answered_for_a_watcher_and_in_a_seat() -> Result<()> {
    let server = serve(&[]).await?;
    let (seated, _brin, _) = ada_and_brin(&server, "arena/tactical").await?;
    for mut peer in [seated, Peer::greet(server.address, json!({})).await?] {
        peer.ask(json!({"type": "ping"}), "pong").await?;
    }
    Ok(())
}
