//! Where a player stands after a match: on a board, in the daily game or in a tournament.

use jiff::civil::Date;
use tiltyard_protocol::Ranked;
use tiltyard_protocol::http::{Board, DailyBoard, Leaderboard, Ranking};
use tiltyard_protocol::server::{MatchInfo, Snapshot};
use tiltyard_protocol::tournament::Format;

use super::summary::people;
use crate::games::{self, DAILY};
use crate::ui::prelude::*;

pub(super) enum OwnRank {
    None,
    Boards(Query<Leaderboard>),
    Daily(Query<DailyBoard>),
    Tournament,
}

impl OwnRank {
    pub(super) fn load(state: &Snapshot, info: &MatchInfo, context: &mut Context) -> Self {
        let mode = games::find(&state.game, &state.mode);
        match info.day {
            _ if state.seat.is_none() => Self::None,
            _ if mode.is_some_and(|it| it.listing.ranked == Ranked::Not) => Self::None,
            _ if info.tournament.is_some() => Self::Tournament,
            Some(_) => Self::Daily(Query::new(daily_path(info.day, context), context)),
            // One with a slot of its own is not the game that the boards rank.
            None if !info.policy.counts || info.slot.is_some() => Self::None,
            None => {
                let [game, mode, name] =
                    [&state.game, &state.mode, context.account.name()].map(escape);
                let path = format!("/api/v1/leaderboards/{game}/{mode}?limit=1&player={name}");
                Self::Boards(Query::new(path, context))
            }
        }
    }

    pub(super) fn queries(&mut self) -> Vec<&mut dyn AnyQuery> {
        match self {
            Self::Boards(query) => vec![query],
            Self::Daily(query) => vec![query],
            Self::None | Self::Tournament => Vec::new(),
        }
    }

    pub(super) fn line(&self, state: &Snapshot, context: &Context) -> Option<String> {
        match self {
            Self::None => None,
            Self::Boards(query) => query.ready()?.boards.iter().find_map(|it| on_board(it, state)),
            Self::Daily(query) => Some(match on_daily_board(query.ready()?) {
                Some(rank) => format!("Your daily {}: {rank}.", DAILY.noun),
                None => "That day was over, so this run is not ranked.".into(),
            }),
            Self::Tournament => match context.waits.tournament().map(|it| (it, &it.own)) {
                None | Some((_, None)) => {
                    Some("You are no longer being paired. Enter leads to the standings.".into())
                }
                // Until the news of this match has come, the figures are the old ones.
                Some((_, Some(own))) if own.playing.is_some() => None,
                Some((about, _)) if about.format == Format::Knockout => about.up_next.clone(),
                Some((about, Some(own))) => {
                    let streak = own.streak.then_some("On a streak: points are doubled.");
                    let more = about.up_next.as_deref().or(streak).unwrap_or_default();
                    Some(format!("Tournament: {} points, rank {}. {more}", own.points, own.rank))
                }
            },
        }
    }
}

fn on_board(board: &Board, state: &Snapshot) -> Option<String> {
    let Ranking { rank, value, replay, provisional, .. } = board.own.as_ref()?;
    let name = board.name.trim_start_matches("programs_");
    let was_played = state.view.status.values().any(|option| option == name);
    let doubt = if *provisional == Some(true) { ", provisional" } else { "" };
    Some(match &board.measure[..] {
        "score" if *replay == Some(state.match_id) => {
            format!("A new personal best! It ranks {rank} on the board.")
        }
        "score" if was_played => format!("Your best is {value}, at rank {rank}."),
        "score" => return None,
        "stars" => format!("You have {} for {name}, at rank {rank}.", paint::count(*value, "star")),
        _ if people(&state.players) < 2 => return None,
        "rating" => format!("Your rating is {value}{doubt}, at rank {rank}."),
        _ => format!(
            "You have {} on the board, at rank {rank}.",
            paint::count(*value, "quick-match win")
        ),
    })
}

/// A day's board, with the player's own entry. With no date it is whichever day it now is.
pub(crate) fn daily_path(date: Option<Date>, context: &Context) -> String {
    let (game, name) = (DAILY.listing.game, escape(context.account.name()));
    let date = date.map(|date| date.to_string()).unwrap_or_default();
    format!("/api/v1/daily/{game}?limit=30&player={name}&date={date}")
}

fn on_daily_board(board: &DailyBoard) -> Option<String> {
    let (Ranking { value, rank, .. }, streak) = (board.own.as_ref()?, board.streak.unwrap_or(1));
    Some(format!("{value} points, rank {rank} of {}, streak {streak}", board.player_count))
}

/// It gives away nothing of the day's game.
pub(crate) fn line_to_share(board: &DailyBoard, context: &Context) -> Option<String> {
    let (rank, link) = (on_daily_board(board)?, context.site.link("/daily"));
    Some(format!("Tiltyard's daily {}, {}: {rank}. {link}", DAILY.noun, board.date))
}
