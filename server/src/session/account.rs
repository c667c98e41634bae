//! What players do to their own accounts.

use tiltyard_protocol::server::{Error, ServerMessage, SignIns};
use tiltyard_protocol::{Alerts, ErrorCode, Name};

use super::sign_in;
use crate::accounts::{players, sign_ins};
use crate::features::moderation::orders::{self, Order, PlayerOrder};
use crate::hall::Visitor;
use crate::services::Services;

pub(super) async fn set_password(
    services: &Services,
    visitor: &Visitor,
    password: String,
) -> Result<(), Error> {
    sign_in::set_password(services, visitor.caller.address, visitor.own_visit()?, password).await?;
    visitor.connection.send(&ServerMessage::PasswordSet);
    Ok(())
}

pub(super) async fn list_sign_ins(services: &Services, visitor: &Visitor) -> Result<(), Error> {
    let visit = visitor.own_visit()?;
    let sign_ins = sign_ins::of_player(&services.store, visit.player, &visit.sign_in).await?;
    visitor.connection.send(&ServerMessage::SignIns(SignIns { sign_ins }));
    Ok(())
}

pub(super) async fn end_sign_ins(
    services: &Services,
    visitor: &Visitor,
    only: Option<&str>,
) -> Result<(), Error> {
    let (Services { hall, store, .. }, visit) = (services, visitor.own_visit()?);
    sign_ins::current(store, visit).await?;
    let ends = |id: &str| id != visit.sign_in && only.is_none_or(|only| only == id);
    // Looking first keeps idle requests away from the disk.
    if sign_ins::of_player(store, visit.player, "").await?.iter().any(|it| ends(&it.id)) {
        sign_ins::end_others(store, visit.player, only, &visit.sign_in).await?;
        hall.end_watching(visit.player, ends);
    } else if only.is_some() && !visitor.connection.stamp().is_repeat {
        return Err(Error::new(ErrorCode::NotFound, "You have no other sign-in with that id."));
    }
    list_sign_ins(services, visitor).await
}

/// The answer is the error `deleted`, with which the connection closes.
pub(super) async fn delete(
    services: &Services,
    visitor: &Visitor,
    typed: &str,
) -> Result<(), Error> {
    let player = sign_ins::current(&services.store, visitor.own_visit()?).await?.player;
    if Name::key_of(typed) != Name::key_of(&player.name) {
        let message = format!("To delete your account, give its name: {}.", player.name);
        return Err(Error::new(ErrorCode::BadName, message));
    }
    let deleting = orders::act(
        &services.store,
        "the player".into(),
        Order::About(player.id, PlayerOrder::Delete),
        None,
    );
    deleting.await?.map(drop).map_err(|_| players::deleted())
}

pub(super) async fn set_alerts(
    services: &Services,
    visitor: &Visitor,
    alerts: Alerts,
) -> Result<(), Error> {
    let player = visitor.named()?.id;
    services.limiter.alert_changes.take(player)?;
    Ok(players::set_alerts(&services.store, player, alerts).await?)
}
