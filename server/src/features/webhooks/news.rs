//! What is worth saying.

use jiff::{SignedDuration, Timestamp};
use tiltyard_protocol::tournament::{PLACES, Tournament, TournamentState};
use tiltyard_protocol::wording::count;
use tiltyard_screens::title;

use super::calls::{Call, Calls, Kind};
use super::message::Message;
use crate::base::day;
use crate::db::Result;
use crate::features::{daily, tournaments};
use crate::services::Services;

/// How long before its start a tournament is called, and how long after it that is still worth doing.
const BEFORE_START: SignedDuration = SignedDuration::from_mins(10);
const AFTER_START: SignedDuration = SignedDuration::from_mins(2);
/// How long a tournament's winner is news.
const AFTER_END: SignedDuration = SignedDuration::from_hours(6);

type News = Option<(Call, Message)>;

/// The most pressing that may be said now.
pub(super) async fn next(services: &Services, calls: &Calls) -> Result<News> {
    if let Some(news) = start(services, calls).await?.or_else(|| waiting(services, calls)) {
        return Ok(Some(news));
    }
    match winner(services, calls).await? {
        None => daily_winner(services, calls).await,
        news => Ok(news),
    }
}

/// No link has a code or a pass in it, so a private hall's lead to its door.
fn message(services: &Services, path: &str) -> Message {
    Message::new(services.settings.address().url(path))
}

fn waiting(services: &Services, calls: &Calls) -> News {
    let waiting = services.hall.waiting_for(services.settings.limits.call_seconds).into_iter();
    let mut all = waiting.map(|(player, mode)| (Call::now(Kind::Waiting, player.id), player, mode));
    let (call, player, mode) = all.find(|(call, ..)| calls.allow(call))?;
    let message = message(services, &format!("/play#/mode/{}/{}", mode.game(), mode.name()));
    let words = format!(" is waiting for an opponent: {}.", mode.listing().title);
    Some((call, message.quote(&player.name).say(&words)))
}

async fn start(services: &Services, calls: &Calls) -> Result<News> {
    let now = Timestamp::now();
    let soon = now - AFTER_START..now + BEFORE_START;
    for (id, is_official) in tournaments::queries::starting(&services.store, soon).await? {
        let call = Call::now(if is_official { Kind::Start } else { Kind::PlayersStart }, id);
        let Some(about) = describe(services, calls, &call).await? else { continue };
        let when = match about.state {
            TournamentState::Waiting => {
                format!("starts in {}", count(about.ms_left.div_ceil(60_000) as i64, "minute"))
            }
            _ => "has begun".into(),
        };
        let (game, format) = (title(&about.game, &about.mode), about.format.title());
        let words = format!(" {when}: {game}, {}.", format.to_lowercase());
        let message = message(services, &format!("/tournaments/{id}")).say("The tournament ");
        return Ok(Some((call, message.quote(&about.name).say(&words))));
    }
    Ok(None)
}

async fn winner(services: &Services, calls: &Calls) -> Result<News> {
    let won =
        tournaments::queries::won_since(&services.store, Timestamp::now() - AFTER_END).await?;
    for (id, is_official) in won {
        // A player's tournament is not heard of at its end alone.
        if !is_official && !calls.has(Kind::PlayersStart, &id.to_string()) {
            continue;
        }
        let call = Call::now(Kind::Winner, id);
        let Some(about) = describe(services, calls, &call).await? else { continue };
        let winners = about.standings.iter().filter(|it| it.rank == 1 && about.has_place(it));
        let Some(names) = winners.map(|it| it.name.clone()).reduce(|all, it| all + ", " + &it)
        else {
            continue;
        };
        let verb = if about.leader().is_some() { " won " } else { " shared first place in " };
        let message = message(services, &format!("/tournaments/{id}")).quote(&names).say(verb);
        let field = format!(", among {}.", count(about.player_count, "player"));
        return Ok(Some((call, message.say("the tournament ").quote(&about.name).say(&field))));
    }
    Ok(None)
}

/// The tournament that a call is about, if the call is allowed.
async fn describe(services: &Services, calls: &Calls, call: &Call) -> Result<Option<Tournament>> {
    let Some(id) = call.subject.parse().ok().filter(|_| calls.allow(call)) else { return Ok(None) };
    let row = tournaments::queries::with_entrants(&services.store, id, PLACES).await?;
    Ok(row.map(|row| row.summarise(if row.has_draw() { usize::MAX } else { PLACES as usize })))
}

/// Once the last of its runs has counted.
async fn daily_winner(services: &Services, calls: &Calls) -> Result<News> {
    let yesterday = day::oldest_open(Timestamp::now()).yesterday().ok();
    let call = yesterday.map(|date| (date, Call::now(Kind::Daily, date)));
    let Some((date, call)) = call.filter(|(_, call)| calls.allow(call)) else { return Ok(None) };
    let board = daily::queries::board(&services.store, date, 1, None).await?;
    Ok(board.entries.first().filter(|best| best.value > 0).map(|best| {
        let field = count(board.player_count, "player");
        let words = format!(
            " won yesterday's maze with a score of {}, among {field}. Today's is open.",
            best.value
        );
        (call, message(services, "/daily").quote(&best.name).say(&words))
    }))
}
