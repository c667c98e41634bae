//! A mode's entry in the registry: its listing, its screen, and what it adds to the shared pages.

use tiltyard_protocol::Outcome;
use tiltyard_protocol::client::Create;
use tiltyard_protocol::http::PlayerPage;
use tiltyard_protocol::server::{MatchInfo, Snapshot};

use super::any_screen::{self, AnyScreen};
use super::screen::Screen;
use crate::ui::prelude::*;

pub(crate) struct Mode {
    pub(crate) listing: &'static Listing,
    pub(crate) hooks: &'static dyn Hooks,
    pub(super) screen: fn() -> Box<dyn AnyScreen>,
}

impl Mode {
    pub(super) const fn new<S: Screen>(listing: &'static Listing) -> Self {
        Self { listing, hooks: &(), screen: any_screen::open::<S> }
    }

    pub(super) const fn with(self, hooks: &'static dyn Hooks) -> Self {
        Self { hooks, ..self }
    }
}

/// For a mode that has pages of its own. What those keep goes in the context's `memory`.
pub(crate) trait Hooks: Sync {
    /// The ways to start it in the hall, given the `usual` ones that need no other person. The first
    /// is on Enter.
    fn ways(&self, usual: Vec<Offer>) -> Vec<Offer> {
        usual
    }

    /// True if its `ways` lead to a page that asks for its option, so that the hall need not.
    fn asks_option(&self) -> bool {
        false
    }

    fn switch(&self) -> Option<Switch> {
        None
    }

    fn variant(&self) -> Option<Variant> {
        None
    }

    /// What starts its lesson for a newcomer.
    fn lesson(&self) -> Option<Create> {
        None
    }

    /// What the hall is to point out, before anything else.
    fn news(&self, _context: &Context) -> Option<Suggestion> {
        None
    }

    /// How to get on its leaderboard, if playing is not enough.
    fn how_to_rank(&self) -> Option<&'static str> {
        None
    }

    /// What to offer in place of a challenge to a player who is away.
    fn stand_in(&self, _absent: &str) -> Option<Offer> {
        None
    }

    /// What it shows at the top of a profile, in so many columns.
    fn profile(&self, _page: &PlayerPage, _context: &Context, _width: u16) -> Vec<Line<'static>> {
        Vec::new()
    }

    /// The key that those rows show.
    fn on_profile(&self, _page: &PlayerPage, _context: &Context) -> Option<Offer> {
        None
    }

    /// Follows a link or a way back that is this mode's.
    fn open(&self, _place: &Destination, _context: &mut Context) -> Option<Go> {
        None
    }

    /// Takes the place of the usual question, when the player asks to leave a running match.
    /// `has_acted` counts a command that is still on its way.
    fn leave(
        &self,
        _state: &Snapshot,
        _info: &MatchInfo,
        _has_acted: bool,
        _context: &mut Context,
    ) -> Option<Go> {
        None
    }

    /// True if the player's match has ended in a way that is not worth the result page.
    fn skips_result(
        &self,
        _state: &Snapshot,
        _info: &MatchInfo,
        _outcome: &Outcome,
        _context: &mut Context,
    ) -> bool {
        false
    }

    /// Draws the end of a match in place of the usual banner, and says whether it has.
    fn draw_result(
        &self,
        _state: &Snapshot,
        _outcome: &Outcome,
        _counts: bool,
        _look: &Look,
        _area: Rect,
        _buffer: &mut Buffer,
    ) -> bool {
        false
    }

    /// What the result offers where there can be no rematch.
    fn again(&self, _state: &Snapshot) -> Option<Offer> {
        None
    }

    /// What the result suggests to someone who has played with no other person.
    fn next(&self, _state: &Snapshot, _has_won: bool) -> Option<Suggestion> {
        None
    }

    /// Hears every message, before any page does.
    fn receive(&self, _message: &ServerMessage, _context: &mut Context) {}

    /// Work that the hall has yet to confirm, such as "your village", and when to `save` it next.
    fn unsaved(&self, _context: &Context) -> Option<(&'static str, Duration)> {
        None
    }

    fn save(&self, _context: &mut Context) {}
}

impl Hooks for () {}

/// An option for two or more seats that is on or off, on the key `s`.
#[derive(Clone, Copy)]
pub(crate) struct Switch {
    pub(crate) option: &'static str,
    pub(crate) label: &'static str,
    /// When it is off, and when it is on.
    pub(crate) states: [&'static str; 2],
}

/// A value of the mode's option that is so unlike the rest that the hall lists it by name.
#[derive(Clone, Copy)]
pub(crate) struct Variant {
    pub(crate) title: &'static str,
    pub(crate) blurb: &'static str,
    pub(crate) option: &'static str,
    pub(crate) value: &'static str,
}

/// What to do next, in the hall or after a match.
pub(crate) struct Suggestion {
    pub(crate) offer: Offer,
    pub(crate) text: String,
    /// It is nearly always there, so the hall does not make it stand out.
    pub(crate) is_routine: bool,
}

impl Suggestion {
    pub(crate) fn new<G: Into<Go>>(
        label: &'static str,
        text: String,
        action: impl Fn(&mut Context) -> G + Send + Sync + 'static,
    ) -> Self {
        Self { offer: offer('x', label, action), text, is_routine: false }
    }

    pub(crate) fn line(&self, look: &Look) -> Line<'static> {
        look.key_line('x', format!(" {}", self.text))
    }
}

/// The game of which everyone gets one try a day.
pub(crate) struct DailyGame {
    pub(crate) listing: &'static Listing,
    /// As in "today's maze".
    pub(crate) noun: &'static str,
    pub(crate) blurb: &'static str,
}
