//! Counts the sides that fit a search, in groups, one by one.

use std::collections::BTreeMap;

use jiff::Timestamp;
use tiltyard_protocol::SeatResult;

use super::column::{Column, list};
use super::selection::{Range, Search, Selection};
use super::sides::read_turns;
use crate::base::day::{self, DAY};
use crate::db::{Db, Result, Row};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimension {
    Column(Column),
    /// Each a stretch of whole days, in UTC.
    Day,
    Week,
    Month,
}

/// Wins, losses, draws, and the matches of which they were part.
pub(crate) type Counts = [i64; 4];

/// Counts by a value for each dimension. It is empty for a side that has none.
#[derive(Default)]
pub(crate) struct Groups(pub(crate) BTreeMap<Vec<String>, Counts>);

impl Groups {
    pub(super) fn add(&mut self, key: Vec<String>, more: Counts, times: i64) {
        let counts = self.0.entry(key).or_default();
        counts.iter_mut().zip(more).for_each(|(count, more)| *count += more * times);
    }
}

impl Dimension {
    pub(crate) fn column(self) -> Option<Column> {
        if let Self::Column(column) = self { Some(column) } else { None }
    }

    /// `day` is the SQL for the number of a row's day. A turn's columns are not a side's.
    pub(super) fn sql(self, day: &str) -> String {
        self.column().map_or(day.into(), |column| column.to_string())
    }

    /// Takes its value from a row that has [`Self::sql`] next.
    pub(super) fn take(self, row: &mut Row) -> Result<String> {
        let format = match self {
            Self::Column(_) => return Ok(row.take::<Option<String>>()?.unwrap_or_default()),
            Self::Day => "%F",
            Self::Week => "%G-W%V",
            Self::Month => "%Y-%m",
        };
        let start = Timestamp::from_microsecond(row.take::<i64>()?.saturating_mul(DAY));
        Ok(day::of(start.unwrap_or_default()).strftime(format).to_string())
    }
}

/// The columns that a question filters or groups by.
pub(super) fn columns(search: &Search, by: &[Dimension]) -> Vec<Column> {
    search.words.keys().copied().chain(by.iter().filter_map(|it| it.column())).collect()
}

/// Whether a question is about moves, and so counts turns and not rounds.
pub(crate) fn counts_turns(search: &Search, by: &[Dimension]) -> bool {
    columns(search, by).into_iter().any(Column::is_of_a_turn)
}

/// The flags that must hold, so that a seat counts once unless its classes or opponents are asked about.
pub(super) fn once(search: &Search, by: &[Dimension]) -> String {
    let asked = columns(search, by);
    let flags = [(Column::Class, Column::FirstClass), (Column::Opponent, Column::FirstOpponent)];
    let flags = flags.into_iter().filter(|(column, _)| !asked.contains(column));
    flags.map(|(_, flag)| format!(" AND {flag} = 'true'")).collect()
}

/// Adds them to `groups`, `times` times, which may be -1. The search is [`Search::as_filed`].
pub(super) async fn add_sides(
    db: &mut Db,
    (search, by): (&Search, &[Dimension]),
    range: Option<Range>,
    (groups, times): (&mut Groups, i64),
) -> Result<()> {
    let (selection, is_of_turns) = (Selection::new(search), counts_turns(search, by));
    let is_of_side = |it: &&Dimension| !it.column().is_some_and(Column::is_of_a_turn);
    let is_own = |it: &&Dimension| it.column().is_none_or(|it| Column::OF_SIDES.contains(&it));
    let own = by.iter().filter(is_own).filter_map(|it| it.column()).map(|it| it.to_string());
    let day = by.iter().any(|it| it.column().is_none()).then(|| format!("ended_at / {DAY} AS day"));
    let own: Vec<_> = ["kind + 0 AS kind".into()].into_iter().chain(own).chain(day).collect();
    let keys = by.iter().filter(is_of_side).map(|it| it.sql("day"));
    let keys = list(keys.chain([Column::RoundResult.to_string()]));
    // A match is counted at the first side of the player, or else of all.
    let first = if search.get(Column::Player).is_some() { "round = 1" } else { "number = 0" };
    let turns = if is_of_turns { "string_agg(turns, ' ')" } else { "''" };
    // By the kinds' numbers first, which sort far more quickly than their words.
    let select = selection.query::<Row>(format!(
        "SELECT {keys}, CAST(sum(sides) AS bigint), CAST(sum(matches) AS bigint), {turns}
         FROM (SELECT {}, count(*) AS sides, count(*) FILTER (WHERE {first}) AS matches, {turns} AS turns
               FROM sides WHERE {} GROUP BY {}) AS by_kind
         JOIN kinds ON id = kind WHERE TRUE {} GROUP BY {keys}",
        list(&own),
        selection.sides(range.unwrap_or(selection.in_order())),
        list(1..=own.len()),
        once(search, by),
    ));
    for mut row in select.fetch_all(db).await? {
        let take =
            |it: &Dimension| if is_of_side(&it) { it.take(&mut row) } else { Ok(String::new()) };
        let key = by.iter().map(take).collect::<Result<Vec<_>>>()?;
        let (result, sides, matches, turns): (String, i64, i64, Option<String>) =
            (row.take()?, row.take()?, row.take()?, row.take()?);
        let results = [SeatResult::Win, SeatResult::Loss, SeatResult::Draw];
        let counts = results.map(|it| if it.to_string() == result { sides } else { 0 });
        if !is_of_turns {
            groups.add(key, [counts[0], counts[1], counts[2], matches], times);
        } else if counts != [0; 3] {
            add_turns(&turns.unwrap_or_default(), (search, by), key, (groups, times));
        }
    }
    Ok(())
}

/// `turns` has those of several sides, with spaces between, and `key` all that those have in common.
fn add_turns(
    turns: &str,
    (search, by): (&Search, &[Dimension]),
    mut key: Vec<String>,
    (groups, times): (&mut Groups, i64),
) {
    let mut pairs = BTreeMap::<_, Counts>::new();
    for (previous, chosen, result) in turns.split(' ').flat_map(read_turns) {
        pairs.entry([(Column::PreviousMove, previous), (Column::Move, chosen)]).or_default()
            [result] += 1;
    }
    for (pair, counts) in pairs {
        if pair.iter().all(|(column, word)| search.get(*column).is_none_or(|it| it == *word)) {
            for (value, dimension) in key.iter_mut().zip(by) {
                if let Some((_, word)) = pair.iter().find(|it| Some(it.0) == dimension.column()) {
                    *value = (*word).to_owned();
                }
            }
            groups.add(key.clone(), counts, times);
        }
    }
}
