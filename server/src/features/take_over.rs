//! Practice from a moment of a replay: the player takes one seat, and house bots the others.

use tiltyard_games::{Mode, house_bots};
use tiltyard_protocol::client::Create;
use tiltyard_protocol::http::{ReplaySummary, TakeOver};
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{BotLevel, ErrorCode, Player, Seat, SeatedPlayer};

use super::{champions, villages};
use crate::accounts::players;
use crate::archive::replays;
use crate::base::day;
use crate::db::Store;
use crate::hall::{Visitor, seated};
use crate::matches::{MatchSetup, Opening};
use crate::services::Services;

pub(crate) async fn begin(
    services: &Services,
    visitor: &Visitor,
    from: TakeOver,
    request: &Create,
) -> Result<(), Error> {
    let Services { catalog, hall, matches, store, .. } = services;
    let player = hall.ready_player(visitor)?;
    let replay = replays::find(store, from.replay).await?.ok_or_else(|| {
        let why = "Its match has not ended, was played elsewhere, or has been removed.";
        Error::new(
            ErrorCode::NoSuchMatch,
            format!("This hall has no replay {}. {why}", from.replay),
        )
    })?;
    check(&replay.summary, from, request)?;
    let players = reseat(&replay.summary.players, &player, from.seat, request.bot)?;
    let budget = visitor.connection.budget();
    budget.resume(from.tick)?;
    let (original, inputs) = replays::recording(store, &replay).await?;
    let mode = original.rules(catalog).ok_or_else(|| {
        Error::new(ErrorCode::NotAllowed, "That match was played under a later release's rules.")
    })?;
    let mut setup = original.taken_over(from, mode, players);
    carry_words(store, &original, mode, &mut setup).await?;
    champions::requests::hide_withdrawn(store, mode, &mut setup).await?;
    budget.charge_storage(matches.save_take_over(&setup, mode, from, inputs).await?);
    hall.play_alone(visitor, setup, Opening::Resumed)
}

fn check(replay: &ReplaySummary, from: TakeOver, request: &Create) -> Result<(), Error> {
    let ReplaySummary { game, mode, players, ticks, .. } = replay;
    let differs =
        |own: &str, asked: &str| !asked.is_empty() && !own.eq_ignore_ascii_case(asked.trim());
    let seats = players.len();
    if let Some(day) = replay.day.filter(|day| day::is_open(*day)) {
        let message =
            format!("That is a daily run of {day}, and secret until 00:30 UTC on the day after.");
        Err(Error::new(ErrorCode::NotAllowed, message))
    } else if differs(game, &request.game) || differs(mode, &request.mode) {
        Err(Error::bad_options(format!(
            "That replay is of {game}/{mode}. With `from`, `game` and `mode` can be left out."
        )))
    } else if request.seed.is_some() || request.options.as_ref().is_some_and(|it| !it.is_empty()) {
        Err(Error::bad_options(
            "A take-over has its replay's `seed` and `options`, so leave those out.",
        ))
    } else if request.seats.is_some_and(|asked| usize::from(asked) != seats) {
        Err(Error::bad_options(format!("`seats` must be that replay's, which is {seats}.")))
    } else if from.seat.index() >= seats {
        Err(Error::bad_options(format!(
            "That replay has no `seat` {}: its last is {}.",
            from.seat,
            seats.saturating_sub(1)
        )))
    } else if from.tick >= *ticks {
        Err(Error::bad_options(format!(
            "That match ended at `tick` {ticks}. Take over before that."
        )))
    } else {
        Ok(())
    }
}

fn reseat(
    former: &[SeatedPlayer],
    player: &Player,
    taken: Seat,
    level: Option<BotLevel>,
) -> Result<Vec<SeatedPlayer>, Error> {
    let mut players: Vec<SeatedPlayer> = Vec::new();
    for &SeatedPlayer { seat, bot, .. } in former {
        let level = level.or(bot).unwrap_or_default();
        let next = if seat == taken {
            Some(seated(player, seat))
        } else {
            house_bots::after(&players, level, seat)
        };
        players.push(next.ok_or_else(|| Error::bad_options("A bot is easy, normal or hard."))?);
    }
    Ok(players)
}

/// Words in the options, such as a village's name, stay only if their maker could show them today.
/// The match then names the maker, whose deletion takes them out.
async fn carry_words(
    store: &Store,
    original: &MatchSetup,
    mode: Mode,
    setup: &mut MatchSetup,
) -> Result<(), Error> {
    let mut bare = setup.options.clone();
    mode.strip_words(&mut bare);
    let Some(maker) = original.maker().filter(|_| bare != setup.options) else { return Ok(()) };
    let is_withdrawn = villages::requests::is_raid(mode)
        && !villages::requests::is_published(store, maker, &setup.options).await?;
    if is_withdrawn || players::speaker(store, maker).await.is_err() {
        // Stripping calls the village's owner deleted, which they may not be.
        bare.remove("defender");
        setup.options = bare;
    } else {
        setup.defender = Some(maker);
    }
    Ok(())
}
