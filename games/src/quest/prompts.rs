//! What the hero is asked between duels, and the ways on as offers.

use tiltyard_protocol::Cell;
use tiltyard_protocol::quest::{Command, Offer, Prompt, StopKind, Way};

use super::fight::title;
use super::figures::LEVELS;
use super::floor::Stop;
use super::run::{Run, Stage};

impl Run {
    pub(super) fn prompt(&self) -> Prompt {
        match (&self.stage, &self.fight) {
            (Stage::Meeting(meeting), _) => meeting.prompt.clone(),
            (_, Some(fight)) => Prompt {
                title: fight.sheet.name.clone(),
                text: fight.advice(&self.beaten()),
                picture: None,
            },
            _ => {
                let text = match self.hero.light {
                    0 => "Your torch is out, and each step costs 1 health.",
                    _ if usize::from(self.floor.number) == LEVELS.len()
                        || !self.hero.terms().rests =>
                    {
                        "Each step burns 1 light. After the last, a step costs 1 health."
                    }
                    _ => {
                        "A step burns 1 light. At the stairs, each 2 left give 1 health, or a coin."
                    }
                };
                let title = format!("Floor {}: {}", self.floor.number, self.level().title);
                Prompt { title, text: text.into(), picture: None }
            }
        }
    }

    fn beaten(&self) -> Vec<&'static str> {
        self.bouts.iter().filter_map(|bout| Some(bout.foe?.id)).collect()
    }

    pub(super) fn ways(&self) -> Vec<Offer> {
        let onward = self.floor.steps_to_boss();
        let offer = |(stop, path): (Stop, Vec<Cell>)| {
            let (name, text) = match stop.kind {
                StopKind::Monster => ("", "A duel, for a boon and coins."),
                StopKind::Fierce => ("", "A hard duel, for a rare boon."),
                StopKind::Boss => ("", "The boss, who guards the way on."),
                StopKind::Ghost => ("A ghost", "Look it over, and fight it or not."),
                StopKind::Trader => {
                    ("Goblin trader", "Sells boons from 30 coins, and cheese for 10.")
                }
                StopKind::Healer => ("Goblin healer", "Heals a little, and more for 20 coins."),
                StopKind::Gambler => ("Goblin gambler", "Bets for coins, or for a rare boon."),
                StopKind::Chest => ("A chest", "Coins, bread or lamp oil."),
            };
            let toll = (path.len() as i32 - self.hero.light).max(0);
            Offer {
                command: Command::Go { to: stop.id },
                title: stop.foe.map_or(name.into(), |foe| title(foe, stop.kind).into()),
                text: text.into(),
                picture: format!("{}.small", stop.figure()).into(),
                note: stop
                    .foe
                    .filter(|foe| self.beaten().contains(&foe.id))
                    .map(|_| "habit known".into()),
                rare: matches!(stop.kind, StopKind::Fierce | StopKind::Ghost),
                price: None,
                way: Some(Way { path, toll, onward: onward(stop.cell) }),
            }
        };
        self.floor.ways().into_iter().map(offer).collect()
    }
}
