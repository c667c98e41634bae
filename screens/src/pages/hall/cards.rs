//! A game's card: its emblem, its motto and its modes.

use crate::games::{self, Group};
use crate::ui::prelude::*;

/// A card with this many rows has room for a large emblem and for each mode's blurb.
pub(super) const TALL: u16 = 26;

/// `chosen` is a place among the game's entries, if this is the game at hand.
pub(super) fn draw(
    group: &Group,
    chosen: Option<usize>,
    look: &Look,
    area: Rect,
    buffer: &mut Buffer,
) {
    let title = Span::styled(format!(" {}", group.title), group.colour.bold());
    let inside = paint::panel(buffer, area, vec![look.key(group.key), title]);
    if chosen.is_some() {
        paint::embolden(buffer, area, group.colour, look.ascii);
    }
    let is_tall = area.height >= TALL;
    let emblem = emblem(group, is_tall, look);
    let (top, gap) = (i32::from(is_tall), i32::from(is_tall));
    let motto = top + emblem.len() as i32 + gap;
    (top..).zip(emblem).for_each(|(y, row)| paint::put_centred(buffer, inside, y, row));
    paint::put_centred(buffer, inside, motto, Span::styled(group.motto, group.colour));

    let (list, width) = (paint::below(inside, (motto + 1 + gap) as u16), usize::from(inside.width));
    let mut rows = Vec::new();
    for (place, entry) in games::entries(group).into_iter().enumerate() {
        let (mark, style) = match chosen == Some(place) {
            true => ('▶', palette::SELECTED),
            false => (' ', palette::PLAIN),
        };
        rows.push(Line::styled(paint::pad(&format!("{mark} {}", entry.title()), width), style));
        if is_tall {
            let blurb = Line::styled(format!("    {}", entry.blurb()), palette::FAINT);
            let blurb = paint::wrap(blurb, width - 1, "    ").into_iter();
            rows.extend(blurb.chain([Line::default()]).take(2));
        }
    }
    paint::put_rows(buffer, list, rows);
}

/// A small one has two pixels to a cell, and a large one two cells to a pixel. No cell has a
/// background, so the shape is the same with no colour.
fn emblem(group: &Group, is_large: bool, look: &Look) -> Vec<Line<'static>> {
    let cell = |(upper, lower)| {
        let glyph = match (upper != '.', lower != '.') {
            (true, true) => "█",
            (true, false) => look.glyph("▀", "\""),
            (false, true) => look.glyph("▄", "o"),
            (false, false) => " ",
        };
        let style = if upper == '+' || lower == '+' { palette::GOLD } else { group.colour };
        Span::styled(glyph.repeat(1 + usize::from(is_large)), style)
    };
    let rows = group.emblem.chunks(if is_large { 1 } else { 2 });
    rows.map(|rows| rows[0].chars().zip(rows[rows.len() - 1].chars()).map(cell).collect()).collect()
}
