//! Pixels over a part of the screen, and how each kind of terminal shows them.
//!
//! Text goes on top afterwards, with `paint::stamp`, `paint::label` or `paint::panel`.

use ratatui_core::buffer::Cell;
use ratatui_core::style::Modifier;
use tiltyard_protocol::Seat;

use super::sheet::{Sprite, seat_ink};
use crate::ui::look::colours::{Colours, Rgb, brightness};
use crate::ui::look::prelude::*;

/// Where shapes must do for colours, what is darker than this is left blank, as an outline is.
const UNLIT: i32 = 50;

/// Nothing can be drawn outside it.
pub(crate) struct Picture {
    area: Rect,
    /// A pixel is this many columns wide, and as many half rows high.
    scale: i32,
    pub(crate) width: i32,
    pub(crate) height: i32,
    pixels: Vec<Option<Rgb>>,
}

/// How a sprite is drawn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pen {
    pub(crate) seat: Seat,
    /// It faces left.
    pub(crate) flip: bool,
    /// One colour for all of it but its outline.
    pub(crate) tint: Option<Rgb>,
}

impl Picture {
    /// It is transparent until something is drawn.
    pub(crate) fn new(area: Rect, scale: i32) -> Self {
        let scale = scale.max(1);
        let [width, height] = [i32::from(area.width), 2 * i32::from(area.height)]
            .map(|length| (length + scale - 1) / scale);
        Self { area, scale, width, height, pixels: vec![None; width as usize * height as usize] }
    }

    /// The column and row of the area in which a pixel lies.
    pub(crate) fn place(&self, (x, y): (i32, i32)) -> (i32, i32) {
        (x * self.scale, (y * self.scale).div_euclid(2))
    }

