//! Made-up results for searching, as lopsided as a real archive: one player is in a third of them.

use jiff::Timestamp;
use serde_json::json;
use tiltyard_games::{Catalog, Dice, RoundReader};
use tiltyard_protocol::http::{Loadout, Origin, ReplaySummary, Round, RoundSeat, Turn};
use tiltyard_protocol::{
    BotLevel, MatchId, Outcome, Reason, Seat, SeatOutcome, SeatResult, SeatedPlayer, Tick,
};

/// 2026-01-01, in microseconds.
const FIRST: i64 = 1_767_225_600_000_000;

const KINDS: [(&str, &str, usize); 10] = [
    ("arena", "tactical", 2),
    ("arena", "tactical", 2),
    ("arena", "tactical", 2),
    ("arena", "feint", 2),
    ("arena", "feint", 2),
    ("arena", "classic", 2),
    ("siege", "campaign", 1),
    ("siege", "campaign", 2),
    ("maze", "solo", 1),
    ("maze", "race", 3),
];

/// The player who is in one match in a hundred, where there are thousands.
pub const REGULAR: u32 = 3;

pub fn made_up_name(number: u32) -> String {
    format!("Zoë {number}")
}

/// Oldest first, `step` microseconds apart. `players` must be at least 4.
pub fn made_up_replays(count: u32, players: u32, step: i64) -> impl Iterator<Item = ReplaySummary> {
    let mut dice = Dice::new(1.into(), 0);
    (0..count).filter_map(move |index| {
        let (game, mode, seats) = *dice.pick(&KINDS)?;
        let listed = Catalog::default().find(game, mode).ok()?;
        let unplayed = dice.chance(10);
        let rounds =
            listed.duel().map(|duel| rounds(&mut dice, duel, unplayed)).unwrap_or_default();
        let won = |seat| rounds.iter().filter(|it| it.winner == Some(Seat(seat))).count();
        let winners: Vec<_> = match dice.below(5) {
            _ if !rounds.is_empty() => {
                (0..2).filter(|&it| won(it) > won(1 - it)).map(Seat).collect()
            }
            0 => Vec::new(),
            _ if game == "siege" => Seat::first(seats).collect(),
            _ => vec![Seat(dice.below(seats as u32) as u8)],
        };
        let results = Seat::first(seats).map(|seat| {
            let played = rounds.iter().map(|round| round.seats[seat.index()].class.clone());
            let heroes = (0..=dice.below(2)).filter(|_| rounds.is_empty());
            let heroes = heroes.filter_map(|_| dice.pick(listed.listing().characters));
            let mut characters: Vec<_> = played.chain(heroes.map(|it| it.to_string())).collect();
            characters.sort();
            characters.dedup();
            SeatOutcome {
                seat,
                result: match () {
                    () if winners.contains(&seat) => SeatResult::Win,
                    () if winners.is_empty() && !rounds.is_empty() => SeatResult::Draw,
                    () => SeatResult::Loss,
                },
                characters,
                details: serde_json::from_value(json!({"damage_dealt": 40, "steps": 40}))
                    .unwrap_or_default(),
                score: dice.below(3000).into(),
                ..Default::default()
            }
        });
        let seats_outcomes = results.collect();
        let reason = if unplayed || dice.chance(10) { Reason::Resigned } else { Reason::PlayedOut };
        let rated = listed.listing().is_rated() && dice.chance(60);
        let ended_at = Timestamp::from_microsecond(FIRST + i64::from(index) * step).ok()?;
        Some(ReplaySummary {
            id: MatchId::generate(),
            game: game.into(),
            mode: mode.into(),
            rated,
            origin: if rated { Origin::Queue } else { Origin::Table },
            unplayed,
            loadouts: loadouts(&rounds),
            rounds: if unplayed { Vec::new() } else { rounds },
            started_at: ended_at,
            ended_at,
            ticks: Tick(1200),
            players: seated(&mut dice, seats, players),
            outcome: Outcome { seats: seats_outcomes, winners, reason },
            tournament: (rated && dice.chance(5)).then(Default::default),
            ..Default::default()
        })
    })
}

fn seated(dice: &mut Dice, seats: usize, players: u32) -> Vec<SeatedPlayer> {
    let mut numbers = Vec::new();
    while numbers.len() < seats {
        let number = match dice.below(10_000) {
            ..3000 => dice.below(3) / 2,
            3000..3052 => REGULAR,
            _ => dice.below(players),
        };
        numbers.extend((!numbers.contains(&number)).then_some(number));
    }
    let players = Seat::first(seats).zip(numbers).map(|(seat, number)| {
        let id = format!("01900000-0000-7000-8000-{number:012}").parse().unwrap_or_default();
        let bot = (number == 2).then_some(BotLevel::Easy);
        SeatedPlayer {
            seat,
            id,
            name: made_up_name(number),
            bot,
            program: number == 1,
            ..Default::default()
        }
    });
    players.collect()
}

/// A duel with maps is the best of three. Every loadout, map and move is as likely as any other.
fn rounds(dice: &mut Dice, duel: RoundReader, is_given_up: bool) -> Vec<Round> {
    let (loadouts, maps, moves) = ((duel.loadouts)(), (duel.maps)(), (duel.moves)());
    let mut rounds = Vec::<Round>::new();
    for round in 1..=if maps.is_empty() || is_given_up { 1 } else { 3 } {
        if matches!(&rounds[..], [one, two] if one.winner.is_some() && one.winner == two.winner) {
            break;
        }
        let (winner, turns) =
            ((!dice.chance(3)).then(|| Seat(dice.below(2) as u8)), 6 + dice.below(9));
        let seats = Seat::first(2).map(|seat| {
            let [class, weapon, armor] = dice.pick(&loadouts).cloned().unwrap_or_default();
            let turns = (0..turns).filter_map(|_| {
                Some(Turn { chosen: dice.pick(&moves)?.clone(), damage: 6 * dice.below(3) })
            });
            let turns = turns.collect();
            let health = if winner == Some(seat) { dice.below(40) } else { 0 };
            RoundSeat { class, weapon, armor, health, turns }
        });
        let seats = seats.collect();
        rounds.push(Round { round, winner, map: dice.pick(&maps).cloned(), seats });
    }
    rounds
}

fn loadouts(rounds: &[Round]) -> Vec<Loadout> {
    let seats = rounds
        .iter()
        .flat_map(|it| Seat::first(2).zip(it.seats.clone()).map(|own| (it.round, own)));
    let loadout = |(round, (seat, RoundSeat { class, weapon, armor, .. }))| Loadout {
        seat,
        round,
        class,
        weapon,
        armor,
    };
    seats.map(loadout).collect()
}
