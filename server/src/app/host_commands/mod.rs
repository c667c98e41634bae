//! What a host does from the command line, beside a running server or on a stopped one's database.

mod listing;
mod tournament;

use std::error::Error;
use std::io::{self, IsTerminal, Write};
use std::str::FromStr;
use std::time::Duration;

use clap::{Args, Subcommand};
use jiff::Timestamp;
use tiltyard_games::Catalog;
use tiltyard_protocol::text::{self, CHAT_LENGTH};
use tiltyard_protocol::{MatchId, Name, TournamentId};
use tokio::time::{sleep, timeout};

use self::tournament::TournamentCommand;
use crate::accounts::players::{self, PlayerRow};
use crate::accounts::{password, reserved};
use crate::archive::erasure;
use crate::base::entropy::random_bytes;
use crate::base::settings::{Settings, line};
use crate::db::Store;
use crate::features::HOOKS;
use crate::features::moderation::actions::{self, Action, HOST};
use crate::features::moderation::orders::{self, Order, PlayerOrder, end_of};
use crate::features::moderation::reports;
use crate::features::tournaments::making::Plan;
use crate::features::tournaments::queries as tournaments;

/// How long a running server has to take an order up.
const TIMEOUT: Duration = Duration::from_secs(5);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Subcommand)]
pub(crate) enum HostCommand {
    /// List the players, the last seen first
    Players {
        #[arg(long)]
        json: bool,
    },
    /// Show, kick, ban, mute, promote, rename, reset or delete a player
    Player {
        #[command(subcommand)]
        command: PlayerCommand,
        #[command(flatten)]
        why: Why,
    },
    /// Delete a replay
    Remove {
        /// Its id, or its link
        #[arg(value_parser = id_in::<MatchId>)]
        id: MatchId,
        #[command(flatten)]
        why: Why,
    },
    /// Make a tournament, or list them
    #[command(subcommand)]
    Tournament(TournamentCommand),
    /// End a tournament, and take it off the lists and profiles
    Cancel {
        /// Its id, or its link
        #[arg(value_parser = id_in::<TournamentId>)]
        id: TournamentId,
        #[command(flatten)]
        why: Why,
    },
    /// Tell everyone who is online
    Announce {
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Let the running matches end, start no new ones, and stop the server
    Drain {
        #[command(flatten)]
        why: Why,
    },
    /// List the players' open reports, with the chat that led to each
    Reports {
        /// List the dismissed ones instead
        #[arg(long)]
        dismissed: bool,
        #[arg(long)]
        json: bool,
    },
    /// Close a report
    Dismiss {
        /// Its number, as `reports` gives it
        report: i64,
        #[command(flatten)]
        why: Why,
    },
    /// List what hosts and moderators have done
    Actions {
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub(crate) struct Why {
    /// For the record. A player who is kicked, banned or muted is told it
    #[arg(long, global = true, value_name = "TEXT", value_parser = line::<CHAT_LENGTH>)]
    reason: Option<String>,
}

#[derive(Args)]
pub(crate) struct Term {
    /// How long, such as 30m, 2h or 7d [default: until it is lifted]
    #[arg(long = "for", value_name = "TIME", value_parser = end_of)]
    until: Option<Timestamp>,
}

#[derive(Subcommand)]
pub(crate) enum PlayerCommand {
    /// Show a player's state and history, and who else plays from that address
    Show { name: String },
    /// Close a player's connection. They may come back
    Kick { name: String },
    /// Keep a player out and off the boards. They forfeit a running match
    Ban {
        name: String,
        #[command(flatten)]
        term: Term,
        /// Also refuse new names from the player's address, for that time or else for 7 days
        #[arg(long)]
        address: bool,
    },
    /// Lift a ban, and its hold on an address
    Unban { name: String },
    /// Keep a player from chatting
    Mute {
        name: String,
        #[command(flatten)]
        term: Term,
    },
    /// Lift a mute
    Unmute { name: String },
    /// Make a player a moderator, who reads reports and can mute, kick and ban
    Promote { name: String },
    /// Make a moderator a player again
    Demote { name: String },
    /// Take the mark of a program off a player
    Person { name: String },
    /// Remove a player for good. Replays with other players stay, without the name
    Delete { name: String },
    /// Take a player's village down. Mute the player too, to keep it down
    Unpublish { name: String },
    /// Give a player another name. The old one stays reserved
    Rename { name: String, new: Name },
    /// End all of a player's tokens and keys, and print a new password
    Reset { name: String },
}

fn id_in<T: FromStr>(typed: &str) -> std::result::Result<T, T::Err> {
    let path = typed.trim().split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    path.rsplit('/').next().unwrap_or(path).parse()
}

pub(crate) async fn run(
    settings: &Settings,
    catalog: &Catalog,
    command: HostCommand,
) -> Result<()> {
    let database = &settings.database;
    let unusable = |error| format!("cannot use the database {database}: {error}");
    let tell = |news| eprintln!("tiltyard-server: {news}");
    let (store, is_served) = super::store::attach(database, tell).await.map_err(unusable)?;
    let answer = Host { store: &store, settings, catalog, is_served }.obey(command).await;
    let closed = store.close().await;
    match writeln!(io::stdout(), "{}", answer?) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(closed?),
    }
}

struct Host<'a> {
    store: &'a Store,
    settings: &'a Settings,
    catalog: &'a Catalog,
    is_served: bool,
}

impl Host<'_> {
    async fn obey(&self, command: HostCommand) -> Result<String> {
        let (order, reason) = match command {
            HostCommand::Players { json } => {
                return Ok(listing::players(
                    players::all(self.store, None).await?,
                    self.is_served,
                    json,
                )?);
            }
            HostCommand::Actions { json } => {
                return Ok(listing::actions(&actions::all(self.store).await?, json)?);
            }
            HostCommand::Reports { dismissed, json } => {
                let (mut found, is_online) =
                    (Vec::new(), |it: &PlayerRow| it.online && self.is_served);
                for id in reports::ids(self.store, !dismissed, None).await? {
                    found.extend(reports::find(self.store, id, is_online).await?);
                }
                return Ok(listing::reports(&found, json)?);
            }
            HostCommand::Dismiss { report, why } => {
                let missing = || format!("there is no report {report}. `reports` lists them");
                let player = reports::subject(self.store, report).await?.ok_or_else(missing)?;
                (Order::About(player, PlayerOrder::Dismiss { report }), why.reason)
            }
            HostCommand::Player { command, why } => return self.player(command, why.reason).await,
            HostCommand::Tournament(command) => return self.tournament(command).await,
            HostCommand::Remove { id, why } => (Order::Remove(id), why.reason),
            HostCommand::Announce { text } => {
                (Order::Announce(line::<CHAT_LENGTH>(&text.join(" "))?), None)
            }
            HostCommand::Cancel { id, why } => (Order::Cancel(id), why.reason),
            HostCommand::Drain { why } => (Order::Drain, why.reason),
        };
        Ok(format!("Done: {}", self.act(order, reason).await?))
    }

