//! Win rates by class, match-up and loadout. Those of the whole hall outlast its replays.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tiltyard_protocol::http::{LoadoutRate, ModeStats, WinRate};

use super::column::Column;
use super::counting::{self, Dimension};
use super::insights;
use super::selection::Search;
use crate::db::{Db, Result, Store, query, query_as};
use crate::matches::replay::{pack, unpack};

/// Wins, losses and draws. It is stored for the replays that retention has deleted.
#[derive(Default)]
pub(crate) struct Tally(BTreeMap<(Mode, Subject), [i64; 3]>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Mode {
    pub(crate) game: String,
    pub(crate) mode: String,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Subject {
    /// Each counts as a win.
    Matches,
    /// A character, and the one that it met.
    Character(String, Option<String>),
    /// A class, a weapon and an armor.
    Loadout(String, String, String),
}

impl Tally {
    pub(crate) async fn pruned(db: &mut Db) -> Result<Self> {
        let packed: Option<Vec<u8>> =
            query_as("SELECT pruned_tally FROM server").fetch_one(db).await?;
        let mut tally = Self::default();
        if let Some(packed) = packed {
            for ((mode, subject), counts) in serde_json::from_slice::<Vec<_>>(&unpack(&packed)?)? {
                tally.add(mode, subject, counts);
            }
        }
        Ok(tally)
    }

    pub(crate) async fn store_as_pruned(&self, db: &mut Db) -> Result<()> {
        let packed = pack(&serde_json::to_vec(&Vec::from_iter(&self.0))?);
        query("UPDATE server SET pruned_tally = ?").bind(packed).execute(db).await.map(drop)
    }

    pub(crate) fn add(&mut self, mode: Mode, subject: Subject, more: [i64; 3]) {
        counting::add(self.0.entry((mode, subject)).or_default(), more);
    }

    pub(super) async fn add_found(&mut self, db: &mut Db, search: &Search) -> Result<()> {
        use Column::{Against, Armor, Class, Game, Weapon};
        let by = [Game, Column::Mode, Class, Against, Weapon, Armor].map(Dimension::Column);
        for (key, [wins, losses, draws, matches]) in insights::count(db, search, &by).await?.0 {
            let Ok([game, mode, class, against, weapon, armor]) = <[String; 6]>::try_from(key)
            else {
                continue;
            };
            let mode = Mode { game, mode };
            self.add(mode.clone(), Subject::Matches, [matches, 0, 0]);
            let subjects = [
                (!class.is_empty()).then(|| Subject::Character(class.clone(), None)),
                (!against.is_empty()).then(|| Subject::Character(class.clone(), Some(against))),
                (!weapon.is_empty()).then_some(Subject::Loadout(class, weapon, armor)),
            ];
            for subject in subjects.into_iter().flatten() {
                self.add(mode.clone(), subject, [wins, losses, draws]);
            }
        }
        Ok(())
    }

    fn into_stats(self) -> Vec<ModeStats> {
        let mut modes: Vec<ModeStats> = Vec::new();
        for ((Mode { game, mode }, subject), counts) in self.0 {
            let [wins, losses, draws] = counts.map(|count| count.max(0).unsigned_abs());
            let win_rate = wins as f64 / (wins + losses + draws) as f64;
            // A mode's count of matches comes before its other subjects.
            match (subject, modes.last_mut()) {
                _ if wins + losses + draws == 0 => {}
                (Subject::Matches, _) => {
                    modes.push(ModeStats { game, mode, matches: wins, ..Default::default() })
                }
                (Subject::Character(character, against), Some(stats)) => {
                    let list =
                        if against.is_some() { &mut stats.matchups } else { &mut stats.characters };
                    list.push(WinRate { character, against, wins, losses, draws, win_rate })
                }
                (Subject::Loadout(class, weapon, armor), Some(stats)) => stats
                    .loadouts
                    .push(LoadoutRate { class, weapon, armor, wins, losses, draws, win_rate }),
                _ => {}
            }
        }
        modes
    }
}

pub(crate) async fn of(store: &Store, search: &Search) -> Result<Vec<ModeStats>> {
    let (db, mut tally) = (&mut store.snapshot().await?, Tally::default());
    // Of what was deleted, only the mode is known for sure.
    let is_of_modes = search.words.keys().all(|it| matches!(it, Column::Game | Column::Mode));
    if is_of_modes && search.since.or(search.until).is_none() {
        let fits = |column, word: &str| search.get(column).is_none_or(|wanted| wanted == word);
        tally = Tally::pruned(db).await?;
        tally.0.retain(|(it, _), _| fits(Column::Game, &it.game) && fits(Column::Mode, &it.mode));
    }
    tally.add_found(db, search).await?;
    Ok(tally.into_stats())
}
