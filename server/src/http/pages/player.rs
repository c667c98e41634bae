//! `/players/{name}`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};
use tiltyard_protocol::Name;
use tiltyard_protocol::http::{ChampionCard, HeadToHead, PlayerPage, Rating, ReplaySummary};
use tiltyard_screens::{svg_of, title};

use super::chart::{Chart, Shape};
use super::{problem, search};
use crate::accounts::players;
use crate::archive::column::Column;
use crate::archive::selection::Search;
use crate::http::profiles;
use crate::http::reading::Reading;
use crate::routing::{Failure, Link, Page, Params, Segments, Shared, render};
use crate::services::Services;

const ROWS: usize = 12;
/// Rivals are the most met in this many recent matches.
const RECENT: u32 = 50;
const RIVALS: usize = 4;
const POINTS: u32 = 200;

#[derive(Template)]
#[template(path = "player.html")]
struct Profile {
    page: Page,
    player: PlayerPage,
    ratings: Vec<(Rating, Option<Chart>)>,
    rivals: Vec<HeadToHead>,
    /// The name that was asked about, and why it is no rival.
    versus: (String, Option<String>),
    replays: Vec<ReplaySummary>,
}

impl Profile {
    fn figure(&self, ChampionCard { class, armor, weapon, colours, .. }: &ChampionCard) -> String {
        svg_of(&[&format!("weapon.{weapon}"), &format!("{class}_{armor}.stand")], colours.index())
    }

    fn icon(&self, name: &str) -> String {
        svg_of(&[name], 0)
    }
}

/// Where a form that asks for a name leads.
pub(super) async fn find(mut params: Params) -> Redirect {
    let name = params.value("name").map(|name| tiltyard_protocol::escape(&name));
    Redirect::to(&name.map_or("leaderboards".into(), |name| format!("players/{name}")))
}

pub(super) async fn player(
    services: Shared,
    reading: Reading,
    link: Link,
    Segments(name): Segments<String>,
    mut params: Params,
) -> Result<Response, Failure> {
    let player = match players::require(&services.store, &name).await {
        Ok(row) => profiles::page_of(&services, &reading, row).await?,
        Err(failure) => {
            let start: String = Name::key_of(&name).chars().take(2).collect();
            let names = players::names_beginning(&services.store, &start).await?;
            return Ok(problem::explain(&link.uri, Failure(failure).into_response(), names));
        }
    };
    let own = Search::default().with(Column::Player, &player.name);
    let mut replays = search::recent(&services, own, RECENT).await?;

    let (mut names, asked) = (most_met(&player, &replays), params.value("versus"));
    let mut versus = (asked.clone().unwrap_or_default(), None);
    if let Some(asked) = asked {
        match players::require(&services.store, &asked).await {
            Ok(row) => {
                names.retain(|name| *name != row.player.name);
                names.insert(0, row.player.name);
            }
            Err(error) => versus.1 = Some(error.message),
        }
    }
    let mut rivals = Vec::new();
    for name in names {
        if let Some(rival) = players::named(&services.store, &Name::key_of(&name)).await? {
            rivals.push(profiles::head_to_head(&reading, player.name.clone(), rival.player).await?);
        }
    }
    rivals
        .retain(|it| !it.modes.is_empty() || Name::key_of(&it.opponent) == Name::key_of(&versus.0));

    let mut ratings = Vec::new();
    for rating in &player.ratings {
        ratings.push((rating.clone(), chart(&services, &reading, &player, rating).await?));
    }
    replays.truncate(ROWS);
    let page = link.page(&player.name, description(&player));
    render(&Profile { page, player, ratings, rivals, versus, replays })
}

fn most_met(player: &PlayerPage, replays: &[ReplaySummary]) -> Vec<String> {
    let mut meetings = BTreeMap::new();
    for other in
        replays.iter().flat_map(|it| &it.players).filter(|it| it.id != player.id && !it.deleted)
    {
        meetings.entry(other.id).or_insert((Reverse(0), &other.name)).0.0 += 1;
    }
    let meetings = BTreeSet::from_iter(meetings.into_values());
    meetings.into_iter().take(RIVALS).map(|(_, name)| name.clone()).collect()
}

async fn chart(
    services: &Services,
    reading: &Reading,
    player: &PlayerPage,
    rating: &Rating,
) -> Result<Option<Chart>, Failure> {
    let Ok(mode) = services.catalog.find(&rating.game, &rating.mode) else { return Ok(None) };
    let history =
        profiles::history(reading, player.id, &player.name, mode, POINTS, None).await?.history;
    let [first, .., last] = &history[..] else { return Ok(None) };
    let ends = [first, last].map(|point| point.at.strftime("%Y-%m-%d").to_string());
    let points = (0..).zip(&history).map(|(place, point)| (place, point.rating.into())).collect();
    let caption = format!("Rating over the last {} rated matches", history.len());
    let span = (history.len() as u32 - 1, ends);
    Ok(Chart::new(caption, vec![(player.name.clone(), points)], span, Shape::Slopes))
}

fn description(player: &PlayerPage) -> String {
    let ratings = player.ratings.iter();
    let ratings =
        ratings.map(|it| format!(" {} rating: {}.", title(&it.game, &it.mode), it.rating));
    let (wins, losses) = player
        .records
        .iter()
        .fold((0, 0), |(wins, losses), it| (wins + it.wins, losses + it.losses));
    format!("Won {wins}, lost {losses}.{}", ratings.collect::<String>())
}
