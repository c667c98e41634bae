//! What a player tends to do, in sentences, from their latest duels of each mode.

use std::collections::BTreeMap;

use tiltyard_games::Mode;
use tiltyard_protocol::http::Habit;
use tiltyard_protocol::wording::spoken;

use super::column::Column;
use super::counting::Dimension;
use super::selection::Search;
use super::{insights, search};
use crate::base::query;
use crate::db::{Db, Result, Store, time};

const LATEST: u32 = 200;
/// Fewer rounds or turns show no habit.
const FEWEST: i64 = 3;
/// The moves whose sequel is told: those that are played most.
const SEQUELS: usize = 3;

/// A value, with how often it was played, and won.
type Played = (String, i64, i64);

pub(crate) async fn of_player(store: &Store, name: &str, modes: &[Mode]) -> Result<Vec<Habit>> {
    let (db, mut habits) = (&mut store.snapshot().await?, Vec::new());
    for (mode, duel) in modes.iter().filter_map(|mode| Some((mode, mode.duel()?))) {
        let mut own = Search::default().with(Column::Player, name);
        own = own.with(Column::Game, mode.game()).with(Column::Mode, mode.name());
        let times = search::times(db, &own, LATEST, true).await?;
        if times.is_empty() {
            continue;
        }
        own.since = times.get(LATEST as usize - 1).copied();
        let (game, mode, since) =
            (mode.game(), mode.name(), own.since.map(|it| time(it).to_string()));
        let filters = [("player", name), ("game", game), ("mode", mode)];
        let query =
            query::encode(filters.into_iter().chain(since.as_deref().map(|it| ("since", it))));
        let mut tell = |by: &str, text| {
            habits.push(Habit {
                game: game.into(),
                mode: mode.into(),
                text,
                query: format!("{query}&by={by}"),
            });
        };
        for (_, (loadout, count, wins), all) in favourites(db, &own, &[Column::Loadout]).await? {
            let loadout = spoken(&loadout);
            tell("loadout", format!("Plays {loadout} in {count} of {all} rounds, and wins {wins}"));
        }
        if (duel.moves)().is_empty() {
            continue;
        }
        for (_, (chosen, count, _), all) in favourites(db, &own, &[Column::Opening]).await? {
            tell("opening", format!("Opens with {} in {count} of {all} duels", word(&chosen)));
        }
        let sequels = favourites(db, &own, &[Column::PreviousMove, Column::Move]).await?;
        for (previous, (chosen, count, _), all) in sequels.into_iter().take(SEQUELS) {
            let (previous, chosen) = (word(&previous), word(&chosen));
            tell(
                "previous_move,move",
                format!("After {previous}, plays {chosen} {count} times in {all}"),
            );
        }
    }
    Ok(habits)
}

fn word(chosen: &str) -> String {
    if chosen == "none" { "no move".into() } else { spoken(chosen) }
}

/// The last column's commonest value, and the count of all its values: for each value of the column
/// before it, if there is one, and the largest count first.
async fn favourites(
    db: &mut Db,
    search: &Search,
    by: &[Column],
) -> Result<Vec<(String, Played, i64)>> {
    let by: Vec<_> = by.iter().copied().map(Dimension::Column).collect();
    let mut best = BTreeMap::<String, (Played, i64)>::new();
    let groups = insights::count(db, search, &by).await?.0;
    for (mut key, [wins, losses, draws, _]) in
        groups.into_iter().filter(|(key, _)| !key.contains(&String::new()))
    {
        let (value, count) = (key.pop().unwrap_or_default(), wins + losses + draws);
        let (most, all) = best.entry(key.concat()).or_default();
        *all += count;
        if count > most.1 {
            *most = (value, count, wins);
        }
    }
    let mut best: Vec<_> =
        best.into_iter().map(|(before, (most, all))| (before, most, all)).collect();
    best.retain(|(.., all)| *all >= FEWEST);
    best.sort_by_key(|(.., all)| -all);
    Ok(best)
}
