//! The quest: a run's screen, and the pages that begin and end one.

mod duel;
mod dungeon;
mod ending;
mod header;
mod map;
mod offers;
mod recruit;
mod route;
mod run;
#[cfg(test)]
mod tests;

use tiltyard_protocol::quest::{Command, Details, Entity, Event, Phase, Status, listings};
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{Outcome, SeatOutcome, Tick};

use self::run::Run;
use super::arena::boons::BoonsPage;
use super::arena::feint::move_keys;
use super::arena::{champions, yard};
use super::{Control, Group, Hooks, Mode, Scene, Screen, Suggestion};
use crate::ui::keys::{next_place, steering};
use crate::ui::prelude::*;

pub(super) const GROUP: Group = Group {
    game: listings::SOLO.game,
    key: '2',
    title: "Quest",
    motto: "Become a legend",
    colour: palette::MAGIC,
    emblem: [
        "....########....",
        "..############..",
        "..##...##...##..",
        "..##.+.##.+.##..",
        "..#####..#####..",
        "....########....",
        "....#.#..#.#....",
        "....########....",
    ],
};

pub(super) const SOLO: Mode = Mode::new::<QuestScreen>(&listings::SOLO).with(&QuestHooks);

struct QuestHooks;

impl Hooks for QuestHooks {
    fn ways(&self, _: Vec<Offer>) -> Vec<Offer> {
        vec![offer(Key::Enter, "Set out", recruit::open)]
    }

    fn asks_option(&self) -> bool {
        true
    }

    fn next(&self, _: &Snapshot, _: bool) -> Option<Suggestion> {
        let text = "See your champion, the hero of your best run, and ghosts to fight.";
        Some(Suggestion::new("your champion", text.into(), champions::open_own))
    }

    fn draw_result(
        &self,
        state: &Snapshot,
        outcome: &Outcome,
        counts: bool,
        look: &Look,
        area: Rect,
        buffer: &mut Buffer,
    ) -> bool {
        ending::draw(state, outcome, counts, look, area, buffer).is_some()
    }
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct QuestScreen {
    /// When the question was put, and the place of the offer that is marked for it.
    marked: Option<(Tick, usize)>,
    reading: BoonsPage,
}

#[derive(Clone)]
pub(super) enum Action {
    Mark(usize),
    Send(Command),
    Read(BoonsPage),
}

impl QuestScreen {
    /// Until the player moves it, the mark is on the first offer within reach.
    fn marked(&self, status: &Status) -> usize {
        let moved = self.marked.filter(|(since, _)| *since == status.since).map(|(_, place)| place);
        let first = status.offers.iter().position(|it| status.choices[0].contains(&it.command));
        moved.or(first).unwrap_or(0)
    }

    /// A digit only marks, so that one pressed once too often after a duel takes nothing.
    fn offer_keys(&self, status: &Status) -> Vec<Binding<Action>> {
        let (marked, count) = (self.marked(status), status.offers.len());
        let Some(offer) = status.offers.get(marked) else { return Vec::new() };
        let [letters, arrows] =
            steering("choose", |way| Action::Mark(next_place(marked, way, count)));
        let digits = Binding::group(('1'..='9').zip((0..count).map(Action::Mark)), "choose");
        let verb = if status.phase == Phase::Route { "go" } else { "take" };
        let take = Binding::new(Key::Enter, verb, Action::Send(offer.command.clone()));
        vec![take, Binding { hinted: true, ..arrows }, letters.unhinted(), digits.unhinted()]
    }
}

impl Screen for QuestScreen {
    type Entity = Entity;
    type Status = Status;
    type Event = Event;
    type Command = Command;
    type Action = Action;

    const SUSPENSE: u32 = yard::LANDS;

    fn keys(&self, scene: &Scene<Self>) -> Vec<Binding<Control<Action>>> {
        let Some(run) = Run::of(scene) else { return Vec::new() };
        let mut rows = match scene.status.phase {
            _ if self.reading.is_open() => Vec::new(),
            Phase::Battle | Phase::Reveal => {
                let play = |row: Binding<_>| row.map(|it| Action::Send(Command::play(it)));
                move_keys(run.hero).map(play).collect()
            }
            _ => self.offer_keys(scene.status),
        };
        rows.extend(self.reading.key(&run.duelists()).map(|row| row.map(Action::Read)));
        rows.into_iter().map(|row| row.map(Control::Do)).collect()
    }

    fn act(&mut self, action: Action, scene: &Scene<Self>) -> Option<Command> {
        match action {
            Action::Mark(place) => self.marked = Some((scene.status.since, place)),
            Action::Read(reading) => self.reading = reading,
            Action::Send(command) if scene.status.choices[0].contains(&command) => {
                self.marked = Some((scene.status.since, self.marked(scene.status)));
                return Some(command);
            }
            Action::Send(_) => {}
        }
        None
    }

    fn awaits_viewer(scene: &Scene<Self>) -> bool {
        !scene.status.choices[0].is_empty()
    }

    fn draw(&self, scene: &Scene<Self>, area: Rect, buffer: &mut Buffer) {
        let Some(run) = Run::of(scene) else { return };
        // A spectator cannot know what the player has marked.
        let marked = scene.seat.map(|_| self.marked(scene.status));
        let body = paint::below(area, 1);
        let opponent = run.foe.filter(|_| scene.status.phase != Phase::Offer);
        header::draw(&run, opponent.is_none(), area, buffer);
        match opponent {
            Some(foe) => duel::draw(&run, foe, body, buffer),
            None if scene.status.phase == Phase::Offer => offers::draw(&run, marked, body, buffer),
            None => route::draw(&run, marked, body, buffer),
        }
        self.reading.draw(&run.duelists(), body, buffer);
    }

    fn sum_up(seat: &SeatOutcome) -> String {
        let Details { floor, wins, .. } = ending::details(seat);
        format!("{} pts: floor {floor}, {} won", seat.score, paint::count(wins, "duel"))
    }
}
