//! All that follows from one view for one seat. It is made from the view's JSON, and from no match.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tiltyard_games::{Game, Seen, Sight};
use tiltyard_protocol::{Seat, Tick};

use crate::arrays::{Actions, Arrays, Features};

/// Hides which game a view is of.
pub(crate) trait Read: Send + Sync {
    fn choices(&self) -> String;
    /// It is 1 for what is no command.
    fn pace(&self, command: &str) -> u32;
    fn observation(&self) -> Vec<f32>;
    fn action_mask(&self) -> Vec<i8>;
    fn command(&self, action: usize) -> Option<String>;
}

pub(crate) struct Reader<G: Game> {
    sight: Sight<G>,
    seat: Seat,
    choices: Vec<G::Command>,
}

#[derive(Deserialize)]
struct View<Entity, Status> {
    terrain: Vec<String>,
    entities: Vec<Entity>,
    status: Status,
}

impl<G: Game<Entity: DeserializeOwned, Status: DeserializeOwned>> Reader<G> {
    /// Unless the seat `is_asked`, it has no choices.
    pub(crate) fn new(
        view: &str,
        tick: Tick,
        seat: Seat,
        is_asked: bool,
    ) -> serde_json::Result<Self> {
        let View { terrain, entities, status } = serde_json::from_str(view)?;
        let sight = Seen { tick, scene: 0, terrain, entities, status, events: Vec::new() };
        let mut choices = Vec::new();
        if is_asked {
            G::choices(&sight, seat, &mut choices);
        }
        Ok(Self { sight, seat, choices })
    }
}

impl<G: Game> Read for Reader<G>
where
    Sight<G>: Arrays<Command = G::Command>,
{
    fn choices(&self) -> String {
        serde_json::to_string(&self.choices).unwrap_or_default()
    }

    fn pace(&self, command: &str) -> u32 {
        serde_json::from_str(command).map_or(1, |command| G::pace(&self.sight, self.seat, &command))
    }

    fn observation(&self) -> Vec<f32> {
        let mut features = Features::default();
        self.sight.observe(self.seat, &mut features);
        features.finish()
    }

    fn action_mask(&self) -> Vec<i8> {
        let mut mask = Vec::new();
        Actions::<G>::new().write_mask(&self.sight, self.seat, &self.choices, &mut mask);
        mask
    }

    fn command(&self, action: usize) -> Option<String> {
        let command = Actions::<G>::new().command(&self.sight, self.seat, &self.choices, action)?;
        serde_json::to_string(command).ok()
    }
}
