//! Counts the sides that fit a search, in groups, one by one.

use std::collections::BTreeMap;

use tiltyard_protocol::SeatResult;

use super::column::{Column, list};
use super::selection::{Range, Search, Selection};
use super::sides::read_turns;
use crate::base::day::DAY;
use crate::db::{Db, Result, time};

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
        add(self.0.entry(key).or_default(), more.map(|count| count * times));
    }
}

pub(super) fn add<const N: usize>(counts: &mut [i64; N], more: [i64; N]) {
    counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
}

impl Dimension {
    pub(crate) fn column(self) -> Option<Column> {
        if let Self::Column(column) = self { Some(column) } else { None }
    }

    /// Its column, which for a stretch of days has the number of each.
    pub(super) fn sql(self) -> String {
        self.column().map_or("day".into(), |column| column.to_string())
    }

    /// Its value, from that column's.
    fn read(self, text: &str) -> String {
        let format = match self {
            Self::Column(_) => return text.to_owned(),
            Self::Day => "%F",
            Self::Week => "%G-W%V",
            Self::Month => "%Y-%m",
        };
        let start = text.parse::<i64>().unwrap_or_default().saturating_mul(DAY);
        time(start).strftime(format).to_string()
    }
}

/// A query for groups as one text, since a row costs more to fetch than to count. `sums` are the SQL
/// for the [`Counts`], and perhaps for the turns.
pub(super) fn as_lines(keys: &[String], sums: &[String], from: &str) -> String {
    let texts = keys.iter().map(|key| format!("coalesce(CAST({key} AS text), '')"));
    let fields = list(texts.chain(sums.iter().cloned()));
    // A constant cannot be grouped by, and there may be nothing else.
    let groups =
        list(keys.iter().filter(|key| *key != "''").map(|it| &it[..]).chain(["first_class"]));
    format!(
        "SELECT coalesce(string_agg(line, '\n'), '')
         FROM (SELECT concat_ws('\t', {fields}) AS line FROM {from} GROUP BY {groups}) AS lines"
    )
}

/// Each group's key, its counts and its turns.
pub(super) fn read_lines<'a>(
    text: &'a str,
    by: &'a [Dimension],
) -> impl Iterator<Item = (Vec<String>, Counts, &'a str)> {
    text.lines().map(move |line| {
        let mut fields = line.split('\t');
        let key =
            by.iter().zip(&mut fields).map(|(dimension, text)| dimension.read(text)).collect();
        let counts = [(); 4].map(|()| fields.next().and_then(|it| it.parse().ok()).unwrap_or(0));
        (key, counts, fields.next().unwrap_or_default())
    })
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
    (groups, times): (&mut Groups, i64),
) -> Result<()> {
    let lines = sides_as_lines(db, search, by, Selection::new(search).in_order()).await?;
    read_sides(&lines, search, by).for_each(|(key, counts)| groups.add(key, counts, times));
    Ok(())
}

pub(super) async fn sides_as_lines(
    db: &mut Db,
    search: &Search,
    by: &[Dimension],
    range: Range,
) -> Result<String> {
    let (selection, is_of_turns) = (Selection::new(search), counts_turns(search, by));
    let is_own = |it: &&Dimension| it.column().is_some_and(|it| Column::OF_SIDES.contains(&it));
    let own = by.iter().filter(is_own).map(|it| it.sql());
    let day = by.iter().any(|it| it.column().is_none()).then(|| format!("ended_at / {DAY} AS day"));
    let own: Vec<_> = ["kind + 0 AS kind".into()].into_iter().chain(own).chain(day).collect();
    // A match is counted at the first side of the player, or else of all.
    let first = if search.get(Column::Player).is_some() { "round = 1" } else { "number = 0" };
    // By the kinds' numbers first, which sort far more quickly than their words.
    let from = format!(
        "(SELECT {}, count(*) AS sides, count(*) FILTER (WHERE {first}) AS matches, {} AS turns
          FROM sides WHERE {} GROUP BY {}) AS by_kind
         JOIN kinds ON id = kind WHERE TRUE {}",
        list(&own),
        if is_of_turns { "string_agg(turns, ' ')" } else { "''" },
        selection.sides(range, true),
        list(1..=own.len()),
        once(search, by),
    );
    let keys = by.iter().map(|it| {
        if it.column().is_some_and(Column::is_of_a_turn) { "''".into() } else { it.sql() }
    });
    let results = [SeatResult::Win, SeatResult::Loss, SeatResult::Draw];
    let mut sums =
        Vec::from(results.map(|it| format!("sum(iif(round_result = '{it}', sides, 0))")));
    sums.push("sum(matches)".into());
    sums.extend(
        is_of_turns.then(|| "string_agg(turns, ' ') FILTER (WHERE round_result != 'none')".into()),
    );
    selection.query(as_lines(&Vec::from_iter(keys), &sums, &from), &[]).fetch_one(db).await
}

/// A key may come more than once.
pub(super) fn read_sides<'a>(
    lines: &'a str,
    search: &'a Search,
    by: &'a [Dimension],
) -> impl Iterator<Item = (Vec<String>, Counts)> {
    let is_of_turns = counts_turns(search, by);
    read_lines(lines, by).flat_map(move |(key, counts, turns)| match is_of_turns {
        true => count_turns(turns, search, by, key),
        false => vec![(key, counts)],
    })
}

/// `turns` has those of several sides, with spaces between, and `key` all that those have in common.
fn count_turns(
    turns: &str,
    search: &Search,
    by: &[Dimension],
    key: Vec<String>,
) -> Vec<(Vec<String>, Counts)> {
    let mut pairs = BTreeMap::<_, Counts>::new();
    for (previous, chosen, result) in turns.split(' ').flat_map(read_turns) {
        pairs.entry([(Column::PreviousMove, previous), (Column::Move, chosen)]).or_default()
            [result] += 1;
    }
    pairs.retain(|pair, _| {
        pair.iter().all(|(column, word)| search.get(*column).is_none_or(|it| it == *word))
    });
    let groups = pairs.into_iter().map(|(pair, counts)| {
        let values = key.iter().zip(by).map(|(value, dimension)| {
            let of_turn = pair.iter().find(|it| Some(it.0) == dimension.column());
            of_turn.map_or(&value[..], |it| it.1).to_owned()
        });
        (values.collect(), counts)
    });
    groups.collect()
}
