//! Who meets whom in a round robin or a knockout, and how they stand. It all follows from the number
//! of seeds and the results so far, so nothing else is stored.

use std::cmp::Reverse;
use std::collections::HashMap;

use tiltyard_protocol::MatchId;
use tiltyard_protocol::tournament::{Format, PairingState};

/// A knockout's pairing that is drawn so often goes to the higher seed.
pub(super) const MOST_DRAWS: u32 = 3;

/// An entrant's number in the draw, from 1 for the best.
pub(super) type Seed = u32;

/// What has passed between two seeds.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub(super) matches: u32,
    pub(super) last_match: Option<MatchId>,
    pub(super) winner: Option<Seed>,
    pub(super) is_walkover: bool,
}

/// By [`key`].
pub(super) type Records = HashMap<[Seed; 2], Record>;

pub(super) fn key([one, other]: [Seed; 2]) -> [Seed; 2] {
    [one.min(other), one.max(other)]
}

pub(super) struct Tie {
    pub(super) round: u32,
    pub(super) seeds: [Option<Seed>; 2],
    /// Never `Playing`, which only the hall knows.
    pub(super) state: PairingState,
    pub(super) record: Record,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Score {
    pub(super) rank: u32,
    pub(super) points: u32,
    pub(super) played: u32,
    pub(super) is_eliminated: bool,
}

impl Tie {
    fn new(format: Format, round: u32, seeds: [Seed; 2], records: &Records) -> Self {
        let mut record = records.get(&key(seeds)).copied().unwrap_or_default();
        let state = match record {
            Record { is_walkover: true, .. } => PairingState::Walkover,
            Record { winner: Some(_), .. } => PairingState::Played,
            Record { matches: 1.., .. } if format == Format::RoundRobin => PairingState::Played,
            Record { matches: MOST_DRAWS.., .. } => {
                record.winner = seeds.into_iter().min();
                PairingState::OnSeed
            }
            _ => PairingState::Waiting,
        };
        Self { round, seeds: seeds.map(Some), state, record }
    }

    pub(super) fn is_decided(&self) -> bool {
        self.state != PairingState::Waiting
    }

    /// Its seeds, if they have a match to play. They change seats after a draw.
    pub(super) fn due(&self) -> Option<[Seed; 2]> {
        let [Some(one), Some(other)] = self.seeds else { return None };
        let seats = if self.record.matches.is_multiple_of(2) { [one, other] } else { [other, one] };
        (!self.is_decided()).then_some(seats)
    }

    fn has(&self, seed: Seed) -> bool {
        self.seeds.contains(&Some(seed))
    }