    pub(crate) fn dot(&mut self, (x, y): (i32, i32), colour: Rgb) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            self.pixels[(y * self.width + x) as usize] = Some(colour);
        }
    }

    pub(crate) fn fill(&mut self, corner: (i32, i32), size: (i32, i32), colour: Rgb) {
        self.patch(corner, size).for_each(|pixel| *pixel = Some(colour));
    }

    /// Mixes some percent of a colour into what is already drawn.
    pub(crate) fn wash(&mut self, corner: (i32, i32), size: (i32, i32), colour: Rgb, percent: i32) {
        for pixel in self.patch(corner, size).flatten() {
            for (part, other) in pixel.iter_mut().zip(colour) {
                *part =
                    ((i32::from(*part) * (100 - percent) + i32::from(other) * percent) / 100) as u8;
            }
        }
    }

    /// Mixes some percent of a colour into only what `draw` adds.
    pub(crate) fn tinge(&mut self, colour: Rgb, percent: i32, draw: impl FnOnce(&mut Self)) {
        let mut layer = Self::new(self.area, self.scale);
        draw(&mut layer);
        layer.wash((0, 0), (self.width, self.height), colour, percent);
        self.pixels.iter_mut().zip(layer.pixels).for_each(|(old, new)| *old = new.or(*old));
    }

    fn patch(
        &mut self,
        (x, y): (i32, i32),
        (width, height): (i32, i32),
    ) -> impl Iterator<Item = &mut Option<Rgb>> {
        let within = |from: i32, length: i32, most: i32| {
            from.clamp(0, most) as usize..from.saturating_add(length.max(0)).clamp(0, most) as usize
        };
        let (columns, rows) = (within(x, width, self.width), within(y, height, self.height));
        let all = self.pixels.chunks_mut(self.width.max(1) as usize);
        all.take(rows.end).skip(rows.start).flat_map(move |row| &mut row[columns.clone()])
    }

    /// By its top left corner.
    pub(crate) fn blit(&mut self, sprite: &Sprite, (x, y): (i32, i32), pen: Pen) {
        let last = sprite.width() - 1;
        self.trace(sprite, pen, |dx, dy| (x + if pen.flip { last - dx } else { dx }, y + dy));
    }

    /// By the middle of its bottom edge. Gives the pixel on which its pin has come to lie.
    pub(crate) fn stand(&mut self, sprite: &Sprite, (x, y): (i32, i32), pen: Pen) -> (i32, i32) {
        let (width, (pin_x, pin_y)) = (sprite.width(), sprite.pin);
        let (left, top) = (x - width / 2, y - sprite.height());
        self.blit(sprite, (left, top), pen);
        (left + if pen.flip { width - 1 - pin_x } else { pin_x }, top + pin_y)
    }

    /// Draws what shows round a figure that then stands at the same place, to part it from the ground.
    pub(crate) fn outline(&mut self, sprite: &Sprite, (x, y): (i32, i32), colour: Rgb, pen: Pen) {
        for (dx, dy) in [(-1, 0), (1, 0), (0, -1)] {
            self.stand(sprite, (x + dx, y + dy), Pen { tint: Some(colour), ..pen });
        }
    }

    /// By its middle.
    pub(crate) fn centre(&mut self, sprite: &Sprite, (x, y): (i32, i32), pen: Pen) {
        self.stand(sprite, (x, y + sprite.height() / 2), pen);
    }

    /// By its pin, and leaning forward by some quarter turns.
    pub(crate) fn hold(&mut self, sprite: &Sprite, (x, y): (i32, i32), quarters: u8, pen: Pen) {
        self.trace(sprite, pen, |dx, dy| {
            let upright = (dx - sprite.pin.0, dy - sprite.pin.1);
            let (dx, dy) = (0..quarters).fold(upright, |(dx, dy), _| (-dy, dx));
            (x + if pen.flip { -dx } else { dx }, y + dy)
        });
    }

    fn trace(&mut self, sprite: &Sprite, pen: Pen, to: impl Fn(i32, i32) -> (i32, i32)) {
        for (y, row) in (0..).zip(&sprite.rows) {
            for (x, &letter) in (0..).zip(*row).filter(|(_, letter)| **letter != b'.') {
                let tint = pen.tint.filter(|_| letter != b'k');
                self.dot(to(x, y), tint.unwrap_or_else(|| seat_ink(letter, pen.seat)));
            }
        }
    }

    /// Where it is transparent, the screen keeps what it had.
    pub(crate) fn show(&self, look: &Look, buffer: &mut Buffer) {
        // Most cells are like the one before, and finding their colours is most of the work.
        let (mut last, mut cell) = ([None; 2], Cell::EMPTY);
        for place in self.area.intersection(buffer.area).positions() {
            let (x, y) = (i32::from(place.x - self.area.x), i32::from(place.y - self.area.y));
            let halves = [2 * y, 2 * y + 1]
                .map(|y| self.pixels[(y / self.scale * self.width + x / self.scale) as usize]);
            if halves == [None; 2] {
                continue;
            }
            if std::mem::replace(&mut last, halves) != halves {
                cell.reset();
                match look.ascii || look.colours == Colours::None {
                    true => in_shapes(halves, look, &mut cell),
                    false => in_colours(halves, look.colours, &mut cell),
                }
            }
            buffer[place] = cell.clone();
        }
    }
}

fn in_colours(halves: [Option<Rgb>; 2], colours: Colours, cell: &mut Cell) {
    match halves.map(|half| half.map(|colour| colours.nearest(colour))) {
        // A space is the shortest to send, and no font leaves a gap in it.
        [Some(top), Some(bottom)] if top == bottom => cell.set_bg(top),
        [Some(top), None] => cell.set_char('▀').set_fg(top),
        [top, bottom] => {
            cell.set_char('▄').set_fg(bottom.unwrap_or_default()).set_bg(top.unwrap_or_default())
        }
    };
}

fn in_shapes(halves: [Option<Rgb>; 2], look: &Look, cell: &mut Cell) {
    let (glyph, colour) = match halves.map(|half| half.filter(|it| brightness(*it) > UNLIT)) {
        [None, None] => return,
        [Some(top), None] => (look.glyph("▀", "\""), top),
        [None, Some(bottom)] => (look.glyph("▄", "o"), bottom),
        [Some(top), Some(bottom)] => {
            // No letter is solid enough to make a shape, so ASCII shades a reversed cell.
            cell.modifier.set(Modifier::REVERSED, look.ascii);
            match (brightness(top) + brightness(bottom)) / 2 {
                ..120 => (look.glyph("▒", "#"), top),
                120..165 => (look.glyph("▓", ":"), top),
                _ => (look.glyph("█", "."), top),
            }
        }
    };
    cell.set_symbol(glyph).set_fg(look.colours.nearest(colour));
}
