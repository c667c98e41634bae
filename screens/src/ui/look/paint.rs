//! Small pieces that every screen draws with. None of them can reach outside its area.

use ratatui_core::buffer::{Buffer, Cell, CellWidth};
use ratatui_core::layout::{Margin, Offset, Rect};
use ratatui_core::style::Style;
use ratatui_core::text::{Line, Span};
use tiltyard_protocol::TICK_RATE;
pub(crate) use tiltyard_protocol::wording::count;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::palette;

/// Whether a character is printable, joins no other, and takes one column in every terminal: Latin,
/// Greek and Cyrillic letters, and the punctuation and shapes that the screens draw with.
pub(crate) fn is_simple(character: char) -> bool {
    matches!(
        character,
        ' '..='~' | '\u{a0}'..='¬' | '®'..='˿' | 'Α'..='ҁ' | '‐'..='‧' | '‰'..='›' | '←'..='⋿'
            | '─'..='◼' | '★' | '☆'
    )
}

/// Writes at a column and row of `area`. What starts outside is skipped; what runs over is cut.
pub(crate) fn put<'a>(buffer: &mut Buffer, area: Rect, x: i32, y: i32, text: impl Into<Line<'a>>) {
    let line = text.into();
    let mut cells = row_from(buffer, area, x, y);
    for span in &line.spans {
        cells = write(cells, &span.content, |cell| {
            cell.set_style(line.style).set_style(span.style);
        });
    }
}

/// Writes a line to a row, from the top left of `area`.
pub(crate) fn put_rows<'a>(
    buffer: &mut Buffer,
    area: Rect,
    lines: impl IntoIterator<Item = impl Into<Line<'a>>>,
) {
    (0..).zip(lines).for_each(|(y, line)| put(buffer, area, 0, y, line));
}

/// Like [`put`], but what is already there lends it no style. It is also the cheaper of the two.
pub(crate) fn stamp(buffer: &mut Buffer, area: Rect, x: i32, y: i32, text: &str, style: Style) {
    let mut model = Cell::EMPTY;
    model.set_style(style);
    write(row_from(buffer, area, x, y), text, |cell| {
        (cell.fg, cell.bg) = (model.fg, model.bg);
        (cell.underline_color, cell.modifier) = (model.underline_color, model.modifier);
    });
}

pub(crate) fn clear(buffer: &mut Buffer, area: Rect) {
    (0..area.height).for_each(|y| row_from(buffer, area, 0, y.into()).fill(Cell::EMPTY));
}

/// The cells from a column and row of `area` to its right edge.
fn row_from(buffer: &mut Buffer, area: Rect, x: i32, y: i32) -> &mut [Cell] {
    let area = area.intersection(buffer.area);
    match (u16::try_from(x), u16::try_from(y)) {
        (Ok(x), Ok(y)) if x < area.width && y < area.height => {
            let first = buffer.index_of(area.x + x, area.y + y);
            &mut buffer.content[first..][..usize::from(area.width - x)]
        }
        _ => &mut [],
    }
}

/// Gives the cells that are left.
fn write<'c>(mut cells: &'c mut [Cell], text: &str, style: impl Fn(&mut Cell)) -> &'c mut [Cell] {
    // Finding graphemes and their widths costs several times as much as writing them.
    if text.chars().all(is_simple) {
        let mut rest = cells.iter_mut();
        for (character, cell) in text.chars().zip(&mut rest) {
            style(cell.set_char(character));
        }
        return rest.into_slice();
    }
    for symbol in text.graphemes(true).filter(|symbol| !symbol.contains(char::is_control)) {
        let width = usize::from(symbol.cell_width());
        if width > cells.len() {
            break;
        }
        let (taken, rest) = cells.split_at_mut(width);
        if let [cell, hidden @ ..] = taken {
            style(cell.set_symbol(symbol));
            hidden.fill(Cell::EMPTY);
        }
        cells = rest;
    }
    cells
}

/// Writes in the middle of a row of `area`.
pub(crate) fn put_centred<'a>(buffer: &mut Buffer, area: Rect, y: i32, text: impl Into<Line<'a>>) {
    let line = text.into();
    put(buffer, area, (i32::from(area.width) - line.width() as i32).max(0) / 2, y, line);
}

/// Writes at the end of a row of `area`.
pub(crate) fn put_right<'a>(buffer: &mut Buffer, area: Rect, y: i32, text: impl Into<Line<'a>>) {
    let line = text.into();
    put(buffer, area, (i32::from(area.width) - line.width() as i32).max(0), y, line);
}

