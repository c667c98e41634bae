//! Groups the results of any search, from the totals if they can answer it, and else side by side.

use std::collections::HashMap;

use tiltyard_protocol::http::{Insight, Record, wilson};

use super::column::Column;
use super::counting::{Dimension, Groups, read_sides, sides_as_lines};
use super::selection::{Range, Search, Selection};
use super::totals::Rollup;
use crate::accounts::aliases::Aliases;
use crate::db::{Db, Result, Store, query_as};

/// A range with no more sides than this is read without a look at any other.
const FEW_SIDES: i64 = if cfg!(debug_assertions) { 200 } else { 40_000 };
/// The sides that one question may count one by one.
const MOST_SIDES: i64 = 1_000_000;
const MOST_ROWS: usize = 20_000;

/// Why a question is refused, as the end of a sentence about it.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TooLarge {
    #[error("has over {MOST_SIDES} rounds to count one by one")]
    Sides,
    #[error("has over {MOST_ROWS} rows")]
    Rows,
}

async fn as_counted(db: &mut Db, search: &Search, by: &[Dimension]) -> Result<Search> {
    let mut search = search.as_filed(&Aliases::load(db).await?);
    if !by.contains(&Dimension::Column(Column::Opponent)) {
        search = search.with_winner_in_columns();
    }
    // No other match has a result that counts.
    search.words.retain(|column, word| (*column, &word[..]) != (Column::Played, "true"));
    Ok(search)
}

/// `None` if each has more than [`MOST_SIDES`].
async fn narrowest(db: &mut Db, selection: &Selection) -> Result<Option<Range>> {
    match selection.size(db, selection.in_order(), FEW_SIDES).await? {
        Some(_) => Ok(Some(selection.in_order())),
        None => selection.narrowest(db, selection.ranges(), MOST_SIDES).await,
    }
}

/// However long it takes, so the dimensions must have few values.
pub(super) async fn count(db: &mut Db, search: &Search, by: &[Dimension]) -> Result<Groups> {
    let search = as_counted(db, search, by).await?;
    if let Some(rollup) = Rollup::answering(&search, by) {
        return rollup.count(db, &search, by).await;
    }
    let (selection, mut groups) = (Selection::new(&search), Groups::default());
    let range = narrowest(db, &selection).await?.unwrap_or(selection.in_order());
    let lines = sides_as_lines(db, &search, by, range).await?;
    read_sides(&lines, &search, by).for_each(|(key, counts)| groups.add(key, counts, 1));
    Ok(groups)
}

/// The groups that have results and a value in each dimension. `names` are the dimensions'.
pub(crate) async fn answer(
    db: &mut Db,
    search: &Search,
    by: &[Dimension],
    names: &[&str],
) -> Result<Result<Vec<Insight>, TooLarge>> {
    let mut search = as_counted(db, search, by).await?;
    search.grouped_by = by.iter().filter_map(|it| it.column()).collect();
    let groups = if let Some(rollup) = Rollup::answering(&search, by) {
        rollup.count(db, &search, by).await?
    } else {
        let Some(range) = narrowest(db, &Selection::new(&search)).await? else {
            return Ok(Err(TooLarge::Sides));
        };
        let lines = sides_as_lines(db, &search, by, range).await?;
        group_sides(lines, search, by.to_vec()).await?
    };
    if groups.0.len() > MOST_ROWS {
        return Ok(Err(TooLarge::Rows));
    }
    rows(db, groups, by, names).await.map(Ok)
}

/// It stops once there are over [`MOST_ROWS`]. The lines may have every turn of [`MOST_SIDES`] sides,
/// which a lane must not wait for.
async fn group_sides(lines: String, search: Search, by: Vec<Dimension>) -> Result<Groups> {
    let counting = tokio::task::spawn_blocking(move || {
        let mut groups = Groups::default();
        for (key, counts) in read_sides(&lines, &search, &by) {
            groups.add(key, counts, 1);
            if groups.0.len() > MOST_ROWS {
                break;
            }
        }
        groups
    });
    Ok(counting.await.map_err(std::io::Error::other)?)
}

