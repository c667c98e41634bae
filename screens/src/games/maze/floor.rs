//! A maze's walls and floor, and whatever stands on it, at any size and for any game that has one.

use tiltyard_protocol::Cell;

use crate::games::art::{Grid, Pen, Picture, ink, sprite};
use crate::games::screen::terrain_at;
use crate::ui::look::Colours;
use crate::ui::look::prelude::*;

/// What a maze is built of, in letters of the palette.
#[derive(Clone, Copy)]
pub(crate) struct Masonry {
    /// The flagstones, and the joints between them.
    pub(crate) floor: [u8; 2],
    /// A wall's top, its face, and the face's mortar.
    pub(crate) wall: [u8; 3],
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Light {
    Day,
    Torch,
    Remembered,
}

/// Someone or something on the floor.
pub(crate) struct Token<'a> {
    pub(crate) cell: Cell,
    /// Of about 6×6 pixels, as in `screens/art/maze.txt`.
    pub(crate) sprite: &'a str,
    pub(crate) pen: Pen,
    /// What stands for it among characters: two columns, and in a large cell a head over them.
    pub(crate) letters: Span<'a>,
    pub(crate) head: &'a str,
    /// Of the palette: for its letters on a painted floor, and for the tile under them.
    pub(crate) inks: Option<[u8; 2]>,
    /// What its sprite cannot say, over its head.
    pub(crate) tag: Option<Span<'a>>,
}

pub(crate) struct Floor<'a> {
    pub(crate) grid: Grid,
    /// `#` is a wall, and `?` has not been seen.
    pub(crate) terrain: &'a [String],
    pub(crate) masonry: Masonry,
    pub(crate) light: &'a dyn Fn(Cell) -> Light,
    pub(crate) look: &'a Look,
}

impl Floor<'_> {
    /// Of two tokens on a cell, the later is on top.
    pub(crate) fn draw(&self, tokens: &[Token], buffer: &mut Buffer) {
        let (grid, is_large) = (self.grid, self.grid.size.1 >= 4);
        let has_sprites = is_large && self.look.has_pictures();
        self.draw_under(buffer, |picture| {
            let mut standing = Vec::from_iter(tokens.iter().filter(|_| has_sprites));
            standing.sort_by_key(|token| token.cell.y);
            for token in standing {
                picture.stand(sprite(token.sprite), grid.feet(token.cell), token.pen);
            }
        });
        for Token { cell, letters, head, tag, inks, .. } in tokens {
            if has_sprites {
                let (x, y) = grid.feet(*cell);
                paint::label(
                    buffer,
                    grid.area,
                    x,
                    (y - 8).max(0) / 2,
                    Line::from_iter(tag.clone()),
                );
            } else if is_large {
                let body = format!("{:^4}", letters.content.trim_end());
                grid.label(buffer, *cell, 1, Span::styled(*head, letters.style));
                grid.label(buffer, *cell, 0, Span::styled(body, letters.style));
            } else {
                grid.label(buffer, *cell, 0, self.lit(letters.clone(), *inks));
            }
        }
    }

    /// Only the walls and the floor. If they are a picture, `furnish` adds to it.
    pub(crate) fn draw_under(&self, buffer: &mut Buffer, furnish: impl FnOnce(&mut Picture)) {
        if !self.look.has_pictures() {
            return self.grid.cells().for_each(|cell| self.write(cell, buffer));
        }
        let mut picture = Picture::new(self.grid.area, 1);
        self.grid.cells().for_each(|cell| self.paint(cell, &mut picture));
        furnish(&mut picture);
        picture.show(self.look, buffer);
    }

    /// On a painted floor, a letter that has no inks is set in a block of its colour.
    fn lit<'a>(&self, letters: Span<'a>, inks: Option<[u8; 2]>) -> Span<'a> {
        match inks.map(|both| both.map(|it| self.look.colours.nearest(ink(it)))) {
            _ if !self.look.has_pictures() => letters,
            Some([letter, tile]) => letters.style(Style::new().fg(letter).bg(tile).bold()),
            None => letters.patch_style(palette::SELECTED),
        }
    }

    fn at(&self, cell: Cell) -> char {
        terrain_at(self.terrain, cell).unwrap_or('?')
    }

    fn paint(&self, cell: Cell, picture: &mut Picture) {
        let (corner @ (x, y), size @ (width, height)) =
            (self.grid.corner(cell), self.grid.size_of(cell));
        let ([stone, joint], [top, face, mortar]) =
            (self.masonry.floor.map(ink), self.masonry.wall.map(ink));
        match self.at(cell) {
            '?' => return picture.fill(corner, size, [10, 6, 14]),
            '#' => {
                picture.fill(corner, size, top);
                if self.at(cell.offset(0, 1)) != '#' {
                    let courses = self.grid.thin.unwrap_or(height) / 2;
                    picture.fill((x, y + height - courses), (width, courses), face);
                    for course in (0..courses).filter(|_| courses >= 2) {
                        picture
                            .dot((x + course * width / 2 % width, y + height - 1 - course), mortar);
                    }
                }
            }
            _ if self.grid.thin.is_some() => picture.fill(corner, size, stone),
            _ => {
                picture.fill(corner, size, joint);
                let slab = (width - i32::from(height >= 4), height - i32::from(height >= 4));
                picture.fill(corner, slab, stone);
            }
        }
        match (self.light)(cell) {
            Light::Day => {}
            Light::Torch => picture.wash(corner, size, ink(b'y'), 15),
            Light::Remembered => picture.wash(corner, size, ink(b'k'), 50),
        }
    }

    fn write(&self, cell: Cell, buffer: &mut Buffer) {
        let (grid, light) = (self.grid, (self.light)(cell));
        let (bricks, stone) = match self.look.colours {
            Colours::None => (self.look.glyph("▓", "#"), palette::FAINT),
            _ => (if grid.size.0 > 2 { "#" } else { "# " }, palette::STONE),
        };
        match self.at(cell) {
            '?' => grid.fill(buffer, cell, "░", palette::FAINT),
            '#' if light == Light::Remembered => grid.fill(buffer, cell, bricks, stone.dim()),
            '#' => grid.fill(buffer, cell, bricks, stone),
            _ if grid.thin.is_some() => {}
            _ => {
                let style = if light == Light::Torch { palette::GOLD } else { palette::FAINT };
                grid.label(buffer, cell, 0, Span::styled("- ", style));
            }
        }
    }
}
