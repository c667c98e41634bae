//! The whole hall's sides, summed ahead of the questions that would read too many of them.
//!
//! The sums are brought up to date in batches, so storing a result does not pay for them. A question
//! counts the sides that they lack one by one.

use std::collections::BTreeMap;

use super::column::{Column, list};
use super::counting::{self, Counts, Dimension, Groups, add_sides, as_lines, read_lines};
use super::selection::{Search, Selection};
use crate::base::day::{self, DAY};
use crate::db::{Db, Result, Store, Value, execute_with, query, query_as};

/// Replays added in one transaction, so that the journal never waits long.
const AT_ONCE: u32 = 100;

/// A sum by [`SHARED`] and some more columns.
pub(super) struct Rollup {
    /// It is stored, so a rollup whose columns change needs a new one, and the totals a recount.
    id: u8,
    is_by_day: bool,
    columns: &'static [Column],
}

const SHARED: [Column; 7] = {
    use Column::*;
    [Game, Mode, Rated, Bots, FirstClass, Class, Against]
};

/// A question takes the first that has all its columns, so the smaller come first.
#[rustfmt::skip]
const ROLLUPS: [Rollup; 13] = {
    use Column::*;
    const fn ever(id: u8, columns: &'static [Column]) -> Rollup { Rollup { id, is_by_day: false, columns } }
    const fn daily(id: u8, columns: &'static [Column]) -> Rollup { Rollup { id, is_by_day: true, columns } }
    [
        ever(1, &[Origin, Reason, Result, Characters, Weapon, Armor, Loadout, Map, Opening]),
        ever(2, &[Origin, Weapon, Armor, Loadout, AgainstLoadout, Map, Opening]),
        ever(3, &[Map, Opening, PreviousMove, Move]),
        ever(4, &[Weapon, Armor, Loadout, PreviousMove, Move]),
        ever(5, &[AgainstLoadout, PreviousMove, Move]),
        daily(6, &[Map, Opening]),
        daily(7, &[Origin, Reason, Result, Characters]),
        daily(8, &[Weapon, Armor, Loadout]),
        daily(9, &[AgainstLoadout]),
        daily(10, &[Move]),
        daily(11, &[PreviousMove]),
        daily(12, &[PreviousMove, Move]),
        daily(13, &[Weapon, Armor, Loadout, AgainstLoadout]),
    ]
};

impl Rollup {
    /// The one that can answer a question, if any can.
    pub(super) fn answering(search: &Search, by: &[Dimension]) -> Option<&'static Self> {
        let asked = counting::columns(search, by);
        let has_times = search.since.or(search.until).is_some();
        let is_by_day = has_times || by.iter().any(|it| it.column().is_none());
        let fits = |rollup: &&Self| {
            asked.iter().all(|column| rollup.has(column))
                && (search.character.is_none() || rollup.has(&Column::Characters))
                && rollup.is_by_day == is_by_day
                && rollup.is_of_turns() == counting::counts_turns(search, by)
        };
        ROLLUPS
            .iter()
            .find(fits)
            .filter(|_| search.winner.is_none() && search.health_below.is_none())
    }

    /// It reads the sums of the nearest whole days, and then sets those right by the sides at each end.
    pub(super) async fn count(
        &self,
        db: &mut Db,
        search: &Search,
        by: &[Dimension],
    ) -> Result<Groups> {
        let [since, until] = [search.since.unwrap_or(0), search.until.unwrap_or(i64::MAX)];
        let [since, until] = [since, until.max(since)].map(|time| time.clamp(0, i64::MAX - DAY));
        let [first, end] = [since, until].map(|time| (time + DAY / 2) / DAY);
        let selection = Selection::new(search);
        // The totals have no seat's further opponents.
        let once = counting::once(search, &[by, &[Dimension::Column(Column::Opponent)]].concat());
        let sums = ["wins", "losses", "draws", "matches"].map(|it| format!("sum({it})"));
        let from = format!(
            "totals WHERE rollup = {} AND day >= ? AND day < ? AND {} {once}",
            self.id,
            selection.totals(),
        );
        let select = as_lines(&Vec::from_iter(by.iter().map(|it| it.sql())), &sums, &from);
        let lines: String = selection.query(select, &[first, end]).fetch_one(&mut *db).await?;
        let mut groups = Groups::default();
        read_lines(&lines, by).for_each(|(key, counts, _)| groups.add(key, counts, 1));
        let lacking = totalled_until(db).await?.clamp(first * DAY, end * DAY);
        for [from, to] in [[since, first * DAY], [lacking, end * DAY], [end * DAY, until]] {
            if from != to && from.min(to) < i64::MAX - 2 * DAY {
                let (span, sign) =
                    (search.during([from.min(to), from.max(to)]), (to - from).signum());
                add_sides(db, (&span, by), (&mut groups, sign)).await?;
            }
        }
        Ok(groups)
    }

    fn is_of_turns(&self) -> bool {
        self.columns.iter().any(|it| it.is_of_a_turn())
    }

    /// Its rows, from groups by each of the totals' columns and then the day.
    fn rows(&self, groups: &Groups) -> Vec<Vec<Value>> {
        let mut sums = BTreeMap::<_, Counts>::new();
        for (key, counts) in &groups.0 {
            let words: [&str; Column::OF_TOTALS.len()] = std::array::from_fn(|at| {
                if self.has(&Column::OF_TOTALS[at]) { &key[at][..] } else { "" }
            });
            let date = key.last().filter(|_| self.is_by_day);
            counting::add(sums.entry((date, words)).or_default(), *counts);
        }
        let rows = sums.into_iter().filter(|(_, counts)| *counts != [0; 4]).map(
            |((date, words), counts)| {
                let date = date.and_then(|date| date.parse().ok());
                let day = date.map_or(0, |date| day::start(date).as_microsecond() / DAY);
                [
                    &[self.id.into(), day.into()],
                    &words.map(Value::from)[..],
                    &counts.map(Value::from),
                ]
                .concat()
            },
        );
        rows.collect()
    }

    fn has(&self, column: &Column) -> bool {
        SHARED.contains(column) || self.columns.contains(column)
    }
}

async fn add_rows(db: &mut Db, rows: Vec<Vec<Value>>, may_empty: bool) -> Result<()> {
    let key = format!("rollup, day, {}", list(Column::OF_TOTALS));
    let mut upsert = format!(
        "INSERT INTO totals AS own SELECT * FROM new WHERE TRUE ON CONFLICT ({key}) DO UPDATE
         SET wins = own.wins + excluded.wins, losses = own.losses + excluded.losses,
             draws = own.draws + excluded.draws, matches = own.matches + excluded.matches"
    );
    if may_empty {
        upsert += &format!(
            "; DELETE FROM totals WHERE wins + losses + draws + matches = 0 AND ({key}) IN (SELECT {key} FROM new)"
        );
    }
    execute_with(db, &format!("new ({key}, wins, losses, draws, matches)"), rows, &upsert).await
}

/// The sums hold the sides that ended before this.
async fn totalled_until(db: &mut Db) -> Result<i64> {
    query_as("SELECT totalled_until FROM server").fetch_one(db).await
}

/// For sides in a span of time that have just been filed (1), or are about to go (-1).
pub(super) async fn adjust(db: &mut Db, [since, until]: [i64; 2], times: i64) -> Result<()> {
    let until = until.min(totalled_until(db).await?);
    if since >= until {
        return Ok(());
    }
    for is_of_turns in [false, true] {
        // A turn's columns come last in the totals, so that a round's key is a turn's without them.
        let columns = Column::OF_TOTALS.into_iter().filter(|it| is_of_turns || !it.is_of_a_turn());
        let by = Vec::from_iter(columns.map(Dimension::Column).chain([Dimension::Day]));
        let (search, mut groups) = (Search::default().during([since, until]), Groups::default());
        add_sides(db, (&search, &by), (&mut groups, times)).await?;
        let rollups = ROLLUPS.iter().filter(|rollup| rollup.is_of_turns() == is_of_turns);
        add_rows(db, rollups.flat_map(|rollup| rollup.rows(&groups)).collect(), times < 0).await?;
    }
    Ok(())
}

/// Brings the sums up to date.
pub(crate) async fn catch_up(store: &Store) -> Result<()> {
    let is_behind = "SELECT EXISTS (SELECT 1 FROM replays WHERE ended_at >= (SELECT totalled_until FROM server))";
    let mut has_more = query_as(is_behind).fetch_one(store).await?;
    while has_more {
        has_more = store.transact(|db, _| Box::pin(add_next(db, AT_ONCE))).await?;
    }
    Ok(())
}

/// Adds up to so many replays, and says whether there were as many.
pub(crate) async fn add_next(db: &mut Db, replays: u32) -> Result<bool> {
    let since = totalled_until(db).await?;
    let next = query_as(
        "SELECT count(*), coalesce(max(ended_at) + 1, ?1)
         FROM (SELECT ended_at FROM replays WHERE ended_at >= ?1 ORDER BY ended_at LIMIT ?2) AS next",
    );
    let (count, until): (u32, i64) = next.bind(since).bind(replays).fetch_one(&mut *db).await?;
    query("UPDATE server SET totalled_until = ?").bind(until).execute(db).await?;
    adjust(db, [since, until], 1).await.map(|()| count == replays)
}
