//! The village and the army as they stand: ground, buildings, the heroes' sights, and units.

use std::collections::BTreeMap;

use tiltyard_protocol::siege::{Area, Entity, Event, Kind, Phase};
use tiltyard_protocol::{Cell, Direction, TICK_RATE};

use super::canvas::{Canvas, map_size};
use super::painted::{self, Piece};
use super::{Scene, art};
use crate::ui::look::prelude::*;

pub(crate) const IN_RANGE: (&str, Style) = ("·", palette::BAD.dim());
pub(crate) const SPAWN_POINT: Style = palette::SELECTED.bold();
/// Red is kept for harm. The line shows it where there is no colour.
pub(super) const RAGING: Style = palette::GOLD.bold().underlined();

/// In reading order, each with its ASCII form.
type Corners = [(&'static str, &'static str); 4];
const THIN_CORNERS: Corners = [("┌", "+"), ("┐", "+"), ("└", "+"), ("┘", "+")];
pub(super) const THICK_CORNERS: Corners = [("▛", "["), ("▜", "]"), ("▙", "["), ("▟", "]")];

pub(super) fn draw_village(scene: &Scene, canvas: &mut Canvas) {
    let pieces = Vec::from_iter(scene.entities.iter().map(|it| (it, faces_left(scene, it))));
    match painted::is_painted(canvas.is_large(), scene.look) {
        true => painted::paint(scene.terrain, &pieces, scene.look, canvas),
        false => draw_ground(scene, canvas),
    }
    for cell in canvas.cells() {
        if let Some(point @ '1'..='9') = scene.terrain_at(cell)
            && scene.units().all(|unit| unit.cell() != cell)
        {
            canvas.fill(cell, " ", SPAWN_POINT);
            canvas.dot(cell, &point.to_string(), SPAWN_POINT);
        }
    }
    let buildings = pieces.into_iter().filter(|(it, _)| it.level.is_some());
    buildings.for_each(|piece| draw_building(piece, scene.look, canvas));
}

fn draw_ground(scene: &Scene, canvas: &mut Canvas) {
    let defences: Vec<_> = scene.entities.iter().filter(|it| it.range.is_some()).collect();
    for cell in canvas.cells() {
        let scatter = (i32::from(cell.x) * 7 + i32::from(cell.y).pow(2) * 5) as usize;
        match scene.terrain_at(cell).unwrap_or('.') {
            ':' => canvas.put(
                cell,
                (0, 0),
                Span::styled([".,", ",.", "_.", ";,"][scatter % 4], palette::FAINT),
            ),
            _ if painted::is_in_range(cell, &defences) => canvas.dot(cell, IN_RANGE.0, IN_RANGE.1),
            _ if scatter.is_multiple_of(11) => canvas.dot(cell, "\"", palette::GOOD.dim()),
            _ => {}
        }
    }
}

fn faces_left(scene: &Scene, entity: &Entity) -> bool {
    if entity.level.is_none() {
        let target = entity.target.and_then(|id| scene.entity(id));
        return entity.facing == Some(Direction::Left) || target.is_some_and(|it| it.x < entity.x);
    }
    if entity.kind != Kind::Cannon {
        return false;
    }
    let last_shot = scene.events.iter().rev().find_map(|(_, event)| match event {
        Event::Shot(shot) if shot.by == entity.id => Some(shot.area.x),
        _ => None,
    });
    last_shot.map_or(entity.x < map_size(scene).0 as i16 / 2, |x| x <= entity.x)
}

/// Of a building that is painted, only the level is written.
pub(crate) fn draw_building((building, leftward): Piece, look: &Look, canvas: &mut Canvas) {
    if painted::is_painted(canvas.is_large(), look) {
        let is_roomy = building.h.is_some_and(|rows| rows > 1);
        if let Some(level) = building.level.filter(|_| is_roomy) {
            canvas.put(building.cell(), (0, 0), level.min(9).to_string());
        }
        return;
    }
    if building.kind == Kind::Wall {
        let thirds = art::share(building.health, building.max_health, 4);
        let (texture, style) = art::wall(building.blast.is_some(), thirds, look);
        return canvas.fill(building.cell(), texture, style);
    }
    let (pictures, style) = art::building(building.kind, leftward, look);
    for (dy, row) in (0..).zip(pictures[usize::from(canvas.is_large())]) {
        canvas.put(building.cell(), (0, dy), picture_row(row, building, style, look));
    }
}

