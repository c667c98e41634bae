//! Who meets whom in an arena: neighbours in the standings, who have not met lately.

use std::cmp::Reverse;
use std::time::Duration;

use tiltyard_protocol::PlayerId;
use tokio::time::Instant;

/// Before a pairing: to see the last result, and for the copy to have caught up with the store.
pub(super) const REST: Duration = Duration::from_secs(2);
/// How long two who have met lately wait for someone else to be free.
const WAIT_FOR_VARIETY: Duration = Duration::from_secs(10);
/// The staleness of a pair of whom one was the other's last opponent. No two other pairs add up to it.
const REPEAT: usize = 100;

/// The latest first.
pub(crate) type Opponents = [Option<PlayerId>; 5];

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) player: PlayerId,
    pub(crate) opponents: Opponents,
    pub(crate) played: u32,
    pub(crate) idle_since: Instant,
}

/// `free` has the best first. `active` counts them, and those who are playing or resting.
pub(crate) fn pairs(free: &[Candidate], active: usize) -> Vec<[Candidate; 2]> {
    // In a small field, someone must be left who counts as new.
    let remembered = active.saturating_sub(2);
    let staleness = |one: &Candidate, other: &Candidate| {
        let ago = |of: &Candidate, id| {
            of.opponents.iter().take(remembered).position(|it| *it == Some(id))
        };
        match [ago(one, other.player), ago(other, one.player)].into_iter().flatten().min() {
            None => 0,
            Some(0) => REPEAT,
            Some(ago) => one.opponents.len() - ago,
        }
    };
    let mut pairs = if free.len().is_multiple_of(2) {
        neighbours(free.to_vec(), staleness)
    } else {
        // One who has not waited long is left over.
        let mut newest: Vec<_> = (0..free.len()).collect();
        newest.sort_by_key(|&at| Reverse((free[at].idle_since, free[at].played)));
        let without = |at: usize| neighbours([&free[..at], &free[at + 1..]].concat(), staleness);
        let total =
            |pairs: &Vec<[Candidate; 2]>| pairs.iter().map(|[a, b]| staleness(a, b)).sum::<usize>();
        newest.into_iter().take(3).map(without).min_by_key(total).unwrap_or_default()
    };
    pairs.retain(|[one, other]| match staleness(one, other) {
        0 => true,
        REPEAT => false,
        _ => {
            free.len() == active
                || one.idle_since.max(other.idle_since).elapsed() >= WAIT_FOR_VARIETY
        }
    });
    pairs
}

/// Pairs an even line in order, and swaps partners with the nearest pair wherever that is less stale.
fn neighbours(
    mut line: Vec<Candidate>,
    staleness: impl Fn(&Candidate, &Candidate) -> usize,
) -> Vec<[Candidate; 2]> {
    for first in (0..line.len()).step_by(2) {
        loop {
            let of = |one: usize, other: usize| staleness(&line[one], &line[other]);
            let own = of(first, first + 1);
            let mut others =
                (first + 2..line.len()).chain((0..first).rev()).take_while(|_| own > 0);
            // `other ^ 1` is the partner that `other` has now.
            let is_better = |&other: &usize| {
                of(first, other) + of(first + 1, other ^ 1) < own + of(other, other ^ 1)
            };
            let Some(other) = others.find(is_better) else { break };
            line.swap(first + 1, other);
        }
    }
    line.as_chunks().0.to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each free player is given by the places of their opponents, the latest first. The later in
    /// line, the longer the wait, which is at least `waited` seconds.
    fn places(met: &[&[usize]], active: usize, waited: u64) -> Vec<[usize; 2]> {
        let (ids, now) =
            (Vec::from_iter((0..active).map(|_| PlayerId::generate())), Instant::now());
        let candidate = |(at, met): (usize, &&[usize])| Candidate {
            player: ids[at],
            opponents: std::array::from_fn(|ago| met.get(ago).map(|&place| ids[place])),
            played: 0,
            idle_since: now - Duration::from_millis(1000 * waited + at as u64),
        };
        let free: Vec<_> = met.iter().enumerate().map(candidate).collect();
        let place = |one: Candidate| ids.iter().position(|id| *id == one.player).unwrap();
        pairs(&free, active).into_iter().map(|pair| pair.map(place)).collect()
    }

    #[tokio::test(start_paused = true)]
    async fn neighbours_meet_unless_they_have_lately() {
        assert_eq!(places(&[&[][..]; 4], 4, 0), [[0, 1], [2, 3]]);
        assert_eq!(places(&[&[1], &[0], &[3], &[2]], 4, 0), [[0, 2], [1, 3]]);
        assert_eq!(places(&[&[], &[], &[3], &[2]], 4, 0), [[0, 3], [2, 1]]);
        assert_eq!(places(&[&[2, 1], &[3, 0], &[0, 3], &[1, 2]], 4, 0), [[0, 3], [2, 1]]);
    }

    #[tokio::test(start_paused = true)]
    async fn two_who_have_just_met_meet_again_only_if_nobody_else_is_active() {
        assert_eq!(places(&[&[1], &[0]], 2, 0), [[0, 1]]);
        assert!(places(&[&[1], &[0]], 4, 60).is_empty());
        assert!(places(&[&[1], &[2]], 3, 60).is_empty());
    }

    #[tokio::test(start_paused = true)]
    async fn two_who_have_met_lately_wait_a_little_for_the_others() {
        assert!(places(&[&[2, 1], &[3, 0]], 6, 9).is_empty());
        assert_eq!(places(&[&[2, 1], &[3, 0]], 6, 10), [[0, 1]]);
    }

    #[tokio::test(start_paused = true)]
    async fn of_three_the_one_who_sat_out_plays_someone_new() {
        assert_eq!(places(&[&[1], &[0], &[0]], 3, 0), [[1, 2]]);
        assert_eq!(places(&[&[1], &[0], &[1]], 3, 0), [[0, 2]]);
        assert_eq!(places(&[&[2], &[2], &[0]], 3, 0), [[0, 1]]);
        assert!(places(&[&[]], 1, 0).is_empty());
    }
}
