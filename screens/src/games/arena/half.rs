//! One seat's half of a duel's yard. All is placed as if on the left, and mirrored for seat 1.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::tactical::Loadout;
use tiltyard_protocol::arena::{Armor, Weapon};

use super::figure::{self, CHEST, HAND};
use crate::ui::look::prelude::*;

pub(super) struct Half<'a> {
    pub(super) seat: Seat,
    pub(super) area: Rect,
    pub(super) buffer: &'a mut Buffer,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pose {
    Ready,
    Thrusting,
    Reeling,
}

impl Half<'_> {
    pub(super) fn character(&mut self, x: i32, y: i32, loadout: Loadout, pose: Pose, look: &Look) {
        let Loadout { class, weapon, armor } = loadout;
        let tint = |style| if pose == Pose::Reeling { palette::BAD.bold() } else { style };
        self.art(x, y, figure::body(class, look), tint(palette::seat(self.seat)));
        let metal = if armor == Armor::Leather { palette::GOLD } else { palette::PLAIN };
        self.art(x + CHEST.0, y + CHEST.1, figure::armor(armor, look), tint(metal));
        let steel = if weapon == Weapon::Staff { palette::GOLD } else { palette::STRONG };
        match pose {
            Pose::Thrusting => self.stroke(x + HAND.0, y + HAND.1, figure::thrust(weapon), steel),
            _ => self.art(x + HAND.0, y, figure::raised(weapon), steel),
        }
    }

    pub(super) fn art(&mut self, x: i32, y: i32, rows: &[&str], style: Style) {
        for (y, row) in (y..).zip(rows) {
            self.stroke(x, y, row, style);
        }
    }

    pub(super) fn stroke(&mut self, x: i32, y: i32, row: &str, style: Style) {
        for (x, glyph) in (x..).zip(row.chars()).filter(|(_, glyph)| *glyph != ' ') {
            let glyph = if self.seat == Seat(0) { glyph } else { figure::mirrored(glyph) };
            self.text(x, y, Span::styled(&*glyph.encode_utf8(&mut [0; 4]), style));
        }
    }

    /// Text moves to the mirrored place, and still reads from the left.
    pub(super) fn text(&mut self, x: i32, y: i32, text: Span) {
        let far_x = i32::from(self.area.width) - x - text.width() as i32;
        let x = if self.seat == Seat(0) { x } else { far_x };
        paint::stamp(self.buffer, self.area, x, y, &text.content, text.style);
    }
}
