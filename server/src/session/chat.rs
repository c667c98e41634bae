//! A line of chat, which may be a moderator's order, and each player's list of mutes.

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::client::Mute;
use tiltyard_protocol::server::{Error, Mutes, ServerMessage};
use tiltyard_protocol::text::{self, CHAT_LENGTH};

use crate::accounts::{mutes, players};
use crate::features::moderation::ChatOrder;
use crate::hall::Visitor;
use crate::services::Services;

pub(super) async fn say(services: &Services, visitor: &Visitor, typed: &str) -> Result<(), Error> {
    let Services { hall, limiter, store, .. } = services;
    let text = text::printable(typed).trim().to_owned();
    if !(1..=CHAT_LENGTH).contains(&text.chars().count()) {
        let message = format!("A line of chat has 1 to {CHAT_LENGTH} characters.");
        return Err(Error::new(ErrorCode::BadChat, message));
    }
    limiter.chat.by_player.take(visitor.named()?.id)?;
    players::speaker(store, visitor.named()?.id).await?;
    match ChatOrder::of(&text) {
        Some(order) => order.give(services, visitor).await,
        None => hall.chat(visitor, text),
    }
}

pub(super) async fn list_mutes(services: &Services, visitor: &Visitor) -> Result<(), Error> {
    let names = mutes::of_player(&services.store, visitor.named()?.id).await?;
    visitor.connection.send(&ServerMessage::Mutes(Mutes { names }));
    Ok(())
}

pub(super) async fn mute(
    services: &Services,
    visitor: &Visitor,
    request: Mute,
) -> Result<(), Error> {
    let (Services { limiter, store, .. }, player) = (services, visitor.named()?.id);
    limiter.chat.by_player.take(player)?;
    let other = players::require(store, &request.name).await?.player;
    match request.muted {
        true => mutes::add(store, player, &other).await?,
        false => mutes::remove(store, player, &other).await?,
    }
    list_mutes(services, visitor).await
}
