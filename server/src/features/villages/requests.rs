//! A player's draft and published village, and raids on others'.

use tiltyard_games::siege::{BUDGET, Village, designs};
use tiltyard_games::{Mode, Refusal};
use tiltyard_protocol::client::Create;
use tiltyard_protocol::http::Origin;
use tiltyard_protocol::server::{Error, ServerMessage};
use tiltyard_protocol::siege::listings::RAID;
use tiltyard_protocol::village::{Draft, Published};
use tiltyard_protocol::{Name, Object, PlayerId, Seat, text};

use super::{queries, raids};
use crate::accounts::players;
use crate::db::Store;
use crate::hall::{Visitor, seated};
use crate::matches::{MatchSetup, Opening};
use crate::services::Services;

const FIRST_DRAFT: &str = include_str!("first_draft.village");

fn read(text: &str) -> Result<Village, Error> {
    Ok(text.parse().map_err(Refusal::from)?)
}

/// A text takes the place of the one before, so only what it adds is stored for good.
fn charge_growth(visitor: &Visitor, old: Option<String>, new: &str) -> Result<(), Error> {
    let (budget, growth) =
        (visitor.connection.budget(), new.len().saturating_sub(old.map_or(0, |old| old.len())));
    if growth > 0 {
        budget.check_storage()?;
        budget.charge_storage(growth);
    }
    Ok(())
}

/// Saves `text` as the draft, if there is any, and answers with the draft.
pub(crate) async fn draft(
    services: &Services,
    visitor: &Visitor,
    text: Option<String>,
) -> Result<(), Error> {
    let (owner, is_new) = (visitor.named()?.id, text.is_some());
    services.limiter.village_saves.take(owner)?;
    let text = match text {
        Some(text) => text,
        None => queries::draft(&services.store, owner).await?.unwrap_or(FIRST_DRAFT.into()),
    };
    let village = read(&text)?;
    if is_new {
        charge_growth(visitor, queries::draft(&services.store, owner).await?, &text)?;
        queries::save_draft(&services.store, owner, &text).await?;
    }
    let (plan, fault) = (village.plan(), village.fault());
    let draft = Draft { village: text, plan, fault, designs: designs(), budget: BUDGET };
    visitor.connection.send(&ServerMessage::Draft(draft.into()));
    Ok(())
}

/// Its name and its comments are words before others, which a muted player may not put there.
pub(crate) async fn publish(
    services: &Services,
    visitor: &Visitor,
    text: &str,
) -> Result<(), Error> {
    services.limiter.village_saves.take(visitor.named()?.id)?;
    let (owner, village) =
        (players::speaker(&services.store, visitor.named()?.id).await?, read(text)?);
    village.fault().map_or(Ok(()), |fault| Err(Error::bad_options(fault)))?;
    charge_growth(
        visitor,
        queries::published(&services.store, owner.id).await?.map(|(_, old)| old),
        text,
    )?;
    queries::publish_village(&services.store, owner.id, &village.plan().name, text).await?;
    let url =
        format!("{}/villages/{}", visitor.caller.home, tiltyard_protocol::escape(&owner.name));
    visitor.connection.send(&ServerMessage::VillagePublished(Published { url }));
    Ok(())
}

pub(crate) fn is_raid(mode: Mode) -> bool {
    RAID.is(mode.game(), mode.name())
}

/// Whether the village in these options is still the one that its owner has published.
pub(crate) async fn is_published(
    store: &Store,
    owner: PlayerId,
    options: &Object,
) -> Result<bool, Error> {
    let published = queries::published(store, owner).await?;
    Ok(published.is_some_and(|(_, text)| options.get("village") == Some(&text.into())))
}

/// The village's text is copied into the options, so that the replay needs nothing else.
pub(crate) async fn raid(
    services: &Services,
    visitor: &Visitor,
    mode: Mode,
    request: Create,
) -> Result<(), Error> {
    let Services { hall, store, .. } = services;
    let mut options = request.options.unwrap_or_default();
    if options.contains_key("village") || request.bot.is_some() {
        return Err(Error::bad_options(
            "A raid is made alone, on the village that `defender` has published.",
        ));
    }
    MatchSetup::check_options(mode, &options, request.seats.unwrap_or(1).into())?;
    let name = match options.get("defender").and_then(|name| name.as_str()) {
        Some(name) => name.to_owned(),
        None => raids::matched_owner(store, visitor.named()?.id).await?,
    };
    let none = || Error::bad_options(format!("{} has no published village.", text::excerpt(&name)));
    let owner = players::named(store, &Name::key_of(&name)).await?.ok_or_else(none)?.player;
    let (_, village) = queries::published(store, owner.id).await?.ok_or_else(none)?;
    options.extend([("defender".into(), owner.name.into()), ("village".into(), village.into())]);
    let raider = seated(&hall.ready_player(visitor)?, Seat(0));
    let mut setup = MatchSetup::new(mode, options, vec![raider], Origin::Raid);
    setup.defender = Some(owner.id);
    request.seed.inspect(|seed| setup.practise(seed));
    hall.play_alone(visitor, setup, Opening::New { host_wait: None })
}
