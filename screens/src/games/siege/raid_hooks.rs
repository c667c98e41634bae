//! What raids add to the shared pages: the list of villages, the editor, and news of being raided.

use tiltyard_protocol::server::{MatchInfo, Snapshot};
use tiltyard_protocol::siege::{Phase, Status};
use tiltyard_protocol::{Outcome, Reason};

use super::draft::{self, LocalDraft};
use super::editor::Editor;
use super::raids::Raids;
use super::start;
use crate::games::unseen::News;
use crate::games::{Hooks, Suggestion};
use crate::ui::prelude::*;

pub(super) struct RaidHooks;

impl Hooks for RaidHooks {
    fn ways(&self, _: Vec<Offer>) -> Vec<Offer> {
        vec![
            offer(Key::Enter, "Pick a village", |context| Go::open(Raids::new(context))),
            offer('m', "Be matched with one", |context| start::raid(None, context)),
            offer('e', "Edit your village", |context| Go::open(Editor::new(context))),
        ]
    }

    fn news(&self, context: &Context) -> Option<Suggestion> {
        let count = Raids::unseen(context);
        let text = format!("{} while you were away.", paint::count(count, "raid"));
        (count > 0).then(|| Suggestion::new("see the raids", text, |it| Go::open(Raids::new(it))))
    }

    fn how_to_rank(&self) -> Option<&'static str> {
        Some("Raids count once the raider has won village 3.")
    }

    fn open(&self, place: &Destination, context: &mut Context) -> Option<Go> {
        match place {
            Destination::Editor => Some(Go::open(Editor::new(context))),
            Destination::Raids => Some(Go::open(Raids::new(context))),
            Destination::Raid(defender) => {
                start::raid(Some(defender), context);
                Some(Go::Stay)
            }
            _ => None,
        }
    }

    fn leave(
        &self,
        state: &Snapshot,
        _: &MatchInfo,
        has_acted: bool,
        _: &mut Context,
    ) -> Option<Go> {
        let phase = state.view.decode_status().map(|status: Status| status.phase);
        let (text, label) = match phase == Some(Phase::Choose) && !has_acted {
            true => ("That costs you nothing, since you have chosen no hero yet.", "Call it off"),
            false => ("That is a loss, with no stars. It is paused while you decide.", "Leave it"),
        };
        let id = state.match_id;
        Some(Dialog::confirm("Leave the raid?", text, label, move |context| context.resign(id)))
    }

    fn skips_result(
        &self,
        _: &Snapshot,
        _: &MatchInfo,
        outcome: &Outcome,
        context: &mut Context,
    ) -> bool {
        let had_hero = outcome.seats.iter().any(|seat| !seat.characters.is_empty());
        let is_called_off =
            !had_hero && matches!(outcome.reason, Reason::Abandoned | Reason::Resigned);
        if is_called_off {
            context.tell("The raid is called off, and has cost you nothing.");
        }
        is_called_off
    }

    /// The village may have changed since, so this is a new raid.
    fn again(&self, state: &Snapshot) -> Option<Offer> {
        let defender = state.view.decode_status::<Status>()?.defender?;
        Some(offer('r', "try again", move |context| start::raid(Some(&defender), context)))
    }

    fn receive(&self, message: &ServerMessage, context: &mut Context) {
        Raids::hear(message, context);
        draft::receive(message, context);
    }

    fn unsaved(&self, context: &Context) -> Option<(&'static str, Duration)> {
        Some(("your village", LocalDraft::of(context)?.save_at()?))
    }

    fn save(&self, context: &mut Context) {
        draft::save(context);
    }
}
