//! Reads the records, ratings and leaderboards, without ever scanning the archive.

use tiltyard_games::Mode;
use tiltyard_protocol::http::{BestScore, Board, Ranking, Rating, Record};
use tiltyard_protocol::{Player, PlayerId, Ranked};

use super::ratings::{StoredRating, whole};
use crate::db::{Result, Store, now, query_as};

pub(crate) const RATING_BOARD: &str = "rating";
pub(crate) const WINS_BOARD: &str = "wins";

// What each kind of board counts, in the 76 columns that a terminal has for it.
const RATING_COUNTS: &str = "Only rated duels: quick matches, tournaments and rated challenges.";
const SCORE_COUNTS: &str = "The best score of each player, alone in the standard game.";
const STARS_COUNTS: &str =
    "Only the first raid a day per raider and village, after winning village 3.";
const WINS_COUNTS: &str = "Only quick matches in which all fought, at most 10 a day per opponent.";
/// Against one opponent, as that line says. A script fights a whole classic duel in under a second.
pub(super) const WINS_A_DAY: u32 = 10;

/// `None` in a mode that is not rated.
pub(crate) async fn rating(store: &Store, player: PlayerId, mode: Mode) -> Result<Option<i32>> {
    if mode.ranked() != Ranked::ByRating {
        return Ok(None);
    }
    let standing = StoredRating::at(&mut store.reader().await?, player, mode, now()).await?;
    Ok(Some(whole(standing.rating.rating)))
}

pub(crate) async fn records(store: &Store, player: PlayerId) -> Result<Vec<Record>> {
    let select = query_as(
        "SELECT game, mode, wins, losses, draws FROM records WHERE player_id = ? ORDER BY game, mode",
    );
    let rows = select.bind(player).fetch_all(store).await?.into_iter();
    Ok(rows
        .map(|(game, mode, wins, losses, draws)| Record { game, mode, wins, losses, draws })
        .collect())
}

/// In those of the modes in which the player has one.
pub(crate) async fn ratings(
    store: &Store,
    player: PlayerId,
    modes: &[Mode],
) -> Result<Vec<Rating>> {
    let (mut db, mut ratings) = (store.reader().await?, Vec::new());
    for &mode in modes {
        if mode.listing().is_rated() {
            let standing = StoredRating::at(&mut db, player, mode, now()).await?;
            ratings.extend((standing.games > 0).then(|| Rating {
                game: mode.game().into(),
                mode: mode.name().into(),
                rating: whole(standing.rating.rating),
                deviation: whole(standing.rating.deviation),
                games: standing.games,
                provisional: standing.is_provisional(),
            }));
        }
    }
    Ok(ratings)
}

pub(crate) async fn best_scores(store: &Store, player: PlayerId) -> Result<Vec<BestScore>> {
    let select = query_as(
            "SELECT game, mode, board, value, (SELECT id FROM replays WHERE id = replay_id)
             FROM rankings WHERE player_id = ? AND replay_id IS NOT NULL ORDER BY game, mode, board",
        );
    let rows = select.bind(player).fetch_all(store).await?.into_iter();
    let best = |(game, mode, board, score, replay)| BestScore { game, mode, board, score, replay };
    Ok(rows.map(best).collect())
}

/// The people's boards, and then any that have a program on them.
pub(crate) async fn of_mode(
    store: &Store,
    mode: Mode,
    limit: u32,
    of: Option<&Player>,
) -> Result<Vec<Board>> {
    let (measure, names, counts) = match mode.ranked() {
        Ranked::ByRating => ("rating", &[RATING_BOARD][..], RATING_COUNTS),
        Ranked::ByScore(boards) => ("score", boards, SCORE_COUNTS),
        Ranked::ByStars(boards) => ("stars", boards, STARS_COUNTS),
        Ranked::ByWins => ("wins", &[WINS_BOARD][..], WINS_COUNTS),
        Ranked::Not => return Ok(Vec::new()),
    };
    let mut boards = Vec::new();
    for programs in [false, true] {
        for &name in names {
            let entries = rankings(store, mode, name, programs, limit).await?;
            if !programs || !entries.is_empty() {
                let own = match of.filter(|player| player.program == programs) {
                    Some(player) => ranking(store, mode, name, player).await?,
                    None => None,
                };
                let name = if programs { format!("programs_{name}") } else { name.into() };
                let (measure, counts) = (measure.into(), counts.into());
                boards.push(Board { name, measure, counts, entries, programs, own });
            }
        }
    }
    Ok(boards)
}

async fn ranking(
    store: &Store,
    mode: Mode,
    board: &str,
    player: &Player,
) -> Result<Option<Ranking>> {
    let select = query_as(
            "SELECT value, provisional, (SELECT id FROM replays WHERE id = replay_id), (
                 SELECT count(*) FROM rankings
                 WHERE (game, mode, board, program) = (own.game, own.mode, own.board, own.program)
                   AND provisional <= own.provisional
                   AND (provisional, -value, reached_at) < (own.provisional, -own.value, own.reached_at)
                   AND player_id NOT IN (SELECT id FROM players WHERE banned_until > 0 AND banned_until > ?5))
             FROM rankings AS own WHERE player_id = ?1 AND game = ?2 AND mode = ?3 AND board = ?4",
        );
    let select = select.bind(player.id).bind(mode.game()).bind(mode.name());
    let row: Option<(_, _, _, u32)> = select.bind(board).bind(now()).fetch_optional(store).await?;
    Ok(row.map(|(value, provisional, replay, above)| Ranking {
        rank: above + 1,
        name: player.name.clone(),
        value,
        provisional: (board == RATING_BOARD).then_some(provisional),
        replay,
    }))
}

/// Of equal values, the one reached first ranks higher.
async fn rankings(
    store: &Store,
    mode: Mode,
    board: &str,
    programs: bool,
    limit: u32,
) -> Result<Vec<Ranking>> {
    let select = query_as(
            "SELECT name, value, provisional, (SELECT replays.id FROM replays WHERE replays.id = replay_id)
             FROM rankings JOIN players ON id = player_id
             WHERE game = ? AND mode = ? AND board = ? AND rankings.program = ? AND banned_until <= ?
             ORDER BY provisional, value DESC, reached_at LIMIT ?",
        );
    let select = select.bind(mode.game()).bind(mode.name()).bind(board).bind(programs);
    let rows = select.bind(now()).bind(limit).fetch_all(store).await?;
    let entries = (1..).zip(rows).map(|(rank, (name, value, provisional, replay))| {
        let provisional = (board == RATING_BOARD).then_some(provisional);
        Ranking { rank, name, value, provisional, replay }
    });
    Ok(entries.collect())
}
