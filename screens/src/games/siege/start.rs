//! Starting the sieges that have pages of their own: one village, a test of the draft, and a raid.

use serde_json::Value;
use tiltyard_protocol::client::Create;
use tiltyard_protocol::siege::listings::{CAMPAIGN, RAID};
use tiltyard_protocol::{BotLevel, Choice, Object};

use crate::ui::prelude::*;

pub(super) const MOVEMENT: &Choice = &CAMPAIGN.choices[0];
pub(super) const SPLIT_ARMY: &str = "split_army";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Partner {
    Nobody,
    Friend,
    Bot(BotLevel),
}

/// How troops are set to move, as a place among the values of `MOVEMENT`.
pub(super) fn movement(context: &Context) -> usize {
    context.choices.variant(&CAMPAIGN, MOVEMENT).unwrap_or(0)
}

pub(super) fn besiege(level: u8, partner: Partner, context: &mut Context) {
    let options = [("level", level.into()), (SPLIT_ARMY, context.choices.is_on(SPLIT_ARMY).into())];
    start(&CAMPAIGN, options, partner, Destination::Map, context);
}

/// With a partner, the player only watches.
pub(super) fn test(village: &str, partner: Partner, context: &mut Context) {
    let options = [("village", village.into()), ("onlooker", (partner != Partner::Nobody).into())];
    start(&CAMPAIGN, options, partner, Destination::Editor, context);
}

/// With no name, the hall picks a village.
pub(super) fn raid(defender: Option<&str>, context: &mut Context) {
    let options = defender.map(|name| ("defender", name.into()));
    start(&RAID, options, Partner::Nobody, Destination::Raids, context);
}

fn start(
    listing: &Listing,
    options: impl IntoIterator<Item = (&'static str, Value)>,
    partner: Partner,
    way_back: Destination,
    context: &mut Context,
) {
    let movement = (MOVEMENT.option, MOVEMENT.values[movement(context)].0.into());
    let options = options.into_iter().chain([movement]).map(|(name, it)| (name.to_owned(), it));
    if context.connection.is_welcomed() {
        context.navigation.set_way_back(Some(way_back));
    }
    context.send(ClientMessage::Create(Create {
        options: Some(Object::from_iter(options)),
        seats: Some(if partner == Partner::Nobody { 1 } else { 2 }),
        bot: if let Partner::Bot(level) = partner { Some(level) } else { None },
        ..Create::of(listing)
    }));
}
