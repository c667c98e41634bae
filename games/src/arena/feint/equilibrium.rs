//! The mix of choices in a zero-sum game that no opponent can exploit.

use crate::dice::Dice;

const ROUNDS: u16 = 60;

/// `gains[row][column]` is what the row wins. Gives the odds of each row, found by regret
/// matching: each side in turn leans to the choices that would have done better.
pub(crate) fn solve(gains: &[Vec<f32>]) -> Vec<f32> {
    let sizes = [gains.len(), gains.first().map_or(0, Vec::len)];
    let mut regrets = sizes.map(|size| vec![0.0; size]);
    let mut sums = regrets[0].clone();
    for round in 1..=ROUNDS {
        for side in [0, 1] {
            let (own, other) = (odds(&regrets[side]), odds(&regrets[1 - side]));
            let gain = |mine: usize, theirs: usize| match side {
                0 => gains[mine][theirs],
                _ => -gains[theirs][mine],
            };
            let worth = |mine| other.iter().enumerate().map(|(j, odds)| odds * gain(mine, j)).sum();
            let worths: Vec<f32> = (0..own.len()).map(worth).collect();
            let expected = expectation(&worths, &own);
            for (choice, worth) in worths.into_iter().enumerate() {
                regrets[side][choice] = (regrets[side][choice] + worth - expected).max(0.0);
            }
        }
        // Late rounds are nearer the mark, so they count for more.
        sums.iter_mut()
            .zip(odds(&regrets[0]))
            .for_each(|(sum, odds)| *sum += odds * f32::from(round));
    }
    odds(&sums)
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
