//! How each floor looks.

use crate::games::arena::backdrop::Backdrop;
use crate::games::art::{Pen, Picture, ink, scatter, sprite};

pub(super) struct Dungeon {
    /// Its sprites' names begin with this.
    pub(super) id: &'static str,
    pub(super) title: &'static str,
    /// On the map: the inks of a wall's top, and of its face.
    pub(super) stone: [u8; 2],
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
        stone: *b"bB",
        backdrop: Backdrop { paint: |it, feet| paint("cellars", it, feet), sketch: BRICKS },
    },
    Dungeon {
        id: "crypt",
        title: "Crypt",
        stone: *b"pP",
        backdrop: Backdrop { paint: |it, feet| paint("crypt", it, feet), sketch: BRICKS },
    },
    Dungeon {
        id: "forge",
        title: "Forge",
        stone: *b"mn",
        backdrop: Backdrop { paint: |it, feet| paint("forge", it, feet), sketch: BRICKS },
    },
];

impl Dungeon {
    /// One from a later release looks like the first.
    pub(super) fn named(id: &str) -> &'static Self {
        DUNGEONS.iter().find(|it| it.id == id).unwrap_or(&DUNGEONS[0])
    }
}

/// Paves a picture from this height down.
pub(super) fn pave(id: &str, picture: &mut Picture, top: i32) {
    for x in 0..=picture.width / 16 {
        for y in 0..=(picture.height - top) / 16 {
            let tile = sprite(&format!("{id}.floor.{}", u8::from(scatter(x, y).is_multiple_of(4))));
            picture.blit(tile, (16 * x, top + 16 * y), Pen::default());
        }
    }
}

fn paint(id: &str, picture: &mut Picture, feet: i32) {
    let (width, middle, pen) = (picture.width, picture.width / 2, Pen::default());
    let (horizon, face) = (feet - (feet / 4).min(15), sprite(&format!("{id}.wall.face")));
    for x in 0..=width / 16 {
        // Only the lower half of the tile is bricks, so each course covers the top of the one below.
        for course in 0..=horizon / 8 {
            picture.blit(face, (16 * x, horizon - 16 - 8 * course), pen);
        }
    }
    pave(id, picture, horizon);
    for (place, side) in (0..width / 64).flat_map(|place| [(place, -1), (place, 1)]) {
        let prop = sprite(&format!("{id}.prop.{}", (place + i32::from(side > 0)) % 2));
        picture.stand(prop, (middle + side * (46 + 22 * place), horizon + 2), pen);
    }
    // The wall is kept dark, so that the figures stand out, but for the glow round the torch.
    let height = picture.height;
    for (x, y) in (0..width).flat_map(|x| (0..height).map(move |y| (x, y))) {
        let away = ((x - middle).pow(2) + (y - horizon + 10).pow(2)).isqrt();
        picture.wash(
            (x, y),
            (1, 1),
            ink(b'k'),
            (15 + away / 8 * 10).min(if y < horizon { 65 } else { 35 }),
        );
    }
    picture.stand(sprite("torch.0"), (middle, (horizon - 8).max(14)), pen);
}