/// Writes round a column of `area`, as far as its edges allow. What is under it lends it no style.
pub(crate) fn label<'a>(
    buffer: &mut Buffer,
    area: Rect,
    x: i32,
    y: i32,
    text: impl Into<Line<'a>>,
) {
    let mut line = text.into();
    line.style = Style::reset().patch(line.style);
    let width = line.width() as i32;
    put(buffer, area, (x - width / 2).min(i32::from(area.width) - width).max(0), y, line);
}

/// Writes lines from the top of `area`, wrapping the long ones.
pub(crate) fn prose<'a>(
    buffer: &mut Buffer,
    area: Rect,
    lines: impl IntoIterator<Item = Line<'a>>,
) {
    put_rows(buffer, area, lines.into_iter().flat_map(|line| wrap(line, area.width.into(), "")));
}

/// Indents all rows but the first, so that the middle of someone's chat cannot pass for a new line.
pub(crate) fn hang(line: Line, width: usize) -> Vec<Line<'static>> {
    wrap(line, width, "  ")
}

/// Breaks a line into rows of at most `width` columns, between words where it can.
pub(crate) fn wrap(line: Line, width: usize, indent: &'static str) -> Vec<Line<'static>> {
    let mut rows = vec![Line::default()];
    for span in &line.spans {
        for word in span.content.split_inclusive(' ') {
            let pieces = if word.width() + indent.len() > width {
                word.graphemes(true).collect()
            } else {
                vec![word]
            };
            for piece in pieces {
                let span = Span::styled(piece.to_owned(), line.style.patch(span.style));
                match rows.last_mut().filter(|row| row.width() + piece.trim_end().width() <= width)
                {
                    Some(row) => row.push_span(span),
                    None => rows.push(vec![indent.into(), span].into()),
                }
            }
        }
    }
    rows
}

/// Clears `area`, draws a titled border round it, and gives the inside.
pub(crate) fn panel<'a>(buffer: &mut Buffer, area: Rect, title: impl Into<Line<'a>>) -> Rect {
    let area = area.intersection(buffer.area);
    let mut title = title.into();
    if title.width() > 0 {
        title.spans.insert(0, " ".into());
        title.spans.push(" ".into());
    }
    let (right, bottom) = (i32::from(area.width) - 1, i32::from(area.height) - 1);
    let rule = "─".repeat(area.width.saturating_sub(2).into());
    clear(buffer, area);
    stamp(buffer, area, 0, bottom, &format!("╰{rule}╯"), palette::FAINT);
    stamp(buffer, area, 0, 0, &format!("╭{rule}╮"), palette::FAINT);
    for y in 1..bottom {
        stamp(buffer, area, 0, y, "│", palette::FAINT);
        stamp(buffer, area, right, y, "│", palette::FAINT);
    }
    title.style = palette::STRONG.not_dim().patch(title.style);
    put(buffer, area.inner(Margin::new(1, 0)), 0, 0, title);
    let (width, height) = (area.width.saturating_sub(2), area.height.saturating_sub(2));
    Rect { width, height, ..area }.offset(Offset::new(1, 1))
}

/// Writes at the right of a panel's bottom border.
pub(crate) fn footnote(buffer: &mut Buffer, panel: Rect, mut note: Line) {
    note.spans.insert(0, " ".into());
    note.spans.push(" ".into());
    note.style = palette::PLAIN.not_dim().patch(note.style);
    put_right(buffer, panel.inner(Margin::new(1, 0)), i32::from(panel.height) - 1, note);
}

/// Colours a panel's border. Its lines are heavier too, for a terminal with no colour.
pub(crate) fn embolden(buffer: &mut Buffer, area: Rect, colour: Style, ascii: bool) {
    for position in area.intersection(buffer.area).positions() {
        let cell = &mut buffer[position];
        let heavy = match cell.symbol() {
            "─" if ascii => "=",
            "─" => "━",
            "│" => "┃",
            "╭" => "┏",
            "╮" => "┓",
            "╰" => "┗",
            "╯" => "┛",
            _ => continue,
        };
        cell.set_symbol(heavy).set_style(colour.not_dim());
    }
}

/// A panel with a column of space inside each side.
pub(crate) fn padded_panel<'a>(
    buffer: &mut Buffer,
    area: Rect,
    title: impl Into<Line<'a>>,
) -> Rect {
    panel(buffer, area, title).inner(Margin::new(1, 0))
}

