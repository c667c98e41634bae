//! The words by which a side is found and counted. Each is a column of text, and may be empty.

use strum::{Display, EnumCount};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumCount)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Column {
    Game,
    Mode,
    /// `true` or `false`, as every flag is.
    Rated,
    Bots,
    Origin,
    Played,
    TakenOver,
    Reason,
    /// What any seat played, such as `,fighter,wizard,`.
    Characters,
    /// The seat's, in the match.
    Result,
    OpponentResult,
    /// `none` if the round counts for no win rate.
    RoundResult,
    /// For a round's winner: the greatest of [`HEALTH_FLOORS`] that its health has reached.
    HealthFloor,
    /// A seat that played two characters outside a duel has a side for each.
    FirstClass,
    /// So has one that met two players.
    FirstOpponent,
    Class,
    Weapon,
    Armor,
    /// Such as `wizard/staff/none`.
    Loadout,
    /// The class that it met.
    Against,

    /// The key under which the name is filed. A deleted player has none.
    Player,
    Opponent,
    AgainstLoadout,
    Map,
    Opening,
    Tournament,
    /// The day whose daily game it is.
    Daily,
    /// Each turn's move, and then how each went, such as `<strike><guard>wd`.
    Turns,

    /// Only `totals` has these two. For a side, they are read from its turns.
    PreviousMove,
    Move,
}

/// Few winners are left with so little, and their kinds set them apart. One digit each, to sort as text.
pub(super) const HEALTH_FLOORS: [u32; 5] = [0, 1, 2, 4, 8];

/// The columns of `kinds`, `sides` and `totals`, each in its table's order.
#[rustfmt::skip]
impl Column {
    pub(super) const OF_KINDS: [Self; 20] = [
        Self::Game, Self::Mode, Self::Rated, Self::Bots, Self::Origin, Self::Played, Self::TakenOver,
        Self::Reason, Self::Characters, Self::Result, Self::OpponentResult, Self::RoundResult,
        Self::HealthFloor, Self::FirstClass, Self::FirstOpponent, Self::Class, Self::Weapon,
        Self::Armor, Self::Loadout, Self::Against,
    ];
    pub(super) const OF_SIDES: [Self; 8] = [
        Self::Player, Self::Opponent, Self::AgainstLoadout, Self::Map, Self::Opening,
        Self::Tournament, Self::Daily, Self::Turns,
    ];
    pub(super) const OF_TOTALS: [Self; 19] = [
        Self::Game, Self::Mode, Self::Rated, Self::Bots, Self::FirstClass, Self::Class, Self::Against,
        Self::Origin, Self::Reason, Self::Result, Self::Characters, Self::Weapon, Self::Armor,
        Self::Loadout, Self::AgainstLoadout, Self::Map, Self::Opening, Self::PreviousMove, Self::Move,
    ];
}

impl Column {
    pub(crate) fn is_of_a_turn(self) -> bool {
        matches!(self, Self::PreviousMove | Self::Move)
    }

    /// Whether it says something of one seat, and not of the match.
    pub(super) fn is_of_a_seat(self) -> bool {
        use Column::*;
        self.is_of_a_turn()
            || matches!(
                self,
                Result | Class | Weapon | Armor | Loadout | Against | AgainstLoadout | Opening
            )
    }
}

/// With commas between.
pub(crate) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
