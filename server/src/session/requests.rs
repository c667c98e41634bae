//! Routes each message of a greeted connection to the part that answers it.

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::client::{ClientMessage, Create, Queue};
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::text::{self, CHAT_LENGTH};

use crate::connection::inbound::RawCommand;
use crate::hall::{Hall, Visitor};
use crate::matches::{Request, no_such_match};
use crate::services::Services;
use crate::setup::MatchSetup;

pub(super) fn command(hall: &Hall, visitor: &Visitor, command: RawCommand) -> Result<(), Error> {
    let RawCommand { seq, match_id, .. } = command;
    hall.request(visitor, match_id, Request::Command(command)).map_err(|mut error| {
        error.seq = seq;
        error
    })
}

pub(super) async fn answer(
    services: &Services,
    visitor: &Visitor,
    message: ClientMessage,
) -> Result<(), Error> {
    use ClientMessage::*;
    let Services { hall, limiter, store, .. } = services;
    if matches!(message, Create(_) | Join(_) | Queue(_) | Resume(_) | Rematch(_)) {
        visitor.named()?;
        limiter.table(visitor.address)?;
    }
    let budget = visitor.connection.budget();
    if matches!(message, Create(_) | Join(_) | Queue(_) | Rematch(_) | Watch(_) | FollowHall) {
        budget.check_snapshots()?;
    }
    match message {
        Create(request) => create(services, visitor, request),
        Join(join) => hall.join(visitor, &join.code),
        Fill(fill) => hall.fill(visitor, fill.bot),
        Queue(request) => queue(services, visitor, &request).await,
        Watch(about) => hall.watch(visitor, about.match_id),
        Resign(resign) => hall.request(visitor, resign.match_id, Request::Resign),
        Leave => hall.leave(visitor),
        Resume(about) => {
            let solo_player = Some(visitor.named()?.id);
            let saved = store.unfinished(about.match_id).await?;
            let own = saved.filter(|(setup, _)| setup.solo_player() == solo_player);
            let (setup, ticks) = own.ok_or_else(|| no_such_match("parked", about.match_id))?;
            budget.check_own_snapshots()?;
            budget.resume(ticks)?;
            hall.resume(visitor, setup)
        }
        Rematch(about) => hall.rematch(visitor, about.match_id),
        Chat(say) => {
            let text = chat_text(&say.text)?;
            limiter.chat(visitor.named()?.id)?;
            hall.chat(visitor, text)
        }
        FollowHall => {
            hall.follow(visitor);
            Ok(())
        }
        SetPassword(request) => {
            let player = visitor.named()?.id;
            services.accounts.set_password(visitor.address, player, request.password).await?;
            visitor.connection.send(&ServerMessage::PasswordSet);
            Ok(())
        }
        _ => Err(Error::new(ErrorCode::BadMessage, "You have said hello already.")),
    }
}

fn create(services: &Services, visitor: &Visitor, request: Create) -> Result<(), Error> {
    let mode = services.catalog.find(&request.game, &request.mode)?;
    let options = request.options.unwrap_or_default();
    // Asking for a bot asks for a seat to put it in.
    let fewest = if request.bot.is_some() { (*mode.seats().end()).min(2) } else { 1 };
    let seats = request.seats.unwrap_or(fewest.max(*mode.seats().start())).into();
    // A table must not fail once a friend has come.
    MatchSetup::check_options(mode, &options, seats)?;
    services.hall.create(visitor, mode, options, seats, request.bot)
}

async fn queue(services: &Services, visitor: &Visitor, request: &Queue) -> Result<(), Error> {
    let mode = services.catalog.find(&request.game, &request.mode)?;
    if !mode.seats().contains(&2) {
        let message = format!("{mode} is played alone, so it has no queue. Use create.");
        return Err(Error::new(ErrorCode::BadOptions, message));
    }
    let rating = services.store.rating(visitor.named()?.id, mode).await?;
    services.hall.queue(visitor, mode, rating)
}

fn chat_text(typed: &str) -> Result<String, Error> {
    let text = text::printable(typed).trim().to_owned();
    if (1..=CHAT_LENGTH).contains(&text.chars().count()) {
        return Ok(text);
    }
    Err(Error::new(
        ErrorCode::BadChat,
        format!("A line of chat has 1 to {CHAT_LENGTH} characters."),
    ))
}
