//! The record of what hosts and moderators did. It is also how a host's command reaches a server.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tiltyard_protocol::PlayerId;
use tiltyard_protocol::moderation::ListedAction;

use crate::db::{Db, Result, Store, query, query_as, time};

/// What a host's name and a moderator's begin with, on the record.
pub(crate) const HOST: &str = "host";
pub(super) const MODERATOR: &str = "moderator";
/// The same, for a player who cancels a tournament of their own.
pub(super) const MAKER: &str = "its maker";
/// In a ban's detail, this is followed by the address that is held.
pub(super) const HOLD: &str = ", and no new names from";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verb {
    Kick,
    Ban,
    Unban,
    Mute,
    Unmute,
    Promote,
    Demote,
    Delete,
    Rename,
    Reset,
    Remove,
    Announce,
    Drain,
    Cancel,
    Unpublish,
    Person,
    Dismiss,
    Schedule,
}

impl std::fmt::Display for Verb {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Serialize)]
pub(crate) struct Action {
    pub(crate) id: i64,
    pub(crate) at: Timestamp,
    /// Such as `host alice` or `moderator Ada`.
    pub(crate) actor: String,
    #[serde(rename = "action")]
    pub(crate) verb: Verb,
    pub(crate) player_id: Option<PlayerId>,
    /// A name as it was then, a replay's or a tournament's id, or an announcement.
    pub(crate) subject: String,
    pub(crate) detail: Option<String>,
    pub(crate) reason: Option<String>,
}

impl Action {
    /// Without any address, or the host's name on their own machine.
    pub(super) fn for_moderators(self) -> ListedAction {
        let Self { id, at, actor, verb, subject, detail, reason, .. } = self;
        let actor = if actor.starts_with(HOST) { HOST.into() } else { actor };
        let detail = detail.map(|detail| match detail.split_once(HOLD) {
            Some((term, _)) if verb == Verb::Ban => format!("{term}{HOLD} their address"),
            _ => detail,
        });
        ListedAction { id, at, actor, action: verb.to_string(), subject, detail, reason }
    }
}

impl std::fmt::Display for Action {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.verb, self.subject)?;
        self.detail.iter().try_for_each(|detail| write!(f, " {detail}"))?;
        self.reason.iter().try_for_each(|reason| write!(f, " ({reason})"))
    }
}

/// Gives the new action's id.
pub(crate) async fn insert(db: &mut Db, action: &Action) -> Result<i64> {
    let insert = query_as(
        "INSERT INTO actions (at, actor, verb, player_id, subject, detail, reason, pending)
         VALUES (?, ?, ?, ?, ?, ?, ?, TRUE) RETURNING id",
    )
    .bind(action.at.as_microsecond())
    .bind(&action.actor)
    .bind(action.verb.to_string())
    .bind(action.player_id)
    .bind(&action.subject)
    .bind(&action.detail)
    .bind(&action.reason);
    insert.fetch_one(db).await
}

async fn actions_where(store: &Store, condition: &str, after: i64) -> Result<Vec<Action>> {
    let select = query_as(format!(
        "SELECT id, at, actor, verb, player_id, subject, detail, reason FROM actions
             WHERE {condition} AND id > ? ORDER BY id"
    ));
    let rows: Vec<(_, _, _, String, _, _, _, _)> = select.bind(after).fetch_all(store).await?;
    let mut actions = Vec::new();
    for (id, at, actor, verb, player_id, subject, detail, reason) in rows {
        let (at, verb) = (time(at), serde_json::from_value(verb.into())?);
        actions.push(Action { id, at, actor, verb, player_id, subject, detail, reason });
    }
    Ok(actions)
}

/// Oldest first.
pub(crate) async fn all(store: &Store) -> Result<Vec<Action>> {
    actions_where(store, "true", 0).await
}

/// Newest first. It must not tell the reader of a report on them.
pub(super) async fn latest(
    store: &Store,
    reader: PlayerId,
    offset: u32,
    most: u32,
) -> Result<Vec<Action>> {
    let page = format!(
        "id IN (SELECT id FROM actions WHERE verb != 'dismiss' OR player_id != '{reader}'
                ORDER BY id DESC LIMIT {most} OFFSET {offset})"
    );
    Ok(actions_where(store, &page, 0).await?.into_iter().rev().collect())
}

pub(crate) async fn action_since(
    store: &Store,
    since: Timestamp,
    actor: &str,
    verb: Verb,
    player: PlayerId,
) -> Result<Option<Action>> {
    let latest = actions_where(store, "id > (SELECT max(id) - 100 FROM actions)", 0).await?;
    Ok(latest.into_iter().rfind(|it| {
        it.at >= since && it.actor == actor && it.verb == verb && it.player_id == Some(player)
    }))
}

pub(crate) async fn pending_actions(store: &Store, after: i64) -> Result<Vec<Action>> {
    actions_where(store, "pending", after).await
}

/// `None` once the server has found that it does nothing.
pub(crate) async fn is_pending(store: &Store, action: i64) -> Result<Option<bool>> {
    let select = query_as("SELECT pending FROM actions WHERE id = ?");
    select.bind(action).fetch_optional(store).await
}

/// One that did nothing is struck from the record.
pub(crate) async fn settle_action(store: &Store, action: i64, did_something: bool) -> Result<()> {
    let statement = match did_something {
        true => "UPDATE actions SET pending = FALSE WHERE id = ?",
        false => "DELETE FROM actions WHERE id = ?",
    };
    store.write(query(statement).bind(action)).await
}
