//! How a ghost plays by its habits, and how those are put in words.

use tiltyard_protocol::arena::champion::{Cue, Habits};
use tiltyard_protocol::arena::feint::{Move, PlayedMove};

use crate::arena::feint::{Duelist, effect, stance};
use crate::dice::Dice;

/// The order of a row of odds.
pub(super) const COLUMNS: [Move; 4] = [Move::Strike, Move::Feint, Move::Guard, Move::Focus];
const FOCUS: usize = 3;

/// A turn that was let pass counts as a Focus.
pub(super) fn column(chosen: Option<Move>) -> usize {
    COLUMNS.iter().position(|&it| Some(it) == chosen.map(stance)).unwrap_or(FOCUS)
}

/// Where to look in the odds.
#[derive(Clone, Copy)]
pub(super) struct Situation {
    pub(super) row: usize,
    /// The stance that the cue names, which is the row's first.
    pivot: usize,
}

impl Situation {
    /// `last` is the last turn, with the ghost's own move first.
    pub(super) fn new(cue: Cue, own: &Duelist, last: Option<[PlayedMove; 2]>) -> Self {
        let Some([mine, theirs]) = last else { return Self { row: 0, pivot: 0 } };
        let (own_move, foe_move) = (column(mine.chosen), column(theirs.chosen));
        let has_won = usize::from(mine.damage > theirs.damage);
        // A Focus names no stance, so it has a row of its own, after the others.
        let naming = |named, row, rows| if named == FOCUS { (rows, 0) } else { (row, named) };
        let (row, pivot) = match cue {
            Cue::Nothing => (0, 0),
            Cue::EachOwnMove => (own_move, 0),
            Cue::EachFoeMove => (foe_move, 0),
            Cue::EachPairOfMoves => (4 * own_move + foe_move, 0),
            Cue::OwnMove => naming(own_move, 0, 1),
            Cue::OwnMoveAndResult => naming(own_move, has_won, 2),
            Cue::FoeMove => naming(foe_move, 0, 1),
            Cue::BiggestMove => (0, column(Some(own.biggest()))),
        };
        Self { row: 1 + row, pivot }
    }

    fn odds(self, odds: &[[u8; 4]]) -> [u8; 4] {
        odds.get(self.row).copied().unwrap_or([1; 4])
    }

    /// 1 if that one of `COLUMNS` is the likeliest, and otherwise 0.
    pub(super) fn favours(self, column: usize, odds: &[[u8; 4]]) -> usize {
        let row = self.odds(odds);
        row.iter().all(|&weight| weight <= row[self.place(column)]).into()
    }

    /// The place in the row of one of `COLUMNS`.
    pub(super) fn place(self, column: usize) -> usize {
        if column == FOCUS { FOCUS } else { (column + 3 - self.pivot) % 3 }
    }
}

pub(crate) fn ghost_move(
    habits: &Habits,
    ghost: &Duelist,
    last: Option<[PlayedMove; 2]>,
    dice: &mut Dice,
) -> Move {
    let situation = Situation::new(habits.cue, ghost, last);
    let row = situation.odds(&habits.odds);
    let weights =
        [0, 1, 2, FOCUS].map(|column| match ghost.moves().any(|it| it == COLUMNS[column]) {
            true => row[situation.place(column)].into(),
            false => 0,
        });
    let column = dice.weighted(&weights);
    let casts = habits.spells[situation.favours(column, &habits.odds)]
        .get(column)
        .is_some_and(|&percent| dice.chance(percent.into()));
    let spells = ghost.moves().filter(|&it| effect(it).cost > 0 && stance(it) == COLUMNS[column]);
    spells.filter(|_| casts).max_by_key(|&it| effect(it).cost).unwrap_or(COLUMNS[column])
}

/// The likeliest move after the first turn, in a sentence for whoever is to fight it.
pub fn describe(habits: &Habits) -> String {
    let share = |row: &[u8; 4], place: usize| {
        100 * u32::from(row[place]) / row.iter().map(|&it| u32::from(it)).sum::<u32>().max(1)
    };
    // Few play Focus, and a Wizard cannot.
    let follows_your_focus = |row: usize| match habits.cue {
        Cue::EachFoeMove | Cue::EachPairOfMoves => row % 4 == FOCUS,
        cue => cue == Cue::FoeMove && row > 0,
    };
    let rows = habits.odds.iter().skip(1).enumerate().filter(|(row, _)| !follows_your_focus(*row));
    let cells = rows.flat_map(|(row, odds)| (0..4).map(move |it| (share(odds, it), row, it)));
    let Some((percent, row, place)) = cells.max().filter(|&(percent, ..)| percent >= 45) else {
        return "It shows no habit.".into();
    };
    let name = |column: usize| ["Strike", "Feint", "Guard", "Focus"][column % 4];
    let about = |named: &str, same: &str| match place {
        0 => same.to_owned(),
        1 => format!("plays what loses to {named}"),
        2 => format!("plays what beats {named}"),
        _ => "plays Focus".to_owned(),
    };
    let (plain, own) = (format!("plays {}", name(place)), about("its last move", "repeats itself"));
    let (when, deed) = match (habits.cue, row) {
        (Cue::Nothing, _) => ("It".into(), plain),
        (Cue::EachOwnMove, _) => (format!("After its {}, it", name(row)), plain),
        (Cue::EachFoeMove, _) => (format!("After your {}, it", name(row)), plain),
        (Cue::EachPairOfMoves, _) => {
            (format!("After its {} meets your {}, it", name(row / 4), name(row)), plain)
        }
        (Cue::OwnMove, 0) => ("It".into(), own),
        (Cue::OwnMoveAndResult, 0) => ("Unless it won the turn, it".into(), own),
        (Cue::OwnMoveAndResult, 1) => ("After it wins a turn, it".into(), own),
        (Cue::OwnMove | Cue::OwnMoveAndResult, _) => ("After its Focus, it".into(), plain),
        (Cue::FoeMove, _) => ("It".into(), about("your last move", "copies your last move")),
        (Cue::BiggestMove, _) => ("It".into(), about("its biggest move", "plays its biggest move")),
    };
    format!("{when} {deed}, {} times in 10.", (percent + 5) / 10)
}