    fn points(&self, seed: Seed) -> u32 {
        match (self.state, self.record.winner) {
            (PairingState::Bye, _) => 0,
            (PairingState::Played, None) => 1,
            (_, winner) => 2 * u32::from(winner == Some(seed)),
        }
    }
}

/// The most entrants that a format's table or bracket has room for.
pub(super) fn largest_field(format: Format) -> Option<u32> {
    match format {
        Format::RoundRobin => Some(32),
        Format::Knockout => Some(64),
        Format::Timed | Format::Unknown => None,
    }
}

/// In the order of their rounds.
pub(super) fn ties(format: Format, field: u32, records: &Records) -> Vec<Tie> {
    match format {
        Format::RoundRobin => round_robin(field, records),
        Format::Knockout => knockout(field, records),
        Format::Timed | Format::Unknown => Vec::new(),
    }
}

/// By the circle method, with the top seeds' match in the last round. Of an odd number, whoever
/// would meet the missing seed rests.
fn round_robin(field: u32, records: &Records) -> Vec<Tie> {
    let (mut circle, mut ties) = (Vec::from_iter(1..=field.next_multiple_of(2)), Vec::new());
    for round in 1..circle.len() as u32 {
        let pairs = circle.iter().zip(circle.iter().rev()).take(circle.len() / 2);
        for [high, low] in pairs.map(|(one, other)| key([*one, *other])).filter(|it| it[1] <= field)
        {
            // Each has the first seat in half of their matches.
            let seeds = if (high + low).is_multiple_of(2) { [low, high] } else { [high, low] };
            ties.push(Tie::new(Format::RoundRobin, round, seeds, records));
        }
        circle[1..].rotate_right(1);
    }
    ties
}

/// The top seeds get the byes, and meet as late as they can.
fn knockout(field: u32, records: &Records) -> Vec<Tie> {
    let mut order = vec![1];
    while order.len() < field as usize {
        let sum = 2 * order.len() as u32 + 1;
        order = order.into_iter().flat_map(|seed| [seed, sum - seed]).collect();
    }
    // Each place in a round: whether it is settled, and who has it.
    let mut places =
        Vec::from_iter(order.into_iter().map(|it| (true, (it <= field).then_some(it))));
    let mut ties = Vec::new();
    for round in 1..=places.len().ilog2() {
        let tie = |places: &[(bool, Option<Seed>); 2]| match *places {
            [(_, Some(one)), (_, Some(other))] => {
                Tie::new(Format::Knockout, round, [one, other], records)
            }
            [(true, one), (true, other)] => {
                let record = Record { winner: one.or(other), ..Record::default() };
                Tie { round, seeds: [one, other], state: PairingState::Bye, record }
            }
            [(_, one), (_, other)] => {
                let (state, record) = Default::default();
                Tie { round, seeds: [one, other], state, record }
            }
        };
        let new = Vec::from_iter(places.as_chunks().0.iter().map(tie));
        places = new.iter().map(|it| (it.is_decided(), it.record.winner)).collect();
        ties.extend(new);
    }
    ties
}

/// By seed. Those whom nothing parts share a rank.
pub(super) fn scores(format: Format, field: u32, ties: &[Tie]) -> HashMap<Seed, Score> {
    let own = |seed| ties.iter().filter(move |tie| tie.has(seed));
    let score = |seed| Score {
        points: own(seed).map(|tie| tie.points(seed)).sum(),
        played: own(seed).map(|tie| tie.record.matches).sum(),
        ..Score::default()
    };
    let mut scores: HashMap<_, _> = (1..=field).map(|seed| (seed, score(seed))).collect();
    if format == Format::Knockout {
        for (&seed, score) in &mut scores {
            let lost = own(seed).find(|tie| tie.is_decided() && tie.record.winner != Some(seed));
            score.is_eliminated = lost.is_some();
            score.rank = 1 + lost.map_or(0, |tie| field.next_power_of_two() >> tie.round);
        }
        return scores;
    }
    // Of equal points, whoever took more from the others on those points.
    let merit = |seed| {
        let points = scores[&seed].points;
        let is_level =
            |tie: &&Tie| tie.seeds.iter().flatten().all(|it| scores[it].points == points);
        Reverse((points, own(seed).filter(is_level).map(|tie| tie.points(seed)).sum::<u32>()))
    };
    let merits: HashMap<_, _> = (1..=field).map(|seed| (seed, merit(seed))).collect();
    for (seed, score) in &mut scores {
        score.rank = 1 + merits.values().filter(|it| **it < merits[seed]).count() as u32;
    }
    scores
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use tiltyard_games::Dice;

    use super::*;

    /// Each result is the two seeds, and the winner or 0.
    fn records(results: &[[Seed; 3]]) -> Records {
        let mut records = Records::new();
        for &[one, other, winner] in results {
            let record = records.entry(key([one, other])).or_default();
            (record.matches, record.winner) = (record.matches + 1, (winner > 0).then_some(winner));
        }
        records
    }

    fn ranks(format: Format, field: u32, records: &Records) -> Vec<u32> {
        let scores = scores(format, field, &ties(format, field, records));
        (1..=field).map(|seed| scores[&seed].rank).collect()
    }

    fn due(field: u32, records: &Records) -> Vec<[Seed; 2]> {
        knockout(field, records).iter().filter_map(Tie::due).collect()
    }

    #[test]
    fn in_a_round_robin_all_meet_once_and_nobody_twice_in_a_round() {
        for field in 0..=32 {
            let ties = round_robin(field, &Records::new());
            let pairs: HashSet<_> = ties.iter().filter_map(Tie::due).map(key).collect();
            let turns: HashSet<_> =
                ties.iter().flat_map(|tie| tie.seeds.map(|seed| (tie.round, seed))).collect();
            let all = (field * field.saturating_sub(1)) as usize;
            assert_eq!([2 * ties.len(), 2 * pairs.len(), turns.len()], [all; 3]);
            for seed in 1..=field {
                let first = ties.iter().filter(|tie| tie.seeds[0] == Some(seed)).count() as u32;
                assert!((2 * first).abs_diff(field - 1) <= 1, "{seed} of {field}");
            }
        }
        assert_eq!(round_robin(4, &Records::new())[4].due(), Some([1, 2]));
    }

    #[test]
    fn equal_points_are_parted_by_the_matches_among_them_or_share_a_rank() {
        let upset = records(&[[1, 2, 2], [1, 3, 1], [1, 4, 1], [2, 3, 2], [2, 4, 4], [3, 4, 3]]);
        assert_eq!(ranks(Format::RoundRobin, 4, &upset), [2, 1, 3, 4]);
        let circle = records(&[[1, 2, 1], [2, 3, 2], [3, 1, 3]]);
        assert_eq!(ranks(Format::RoundRobin, 3, &circle), [1, 1, 1]);
        assert_eq!(ranks(Format::RoundRobin, 3, &records(&[[2, 3, 0]])), [3, 1, 1]);
    }

    #[test]
    fn in_a_knockout_the_top_seeds_get_the_byes() {
        assert_eq!(due(8, &Records::new()), [[1, 8], [4, 5], [2, 7], [3, 6]]);
        assert_eq!(due(5, &Records::new()), [[4, 5], [2, 3]]);
        let results = records(&[[4, 5, 5], [2, 3, 2], [1, 5, 5], [5, 2, 5]]);
        assert_eq!(ranks(Format::Knockout, 5, &results), [3, 2, 3, 5, 1]);
    }

    #[test]
    fn a_draw_is_played_again_from_the_other_seats_and_a_third_goes_to_the_higher_seed() {
        assert_eq!(due(3, &records(&[[2, 3, 0]])), [[3, 2]]);
        assert_eq!(due(3, &records(&[[2, 3, 0]; 2])), [[2, 3]]);
        assert_eq!(due(3, &records(&[[2, 3, 0]; 3])), [[1, 2]]);
    }

    #[test]
    fn a_knockout_ends_whatever_happens_with_one_winner_at_most() {
        for field in 0..=64 {
            let (mut dice, mut records) = (Dice::new(u128::from(field).into(), 0), Records::new());
            while let Some(&seeds) = due(field, &records).first() {
                let record = records.entry(key(seeds)).or_default();
                record.winner = seeds.get(dice.below(3) as usize).copied();
                (record.matches, record.is_walkover) = (record.matches + 1, dice.below(4) == 0);
                assert!(record.matches <= MOST_DRAWS);
            }
            let ranks = ranks(Format::Knockout, field, &records);
            assert!(knockout(field, &records).iter().all(Tie::is_decided));
            assert!(ranks.iter().filter(|rank| **rank == 1).count() <= 1, "{ranks:?}");
            assert!(ranks.iter().all(|rank| *rank <= field), "{ranks:?}");
        }
    }
}
