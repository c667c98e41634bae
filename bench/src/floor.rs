//! The floor: a bare axum server that sends as many frames as Tiltyard, and does nothing else.
//!
//! It keeps no match, and parses nothing. A connection wakes only for a command or a frame.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use axum::extract::ws::{Message, Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::routing::get;
use axum::serve::ListenerExt;
use tiltyard_protocol::Tick;
use tokio::time::{Instant, sleep_until};

static TICKS: AtomicU64 = AtomicU64::new(0);
static ON_SCHEDULE: AtomicU64 = AtomicU64::new(0);

#[derive(Clone, clap::Args)]
pub(crate) struct Args {
    #[arg(long)]
    listen: SocketAddr,
    /// A second, for each connection
    #[arg(long)]
    frames: f64,
    #[arg(long)]
    bytes: usize,
    /// Given to every server that is measured; the floor stores nothing
    #[arg(long)]
    database: Option<String>,
}

pub(crate) async fn serve(args: Args) -> anyhow::Result<()> {
    let (frame, gap) =
        (Utf8Bytes::from("x".repeat(args.bytes)), Duration::from_secs_f64(1.0 / args.frames));
    let socket = async move |upgrade: WebSocketUpgrade| {
        upgrade.read_buffer_size(4096).on_upgrade(move |socket| stream(socket, frame, gap))
    };
    let metrics = async || {
        let [all, on_schedule] = [&TICKS, &ON_SCHEDULE].map(|count| count.load(Ordering::Relaxed));
        format!(
            "tiltyard_tick_lateness_seconds_count {all}\ntiltyard_tick_lateness_seconds_bucket{{le=\"0.025\"}} {on_schedule}\n"
        )
    };
    let listener = tokio::net::TcpListener::bind(args.listen).await?;
    println!("listening on {}", listener.local_addr()?);
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(
        listener,
        axum::Router::new().route("/ws", get(socket)).route("/metrics", get(metrics)),
    )
    .await?)
}

/// A frame goes out on the tick after a command that asks for one, and otherwise when one is owed.
async fn stream(mut socket: WebSocket, frame: Utf8Bytes, gap: Duration) {
    let start = Instant::now();
    let tick_after = |time: Instant| {
        start + Tick::LENGTH * ((time - start).as_millis() / Tick::LENGTH.as_millis() + 1) as u32
    };
    let mut owed_at = start;
    let mut timer = std::pin::pin!(sleep_until(tick_after(start)));
    loop {
        tokio::select! {
            message = socket.recv() => match message {
                Some(Ok(Message::Text(command))) if command.ends_with('!') => {
                    let next = tick_after(Instant::now()).min(timer.deadline());
                    timer.as_mut().reset(next);
                }
                Some(Ok(_)) => {}
                _ => return,
            },
            () = &mut timer => {
                let now = Instant::now();
                TICKS.fetch_add(1, Ordering::Relaxed);
                ON_SCHEDULE.fetch_add((now - timer.deadline() <= Tick::LENGTH / 2).into(), Ordering::Relaxed);
                if socket.send(Message::Text(frame.clone())).await.is_err() {
                    return;
                }
                owed_at += gap;
                timer.as_mut().reset(tick_after(owed_at.max(now)));
            }
        }
    }
}
