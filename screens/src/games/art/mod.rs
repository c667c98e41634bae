//! Pixel art: the web client's sprites and our own small ones, drawn two pixels to a character.

mod grid;
mod picture;
mod sheet;
mod svg;
#[cfg(test)]
mod tests;

pub(super) use grid::Grid;
pub(super) use picture::{Pen, Picture};
pub(super) use sheet::{Sprite, ink, seat_ink, sprite};
pub use svg::svg_of;

/// A number that looks random, and is always the same for a place.
pub(super) fn scatter(x: i32, y: i32) -> u32 {
    let mixed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca6b);
    (mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16
}
