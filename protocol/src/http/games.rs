//! The modes that a hall offers.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Object;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Games {
    pub games: Vec<GameMode>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GameMode {
    pub game: String,
    pub mode: String,
    pub title: String,
    pub blurb: String,
    pub seats: Seats,
    /// The seats play against each other, not together.
    pub versus: bool,
    pub real_time: bool,
    pub rated: bool,
    /// Those that a menu offers. `schemas` has them all.
    pub options: Vec<GameOption>,
    /// How to play, a paragraph each.
    pub guide: Vec<String>,
    /// A JSON Schema for each of `options`, `command`, `entity`, `status` and `event`.
    #[schema(value_type = Object)]
    pub schemas: Object,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Seats {
    pub min: u8,
    pub max: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GameOption {
    pub option: String,
    pub label: String,
    /// The default comes first.
    pub values: Vec<OptionValue>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct OptionValue {
    pub value: String,
    pub meaning: String,
}
