//! Visitors who take all that they can of the server.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::sleep;

use crate::screen::{Screen, Way};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hog {
    /// Reads a kilobyte a second of its siege.
    SlowReader,
    /// Changes the hall's chosen game as fast as its connection will take keys.
    Flood,
    /// Plays a siege.
    HugeWindow,
}

impl Hog {
    pub(super) const ALL: [Self; 3] = [Self::SlowReader, Self::Flood, Self::HugeWindow];

    /// Each kind has an address of its own, and all ask for the largest window. It returns only if
    /// it fails.
    pub(super) async fn run(self, server: SocketAddr, name: String) -> Result<()> {
        let from = Ipv4Addr::new(127, 2, 0, 1 + self as u8);
        let mut screen = Screen::open(&Way::HugeSsh(server), from, &name).await?;
        if self != Self::Flood {
            for key in "3\r\r".chars() {
                screen.press(key).await?;
            }
            screen.sees("choose your hero").await?;
            screen.press('2').await?;
        }
        let pipes = screen.child.stdin.as_mut().zip(screen.child.stdout.as_mut());
        let (keyboard, output) = pipes.context("no pipe")?;
        let pressing = async {
            let flood = "\x1b[B".repeat(1000);
            for key in "zwiatsvdjw7axsodywbakscd".bytes().cycle() {
                if self == Self::Flood {
                    keyboard.write_all(flood.as_bytes()).await?;
                } else {
                    keyboard.write_all(&[key]).await?;
                    sleep(Duration::from_millis(200)).await;
                }
            }
            Ok(())
        };
        let reading = async {
            while output.read(&mut [0; 1024]).await? > 0 {
                if self == Self::SlowReader {
                    sleep(Duration::from_secs(1)).await;
                }
            }
            bail!("the server hung up")
        };
        tokio::select! { failure = pressing => failure, failure = reading => failure }
    }
}
