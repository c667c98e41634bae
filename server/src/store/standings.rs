//! Reads the records, ratings, leaderboards and win rates, without ever scanning the archive.

use skillratings::glicko2::Glicko2Rating;
use sqlx::{SqliteConnection, query_as};
use tiltyard_games::{Mode, Ranked};
use tiltyard_protocol::http::{BestScore, Board, ModeStats, Ranking, Rating, Record, WinRate};
use tiltyard_protocol::{PlayerId, build};

use super::{Result, Store, parse};

pub(super) const RATING_BOARD: &str = "rating";
pub(super) const WINS_BOARD: &str = "wins";

pub(super) async fn rating_of(
    db: &mut SqliteConnection,
    player: PlayerId,
    mode: Mode,
) -> Result<Glicko2Rating> {
    let select = query_as(
        "SELECT rating, deviation, volatility FROM ratings WHERE player_id = ? AND game = ? AND mode = ?",
    );
    let row = select
        .bind(player.to_string())
        .bind(mode.game())
        .bind(mode.name())
        .fetch_optional(db)
        .await?;
    Ok(row
        .map(|(rating, deviation, volatility)| Glicko2Rating { rating, deviation, volatility })
        .unwrap_or_default())
}

pub(super) fn whole(points: f64) -> i32 {
    points.round() as i32
}

impl Store {
    /// `None` in a mode that is not rated.
    pub(crate) async fn rating(&self, player: PlayerId, mode: Mode) -> Result<Option<i32>> {
        if mode.ranked() != Ranked::ByRating {
            return Ok(None);
        }
        Ok(Some(whole(rating_of(&mut *self.readers.acquire().await?, player, mode).await?.rating)))
    }

    pub(crate) async fn records(&self, player: PlayerId) -> Result<Vec<Record>> {
        let select =
            query_as("SELECT game, mode, wins, losses, draws FROM records WHERE player_id = ?");
        let rows = select.bind(player.to_string()).fetch_all(&self.readers).await?.into_iter();
        Ok(rows
            .map(|(game, mode, wins, losses, draws)| {
                build!(Record { game, mode, wins, losses, draws })
            })
            .collect())
    }

    pub(crate) async fn ratings(&self, player: PlayerId) -> Result<Vec<Rating>> {
        let select = query_as(
            "SELECT game, mode, rating, deviation, games FROM ratings WHERE player_id = ?",
        );
        let rows = select.bind(player.to_string()).fetch_all(&self.readers).await?.into_iter();
        let rating = |(game, mode, rating, deviation, games)| {
            build!(Rating { game, mode, rating: whole(rating), deviation: whole(deviation), games })
        };
        Ok(rows.map(rating).collect())
    }

    pub(crate) async fn best_scores(&self, player: PlayerId) -> Result<Vec<BestScore>> {
        let select = query_as(
            "SELECT game, mode, board, value, (SELECT id FROM replays WHERE id = replay_id)
             FROM rankings WHERE player_id = ? AND replay_id IS NOT NULL",
        );
        let rows = select.bind(player.to_string()).fetch_all(&self.readers).await?.into_iter();
        let best = |(game, mode, board, score, id): (_, _, _, _, Option<String>)| {
            let replay = id.as_deref().map(parse).transpose()?;
            Ok(build!(BestScore { game, mode, board, score, replay }))
        };
        rows.map(best).collect()
    }

    /// Of equal values, the one reached first ranks higher.
    pub(crate) async fn boards(&self, mode: Mode, limit: u32) -> Result<Vec<Board>> {
        let (measure, names) = match mode.ranked() {
            Ranked::ByRating => ("rating", &[RATING_BOARD][..]),
            Ranked::ByScore(boards) => ("score", boards),
            _ => ("wins", &[WINS_BOARD][..]),
        };
        let mut boards = Vec::new();
        for &name in names {
            let select = query_as(
                "SELECT name, value, (SELECT replays.id FROM replays WHERE replays.id = replay_id)
                 FROM rankings JOIN players ON id = player_id
                 WHERE game = ? AND mode = ? AND board = ? ORDER BY value DESC, reached_at LIMIT ?",
            );
            let select = select.bind(mode.game()).bind(mode.name()).bind(name).bind(limit);
            let rows: Vec<(_, _, Option<String>)> = select.fetch_all(&self.readers).await?;
            let entries = (1..).zip(rows).map(|(rank, (name, value, replay))| {
                build!(Ranking { rank, name, value, replay: replay.and_then(|id| id.parse().ok()) })
            });
            boards.push(build!(Board {
                name: name.into(),
                measure: measure.into(),
                entries: entries.collect()
            }));
        }
        Ok(boards)
    }

    pub(crate) async fn stats(&self) -> Result<Vec<ModeStats>> {
        let played = query_as("SELECT game, mode, sum(matches) FROM shelves GROUP BY game, mode");
        let played = played.fetch_all(&self.readers).await?.into_iter();
        let mut modes: Vec<_> =
            played.map(|(game, mode, matches)| build!(ModeStats { game, mode, matches })).collect();
        let tallies: Vec<(String, String, _, Option<_>, u64, u64, u64)> = query_as(
            "SELECT game, mode, character, nullif(against, ''), wins, losses, draws FROM tallies",
        )
        .fetch_all(&self.readers)
        .await?;
        for (game, mode, character, against, wins, losses, draws) in tallies {
            let Some(stats) = modes.iter_mut().find(|m| m.game == game && m.mode == mode) else {
                continue;
            };
            let list = if against.is_some() { &mut stats.matchups } else { &mut stats.characters };
            let win_rate = wins as f64 / (wins + losses + draws).max(1) as f64;
            list.push(build!(WinRate { character, against, wins, losses, draws, win_rate }));
        }
        Ok(modes)
    }
}
