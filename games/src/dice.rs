//! The only source of chance in a game.
//!
//! ChaCha8 under our own ranges and shuffle, so that no upgrade of a crate changes a replay, and
//! nobody can tell the next roll from the ones that they have seen.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// Decides every roll of a match. It is secret until the match has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Seed(u128);

#[derive(Debug, thiserror::Error)]
#[error("a seed is 32 hexadecimal digits")]
pub struct BadSeed;

impl Seed {
    /// A replay's seed is taken as it is, and any other text stands for one.
    pub fn of_text(text: &str) -> Self {
        let text = text.trim();
        let is_seed = text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        text.parse().ok().filter(|_| is_seed).unwrap_or_else(|| {
            let hash = Sha256::digest(text);
            Self(u128::from_be_bytes(std::array::from_fn(|place| hash[place])))
        })
    }
}

impl From<u128> for Seed {
    fn from(number: u128) -> Self {
        Self(number)
    }
}

impl FromStr for Seed {
    type Err = BadSeed;

    fn from_str(text: &str) -> Result<Self, BadSeed> {
        u128::from_str_radix(text, 16).map(Self).map_err(|_| BadSeed)
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(..)")
    }
}

pub struct Dice(ChaCha8Rng);

impl Clone for Dice {
    fn clone(&self) -> Self {
        Self(ChaCha8Rng::deserialize_state(&self.0.serialize_state()))
    }
}

impl Dice {
    /// Each stream of a seed rolls apart from the others. The rules use stream 0.
    pub fn new(seed: Seed, stream: u8) -> Self {
        let mut key = [0; 32];
        key[..16].copy_from_slice(&seed.0.to_le_bytes());
        key[16] = stream;
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A fair number from 0 up to, but not including, `count`; 0 if `count` is 0.
    pub fn below(&mut self, count: u32) -> u32 {
        let count = count.max(1);
        let fair_limit = u32::MAX - u32::MAX % count;
        loop {
            let word = self.0.next_u32();
            if word < fair_limit {
                return word % count;
            }
        }
    }

    pub fn roll(&mut self, range: RangeInclusive<i32>) -> i32 {
        let faces = range.start().abs_diff(*range.end()).saturating_add(1);
        range.start().saturating_add_unsigned(self.below(faces))
    }

    /// True `percent` times in 100.
    pub fn chance(&mut self, percent: u32) -> bool {
        self.below(100) < percent
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u32) as usize)
    }

    /// A place among the weights, each as likely as its share of them; 0 if they are all 0.
    pub fn weighted(&mut self, weights: &[u32]) -> usize {
        let mut left = self.below(weights.iter().sum());
        for (place, &weight) in weights.iter().enumerate() {
            if left < weight {
                return place;
            }
            left -= weight;
        }
        0
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_matches_the_published_chacha8_vector() {
        // The key stream for an all-zero key and nonce begins 3e 00 ef 2f 89 5f 40 d6.
        let mut dice = Dice::new(Seed(0), 0);
        assert_eq!([dice.0.next_u32(), dice.0.next_u32()], [0x2fef_003e, 0xd640_5f89]);
    }

    #[test]
    fn rolls_and_shuffles_never_change() {
        let mut dice = Dice::new(Seed(7), 0);
        let rolls: Vec<_> = (0..6).map(|_| dice.roll(1..=20)).collect();
        let mut cards = [1, 2, 3, 4, 5, 6];
        dice.shuffle(&mut cards);
        assert_eq!((rolls, cards), (vec![4, 7, 10, 19, 3, 14], [3, 6, 5, 4, 2, 1]));
    }

    #[test]
    fn every_face_comes_up_about_as_often() {
        let mut dice = Dice::new(Seed(1), 0);
        let mut counts = [0; 6];
        for _ in 0..6000 {
            counts[(dice.roll(-2..=3) + 2) as usize] += 1;
        }
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }

    #[test]
    fn any_text_stands_for_a_seed_and_a_seed_for_itself() {
        // The start of the published SHA-256 of "abc".
        let hashed = "ba7816bf8f01cfea414140de5dae2223";
        assert_eq!(Seed::of_text(" abc\n").to_string(), hashed);
        assert_eq!(Seed::of_text(&hashed.to_uppercase()).to_string(), hashed);
    }

    #[test]
    fn a_seed_survives_as_text_and_stays_out_of_logs() {
        let seed = Seed(0xabc << 100);
        assert_eq!(seed.to_string().parse::<Seed>().unwrap(), seed);
        assert!(!format!("{seed:?}").contains("abc"));
    }
}
