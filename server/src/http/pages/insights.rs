//! `/insights`: a question as a form, and its answer as a chart or a matrix.

use std::collections::{BTreeMap, BTreeSet};

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jiff::Span;
use jiff::civil::Date;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::http::{Insight, Insights};
use tiltyard_protocol::wording::spoken;

use super::form::{Field, Form};
use crate::archive::counting::Dimension;
use crate::archive::selection::Search;
use crate::base::day;
use crate::base::query::encode;
use crate::http::filters::{SearchFilters, params_of_form};
use crate::http::insights::{DIMENSIONS, Question};
use crate::http::reading::Reading;
use crate::routing::{Failure, Link, Page, Params, Shared, render};

const USUAL: [&str; 6] = ["player", "as", "against", "mode", "since", "bots"];
const FIRST_QUESTION: &str = "as,against";
/// Of bars, or of a matrix's rows and columns. The JSON has them all.
const MOST_LINES: usize = 100;
const MOST_COLUMNS: usize = 30;

#[derive(Template)]
#[template(path = "insights.html")]
struct Answer {
    page: Page,
    form: Form,
    /// The filters alone, and those of a player alone, as queries.
    filters: String,
    player: String,
    table: Table,
    /// Why there is none.
    excuse: Option<String>,
}

#[derive(Default)]
struct Table {
    caption: String,
    axes: Vec<String>,
    unit: String,
    /// Empty for a chart, whose lines have one cell each.
    columns: Vec<String>,
    lines: Vec<(String, Vec<Option<Cell>>)>,
    /// It is of moves, and shows how often each is played before how well it does.
    is_of_shares: bool,
    is_cut: bool,
}

struct Cell {
    row: Insight,
    /// Of its line in a matrix, and of all in a chart.
    share: f64,
    /// The query of its replays.
    replays: String,
}

impl Cell {
    /// How far from even the results surely are, from 0 to 1.
    fn certainty(&self) -> f64 {
        let Insight { low, high, draws, count, .. } = self.row;
        let even = (1.0 - draws as f64 / count as f64) / 2.0;
        (2.0 * (low - even).max(even - high)).max(0.0).sqrt()
    }
}

pub(super) async fn insights(
    services: Shared,
    reading: Reading,
    link: Link,
) -> Result<Response, Failure> {
    let mut params = params_of_form(&link.uri, &["by", "then"])?;
    params.value("limit");
    // The form has a list for each dimension, and the API one parameter for both.
    let by = [params.value("by"), params.value("then")]
        .into_iter()
        .flatten()
        .map(|it| it.to_lowercase());
    let mut by = Vec::from_iter(by);
    by.dedup();
    let by = if by.is_empty() { FIRST_QUESTION.into() } else { by.join(",") };
    let filters: BTreeMap<String, String> =
        params.given().map(|(name, it)| (name.into(), it.into())).collect();
    let params = Params::parse(&encode(params.given().chain([("by", &by[..])])))?;

    let mut form =
        Form::new(SearchFilters::all(), |it| USUAL.contains(&it), &params, &services.catalog);
    let (first, second) = by.split_once(',').unwrap_or((&by, ""));
    let choices = || DIMENSIONS.into_iter().map(|name| (name.to_owned(), heading(name)));
    let nothing = [(String::new(), "nothing".into())].into_iter();
    form.fields.extend([
        Field::choice("by", "By", first.into(), choices().collect()),
        Field::choice("then", "Then by", second.into(), nothing.chain(choices()).collect()),
    ]);

    let answering = async {
        let question = Question::read(params)?;
        Ok((question.answer(&services, &reading).await?, question))
    };
    let (status, table, excuse) = match answering.await {
        Ok((Insights { rows, hint, .. }, _)) if rows.is_empty() => {
            (StatusCode::OK, Table::default(), hint.or(Some("No result fits that.".into())))
        }
        Ok((insights, question)) => {
            (StatusCode::OK, Table::new(insights, &question, &filters), None)
        }
        Err(Failure(error)) if error.code == ErrorCode::BadParameter => {
            (StatusCode::BAD_REQUEST, Table::default(), Some(error.message))
        }
        Err(failure) => return Err(failure),
    };
    let answer = Answer {
        page: link.page("Insights", "Win rates and habits, for the hall or for one player."),
        player: encode(filters.get("player").map(|name| ("player", &name[..]))),
        filters: encode(filters.iter().map(|(name, value)| (&name[..], &value[..]))),
        form,
        table,
        excuse,
    };
    Ok((status, render(&answer)?).into_response())
}

