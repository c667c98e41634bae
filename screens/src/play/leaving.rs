//! Leaving or pausing a match, and the questions that come first.

use tiltyard_protocol::Policy;
use tiltyard_protocol::server::{MatchInfo, Parked, Snapshot};

use crate::session::Account;
use crate::ui::prelude::*;

/// A game may have a use for `p`.
pub(super) const PAUSE: char = '.';
const TITLE: &str = "Leave the match?";

pub(super) fn is_lesson(state: &Snapshot, info: &MatchInfo) -> bool {
    state.seat.is_some() && info.slot.as_deref() == Some(Account::LESSON_SLOT)
}

/// Leaves a match that is over, or that is only being watched, for the page that it belongs to.
pub(super) fn now(id: MatchId, info: &MatchInfo, context: &mut Context) -> Go {
    context.leave(id);
    context.navigation.leave_result(id);
    let daily = info.day.map(|_| Destination::Daily);
    if let Some(event) = info.tournament.map(Destination::Tournament).or(daily) {
        context.navigation.set_way_back(Some(event));
    }
    back_to_hall(context)
}

/// Closes the page of a match that the hall knows the player to have left.
pub(super) fn back_to_hall(context: &mut Context) -> Go {
    // The hall sends no news to someone at a match.
    context.send(ClientMessage::FollowHall);
    context.requeue();
    if let Some(join) = context.navigation.take_invitation() {
        context.send(ClientMessage::Join(join));
    }
    Go::Home
}

/// No answer lies near the steering keys, since `q` is easily hit on the way to `w`.
pub(super) fn ask(state: &Snapshot, info: &MatchInfo, context: &Context) -> Go {
    let id = state.match_id;
    let resign = |label| offer('y', label, move |context| context.resign(id));
    if is_lesson(state, info) {
        let text = "You can take it from the hall at any time.";
        return Dialog::ask("Skip the lesson?", text, [resign("Skip it")]);
    }
    if info.tournament.is_some() {
        let step_out = offer('o', "Resign, and step out of the tournament", move |context| {
            context.send(ClientMessage::StepOut);
            context.resign(id);
        });
        let answers = [resign("Resign, and wait for the next"), step_out];
        return Dialog::ask(TITLE, "Play goes on while you decide.", answers);
    }
    let is_older =
        |it: &Parked| it.game == state.game && it.day == info.day && it.slot == info.slot;
    let saving = match (info.policy.can_save, context.account.parked().iter().any(is_older)) {
        (false, _) => "A match with other people cannot be saved.",
        (true, false) => "You can save it, and continue it from the hall.",
        (true, true) if info.is_take_over() => "Saving replaces your last take-over of this game.",
        (true, true) => "Saving replaces your earlier save of this game.",
    };
    let meanwhile = if info.policy.can_pause { "It is paused" } else { "Play goes on" };
    let save = offer(Key::Enter, "Save and leave", move |context| context.leave(id));
    let answers = info.policy.can_save.then_some(save).into_iter().chain([resign("Resign")]);
    Dialog::ask(TITLE, format!("{saving} {meanwhile} while you decide."), answers)
}

/// For a player whose own part is over, while the match goes on.
pub(super) fn ask_finished(id: MatchId, has_other_people: bool) -> Go {
    let (text, label) = match has_other_people {
        true => ("Your result stands. The others play on.", "Leave"),
        false => ("Your result stands, and the bots stop here.", "Finish"),
    };
    Dialog::confirm(TITLE, text, label, move |context| context.resign(id))
}

pub(super) fn paused(policy: &Policy) -> Go {
    let text = match policy.can_save {
        true => "After 15 minutes the match is saved, and you can continue it from the hall.",
        false => "This match cannot be saved. If it is paused for over 15 minutes, it is lost.",
    };
    let play_on = |key: Key| offer(key, "Play on", |_| ()).unhinted();
    Dialog::ask("Paused", text, [PAUSE.into(), Key::Enter].map(play_on))
}
