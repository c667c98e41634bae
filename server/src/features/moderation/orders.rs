//! Carries out a host's or a moderator's order, and records it, in one transaction.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};
use tiltyard_games::house_bots;
use tiltyard_protocol::{MatchId, Name, PlayerId, TournamentId, text, wording};

use super::actions::{self, Action, HOLD, HOST, MODERATOR, Verb};
use super::{deletion, reports};
use crate::accounts::players::{self, PlayerRow};
use crate::accounts::{aliases, sign_ins};
use crate::archive::{replays, revisions};
use crate::db::{Db, Result, Store, query, query_as};
use crate::features::tournaments::making::Plan;
use crate::features::{HOOKS, tournaments, villages};

/// How long an address is held for a ban that has no end.
const USUAL_HOLD: SignedDuration = SignedDuration::from_hours(7 * 24);

pub(crate) enum Order {
    About(PlayerId, PlayerOrder),
    Remove(MatchId),
    Announce(String),
    Drain,
    Schedule(Box<Plan>),
    Cancel(TournamentId),
}

/// A sanction with no time lasts until it is lifted.
pub(crate) enum PlayerOrder {
    Kick,
    Ban { until: Option<Timestamp>, address: bool },
    Unban,
    Mute { until: Option<Timestamp> },
    Unmute,
    Promote,
    Demote,
    Person,
    Delete,
    Unpublish,
    Rename(Name),
    Reset { password_hash: String },
    Dismiss { report: i64 },
}

impl PlayerOrder {
    fn verb(&self) -> Verb {
        match self {
            Self::Kick => Verb::Kick,
            Self::Ban { .. } => Verb::Ban,
            Self::Unban => Verb::Unban,
            Self::Mute { .. } => Verb::Mute,
            Self::Unmute => Verb::Unmute,
            Self::Promote => Verb::Promote,
            Self::Demote => Verb::Demote,
            Self::Person => Verb::Person,
            Self::Delete => Verb::Delete,
            Self::Unpublish => Verb::Unpublish,
            Self::Rename(_) => Verb::Rename,
            Self::Reset { .. } => Verb::Reset,
            Self::Dismiss { .. } => Verb::Dismiss,
        }
    }
}

/// Why the order is refused, if it is.
async fn obstacle(
    db: &mut Db,
    row: &PlayerRow,
    order: &PlayerOrder,
    actor: &str,
) -> Result<Option<String>> {
    let player = &row.player;
    let in_force = match order {
        PlayerOrder::Ban { .. } | PlayerOrder::Unban => row.ban.as_ref().map(|_| Verb::Ban),
        PlayerOrder::Mute { .. } | PlayerOrder::Unmute => row.mute.as_ref().map(|_| Verb::Mute),
        _ => None,
    };
    let author = query_as(
        "SELECT actor FROM actions WHERE player_id = ? AND verb = ? ORDER BY id DESC LIMIT 1",
    );
    let author = author.bind(player.id).bind(in_force.map(|verb| verb.to_string()));
    let author: Option<String> = author.fetch_optional(&mut *db).await?;
    let state = match order {
        _ if player.moderator && actor.starts_with(MODERATOR) => "is a moderator. Ask the host",
        _ if author.is_some_and(|it| it.starts_with(HOST)) && !actor.starts_with(HOST) => {
            "has been dealt with by the host, and only the host can change that"
        }
        _ if house_bots::is_one(player.id) => "is a house bot",
        PlayerOrder::Ban { address: true, .. } if row.address.is_none() => "has no known address",
        PlayerOrder::Ban { address: true, .. } if is_behind_proxy(db, row).await? => {
            "came through a proxy or a relay, and holding its address would shut out every newcomer. \
             Ban without --address, and see --trusted-proxies"
        }
        PlayerOrder::Unban if row.ban.is_none() => "is not banned",
        PlayerOrder::Unmute if row.mute.is_none() => "is not muted",
        PlayerOrder::Promote if player.moderator => "is a moderator already",
        PlayerOrder::Demote if !player.moderator => "is not a moderator",
        PlayerOrder::Person if !player.program => "is not marked as a program",
        PlayerOrder::Rename(new) if new.as_str() == player.name => "has that name already",
        PlayerOrder::Rename(new) => {
            let other = players::name_like(db, new.as_str(), Some(player.id)).await?;
            return Ok(other.map(|other| format!("{new} is taken: there is a {other}")));
        }
        _ => return Ok(None),
    };
    Ok(Some(format!("{} {state}", player.name)))
}

