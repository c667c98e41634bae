//! Who meets whom in a tournament: neighbours in the standings, who did not meet last time.

use std::cmp::Reverse;

use tiltyard_protocol::PlayerId;
use tokio::time::Instant;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) player: PlayerId,
    pub(super) last_opponent: Option<PlayerId>,
    pub(super) played: u32,
    pub(super) idle_since: Instant,
}

fn is_repeat([one, other]: &[Candidate; 2]) -> bool {
    one.last_opponent == Some(other.player) || other.last_opponent == Some(one.player)
}

/// `free` has the best first. Of an odd number, one who has not waited long is left over.
pub(super) fn pairs(free: &[Candidate]) -> Vec<[Candidate; 2]> {
    if free.len().is_multiple_of(2) {
        return neighbours(free.to_vec());
    }
    let mut newest: Vec<_> = (0..free.len()).collect();
    newest.sort_by_key(|&at| Reverse((free[at].idle_since, free[at].played)));
    let without = |at: usize| neighbours([&free[..at], &free[at + 1..]].concat());
    let tries = newest.into_iter().take(2).map(without);
    tries
        .min_by_key(|pairs| pairs.iter().filter(|pair| is_repeat(pair)).count())
        .unwrap_or_default()
}

fn neighbours(mut line: Vec<Candidate>) -> Vec<[Candidate; 2]> {
    for first in (0..line.len()).step_by(2) {
        if !is_repeat(&[line[first], line[first + 1]]) {
            continue;
        }
        // Those below are not yet paired. One above is swapped only if that makes no repeat there.
        let mut others = (first + 2..line.len()).chain((0..first).rev());
        let other = others.find(|&other| {
            !is_repeat(&[line[first], line[other]])
                && (other > first || !is_repeat(&[line[other ^ 1], line[first + 1]]))
        });
        line.swap(first + 1, other.unwrap_or(first + 1));
    }
    line.as_chunks().0.to_vec()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Each player is given by the place of the last opponent. The later in line, the longer the wait.
    fn places(last_opponents: &[Option<usize>]) -> Vec<[usize; 2]> {
        let (ids, now) =
            (Vec::from_iter(last_opponents.iter().map(|_| PlayerId::generate())), Instant::now());
        let candidate = |(at, last): (usize, &Option<usize>)| Candidate {
            player: ids[at],
            last_opponent: last.map(|last| ids[last]),
            played: 0,
            idle_since: now + Duration::from_secs(9 - at as u64),
        };
        let free: Vec<_> = last_opponents.iter().enumerate().map(candidate).collect();
        let place = |one: Candidate| ids.iter().position(|id| *id == one.player).unwrap();
        pairs(&free).into_iter().map(|pair| pair.map(place)).collect()
    }

    #[test]
    fn neighbours_meet_unless_they_just_have_and_another_is_free() {
        assert_eq!(places(&[None; 4]), [[0, 1], [2, 3]]);
        assert_eq!(places(&[Some(1), Some(0), Some(3), Some(2)]), [[0, 2], [1, 3]]);
        assert_eq!(places(&[None, None, Some(3), Some(2)]), [[0, 3], [2, 1]]);
        assert_eq!(places(&[Some(1), Some(0)]), [[0, 1]]);
    }

    #[test]
    fn of_three_the_one_who_sat_out_plays_someone_new() {
        assert_eq!(places(&[Some(1), Some(0), Some(0)]), [[1, 2]]);
        assert_eq!(places(&[Some(1), Some(0), Some(1)]), [[0, 2]]);
        assert!(places(&[None]).is_empty());
    }
}
