//! The map in pixels. The ground is dark, since missiles and marks are written over it.

use tiltyard_protocol::Cell;
use tiltyard_protocol::siege::{Area, Entity, Kind};

use super::art;
use super::canvas::Canvas;
use crate::games::art::{Grid, Pen, Picture, ink, scatter, sprite};
use crate::games::screen::terrain_at;
use crate::ui::look::colours::Rgb;
use crate::ui::look::prelude::*;

pub(crate) const GRASS: Rgb = [18, 76, 18];
pub(super) const IN_RANGE: Rgb = [72, 62, 38];

/// Something on the map, and whether it faces left.
pub(crate) type Piece<'a> = (&'a Entity, bool);

/// At the smaller zoom a cell is 2×2 pixels, in which characters say more.
pub(crate) fn is_painted(is_large: bool, look: &Look) -> bool {
    is_large && look.has_pictures()
}

/// Whether one of these defences can shoot at the cell.
pub(crate) fn is_in_range(cell: Cell, defences: &[&Entity]) -> bool {
    defences.iter().any(|it| it.range.is_some_and(|range| Area::disc(cell, range).touches(it)))
}

/// `:` in the terrain is rubble, once nothing stands on it.
pub(crate) fn paint(terrain: &[String], pieces: &[Piece], look: &Look, canvas: &mut Canvas) {
    let grid = canvas.grid;
    let mut picture = Picture::new(grid.area, 1);
    let defences = Vec::from_iter(pieces.iter().map(|&(it, _)| it).filter(|it| it.range.is_some()));
    for cell in grid.cells() {
        let is_rubble = terrain_at(terrain, cell) == Some(':')
            && pieces.iter().all(|(it, _)| it.level.is_none() || it.cell_nearest(cell) != cell);
        paint_ground(
            cell,
            if is_in_range(cell, &defences) { IN_RANGE } else { GRASS },
            is_rubble,
            grid,
            &mut picture,
        );
    }
    let mut pieces = pieces.to_vec();
    pieces.sort_by_key(|(it, _)| (it.air, it.seat.is_some(), it.level.is_none(), it.y));
    for &(entity, flip) in &pieces {
        match entity.kind {
            Kind::Wall => paint_wall(entity, grid, &mut picture),
            _ => paint_piece(entity, flip, grid, &mut picture),
        }
    }
    canvas.show(&picture, look);
}

/// A block of a painted thing's colour, to name it in a legend.
pub(super) fn swatch(colour: Rgb, look: &Look) -> Span<'static> {
    Span::styled("██", Style::new().fg(look.colours.nearest(colour)))
}

/// The colour that stands out in a sprite.
pub(super) fn colour_of(kind: Kind) -> Rgb {
    ink(match kind {
        Kind::Hut => b'y',
        Kind::Cannon => b'l',
        Kind::WizardTower => b'a',
        Kind::Barbarian => b'o',
        Kind::Archer => b'j',
        Kind::StealthArcher => b'p',
        Kind::Dragon => b'r',
        Kind::Balloon => b'i',
        _ => b'w',
    })
}

/// A wall's top and its face.
pub(super) fn wall_colours(is_explosive: bool) -> [Rgb; 2] {
    if is_explosive { *b"rR" } else { *b"mn" }.map(ink)
}

fn paint_ground(cell: Cell, colour: Rgb, is_rubble: bool, grid: Grid, picture: &mut Picture) {
    let (corner @ (x, y), side) = (grid.corner(cell), grid.size.0);
    let spot =
        |salt| (x + scatter(x, y + salt) as i32 % side, y + scatter(y + salt, x) as i32 % side);
    picture.fill(corner, grid.size, colour);
    if is_rubble {
        (1..=side).for_each(|stone| picture.dot(spot(stone), ink(b"Bx"[stone as usize % 2])));
    } else if scatter(x, y).is_multiple_of(4) {
        picture.dot(spot(0), ink(b'g'));
    }
}

/// It crumbles as it is damaged.
fn paint_wall(wall: &Entity, grid: Grid, picture: &mut Picture) {
    let ((x, y), side) = (grid.corner(wall.cell()), grid.size.0);
    let [top, face] = wall_colours(wall.blast.is_some());
    picture.fill((x, y), grid.size, face);
    picture.fill((x, y), (side - 1, side / 2), top);
    if wall.blast.is_some() {
        picture.dot((x + side / 4, y + side / 2), ink(b'y'));
    }
    let cracks = 3 - art::share(wall.health, wall.max_health, 4) as i32;
    for crack in 0..cracks * side / 2 {
        picture.dot((x + (crack * 3 + 1) % side, y + crack * 2 / 3), ink(b'k'));
    }
}

fn paint_piece(entity: &Entity, flip: bool, grid: Grid, picture: &mut Picture) {
    let kind = art::troop(entity).map_or(entity.kind, |troop| troop.kind);
    let body = sprite(&format!("tiny.{kind}"));
    let (left, _) = grid.corner(entity.cell());
    let (right, bottom) =
        grid.corner(entity.cell_nearest(Cell::new(grid.columns, grid.rows)).offset(1, 1));
    let feet = ((left + right) / 2, (bottom - 2 * i32::from(entity.air)).max(body.height()));
    let pen = Pen { seat: entity.seat.unwrap_or_default(), flip, tint: None };
    picture.outline(body, feet, ink(if entity.raging { b'y' } else { b'k' }), pen);
    picture.stand(body, feet, pen);
    if entity.health < entity.max_health || entity.seat.is_some() {
        let width = (right - left).clamp(4, 12);
        let left_of = art::share(entity.health, entity.max_health, width as usize) as i32 + 1;
        let colour = b"ryjj"[art::share(entity.health, entity.max_health, 5).min(3)];
        picture.fill((left, bottom), (width, 1), ink(b'k'));
        picture.fill((left, bottom), (left_of, 1), ink(colour));
    }
}
