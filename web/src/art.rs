//! The sprites of `site/art` as SVG, for pages that run no script. `site/art/README.md` has their format.

use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Default)]
struct Sheet {
    /// A letter's colour, or one for each seat.
    palette: BTreeMap<u8, Vec<&'static str>>,
    sprites: BTreeMap<&'static str, Sprite>,
}

#[derive(Default)]
struct Sprite {
    pin: [i32; 2],
    rows: Vec<&'static str>,
}

static ART: LazyLock<Sheet> = LazyLock::new(|| {
    let paths = crate::paths().filter(|path| path.starts_with("art/"));
    let texts = paths.filter_map(|path| str::from_utf8(crate::file(path)?.bytes).ok());
    let (mut art, mut current) = (Sheet::default(), "");
    for line in texts.flat_map(str::lines) {
        match Vec::from_iter(line.split_whitespace())[..] {
            [] | ["#", ..] => {}
            ["=", name, ref pin @ ..] => {
                let pin = [0, 1].map(|axis| pin.get(axis).map_or(0, |it| it.parse().unwrap_or(0)));
                art.sprites.insert(name, Sprite { pin, rows: Vec::new() });
                current = name;
            }
            [row] => art.sprites.entry(current).or_default().rows.push(row),
            [letter, ref colours @ ..] => {
                art.palette.insert(letter.as_bytes()[0], colours.to_vec());
            }
        }
    }
    art
});

/// Sprites in a seat's colours, each over the last, with their pins at the origin. A pixel is a unit.
pub fn svg_of(names: &[&str], seat: usize) -> String {
    let mut svg = String::new();
    for Sprite { pin, rows } in names.iter().filter_map(|name| ART.sprites.get(name)) {
        let mut outlines = BTreeMap::<&str, String>::new();
        for (y, row) in (-pin[1]..).zip(rows) {
            let mut x = -pin[0];
            for run in row.as_bytes().chunk_by(u8::eq) {
                if let Some(colours) = ART.palette.get(&run[0]) {
                    let outline = outlines.entry(colours[seat % colours.len()]).or_default();
                    *outline += &format!("M{x} {y}h{0}v1h-{0}", run.len());
                }
                x += run.len() as i32;
            }
        }
        svg.extend(outlines.iter().map(|(fill, d)| format!(r#"<path fill="{fill}" d="{d}"/>"#)));
    }
    svg
}

#[cfg(test)]
mod tests {
    use super::svg_of;

    #[test]
    fn a_figure_wears_its_seat_s_colours_and_an_unknown_sprite_is_blank() {
        let [blue, gold] = [0, 4].map(|seat| svg_of(&["wizard_none.stand"], seat));
        assert!(blue.contains("#3b78dd") && !blue.contains("#e6b422"), "{blue}");
        assert!(gold.contains("#e6b422") && !gold.contains("#3b78dd"), "{gold}");
        assert_eq!(svg_of(&["weapon.none", "<script>"], 0), "");
    }
}
