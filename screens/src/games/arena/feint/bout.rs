//! A fight by the feint duel's rules, as its screen knows it, whatever game it is part of.

use tiltyard_protocol::arena::feint::{Entity, Move, Phase, PlayedMove, Status};
use tiltyard_protocol::{Seat, Tick};

use super::words::{colour, name};
use crate::games::Clock;
use crate::games::arena::backdrop::Backdrop;
use crate::games::arena::figure::livery;
use crate::games::arena::yard;
use crate::ui::look::prelude::*;

/// Each pair is in order of seat, and seat 0 is on the left.
pub(crate) struct Bout<'a> {
    pub(crate) clock: &'a Clock,
    pub(crate) look: &'a Look,
    /// The viewer's.
    pub(crate) seat: Option<Seat>,
    pub(crate) names: [&'a str; 2],
    pub(crate) duelists: [&'a Entity; 2],
    pub(crate) backdrop: Backdrop,
    pub(crate) status: &'a Status,
    /// When the last turn of the history was revealed, if that was lately.
    pub(crate) revealed_at: Option<Tick>,
    /// What the viewer has chosen in this turn.
    pub(crate) played: Option<Move>,
    /// Between the two health bars: at most 18 columns.
    pub(crate) heading: Line<'a>,
    /// Under the yard.
    pub(crate) news: Option<&'a str>,
    /// What is known of the foe's habit. Where room is short, it takes the place of `news`.
    pub(crate) advice: Option<&'a str>,
    /// It stands out over the foe's head.
    pub(crate) caption: Option<&'a str>,
}

impl Bout<'_> {
    /// Between champions, or in the quest.
    pub(super) fn has_sheets(&self) -> bool {
        self.duelists[0].sheet.is_some()
    }

    pub(super) fn name_style(&self, seat: Seat) -> Style {
        match self.duelists[seat.index()].sheet.as_deref() {
            Some(sheet) if sheet.foe.is_some() => palette::BAD.bold(),
            Some(sheet) => livery(sheet.colours),
            None => palette::seat(seat).bold(),
        }
    }

    /// In the colour of the stance that it counts as.
    pub(super) fn face(&self, seat: Seat, chosen: Move) -> Span<'static> {
        let facts = self.duelists[seat.index()].moves.iter().find(|it| it.name == chosen);
        Span::styled(name(chosen), colour(facts.map(|it| it.stance).unwrap_or_default()))
    }

    /// Whether the last reveal is less than this old.
    pub(super) fn is_before(&self, ticks: u32) -> bool {
        self.revealed_at.is_some_and(|at| !self.clock.has_reached(at + ticks))
    }

    /// The view has the turn's result, which the screen is not to show yet.
    pub(super) fn is_in_suspense(&self) -> bool {
        self.is_before(yard::LANDS)
    }

    /// What a seat did in the last turn, and the health that the other's blow cost it.
    pub(super) fn last_turn(&self, seat: Seat) -> Option<(PlayedMove, i32)> {
        let deeds = self.status.history.last()?;
        let (own, other) = (deeds[seat.index()], deeds[seat.other().index()]);
        Some((own, other.damage.saturating_sub(own.warded)))
    }

    /// The same, until the next turn begins.
    pub(super) fn on_show(&self, seat: Seat) -> Option<(PlayedMove, i32)> {
        self.last_turn(seat).filter(|_| self.status.phase != Phase::Battle)
    }
}
