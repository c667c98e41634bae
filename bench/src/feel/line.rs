//! A slow line on loopback: a proxy that holds bytes back, and keeps their order as TCP does.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::Result;
use tiltyard_games::Dice;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

/// Each way takes half of the round trip, give or take this share of it.
const JITTER_PERCENT: i32 = 25;

/// Gives the address that leads to `server`.
pub(super) async fn open(server: SocketAddr, round_trip: Duration) -> Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    tokio::spawn(async move {
        for seed in 0_u128.. {
            let (near, far) = (listener.accept().await?.0, TcpStream::connect(server).await?);
            [&near, &far].iter().try_for_each(|stream| stream.set_nodelay(true))?;
            let ((from_near, to_near), (from_far, to_far)) = (near.into_split(), far.into_split());
            tokio::spawn(carry(from_near, to_far, round_trip / 2, Dice::new(seed.into(), 0)));
            tokio::spawn(carry(from_far, to_near, round_trip / 2, Dice::new(seed.into(), 1)));
        }
        anyhow::Ok(())
    });
    Ok(address)
}

async fn carry(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, delay: Duration, mut dice: Dice) {
    let (sender, mut on_the_way) = mpsc::channel(1024);
    let reading = async move {
        let mut buffer = [0; 8192];
        while let Ok(count @ 1..) = from.read(&mut buffer).await {
            let percent = dice.roll(100 - JITTER_PERCENT..=100 + JITTER_PERCENT).unsigned_abs();
            let due = Instant::now() + delay * percent / 100;
            sender.send((due, buffer[..count].to_vec())).await.ok()?;
        }
        Some(())
    };
    let writing = async move {
        while let Some((due, bytes)) = on_the_way.recv().await {
            // A timer would round it up to a millisecond.
            if !delay.is_zero() {
                sleep_until(due).await;
            }
            to.write_all(&bytes).await.ok()?;
        }
        Some(())
    };
    tokio::join!(reading, writing);
}
