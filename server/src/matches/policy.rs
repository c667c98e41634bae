//! A match's kind, and what that allows. Every other place asks the policy.

use tiltyard_games::Mode;
use tiltyard_protocol::Policy;
use tiltyard_protocol::http::Origin;

use super::setup::MatchSetup;

impl MatchSetup {
    /// It differs from the origin only for a raid that is practised, which is still a raid. One
    /// that is taken over is not.
    pub(crate) fn kind(&self) -> Origin {
        if self.defender.is_some() && self.from.is_none() { Origin::Raid } else { self.origin() }
    }

    /// It has one person in it, and any others are house bots.
    pub(crate) fn is_alone(&self) -> bool {
        self.people().count() == 1
    }

    /// Without its `mode`, as under the rules of a later release, a match does not count.
    pub(crate) fn policy(&self, mode: Option<Mode>) -> Policy {
        let (kind, is_alone) = (self.kind(), self.is_alone());
        // A raider could put a lost raid aside, and try again.
        let can_save = is_alone && kind != Origin::Raid;
        Policy {
            can_save,
            can_pause: is_alone,
            can_interrupt: can_save,
            can_rematch: !matches!(kind, Origin::Tournament | Origin::Raid),
            can_watch: kind != Origin::Daily,
            // A daily run has a board of its own.
            counts: !matches!(self.origin(), Origin::Practice | Origin::Daily)
                && mode.is_some_and(|mode| !mode.is_unranked(&self.options)),
        }
    }

    /// Such a match is called off if its player goes before that. A raid is opened by a link, and
    /// must not stand in the way of the next link.
    pub(crate) fn begins_with_first_command(&self) -> bool {
        self.kind() == Origin::Raid
    }
}