/// What is left of `area` under its first `rows`.
pub(crate) fn below(area: Rect, rows: u16) -> Rect {
    Rect { y: area.y + rows, height: area.height.saturating_sub(rows), ..area }
}

/// A rectangle of at most this size in the middle of `area`.
pub(crate) fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// A bar that is empty only at 0 and full only at the maximum.
pub(crate) fn meter(value: i32, max: i32, width: u16, style: Style) -> [Span<'static>; 2] {
    let (value, max, width) = (i64::from(value), i64::from(max.max(1)), i64::from(width));
    let filled = (value * width / max).max(i64::from(value > 0)).min(width);
    [
        Span::styled("█".repeat(filled as usize), style),
        Span::styled("░".repeat((width - filled) as usize), palette::FAINT),
    ]
}

/// Losses and gains, each with its sign, to stand out over a field.
pub(crate) fn changes(amounts: impl IntoIterator<Item = i32>) -> Line<'static> {
    let change = |amount: i32| {
        let style = if amount < 0 { palette::BAD } else { palette::GOOD };
        Span::styled(format!(" {amount:+} "), style.reversed().bold())
    };
    amounts.into_iter().filter(|amount| *amount != 0).map(change).collect()
}

/// Ticks as `m:ss`, rounded up so that a countdown shows 0:00 only when it is over.
pub(crate) fn clock(ticks: u32) -> String {
    let seconds = ticks.div_ceil(TICK_RATE);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// The text in at most `width` columns, ending in an ellipsis if it was cut.
pub(crate) fn fit(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = 0;
    let kept = text.graphemes(true).take_while(|grapheme| {
        used += grapheme.width();
        used < width
    });
    kept.chain((width > 0).then_some("…")).collect()
}

/// The text in exactly `width` columns.
pub(crate) fn pad(text: &str, width: usize) -> String {
    let text = fit(text, width);
    let room = width.saturating_sub(text.width());
    text + &" ".repeat(room)
}

/// The screen as lines of text, without trailing spaces.
#[cfg(test)]
pub(crate) fn text_of(buffer: &Buffer) -> String {
    let row = |y| {
        let mut line = String::new();
        for x in 0..buffer.area.width {
            if line.width() <= usize::from(x) {
                line.push_str(buffer[(x, y)].symbol());
            }
        }
        line.trim_end().to_owned()
    };
    (0..buffer.area.height).map(row).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_and_combining_characters_keep_their_columns() {
        assert_eq!(pad("孫悟空", 5), "孫悟…");
        assert_eq!(pad("孫悟空", 4), "孫… ");
        assert_eq!(pad("e\u{301}e\u{301}", 3), "e\u{301}e\u{301} ");
        assert_eq!(fit("abc", 0), "");
    }

    #[test]
    fn a_simple_character_is_safe_and_a_column_of_its_own() {
        for character in ('\0'..='\u{3000}').filter(|&character| is_simple(character)) {
            let text = format!("a{character}{character}a");
            assert!(tiltyard_protocol::text::is_printable(character), "{character:?}");
            assert_eq!((text.width(), text.graphemes(true).count()), (4, 4), "{character:?}");
        }
    }

    #[test]
    fn text_is_put_as_ratatui_would_put_it() {
        let texts =
            ["", "plain", "░é·Ψ", "孫悟空", "e\u{301}\u{200b}x", "a\x1b\tb\u{ad}", "ｶﾞ👩\u{200d}🚀"];
        for (first, second) in texts.iter().flat_map(|first| texts.map(|second| (*first, second))) {
            let line =
                Line::from_iter([Span::styled(first, palette::BAD.not_dim()), second.into()])
                    .style(palette::KEY);
            for x in 0..9 {
                let mut ours = Buffer::with_lines([Line::styled(".........", palette::FAINT)]);
                let (mut theirs, area) = (ours.clone(), ours.area);
                put(&mut ours, area, x.into(), 0, line.clone());
                theirs.set_line(x, 0, &line, area.width - x);
                assert_eq!(ours, theirs);
            }
        }
    }

    #[test]
    fn a_meter_tells_almost_from_wholly() {
        let filled = |value| meter(value, 100, 10, palette::GOOD)[0].width();
        assert_eq!([-4, 0, 1, 99, 100, 180].map(filled), [0, 0, 1, 9, 10, 10]);
    }
}
