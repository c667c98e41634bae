//! Reads the sheets of sprites. `web/site/art/README.md` gives their format.

use std::collections::HashMap;
use std::sync::LazyLock;

use tiltyard_protocol::Seat;

use crate::ui::look::colours::Rgb;

pub(super) const SHEETS: &[&str] = &[
    include_str!("../../../../web/site/art/common.txt"),
    include_str!("../../../../web/site/art/arena.txt"),
    include_str!("../../../../web/site/art/maze.txt"),
    include_str!("../../../../web/site/art/quest.txt"),
    include_str!("../../../art/arena.txt"),
    include_str!("../../../art/maze.txt"),
    include_str!("../../../art/quest.txt"),
    include_str!("../../../art/siege.txt"),
];

pub(super) static ART: LazyLock<Art> = LazyLock::new(Art::read);

pub(super) struct Art {
    /// By letter: one colour, or one for each seat.
    pub(super) palette: [Vec<Rgb>; 256],
    pub(super) sprites: HashMap<&'static str, Sprite>,
}

pub(crate) struct Sprite {
    /// A letter of the palette for each pixel, or `.` for none.
    pub(super) rows: Vec<&'static [u8]>,
    /// A figure's hand, or a weapon's grip.
    pub(crate) pin: (i32, i32),
}

impl Sprite {
    pub(crate) fn width(&self) -> i32 {
        self.rows.first().map_or(0, |row| row.len() as i32)
    }

    pub(crate) fn height(&self) -> i32 {
        self.rows.len() as i32
    }
}

impl Art {
    fn read() -> Self {
        let (mut palette, mut sprites) = ([const { Vec::new() }; 256], Vec::new());
        for line in SHEETS.iter().flat_map(|sheet| sheet.lines()) {
            match Vec::from_iter(line.split_whitespace())[..] {
                [] | ["#", ..] => {}
                ["=", name, ref pin @ ..] => {
                    let part = |n: usize| pin.get(n).and_then(|it| it.parse().ok()).unwrap_or(0);
                    sprites.push((name, Sprite { rows: Vec::new(), pin: (part(0), part(1)) }));
                }
                [row] => {
                    if let Some((_, sprite)) = sprites.last_mut() {
                        sprite.rows.push(row.as_bytes());
                    }
                }
                [letter, ref colours @ ..] => {
                    let colours = colours.iter().filter_map(|colour| read_colour(colour));
                    palette[usize::from(letter.as_bytes()[0])] = colours.collect();
                }
            }
        }
        Self { palette, sprites: sprites.into_iter().collect() }
    }
}

fn read_colour(text: &str) -> Option<Rgb> {
    let [_, colour @ ..] = u32::from_str_radix(text.strip_prefix('#')?, 16).ok()?.to_be_bytes();
    Some(colour)
}

/// A view can name anything, so an unknown sprite is simply blank.
pub(crate) fn sprite(name: &str) -> &'static Sprite {
    static BLANK: Sprite = Sprite { rows: Vec::new(), pin: (0, 0) };
    ART.sprites.get(name).unwrap_or(&BLANK)
}

/// A letter of the palette as a colour.
pub(crate) fn ink(letter: u8) -> Rgb {
    seat_ink(letter, Seat(0))
}

/// `1`, `2` and `3` are the seat's dark, middle and light colours.
pub(crate) fn seat_ink(letter: u8, seat: Seat) -> Rgb {
    let colours = &ART.palette[usize::from(letter)];
    colours.get(seat.index() % colours.len().max(1)).copied().unwrap_or_default()
}
