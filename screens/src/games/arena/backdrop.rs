//! The yard's backdrop: the sky, a castle, the stands and the sand.

use tiltyard_protocol::Seat;

use crate::games::art::{Pen, Picture, ink, scatter, sprite};
use crate::ui::look::prelude::*;

/// What lies behind the figures in a yard.
#[derive(Clone, Copy)]
pub(crate) struct Backdrop {
    /// Fills a picture in which the figures' feet are at this height.
    pub(crate) paint: fn(&mut Picture, i32),
    /// For a terminal with no pictures: rows that are repeated along the back.
    pub(crate) sketch: &'static [&'static str],
}

#[rustfmt::skip]
pub(crate) const CASTLE_YARD: Backdrop = Backdrop {
    paint,
    sketch: &[
        r"|>                      ",
        r"|_______________________",
        r"|\_/\_/\_/\_/\_/\_/\_/\_",
        r"|  o   o  \o/  o   o  o ",
        r"| o  \o/  o  o  \o/ o  o",
        r"|=======================",
        r"|     |     |     |     ",
    ],
};

impl Backdrop {
    pub(super) fn draw_sketch(&self, feet_row: i32, area: Rect, buffer: &mut Buffer) {
        let width = usize::from(area.width);
        let mut repeat = |y, row: &str| {
            let row: String = row.chars().cycle().take(width).collect();
            paint::stamp(buffer, area, 0, y, &row, palette::FAINT);
        };
        // In a low yard it would only blur the figures.
        if area.height >= 18 {
            ((feet_row - 18).max(0) / 4..).zip(self.sketch).for_each(|(y, row)| repeat(y, row));
        }
        repeat(feet_row, "─");
        for y in feet_row + 1..area.height.into() {
            for x in (0..area.width.into()).filter(|&x| scatter(x, y).is_multiple_of(9)) {
                paint::stamp(buffer, area, x, y, ".", palette::FAINT);
            }
        }
    }
}

fn paint(picture: &mut Picture, feet: i32) {
    const SKY: [[u8; 3]; 4] = [[95, 175, 235], [135, 200, 235], [175, 215, 230], [215, 230, 225]];
    let (width, middle, pen) = (picture.width, picture.width / 2, Pen::default());
    let horizon = feet - (feet / 4).min(15);
    for (band, colour) in (0..).zip(SKY) {
        picture.fill((0, band * horizon / 4), (width, horizon), colour);
    }
    let castle = sprite("castle");
    if horizon >= 30 {
        for cloud in 0..=width / 56 {
            let y = scatter(cloud, 1) as i32 % (horizon - 28);
            picture.blit(sprite("cloud"), (cloud * 56 - 10, y), pen);
        }
    }
    picture.stand(castle, (middle, (horizon - 3).max(castle.height() * 2 / 3)), pen);
    picture.fill((0, horizon - 4), (width, 4), ink(b'h'));
    for x in 0..=width / 16 {
        for y in 0..=(picture.height - horizon) / 16 {
            let sand = sprite(&format!("sand.{}", scatter(x, y) % 4));
            picture.blit(sand, (16 * x, horizon + 16 * y), pen);
        }
    }
    for (seat, side) in [(Seat(0), -1), (Seat(1), 1)] {
        let pen = Pen { seat, flip: side < 0, tint: None };
        for stand in 0..(middle - 22) / 32 {
            let x = middle + side * (60 + 32 * stand);
            picture.stand(sprite(&format!("stands.{}", stand % 2)), (x, horizon + 2), pen);
            picture.stand(sprite("banner"), (x - side * 11, horizon - 37), pen);
        }
    }
}
