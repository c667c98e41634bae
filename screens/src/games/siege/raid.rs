//! A raid is drawn and played as any siege is. Only its entry in the menu differs.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use tiltyard_protocol::siege::{Command, Entity, Event, Status};
use tiltyard_protocol::{Cell, Seat, SeatOutcome};

use super::SiegeScreen;
use crate::games::{Control, Footing, Ground, Listing, Scene, Screen, Stance};
use crate::keys::Binding;

#[derive(Clone, Default, PartialEq)]
pub(in crate::games) struct RaidScreen;

fn as_siege<'a>(scene: &Scene<'a, RaidScreen>) -> Scene<'a, SiegeScreen> {
    let &Scene { clock, seat, players, terrain, entities, status, events, log, look, .. } = scene;
    Scene { clock, seat, players, terrain, entities, status, events, log, look, bound_for: None }
}

impl Screen for RaidScreen {
    const LISTING: &Listing = &tiltyard_protocol::siege::listings::RAID;

    type Entity = Entity;
    type Status = Status;
    type Event = Event;
    type Command = Command;
    type Action = Command;

    fn keys(&self, scene: &Scene<Self>) -> Vec<Binding<Control<Command>>> {
        SiegeScreen.keys(&as_siege(scene))
    }

    fn act(&mut self, command: Command, scene: &Scene<Self>) -> Option<Command> {
        SiegeScreen.act(command, &as_siege(scene))
    }

    fn awaits_viewer(scene: &Scene<Self>) -> bool {
        SiegeScreen::awaits_viewer(&as_siege(scene))
    }

    fn footing(scene: &Scene<Self>) -> Option<Footing> {
        SiegeScreen::footing(&as_siege(scene))
    }

    fn ground(scene: &Scene<Self>, cell: Cell) -> Ground {
        SiegeScreen::ground(&as_siege(scene), cell)
    }

    fn place(entity: &mut Entity, seat: Seat, stance: Stance) {
        SiegeScreen::place(entity, seat, stance);
    }

    fn draw(&self, scene: &Scene<Self>, area: Rect, buffer: &mut Buffer) {
        SiegeScreen.draw(&as_siege(scene), area, buffer);
    }

    fn sum_up(seat: &SeatOutcome) -> String {
        SiegeScreen::sum_up(seat)
    }
}
