//! The modes that a hall offers.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Choice, Listing, Object};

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
    /// It has a queue, and if it is `versus` tournaments too.
    #[serde(default)]
    pub queue: bool,
    /// Those that a menu offers. `schemas` has them all.
    pub options: Vec<GameOption>,
    /// One for each value of the option `level`, from 1.
    pub levels: Vec<Level>,
    /// How to play, a paragraph each.
    pub guide: Vec<String>,
    /// A JSON Schema for each of `options`, `command`, `entity`, `status` and `event`.
    #[schema(value_type = Object)]
    pub schemas: Object,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Level {
    pub name: String,
    pub hint: String,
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

/// With no `schemas`, which only the rules know.
impl From<&Listing> for GameMode {
    fn from(listing: &Listing) -> Self {
        let &Listing { seats: (min, max), guide, levels, .. } = listing;
        let level = |&(name, hint): &(&str, &str)| Level { name: name.into(), hint: hint.into() };
        Self {
            game: listing.game.into(),
            mode: listing.mode.into(),
            title: listing.title.into(),
            blurb: listing.blurb.into(),
            seats: Seats { min, max },
            versus: listing.is_versus,
            real_time: listing.is_real_time,
            rated: listing.is_rated(),
            queue: listing.has_queue(),
            options: listing.choices.iter().map(GameOption::from).collect(),
            levels: levels.iter().map(level).collect(),
            guide: guide.split(|line| line.is_empty()).map(|lines| lines.join(" ")).collect(),
            schemas: Object::new(),
        }
    }
}

impl From<&Choice> for GameOption {
    fn from(choice: &Choice) -> Self {
        let value = |&(value, meaning): &(&str, &str)| OptionValue {
            value: value.into(),
            meaning: meaning.into(),
        };
        Self {
            option: choice.option.into(),
            label: choice.label.into(),
            values: choice.values.iter().map(value).collect(),
        }
    }
}
