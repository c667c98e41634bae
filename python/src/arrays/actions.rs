//! What a game gives a learner, and the numbering of its actions. Action 0 does nothing.

use serde_json::json;
use tiltyard_games::{Game, Sight};
use tiltyard_protocol::Seat;

use super::features::Features;

/// For a game's [`Sight`].
pub(crate) trait Arrays {
    type Command: PartialEq;

    /// How many more actions there are after the commands, each for a place in a list of offers.
    const OFFERS: usize = 0;

    /// The actions from 1 on.
    fn commands() -> Vec<Self::Command>;

    /// A choice's place among the commands, and then the offers.
    fn place(&self, _: Seat, choice: &Self::Command, commands: &[Self::Command]) -> Option<usize> {
        commands.iter().position(|command| command == choice)
    }

    /// Writes the same parts, of the same lengths, for every view.
    fn observe(&self, seat: Seat, out: &mut Features);

    /// In a mode with no opponent: how far play has come, from 0 to 1.
    fn progress(&self) -> f32 {
        0.0
    }
}

pub(crate) struct Actions<G: Game>(Vec<G::Command>);

impl<G: Game> Actions<G>
where
    Sight<G>: Arrays<Command = G::Command>,
{
    pub(crate) fn new() -> Self {
        Self(Sight::<G>::commands())
    }

    pub(crate) fn names(&self) -> Vec<String> {
        let commands = self.0.iter().map(|command| json!(command));
        let offers = (0..Sight::<G>::OFFERS).map(|place| json!({ "offer": place }));
        [json!(null)].into_iter().chain(commands).chain(offers).map(|it| it.to_string()).collect()
    }

    /// Doing nothing is allowed in real time, and when there is nothing else.
    pub(crate) fn write_mask(
        &self,
        sight: &Sight<G>,
        seat: Seat,
        choices: &[G::Command],
        masks: &mut Vec<i8>,
    ) {
        masks.push(i8::from(G::LISTING.is_real_time || choices.is_empty()));
        let start = masks.len();
        masks.resize(start + self.0.len() + Sight::<G>::OFFERS, 0);
        for place in choices.iter().filter_map(|choice| sight.place(seat, choice, &self.0)) {
            if let Some(allowed) = masks.get_mut(start + place) {
                *allowed = 1;
            }
        }
    }

    /// `None` for action 0, and for one that is masked.
    pub(crate) fn command<'a>(
        &self,
        sight: &Sight<G>,
        seat: Seat,
        choices: &'a [G::Command],
        action: usize,
    ) -> Option<&'a G::Command> {
        let place = action.checked_sub(1)?;
        choices.iter().find(|choice| sight.place(seat, choice, &self.0) == Some(place))
    }
}
