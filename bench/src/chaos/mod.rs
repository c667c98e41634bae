//! Breaks the server again and again under live matches, and holds it to what its clients saw.

mod events;
#[cfg(unix)]
mod faults;
mod player;
mod witness;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tiltyard_games::{Catalog, Dice, Mode};
use tiltyard_protocol::TICK_RATE;
use tiltyard_tests::Server;
use tokio::task::JoinSet;
use tokio::time::sleep;

use self::events::Events;
use self::player::Player;
use self::witness::Witness;
use crate::machine::Machine;
use crate::targets::Targets;
use crate::tournament;

/// Real-time matches count to 3 before going on, so some lives must be longer than that.
const LONGEST_LIFE_MS: u32 = 6000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// One server is only ever killed. Several need PostgreSQL and NATS installed, and get every kind of fault
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=5))]
    nodes: u8,
    #[arg(long, alias = "kills", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=1000))]
    faults: u32,
    /// Three in ten are in their mode's tournament, if it can have one, and the last 12 in a knockout or
    /// a round robin. The others queue
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u16).range(40..=2000))]
    players: u16,
    /// With several nodes, deal this fault alone
    #[cfg(unix)]
    #[arg(long)]
    only: Option<faults::Fault>,
    /// It decides the faults
    #[arg(long, default_value_t = 7)]
    seed: u64,
    /// Check nothing that depends on the machine's speed
    #[arg(long)]
    untimed: bool,
}

/// The players, at play.
struct Stage {
    witness: Arc<Mutex<Witness>>,
    players: JoinSet<()>,
    tournaments: Vec<(Mode, Value)>,
    events: Events,
}

pub(crate) async fn run(args: &Args, targets: &mut Targets) -> Result<()> {
    let machine = if args.nodes == 1 { Machine::shared() } else { Machine::for_nodes() }?;
    let new_server = || {
        let mut server = machine.tiltyard()?;
        // A player who picks commands at random may take long to find one that is accepted.
        server.command.push("--show-up-seconds=600".into());
        anyhow::Ok(server)
    };
    #[cfg(unix)]
    if args.nodes > 1 {
        use tiltyard_tests::{Cluster, Services};
        let nodes = (0..args.nodes).map(|_| new_server()).collect::<Result<_>>()?;
        let cluster = Cluster::start(Services::start(true)?, nodes, true).await?;
        return faults::run(cluster, args, targets).await;
    }
    let mut server = new_server()?;
    server.start().await?;
    let stage = Stage::set(std::slice::from_ref(&server), args).await?;
    let (mut dice, mut running) = (Dice::new(u128::from(args.seed).into(), 0), 0.0);
    for kill in 1..=args.faults {
        sleep(Duration::from_millis(dice.below(LONGEST_LIFE_MS).into())).await;
        running += server.web().metric("matches").await?;
        server.kill();
        server.start().await?;
        if kill % 10 == 0 {
            eprintln!("{kill} kills, {} matches seen", stage.witness.lock().matches.len());
        }
    }
    stage.close(&server, running, args, targets).await
}

impl Stage {
    async fn set(servers: &[Server], args: &Args) -> Result<Self> {
        let (witness, players) = (Arc::default(), JoinSet::new());
        let (server, tournaments, events) = (&servers[0], Vec::new(), Events::default());
        let mut stage = Self { witness, players, tournaments, events };
        let mut modes = Catalog::default().modes().to_vec();
        modes.retain(|mode| mode.listing().has_queue());
        for (number, mode) in modes.iter().enumerate().filter(|(_, mode)| mode.is_versus()) {
            let mut maker = server.player(&format!("Maker{number}")).await?;
            let id = tournament::create(&mut maker, *mode, 0.0).await?["id"].take();
            stage.tournaments.push((*mode, id));
        }
        for (number, mode) in (0..args.players.into()).zip(modes.into_iter().cycle()) {
            let mut peer = server.player(&format!("P{number}")).await?;
            let rostered = events::mode_of(number, args.players.into())?;
            let own = stage.tournaments.iter().find(|(of, _)| of.name() == mode.name());
            let own = own.filter(|_| 10 * number < 3 * usize::from(args.players));
            if let Some((_, id)) = own {
                peer.send(json!({ "type": "enter", "tournament": id })).await?;
                peer.ask(json!({ "type": "follow_hall" }), "hall").await?;
            }
            let player = Player {
                number,
                token: peer.welcome["token"].take(),
                mode: rostered.unwrap_or(mode),
                is_entrant: own.is_some() || rostered.is_some(),
                beats_to_resign: if rostered.is_some() { 30 } else { 200 },
                dice: Dice::new((number as u128).into(), 0),
                playing: None,
                seq: 0,
            };
            let (witness, addresses) =
                (stage.witness.clone(), Vec::from_iter(servers.iter().map(|it| it.address)));
            stage.players.spawn(async move { player.run(&addresses, &witness).await });
        }
        stage.events = Events::make(server, args.players.into()).await?;
        Ok(stage)
    }

    /// `running` is the sum of the matches that each fault found.
    async fn close(
        mut self,
        server: &Server,
        running: f64,
        args: &Args,
        targets: &mut Targets,
    ) -> Result<()> {
        self.witness.lock().closing = true;
        let leaving = async {
            while let Some(left) = self.players.join_next().await {
                left?;
            }
            anyhow::Ok(())
        };
        tokio::time::timeout(Duration::from_secs(180), leaving).await.unwrap_or(Ok(()))?;
        let stuck = self.players.len();
        targets.check("players who could not leave", stuck, "0", stuck == 0);
        self.players.abort_all();
        let mut witness = std::mem::take(&mut *self.witness.lock());
        witness::audit(server, args.players.into(), &mut witness).await?;
        for (mode, id) in &self.tournaments {
            tournament::audit(server, *mode, id, targets).await?;
        }
        self.events.audit(server, targets).await?;
        let Witness { matches, resumptions, furthest_back: back, losses, .. } = witness;
        println!(
            "{} faults under {:.0} matches on average: {} matches in all, {resumptions} returns to a seat",
            args.faults,
            running / f64::from(args.faults),
            matches.len()
        );
        for (what, count) in losses {
            targets.check(what, count, "0", count == 0);
        }
        if !args.untimed {
            targets.check("the most ticks rewound", back, "at most 20", back <= TICK_RATE.into());
        }
        Ok(())
    }
}
