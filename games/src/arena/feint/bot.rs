//! The house bot. It keeps a belief in each of a few styles that its opponent may have, and answers
//! the likely ones. The easy one does not, and the normal one often lapses, so both can be read.

use tiltyard_protocol::arena::feint::{Command, Entity, Move, Phase, PlayedMove};
use tiltyard_protocol::{BotLevel, Seat, Tick};

use super::duelist::{Duelist, exchange};
use super::equilibrium::{draw, expectation, odds, solve};
use super::figures::stance;
use crate::arena::feint::Sight;
use crate::dice::Dice;
use crate::game::{Bot, SECOND};
use crate::pause::Pause;

/// What a point of power, a spell point and a point of bleeding are worth, in health.
const POWER_WORTH: f32 = 0.3;
const SPELL_POINT_WORTH: f32 = 0.4;
const BLEED_WORTH: f32 = 3.0;
/// Below this health, there are too few turns left to spend them.
const LATE_HEALTH: f32 = 25.0;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Cannot be read.
    Balanced,
    Random,
    /// Plays what it has played most, and most of all of late.
    Habit,
    /// Plays its biggest number.
    Greedy,
    /// Plays what would have beaten the last move.
    Vengeful,
}

/// With the hard bot's belief in each, before it has seen a move.
const STYLES: [(Style, f32); 5] = [
    (Style::Balanced, 1.0),
    (Style::Random, 1.5),
    (Style::Habit, 0.6),
    (Style::Greedy, 0.2),
    (Style::Vengeful, 0.2),
];

#[derive(Clone)]
pub(crate) struct Reader {
    level: BotLevel,
    seat: Seat,
    dice: Dice,
    duelist: fn(&Entity) -> Duelist,
    pause: Pause,
    beliefs: [f32; STYLES.len()],
    /// The opponent's moves in the last turn, and the odds that each style gave them.
    forecast: Option<(Vec<Move>, [Vec<f32>; STYLES.len()])>,
}

/// A turn, as one side sees it.
struct Outlook {
    moves: Vec<Move>,
    /// For each own move and each of the opponent's: the chance of winning afterwards, roughly.
    gains: Vec<Vec<f32>>,
    biggest: Vec<f32>,
    played: Vec<f32>,
    /// The place of the opponent's last move, if it can be made again.
    last_reply: Option<usize>,
}

impl Outlook {
    fn new(seat: Seat, duelists: [Duelist; 2], history: &[[PlayedMove; 2]]) -> Self {
        let (me, foe) = (&duelists[seat.index()], &duelists[seat.other().index()]);
        let moves: Vec<_> = me.moves().collect();
        let gain = |own, reply| prospect(exchange([(me, Some(own)), (foe, Some(reply))]).1);
        let gains: Vec<Vec<_>> =
            moves.iter().map(|&own| foe.moves().map(|reply| gain(own, reply)).collect()).collect();
        let biggest = |&own| foe.moves().map(|reply| me.damage(own, (foe, Some(reply)))).max();
        let stances = history.iter().filter_map(|it| it[seat.index()].chosen.map(stance));
        let played =
            |&own| stances.clone().fold(0.0, |sum, it| 0.7 * sum + f32::from(it == stance(own)));
        let last = history.last().and_then(|deeds| deeds[seat.other().index()].chosen);
        Self {
            biggest: moves.iter().map(|own| biggest(own).unwrap_or(0) as f32).collect(),
            played: moves.iter().map(played).collect(),
            last_reply: foe.moves().position(|reply| Some(reply) == last),
            gains,
            moves,
        }
    }

    /// How likely a player of this style is to make each move.
    fn odds(&self, style: Style) -> Vec<f32> {
        let mostly_best = |worths: &[f32]| {
            let best = best(worths);
            (0..worths.len()).map(|place| if place == best { 8.0 } else { 1.0 }).collect()
        };
        odds(&match (style, self.last_reply) {
            (Style::Balanced, _) | (Style::Vengeful, None) => solve(&self.gains),
            (Style::Random, _) => vec![1.0; self.moves.len()],
            (Style::Habit, _) => self.played.iter().map(|times| times * times + 0.05).collect(),
            (Style::Greedy, _) => mostly_best(&self.biggest),
            (Style::Vengeful, Some(reply)) => {
                mostly_best(&self.gains.iter().map(|row| row[reply]).collect::<Vec<_>>())
            }
        })
    }
}

