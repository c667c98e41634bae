//! Duels by looking at the screen and pressing keys, and holds what it sees against the truth.

use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;
use tiltyard_games::Dice;
use tiltyard_protocol::{Cell, Direction};
use tokio::time::Instant;

use super::rival::Truth;
use crate::screen::Screen;

/// A Fighter's step in chain, which is what a player gets who only presses Enter.
const STEP: Duration = Duration::from_millis(250);
/// A step that has not shown by now never will.
const TIMEOUT: Duration = Duration::from_secs(1);
const DRAWING: Duration = Duration::from_millis(30);
const KEYS: [(char, Direction); 4] =
    [('w', Direction::Up), ('a', Direction::Left), ('s', Direction::Down), ('d', Direction::Right)];

#[derive(Default)]
pub(super) struct Tally {
    /// In milliseconds, for each step that showed.
    pub(super) latencies: Vec<f64>,
    /// Each one's cell, and when its key was pressed.
    pub(super) shown: Vec<(Cell, Instant)>,
    /// Those that showed as an outline, while the player stayed on a mark.
    pub(super) outlined: usize,
    /// Those that became an outline, when a mark came on the cell that was being left.
    pub(super) held_back: usize,
    /// Those that never showed, as when the rival took the cell.
    pub(super) unseen: usize,
    /// Screens that had the player in the clear, and a mark on the cell where the player stood.
    pub(super) false_dodges: usize,
    /// The last that the screen gave.
    pub(super) ping: Option<f64>,
}

pub(super) struct Player<'a> {
    pub(super) screen: Screen,
    pub(super) dice: Dice,
    pub(super) round_trip: Duration,
    pub(super) truth: &'a Mutex<Truth>,
    pub(super) tally: &'a Mutex<Tally>,
}

/// The three columns of a cell.
fn look(screen: &Screen, Cell { x, y }: Cell) -> [char; 3] {
    [8, 9, 10].map(|left| screen.at((left + 3 * x, 4 + y)))
}

fn find(screen: &Screen, fits: impl Fn([char; 3]) -> bool) -> impl Iterator<Item = Cell> {
    let cells = (0..13).flat_map(|y| (0..21).map(move |x| Cell::new(x, y)));
    cells.filter(move |cell| fits(look(screen, *cell)))
}

impl Player<'_> {
    /// It returns only if it fails.
    pub(super) async fn play(mut self) -> Result<()> {
        loop {
            let ready_at = self.truth.lock().ready_at;
            let text = self.screen.text();
            let ping =
                text.split_once("ping ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
            ping.into_iter().for_each(|ping| self.tally.lock().ping = Some(ping));
            match ready_at.map(|at| at.saturating_duration_since(Instant::now())) {
                // A key that the rules would hold back says nothing of the line.
                Some(wait)
                    if wait <= STEP && (text.contains("fire 0:") || text.contains("ends 0:")) =>
                {
                    self.fight().await?
                }
                Some(_) => self.wait(STEP / 4).await?,
                None => {
                    let answers = [("rematch", 'r'), ("to fight as", '\r')];
                    if let Some((_, key)) = answers.iter().find(|(prompt, _)| text.contains(prompt))
                    {
                        self.screen.press(*key).await?;
                    }
                    self.wait(2 * STEP + self.round_trip).await?;
                }
            }
        }
    }

    /// Where the player is going, and where the rival is.
    fn places(&self) -> Option<(Cell, Cell)> {
        let real = self.truth.lock().path.last()?.0;
        let tokens = |left| find(&self.screen, move |cell| cell[..2] == [left, 'F']);
        let token = tokens('(').next().or(tokens('!').min_by_key(|cell| cell.steps_to(real)))?;
        let rival = tokens('[').chain(tokens('!')).find(|cell| *cell != token)?;
        Some((find(&self.screen, |cell| cell == ['(', ' ', ')']).next().unwrap_or(token), rival))
    }

    async fn fight(&mut self) -> Result<()> {
        let Some((own, rival)) = self.places() else { return self.wait(STEP / 4).await };
        if own.rings_to(rival) <= 1 && self.dice.chance(30) {
            self.screen.press(' ').await?;
            self.wait(STEP + self.round_trip).await?;
            // Until the truth has the player ready again.
            while self.truth.lock().ready_at.is_some_and(|at| Instant::now() < at) {
                self.wait(STEP / 4).await?;
            }
            return Ok(());
        }
        let mut steps = KEYS.map(|(key, way)| (key, own.step(way)));
        self.dice.shuffle(&mut steps);
        let closing = u32::from(self.dice.chance(70));
        // A duelist's head, `O`, is drawn on the cell above it, which may be a pillar's.
        let is_open = |to| {
            let [left, middle, _] = look(&self.screen, to);
            left != '▓' && matches!(middle, '·' | '^' | '░' | '▒' | '+' | 'O')
        };
        let open = steps
            .into_iter()
            .filter(|(_, to)| (0..21).contains(&to.x) && (0..13).contains(&to.y) && is_open(*to));
        let Some((key, to)) = open.min_by_key(|(_, to)| closing * to.steps_to(rival)) else {
            return self.wait(STEP / 4).await;
        };
        let start = Instant::now();
        self.screen.press(key).await?;
        let is_there =
            |screen: &Screen| matches!(look(screen, to), ['(', 'F' | ' ', ')'] | ['!', 'F', '!']);
        let showed = self.watch(TIMEOUT, is_there).await?;
        {
            let tally = &mut *self.tally.lock();
            if showed {
                tally.latencies.push(start.elapsed().as_secs_f64() * 1000.0);
                tally.shown.push((to, start));
                tally.outlined += usize::from(look(&self.screen, to)[1] == ' ');
            }
            tally.unseen += usize::from(!showed);
        }
        // Keys come at every moment of a tick.
        let rest = STEP + Duration::from_micros(self.dice.below(50_000).into());
        let (end, was_token) = (Instant::now() + rest, look(&self.screen, to)[1] == 'F');
        let is_outline = |screen: &Screen| was_token && look(screen, to) == ['(', ' ', ')'];
        let held_back = self.watch(rest, is_outline).await?;
        self.tally.lock().held_back += usize::from(held_back);
        self.wait(end.saturating_duration_since(Instant::now())).await
    }

    async fn wait(&mut self, time: Duration) -> Result<()> {
        self.watch(time, |_| false).await.map(drop)
    }

    async fn watch(&mut self, most: Duration, fits: impl Fn(&Screen) -> bool) -> Result<bool> {
        let (truth, tally, lag) = (self.truth, self.tally, self.round_trip * 5 / 8 + DRAWING);
        let check = |screen: &Screen| {
            let real = truth.lock().path.last().map(|(cell, _)| *cell).unwrap_or_default();
            let is_in_the_clear = || {
                find(screen, |cell| cell == ['(', 'F', ')']).next().is_some_and(|shown| {
                    // A screen cannot yet know of a step that the server has only just made.
                    !matches!(truth.lock().path[..], [.., (left, _), (_, at)] if left == shown && at.elapsed() < lag)
                })
            };
            if matches!(look(screen, real)[1], '░' | '▒') && is_in_the_clear() {
                tally.lock().false_dodges += 1;
            }
            fits(screen)
        };
        self.screen.watch(most, check).await
    }
}
