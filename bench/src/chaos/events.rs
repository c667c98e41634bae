//! The host's tournaments: a knockout, a round robin, and short ones that end and repeat under the faults.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use serde_json::from_value;
use tiltyard_games::{Catalog, Mode};
use tiltyard_protocol::http::ReplaySummary;
use tiltyard_protocol::tournament::{PairingState, Tournament, TournamentState, Tournaments};
use tiltyard_tests::Server;
use tokio::process::Command;

use crate::targets::Targets;

/// Each with its mode, and its players counted back from the last. Both numbers are odd.
const DRAWS: [(&str, &str, Range<usize>); 2] =
    [("knockout", "arena/tactical", 0..7), ("round_robin", "arena/feint", 7..12)];
/// They start 5 s apart.
const REPEATING: u32 = 12;

/// The tournaments' ids.
#[derive(Default)]
pub(super) struct Events {
    draws: Vec<String>,
    repeating: Vec<String>,
}

/// What a player plays, if on a roster.
pub(super) fn mode_of(number: usize, players: usize) -> Result<Option<Mode>> {
    let draw = DRAWS.into_iter().find(|(.., roster)| roster.contains(&(players - 1 - number)));
    Ok(draw.map(|(_, mode, _)| Catalog::default().named(mode)).transpose()?)
}

async fn create(server: &Server, flags: String) -> Result<String> {
    let mut command = Command::from(server.program());
    let made = command.args(["tournament", "create"]).args(flags.split(' ')).output().await?;
    ensure!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr));
    Ok(String::from_utf8(made.stdout)?.trim().rsplit('/').next().context("a link")?.into())
}

async fn fetch(server: &Server, id: &str) -> Result<Tournament> {
    Ok(from_value(server.web().json(&format!("/api/v1/tournaments/{id}")).await?)?)
}

impl Events {
    pub(super) async fn make(server: &Server, players: usize) -> Result<Self> {
        let mut events = Self::default();
        for number in 0..REPEATING {
            let when = format!("--minutes 0.05 --starts-in-minutes {}", f64::from(number) / 12.0);
            let flags = format!("--name Daily{number} --mode feint --repeat daily {when}");
            events.repeating.push(create(server, flags).await?);
        }
        for (format, mode, roster) in DRAWS {
            let roster = Vec::from_iter(roster.map(|back| format!("P{}", players - 1 - back)));
            let roster = roster.join(",");
            let flags = format!("--name Draw --mode {mode} --format {format} --roster {roster}");
            events.draws.push(create(server, flags).await?);
        }
        Ok(events)
    }

    /// Nobody may be playing.
    pub(super) async fn audit(&self, server: &Server, targets: &mut Targets) -> Result<()> {
        for id in &self.draws {
            let export = format!("/api/v1/replays.ndjson?tournament={id}");
            let replays = server.web().text(&export).await?;
            let replays =
                replays.lines().map(serde_json::from_str).collect::<Result<Vec<_>, _>>()?;
            let about = fetch(server, id).await?;
            let (wrong, format) = (disagreements(&about, &replays), about.format.title());
            let what = format!("{format}: wrong pairings after {} matches", replays.len());
            targets.check(&what, wrong, "0", wrong == 0 && !replays.is_empty());
        }
        let all: Tournaments = from_value(server.web().json("/api/v1/tournaments").await?)?;
        let (mut wrong, mut ended) = (0, 0);
        for id in &self.repeating {
            let first = fetch(server, id).await?;
            let open = all.tournaments.iter().filter(|it| it.state != TournamentState::Ended);
            wrong += usize::from(open.filter(|it| it.name == first.name).count() != 1);
            ended += usize::from(first.next.is_some());
        }
        let what = format!("of {ended} repeats, those not made just once");
        targets.check(&what, wrong, "0", wrong == 0 && ended > 0);
        Ok(())
    }
}

/// Pairings whose result is not their last replay's, and entrants whose count of matches is not that
/// of their replays, as it would not be if a pairing were played twice.
fn disagreements(about: &Tournament, replays: &[ReplaySummary]) -> usize {
    let replays_of = |name: &str| {
        replays.iter().filter(|it| it.players.iter().any(|own| own.name == name)).count()
    };
    let miscounted = about.standings.iter().filter(|it| replays_of(&it.name) != it.played as usize);
    let played = about.pairings.iter().filter(|it| it.state == PairingState::Played);
    let wrong = played.filter(|pairing| {
        let is_last = |it: &&ReplaySummary| Some(it.id) == pairing.match_id;
        replays.iter().find(is_last).is_none_or(|ReplaySummary { players, outcome, .. }| {
            let winner = players.iter().find(|it| outcome.winners.contains(&it.seat));
            winner.is_some_and(|it| pairing.side_of(&it.name) != pairing.winner)
        })
    });
    miscounted.count() + wrong.count()
}
