//! What the siege adds to the shared pages: the nine villages, and tests of the player's draft.

use tiltyard_protocol::server::{MatchInfo, Snapshot};
use tiltyard_protocol::siege::Status;
use tiltyard_protocol::siege::listings::NINE;
use tiltyard_protocol::{Outcome, Reason};

use super::map::Map;
use super::start::{self, Partner};
use crate::games::{Hooks, Suggestion, Switch};
use crate::ui::prelude::*;

pub(super) struct CampaignHooks;

fn is_test(info: &MatchInfo, context: &Context) -> bool {
    context.navigation.way_back() == Some(&Destination::Editor) && info.slot.is_some()
}

impl Hooks for CampaignHooks {
    fn ways(&self, mut usual: Vec<Offer>) -> Vec<Offer> {
        usual.push(offer('v', "The nine villages", |context| Go::open(Map::new(context))));
        usual
    }

    fn switch(&self) -> Option<Switch> {
        let states = ["Army: shared", "Army: split"];
        Some(Switch { option: start::SPLIT_ARMY, label: "army for two", states })
    }

    fn open(&self, place: &Destination, context: &mut Context) -> Option<Go> {
        (*place == Destination::Map).then(|| Go::open(Map::new(context)))
    }

    /// A test is not worth a question.
    fn leave(
        &self,
        state: &Snapshot,
        info: &MatchInfo,
        _: bool,
        context: &mut Context,
    ) -> Option<Go> {
        is_test(info, context).then(|| {
            context.resign(state.match_id);
            Go::Stay
        })
    }

    fn skips_result(
        &self,
        state: &Snapshot,
        info: &MatchInfo,
        outcome: &Outcome,
        context: &mut Context,
    ) -> bool {
        let Status { onlooker, destroyed, .. } = state.view.decode_status().unwrap_or_default();
        let has_resigned = outcome.reason == Reason::Resigned;
        let skips = is_test(info, context) && (onlooker || has_resigned);
        if skips && !has_resigned {
            let time = paint::clock(state.tick.0);
            context.tell(match destroyed {
                100 => format!("The hard bot razed your village in {time}."),
                share => format!("Your village held. The hard bot destroyed {share}% of it."),
            });
        }
        skips
    }

    /// After one of the nine villages comes the next, beside the same bot if there was one.
    fn next(&self, state: &Snapshot, has_won: bool) -> Option<Suggestion> {
        let won = state.view.decode_status::<Status>()?.number.filter(|_| has_won)?;
        let (name, _) = NINE.get(usize::from(won))?;
        let partner =
            state.players.iter().find_map(|it| it.bot).map_or(Partner::Nobody, Partner::Bot);
        let text = format!("On to village {}: {name}.", won + 1);
        Some(Suggestion::new("next village", text, move |it| start::besiege(won + 1, partner, it)))
    }
}
