//! Files a replay as *sides*: a row for each seat in each round. Outside a duel, a match is one round.

use std::cmp::Ordering;
use std::ops::{Index, IndexMut};

use strum::EnumCount;
use tiltyard_games::Catalog;
use tiltyard_protocol::http::{Loadout, ReplaySummary, Round, RoundSeat};
use tiltyard_protocol::{Seat, SeatOutcome, SeatResult};

use super::beaten;
use super::column::{Column, HEALTH_FLOORS, list};
use crate::accounts::aliases::Aliases;
use crate::db::{Db, Result, Value, execute_with};

/// The letters of [`Column::Turns`] for a turn that was won, lost and drawn.
const TURN_RESULTS: [char; 3] = ['w', 'l', 'd'];

#[derive(Clone, Default)]
struct Side {
    round: u32,
    /// Only of a round's winner.
    health: Option<u32>,
    words: [String; Column::COUNT],
}

impl Index<Column> for Side {
    type Output = String;

    fn index(&self, column: Column) -> &String {
        &self.words[column as usize]
    }
}

impl IndexMut<Column> for Side {
    fn index_mut(&mut self, column: Column) -> &mut String {
        &mut self.words[column as usize]
    }
}

/// Each replay comes with the time under which it is stored.
pub(crate) async fn file(db: &mut Db, replays: &[(i64, &ReplaySummary)]) -> Result<()> {
    let (aliases, mut rows) = (Aliases::load(&mut *db).await?, Vec::new());
    for &(ended_at, summary) in replays {
        for (number, side) in (0_u32..).zip(of_replay(summary, &aliases)) {
            let numbers = [ended_at.into(), number.into(), side.round.into(), side.health.into()];
            let kind = Column::OF_KINDS.map(|column| Value::from(&side[column]));
            let own = Column::OF_SIDES
                .map(|column| Some(&side[column][..]).filter(|it| !it.is_empty()).into());
            rows.push([&numbers[..], &kind, &own].concat());
        }
    }
    let (kind, own) = (list(Column::OF_KINDS), list(Column::OF_SIDES));
    let table = format!("new (ended_at, number, round, health, {kind}, {own})");
    let insert = format!(
        "INSERT INTO kinds ({kind}) SELECT DISTINCT {kind} FROM new LEFT JOIN kinds USING ({kind}) WHERE id IS NULL;
         INSERT INTO sides SELECT ended_at, number, round, health, id, {own} FROM new JOIN kinds USING ({kind})"
    );
    execute_with(db, &table, rows, &insert).await?;
    beaten::note(db, replays, &aliases).await
}

/// Gives each turn's previous move, its move, and whether it was won (0), lost (1) or drawn (2).
pub(super) fn read_turns(turns: &str) -> impl Iterator<Item = (&str, &str, usize)> {
    let (moves, results) = turns.trim_start_matches('<').rsplit_once('>').unwrap_or_default();
    let results = results.chars().filter_map(|it| TURN_RESULTS.iter().position(|one| *one == it));
    let previous = [""].into_iter().chain(moves.split("><"));
    previous
        .zip(moves.split("><"))
        .zip(results)
        .map(|((before, now), result)| (before, now, result))
}

/// What a side's turns hold if it played these moves in a row.
pub(super) fn turns_with(previous: Option<&String>, chosen: Option<&String>) -> Option<String> {
    let next = chosen.map_or("<".into(), |chosen| format!("<{chosen}>"));
    previous.map(|previous| format!("<{previous}>{next}")).or(chosen.map(|_| next))
}

/// A turn is won by dealing more damage than is taken.
fn write_turns(own: &RoundSeat, other: &RoundSeat) -> String {
    let moves = own.turns.iter().map(|turn| format!("<{}>", turn.chosen));
    let results = own.turns.iter().zip(&other.turns).map(|(own, other)| {
        let [won, lost, drawn] = TURN_RESULTS;
        match own.damage.cmp(&other.damage) {
            Ordering::Greater => won,
            Ordering::Less => lost,
            Ordering::Equal => drawn,
        }
    });
    moves.chain([results.collect()]).collect()
}