/// Fills in a row's level and health.
fn picture_row(row: &str, building: &Entity, style: Style, look: &Look) -> Line<'static> {
    let row =
        row.replace('L', &building.level.map_or("?".into(), |level| level.min(9).to_string()));
    let (Some(first), Some(last)) = (row.find('%'), row.rfind('%')) else {
        return Line::styled(row, style);
    };
    let mut line = Line::from(Span::styled(row[..first].to_owned(), style));
    line.extend(health(building, (last - first + 1) as u16, look));
    line.push_span(Span::styled(row[last + 1..].to_owned(), style));
    line
}

fn health(entity: &Entity, width: u16, look: &Look) -> Vec<Span<'static>> {
    let style = palette::health(entity.health, entity.max_health);
    if width == 1 {
        return vec![Span::styled(art::gauge(entity.health, entity.max_health, look), style)];
    }
    let [full, empty] = paint::meter(entity.health, entity.max_health, width, style);
    vec![
        Span::styled(look.glyph("▄", "|").repeat(full.width()), style),
        Span::styled(look.glyph("▁", "_").repeat(empty.width()), palette::FAINT),
    ]
}

/// Marks where the featured hero's attacks would land: the special's only when it is ready.
pub(super) fn draw_sights(scene: &Scene, canvas: &mut Canvas) {
    let aiming = scene.featured_hero().filter(|_| scene.status.phase == Phase::Battle);
    let Some(hero) = aiming else { return };
    let (Some(attacks), Some(facing)) = (scene.attacks_of(hero), hero.facing) else { return };
    let style = palette::seat(hero.seat.unwrap_or_default());
    if hero.special_at.is_some_and(|ready_at| scene.is_ready(ready_at)) {
        let area = attacks.special.aimed(hero.cell(), facing);
        if area.round {
            let rim = |cell: &Cell| Direction::ALL.iter().any(|&way| !area.covers(cell.step(way)));
            for cell in canvas.cells_in(area).filter(rim).filter(|&cell| scene.is_bare(cell)) {
                canvas.dot(cell, scene.look.glyph("°", "'"), style);
            }
        } else {
            bracket(canvas, area, THIN_CORNERS, style, scene);
        }
    }
    let area = attacks.attack.aimed(hero.cell(), facing);
    if area.radius > 0 {
        bracket(canvas, area, THICK_CORNERS, style.bold(), scene);
    }
    // A tint would only stripe a sprite.
    if painted::is_painted(canvas.is_large(), scene.look) {
        return;
    }
    for building in scene.buildings().filter(|b| b.kind != Kind::Wall && area.touches(b)) {
        canvas.cells_of(building).for_each(|cell| canvas.tint(cell, style.bold()));
    }
}

/// Draws the corners of the part of a square that is on the map, but none over a building's health.
pub(super) fn bracket(
    canvas: &mut Canvas,
    area: Area,
    corners: Corners,
    style: Style,
    scene: &Scene,
) {
    let (Some(first), Some(last)) = (canvas.cells_in(area).next(), canvas.cells_in(area).last())
    else {
        return;
    };
    let sides = [(false, false), (true, false), (false, true), (true, true)];
    for ((right, bottom), (unicode, ascii)) in sides.into_iter().zip(corners) {
        let (x, y) = (if right { last.x } else { first.x }, if bottom { last.y } else { first.y });
        let cell = Cell::new(x, y);
        if scene.buildings().all(|b| b.kind == Kind::Wall || b.cell_nearest(cell) != cell) {
            let glyph = Span::styled(scene.look.glyph(unicode, ascii), style);
            canvas.corner(cell, (right, bottom), glyph);
        }
    }
}

