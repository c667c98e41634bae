//! The arena itself, in layers: ground, fire, marks, the words that float up, then whatever moves.

use tiltyard_protocol::arena::Armor;
use tiltyard_protocol::arena::tactical::{Character, Deed, Entity, Event, Mark};
use tiltyard_protocol::{Cell, Seat, TICK_RATE};

use super::Scene;
use crate::ui::look::prelude::*;

const CELL_COLUMNS: i32 = 3;
/// How long before it burns the ground begins to smoulder.
const SMOULDER_TICKS: u32 = 3 * TICK_RATE;
const FLICKER_TICKS: u32 = 5;
/// A mark darkens for this long before it lands.
const IMMINENT_TICKS: u32 = 5;
const FLOAT_TICKS: u32 = 16;
const FLINCH_TICKS: u32 = 4;

struct Painter<'a> {
    scene: &'a Scene<'a>,
    area: Rect,
    buffer: &'a mut Buffer,
}

/// Gives the area inside the walls.
pub(super) fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) -> Rect {
    let columns = scene.terrain.first().map_or(0, String::len) * CELL_COLUMNS as usize;
    let [width, height] =
        [columns, scene.terrain.len()].map(|inside| u16::try_from(inside + 2).unwrap_or(u16::MAX));
    let area = paint::panel(buffer, paint::centred(area, width, height), &*scene.status.map);
    let mut painter = Painter { scene, area, buffer };
    painter.ground();
    // The viewer's own marks go first, so that they never hide a threat.
    for mine in [true, false] {
        let marks = scene.entities.iter().filter_map(Entity::mark);
        marks
            .filter(|mark| (scene.seat == Some(mark.owner)) == mine)
            .for_each(|mark| painter.mark(mark));
    }
    painter.floating_words();
    let characters = scene.entities.iter().filter_map(Entity::character);
    characters.clone().for_each(|character| painter.aura(character));
    if let Some((seat, cell)) = scene.seat.zip(scene.bound_for) {
        let [open, _, close] = scene.token(seat);
        painter.put(cell, Span::styled([open, " ", close].concat(), palette::seat(seat).bold()));
    }
    characters.for_each(|character| painter.character(character));
    for entity in scene.entities {
        if let Entity::Fireball(ball) = entity {
            let glyph = scene.look.glyph("«●»", "<@>");
            painter.put(Cell::new(ball.x, ball.y), Span::styled(glyph, palette::GOLD.bold()));
        }
    }
    area
}

