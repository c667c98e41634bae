//! The floor: the least that can read the load's commands and send it Tiltyard's bytes.
//!
//! One thread wakes once a tick. It asks which sockets have something, reads each of those once, and
//! makes one write to each that is owed anything. It has no runtime, rules, parser or store.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use mio::{Events, Interest, Poll, Token};
use tiltyard_protocol::Tick;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use crate::load::tape;

static TICKS: AtomicUsize = AtomicUsize::new(0);
static ON_SCHEDULE: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, clap::Args)]
pub(crate) struct Args {
    #[arg(long)]
    listen: SocketAddr,
    /// Given to every server that is measured; the floor stores nothing
    #[arg(long)]
    database: Option<String>,
}

struct Client {
    stream: mio::net::TcpStream,
    /// On the tape, at the floor's first tick.
    start: usize,
    /// The `seq` to answer, or 0.
    ack: u8,
}

pub(crate) fn serve(args: &Args) -> Result<()> {
    let tape = tape::record()?;
    let sizes: Vec<_> = tape.iter().map(|moment| moment.bytes as u16).collect();
    let listener = TcpListener::bind(args.listen)?;
    println!("listening on {}", listener.local_addr()?);
    let (arrived, arrivals) = mpsc::channel();
    std::thread::spawn(move || {
        let greeted = listener.incoming().flatten().filter_map(|stream| greet(stream).ok()?);
        greeted.into_iter().try_for_each(|client| arrived.send(client))
    });
    let (mut poll, mut events) = (Poll::new()?, Events::with_capacity(1 << 15));
    let (mut clients, mut due, mut buffer) = (Vec::new(), Instant::now(), [0; 4096]);
    for tick in 0.. {
        for (stream, number) in arrivals.try_iter() {
            let mut stream = mio::net::TcpStream::from_std(stream);
            poll.registry().register(&mut stream, Token(clients.len()), Interest::READABLE)?;
            clients.push(Client { stream, start: tape::start_of(number, &tape), ack: 0 });
        }
        due += Tick::LENGTH;
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        poll.poll(&mut events, Some(Duration::ZERO))?;
        for event in &events {
            let client = &mut clients[event.token().0];
            let count = client.stream.read(&mut buffer).unwrap_or(0);
            // Each command is one short masked frame, whose first byte is its `seq`.
            let mut rest = &buffer[..count];
            while let &[_, length, mask, _, _, _, first, ..] = rest {
                client.ack = first ^ mask;
                rest = rest.get(6 + usize::from(length & 0x7f)..).unwrap_or_default();
            }
        }
        for client in &mut clients {
            let place = (client.start + tick) % sizes.len();
            if sizes[place] > 0 || client.ack > 0 {
                client.send(place as u16, sizes[place], &mut buffer);
            }
        }
        TICKS.fetch_add(clients.len() / 2, Ordering::Relaxed);
        if due.elapsed() <= Tick::LENGTH / 2 {
            ON_SCHEDULE.fetch_add(clients.len() / 2, Ordering::Relaxed);
        }
    }
    Ok(())
}

impl Client {
    /// The place on the tape and the ack, and then as many bytes as Tiltyard's messages have.
    fn send(&mut self, place: u16, size: u16, buffer: &mut [u8]) {
        let (length, [low, high]) = (size + 3, place.to_le_bytes());
        let ([long, short], ack) = (length.to_be_bytes(), std::mem::take(&mut self.ack));
        let head = match length {
            ..126 => &[0x82, short, low, high, ack][..],
            _ => &[0x82, 126, long, short, low, high, ack],
        };
        buffer[..head.len()].copy_from_slice(head);
        // A client that loses part of a message drops out, which fails the run.
        let _ = self.stream.write(&buffer[..head.len() + usize::from(size)]);
    }
}

/// Answers `/metrics`, or upgrades a request whose path is the number of its match.
fn greet(mut stream: TcpStream) -> Result<Option<(TcpStream, usize)>> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let key = head.iter().find_map(|line| line.strip_prefix("Sec-WebSocket-Key: "));
    let Some(key) = key else {
        let [all, on_schedule] = [&TICKS, &ON_SCHEDULE].map(|count| count.load(Ordering::Relaxed));
        let name = "tiltyard_tick_lateness_seconds";
        let body = format!("{name}_count {all}\n{name}_bucket{{le=\"0.025\"}} {on_schedule}\n");
        write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}")?;
        return Ok(None);
    };
    let number = head[0].split([' ', '/']).nth(2).context("no path")?.parse()?;
    let accept = derive_accept_key(key.as_bytes());
    let answer = format!(
        "HTTP/1.1 101 \r\nconnection: upgrade\r\nupgrade: websocket\r\nsec-websocket-accept: {accept}\r\n\r\n"
    );
    stream.write_all(answer.as_bytes())?;
    stream.set_nodelay(true)?;
    stream.set_nonblocking(true)?;
    Ok(Some((stream, number)))
}
