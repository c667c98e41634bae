//! The classic duel's screen: the two characters in the yard, over their sheets and the log.

mod actions;
mod field;
mod menu;
mod sheet;
#[cfg(test)]
mod tests;

use tiltyard_protocol::arena::classic::{Command, Entity, Event, EventKind, Phase, Status};
use tiltyard_protocol::{Seat, SeatOutcome, TICK_RATE};

use self::actions::Action;
use super::yard;
use crate::games::{Control, Scene, Screen};
use crate::ui::keys::Binding;
use crate::ui::look::prelude::*;

/// The clock turns red for the last of a turn.
const HURRY_TICKS: u32 = 10 * TICK_RATE;

#[derive(Clone, Default, PartialEq)]
pub(super) struct ClassicScreen {
    /// The next spell goes to the target that it is not meant for.
    aim_swapped: bool,
    /// A class has been asked for, though the view may not show it yet.
    chose: bool,
}

type Duel<'a> = Scene<'a, ClassicScreen>;

impl Duel<'_> {
    fn character(&self, seat: Seat) -> Option<&Entity> {
        self.entities.iter().find(|character| character.seat == seat)
    }

    fn own(&self) -> Option<&Entity> {
        self.character(self.seat?)
    }

    fn may_act(&self) -> bool {
        match self.status.phase {
            Phase::Prepare => self.seat.is_some() && !self.own().is_some_and(|own| own.ready),
            _ => self.seat.is_some() && self.status.turn == self.seat,
        }
    }
}

impl Screen for ClassicScreen {
    type Entity = Entity;
    type Status = Status;
    type Event = Event;
    type Command = Command;
    type Action = Action;

    const SUSPENSE: u32 = yard::LANDS - field::HEAD_START;

    fn keys(&self, duel: &Duel) -> Vec<Binding<Control<Action>>> {
        actions::keys(duel).into_iter().map(|row| row.map(Control::Do)).collect()
    }

    fn act(&mut self, action: Action, duel: &Duel) -> Option<Command> {
        match action {
            Action::SwapAim => {
                self.aim_swapped ^= true;
                None
            }
            _ if !duel.may_act() => None,
            // The Enter that started the match must not send a newcomer in with no class or weapon.
            Action::Send(Command::Ready) if !self.chose && duel.own().is_none() => None,
            Action::Send(command) => {
                self.chose |= matches!(command, Command::Choose { .. });
                Some(command)
            }
            Action::Cast(spell) => {
                let at_self = spell.heals != std::mem::take(&mut self.aim_swapped);
                let seat = duel.seat?;
                Some(Command::cast(spell.spell, if at_self { seat } else { seat.other() }))
            }
        }
    }

    fn awaits_viewer(duel: &Duel) -> bool {
        duel.may_act()
    }

    fn draw(&self, duel: &Duel, area: Rect, buffer: &mut Buffer) {
        use Constraint::{Fill, Length};
        // The log goes beside the sheets if there is room, and under them if not.
        let is_wide = area.width >= 140;
        let log_rows = if is_wide { 0 } else { (area.height.saturating_sub(19) / 2).min(6) };
        let [yard, desk, under] =
            Layout::vertical([Fill(1), Length(9), Length(log_rows)]).areas(area);
        let [desk, beside] = Layout::horizontal([Length(80), Fill(1)]).areas(match is_wide {
            true => desk,
            false => paint::centred(desk, 80, desk.height),
        });
        let [panels, rack] = Layout::vertical([Fill(1), Length(2)]).areas(desk);
        let [left, middle, right] =
            Layout::horizontal([Length(26), Fill(1), Length(26)]).areas(panels);
        let log = match is_wide {
            true => paint::padded_panel(buffer, beside, "Battle log"),
            false => paint::centred(under, 78, under.height),
        };
        field::draw(duel, yard, buffer);
        paint::put_centred(buffer, yard, 0, banner(duel));
        sheet::draw(duel, Seat(0), left, buffer);
        sheet::draw(duel, Seat(1), right, buffer);
        menu::draw_menu(duel, self.aim_swapped, middle, buffer);
        menu::draw_rack(duel, rack, buffer);
        draw_log(duel, log, buffer);
    }

    fn sum_up(seat: &SeatOutcome) -> String {
        let Some(class) = seat.characters.first() else {
            return "chose no class".to_owned();
        };
        format!(
            "{class}, {} health, dealt {} damage",
            seat.figure("health"),
            seat.figure("damage_dealt")
        )
    }
}

fn banner(duel: &Duel) -> Line<'static> {
    let words = match (duel.status.phase, duel.status.turn) {
        (Phase::Prepare, _) => Span::styled("Prepare to fight", palette::STRONG),
        (_, Some(_)) if duel.may_act() => {
            Span::styled(" Your turn ", palette::GOLD.patch(palette::SELECTED).bold())
        }
        (_, Some(seat)) => {
            Span::styled(format!("{}'s turn", paint::fit(duel.name(seat), 16)), palette::seat(seat))
        }
        (_, None) => return Line::styled("The duel is over", palette::STRONG),
    };
    let (clock, deadline) = (duel.clock, duel.status.deadline);
    let urgency =
        if clock.is_within(HURRY_TICKS, deadline) { palette::BAD.bold() } else { palette::PLAIN };
    Line::from_iter([words, " ".into(), Span::styled(clock.countdown(deadline), urgency)])
}

fn draw_log(duel: &Duel, area: Rect, buffer: &mut Buffer) {
    let last_tick = duel.events.last().map(|(at, _)| *at);
    let latest = duel.events.iter().filter(|(at, _)| Some(*at) == last_tick);
    let latest_lines = latest.filter(|(_, event)| event.kind != EventKind::Began).count();
    let first_shown = duel.log.len().saturating_sub(area.height.into());
    for (row, (place, line)) in (0..).zip(duel.log.iter().enumerate().skip(first_shown)) {
        let is_latest = place + latest_lines >= duel.log.len();
        let style = if is_latest { palette::STRONG } else { palette::PLAIN };
        // An unknown spell's name is any text that its caster likes, which no mute would reach.
        let is_unknown =
            duel.log.get(place + 1).is_some_and(|next| next.starts_with("Unknown spell name."));
        let line = match line.split_once(" casts ").filter(|_| is_unknown) {
            Some((caster, _)) => &format!("{caster} casts a spell that nobody knows"),
            None => line,
        };
        paint::put(buffer, area, 0, row, Span::styled(paint::fit(line, area.width.into()), style));
    }
}
