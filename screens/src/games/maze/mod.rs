//! The maze's screen, alone or in a race: the map, the hero, the creatures and the messages.

mod creatures;
mod dark;
pub(super) mod floor;
mod gamer;
mod heroes;
mod map;
mod messages;
#[cfg(test)]
mod tests;
mod view;

use tiltyard_protocol::maze::{Command, Entity, Event, Hand, HeroState, Phase, Status, listings};
use tiltyard_protocol::{Cell, Direction, Seat, SeatOutcome};

use self::view::MazeView;
use super::art::Grid;
use super::{
    Control, DailyGame, Ground, Group, Hooks, Mode, MoveState, Position, Scene, Screen, Variant,
};
use crate::ui::keys::{Binding, Key, steering};
use crate::ui::look::prelude::*;

const SIDE_COLUMNS: u16 = 42;

#[derive(Clone, Default, PartialEq)]
pub(super) struct MazeScreen {
    /// The place in the list of the creature to point out. Without one, the nearest is.
    picked: Option<usize>,
}

pub(super) const GROUP: Group = Group {
    game: listings::SOLO.game,
    key: '4',
    title: "Maze",
    motto: "Get out alive",
    colour: palette::GOOD,
    emblem: [
        "####..##########",
        "#..........#...#",
        "#..######..#...#",
        "#..#.......#...#",
        "#..#..++.......#",
        "#..#..++..###..#",
        "#..#........#...",
        "################",
    ],
};

pub(super) const SOLO: Mode = Mode::new::<MazeScreen>(&listings::SOLO).with(&WithDark);
pub(super) const RACE: Mode = Mode::new::<MazeScreen>(&listings::RACE);

pub(super) const DAILY: DailyGame = DailyGame {
    listing: &listings::SOLO,
    noun: "maze",
    blurb: "Everyone gets the same dark maze, and one try.",
};

struct WithDark;

impl Hooks for WithDark {
    fn variant(&self) -> Option<Variant> {
        Some(Variant {
            title: "Dark maze",
            blurb: "You see a few steps, and something hunts you. Listen.",
            option: "difficulty",
            value: "dark",
        })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Throw(Hand),
    PickNext,
}

impl Screen for MazeScreen {
    type Entity = Entity;
    type Status = Status;
    type Event = Event;
    type Command = Command;
    type Action = Action;

    fn keys(&self, scene: &Scene<Self>) -> Vec<Binding<Control<Action>>> {
        let view = MazeView::of(scene);
        match view.own().filter(|hero| hero.state == HeroState::Exploring) {
            Some(hero) if hero.playing => Vec::from(gamer::HANDS.map(|(key, hand)| {
                Binding::new(key, hand.to_string(), Control::Ability(Action::Throw(hand)))
            })),
            Some(_) => {
                let pick = Binding::new(Key::Tab, "find a creature", Control::Do(Action::PickNext));
                steering("walk", Control::Walk).into_iter().chain([pick]).collect()
            }
            None => Vec::new(),
        }
    }

    fn act(&mut self, action: Action, scene: &Scene<Self>) -> Option<Command> {
        match action {
            Action::Throw(hand) => Some(Command::throw(hand)),
            Action::PickNext => {
                let view = MazeView::of(scene);
                let mut later = self.picked.map_or(0, |place| place + 1)..view.creatures.len();
                self.picked = later.find(|&place| !view.is_gone(view.creatures[place]));
                None
            }
        }
    }

    fn awaits_viewer(scene: &Scene<Self>) -> bool {
        scene.status.phase != Phase::Over && !Self::result_stands(scene)
    }

    fn move_state(scene: &Scene<Self>) -> Option<MoveState> {
        let started = scene.clock.has_reached(scene.status.starts_at);
        let own = MazeView::of(scene).own();
        let hero = own.filter(|h| started && h.state == HeroState::Exploring && !h.playing)?;
        Some(MoveState {
            keeps_taps: true,
            ..MoveState::new(hero.cell, None, scene.status.step_ticks)
        })
    }

    fn ground(scene: &Scene<Self>, cell: Cell) -> Ground {
        let view = MazeView::of(scene);
        let borders_the_dark =
            Direction::ALL.iter().any(|&way| scene.terrain_at(cell.step(way)) == Some('?'));
        let is_last =
            view.own().is_some_and(|own| view.monsters_met(own) + 1 == view.monster_count());
        let halts =
            view.creatures.iter().filter(|it| it.cell == cell && !view.is_gone(it)).any(|it| {
                it.ability.chance.is_none() || is_last && it.kind.is_monster() && !view.is_met(it)
            });
        match scene.terrain_at(cell) {
            None | Some('#') => Ground::Barred,
            _ if halts || borders_the_dark => Ground::Uncertain,
            _ => Ground::Open,
        }
    }

    fn place(entity: &mut Entity, seat: Seat, position: Position) {
        if let Entity::Hero(hero) = entity
            && hero.seat == seat
        {
            hero.cell = position.cell;
        }
    }

    fn result_stands(scene: &Scene<Self>) -> bool {
        MazeView::of(scene).own().is_some_and(|hero| hero.state != HeroState::Exploring)
    }

    fn draw(&self, scene: &Scene<Self>, area: Rect, buffer: &mut Buffer) {
        use Constraint::{Fill, Length};
        let view = MazeView::of(scene);
        let width = area.width - map::MARGIN - SIDE_COLUMNS;
        let room = Rect { x: area.x + map::MARGIN, width, ..paint::below(area, 1) };
        let mut grid = Grid::fit(scene.terrain, room, scene.look);
        let racers = if scene.players.len() > 1 { view.heroes.len().min(4) as u16 } else { 0 };
        let rest = Rect { x: room.x + grid.area.width + 1, ..area }.intersection(area);
        let [hero, list, portrait, standings, messages] = if grid.size.1 >= 4 {
            // A large map takes the whole height, and all else goes beside it.
            grid.area.x = room.x;
            let portrait = if area.height >= 42 { 10 } else { 0 };
            let rows = [Length(5), Length(13), Length(portrait), Length(racers), Fill(1)];
            Layout::vertical(rows).areas(rest)
        } else {
            (grid.area.x, grid.area.y) = (room.x, room.y);
            let rows = [Length(5), Length(13), Length(0), Length(racers.div_ceil(2)), Fill(1)];
            let [hero, list, portrait, standings, messages] = Layout::vertical(rows).areas(area);
            let [hero, list] = [hero, list].map(|it| it.intersection(rest));
            [hero, list, portrait, standings, messages]
        };

        let pointed_out = view.pointed_out(self.picked);
        map::draw(&view, pointed_out, grid, buffer);
        heroes::draw_panel(&view, hero, buffer);
        creatures::draw(&view, pointed_out, list, buffer);
        creatures::draw_portrait(&view, pointed_out, portrait, buffer);
        gamer::draw_prompt(&view, Rect { height: list.height + portrait.height, ..list }, buffer);
        heroes::draw_standings(&view, standings, buffer);
        messages::draw(&view, messages, buffer);
    }

    fn sum_up(seat: &SeatOutcome) -> String {
        let result = match seat.details.get("state").and_then(|state| state.as_str()) {
            Some("finished") => format!("{} pts", seat.score),
            Some("dead") => "died".to_owned(),
            _ => format!("met {}", seat.figure("monsters_met")),
        };
        let [coins, health, steps] = ["coins", "health", "steps"].map(|name| seat.figure(name));
        let (coins, steps) = (paint::count(coins, "coin"), paint::count(steps, "step"));
        format!("{result}: {coins}, {health} health, {steps}")
    }
}
