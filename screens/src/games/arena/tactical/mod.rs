//! The tactical duel: a pick screen, then the fight.

mod banner;
mod coach;
mod field;
mod header;
mod moves;
mod painted;
mod picker;
mod stance;
#[cfg(test)]
mod tests;
mod tiles;
mod written;

use tiltyard_protocol::arena::Class;
use tiltyard_protocol::arena::tactical::{
    Character, Command, Details, Entity, Event, Phase, Side, Status,
};
use tiltyard_protocol::{Cell, Direction, Seat, SeatOutcome, TICK_RATE};

use self::picker::Picker;
use crate::games::{Control, Ground, MoveState, Position, Screen};
use crate::ui::keys::{self, Binding, Key};
use crate::ui::look::prelude::*;

type Scene<'a> = crate::games::Scene<'a, TacticalScreen>;

const SEATS: [Seat; 2] = [Seat(0), Seat(1)];
const HEADER_ROWS: u16 = 3;
const COACH_ROWS: u16 = 4;
const LOG_ROWS: u16 = 2;

#[derive(Clone, Default, PartialEq)]
pub(super) struct TacticalScreen {
    picker: Picker,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Browse(Direction),
    Confirm,
    Order(Command),
}

impl Screen for TacticalScreen {
    type Entity = Entity;
    type Status = Status;
    type Event = Event;
    type Command = Command;
    type Action = Action;

    fn keys(&self, scene: &Scene) -> Vec<Binding<Control<Action>>> {
        if scene.status.phase == Phase::Choose {
            let browse = keys::steering("choose", |way| Control::Do(Action::Browse(way)));
            let confirm = Binding::new(Key::Enter, "confirm", Control::Do(Action::Confirm));
            return browse.into_iter().chain([confirm]).collect();
        }
        let orders = moves::of(scene).into_iter().map(|one| {
            Binding::new(one.key, one.name, Control::Ability(Action::Order(one.command))).unhinted()
        });
        keys::steering("move", Control::Walk).into_iter().chain(orders).collect()
    }

    fn act(&mut self, action: Action, scene: &Scene) -> Option<Command> {
        match action {
            Action::Browse(direction) => {
                self.picker.browse(direction, scene);
                None
            }
            Action::Confirm => self.picker.confirm(scene).map(Command::Choose),
            Action::Order(command) => {
                let offered = moves::of(scene).into_iter().find(|one| one.command == command)?;
                (offered.is_ready && scene.status.result.is_none()).then_some(command)
            }
        }
    }

    fn awaits_viewer(scene: &Scene) -> bool {
        match scene.status.phase {
            Phase::Choose => scene.seat.is_some_and(|seat| !scene.side(seat).picked),
            _ => scene.status.result.is_none(),
        }
    }

    fn move_state(scene: &Scene) -> Option<MoveState> {
        let is_on = scene.status.result.is_none() && scene.clock.has_reached(scene.status.deadline);
        let own = scene.character(scene.seat?).filter(|_| is_on)?;
        let move_state = MoveState::new(own.cell(), None, scene.side(own.seat).step_ticks);
        Some(MoveState { ready_at: Some(own.ready_at), abilities_block: true, ..move_state })
    }

    fn ground(scene: &Scene, cell: Cell) -> Ground {
        let seat = scene.seat.unwrap_or_default();
        let is_taken = scene.character(seat.other()).is_some_and(|rival| rival.cell() == cell);
        match scene.terrain_at(cell) {
            Some('.') if is_taken => Ground::Barred,
            Some('.') if tiles::threatens(scene, seat, cell) => Ground::Marked,
            Some('.') => Ground::Open,
            _ => Ground::Barred,
        }
    }

    fn place(entity: &mut Entity, seat: Seat, Position { cell, .. }: Position) {
        if let Entity::Fighter(character) | Entity::Wizard(character) = entity
            && character.seat == seat
        {
            (character.x, character.y) = (cell.x, cell.y);
        }
    }

    fn draw(&self, scene: &Scene, area: Rect, buffer: &mut Buffer) {
        header::draw(scene, area, buffer);
        let body = Rect { y: area.y + HEADER_ROWS, height: area.height - HEADER_ROWS, ..area };
        let lesson = scene.status.lesson;
        if scene.status.phase == Phase::Choose && scene.seat.is_some() && lesson.is_none() {
            return self.picker.draw(scene, body, buffer);
        }
        let foot = if lesson.is_some() { COACH_ROWS } else { LOG_ROWS };
        let rows = [Constraint::Fill(1), Constraint::Length(1), Constraint::Length(foot)];
        let [field, keys, foot] = Layout::vertical(rows).areas(body);
        let field = field::draw(scene, field, buffer);
        banner::draw(scene, field, buffer);
        if scene.status.result.is_none() {
            moves::draw(scene, keys, buffer);
        }
        if let Some(lesson) = lesson {
            return coach::draw(scene, lesson, paint::centred(foot, 80, COACH_ROWS), buffer);
        }
        for (age, line) in (0..LOG_ROWS).zip(scene.log.iter().rev()) {
            let style = if age == 0 { palette::PLAIN } else { palette::FAINT };
            let line = Span::styled(paint::fit(line, foot.width.into()), style);
            paint::put_centred(buffer, foot, age.into(), line);
        }
    }

    fn sum_up(seat: &SeatOutcome) -> String {
        let Details { rounds_won, damage_dealt, attacks, hits } =
            serde_json::from_value(seat.details.clone().into()).unwrap_or_default();
        let rounds = paint::count(rounds_won, "round");
        format!("{rounds}, {damage_dealt} damage, {hits} of {attacks} hit")
    }
}

impl Scene<'_> {
    fn side(&self, seat: Seat) -> Side {
        self.status.sides.get(seat.index()).copied().unwrap_or_default()
    }

    fn character(&self, seat: Seat) -> Option<&Character> {
        self.entities.iter().filter_map(Entity::character).find(|found| found.seat == seat)
    }

    /// A duelist's torso in characters. The brackets tell the seats apart where colour cannot.
    fn token(&self, seat: Seat) -> [&'static str; 3] {
        let letter = if self.side(seat).loadout.class == Class::Wizard { "W" } else { "F" };
        if seat == Seat(0) { ["[", letter, "]"] } else { ["(", letter, ")"] }
    }
}

/// Ticks as seconds, such as `0.45 s`.
fn seconds(ticks: u32) -> String {
    format!("{} s", f64::from(ticks) / f64::from(TICK_RATE))
}
