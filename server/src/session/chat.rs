//! A line of chat, which may be a moderator's order.

use tiltyard_protocol::server::Error;
use tiltyard_protocol::text::{self, CHAT_LENGTH};
use tiltyard_protocol::{ErrorCode, Player};

use crate::hall::Visitor;
use crate::moderation::{self, ChatOrder};
use crate::services::Services;

pub(super) async fn say(services: &Services, visitor: &Visitor, typed: &str) -> Result<(), Error> {
    let Services { hall, limiter, store, .. } = services;
    let text = text::printable(typed).trim().to_owned();
    if !(1..=CHAT_LENGTH).contains(&text.chars().count()) {
        let message = format!("A line of chat has 1 to {CHAT_LENGTH} characters.");
        return Err(Error::new(ErrorCode::BadChat, message));
    }
    limiter.chat.line(visitor.named()?.id)?;
    let player = speaker(services, visitor).await?;
    match ChatOrder::of(&text) {
        Some(order) => order.give(store, hall, &player, &visitor.connection.stamp()).await,
        None => hall.chat(visitor, text),
    }
}

/// The visitor's player, if it may put words before others.
pub(super) async fn speaker(services: &Services, visitor: &Visitor) -> Result<Player, Error> {
    let row = services.store.player(visitor.named()?.id).await?;
    let row = row.ok_or_else(moderation::deleted)?.unless_banned()?;
    row.mute.map_or(Ok(row.player), |mute| Err(Error::new(ErrorCode::Muted, mute.explain("muted"))))
}
