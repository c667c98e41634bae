//! The whole hall's sides, summed ahead of the questions that would read too many of them.
//!
//! The sums are brought up to date in batches, so storing a result does not pay for them. A question
//! counts the sides that they lack one by one.

use super::column::{Column, list};
use super::counting::{self, Dimension, Groups, add_sides, as_lines, read_lines};
use super::selection::{Search, Selection};
use crate::base::day::{self, DAY};
use crate::db::{Db, Result, Store, Value, execute_with, query, query_as};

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
            let has = |column: &Column| SHARED.contains(column) || rollup.columns.contains(column);
            asked.iter().all(has)
                && (search.character.is_none() || has(&Column::Characters))
                && rollup.is_by_day == is_by_day
                && rollup.columns.iter().any(|it| it.is_of_a_turn())
                    == counting::counts_turns(search, by)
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
                add_sides(db, (&span, by), None, (&mut groups, sign)).await?;
            }
        }
        Ok(groups)
    }

    async fn add(&self, db: &mut Db, span: [i64; 2], times: i64) -> Result<()> {
        let columns = [&SHARED[..], self.columns].concat();
        let by = columns.iter().copied().map(Dimension::Column);
        let by: Vec<_> = by.chain(self.is_by_day.then_some(Dimension::Day)).collect();
        let mut groups = Groups::default();
        add_sides(db, (&Search::default().during(span), &by), None, (&mut groups, times)).await?;
        let rows =
            groups.0.into_iter().filter(|(_, counts)| *counts != [0; 4]).map(|(key, counts)| {
                let date = key.get(columns.len()).and_then(|date| date.parse().ok());
                let day = date.map_or(0, |date| day::start(date).as_microsecond() / DAY);
                let word =
                    |column| columns.iter().position(|it| *it == column).map_or("", |at| &key[at]);
                let words = Column::OF_TOTALS.map(|column| Value::from(word(column)));
                [&[self.id.into(), day.into()], &words[..], &counts.map(Value::from)].concat()
            });
        let key = format!("rollup, day, {}", list(Column::OF_TOTALS));
        let mut upsert = format!(
            "INSERT INTO totals AS own SELECT * FROM new WHERE TRUE ON CONFLICT ({key}) DO UPDATE
             SET wins = own.wins + excluded.wins, losses = own.losses + excluded.losses,
                 draws = own.draws + excluded.draws, matches = own.matches + excluded.matches"
        );
        if times < 0 {
            upsert += &format!(
                "; DELETE FROM totals WHERE wins + losses + draws + matches = 0 AND ({key}) IN (SELECT {key} FROM new)"
            );
        }
        let table = format!("new ({key}, wins, losses, draws, matches)");
        execute_with(db, &table, rows.collect(), &upsert).await
    }
}

/// The sums hold the sides that ended before this.
async fn totalled_until(db: &mut Db) -> Result<i64> {
    query_as("SELECT totalled_until FROM server").fetch_one(db).await
}

/// For sides in a span of time that have just been filed (1), or are about to go (-1).
pub(super) async fn adjust(db: &mut Db, [since, until]: [i64; 2], times: i64) -> Result<()> {
    let until = until.min(totalled_until(db).await?);
    for rollup in ROLLUPS.iter().filter(|_| since < until) {
        rollup.add(db, [since, until], times).await?;
    }
    Ok(())
}

/// Brings the sums up to date, with so many replays in each transaction.
pub(crate) async fn catch_up(store: &Store, at_once: u32) -> Result<()> {
    let is_behind = "SELECT EXISTS (SELECT 1 FROM replays WHERE ended_at >= (SELECT totalled_until FROM server))";
    while query_as(is_behind).fetch_one(store).await? {
        store.transact(|db, _| Box::pin(add_next(db, at_once))).await?;
    }
    Ok(())
}

async fn add_next(db: &mut Db, replays: u32) -> Result<()> {
    let since = totalled_until(db).await?;
    let advance = query(
        "UPDATE server SET totalled_until = coalesce((SELECT max(ended_at) + 1 FROM (
             SELECT ended_at FROM replays WHERE ended_at >= ?1 ORDER BY ended_at LIMIT ?2) AS next), ?1)",
    );
    advance.bind(since).bind(replays).execute(db).await?;
    adjust(db, [since, i64::MAX], 1).await
}
