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
    let inside = padded_panel(buffer, paint::centred(area, 62, 9), title);
    paint::prose(buffer, Rect { height: 2, ..inside }, [Line::raw(about)]);
    paint::put(buffer, inside, 2, 3, Span::styled("›", palette::KEY));
    paint::put(buffer, inside, 4, 3, field.line(50));
    paint::prose(
        buffer,
        Rect { y: inside.y + 5, height: 2, ..inside },
        [Line::styled(problem, palette::BAD)],
    );
}