fn of_replay(summary: &ReplaySummary, aliases: &Aliases) -> Vec<Side> {
    let key_of = |seat: Seat| {
        let seated = summary.players.get(seat.index()).filter(|player| !player.deleted);
        seated.map(|player| aliases.key_of(&player.name)).unwrap_or_default()
    };
    let mode = Catalog::default().find(&summary.game, &summary.mode).ok();
    let is_duel = mode.is_some_and(|mode| mode.duel().is_some());
    let is_versus = mode.is_some_and(|mode| mode.is_versus());
    let (of_match, mut sides) = (of_match(summary), Vec::new());
    for own in &summary.outcome.seats {
        let others = summary.outcome.seats.iter().filter(|other| other.seat != own.seat);
        let others =
            if summary.outcome.seats.len() > 1 { others.map(Some).collect() } else { vec![None] };
        for (index, other) in others.into_iter().enumerate() {
            let mut seat = of_match.clone();
            seat[Column::Player] = key_of(own.seat);
            seat[Column::Result] = own.result.to_string();
            seat[Column::FirstOpponent] = (index == 0).to_string();
            if let Some(other) = other {
                seat[Column::Opponent] = key_of(other.seat);
                seat[Column::OpponentResult] = other.result.to_string();
            }
            let parts = match is_duel {
                true => in_rounds(&seat, summary, own.seat),
                false => as_characters(&seat, own, other.filter(|_| is_versus)),
            };
            // A seat that chose nothing is still found.
            sides.extend(if parts.is_empty() { vec![seat] } else { parts });
        }
    }
    // A take-over's result is owed to someone else's play too.
    if summary.unplayed || summary.from.is_some() {
        sides.iter_mut().for_each(|side| side[Column::RoundResult] = SeatResult::None.to_string());
    }
    sides
}

fn of_match(summary: &ReplaySummary) -> Side {
    let mut characters: Vec<_> =
        summary.outcome.seats.iter().flat_map(|it| &it.characters).collect();
    characters.sort();
    characters.dedup();
    let has_bots = summary.players.iter().any(|player| player.bot.is_some() || player.program);
    let mut side = Side { round: 1, ..Side::default() };
    for (column, word) in [
        (Column::Game, summary.game.clone()),
        (Column::Mode, summary.mode.clone()),
        (Column::Rated, summary.rated.to_string()),
        (Column::Bots, has_bots.to_string()),
        (Column::Origin, summary.origin.to_string()),
        (Column::Played, (!summary.unplayed).to_string()),
        (Column::TakenOver, summary.from.is_some().to_string()),
        (Column::Reason, summary.outcome.reason.to_string()),
        (Column::Characters, characters.iter().fold(",".into(), |all, one| all + one + ",")),
        (Column::RoundResult, SeatResult::None.to_string()),
        (Column::FirstClass, true.to_string()),
        (Column::Tournament, summary.tournament.map(|id| id.to_string()).unwrap_or_default()),
        (Column::Daily, summary.day.map(|day| day.to_string()).unwrap_or_default()),
    ] {
        side[column] = word;
    }
    side
}

fn as_characters(seat: &Side, own: &SeatOutcome, rival: Option<&SeatOutcome>) -> Vec<Side> {
    let sides = (1..).zip(&own.characters).map(|(number, character)| {
        let mut side = Side { round: number, ..seat.clone() };
        side[Column::Class] = character.clone();
        side[Column::FirstClass] = (number == 1).to_string();
        side[Column::RoundResult] = own.result.to_string();
        side[Column::Against] =
            rival.and_then(|it| it.characters.first()).cloned().unwrap_or_default();
        side
    });
    sides.collect()
}

/// Every round that began, so that a search finds what was picked for one that was given up.
fn in_rounds(seat: &Side, summary: &ReplaySummary, own: Seat) -> Vec<Side> {
    let name = |it: &Loadout| format!("{}/{}/{}", it.class, it.weapon, it.armor);
    let sides = summary.loadouts.iter().filter(|it| it.seat == own).map(|loadout| {
        let mut side = Side { round: loadout.round, ..seat.clone() };
        side[Column::Class] = loadout.class.clone();
        side[Column::Weapon] = loadout.weapon.clone();
        side[Column::Armor] = loadout.armor.clone();
        side[Column::Loadout] = name(loadout);
        let is_met = |it: &&Loadout| it.round == loadout.round && it.seat != own;
        if let Some(met) = summary.loadouts.iter().find(is_met) {
            side[Column::Against] = met.class.clone();
            side[Column::AgainstLoadout] = name(met);
        }
        if let Some(round) = summary.rounds.iter().find(|it| it.round == loadout.round) {
            decide(&mut side, round, own);
        }
        side
    });
    sides.collect()
}

fn decide(side: &mut Side, round: &Round, seat: Seat) {
    let (own, other) = (round.seats.get(seat.index()), round.seats.get(seat.other().index()));
    let Some((own, other)) = own.zip(other) else { return };
    let result = match round.winner {
        None => SeatResult::Draw,
        Some(winner) if winner == seat => SeatResult::Win,
        Some(_) => SeatResult::Loss,
    };
    if result == SeatResult::Win {
        let floor = HEALTH_FLOORS.into_iter().rfind(|floor| *floor <= own.health);
        side.health = Some(own.health);
        side[Column::HealthFloor] = floor.unwrap_or_default().to_string();
    }
    side[Column::RoundResult] = result.to_string();
    side[Column::Map] = round.map.clone().unwrap_or_default();
    side[Column::Opening] = own.turns.first().map(|turn| turn.chosen.clone()).unwrap_or_default();
    side[Column::Turns] = write_turns(own, other);
}
