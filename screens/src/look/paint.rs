//! Small pieces that every screen draws with. None of them can reach outside its area.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Paragraph, Widget, Wrap};
use tiltyard_protocol::TICK_RATE;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::palette;

/// Writes at a column and row of `area`. What starts outside is skipped; what runs over is cut.
pub(crate) fn put<'a>(buffer: &mut Buffer, area: Rect, x: i32, y: i32, text: impl Into<Line<'a>>) {
    let area = area.intersection(buffer.area);
    if let (Ok(x), Ok(y)) = (u16::try_from(x), u16::try_from(y))
        && x < area.width
        && y < area.height
    {
        buffer.set_line(area.x + x, area.y + y, &text.into(), area.width - x);
    }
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

/// Writes lines from the top of `area`, wrapping the long ones.
pub(crate) fn prose<'a>(
    buffer: &mut Buffer,
    area: Rect,
    lines: impl IntoIterator<Item = Line<'a>>,
) {
    let lines: Vec<_> = lines.into_iter().collect();
    Paragraph::new(lines).wrap(Wrap { trim: false }).render(area.intersection(buffer.area), buffer);
}

/// Breaks a line into rows of at most `width` columns, between words where it can.
pub(crate) fn wrap(line: Line, width: usize) -> Vec<Line<'static>> {
    let mut rows = vec![Line::default()];
    for span in &line.spans {
        for word in span.content.split_inclusive(' ') {
            let pieces =
                if word.width() > width { word.graphemes(true).collect() } else { vec![word] };
            for piece in pieces {
                let span = Span::styled(piece.to_owned(), line.style.patch(span.style));
                match rows.last_mut().filter(|row| row.width() + piece.trim_end().width() <= width)
                {
                    Some(row) => row.push_span(span),
                    None => rows.push(span.into()),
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
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(palette::FAINT)
        .title_style(palette::STRONG.not_dim())
        .title(title);
    let inside = block.inner(area);
    Clear.render(area, buffer);
    block.render(area, buffer);
    inside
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

/// Ticks as `m:ss`, rounded up so that a countdown shows 0:00 only when it is over.
pub(crate) fn clock(ticks: u32) -> String {
    let seconds = ticks.div_ceil(TICK_RATE);
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A number with its noun: `1 step`, `2 steps`.
pub(crate) fn count(number: impl Into<i64>, noun: &str) -> String {
    match number.into() {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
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
    fn a_meter_tells_almost_from_wholly() {
        let filled = |value| meter(value, 100, 10, palette::GOOD)[0].width();
        assert_eq!([-4, 0, 1, 99, 100, 180].map(filled), [0, 0, 1, 9, 10, 10]);
    }
}
