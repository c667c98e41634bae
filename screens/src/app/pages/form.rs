//! What the pages that ask for a line of text share.

use super::prelude::*;

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Submit,
    Cancel,
}

pub(super) fn submit_keys(submit: &'static str, cancel: &'static str) -> Vec<Binding<Action>> {
    vec![
        Binding::new(Key::Enter, submit, Action::Submit),
        Binding::new(Key::Esc, cancel, Action::Cancel),
    ]
}

/// A question, its field, and what was wrong with the last answer.
pub(super) fn draw_form(
    buffer: &mut Buffer,
    area: Rect,
    title: &str,
    about: &str,
    field: &Field,
    problem: &str,
) {
    let about: Vec<_> = about.lines().flat_map(|line| paint::wrap(line.into(), 58, "")).collect();
    let rows = about.len().max(2) as u16;
    // A long question grows downwards, and leaves what is above it in sight.
    let frame = Rect { height: rows + 7, ..paint::centred(area, 62, 9) };
    let inside = padded_panel(buffer, frame, title);
    (0..).zip(about).for_each(|(y, row)| paint::put(buffer, inside, 0, y, row));
    paint::put(buffer, inside, 2, (rows + 1).into(), Span::styled("›", palette::KEY));
    paint::put(buffer, inside, 4, (rows + 1).into(), field.line(50));
    paint::prose(
        buffer,
        Rect { y: inside.y + rows + 3, height: 2, ..inside },
        [Line::styled(problem, palette::BAD)],
    );
}
