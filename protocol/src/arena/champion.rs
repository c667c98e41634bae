//! A champion: what a quest makes of a hero, and what its ghost is made from.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Class;
use crate::PlayerId;
use crate::units::display_as_serialized;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Colours {
    #[default]
    Blue,
    Red,
    Green,
    Purple,
    Gold,
    Teal,
    Rose,
    Black,
    /// Colours from a later release.
    #[serde(other)]
    Unknown,
}

impl Colours {
    /// In the order of the art's palette.
    pub const ALL: [Self; 8] = {
        use Colours::*;
        [Blue, Red, Green, Purple, Gold, Teal, Rose, Black]
    };

    pub fn index(self) -> usize {
        self as usize % Self::ALL.len()
    }
}

display_as_serialized!(Colours);

/// A piece of gear, a spell, or a change to how moves work.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Boon {
    pub id: Cow<'static, str>,
    /// At most 16 columns.
    pub title: Cow<'static, str>,
    /// At most 64 columns.
    pub text: Cow<'static, str>,
    /// A sprite's name.
    pub picture: Cow<'static, str>,
}

/// A champion as it is copied into a match's options, which only the server does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Champion {
    /// This and `owner` are left out once they are hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    /// Left out for the house's, and once the owner has been deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner_id: Option<PlayerId>,
    pub class: Class,
    pub colours: Colours,
    /// Their ids, in the order in which they were taken.
    pub boons: Vec<String>,
    pub coins: u16,
    /// For a ghost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub habits: Option<Habits>,
}

/// How a ghost chooses its moves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Habits {
    pub cue: Cue,
    /// The weights of Strike, Feint, Guard and Focus: in the first turn, and then for each value of
    /// the cue. Where the cue names a move, the first three are that move, the one that it beats,
    /// and the one that beats it.
    pub odds: Vec<[u8; 4]>,
    /// In percent: how often a Strike, a Feint or a Guard is a spell, if one can be paid for. The
    /// second three hold where that stance has its row's greatest weight.
    pub spells: [[u8; 3]; 2],
}

/// What a player's next move depends on most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    #[default]
    Nothing,
    /// A row for each of the player's last moves.
    EachOwnMove,
    EachFoeMove,
    EachPairOfMoves,
    /// It names the player's last move.
    OwnMove,
    /// The same, with a row for a turn that was not won, and one for a turn that was.
    OwnMoveAndResult,
    FoeMove,
    /// It names the move that would do the most.
    BiggestMove,
}

/// The options of `arena/champions`. Its commands, view and events are those of the feint duel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// A player's name. The match then has one seat, and is against that player's ghost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ghost: Option<String>,
    /// Set by the server. A side that has none gets one of the house's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<Champion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guest: Option<Champion>,
}