/// Someone who plays from the proxy's own machine shares its address.
async fn is_behind_proxy(db: &mut Db, row: &PlayerRow) -> Result<bool> {
    let select = query_as("SELECT count(*) FROM players WHERE relayed AND address = ?");
    select.bind(&row.address).fetch_one(db).await
}

/// The end of a length of time such as `2h` or `3 days`, counted from now.
pub(crate) fn end_of(length: &str) -> Result<Timestamp, String> {
    let span = length.trim().to_lowercase().parse::<Span>().ok().filter(|span| span.is_positive());
    let end = span
        .and_then(|span| Timestamp::now().to_zoned_datetime(TimeZone::UTC).checked_add(span).ok());
    let length = text::excerpt(length);
    let bad = || format!("{length} is no length of time: give one such as 30m, 2h or 7d");
    end.map(|end| end.timestamp()).ok_or_else(bad)
}

fn term(until: Option<Timestamp>) -> String {
    until.map_or("until lifted".into(), |until| format!("until {}", wording::minute(until)))
}

/// Gives the action's detail.
async fn obey(
    db: &mut Db,
    PlayerRow { player, address, .. }: &PlayerRow,
    order: &PlayerOrder,
    reason: Option<&str>,
) -> Result<Option<String>> {
    let update = |statement| query(statement).bind(player.id);
    let end = |until: &Option<Timestamp>| until.map_or(i64::MAX, Timestamp::as_microsecond);
    let (update, detail) = match order {
        // `act_in` unpublishes and dismisses, since either may be refused, and deletes last of all.
        PlayerOrder::Kick | PlayerOrder::Unpublish | PlayerOrder::Delete => return Ok(None),
        PlayerOrder::Dismiss { report } => return Ok(Some(format!("(report {report})"))),
        PlayerOrder::Rename(new) => {
            return aliases::rename(db, player, new).await.map(|()| Some(format!("to {new}")));
        }
        PlayerOrder::Ban { until, address: holds } => {
            let mut detail = term(*until);
            if let Some(address) = address.as_ref().filter(|_| *holds) {
                let until = until.unwrap_or_else(|| Timestamp::now() + USUAL_HOLD);
                let hold = update(
                    "INSERT INTO address_holds VALUES (?2, ?1, ?3)
                     ON CONFLICT (address, player_id) DO UPDATE SET until = ?3",
                )
                .bind(address);
                hold.bind(until.as_microsecond()).execute(&mut *db).await?;
                detail += &format!("{HOLD} {address} {}", term(Some(until)));
            }
            let ban = update("UPDATE players SET banned_until = ?2, ban_reason = ?3 WHERE id = ?1");
            (ban.bind(end(until)).bind(reason), Some(detail))
        }
        PlayerOrder::Mute { until } => {
            let mute =
                update("UPDATE players SET muted_until = ?2, mute_reason = ?3 WHERE id = ?1");
            (mute.bind(end(until)).bind(reason), Some(term(*until)))
        }
        PlayerOrder::Unban => {
            update("DELETE FROM address_holds WHERE player_id = ?").execute(&mut *db).await?;
            (update("UPDATE players SET banned_until = 0 WHERE id = ?"), None)
        }
        PlayerOrder::Unmute => (update("UPDATE players SET muted_until = 0 WHERE id = ?"), None),
        PlayerOrder::Promote => (update("UPDATE players SET moderator = TRUE WHERE id = ?"), None),
        PlayerOrder::Demote => (update("UPDATE players SET moderator = FALSE WHERE id = ?"), None),
        PlayerOrder::Person => (players::set_program(player.id, false), None),
        PlayerOrder::Reset { password_hash } => {
            sign_ins::end(db, player.id, None, "").await?;
            (
                update("UPDATE players SET password_hash = ?2 WHERE id = ?1").bind(password_hash),
                None,
            )
        }
    };
    update.execute(db).await?;
    Ok(detail)
}

