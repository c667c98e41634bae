//! The arena in characters, for a terminal with no pictures. Only what moves is bright.

use std::collections::BTreeMap;

use tiltyard_protocol::arena::tactical::{Deed, Entity};
use tiltyard_protocol::arena::{Class, Weapon};
use tiltyard_protocol::{Cell, Direction};

use super::Scene;
use super::stance::{Pose, Stance};
use super::tiles::Tile;
use crate::games::art::Grid;
use crate::ui::look::prelude::*;

pub(super) fn draw(
    scene: &Scene,
    tiles: &BTreeMap<Cell, Tile>,
    stances: &[Stance],
    grid: Grid,
    area: Rect,
    buffer: &mut Buffer,
) {
    paint::panel(buffer, grid.area.outer(Margin::new(1, 1)).intersection(area), &*scene.status.map);
    tiles.iter().for_each(|(&cell, &tile)| draw_tile(scene, cell, tile, grid, buffer));
    stances.iter().for_each(|it| TextFigure::new(scene, it, grid, area, buffer).weapon());
    stances.iter().for_each(|it| TextFigure::new(scene, it, grid, area, buffer).limbs());
}

/// What says where everything is, and so goes over heads, weapons and words.
pub(super) fn draw_places(
    scene: &Scene,
    stances: &[Stance],
    grid: Grid,
    area: Rect,
    buffer: &mut Buffer,
) {
    stances.iter().for_each(|it| TextFigure::new(scene, it, grid, area, buffer).torso());
    for entity in scene.entities {
        if let Entity::Fireball(ball) = entity {
            let glyph = Span::styled(scene.look.glyph("«●»", "<@>"), palette::GOLD.bold());
            grid.label(buffer, Cell::new(ball.x, ball.y), 0, glyph);
        }
    }
}

/// How far a duelist's head is above its feet, in half rows.
pub(super) fn stature(grid: Grid) -> i32 {
    if grid.size.1 > 2 { 8 } else { 4 }
}

fn draw_tile(scene: &Scene, cell: Cell, tile: Tile, grid: Grid, buffer: &mut Buffer) {
    let (look, mut mark) =
        (scene.look, |text, style| grid.label(buffer, cell, 0, Span::styled(text, style)));
    let (pattern, style) = match tile {
        Tile::Open => return mark("·", palette::FAINT),
        Tile::Smouldering => return mark("^", palette::GOLD.dim()),
        Tile::Aimed(seat) => return mark("+", palette::seat(seat)),
        Tile::Pillar => (look.glyph("▓", "#"), palette::FAINT),
        Tile::Burning(None) => ("^", palette::BAD.dim()),
        Tile::Burning(Some(0)) => ("^", palette::GOLD),
        Tile::Burning(_) => ("^", palette::BAD),
        Tile::Threatened { by, is_imminent } => (
            if is_imminent { look.glyph("▒", "%") } else { look.glyph("░", ":") },
            if scene.seat.is_some() { palette::BAD } else { palette::seat(by) },
        ),
        Tile::Struck(seat) => return mark("-×-", palette::seat(seat)),
        Tile::Lightning => ("/\\/", palette::GOLD.bold()),
    };
    grid.fill(buffer, cell, pattern, style);
}

/// All of it is written as if it faced right, from the middle of its torso.
struct TextFigure<'a> {
    scene: &'a Scene<'a>,
    stance: &'a Stance,
    is_large: bool,
    torso: (i32, i32),
    area: Rect,
    buffer: &'a mut Buffer,
}

impl<'a> TextFigure<'a> {
    fn new(
        scene: &'a Scene,
        stance: &'a Stance,
        grid: Grid,
        area: Rect,
        buffer: &'a mut Buffer,
    ) -> Self {
        let ((x, y), is_large) = (grid.feet(stance.cell), grid.size.1 > 2);
        // A small torso is all that shows which cell it is on, so no blow throws it off.
        let shift = if is_large { stance.shift(grid.size.0) } else { 0 };
        let x = x + shift + i32::from(grid.area.x - area.x);
        let y = y / 2 - 1 - i32::from(is_large) + i32::from(grid.area.y - area.y);
        Self { scene, stance, is_large, torso: (x, y), area, buffer }
    }

    /// A space shows what is behind it.
    fn stroke(&mut self, (dx, dy): (i32, i32), row: &str, style: Style) {
        const MIRRORED: [(char, char); 6] =
            [('/', '\\'), ('\\', '/'), ('(', ')'), (')', '('), ('►', '◄'), ('D', 'C')];
        let facing = self.stance.facing;
        for (dx, glyph) in (dx..).zip(row.chars()).filter(|(_, glyph)| *glyph != ' ') {
            let mirrored = MIRRORED.iter().find(|(from, _)| facing < 0 && *from == glyph);
            let glyph = mirrored.map_or(glyph, |(_, to)| *to).to_string();
            let (x, y) = (self.torso.0 + facing * dx, self.torso.1 + dy);
            paint::stamp(self.buffer, self.area, x, y, &glyph, style);
        }
    }

