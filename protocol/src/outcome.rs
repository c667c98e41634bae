//! How a match ended.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::units::display_as_serialized;
use crate::{Object, Seat};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Outcome {
    pub winners: Vec<Seat>,
    pub reason: Reason,
    pub seats: Vec<SeatOutcome>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    #[default]
    PlayedOut,
    Resigned,
    TimedOut,
    /// A player stayed away too long.
    Forfeited,
    /// Everyone stayed away too long.
    Abandoned,
    /// The server could not carry the match on.
    Aborted,
    /// A reason from a later release.
    #[serde(other)]
    Unknown,
}

display_as_serialized!(Reason);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct SeatOutcome {
    pub seat: Seat,
    pub result: SeatResult,
    /// What the seat played, such as `wizard` or `queen`, each named once.
    pub characters: Vec<String>,
    /// Higher is better.
    pub score: i64,
    /// The game's own figures.
    #[schema(value_type = Object)]
    pub details: Object,
    /// Present if the match was rated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<RatingChange>,
}

impl SeatOutcome {
    /// A number in `details`, or 0.
    pub fn figure(&self, name: &str) -> i64 {
        self.details.get(name).and_then(|value| value.as_i64()).unwrap_or(0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SeatResult {
    Win,
    Loss,
    Draw,
    /// The match was not decided.
    #[default]
    #[serde(other)]
    None,
}

display_as_serialized!(SeatResult);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct RatingChange {
    pub before: i32,
    pub after: i32,
}
