//! What visitors over SSH cost a server on one core, under the default limits.

mod crowd;
mod hogs;
mod player;

use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::Result;
use tiltyard_tests::{Server, TIMEOUT};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use self::crowd::{Crowd, Sample};
use self::hogs::Hog;
use self::player::Game;
use crate::load::{Kind, Load};
use crate::machine::{Machine, resident_kib};
use crate::screen::{Screen, Way};
use crate::targets::Targets;

/// The default of `--screens`.
const SCREENS: u32 = 1000;
const ORDINARY_DUELS: usize = 100;
const HOGS_OF_A_KIND: usize = 10;
const ARRIVING: Duration = Duration::from_secs(15);
/// For the last to come to pick, and be counted down.
const SETTLING: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The parts to run
    #[arg(default_values = ["duels", "sieges", "hogs", "full"])]
    parts: Vec<Part>,
    #[arg(long, default_value_t = 250, value_parser = clap::value_parser!(u32).range(2..SCREENS.into()))]
    visitors: u32,
    /// How long a crowd is measured for
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u64).range(3..=600))]
    seconds: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// Visitors in tactical duels
    Duels,
    /// The same in sieges for two
    Sieges,
    /// Visitors in duels, beside slow readers, floods of keys and huge windows
    Hogs,
    /// Ordinary matches, while the screens fill up
    Full,
}

struct Bench<'a> {
    machine: Machine,
    args: &'a Args,
    time: Duration,
    targets: &'a mut Targets,
}

pub(crate) async fn run(args: &Args, targets: &mut Targets) -> Result<()> {
    let time = Duration::from_secs(args.seconds);
    let mut bench = Bench { machine: Machine::divided()?, args, time, targets };
    for part in &args.parts {
        match part {
            Part::Duels => bench.crowds(Game::Duel).await?,
            Part::Sieges => bench.crowds(Game::Siege).await?,
            Part::Hogs => bench.hogs().await?,
            Part::Full => bench.full().await?,
        }
    }
    Ok(())
}

impl Bench<'_> {
    async fn server(&self) -> Result<(Server, Way)> {
        let mut server = self.machine.tiltyard_as_shipped()?;
        server.command.push("--ssh=127.0.0.1:0".into());
        server.start().await?;
        let way = Way::Ssh(server.ssh_address()?);
        Ok((server, way))
    }

    async fn gather(&self, way: &Way, game: Game) -> Crowd {
        let mut crowd = Crowd::default();
        crowd.grow(way, game, self.args.visitors, ARRIVING).await;
        sleep(SETTLING).await;
        crowd
    }

    fn check_p99(&mut self, what: &str, Sample { p99, failed, .. }: Sample) {
        let (what, met) =
            (format!("{what}: key to screen at p99, in ms"), p99 < 100.0 && failed == 0);
        self.targets.check(&what, format!("{p99:.0}"), "under 100, and none failed", met);
    }

    async fn crowds(&mut self, game: Game) -> Result<()> {
        let (server, way) = self.server().await?;
        let empty = resident_kib(server.pid())?;
        let sample = self.gather(&way, game).await.measure(&server, self.time).await?;
        let each = (sample.resident_kib - empty) * 1.024 / f64::from(self.args.visitors);
        println!("{game:?}: {each:.0} kB, {sample}");
        if let Game::Duel = game {
            self.check_p99("duels", sample);
            self.targets.check(
                "a visitor's memory, in kB",
                format!("{each:.0}"),
                "under 1000",
                each < 1000.0,
            );
        }
        Ok(())
    }

    async fn hogs(&mut self) -> Result<()> {
        let (server, way) = self.server().await?;
        let mut crowd = self.gather(&way, Game::Duel).await;
        let address = server.ssh_address()?;
        let rounds = Hog::ALL.map(|hog| vec![hog]).into_iter().chain([Hog::ALL.into()]);
        for (round, kinds) in rounds.enumerate() {
            let each = (0..).zip(kinds.repeat(HOGS_OF_A_KIND));
            let mut hogs: JoinSet<_> =
                each.map(|(n, hog)| hog.run(address, format!("Hog{round}n{n}"))).collect();
            let sample = crowd.measure(&server, self.time / 3).await?;
            // One that has stopped would make the figures look better than they are.
            hogs.try_join_next().transpose()?.transpose()?;
            println!("{kinds:?}: {sample}");
            self.check_p99(&format!("{kinds:?}"), sample);
        }
        Ok(())
    }

    async fn full(&mut self) -> Result<()> {
        let (server, way) = self.server().await?;
        let (mut load, mut crowd) = (Load::new(&server, Kind::Duels), Crowd::default());
        load.grow_to(ORDINARY_DUELS).await?;
        let (some, time) = (self.args.visitors, self.time / 3);
        for (visitors, more) in [(0, 0), (some, some), (SCREENS, SCREENS - some)] {
            crowd.grow(&way, Game::Duel, more, ARRIVING).await;
            sleep(SETTLING).await;
            let (matches, sample) = tokio::try_join!(
                load.measure(&server, time.as_secs()),
                crowd.measure(&server, time)
            )?;
            println!("Beside {visitors} visitors: {matches}");
            if visitors > 0 {
                println!("  and they: {sample}");
            }
            self.targets.check(
                &format!("beside {visitors} visitors: ticks under 25 ms late, in %"),
                format!("{:.1}", 100.0 * matches.on_schedule),
                "at least 95, with p99 under 100 ms",
                matches.keeps_up() && sample.failed == 0,
            );
        }
        // A refusal makes `ssh` exit with 1. A broken connection would give 255.
        let mut next = Screen::start(&way, Ipv4Addr::LOCALHOST, "Next")?;
        let refused = timeout(TIMEOUT, next.child.wait())
            .await
            .is_ok_and(|exit| exit.is_ok_and(|it| it.code() == Some(1)));
        self.targets.check("the next visitor is refused", refused, "true", refused);
        Ok(())
    }
}
