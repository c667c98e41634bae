//! A line of chat, which may be a moderator's order.

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::text::{self, CHAT_LENGTH};

use crate::accounts::players;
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
    let player = players::speaker(&services.store, visitor.named()?.id).await?;
    match ChatOrder::of(&text) {
        Some(order) => order.give(store, hall, &player, &visitor.connection.stamp()).await,
        None => hall.chat(visitor, text),
    }
}