    fn colour(&self) -> Style {
        match self.stance.hurt {
            Some(..2) => palette::STRONG.reversed(),
            Some(_) => palette::BAD.bold(),
            None => palette::seat(self.stance.seat).bold(),
        }
    }

    fn limbs(&mut self) {
        let is_wizard = self.stance.loadout.class == Class::Wizard;
        let face = if self.stance.hurt.is_some() { " (x)" } else { " (\")" };
        let rows = match (self.stance.pose, self.is_large, is_wizard) {
            (Pose::Fallen, ..) => ["", "", "o   =", ""],
            (_, false, false) => ["", "  O", "", ""],
            (_, false, true) => ["", "  A", "", ""],
            (Pose::Striking(_), true, false) => [" ,_,", face, "/", "_/ \\"],
            (_, true, false) => [" ,_,", face, "/", " / \\"],
            (_, true, true) => ["_/^\\", face, "/", "/___\\"],
        };
        let reel = i32::from(!self.is_large && self.stance.hurt.is_some());
        (-2..).zip(rows).for_each(|(dy, row)| self.stroke((-2 - reel, dy), row, self.colour()));
    }

    fn weapon(&mut self) {
        // From the tip to the hilt, and then held out.
        let (upright, thrust) = match (self.stance.loadout.weapon, self.is_large) {
            (Weapon::Dagger, false) => ("┼", "┼►"),
            (Weapon::Dagger, true) => ("▲┼", "─┼─►"),
            (Weapon::Sword, false) => ("┃╋", "╋━►"),
            (Weapon::Sword, true) => ("▲┃╋", "━╋━━━►"),
            (Weapon::Axe, false) => ("D│", "──D"),
            (Weapon::Axe, true) => ("DD││", "────DD"),
            (Weapon::Staff, false) => ("●│", "──●"),
            (Weapon::Staff, true) => ("●││", "─────●"),
            _ => ("o", "─o"),
        };
        let (length, steel) = (upright.chars().count() as i32, palette::STRONG);
        let pose = self.stance.pose;
        let mut hold = |hilt: (i32, i32), way: i32| {
            for (step, glyph) in (0..).zip(upright.chars().rev()) {
                let glyph = if way > 0 && glyph == '▲' { '▼' } else { glyph };
                self.stroke((hilt.0, hilt.1 + way * step), &glyph.to_string(), steel);
            }
        };
        match pose {
            Pose::Fallen => {}
            Pose::Ready => hold((2, 0), -1),
            Pose::WindingUp => hold((-2, -1), -1),
            Pose::Striking(Direction::Up) => hold((1, -1), -1),
            Pose::Striking(Direction::Down) | Pose::Spent => hold((2, 0), 1),
            Pose::Striking(_) => self.stroke((2, 0), thrust, steel),
            Pose::Casting(deed, is_half_done) => {
                hold((2, 0), -1);
                let (spark, style) = match deed {
                    Deed::Fireball => ("*", palette::GOLD),
                    Deed::Heal => ("+", palette::GOOD),
                    _ => ("~", palette::SKY),
                };
                let sparks = [spark, if is_half_done { spark } else { " " }, spark].concat();
                self.stroke((1, -length), &sparks, style.bold());
            }
        }
        if self.stance.is_ringing || self.stance.hurt.is_some_and(|age| age < 4) {
            self.stroke((1, -1), r"\|/", palette::GOLD.bold());
            self.stroke((1, 1), r"/|\", palette::GOLD.bold());
        }
    }

    fn torso(&mut self) {
        let (stance, colour) = (self.stance, self.colour());
        let is_free = stance.pose == Pose::Ready || stance.hurt.is_some();
        let style = if is_free { colour.reversed() } else { colour };
        let mut spans = self.scene.token(stance.seat).map(|part| Span::styled(part, style));
        if stance.pose == Pose::Fallen {
            spans[1].content = "×".into();
        } else if stance.is_threatened {
            // The figure hides the ground under it, so it has to give the warning itself.
            let alarm = Span::styled("!", palette::BAD.bold().reversed());
            (spans[0], spans[2]) = (alarm.clone(), alarm);
        }
        paint::label(self.buffer, self.area, self.torso.0, self.torso.1, spans.to_vec());
    }
}