fn heading(dimension: &str) -> String {
    match dimension {
        "as" => "class".into(),
        "against" => "class met".into(),
        "against_loadout" => "loadout met".into(),
        other => spoken(other),
    }
}

impl Table {
    fn new(
        Insights { rows, unit, .. }: Insights,
        question: &Question,
        filters: &BTreeMap<String, String>,
    ) -> Self {
        let names: Vec<_> = question.by.iter().map(|(name, _)| *name).collect();
        let value = |row: &Insight, at: usize| {
            names.get(at).and_then(|name| row.key.get(*name)).cloned().unwrap_or_default()
        };
        let mut is_cut = false;
        // The latest of too many days, and otherwise the most played.
        let mut values = |at: usize, most: usize| {
            let mut counts = BTreeMap::<String, u64>::new();
            rows.iter().for_each(|row| *counts.entry(value(row, at)).or_default() += row.count);
            let is_time = question.by.get(at).is_some_and(|(_, it)| it.column().is_none());
            let mut kept = Vec::from_iter(&counts);
            kept.sort_by_key(|(_, count)| if is_time { 0 } else { **count });
            is_cut |= kept.len() > most;
            BTreeSet::from_iter(kept.into_iter().rev().take(most).map(|(value, _)| value.clone()))
        };
        let (lines, columns) = (values(0, MOST_LINES), values(1, MOST_COLUMNS));
        let label = |value: &String, at: usize| {
            if names.get(at) == Some(&"opponent") { value.clone() } else { spoken(value) }
        };
        let is_matrix = names.len() > 1;
        let lines = lines.iter().map(|line| {
            let own: Vec<_> =
                rows.iter().filter(|row| !is_matrix || value(row, 0) == *line).collect();
            let all: u64 = own.iter().map(|row| row.count).sum();
            let cells = columns.iter().map(|column| {
                let row =
                    *own.iter().find(|row| (&value(row, 0), &value(row, 1)) == (line, column))?;
                let replays = replays_of(row, question, filters);
                Some(Cell { row: row.clone(), share: row.count as f64 / all as f64, replays })
            });
            (label(line, 0), cells.collect())
        });
        let is_of_shares = names.last().is_some_and(|it| ["opening", "move"].contains(it));
        let what = if is_of_shares { "How often, by" } else { "Win rate by" };
        let axes = Vec::from_iter(names.iter().map(|it| heading(it)));
        Self {
            caption: format!("{what} {}", axes.join(" and ")),
            axes,
            lines: lines.collect(),
            columns: columns.iter().filter(|_| is_matrix).map(|it| label(it, 1)).collect(),
            unit,
            is_of_shares,
            is_cut,
        }
    }
}

/// The search for a row's replays: the question's filters, narrowed to the row's key.
fn replays_of(row: &Insight, question: &Question, filters: &BTreeMap<String, String>) -> String {
    let (mut filters, Search { mut since, mut until, .. }) =
        (filters.clone(), question.search.clone());
    for (name, dimension) in &question.by {
        let Some(value) = row.key.get(*name) else { continue };
        match period(*dimension, value) {
            None => drop(filters.insert(name.to_string(), value.clone())),
            Some([first, next]) => {
                let time = |date| Some(day::start(date).as_microsecond());
                if time(first) > since {
                    since = time(first);
                    filters.insert("since".into(), first.to_string());
                }
                if until.is_none() || time(next) < until {
                    until = time(next);
                    filters.insert("until".into(), next.to_string());
                }
            }
        }
    }
    filters.entry("played".into()).or_insert("true".into());
    encode(filters.iter().map(|(name, value)| (&name[..], &value[..])))
}

/// Its first day, and the first after it.
fn period(dimension: Dimension, value: &str) -> Option<[Date; 2]> {
    let (first, length): (Date, _) = match dimension {
        Dimension::Column(_) => return None,
        Dimension::Day => (value.parse().ok()?, Span::new().days(1)),
        Dimension::Week => {
            (Date::strptime("%G-W%V-%u", format!("{value}-1")).ok()?, Span::new().weeks(1))
        }
        Dimension::Month => (format!("{value}-01").parse().ok()?, Span::new().months(1)),
    };
    Some([first, first.checked_add(length).ok()?])
}