/// The first duelist's chance of winning, roughly.
fn prospect([me, foe]: [Duelist; 2]) -> f32 {
    let least = me.health.min(foe.health) as f32;
    let strength = |duelist: Duelist| {
        let stored = POWER_WORTH * duelist.power.iter().sum::<i32>() as f32
            + SPELL_POINT_WORTH * duelist.spell_points as f32;
        let stored = stored - BLEED_WORTH * duelist.bleed as f32;
        let alive = (duelist.health + duelist.ward + 5) as f32
            + stored * (least / LATE_HEALTH).clamp(0.0, 1.0);
        if duelist.health > 0 { alive.max(1.0) } else { 0.0 }
    };
    odds(&[strength(me), strength(foe)])[0]
}

fn best(worths: &[f32]) -> usize {
    (0..worths.len()).max_by(|&one, &next| worths[one].total_cmp(&worths[next])).unwrap_or(0)
}

impl Reader {
    pub(crate) fn new(
        level: BotLevel,
        seat: Seat,
        dice: Dice,
        duelist: fn(&Entity) -> Duelist,
    ) -> Self {
        let beliefs = STYLES.map(|(_, belief)| belief);
        Self { level, seat, dice, duelist, pause: Pause::default(), beliefs, forecast: None }
    }

    fn choose(&mut self, duelists: [Duelist; 2], history: &[[PlayedMove; 2]]) -> Move {
        let own = Outlook::new(self.seat, duelists, history);
        let style = match self.level {
            BotLevel::Easy if self.dice.chance(30) => Style::Random,
            BotLevel::Easy => Style::Greedy,
            level => match self.read(duelists, history) {
                _ if level == BotLevel::Normal && self.dice.chance(50) => Style::Vengeful,
                None => Style::Balanced,
                Some(replies) => {
                    let worths = own.gains.iter().map(|row| expectation(row, &replies));
                    return own.moves[best(&worths.collect::<Vec<_>>())];
                }
            },
        };
        own.moves[draw(&own.odds(style), &mut self.dice)]
    }

    /// Learns from the last turn, and gives the odds of the opponent's next move if it trusts them.
    fn read(&mut self, duelists: [Duelist; 2], history: &[[PlayedMove; 2]]) -> Option<Vec<f32>> {
        let last = history.last().and_then(|deeds| deeds[self.seat.other().index()].chosen);
        if let Some((moves, forecasts)) = self.forecast.take()
            && let Some(place) = moves.iter().position(|&known| Some(known) == last)
        {
            for (belief, forecast) in self.beliefs.iter_mut().zip(forecasts) {
                *belief *= forecast[place] + 0.01;
            }
        }
        let theirs = Outlook::new(self.seat.other(), duelists, history);
        let forecasts = STYLES.map(|(style, _)| theirs.odds(style));
        let believed = draw(&self.beliefs, &mut self.dice);
        let replies = (STYLES[believed].0 != Style::Balanced).then(|| forecasts[believed].clone());
        self.forecast = Some((theirs.moves, forecasts));
        replies
    }
}

impl Bot<Sight, Command> for Reader {
    fn act(&mut self, sight: &Sight) -> Option<Command> {
        let choices = &sight.status.choices[self.seat.index()];
        if !self.pause.is_over(!choices.is_empty(), sight.tick, SECOND, &mut self.dice) {
            return None;
        }
        match (sight.status.phase, &sight.entities[..]) {
            (Phase::Battle, [left, right]) => {
                let duelists = [left, right].map(self.duelist);
                Some(Command::play(self.choose(duelists, &sight.status.history)))
            }
            _ => self.dice.pick(choices).copied(),
        }
    }

    fn idle_until(&self, sight: &Sight) -> Tick {
        self.pause.idle_until(!sight.status.choices[self.seat.index()].is_empty())
    }
}
