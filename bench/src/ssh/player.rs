//! Plays by looking at the screen and pressing keys, and times each step until it shows.

use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;
use tiltyard_games::Dice;
use tokio::time::Instant;

use crate::screen::Screen;

/// A step that has not shown by now never will.
const TIMEOUT: Duration = Duration::from_secs(2);
/// From a step's showing until the rules would not hold back the next, for a Fighter in chain.
const STEP: Duration = Duration::from_millis(200);
/// Each with its way on a duel's screen, and a hero's arrow.
const STEPS: [(char, (i16, i16), char); 4] =
    [('w', (0, -1), '▲'), ('a', (-3, 0), '◄'), ('s', (0, 1), '▼'), ('d', (3, 0), '►')];
const SIEGE_ORDERS: &[u8] = b"zxcioptyuvbnjkl789rh1    ";

#[derive(Clone, Copy, Debug)]
pub(super) enum Game {
    Duel,
    Siege,
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) keys: u64,
    pub(super) bytes: usize,
    /// In milliseconds, and infinite for a step that never showed.
    pub(super) latencies: Vec<f64>,
}

pub(super) struct Player<'a> {
    pub(super) screen: Screen,
    pub(super) dice: Dice,
    pub(super) tally: &'a Mutex<Tally>,
}

impl Player<'_> {
    /// Takes a quick match, and then a rematch after each. It returns only if it fails.
    pub(super) async fn play(mut self, game: Game) -> Result<()> {
        let (choice, is_fighting): (_, fn(&Screen) -> bool) = match game {
            Game::Duel => ('1', is_duelling),
            Game::Siege => ('3', is_besieging),
        };
        self.press(choice).await?;
        self.press('m').await?;
        loop {
            match game {
                _ if !is_fighting(&self.screen) => self.get_ready().await?,
                Game::Duel => self.duel().await?,
                Game::Siege => self.besiege().await?,
            }
        }
    }

    async fn get_ready(&mut self) -> Result<()> {
        let text = self.screen.text();
        let hero = if self.dice.chance(50) { '1' } else { '2' };
        let answers = [("rematch", 'r'), ("to fight as", '\r'), ("choose your hero", hero)];
        if let Some((_, key)) = answers.into_iter().find(|(prompt, _)| text.contains(prompt)) {
            self.press(key).await?;
        }
        self.pause(2 * STEP).await
    }

    async fn duel(&mut self) -> Result<()> {
        let Some([own, rival]) = duelists(&self.screen) else { return self.blunder().await };
        let apart = |(x, y): (i16, i16)| ((x - rival.0).abs() / 3, (y - rival.1).abs());
        let steps_apart = |cell| apart(cell).0 + apart(cell).1;
        let mut steps = STEPS.map(|(key, (x, y), _)| (key, (own.0 + x, own.1 + y)));
        self.dice.shuffle(&mut steps);
        let closing = i16::from(self.dice.chance(70));
        // Only to ground that the rival cannot take first.
        let open = steps.into_iter().filter(|(_, to)| {
            // A duelist's head, `O`, is drawn on the cell above it, which may be a pillar's or the wall.
            to.1 >= 4
                && self.screen.at((to.0 - 1, to.1)) != '▓'
                && matches!(self.screen.at(*to), '·' | '^' | '░' | '▒' | 'O')
                && steps_apart(*to) >= 2
        });
        let in_reach = matches!(apart(own), (0..=1, 0..=1));
        match open.min_by_key(|(_, to)| closing * steps_apart(*to)) {
            Some((key, to)) if !(in_reach && self.dice.chance(30)) => {
                self.time(key, |screen| screen.at(to) == 'F', is_duelling).await?;
                self.pause(STEP).await
            }
            _ => {
                // A miss roots for 2 s, and a player presses on regardless.
                self.press(' ').await?;
                for _ in 0..7 {
                    self.blunder().await?;
                }
                self.pause(STEP).await
            }
        }
    }

    /// A step that the rules may hold back or block, and so is not timed.
    async fn blunder(&mut self) -> Result<()> {
        self.pause(STEP).await?;
        let (key, ..) = STEPS[self.dice.below(4) as usize];
        self.press(key).await?;
        self.screen.wait(STEP / 2).await
    }

    /// Even a blocked step turns the hero, whose badge is under the map.
    async fn besiege(&mut self) -> Result<()> {
        let faces = |screen: &Screen, arrow| [1, 2].iter().any(|x| screen.at((*x, 20)) == arrow);
        let lives = |screen: &Screen| STEPS.iter().any(|(.., arrow)| faces(screen, *arrow));
        let (key, _, arrow) = STEPS[self.dice.below(4) as usize];
        if lives(&self.screen) && !faces(&self.screen, arrow) {
            let stands = |screen: &Screen| is_besieging(screen) && lives(screen);
            self.time(key, |screen| faces(screen, arrow), stands).await?;
        } else {
            let order = SIEGE_ORDERS[self.dice.below(SIEGE_ORDERS.len() as u32) as usize];
            self.press(order.into()).await?;
        }
        self.pause(STEP).await
    }

    /// A key is void if the round ends, or the hero falls, before it shows.
    async fn time(
        &mut self,
        key: char,
        shows: impl Fn(&Screen) -> bool,
        stands: impl Fn(&Screen) -> bool,
    ) -> Result<()> {
        let start = Instant::now();
        self.press(key).await?;
        self.screen.watch(TIMEOUT, |screen| shows(screen) || !stands(screen)).await?;
        if shows(&self.screen) {
            self.tally.lock().latencies.push(start.elapsed().as_secs_f64() * 1000.0);
        } else if stands(&self.screen) {
            self.tally.lock().latencies.push(f64::INFINITY);
        }
        Ok(())
    }

    async fn press(&mut self, key: char) -> Result<()> {
        self.tally.lock().keys += 1;
        self.screen.press(key).await
    }

    /// And up to a tick more, so that keys come at every moment of a tick.
    async fn pause(&mut self, least: Duration) -> Result<()> {
        self.screen.wait(least + Duration::from_micros(self.dice.below(50_000).into())).await?;
        self.tally.lock().bytes += self.screen.take_bytes();
        Ok(())
    }
}

/// By the clock, which shows only while keys have an effect.
fn is_duelling(screen: &Screen) -> bool {
    let clock: String = (35..45).map(|x| screen.at((x, 1))).collect();
    clock.contains("fire") || clock.contains("ends")
}

fn is_besieging(screen: &Screen) -> bool {
    screen.row(0).contains("destroyed  ")
}

/// Where this player and its rival stand, unless a threat has hidden the brackets of both.
fn duelists(screen: &Screen) -> Option<[(i16, i16); 2]> {
    let cells = (4..17).flat_map(|y| (9..70).step_by(3).map(move |x| (x, y)));
    let mut tokens =
        cells.filter(|(x, y)| screen.at((*x, *y)) == 'F' && screen.at((x + 1, *y)) != 'I');
    let mut pair = [tokens.next()?, tokens.next()?];
    let brackets = pair.map(|(x, y)| screen.at((x - 1, y)));
    let is_first_seat = screen.row(0).find("(you)")? < 40;
    if (brackets[0] == '[' || brackets[1] == '(') != is_first_seat {
        pair.reverse();
    }
    (brackets != ['!'; 2]).then_some(pair)
}
