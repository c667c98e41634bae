//! Results, counted in groups.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Stats {
    pub modes: Vec<ModeStats>,
    /// Why the list is empty, if the filters can match nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ModeStats {
    pub game: String,
    pub mode: String,
    pub matches: u64,
    pub characters: Vec<WinRate>,
    pub matchups: Vec<WinRate>,
    /// Only in a duel.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loadouts: Vec<LoadoutRate>,
}

/// The results of the rounds in which a seat had this loadout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct LoadoutRate {
    pub class: String,
    pub weapon: String,
    pub armor: String,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// Wins as a share of all three, from 0 to 1.
    pub win_rate: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct WinRate {
    pub character: String,
    /// The opposing character, in a match-up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// Wins as a share of all three, from 0 to 1.
    pub win_rate: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Insights {
    /// In order of their keys.
    pub rows: Vec<Insight>,
    /// What the rows count: `turns`, or `rounds`. Outside a duel, a match is one round.
    pub unit: String,
    /// Why the list is empty, if the filters can match nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Insight {
    /// A value for each dimension that was asked for.
    pub key: BTreeMap<String, String>,
    /// Wins, losses and draws together.
    pub count: u64,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    /// Wins as a share of the count, from 0 to 1.
    pub win_rate: f64,
    /// The ends of that rate's 95% Wilson interval.
    pub low: f64,
    pub high: f64,
}

/// The ends of the 95% Wilson interval round a rate that was seen in `count` tries.
pub fn wilson(rate: f64, count: f64) -> [f64; 2] {
    const Z: f64 = 1.959_964;
    let pull = Z * Z / count;
    let middle = (rate + pull / 2.0) / (1.0 + pull);
    let reach = (pull * (rate * (1.0 - rate) + pull / 4.0)).sqrt() / (1.0 + pull);
    [(middle - reach).clamp(0.0, rate), (middle + reach).clamp(rate, 1.0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_intervals_are_those_of_the_published_tables() {
        let percent =
            |wins: f64, count| wilson(wins / count, count).map(|it| (it * 1000.0).round() / 10.0);
        assert_eq!(percent(81.0, 263.0), [25.5, 36.6]);
        assert_eq!(percent(0.0, 20.0), [0.0, 16.1]);
        assert_eq!(percent(1.0, 29.0), [0.6, 17.2]);
    }
}