impl Painter<'_> {
    /// Centres the text on a cell, as far as the walls allow.
    fn put<'t>(&mut self, cell: Cell, text: impl Into<Line<'t>>) {
        let line = text.into();
        let width = line.width() as i32;
        let x = i32::from(cell.x) * CELL_COLUMNS + (CELL_COLUMNS - width) / 2;
        let x = x.min(i32::from(self.area.width) - width).max(0);
        // What is already there must not lend its style to this.
        paint::put(self.buffer, self.area, x, cell.y.into(), line.style(Style::reset()));
    }

    fn ground(&mut self) {
        let scene = self.scene;
        for (y, row) in (0..self.area.height as i16).zip(scene.terrain) {
            for (x, glyph) in (0..self.area.width as i16 / CELL_COLUMNS as i16).zip(row.chars()) {
                let (text, style) = match glyph {
                    '#' => ("███", palette::PLAIN),
                    _ => self.flames(Cell::new(x, y)).unwrap_or((" · ", palette::FAINT)),
                };
                let x = i32::from(x) * CELL_COLUMNS;
                paint::stamp(self.buffer, self.area, x, y.into(), text, style);
            }
        }
    }

    fn flames(&self, cell: Cell) -> Option<(&'static str, Style)> {
        let (clock, fire) = (self.scene.clock, self.scene.status.fire?);
        if fire.safe.contains(cell) {
            let smoulders =
                !fire.next.contains(cell) && clock.is_within(SMOULDER_TICKS - 1, fire.closes_at);
            return smoulders.then_some((" ^ ", palette::GOLD.dim()));
        }
        let phase =
            clock.beat(FLICKER_TICKS) + u32::from(cell.x.unsigned_abs() ^ cell.y.unsigned_abs());
        Some(match phase % 3 {
            0 => ("^^^", palette::GOLD),
            1 => ("^ ^", palette::BAD),
            _ => ("^^^", palette::BAD),
        })
    }

    fn mark(&mut self, mark: &Mark) {
        let (scene, look) = (self.scene, self.scene.look);
        let owners = palette::seat(mark.owner);
        let threat = if scene.seat.is_some() { palette::BAD } else { owners };
        let has_landed = scene.clock.has_reached(mark.lands_at);
        let (glyph, style) = match mark.deed {
            Deed::LightningBolt if has_landed => ("/\\/", palette::GOLD.bold()),
            Deed::Blow if has_landed => ("-×-", owners.bold()),
            _ if scene.seat == Some(mark.owner) => (" + ", owners),
            Deed::Fireball => (look.glyph("░░░", ":::"), threat),
            _ if !scene.clock.is_within(IMMINENT_TICKS, mark.lands_at) => {
                (look.glyph("░░░", ":::"), threat)
            }
            _ => (look.glyph("▒▒▒", "%%%"), threat),
        };
        for &cell in still_ahead(scene, mark) {
            self.put(cell, Span::styled(glyph, style));
        }
    }

    fn floating_words(&mut self) {
        let scene = self.scene;
        for (at, event) in scene.fresh(FLOAT_TICKS) {
            let (effect, text, style) = match event {
                Event::Hit(effect) | Event::Burned(effect) => {
                    (effect, format!("-{}", effect.amount), palette::BAD.bold())
                }
                Event::Healed(effect) => {
                    (effect, format!("+{}", effect.amount), palette::GOOD.bold())
                }
                Event::Blocked(effect) => {
                    let bare = scene.side(effect.seat).loadout.armor == Armor::None;
                    (effect, if bare { "graze" } else { "clang" }.to_owned(), palette::STRONG)
                }
                Event::Dodged(effect) => (effect, "miss".to_owned(), palette::PLAIN),
                _ => continue,
            };
            if let Some(target) = scene.character(effect.seat) {
                let risen = scene.clock.has_reached(*at + FLOAT_TICKS / 2);
                let cell = self.beside(target, 1 + i16::from(risen));
                self.put(cell, Span::styled(text, style));
            }
        }
    }

    /// Some rows above a character, or below it if the wall or the opponent is in the way.
    fn beside(&self, character: &Character, rows: i16) -> Cell {
        let cell = character.cell();
        let crowded = self
            .scene
            .character(character.seat.other())
            .is_some_and(|opponent| opponent.y < cell.y && opponent.cell().rings_to(cell) <= 2);
        let room_below = i32::from(cell.y) + 2 < i32::from(self.area.height);
        cell.offset(0, if cell.y < 2 || (crowded && room_below) { rows } else { -rows })
    }

    /// The warning for the spells that mark no ground while they are cast.
    fn aura(&mut self, character: &Character) {
        let Some(doing) = character.doing else { return };
        let (spark, style) = match doing.deed {
            Deed::Fireball => ("*", palette::GOLD.bold()),
            Deed::Heal => ("+", palette::GOOD.bold()),
            _ => return,
        };
        let half_done =
            self.scene.clock.is_within(doing.lands_at.since(doing.began_at) / 2, doing.lands_at);
        let sparks = if half_done { [spark; 3] } else { [" ", spark, " "] }.concat();
        for side in [-1, 1] {
            let cell = character.cell().offset(side, 0);
            if (0..i32::from(self.area.width)).contains(&(i32::from(cell.x) * CELL_COLUMNS)) {
                self.put(cell, Span::styled(sparks.clone(), style));
            }
        }
    }

    fn character(&mut self, character: &Character) {
        let (scene, seat, cell) = (self.scene, character.seat, character.cell());
        let started = scene.clock.has_reached(scene.status.deadline);
        let fighting = started && scene.status.result.is_none();
        let rooted = fighting
            && (character.doing.is_some()
                || !scene.clock.is_within(scene.side(seat).step_ticks, character.ready_at));
        let flinches = scene
            .fresh(FLINCH_TICKS)
            .any(|(_, event)| matches!(event, Event::Hit(hit) if hit.seat == seat));
        let colour = if flinches { palette::BAD } else { palette::seat(seat) }.bold();
        let style = if rooted && !flinches { colour } else { colour.reversed() };
        let mut spans = scene.token(seat).map(|part| Span::styled(part, style));

        if character.health <= 0 {
            spans = scene.token(seat).map(|part| Span::styled(part, palette::FAINT));
            spans[1].content = "×".into();
        } else if threatens(scene, seat, cell) {
            // The token hides the ground under it, so it has to give the warning itself.
            let alarm = Span::styled("!", palette::BAD.bold().reversed());
            (spans[0], spans[2]) = (alarm.clone(), alarm);
        }
        self.put(cell, spans.to_vec());
        if !started {
            let label = if scene.seat == Some(seat) { "you" } else { scene.name(seat) };
            self.put(cell.offset(0, -1), Span::styled(paint::fit(label, 15), colour));
        }
    }
}

pub(super) fn threatens(scene: &Scene, seat: Seat, cell: Cell) -> bool {
    scene.entities.iter().filter_map(Entity::mark).any(|mark| {
        mark.owner != seat
            && !scene.clock.has_reached(mark.ends_at)
            && still_ahead(scene, mark).contains(&cell)
    })
}

/// The cells of a mark, without those that its Fireball has left behind.
fn still_ahead<'m>(scene: &Scene, mark: &'m Mark) -> &'m [Cell] {
    if mark.deed != Deed::Fireball {
        return &mark.cells;
    }
    let flight = u64::from(mark.ends_at.since(mark.lands_at)) + 1;
    let flown =
        u64::from(scene.clock.ticks_since(mark.lands_at)) * mark.cells.len() as u64 / flight;
    mark.cells.get(flown as usize..).unwrap_or_default()
}
