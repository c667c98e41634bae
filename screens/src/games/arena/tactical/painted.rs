//! The arena in pixels. The ground is dark, so that the duelists are the brightest things on it.

use std::collections::BTreeMap;

use tiltyard_protocol::arena::Loadout;
use tiltyard_protocol::arena::tactical::{Deed, Entity};
use tiltyard_protocol::{Cell, Direction, Seat};

use super::Scene;
use super::stance::{Pose, Stance};
use super::tiles::Tile;
use crate::games::art::{Grid, Pen, Picture, Sprite, ink, scatter, seat_ink, sprite};
use crate::ui::look::colours::Rgb;
use crate::ui::look::prelude::*;

/// Each is also among, or near one of, a terminal's 256 colours.
const EARTH: [Rgb; 2] = [[58, 50, 50], [68, 60, 58]];
const EMBERS: Rgb = [90, 22, 16];
const THREAT: [Rgb; 2] = [[150, 30, 36], [222, 48, 44]];

struct Painter {
    picture: Picture,
    grid: Grid,
    /// The pixel at the grid's top left.
    origin: (i32, i32),
}

/// `area` holds the grid, and the stands round it.
pub(super) fn draw(
    scene: &Scene,
    tiles: &BTreeMap<Cell, Tile>,
    stances: &[Stance],
    grid: Grid,
    area: Rect,
    buffer: &mut Buffer,
) {
    let origin = (i32::from(grid.area.x - area.x), 2 * i32::from(grid.area.y - area.y));
    let mut painter = Painter { picture: Picture::new(area, 1), grid, origin };
    painter.surroundings();
    tiles.iter().for_each(|(&cell, &tile)| painter.ground(cell, tile, scene.seat.is_some()));
    for (&cell, tile) in tiles {
        match tile {
            Tile::Pillar => painter.stand("pillar", cell),
            Tile::Burning(Some(frame)) => painter.stand(&format!("flame.{frame}"), cell),
            _ => {}
        }
    }
    let hands = Vec::from_iter(stances.iter().map(|stance| painter.body(stance)));
    stances.iter().zip(hands).for_each(|(stance, hand)| painter.weapon(stance, hand));
    stances.iter().for_each(|stance| painter.sparks(stance));
    for entity in scene.entities {
        let Entity::Fireball(ball) = entity else { continue };
        let mut marks = scene.entities.iter().filter_map(Entity::mark);
        let cell = Cell::new(ball.x, ball.y);
        let path = marks.find(|mark| mark.deed == Deed::Fireball && mark.cells.contains(&cell));
        let flip = path.and_then(|path| path.cells.last()).is_some_and(|end| end.x < cell.x);
        let (middle, ball) = (painter.at(grid.middle(cell)), painter.sprite("fireball"));
        painter.picture.centre(ball, middle, Pen { flip, ..Pen::default() });
    }
    painter.picture.show(scene.look, buffer);
    let title = Span::styled(format!(" {} ", scene.status.map), palette::FAINT);
    paint::label(buffer, area, i32::from(area.width) / 2, origin.1 / 2 - 2, title);
}

/// How far a duelist's head is above its feet, in pixels.
pub(super) fn stature(grid: Grid) -> i32 {
    sized(grid, "wizard_none").height()
}

fn sized(grid: Grid, name: &str) -> &'static Sprite {
    let size = match grid.size.1 {
        ..4 => "tiny",
        4..6 => "small",
        _ => "mid",
    };
    sprite(&format!("{size}.{name}"))
}

impl Painter {
    fn at(&self, (x, y): (i32, i32)) -> (i32, i32) {
        (x + self.origin.0, y + self.origin.1)
    }

