//! Made-up results for searching, as lopsided as a real archive: one player is in a third of them.

use jiff::Timestamp;
use tiltyard_games::Dice;
use tiltyard_protocol::http::{Loadout, Origin, ReplaySummary};
use tiltyard_protocol::{
    BotLevel, MatchId, Outcome, Reason, Seat, SeatOutcome, SeatResult, SeatedPlayer, Tick,
};

/// 2026-01-01, in microseconds.
const FIRST: i64 = 1_767_225_600_000_000;

const KINDS: [(&str, &str, usize, &[&str]); 8] = [
    ("arena", "tactical", 2, &["fighter", "wizard"]),
    ("arena", "tactical", 2, &["fighter", "wizard"]),
    ("arena", "tactical", 2, &["fighter", "wizard"]),
    ("arena", "classic", 2, &["fighter", "wizard"]),
    ("siege", "campaign", 1, &["king", "queen"]),
    ("siege", "campaign", 2, &["king", "queen"]),
    ("maze", "solo", 1, &["hero"]),
    ("maze", "race", 3, &["hero"]),
];

const GEAR: [[&str; 4]; 2] =
    [["dagger", "axe", "staff", "sword"], ["plate", "chain", "leather", "none"]];

pub fn made_up_name(number: u32) -> String {
    format!("Zoë {number}")
}

/// Oldest first, `step` microseconds apart. `players` must be at least 3.
pub fn made_up_replays(count: u32, players: u32, step: i64) -> impl Iterator<Item = ReplaySummary> {
    let mut dice = Dice::new(1.into(), 0);
    (0..count).map(move |index| {
        let (game, mode, seats, characters) = KINDS[dice.below(KINDS.len() as u32) as usize];
        let mut numbers = Vec::new();
        while numbers.len() < seats {
            let number = if dice.chance(30) { dice.below(3) / 2 } else { dice.below(players) };
            numbers.extend((!numbers.contains(&number)).then_some(number));
        }
        let winners: Vec<_> = match dice.below(5) {
            0 => Vec::new(),
            _ if game == "siege" => Seat::first(seats).collect(),
            _ => vec![Seat(dice.below(seats as u32) as u8)],
        };
        let players = Seat::first(seats).zip(numbers).map(|(seat, number)| {
            let id = format!("01900000-0000-7000-8000-{number:012}").parse().unwrap_or_default();
            let bot = (number == 2).then_some(BotLevel::Easy);
            SeatedPlayer { seat, id, name: made_up_name(number), bot, ..Default::default() }
        });
        let results = Seat::first(seats).map(|seat| {
            let result = if winners.contains(&seat) { SeatResult::Win } else { SeatResult::Loss };
            let characters =
                dice.pick(characters).map(|name| name.to_string()).into_iter().collect();
            let details = ["damage_dealt", "steps"]
                .map(|effort| (effort.into(), 40.into()))
                .into_iter()
                .collect();
            SeatOutcome {
                seat,
                result,
                characters,
                details,
                score: dice.below(3000).into(),
                ..Default::default()
            }
        });
        let mut outcome =
            Outcome { seats: results.collect(), winners: winners.clone(), ..Default::default() };
        let unplayed = dice.chance(10);
        if unplayed {
            outcome.reason = Reason::Resigned;
        }
        let duelists = outcome.seats.iter().filter(|_| game == "arena");
        let loadouts = duelists.map(|SeatOutcome { seat, characters, .. }| {
            let [weapon, armor] = GEAR.map(|gear| dice.pick(&gear).unwrap_or(&"").to_string());
            Loadout { seat: *seat, round: 1, class: characters.concat(), weapon, armor }
        });
        let loadouts = loadouts.collect();
        let rated = mode == "tactical" && !winners.is_empty() && dice.chance(60);
        let ended_at =
            Timestamp::from_microsecond(FIRST + i64::from(index) * step).unwrap_or_default();
        ReplaySummary {
            id: MatchId::generate(),
            game: game.into(),
            mode: mode.into(),
            rated,
            origin: if rated { Origin::Queue } else { Origin::Table },
            unplayed,
            loadouts,
            started_at: ended_at,
            ended_at,
            ticks: Tick(1200),
            players: players.collect(),
            outcome,
            ..Default::default()
        }
    })
}
