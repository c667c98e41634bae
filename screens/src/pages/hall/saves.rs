//! The player's saved matches, and the key that continues one.

use tiltyard_protocol::server::Parked;

use crate::games::MODES;
use crate::ui::prelude::*;

fn saves<'a>(listing: &Listing, context: &'a Context) -> impl Iterator<Item = &'a Parked> {
    context.account.parked().iter().filter(|saved| {
        saved.game == listing.game && saved.mode == listing.mode && saved.day.is_none()
    })
}

fn resuming(key: char, label: &str, saved: &Parked) -> Offer {
    let (id, label) = (saved.match_id, format!("{label} from {}", paint::clock(saved.tick.0)));
    offer(key, label, move |context| context.resume(id))
}

/// It asks which, if a take-over is saved beside the player's own match.
pub(super) fn continuing(listing: &Listing, context: &Context) -> Option<Offer> {
    let own = saves(listing, context).min_by_key(|it| (it.is_take_over(), it.slot.is_some()))?;
    let other = saves(listing, context).find(|it| it.is_take_over() && !own.is_take_over());
    let Some(other) = other else { return Some(resuming('c', "Continue", own)) };
    let answers = [resuming('c', "Your own match,", own), resuming('t', "The take-over,", other)];
    let ask =
        move |_: &mut Context| Dialog::ask("Continue which?", "Both stay saved.", answers.clone());
    Some(offer('c', "Continue a save", ask))
}

/// The title of each mode that has a save, and what continues it.
pub(super) fn all(context: &Context) -> Vec<(&'static str, Offer)> {
    let listings = MODES.iter().map(|mode| mode.listing);
    listings.filter_map(|it| Some((it.title, continuing(it, context)?))).collect()
}

/// It asks which, if several modes have one.
pub(super) fn continuing_any(context: &Context) -> Option<Offer> {
    let mut saved = all(context);
    if saved.len() < 2 {
        return saved.pop().map(|(_, only)| only);
    }
    let answer = |(key, (title, way)): (char, (&'static str, Offer))| {
        Binding::group(way.keys.into_iter().map(|(_, action)| (key, action)), title)
    };
    let answers = Vec::from_iter(('1'..='9').zip(saved).map(answer));
    let ask = move |_: &mut Context| {
        Dialog::ask("Continue which?", "The others stay saved.", answers.clone())
    };
    Some(offer('c', "Continue a save", ask))
}
