//! A search's filters, and the SQL that selects the sides that fit them.
//!
//! A query reads one *range* of an index, and tests the other filters row by row. Those tests are
//! written so that no index can serve them (`kind + 0`), which leaves neither database a worse plan.

use std::collections::BTreeMap;

use jiff::civil::Date;
use tiltyard_games::{Catalog, RoundReader};

use super::column::{Column, HEALTH_FLOORS, list};
use super::sides;
use crate::accounts::aliases::Aliases;
use crate::db::{Db, FromRow, Query, Result, Value, query_as};

/// All the filters hold of one side. Names are keys, and times are in microseconds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Search {
    pub(crate) words: BTreeMap<Column, String>,
    pub(crate) winner: Option<String>,
    pub(crate) character: Option<String>,
    pub(crate) health_below: Option<u32>,
    pub(crate) since: Option<i64>,
    pub(crate) until: Option<i64>,
    /// Daily runs of this day and later are left out.
    pub(crate) secret_from: Option<Date>,
    /// Sides that have no word in one of these may be left out.
    pub(crate) grouped_by: Vec<Column>,
    /// Its names as they were typed, which only a hint reads.
    pub(crate) typed_names: Vec<String>,
}

impl Search {
    pub(crate) fn with(mut self, column: Column, word: impl ToString) -> Self {
        self.words.insert(column, word.to_string());
        self
    }

    pub(crate) fn get(&self, column: Column) -> Option<&str> {
        self.words.get(&column).map(String::as_str)
    }

    pub(super) fn during(&self, [since, until]: [i64; 2]) -> Self {
        Self { since: Some(since), until: Some(until), ..self.clone() }
    }

    /// The same search, with its names as they are filed.
    pub(super) fn as_filed(&self, aliases: &Aliases) -> Self {
        let mut search = Self {
            winner: self.winner.as_deref().map(|name| aliases.key_of(name)),
            ..self.clone()
        };
        for (_, name) in search.words.iter_mut().filter(|(column, _)| NAMES.contains(column)) {
            *name = aliases.key_of(name);
        }
        search
    }

    /// Says who won in the player's own columns if it can, which spares a look at other sides.
    pub(super) fn with_winner_in_columns(self) -> Self {
        let mut search = self;
        let Some(winner) = search.winner.take() else { return search };
        let is_free = |column, wanted: &str| search.get(column).is_none_or(|word| word == wanted);
        match search.get(Column::Player) {
            Some(player) if player == winner && is_free(Column::Result, "win") => {
                search.with(Column::Result, "win")
            }
            Some(player) if player != winner && is_free(Column::Opponent, &winner) => {
                search.with(Column::Opponent, winner).with(Column::OpponentResult, "win")
            }
            _ => Self { winner: Some(winner), ..search },
        }
    }
}

