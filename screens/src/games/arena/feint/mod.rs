//! The feint duel's screen: the picks, then the yard over what each move does against each.

mod bout;
mod fight;
mod picks;
mod sheet;
mod table;
#[cfg(test)]
mod tests;
mod trail;
mod words;

use tiltyard_protocol::arena::feint::{Command, Entity, Event, Move, Phase, Status};
use tiltyard_protocol::{Direction, Seat, SeatOutcome, TICK_RATE};

pub(crate) use self::bout::Bout;
pub(crate) use self::words::{move_keys, name};
use super::backdrop::CASTLE_YARD;
use super::boons::BoonsPage;
use super::yard;
use crate::games::{Control, Scene, Screen};
use crate::ui::keys::{Binding, Key, next_place, steering};
use crate::ui::look::prelude::*;

/// The clock turns red for the last of a turn.
const HURRY_TICKS: u32 = 5 * TICK_RATE;

#[derive(Clone, Default, PartialEq)]
pub(super) struct FeintScreen {
    /// The place in the armory of the loadout that is marked, once the player has moved it.
    marked: Option<usize>,
    /// The view does not tell even its own seat what it chose, and in which turn. If two different
    /// moves were sent, either may be the one that is in.
    played: Option<(u32, Option<Move>)>,
    reading: BoonsPage,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Browse(Direction),
    Pick,
    Play(Move),
    Read(BoonsPage),
}

type Duel<'a> = Scene<'a, FeintScreen>;

impl<'a> Duel<'a> {
    fn duelist(&self, seat: Seat) -> Option<&'a Entity> {
        self.entities.iter().find(|duelist| duelist.seat == seat)
    }

    fn choices(&self, seat: Seat) -> &'a [Command] {
        self.status.choices.get(seat.index()).map_or(&[], Vec::as_slice)
    }

    fn may_send(&self, command: Command) -> bool {
        self.seat.is_some_and(|seat| self.choices(seat).contains(&command))
    }

    /// A champion's own name. The transcript has its player's.
    fn title<'b>(&'b self, duelist: &'b Entity) -> &'b str {
        duelist.sheet.as_ref().map_or(self.name(duelist.seat), |sheet| &sheet.name)
    }

    fn clock_face(&self) -> Span<'static> {
        let is_late = self.clock.is_within(HURRY_TICKS, self.status.deadline);
        let style = if is_late { palette::BAD.bold() } else { palette::PLAIN };
        Span::styled(self.clock.countdown(self.status.deadline), style)
    }
}

impl Screen for FeintScreen {
    type Entity = Entity;
    type Status = Status;
    type Event = Event;
    type Command = Command;
    type Action = Action;

    const SUSPENSE: u32 = yard::LANDS;

    fn keys(&self, duel: &Duel) -> Vec<Binding<Control<Action>>> {
        let Some(own) = duel.seat.and_then(|seat| duel.duelist(seat)) else {
            let browse = steering("choose", |way| Control::Do(Action::Browse(way)));
            let pick = Binding::new(Key::Enter, "confirm", Control::Do(Action::Pick));
            return browse
                .into_iter()
                .chain([pick])
                .filter(|_| Self::awaits_viewer(duel))
                .collect();
        };
        let moves = move_keys(own).filter(|_| !self.reading.is_open());
        let moves = moves.map(|row| row.map(|it| Control::Do(Action::Play(it))));
        let read = self.reading.key(&Vec::from_iter(duel.entities));
        moves.chain(read.map(|row| row.map(|it| Control::Do(Action::Read(it))))).collect()
    }

    fn act(&mut self, action: Action, duel: &Duel) -> Option<Command> {
        match action {
            Action::Browse(way) => {
                self.marked = Some(next_place(self.marked(duel), way, duel.status.armory.len()));
                None
            }
            Action::Pick => {
                Some(Command::Choose(duel.status.armory.get(self.marked(duel))?.loadout))
            }
            Action::Read(reading) => {
                self.reading = reading;
                None
            }
            Action::Play(chosen) if !duel.may_send(Command::play(chosen)) => None,
            Action::Play(chosen) => {
                let turn = duel.status.turn;
                let is_sure = self.played.is_none_or(|it| it.0 != turn || it.1 == Some(chosen));
                self.played = Some((turn, is_sure.then_some(chosen)));
                Some(Command::play(chosen))
            }
        }
    }

    fn awaits_viewer(duel: &Duel) -> bool {
        duel.seat.is_some_and(|seat| !duel.choices(seat).is_empty())
    }

    fn draw(&self, duel: &Duel, area: Rect, buffer: &mut Buffer) {
        let status = duel.status;
        let (Some(left), Some(right)) = (duel.duelist(Seat(0)), duel.duelist(Seat(1))) else {
            return picks::draw(duel, self.marked(duel), area, buffer);
        };
        let is_in = status.phase == Phase::Battle && !Self::awaits_viewer(duel);
        let played = self.played.filter(|(turn, _)| is_in && *turn == status.turn);
        let turn = format!("Turn {} of {}", status.turn.max(1), status.turn_limit);
        let mut heading = Line::from(Span::styled(turn, palette::STRONG));
        if status.phase == Phase::Battle {
            heading.extend([" ".into(), duel.clock_face()]);
        }
        let revealed = duel.events.iter().rfind(|(_, event)| *event == Event::Revealed);
        let ghost = right.sheet.as_ref().filter(|it| it.ghost && status.history.is_empty());
        let ghost = ghost.and_then(|it| Some(format!("{}'s ghost", it.owner.as_ref()?)));
        let bout = Bout {
            clock: duel.clock,
            look: duel.look,
            seat: duel.seat,
            names: [left, right].map(|it| duel.title(it)),
            duelists: [left, right],
            backdrop: CASTLE_YARD,
            status,
            revealed_at: revealed.map(|(at, _)| *at),
            played: played.and_then(|(_, chosen)| chosen),
            heading,
            news: duel.log.last().map(String::as_str),
            advice: right.sheet.as_ref().and_then(|it| it.habit.as_deref()),
            caption: ghost.as_deref(),
        };
        bout.draw(area, buffer);
        self.reading.draw(&[left, right], area, buffer);
    }

    fn sum_up(seat: &SeatOutcome) -> String {
        let Some(class) = seat.characters.first() else { return "did not fight".to_owned() };
        let (won, turns) = (seat.figure("turns_won"), paint::count(seat.figure("turns"), "turn"));
        format!("{class}, {} health, won {won} of {turns}", seat.score)
    }
}

impl FeintScreen {
    fn marked(&self, duel: &Duel) -> usize {
        self.marked.unwrap_or_else(|| picks::first(&duel.status.armory))
    }
}
