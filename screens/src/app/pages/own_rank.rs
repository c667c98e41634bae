//! Where a player stands after a match: on a board, in the daily game or in a tournament.

use tiltyard_protocol::http::{Board, DailyBoard, Leaderboard, Ranking};
use tiltyard_protocol::server::{MatchInfo, Snapshot};

use super::daily;
use super::prelude::*;
use crate::app::engagements::people;
use tiltyard_protocol::escape;

pub(super) enum Standing {
    None,
    Boards(Loading<Leaderboard>),
    Daily(Loading<DailyBoard>),
    Tournament,
}

impl Standing {
    pub(super) fn load(state: &Snapshot, info: &MatchInfo, context: &mut Context) -> Self {
        let own = context.session.player.as_ref().filter(|_| state.seat.is_some());
        match own.map(|own| escape(&own.name)) {
            None => Self::None,
            Some(_) if info.tournament.is_some() => Self::Tournament,
            Some(_) if info.day.is_some() => Self::Daily(daily::load(info.day, context)),
            Some(name) => {
                let (game, mode) = (escape(&state.game), escape(&state.mode));
                let path = format!("/api/v1/leaderboards/{game}/{mode}?limit=1&player={name}");
                Self::Boards(Loading::start(path, context))
            }
        }
    }

    pub(super) fn take(&mut self, path: &str, result: &Result<Bytes, String>) -> Option<()> {
        match self {
            Self::Boards(loading) => loading.take(path, result),
            Self::Daily(loading) => loading.take(path, result),
            _ => None,
        }
    }

    pub(super) fn line(&self, state: &Snapshot, context: &Context) -> Option<String> {
        match self {
            Self::None => None,
            Self::Boards(loading) => {
                loading.ready()?.boards.iter().find_map(|board| on_board(board, state))
            }
            Self::Daily(loading) => Some(match daily::standing(loading.ready()?) {
                Some(standing) => format!("Your daily maze: {standing}."),
                None => "That day was over, so this run is not ranked.".into(),
            }),
            Self::Tournament => {
                let Some(own) =
                    context.engagements.tournament.as_ref().and_then(|it| it.own.as_ref())
                else {
                    return Some(
                        "You are no longer being paired. Enter leads to the standings.".into(),
                    );
                };
                // Until the news of this match has come, the figures are the old ones.
                let streak = if own.streak { " On a streak: points are doubled." } else { "" };
                own.playing.is_none().then(|| {
                    format!("Tournament: {} points, rank {}.{streak}", own.points, own.rank)
                })
            }
        }
    }
}

fn on_board(board: &Board, state: &Snapshot) -> Option<String> {
    let Ranking { rank, value, replay, provisional, .. } = board.own.as_ref()?;
    let (name, has_people) =
        (board.name.trim_start_matches("programs_"), people(&state.players) > 1);
    match &board.measure[..] {
        "score" if *replay == Some(state.match_id) => {
            Some(format!("A new personal best! It ranks {rank} on the board."))
        }
        "score" if state.view.status.contains_key("number") => None,
        "stars" => {
            Some(format!("You have {} for {name}, at rank {rank}.", paint::count(*value, "star")))
        }
        "score" => state
            .view
            .status
            .values()
            .any(|it| it == name)
            .then(|| format!("Your best is {value}, at rank {rank}.")),
        "rating" => {
            let doubt = if *provisional == Some(true) { ", provisional" } else { "" };
            has_people.then(|| format!("Your rating is {value}{doubt}, at rank {rank}."))
        }
        _ => has_people.then(|| {
            format!("You have {} on the board, at rank {rank}.", paint::count(*value, "win"))
        }),
    }
}
