//! Players, reports and actions, as a host reads them.

use jiff::Timestamp;
use serde_json::{Value, json};
use tiltyard_protocol::moderation::{ListedPlayer, Report, ReportLine, Sanction};
use tiltyard_protocol::{Name, wording};

use crate::accounts::players::{self, PlayerRow};
use crate::accounts::sign_ins;
use crate::db::{Store, StoreError};
use crate::features::moderation::actions::{self, Action};

fn when(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M").to_string()
}

/// A stopped server may have had no time to note that everyone left.
fn seen(row: &PlayerRow, is_served: bool) -> String {
    if row.online && is_served {
        "online".into()
    } else {
        when(row.seen_at.unwrap_or(row.created_at))
    }
}

fn marks(row: &ListedPlayer) -> Vec<String> {
    let sanction = |state: &str, sanction: &Option<Sanction>| {
        let until =
            sanction.as_ref()?.until.map(|until| format!(" until {}", wording::minute(until)));
        Some(state.to_owned() + &until.unwrap_or_default())
    };
    let marks = [
        row.player.moderator.then(|| "moderator".into()),
        row.player.program.then(|| "program".into()),
        sanction("banned", &row.ban),
        sanction("muted", &row.mute),
    ];
    marks.into_iter().flatten().collect()
}

fn marked_name(row: &ListedPlayer) -> String {
    match marks(row).join(", ") {
        marks if marks.is_empty() => row.player.name.clone(),
        marks => format!("{} [{marks}]", row.player.name),
    }
}

fn as_json(row: &PlayerRow, is_served: bool) -> Value {
    json!({
        "id": row.player.id,
        "name": row.player.name,
        "created_at": row.created_at,
        "seen_at": row.seen_at,
        "online": row.online && is_served,
        "address": row.address,
        "has_password": row.password_hash.is_some(),
        "moderator": row.player.moderator,
        "program": row.player.program,
        "ban": row.ban,
        "mute": row.mute,
    })
}

pub(super) fn players(
    rows: Vec<PlayerRow>,
    is_served: bool,
    json: bool,
) -> serde_json::Result<String> {
    if json {
        return serde_json::to_string_pretty(&Vec::from_iter(
            rows.iter().map(|row| as_json(row, is_served)),
        ));
    }
    let width =
        rows.iter().filter_map(|row| row.address.as_ref()).map(String::len).fold(7, usize::max);
    let line =
        |seen: &str, address: &str, name: &str| format!("{seen:16}  {address:width$}  {name}");
    let lines = rows.iter().map(|row| {
        line(
            &seen(row, is_served),
            row.address.as_deref().unwrap_or("-"),
            &marked_name(&row.listed(false)),
        )
    });
    Ok(Vec::from_iter([line("SEEN (UTC)", "ADDRESS", "NAME")].into_iter().chain(lines)).join("\n"))
}

pub(super) async fn player(
    store: &Store,
    row: PlayerRow,
    is_served: bool,
) -> Result<String, StoreError> {
    let id = row.player.id;
    let password = if row.password_hash.is_some() { "a password" } else { "no password" };
    let mut lines = vec![
        marked_name(&row.listed(false)),
        format!("id        {id}"),
        format!("created   {}", when(row.created_at)),
        format!("seen      {}", seen(&row, is_served)),
        format!("sign-ins  {}, and {password}", sign_ins::of_player(store, id, "").await?.len()),
    ];
    if let Some(address) = &row.address {
        lines.push(format!("address   {address}"));
        let others = players::all(store, Some(address.clone())).await?;
        let others = others.iter().filter(|other| other.player.id != id);
        lines.extend(
            others.map(|other| format!("  shared with {}", marked_name(&other.listed(false)))),
        );
    }
    let history =
        actions::all(store).await?.into_iter().filter(|action| action.player_id == Some(id));
    lines.extend(history.map(|action| line(&action)));
    Ok(lines.join("\n"))
}

fn report(Report { id, at, player, reporter, reason, lines }: &Report) -> String {
    let (name, reporter) = (marked_name(player), reporter.as_deref().unwrap_or(Name::DELETED));
    let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    let heading = format!("Report {id}, {} UTC, on {name}\n  By {reporter}{reason}", when(*at));
    lines.iter().fold(heading, |report, ReportLine { at, from, place, text }| {
        format!("{report}\n    {} ({place}) {from}: {text}", at.strftime("%H:%M"))
    })
}

pub(super) fn reports(reports: &[Report], json: bool) -> serde_json::Result<String> {
    match reports {
        _ if json => serde_json::to_string_pretty(reports),
        [] => Ok("There are no such reports.".into()),
        _ => Ok(Vec::from_iter(reports.iter().map(report)).join("\n\n")),
    }
}

fn line(action: &Action) -> String {
    format!("{} UTC  {}: {action}", when(action.at), action.actor)
}

pub(super) fn actions(actions: &[Action], json: bool) -> serde_json::Result<String> {
    match actions {
        _ if json => serde_json::to_string_pretty(actions),
        [] => Ok("Nothing has been done yet.".into()),
        _ => Ok(actions.iter().map(line).collect::<Vec<_>>().join("\n")),
    }
}
