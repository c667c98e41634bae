//! How each floor looks.

use crate::games::arena::backdrop::Backdrop;
use crate::games::art::{Pen, Picture, ink, scatter, sprite};
use crate::games::maze::floor::Masonry;

pub(super) struct Dungeon {
    /// Its sprites' names begin with this.
    id: &'static str,
    pub(super) title: &'static str,
    pub(super) masonry: Masonry,
    pub(super) backdrop: Backdrop,
}

#[rustfmt::skip]
const BRICKS: &[&str] = &[
    "___|_______|_______|____",
    "_______|_______|_______|",
    "___|_______|  (  )_|____",
    "_______|_____  ||______|",
];

static DUNGEONS: [Dungeon; 3] = [
    Dungeon {
        id: "cellars",
        title: "Cellars",
        masonry: Masonry { floor: *b"KK", wall: *b"bBk" },
        backdrop: Backdrop { paint: |it, feet| paint("cellars", it, feet), sketch: BRICKS },
    },
    Dungeon {
        id: "crypt",
        title: "Crypt",
        masonry: Masonry { floor: *b"KK", wall: *b"pPN" },
        backdrop: Backdrop { paint: |it, feet| paint("crypt", it, feet), sketch: BRICKS },
    },
    Dungeon {
        id: "forge",
        title: "Forge",
        masonry: Masonry { floor: *b"BB", wall: *b"mnN" },
        backdrop: Backdrop { paint: |it, feet| paint("forge", it, feet), sketch: BRICKS },
    },
];

impl Dungeon {
    /// One from a later release looks like the first.
    pub(super) fn named(id: &str) -> &'static Self {
        DUNGEONS.iter().find(|it| it.id == id).unwrap_or(&DUNGEONS[0])
    }
}

fn paint(id: &str, picture: &mut Picture, feet: i32) {
    let (width, height, pen) = (picture.width, picture.height, Pen::default());
    let (middle, horizon) = (width / 2, feet - (feet / 4).min(15));
    let [face, plain, worn] =
        ["wall.face", "floor.0", "floor.1"].map(|it| sprite(&format!("{id}.{it}")));
    for x in 0..=width / 16 {
        // Only the lower half of the tile is bricks, so each course covers the top of the one below.
        for course in 0..=horizon / 8 {
            picture.blit(face, (16 * x, horizon - 16 - 8 * course), pen);
        }
        for y in 0..=(height - horizon) / 16 {
            let tile = if scatter(x, y).is_multiple_of(4) { worn } else { plain };
            picture.blit(tile, (16 * x, horizon + 16 * y), pen);
        }
    }
    // The wall is kept dark, so that the figures stand out, but for the glow round the torches.
    let (apart, flame) = (38, (horizon - 20).max(6));
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        let away = (((x - middle).abs() - apart).pow(2) + (y - flame).pow(2)).isqrt();
        let shade = if y < horizon { (15 + away / 5 * 15).min(65) } else { 35 };
        picture.wash((x, y), (1, 1), ink(b'k'), shade);
    }
    for side in [-1, 1] {
        picture.centre(sprite("torch.0"), (middle + side * apart, flame + 3), pen);
        for place in 0..width / 80 {
            let prop = sprite(&format!("{id}.prop.{}", (place + i32::from(side > 0)) % 2));
            picture.stand(prop, (middle + side * (54 + 24 * place), horizon + 2), pen);
        }
    }
}
