//! A village that is being edited, drawn as a siege of it would be.

use tiltyard_protocol::Cell;
use tiltyard_protocol::siege::{Entity, Kind};

use super::battle::canvas::Canvas;
use super::battle::field::{IN_RANGE, SPAWN_POINT, draw_building};
use super::battle::painted;
use super::blueprint::{Blueprint, MARKS};
use crate::ui::look::prelude::*;

/// `lit` cells stand out. A click gives a cell's column and row, a byte each.
pub(super) fn draw_plan(
    blueprint: &Blueprint,
    lit: &[Cell],
    look: &Look,
    area: Rect,
    buffer: &mut Buffer,
) {
    let plan = &blueprint.plan;
    let (columns, rows) = (u16::from(plan.width), u16::from(plan.height));
    let zoom = if 4 * columns <= area.width && 2 * rows <= area.height { 2 } else { 1 };
    let mut canvas = Canvas::new((columns, rows), area, zoom, buffer);
    let buildings: Vec<Entity> = plan.plots.iter().map(|&plot| blueprint.entity(plot)).collect();
    let is_leftward = |it: &Entity| it.kind == Kind::Cannon && it.x < columns as i16 / 2;
    let pieces = Vec::from_iter(buildings.iter().map(|it| (it, is_leftward(it))));
    match painted::is_painted(canvas.is_large(), look) {
        true => painted::paint(&[], &pieces, look, &mut canvas),
        false => draw_ranges(&buildings, look, &mut canvas),
    }
    for piece @ (building, _) in pieces {
        draw_building(piece, look, &mut canvas);
        // Their pictures have no room for a level.
        if let (Kind::Wall | Kind::WizardTower, Some(level @ 2..)) = (building.kind, building.level)
        {
            canvas.corner(
                building.cell(),
                (true, true),
                Span::styled(level.min(9).to_string(), palette::FAINT),
            );
        }
    }
    for (&cell, mark) in plan.marks.iter().zip(MARKS) {
        canvas.fill(cell, " ", SPAWN_POINT);
        canvas.dot(cell, &mark.to_string(), SPAWN_POINT);
    }
    for cell in canvas.cells() {
        canvas.tint(cell, Target::Item(u16::from_be_bytes([cell.x as u8, cell.y as u8])).style());
    }
    lit.iter().for_each(|&cell| canvas.tint(cell, palette::KEY.reversed().not_dim()));
}

fn draw_ranges(buildings: &[Entity], look: &Look, canvas: &mut Canvas) {
    let defences: Vec<_> = buildings.iter().filter(|it| it.range.is_some()).collect();
    for cell in canvas.cells() {
        match painted::is_in_range(cell, &defences) {
            true => canvas.dot(cell, look.glyph("•", "*"), IN_RANGE.1),
            false => canvas.dot(cell, "·", palette::FAINT),
        }
    }
}
