//! Players' champions, and the fights of their ghosts.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::MatchId;
use crate::arena::champion::{Boon, Colours};
use crate::arena::{Armor, Class, Weapon};
use crate::units::fixed_width;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Champions {
    pub champions: Vec<ChampionCard>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ChampionCard {
    /// `Nameless` while its owner is muted or banned.
    pub name: String,
    pub owner: String,
    /// It is a house bot's.
    pub house: bool,
    pub class: Class,
    pub colours: Colours,
    pub weapon: Weapon,
    pub armor: Armor,
    pub boons: Vec<Boon>,
    /// How its run ended, in a line.
    pub fate: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ChampionPage {
    #[serde(flatten)]
    pub card: ChampionCard,
    pub score: i64,
    /// The story of its run, a line each.
    pub deeds: Vec<String>,
    /// Its run. Null for the house's, and once the replay has been deleted.
    pub replay: Option<MatchId>,
    /// Nobody can fight its ghost.
    pub withheld: bool,
    /// Its ghost's strongest habit, in a sentence.
    pub habit: String,
    /// Its ghost's latest 20, newest first.
    pub fights: Vec<GhostFight>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GhostFight {
    /// Null once it has been deleted.
    pub replay: Option<MatchId>,
    pub challenger: String,
    pub ghost_won: bool,
    /// The floor, if it was met in a quest.
    pub floor: Option<u8>,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub at: Timestamp,
}
