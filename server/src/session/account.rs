//! What players do to their own accounts.

use tiltyard_protocol::server::{Error, ServerMessage, SignIns};
use tiltyard_protocol::{Alerts, ErrorCode, Name};

use crate::hall::Visitor;
use crate::moderation;
use crate::services::Services;
use crate::store::{Deed, Order};

pub(super) async fn set_password(
    services: &Services,
    visitor: &Visitor,
    password: String,
) -> Result<(), Error> {
    services.accounts.set_password(visitor.caller.address, visitor.own_visit()?, password).await?;
    visitor.connection.send(&ServerMessage::PasswordSet);
    Ok(())
}

pub(super) async fn list_sign_ins(services: &Services, visitor: &Visitor) -> Result<(), Error> {
    let visit = visitor.own_visit()?;
    let sign_ins = services.store.sign_ins(visit.player, &visit.sign_in).await?;
    visitor.connection.send(&ServerMessage::SignIns(SignIns { sign_ins }));
    Ok(())
}

pub(super) async fn end_sign_ins(
    services: &Services,
    visitor: &Visitor,
    only: Option<&str>,
) -> Result<(), Error> {
    let (Services { accounts, hall, store, .. }, visit) = (services, visitor.own_visit()?);
    accounts.current(visit).await?;
    let ends = |id: &str| id != visit.sign_in && only.is_none_or(|only| only == id);
    // Looking first keeps idle requests away from the disk.
    if store.sign_ins(visit.player, "").await?.iter().any(|it| ends(&it.id)) {
        store.end_sign_ins(visit.player, only, &visit.sign_in).await?;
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
    let player = services.accounts.current(visitor.own_visit()?).await?.player;
    if Name::key_of(typed) != Name::key_of(&player.name) {
        let message = format!("To delete your account, give its name: {}.", player.name);
        return Err(Error::new(ErrorCode::BadName, message));
    }
    let deleting =
        services.store.act("the player".into(), Deed::About(player.id, Order::Delete), None);
    deleting.await?.map(drop).map_err(|_| moderation::deleted())
}

pub(super) async fn set_alerts(
    services: &Services,
    visitor: &Visitor,
    alerts: Alerts,
) -> Result<(), Error> {
    services.limiter.table(visitor.caller.address)?;
    Ok(services.store.set_alerts(visitor.named()?.id, alerts).await?)
}
