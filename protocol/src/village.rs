//! Players' villages: the draft that is being built, the one that is published, and its raids.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::siege::Kind;
use crate::units::fixed_width;
use crate::{Cell, MatchId};

/// A village file as the server reads it, so that no client needs to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Plan {
    pub name: String,
    pub width: u8,
    pub height: u8,
    pub plots: Vec<Plot>,
    /// The spawn points 1, 2 and 3, and then the hero's start.
    pub marks: [Cell; 4],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Plot {
    pub kind: Kind,
    /// Its top left.
    #[serde(flatten)]
    pub cell: Cell,
    /// `None` leaves it to the dice.
    pub level: Option<u8>,
}

/// A kind of building. Each list has a figure for a rolled level, and then for the levels 1 to 5.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Design {
    pub kind: Kind,
    /// How a village file draws it.
    pub glyph: char,
    pub w: u8,
    pub h: u8,
    pub costs: [u32; 6],
    /// 0 for what does not shoot. A rolled level has the longest.
    pub ranges: [u8; 6],
    pub explodes: [bool; 6],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Draft {
    /// Its file's text.
    pub village: String,
    pub plan: Plan,
    pub designs: Vec<Design>,
    pub budget: u32,
    /// Why it cannot be published, if it cannot.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Published {
    /// Its page.
    pub url: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Villages {
    pub villages: Vec<ListedVillage>,
}

/// A published village, as lists show it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = Listing)]
pub struct ListedVillage {
    pub owner: String,
    pub name: String,
    /// It is a house bot's.
    pub house: bool,
    /// Each raider's first raid of a day, on any village that its owner has had, and their stars.
    pub raid_count: u32,
    pub stars_lost: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Village {
    #[serde(flatten)]
    pub listing: ListedVillage,
    /// Its file's text.
    pub village: String,
    pub plan: Plan,
    pub designs: Vec<Design>,
    /// The latest 50, newest first.
    pub raids: Vec<Raid>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Raid {
    /// Null once it has been deleted.
    pub replay: Option<MatchId>,
    pub attacker: String,
    pub stars: u8,
    /// Whether it counts on the boards.
    pub counted: bool,
    #[schema(value_type = String, format = DateTime)]
    #[serde(serialize_with = "fixed_width")]
    pub at: Timestamp,
}

/// A player's best at one of the built-in villages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Conquest {
    pub level: u8,
    pub stars: u8,
    /// The quickest win of that village alone.
    pub seconds: Option<u32>,
}
