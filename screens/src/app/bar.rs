//! The bottom row: the front page's keys, unless there is something more pressing to say.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use super::context::Context;
use super::page::AnyPage;
use crate::keys::{Binding, Key};
use crate::look::{paint, palette};

pub(super) fn draw(page: &mut dyn AnyPage, context: &Context, area: Rect, buffer: &mut Buffer) {
    let typing = page.field().is_some();
    let mut line = page.status(context, area.width);
    let hidden_while_typing = typing && line.width() > 0;
    if let Some(pressing) = pressing(context).filter(|_| !hidden_while_typing) {
        // A long message takes the row above as well.
        let rows = if pressing.width() < usize::from(area.width) { 1 } else { 2 };
        let area = Rect { y: area.bottom() - rows, height: rows, ..area };
        Clear.render(area, buffer);
        return paint::prose(
            buffer,
            Rect { x: area.x + 1, width: area.width - 1, ..area },
            [pressing],
        );
    }
    let mut rows: Vec<_> = page.bindings(context).into_iter().filter(|row| row.hinted).collect();
    if !typing && !rows.iter().any(|row| row.keys.contains(&(Key::Char('?'), ()))) {
        rows.insert(rows.len().saturating_sub(1), Binding::new('?', "help", ()));
    }
    let mut hints: Vec<_> = rows.iter().map(|row| hint(row, context)).collect();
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

fn hint(row: &Binding<()>, context: &Context) -> [Span<'static>; 2] {
    [
        Span::styled(format!(" {}", row.caption(&context.look.keymap)), palette::KEY),
        format!(" {} ", row.label).into(),
    ]
}

fn pressing(context: &Context) -> Option<Line<'static>> {
    let Some(cause) = &context.session.lost else {
        return context.notice.as_ref().map(|notice| notice.line.clone());
    };
    let next = match context.session.retry_in(context.now) {
        Some(wait) => format!("Trying again in {} s", wait.as_secs() + 1),
        None => "Trying again…".to_owned(),
    };
    Some(Line::styled(
        format!("Connection lost: {}. {next}", paint::fit(cause, 38)),
        palette::BAD.bold(),
    ))
}