const NAMES: [Column; 2] = [Column::Player, Column::Opponent];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Range {
    /// The sides with the search's words in these columns, which an index has in order of time.
    InOrder(&'static [Column]),
    Opponent,
    /// Those of the kinds that fit, and of the player if there is one.
    Kinds,
    /// Those that have the winner as their player or opponent.
    Winner,
}

/// A search as SQL. Its queries share its values.
pub(super) struct Selection {
    values: Vec<Value>,
    /// Conditions on `kinds`, which `totals` can take too.
    of_kind: Vec<String>,
    /// Each of a side's own columns that is asked for, with the place of its value.
    of_side: BTreeMap<Column, String>,
    times: Vec<String>,
    winner: Option<String>,
    tests: Vec<String>,
    is_of_replays: bool,
}

fn all(conditions: impl IntoIterator<Item = String>) -> String {
    conditions.into_iter().fold("TRUE".into(), |all, one| format!("{all} AND {one}"))
}

/// What a search implies of a side's kind. With that, filters that rule each other out leave no side to
/// read, and a question about moves reads no mode that has none.
fn implied(search: &Search, bind: &mut impl FnMut(Value) -> String) -> Vec<String> {
    let conditions = search.words.keys().chain(&search.grouped_by).filter_map(|column| {
        let words: fn(RoundReader) -> Vec<String> = match column {
            Column::Map => |duel| (duel.maps)(),
            Column::Opening | Column::PreviousMove | Column::Move => |duel| (duel.moves)(),
            _ => return None,
        };
        let modes = Catalog::default().modes().to_vec().into_iter();
        let modes = modes.filter(|mode| mode.duel().is_some_and(|duel| !words(duel).is_empty()));
        Some(format!("mode IN ({})", list(modes.map(|mode| format!("'{}'", mode.name())))))
    });
    let class = search.get(Column::AgainstLoadout).and_then(|it| it.split('/').next());
    conditions.chain(class.map(|class| format!("against = {}", bind(class.into())))).collect()
}

impl Selection {
    /// The search is [`Search::as_filed`].
    pub(super) fn new(search: &Search) -> Self {
        let mut values = Vec::new();
        let mut bind = |value: Value| {
            values.push(value);
            format!("?{}", values.len() - 1)
        };
        let (mut of_kind, mut of_side, mut tests) = (Vec::new(), BTreeMap::new(), Vec::new());
        for (column, word) in &search.words {
            match Column::OF_KINDS.contains(column) {
                true => of_kind.push(format!("{column} = {}", bind(word.into()))),
                false => drop(of_side.insert(*column, bind(word.into()))),
            }
        }
        of_kind.extend(implied(search, &mut bind));
        if let Some(character) = &search.character {
            // No list has an empty item, so a character with a comma in it is in none.
            let item = format!(",{},", character.replace(',', ",,"));
            of_kind.push(format!("instr(characters, {}) > 0", bind(item.into())));
        }
        if let Some(limit) = search.health_below {
            let floor = HEALTH_FLOORS.into_iter().rfind(|floor| *floor < limit);
            let floor = floor.map(|floor| floor.to_string()).unwrap_or_default();
            of_kind.push(format!("health_floor BETWEEN '0' AND {}", bind(floor.into())));
            tests.push(format!("health < {}", bind(limit.into())));
        }
        let [previous, chosen] =
            [Column::PreviousMove, Column::Move].map(|it| search.words.get(&it));
        if let Some(turns) = sides::turns_with(previous, chosen) {
            tests.push(format!("instr(turns, {}) > 0", bind(turns.into())));
        }
        if let Some(day) = search.secret_from {
            tests.push(format!("coalesce(daily, '') < {}", bind(day.to_string().into())));
        }
        let winner = search.winner.as_ref().map(|name| bind(name.into()));
        let ends = [(">=", search.since), ("<", search.until)].into_iter();
        let times =
            ends.filter_map(|(is, time)| Some(format!("{is} {}", bind(time?.into())))).collect();
        Self { values, of_kind, of_side, times, winner, tests, is_of_replays: false }
    }

    /// It may select only some of a replay's sides that fit, but at least one.
    pub(super) fn of_replays(search: &Search) -> Self {
        Self { is_of_replays: true, ..Self::new(search) }
    }

    /// Each bare `?` takes the next of `more`. Only the values that the SQL uses are bound, since
    /// PostgreSQL keeps a statement's types under its text.
    pub(super) fn query<T: FromRow>(&self, sql: String, more: &[i64]) -> Query<T> {
        let (mut parts, mut more, mut values) = (sql.split('?'), more.iter(), Vec::new());
        let mut bare = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
            values.extend(match part[..part.len() - rest.len()].parse::<usize>() {
                Ok(place) => self.values.get(place).cloned(),
                Err(_) => more.next().map(Value::from),
            });
            bare.extend(["?", rest]);
        }
        values.into_iter().fold(query_as(bare), Query::bind)
    }

    /// The narrowest range that is in order of time.
    pub(super) fn in_order(&self) -> Range {
        let indexes = [&NAMES[..], &[Column::Tournament], &[Column::Player]];
        let fits = |index: &&[Column]| index.iter().all(|column| self.of_side.contains_key(column));
        Range::InOrder(indexes.into_iter().find(fits).unwrap_or_default())
    }

    /// How many sides a range has, or costs as much to read as. `None` if that is more than `most`.
    pub(super) async fn size(&self, db: &mut Db, range: Range, most: i64) -> Result<Option<i64>> {
        // Two indexes are slow to read together, so the winner's own sides count for more.
        let (sides, weight) = match (range, &self.winner) {
            (Range::Winner, Some(name)) => (format!("player = {name}"), 10),
            _ => (self.range(range), 1),
        };
        let count = format!(
            "SELECT count(*) FROM (SELECT 1 FROM sides WHERE {sides} LIMIT ?) AS some_sides"
        );
        let count = weight * self.query::<i64>(count, &[most / weight + 1]).fetch_one(db).await?;
        Ok(Some(count).filter(|count| *count <= most))
    }

    /// Those that it can be read from.
    pub(super) fn ranges(&self) -> Vec<Range> {
        let has = |column| self.of_side.contains_key(&column);
        let ranges = [
            (Range::Opponent, has(Column::Opponent) && !has(Column::Player)),
            (Range::Winner, self.is_beside_winner()),
            (Range::Kinds, !self.of_kind.is_empty()),
            (self.in_order(), true),
        ];
        ranges.into_iter().filter(|(_, applies)| *applies).map(|(range, _)| range).collect()
    }

    /// The one with the fewest sides. `None` if each has more than `most`.
    pub(super) async fn narrowest(
        &self,
        db: &mut Db,
        ranges: Vec<Range>,
        mut most: i64,
    ) -> Result<Option<Range>> {
        let mut best = None;
        for range in ranges {
            if let Some(size) = self.size(db, range, most).await? {
                (best, most) = (Some(range), size);
            }
        }
        Ok(best)
    }

    fn kinds(&self) -> String {
        format!("IN (SELECT id FROM kinds WHERE {})", all(self.of_kind.clone()))
    }

    fn indexed(range: Range) -> &'static [Column] {
        match range {
            Range::InOrder(columns) => columns,
            Range::Opponent => &[Column::Opponent],
            Range::Kinds => &[Column::Player],
            Range::Winner => &[],
        }
    }

    /// The condition for a side to be in a range.
    pub(super) fn range(&self, range: Range) -> String {
        let words = self.of_side.iter().filter(|(column, _)| Self::indexed(range).contains(column));
        let words = words.map(|(column, place)| format!("{column} = {place}"));
        let more: Vec<_> = match (range, &self.winner) {
            (Range::InOrder(_), _) => {
                self.times.iter().map(|it| format!("ended_at {it}")).collect()
            }
            (Range::Kinds, _) => vec![format!("kind {}", self.kinds())],
            (Range::Winner, Some(name)) => vec![format!("(player = {name} OR opponent = {name})")],
            _ => Vec::new(),
        };
        all(words.chain(more))
    }

    /// Whether it is enough to select the sides that have the winner as their player or opponent.
    fn is_beside_winner(&self) -> bool {
        self.is_of_replays && self.winner.is_some() && !self.of_side.contains_key(&Column::Opponent)
    }

    fn has_won(&self, name: &str) -> String {
        let won =
            |side, result| format!("'win' = (SELECT {result} FROM kinds WHERE id = {side}.kind)");
        match self.is_beside_winner() {
            true => format!(
                "(player || '' = {name} AND {} OR opponent || '' = {name} AND {})",
                won("sides", "result"),
                won("sides", "opponent_result")
            ),
            false => format!(
                "1 = (SELECT 1 FROM sides AS other
                      WHERE other.ended_at = sides.ended_at AND other.player || '' = {name} AND {} LIMIT 1)",
                won("other", "result")
            ),
        }
    }

    /// The condition for a side to fit the search, by way of a range. For a range that `is_short`,
    /// looking up each side's kind is quicker than listing all the kinds that fit.
    pub(super) fn sides(&self, range: Range, is_short: bool) -> String {
        let mut conditions = vec![self.range(range)];
        for (column, place) in &self.of_side {
            if !Self::indexed(range).contains(column) && !column.is_of_a_turn() {
                conditions.push(format!("{column} || '' = {place}"));
            }
        }
        if !matches!(range, Range::InOrder(_)) {
            conditions.extend(self.times.iter().map(|it| format!("ended_at + 0 {it}")));
        }
        if range != Range::Kinds && !self.of_kind.is_empty() {
            conditions.push(match is_short {
                true => format!(
                    "1 = (SELECT 1 FROM kinds WHERE id = sides.kind AND {})",
                    all(self.of_kind.clone())
                ),
                false => format!("(kind + 0 {}) IS TRUE", self.kinds()),
            });
        }
        conditions.extend(self.tests.clone());
        all(conditions.into_iter().chain(self.winner.iter().map(|name| self.has_won(name))))
    }

    /// The condition for a row of `totals` to fit the search's words.
    pub(super) fn totals(&self) -> String {
        let words = self.of_side.iter().map(|(column, place)| format!("{column} = {place}"));
        all(words.chain(self.of_kind.clone()))
    }
}
