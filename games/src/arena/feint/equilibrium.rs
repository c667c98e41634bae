//! The mix of choices in a zero-sum game that no opponent can exploit.

use super::build::MOST_MOVES;
use crate::dice::Dice;

const ROUNDS: u16 = 60;

/// `gains[row][column]` is what the row wins. Gives the odds of each row, found by regret
/// matching: each side in turn leans to the choices that would have done better.
pub(crate) fn solve(gains: &[Vec<f32>]) -> Vec<f32> {
    let sizes = [gains.len(), gains.first().map_or(0, Vec::len)];
    let (mut regrets, mut sums) = ([[0.0; MOST_MOVES]; 2], [0.0; MOST_MOVES]);
    // What each side's choices win against each of the other's. Places beyond a side's size stay 0.
    let mut tables = [[[0.0; MOST_MOVES]; MOST_MOVES]; 2];
    for (row, gains) in gains.iter().enumerate() {
        for (column, gain) in gains.iter().enumerate() {
            (tables[0][column][row], tables[1][row][column]) = (*gain, -gain);
        }
    }
    let mut mixes = [0, 1].map(|side| mix(&regrets[side], sizes[side]));
    for round in 1..=ROUNDS {
        for side in [0, 1] {
            let mut worths = [0.0; MOST_MOVES];
            for (odds, gains) in mixes[1 - side].iter().zip(&tables[side]) {
                worths.iter_mut().zip(gains).for_each(|(worth, gain)| *worth += odds * gain);
            }
            let expected = expectation(&worths, &mixes[side]);
            for (regret, worth) in regrets[side].iter_mut().zip(worths).take(sizes[side]) {
                *regret = (*regret + worth - expected).max(0.0);
            }
            mixes[side] = mix(&regrets[side], sizes[side]);
        }
        // Late rounds are nearer the mark, so they count for more.
        sums.iter_mut().zip(mixes[0]).for_each(|(sum, odds)| *sum += odds * f32::from(round));
    }
    odds(&sums[..sizes[0]])
}

/// As [`odds`], for the first `size` weights. It allocates nothing, since a bot spends its time here.
fn mix(weights: &[f32; MOST_MOVES], size: usize) -> [f32; MOST_MOVES] {
    let sum: f32 = weights.iter().sum();
    let even = |place| if place < size { 1.0 / size as f32 } else { 0.0 };
    if sum > 0.0 { weights.map(|weight| weight / sum) } else { std::array::from_fn(even) }
}

/// The weights, scaled to add up to 1. All are alike if none has any.
pub(super) fn odds(weights: &[f32]) -> Vec<f32> {
    let (sum, count) = (weights.iter().sum::<f32>(), weights.len() as f32);
    weights.iter().map(|weight| if sum > 0.0 { weight / sum } else { 1.0 / count }).collect()
}

/// A place among the weights, by their odds.
pub(crate) fn draw(weights: &[f32], dice: &mut Dice) -> usize {
    let mut left = dice.below(10_000) as f32 / 10_000.0;
    let is_drawn = |odds: &f32| {
        left -= odds;
        left < 0.0
    };
    odds(weights).iter().position(is_drawn).unwrap_or(0)
}

pub(super) fn expectation(values: &[f32], odds: &[f32]) -> f32 {
    values.iter().zip(odds).map(|(value, odds)| value * odds).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn when_one_win_counts_double_it_leans_to_what_beats_it() {
        let gains = [vec![0.0, 2.0, -1.0], vec![-2.0, 0.0, 1.0], vec![1.0, -1.0, 0.0]];
        let mix = solve(&gains);
        let off = mix.iter().zip([0.25, 0.25, 0.5]).map(|(found, due)| (found - due).abs());
        assert!(off.sum::<f32>() < 0.02, "{mix:?}");
    }
}
