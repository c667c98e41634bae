//! Sprites as SVG, for the server's pages that run no script.

use std::collections::BTreeMap;

use super::sheet::{ART, Sprite, sprite};

/// Sprites in a seat's colours, each over the last, with their pins at the origin. A pixel is a unit.
pub fn svg_of(names: &[&str], seat: usize) -> String {
    let mut svg = String::new();
    for Sprite { pin, rows } in names.iter().map(|name| sprite(name)) {
        let mut outlines = BTreeMap::<_, String>::new();
        for (y, row) in (-pin.1..).zip(rows) {
            let mut x = -pin.0;
            for run in row.chunk_by(u8::eq) {
                if let Some(colour) = ART.palette[usize::from(run[0])].iter().cycle().nth(seat) {
                    *outlines.entry(colour).or_default() +=
                        &format!("M{x} {y}h{0}v1h-{0}", run.len());
                }
                x += run.len() as i32;
            }
        }
        for ([red, green, blue], outline) in outlines {
            svg += &format!(r##"<path fill="#{red:02x}{green:02x}{blue:02x}" d="{outline}"/>"##);
        }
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
