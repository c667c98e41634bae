//! The bottom row: the front page's keys, unless there is something more pressing to say.

use crate::ui::page::AnyPage;
use crate::ui::prelude::*;

pub(super) fn draw(page: &mut dyn AnyPage, context: &Context, area: Rect, buffer: &mut Buffer) {
    let mut line = page.status(context, area.width);
    // A line that is typed in this row stays in sight, and only a warning shows, above it.
    let typing = page.field().is_some() && line.width() > 0;
    if let Some(pressing) = pressing(context, typing) {
        // A long message takes the row above as well.
        let mut rows = paint::hang(pressing, usize::from(area.width) - 1);
        rows.truncate(2);
        let height = rows.len() as u16;
        let area = Rect { y: area.bottom() - height - u16::from(typing), height, ..area };
        paint::clear(buffer, area);
        (0..).zip(rows).for_each(|(y, row)| paint::put(buffer, area, 1, y, row));
        if !typing {
            return;
        }
    }
    let rows = page.bindings_and_help(context);
    let mut hints: Vec<_> =
        rows.iter().filter(|row| row.hinted).map(|row| hint(row, context)).collect();
    // Help and the way out come last, and are the last to be dropped for lack of room.
    let always =
        Line::from_iter(hints.split_off(hints.len().saturating_sub(2)).into_iter().flatten());
    let room = usize::from(area.width).saturating_sub(always.width());
    for hint in hints {
        if line.width() + hint.iter().map(Span::width).sum::<usize>() <= room {
            line.extend(hint);
        }
    }
    paint::put(buffer, area, 0, 0, line);
    paint::put_right(buffer, area, 0, always);
}

fn hint(row: &Binding<Key>, context: &Context) -> [Span<'static>; 3] {
    let target =
        if let [(key, _)] = row.keys[..] { context.look.presses(key) } else { palette::PLAIN };
    [
        " ".into(),
        Span::styled(row.caption(&context.look.keymap), target.patch(palette::KEY)),
        Span::styled(format!(" {} ", row.label), target),
    ]
}

fn pressing(context: &Context, only_warnings: bool) -> Option<Line<'static>> {
    let Some(cause) = context.connection.lost() else { return context.notices.line(only_warnings) };
    let next = match context.connection.retry_in(context.now) {
        Some(wait) => format!("Trying again in {} s", wait.as_secs() + 1),
        None => "Trying again…".to_owned(),
    };
    let text = format!("Connection lost: {}. {next}", paint::fit(cause, 38));
    Some(Line::styled(text, palette::BAD.bold()))
}
