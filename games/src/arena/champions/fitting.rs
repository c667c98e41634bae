//! Fits a ghost's habits to a player's duels. This is no part of the rules: what it finds is copied
//! into a match's options.

use tiltyard_protocol::arena::champion::{Cue, Habits};
use tiltyard_protocol::arena::feint::{Move, PlayedMove};
use tiltyard_protocol::arena::{Class, Loadout};

use super::habits::{COLUMNS, Situation, column};
use super::outfit::Outfit;
use crate::arena::feint::{Build, Duelist, effect, exchange, stance};

/// The simpler come first, and win a tie.
const CUES: [Cue; 8] = {
    use Cue::*;
    [
        Nothing,
        BiggestMove,
        OwnMove,
        FoeMove,
        OwnMoveAndResult,
        EachOwnMove,
        EachFoeMove,
        EachPairOfMoves,
    ]
};
/// Each move is taken to have been seen this often already, so that one turn proves little.
const PRIOR: f64 = 0.4;
/// In percent, for a player who has never had spells.
const USUAL_SPELLS: u8 = 50;
/// The letter of each of `COLUMNS`, in a quest's `moves`.
const LETTERS: [char; 4] = ['s', 'f', 'g', 'o'];

/// A duel that a player has fought. The player comes first in each pair.
pub struct PastDuel {
    /// `None` in the quest.
    pub loadouts: Option<[Loadout; 2]>,
    pub turns: Vec<[Option<Move>; 2]>,
}

pub(crate) fn write_moves(history: &[[PlayedMove; 2]]) -> String {
    history.iter().flatten().map(|played| LETTERS[column(played.chosen)]).collect()
}

/// From a quest's `moves`.
pub fn read_moves(moves: &str) -> impl Iterator<Item = PastDuel> {
    let read = |letter: u8| Some(COLUMNS[LETTERS.iter().position(|&it| it == letter.into())?]);
    moves.split_whitespace().map(move |word| PastDuel {
        loadouts: None,
        turns: word.as_bytes().as_chunks().0.iter().map(|pair| pair.map(read)).collect(),
    })
}

/// A move, with the player as it was before and the turn before.
struct Choice {
    chosen: Move,
    own: Duelist,
    last: Option<[PlayedMove; 2]>,
}

fn choices(duel: &PastDuel) -> Vec<Choice> {
    let usual = [Outfit::new(Class::Fighter, [], 0).build; 2];
    let mut both = Duelist::pair(duel.loadouts.map_or(usual, |it| it.map(Build::of)));
    let (mut choices, mut last) = (Vec::new(), None);
    for &[own, reply] in &duel.turns {
        choices.extend(own.map(|chosen| Choice { chosen, own: both[0], last }));
        let (deeds, after) = exchange([(&both[0], own), (&both[1], reply)]);
        (last, both) = (Some(deeds), after);
    }
    choices
}

/// Counts the moves in each of the cue's rows. Also gives the logarithm of how well the counts so far
/// foretold each move, which favours more rows only where they earn their place.
fn count(cue: Cue, choices: &[Choice]) -> (f64, Vec<[f64; 4]>) {
    let (mut evidence, mut rows) = (0.0, Vec::new());
    for Choice { chosen, own, last } in choices {
        let situation = Situation::new(cue, own, *last);
        rows.resize(rows.len().max(situation.row + 1), [PRIOR; 4]);
        let (row, place) = (&mut rows[situation.row], situation.place(column(Some(*chosen))));
        evidence += (row[place] / row.iter().sum::<f64>()).ln();
        row[place] += 1.0;
    }
    (evidence, rows)
}

/// For a stance that was, or was not, its situation's likeliest.
fn spells(choices: &[Choice], habits: &Habits, favoured: usize, column: usize) -> u8 {
    let is_spell = |it: Move| effect(it).cost > 0 && stance(it) == COLUMNS[column];
    let chances = choices.iter().filter(|Choice { chosen, own, last }| {
        stance(*chosen) == COLUMNS[column]
            && own.moves().any(is_spell)
            && Situation::new(habits.cue, own, *last).favours(column, &habits.odds) == favoured
    });
    let cast = chances.clone().filter(|it| is_spell(it.chosen)).count();
    (100 * cast).checked_div(chances.count()).map_or(USUAL_SPELLS, |percent| percent as u8)
}

pub fn fit(duels: &[PastDuel]) -> Habits {
    let choices = Vec::from_iter(duels.iter().flat_map(choices));
    let counted = CUES.into_iter().rev().map(|cue| (cue, count(cue, &choices)));
    let best = counted.max_by(|(_, (one, _)), (_, (other, _))| one.total_cmp(other));
    let (cue, (_, rows)) = best.unwrap_or_default();
    let percents =
        |row: &[f64; 4]| row.map(|it| (100.0 * it / row.iter().sum::<f64>()).round() as u8);
    let habits = Habits { cue, odds: rows.iter().map(percents).collect(), ..Habits::default() };
    let spells = [0, 1].map(|favoured| [0, 1, 2].map(|it| spells(&choices, &habits, favoured, it)));
    Habits { spells, ..habits }
}
