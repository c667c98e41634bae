//! Starting the sieges that have pages of their own: one village, a test of the draft, and a raid.

use serde_json::Value;
use tiltyard_protocol::client::{ClientMessage, Create};
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::siege::Status;

use super::context::Context;
use crate::look::paint;
use tiltyard_protocol::{BotLevel, Destination, Object, Outcome, Reason};

#[derive(Clone, Copy)]
pub(super) enum Partner {
    Nobody,
    Friend,
    Bot(BotLevel),
}

/// How the draft fared, if a bot has attacked it to the end.
pub(super) fn test_report(state: &Snapshot, outcome: &Outcome) -> Option<String> {
    let status: Status = state.view.decode_status()?;
    let time = paint::clock(state.tick.0);
    (status.onlooker && outcome.reason != Reason::Resigned).then(|| match status.destroyed {
        100 => format!("The hard bot razed your village in {time}."),
        share => format!("Your village held. The hard bot destroyed {share}% of it."),
    })
}

impl Context {
    pub(super) fn besiege(&mut self, level: u8, partner: Partner) {
        let options = [("level", level.into()), ("split_army", self.splits_army.into())];
        self.start_siege("campaign", options, partner, Destination::Map);
    }

    /// With a partner, the player only watches.
    pub(super) fn test_draft(&mut self, partner: Partner) {
        let onlooker = !matches!(partner, Partner::Nobody);
        let options = [("village", self.draft.text.clone().into()), ("onlooker", onlooker.into())];
        self.start_siege("campaign", options, partner, Destination::Editor);
    }

    /// With no name, the hall picks a village.
    pub(super) fn raid(&mut self, defender: Option<&str>) {
        let options = defender.map(|name| ("defender", name.into()));
        self.start_siege("raid", options, Partner::Nobody, Destination::Raids);
    }

    fn start_siege(
        &mut self,
        mode: &str,
        options: impl IntoIterator<Item = (&'static str, Value)>,
        partner: Partner,
        from: Destination,
    ) {
        let movement =
            ("movement", if self.breaks_walls { "break_walls" } else { "avoid_walls" }.into());
        let options =
            options.into_iter().chain([movement]).map(|(name, value)| (name.to_owned(), value));
        let (seats, bot) = match partner {
            Partner::Nobody => (Some(1), None),
            Partner::Friend => (Some(2), None),
            Partner::Bot(level) => (Some(2), Some(level)),
        };
        let options = Some(Object::from_iter(options));
        self.came_from = Some(from);
        self.send(ClientMessage::Create(Create {
            game: "siege".into(),
            mode: mode.into(),
            options,
            seats,
            bot,
            ..Default::default()
        }));
    }
}
