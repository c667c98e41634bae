//! The maze's screen, alone or in a race: the map, the hero, the creatures and the messages.

mod creatures;
mod dark;
mod gamer;
mod heroes;
mod map;
#[cfg(test)]
mod tests;
mod view;

use tiltyard_protocol::maze::{
    Command, Difficulty, Entity, Event, Hand, HeroState, Phase, Status, listings,
};
use tiltyard_protocol::{Cell, Direction, Seat, SeatOutcome};

use self::view::MazeView;
use super::{
    Control, DailyGame, Ground, Group, Hooks, Mode, MoveState, Position, Scene, Screen, Variant,
};
use crate::ui::keys::{Binding, Key, steering};
use crate::ui::look::prelude::*;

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
        let standings_rows =
            if scene.players.len() > 1 { view.heroes.len().min(4).div_ceil(2) as u16 } else { 0 };
        let rows = Layout::vertical([Length(18), Length(standings_rows), Fill(1)]);
        let [top, standings, messages] = rows.areas(paint::centred(area, 80, 29));
        let [map, side] = Layout::horizontal([Length(38), Fill(1)]).areas(top);
        let [hero, list] = Layout::vertical([Length(5), Fill(1)]).areas(side);

        let pointed_out = view.pointed_out(self.picked);
        map::draw(&view, pointed_out, map, buffer);
        heroes::draw_panel(&view, hero, buffer);
        creatures::draw(&view, pointed_out, list, buffer);
        gamer::draw_prompt(&view, list, buffer);
        heroes::draw_standings(&view, standings, buffer);
        draw_messages(&view, scene.log, messages, buffer);
        paint::put_right(buffer, messages, 0, dark::what_is_heard(&view));
    }

    fn sum_up(seat: &SeatOutcome) -> String {
        let figure = |name| seat.details.get(name).and_then(|value| value.as_i64()).unwrap_or(0);
        let result = match seat.details.get("state").and_then(|state| state.as_str()) {
            Some("finished") => format!("{} pts", seat.score),
            Some("dead") => "died".to_owned(),
            _ => format!("met {}", figure("monsters_met")),
        };
        let [coins, health, steps] = ["coins", "health", "steps"].map(figure);
        let (coins, steps) = (paint::count(coins, "coin"), paint::count(steps, "step"));
        format!("{result}: {coins}, {health} health, {steps}")
    }
}

fn draw_messages(view: &MazeView, log: &[String], area: Rect, buffer: &mut Buffer) {
    let rule = Span::styled("─".repeat(area.width.into()), palette::FAINT);
    paint::put(buffer, area, 0, 0, rule);
    paint::put(buffer, area, 1, 0, headline(view));

    // Each line begins with its hero's name. A racer's own must not be pushed out by the others'.
    let racing = view.own().filter(|hero| hero.state == HeroState::Exploring);
    let prefix = racing.map(|hero| format!("{} ", view.name(hero.seat))).unwrap_or_default();
    // A line about Ada Lee is not about Ada.
    let prefixes = view.heroes.iter().map(|hero| format!("{} ", view.name(hero.seat)));
    let longer: Vec<_> =
        prefixes.filter(|other| racing.is_some() && other.len() > prefix.len()).collect();
    let is_own = |line: &&String| {
        line.starts_with(&prefix) && !longer.iter().any(|other| line.starts_with(other))
    };
    let lines: Vec<_> = log.iter().filter(is_own).collect();
    if lines.is_empty() && racing.is_some() {
        let goal = "Step onto every monster (M) and live. Goblins (G) bring coins and health.";
        paint::put(buffer, area, 2, 1, goal);
        if view.status.difficulty == Difficulty::Dark {
            let peril = "Stalkers hunt you unseen. 3! means that one is 3 steps off on that side.";
            paint::put(buffer, area, 2, 2, Span::styled(peril, palette::BAD));
            let advice = "Run from a stalker. Follow the sound of a monster, to find it.";
            paint::put(buffer, area, 2, 3, advice);
        }
    }
    let first_shown = lines.len().saturating_sub(area.height.saturating_sub(1).into());
    for (row, (place, line)) in (1..).zip(lines.iter().enumerate().skip(first_shown)) {
        let style = if place + 1 == lines.len() { palette::STRONG } else { palette::PLAIN };
        paint::put(buffer, area, 2, row, Span::styled(paint::fit(line, 78), style));
    }
}

fn headline(view: &MazeView) -> Span<'static> {
    let left = || view.clock.countdown(view.status.deadline);
    let (words, style) = match (view.status.phase, view.own().map(|hero| hero.state)) {
        (Phase::Explore, _) if !view.clock.has_reached(view.status.starts_at) => {
            let seconds = view.clock.seconds_until(view.status.starts_at);
            (format!("The race starts in {seconds}"), palette::GOLD)
        }
        (Phase::LastCall, Some(HeroState::Finished)) => {
            (format!("You are through, and may leave. The others have {}", left()), palette::GOOD)
        }
        (Phase::LastCall, _) => (format!("A racer has finished! {} left", left()), palette::BAD),
        (Phase::Explore, Some(HeroState::Dead)) => {
            ("You are dead. The others race on".to_owned(), palette::BAD)
        }
        (Phase::Explore, _) => (format!("{} left", left()), palette::PLAIN),
        _ => ("The run is over".to_owned(), palette::PLAIN),
    };
    Span::styled(format!(" {words} "), style.bold().not_dim())
}