    fn sprite(&self, name: &str) -> &'static Sprite {
        sized(self.grid, name)
    }

    fn stand(&mut self, name: &str, cell: Cell) {
        self.picture.stand(self.sprite(name), self.at(self.grid.feet(cell)), Pen::default());
    }

    /// A crowd in the dusk, behind a barrier in the colours of each end's seat.
    fn surroundings(&mut self) {
        let (width, height) = (self.picture.width, self.picture.height);
        self.picture.fill((0, 0), (width, height), ink(b'k'));
        for row in 0..=height / 4 {
            self.picture.fill((0, 4 * row + 3), (width, 1), ink(b'B'));
            for place in (0..=width / 4).filter(|&it| !scatter(it, row).is_multiple_of(7)) {
                let (x, y) = (4 * place - 2 * (row % 2), 4 * row);
                let seat = Seat(u8::from(x > width / 2));
                let face = b"sSb"[scatter(row, place) as usize % 3];
                self.picture.fill((x + 1, y + 1), (1, 1), ink(face));
                self.picture.fill((x, y + 2), (3, 1), seat_ink(b'2', seat));
            }
        }
        self.picture.wash((0, 0), (width, height), ink(b'k'), 62);
        let (across, down) = self.grid.corner(Cell::new(self.grid.columns, self.grid.rows));
        for (seat, x) in [(Seat(0), -1), (Seat(1), across / 2)] {
            self.picture.fill(
                self.at((x, -1)),
                (across - across / 2 + 1, down + 2),
                seat_ink(b'1', seat),
            );
        }
    }

    /// To a player every threat is red. A spectator sees each in the colour of its seat.
    fn ground(&mut self, cell: Cell, tile: Tile, is_seated: bool) {
        let (corner @ (x, y), size @ (width, height)) =
            (self.at(self.grid.corner(cell)), self.grid.size);
        let colour = match tile {
            Tile::Open | Tile::Pillar | Tile::Smouldering => {
                EARTH[usize::from((cell.x + cell.y) % 2 == 0)]
            }
            Tile::Burning(_) => EMBERS,
            Tile::Threatened { is_imminent, .. } if is_seated => THREAT[usize::from(is_imminent)],
            Tile::Threatened { by, is_imminent: true } => seat_ink(b'2', by),
            Tile::Threatened { by, .. } => seat_ink(b'1', by),
            // Seat 1's own colour would pass for a threat.
            Tile::Aimed(_) => ink(b'x'),
            Tile::Struck(_) => ink(b'd'),
            Tile::Lightning => ink(b'i'),
        };
        self.picture.fill(corner, size, colour);
        match tile {
            Tile::Smouldering | Tile::Burning(_) => {
                let spot = scatter(x, y) as i32;
                self.picture.dot((x + spot % width, y + spot / width % height), ink(b'o'));
            }
            Tile::Lightning if height >= 4 => (0..width).for_each(|step| {
                let rise = (2 * step - width).abs() * (height - 1) / width;
                self.picture.fill((x + step, y + rise), (1, (height / 3).max(1)), ink(b'w'));
            }),
            _ => {}
        }
    }

    fn feet(&self, stance: &Stance) -> (i32, i32) {
        let (x, y) = self.at(self.grid.feet(stance.cell));
        // The smallest sprites have an even width, with the arm on one side of the body's three.
        let arm = i32::from(self.grid.size.1 < 4 && stance.facing > 0);
        (x + arm + stance.shift(self.grid.size.0), y - self.grid.size.1 / 4)
    }

    /// Gives the place of its hand.
    fn body(&mut self, stance: &Stance) -> (i32, i32) {
        let Loadout { class, armor, .. } = stance.loadout;
        let (body, (x, y)) = (self.sprite(&format!("{class}_{armor}")), self.feet(stance));
        let flash = stance.hurt.filter(|age| *age < 4);
        let tint = flash.map(|age| ink(if age < 2 { b'w' } else { b'q' }));
        let pen = Pen { seat: stance.seat, flip: stance.facing < 0, tint };
        if stance.pose == Pose::Fallen {
            self.picture.hold(body, (x, y - body.width()), 3, pen);
            return (x + stance.facing * body.width() / 2, y - 1);
        }
        self.picture.outline(body, (x, y), ink(b'k'), pen);
        self.picture.stand(body, (x, y), pen)
    }

    fn weapon(&mut self, stance: &Stance, (x, y): (i32, i32)) {
        let stature = stature(self.grid);
        let (quarters, lift) = match stance.pose {
            Pose::Ready => (0, 0),
            Pose::WindingUp => (3, stature * 3 / 4),
            Pose::Casting(..) => (0, stature / 4),
            Pose::Striking(Direction::Up) => (0, stature / 2),
            Pose::Striking(Direction::Down) => (2, -stature / 4),
            Pose::Striking(_) | Pose::Fallen => (1, 0),
            Pose::Spent => (2, 0),
        };
        let weapon = self.sprite(&stance.loadout.weapon.to_string());
        let pen = Pen { flip: stance.facing < 0, ..Pen::default() };
        self.picture.hold(weapon, (x + stance.facing, y - lift), quarters, pen);
    }

    fn sparks(&mut self, stance: &Stance) {
        let ((x, y), stature) = (self.feet(stance), stature(self.grid));
        let front = x + stance.facing * (stature / 3 + 1);
        let (name, place, tint) = match (stance.pose, stance.hurt) {
            (_, Some(..3)) => ("spark", (front, y - stature / 2), None),
            _ if stance.is_ringing => ("spark", (front, y - stature / 2), Some(b'a')),
            (Pose::Casting(deed, is_half_done), _) => {
                let glow = match deed {
                    Deed::Fireball => b'o',
                    Deed::Heal => b'j',
                    _ => b'a',
                };
                let name =
                    if is_half_done && deed == Deed::Fireball { "fireball" } else { "spark" };
                (name, (front, y - stature), (name == "spark").then_some(glow))
            }
            _ => return,
        };
        let pen = Pen { flip: stance.facing < 0, tint: tint.map(ink), ..Pen::default() };
        self.picture.centre(self.sprite(name), place, pen);
    }
}