async fn rows(
    db: &mut Db,
    groups: Groups,
    by: &[Dimension],
    names: &[&str],
) -> Result<Vec<Insight>> {
    let mut groups: Vec<_> = groups.0.into_iter().collect();
    if let Some(at) = by.iter().position(|it| it.column() == Some(Column::Opponent)) {
        let names = names_of(db, groups.iter().map(|(key, _)| &key[at][..]).collect()).await?;
        for (key, _) in &mut groups {
            key[at] = names.get(&key[at]).cloned().unwrap_or_default();
        }
    }
    let rows = groups.into_iter().filter_map(|(key, counts)| {
        let [wins, losses, draws, _] = counts.map(|count| count.max(0).unsigned_abs());
        let count = wins + losses + draws;
        if count == 0 || key.iter().any(String::is_empty) {
            return None;
        }
        let key = names.iter().map(|name| name.to_string()).zip(key).collect();
        let win_rate = wins as f64 / count as f64;
        let [low, high] = wilson(win_rate, count as f64);
        Some(Insight { key, count, wins, losses, draws, win_rate, low, high })
    });
    Ok(rows.collect())
}

/// Today's name for each key under which one is filed.
async fn names_of(db: &mut Db, keys: Vec<&str>) -> Result<HashMap<String, String>> {
    let select = query_as(
        "SELECT coalesce(string_agg(line, '\n'), '') FROM (
             SELECT name_key || '\t' || name AS line FROM players WHERE name_key IN (SELECT value FROM json_each(?))
             UNION ALL SELECT filed_as || '\t' || players.name FROM aliases JOIN players ON id = player_id) AS lines",
    );
    let lines: String = select.bind(serde_json::to_string(&keys)?).fetch_one(db).await?;
    let names = lines.lines().filter_map(|line| line.split_once('\t'));
    Ok(names.map(|(key, name)| (key.into(), name.into())).collect())
}

/// The first name's results against the second, in each mode. It counts matches.
pub(crate) async fn head_to_head(store: &Store, own: &str, other: &str) -> Result<Vec<Record>> {
    let aliases = Aliases::load(store).await?;
    // Partners who win or lose together have settled nothing between them.
    let select = query_as(
        "SELECT game, mode,
             CAST(sum(iif(result = 'win' AND opponent_result != 'win', matches, 0)) AS bigint),
             CAST(sum(iif(result != 'win' AND opponent_result = 'win', matches, 0)) AS bigint),
             CAST(sum(iif(result = 'draw' AND opponent_result = 'draw', matches, 0)) AS bigint)
         FROM (SELECT kind + 0 AS kind, count(*) AS matches FROM sides
               WHERE player = ? AND opponent = ? AND round = 1 GROUP BY 1) AS by_kind
         JOIN kinds ON id = kind WHERE taken_over = 'false' GROUP BY game, mode ORDER BY game, mode",
    );
    let rows =
        select.bind(aliases.key_of(own)).bind(aliases.key_of(other)).fetch_all(store).await?;
    let record = |(game, mode, wins, losses, draws)| Record { game, mode, wins, losses, draws };
    Ok(rows.into_iter().map(record).filter(|it| it.wins + it.losses + it.draws > 0).collect())
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio::runtime::Builder;

    use super::*;

    #[test]
    fn sides_are_not_grouped_on_a_thread_of_the_lanes() {
        Builder::new_current_thread().max_blocking_threads(1).build().unwrap().block_on(async {
            let (release, held) = std::sync::mpsc::channel::<()>();
            let _only_other_thread = tokio::task::spawn_blocking(move || held.recv());
            let lines = "1\t2\t0\t3\n1\t0\t0\t1".to_owned();
            let mut grouping = Box::pin(group_sides(lines, Search::default(), Vec::new()));
            assert!(grouping.as_mut().now_or_never().is_none());
            drop(release);
            assert_eq!(Vec::from_iter(grouping.await.unwrap().0.into_values()), [[2, 2, 0, 4]]);
        });
    }
}