pub(super) fn dismissed_already(report: i64) -> String {
    format!("Report {report} has been dismissed already")
}

async fn act_in(
    db: &mut Db,
    actor: String,
    order: Order,
    reason: Option<String>,
) -> Result<Result<Action, String>> {
    let mut to_delete = None;
    let (verb, player_id, subject, detail) = match order {
        Order::About(id, order) => {
            let Some(row) = players::find(&mut *db, id).await? else {
                return Ok(Err("that player has been deleted".into()));
            };
            if let Some(obstacle) = obstacle(db, &row, &order, &actor).await? {
                return Ok(Err(obstacle));
            }
            if matches!(order, PlayerOrder::Unpublish)
                && !villages::queries::unpublish(db, id).await?
            {
                return Ok(Err(format!("{} has no published village", row.player.name)));
            }
            if let PlayerOrder::Dismiss { report } = order
                && !reports::dismiss(db, report).await?
            {
                return Ok(Err(dismissed_already(report)));
            }
            let detail = obey(db, &row, &order, reason.as_deref()).await?;
            let name = row.player.name.clone();
            to_delete = matches!(order, PlayerOrder::Delete).then_some(row);
            (order.verb(), Some(id), name, detail)
        }
        Order::Remove(id) => {
            let Some(replay) = replays::find(&mut *db, id).await? else {
                return Ok(Err(format!("there is no replay {id}")));
            };
            revisions::remove(db, HOOKS, &replay.summary).await?;
            let names = wording::names(&replay.summary.players, str::to_owned);
            (Verb::Remove, None, id.to_string(), Some(format!("of {names}")))
        }
        Order::Schedule(plan) => {
            if let Err(refusal) = plan.store(db, None).await? {
                return Ok(Err(refusal.message));
            }
            (
                Verb::Schedule,
                None,
                plan.about.id.to_string(),
                Some(format!("named {}", plan.about.name)),
            )
        }
        Order::Cancel(id) => match tournaments::ending::cancel(db, id).await? {
            Some(name) => (Verb::Cancel, None, id.to_string(), Some(format!("named {name}"))),
            None => {
                return Ok(Err(format!("there is no tournament {id}, or it is cancelled already")));
            }
        },
        Order::Announce(text) => (Verb::Announce, None, text, None),
        Order::Drain => {
            let drain = query("UPDATE server SET draining = TRUE WHERE NOT draining");
            if drain.execute(&mut *db).await? == 0 {
                return Ok(Err("the server is draining already".into()));
            }
            (Verb::Drain, None, "the server".into(), None)
        }
    };
    let at = Timestamp::now();
    let action = Action { id: 0, at, actor, verb, player_id, subject, detail, reason };
    let id = actions::insert(db, &action).await?;
    // This comes last, so that it takes the name out of that action too.
    if let Some(row) = to_delete {
        deletion::delete(db, &row).await?;
    }
    Ok(Ok(Action { id, ..action }))
}

/// The inner error says why nothing was done.
pub(crate) async fn act(
    store: &Store,
    actor: String,
    order: Order,
    reason: Option<String>,
) -> Result<Result<Action, String>> {
    store.transact(|db, _| Box::pin(act_in(db, actor, order, reason))).await
}