    async fn tournament(&self, command: TournamentCommand) -> Result<String> {
        let rows = match command {
            TournamentCommand::List => tournaments::list(self.store, 0).await?,
            TournamentCommand::Create(flags) => {
                let (request, id) = (flags.request(self.catalog)?, TournamentId::generate());
                let plan = Plan::of(&request, id, None, self.store, self.catalog).await?;
                self.act(Order::Schedule(plan.into()), None).await?;
                Vec::from_iter(tournaments::with_entrants(self.store, id, 0).await?)
            }
        };
        let home = self.settings.address();
        let all = rows.iter().map(|row| tournament::describe(&row.summarise(0), &home));
        Ok(all.reduce(|all, next| all + "\n" + &next).unwrap_or("No tournament is open.".into()))
    }

    async fn named(&self, name: &str) -> Result<PlayerRow> {
        let nobody = || format!("no player is named {}. `players` lists them", text::excerpt(name));
        Ok(players::named(self.store, &Name::key_of(name)).await?.ok_or_else(nobody)?)
    }

    async fn player(&self, command: PlayerCommand, reason: Option<String>) -> Result<String> {
        use PlayerCommand::*;
        let mut last_lines = String::new();
        let (name, order) = match command {
            Show { name } => {
                return Ok(
                    listing::player(self.store, self.named(&name).await?, self.is_served).await?
                );
            }
            Kick { name } => (name, PlayerOrder::Kick),
            Ban { name, term, address } => (name, PlayerOrder::Ban { until: term.until, address }),
            Unban { name } => (name, PlayerOrder::Unban),
            Mute { name, term } => (name, PlayerOrder::Mute { until: term.until }),
            Unmute { name } => (name, PlayerOrder::Unmute),
            Promote { name } => (name, PlayerOrder::Promote),
            Demote { name } => (name, PlayerOrder::Demote),
            Person { name } => (name, PlayerOrder::Person),
            Delete { name } => (name, PlayerOrder::Delete),
            Unpublish { name } => (name, PlayerOrder::Unpublish),
            Rename { name, new } => {
                reserved::check(&new)?;
                (name, PlayerOrder::Rename(new))
            }
            Reset { name } => {
                let password = hex::encode(random_bytes::<8>());
                last_lines = format!("\nThe new password is:\n{password}");
                (
                    name,
                    PlayerOrder::Reset {
                        password_hash: password::hash(&password).map_err(|e| e.to_string())?,
                    },
                )
            }
        };
        let (player, deletes) =
            (self.named(&name).await?.player, matches!(order, PlayerOrder::Delete));
        if deletes {
            confirm(&format!("Delete {}, for good?", player.name))?;
        }
        let action = self.act(Order::About(player.id, order), reason).await?;
        if deletes {
            erasure::erase(self.store, HOOKS).await?;
        }
        Ok(format!("Done: {action}{last_lines}"))
    }

    /// Returns once a running server has carried it out.
    async fn act(&self, order: Order, reason: Option<String>) -> Result<Action> {
        let is_served = self.is_served;
        if !is_served
            && matches!(
                order,
                Order::About(_, PlayerOrder::Kick) | Order::Announce(_) | Order::Drain
            )
        {
            return Err(format!("no server is running on {}", self.settings.database).into());
        }
        let user =
            ["SUDO_USER", "USER", "USERNAME"].into_iter().find_map(|it| std::env::var(it).ok());
        let actor = format!("{HOST} {}", text::excerpt(&user.unwrap_or_default()));
        let action = orders::act(self.store, actor.trim_end().into(), order, reason).await??;
        let waiting = async {
            loop {
                match actions::is_pending(self.store, action.id).await? {
                    None => return Err(format!("{} is not online", action.subject).into()),
                    Some(true) if is_served => sleep(Duration::from_millis(20)).await,
                    Some(_) => return Result::Ok(()),
                }
            }
        };
        timeout(TIMEOUT, waiting).await.unwrap_or_else(|_| {
            eprintln!("tiltyard-server: it is on record, but the server has not taken it up yet");
            Ok(())
        })?;
        Ok(action)
    }
}

/// Only someone at a terminal is asked.
fn confirm(question: &str) -> Result<()> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(());
    }
    eprint!("{question} [y/N] ");
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err("nothing was deleted".into()),
    }
}
