//! A slow line on loopback: a proxy that holds bytes back, and keeps their order as TCP does.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;
use tiltyard_games::Dice;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

/// What one packet carries.
const SEGMENT: usize = 1460;

#[derive(Clone)]
pub(crate) struct Line {
    round_trip: Duration,
    /// Each way takes half of the round trip, give or take this share of it.
    jitter_percent: i32,
    time_per_byte: Duration,
    /// To the server, and from it. Every connection shares them.
    ways: Arc<[Mutex<Way>; 2]>,
}

#[derive(Default)]
struct Way {
    busy_until: Option<Instant>,
    delivered: usize,
}

impl Line {
    pub(crate) fn jittery(round_trip: Duration) -> Self {
        Self { round_trip, jitter_percent: 25, time_per_byte: Duration::ZERO, ways: Arc::default() }
    }

    pub(crate) fn narrow(round_trip: Duration, bits_per_second: u32) -> Self {
        let time_per_byte = Duration::from_secs(8) / bits_per_second;
        Self { round_trip, jitter_percent: 0, time_per_byte, ways: Arc::default() }
    }

    /// The bytes that have reached the server, and those that have come from it.
    pub(crate) fn delivered(&self) -> [usize; 2] {
        self.ways.each_ref().map(|way| way.lock().delivered)
    }

    /// Gives the address that leads to `server`.
    pub(crate) async fn open(&self, server: SocketAddr) -> Result<SocketAddr> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let (address, line) = (listener.local_addr()?, self.clone());
        tokio::spawn(async move {
            for seed in 0_u128.. {
                let (near, far) = (listener.accept().await?.0, TcpStream::connect(server).await?);
                [&near, &far].iter().try_for_each(|stream| stream.set_nodelay(true))?;
                let ((from_near, to_near), (from_far, to_far)) =
                    (near.into_split(), far.into_split());
                tokio::spawn(line.clone().carry(0, from_near, to_far, seed));
                tokio::spawn(line.clone().carry(1, from_far, to_near, seed));
            }
            anyhow::Ok(())
        });
        Ok(address)
    }

    async fn carry(self, way: u8, mut from: OwnedReadHalf, mut to: OwnedWriteHalf, seed: u128) {
        let Self { round_trip, jitter_percent, time_per_byte, .. } = self;
        let (mut dice, way) = (Dice::new(seed.into(), way), &self.ways[usize::from(way)]);
        let (sender, mut on_the_way) = mpsc::channel(1024);
        let reading = async move {
            // TCP's handshake.
            sleep_until(Instant::now() + round_trip).await;
            let mut buffer = vec![0; if time_per_byte.is_zero() { 8192 } else { SEGMENT }];
            while let Ok(count @ 1..) = from.read(&mut buffer).await {
                let sent = {
                    let (busy_until, now) = (&mut way.lock().busy_until, Instant::now());
                    let start = busy_until.unwrap_or(now).max(now);
                    *busy_until.insert(start + time_per_byte * count as u32)
                };
                let percent = dice.roll(100 - jitter_percent..=100 + jitter_percent).unsigned_abs();
                let due = sent + round_trip / 2 * percent / 100;
                sender.send((due, buffer[..count].to_vec())).await.ok()?;
            }
            Some(())
        };
        let writing = async move {
            while let Some((due, bytes)) = on_the_way.recv().await {
                // A timer would round no wait up to a millisecond.
                if due > Instant::now() {
                    sleep_until(due).await;
                }
                to.write_all(&bytes).await.ok()?;
                way.lock().delivered += bytes.len();
            }
            Some(())
        };
        tokio::join!(reading, writing);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn connections_pay_for_a_handshake_and_share_the_bandwidth() -> Result<()> {
        let server = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let line = Line::narrow(Duration::from_millis(100), 800_000);
        let (near, start) = (line.open(server.local_addr()?).await?, Instant::now());
        let upload = async || {
            TcpStream::connect(near).await?.write_all(&[0; 10_000]).await?;
            server.accept().await?.0.read_to_end(&mut Vec::new()).await
        };
        tokio::try_join!(upload(), upload())?;
        assert!(start.elapsed() >= Duration::from_millis(100 + 50 + 2 * 100));
        assert_eq!(line.delivered(), [20_000, 0]);
        Ok(())
    }
}