pub(super) fn draw_units(scene: &Scene, canvas: &mut Canvas) {
    let mut stacks = BTreeMap::<Cell, Vec<&Entity>>::new();
    for unit in scene.units() {
        stacks.entry(unit.cell()).or_default().push(unit);
    }
    for (&cell, stack) in &stacks {
        if painted::is_painted(canvas.is_large(), scene.look) {
            draw_over_sprites(cell, stack, canvas);
            continue;
        }
        let featured = scene.featured_hero().map(|hero| hero.id);
        let hero = stack.iter().filter(|unit| unit.seat.is_some());
        if let Some(hero) = hero.max_by_key(|hero| Some(hero.id) == featured) {
            draw_hero(scene, hero, canvas);
        } else {
            // Troops that share a cell take turns on top.
            let turn = if stack.len() > 1 { scene.clock.beat(TICK_RATE) } else { 0 };
            draw_troop(scene, stack[turn as usize % stack.len()], stack.len(), canvas);
        }
    }
}

/// What sprites cannot show: the way that a hero faces, and how many troops share a cell.
fn draw_over_sprites(cell: Cell, stack: &[&Entity], canvas: &mut Canvas) {
    for hero in stack.iter().filter(|unit| unit.seat.is_some()) {
        let way = hero.facing.unwrap_or_default();
        let (arrow, inset) = match way {
            Direction::Left => ("◄", (2, 1)),
            Direction::Right => ("►", (1, 1)),
            Direction::Up => ("▲", (1, -1)),
            Direction::Down => ("▼", (1, 1)),
        };
        canvas.put(cell.step(way), inset, Span::styled(arrow, palette::STRONG));
    }
    if stack.len() > 1 {
        canvas.corner(
            cell,
            (true, true),
            Span::styled(stack.len().min(9).to_string(), palette::SELECTED),
        );
    }
}

pub(super) fn hero_badge(hero: &Entity, large: bool) -> Span<'static> {
    let name = art::hero(hero.kind).map_or("Hero", |art| art.name);
    let name = if large { format!(" {} ", &name[..1]) } else { name[..1].to_owned() };
    let text = match hero.facing.unwrap_or_default() {
        Direction::Left => format!("◄{name}"),
        Direction::Right => format!("{name}►"),
        Direction::Up => format!("{name}▲"),
        Direction::Down => format!("{name}▼"),
    };
    let style = if hero.raging { RAGING } else { palette::seat(hero.seat.unwrap_or_default()) };
    Span::styled(text, style.bold().reversed())
}

fn draw_hero(scene: &Scene, hero: &Entity, canvas: &mut Canvas) {
    canvas.put(hero.cell(), (0, 0), hero_badge(hero, canvas.is_large()));
    if canvas.is_large() {
        canvas.put(hero.cell(), (0, 1), health(hero, 4, scene.look));
    }
}

pub(super) fn troop_style(air: bool, hidden: bool) -> Style {
    match (air, hidden) {
        (true, _) => palette::SKY.bold(),
        (false, true) => palette::GOOD.dim().underlined(),
        (false, false) => palette::GOOD.bold(),
    }
}

fn draw_troop(scene: &Scene, troop: &Entity, stacked: usize, canvas: &mut Canvas) {
    let mut style = troop_style(troop.air, troop.hidden);
    if troop.raging {
        style = style.patch(RAGING);
    }
    let (small, large) = art::troop(troop).map_or(("? ", [" ??"; 2]), |art| (art.small, art.large));
    let wounded = troop.health < troop.max_health;
    let count = (stacked > 1).then(|| {
        let text = if stacked > 9 { "+".to_owned() } else { stacked.to_string() };
        Span::styled(
            text,
            if wounded { palette::health(troop.health, troop.max_health) } else { style },
        )
    });
    if canvas.is_large() {
        let moves = troop.air || troop.target.is_some();
        let pose = if moves { scene.clock.beat(5).wrapping_add(troop.id.0) % 2 } else { 0 };
        let picture = format!("{:4}", large[pose as usize]);
        canvas.put(troop.cell(), (0, 0), Span::styled(picture, style));
        let mut under = match (wounded, &count) {
            (true, _) => health(troop, 3, scene.look),
            (false, Some(_)) => vec![Span::styled(" ×", style)],
            (false, None) => Vec::new(),
        };
        under.extend(count);
        canvas.put(troop.cell(), (0, 1), under);
    } else {
        let gauge = wounded.then(|| health(troop, 1, scene.look)).and_then(|mut spans| spans.pop());
        let beside = count.or(gauge).unwrap_or_else(|| Span::styled(&small[1..], style));
        canvas.put(troop.cell(), (0, 0), vec![Span::styled(&small[..1], style), beside]);
    }
}
