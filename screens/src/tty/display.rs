//! What a terminal is showing, so that it need be sent only what changes.

use std::cell::RefCell;

use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect;

use super::ansi;
use super::changes::changes;
use crate::shell::{App, Event, Signals};
use crate::ui::look::Target;

thread_local! {
    /// Every display on a thread is drawn here, so that each holds one buffer and not two.
    static SCRATCH: RefCell<Buffer> = RefCell::default();
}

/// A new one assumes nothing of what is shown.
#[derive(Default)]
pub struct Display {
    shown: Buffer,
    signals: Option<Signals>,
}

impl Display {
    pub fn size(&self) -> (u16, u16) {
        (self.shown.area.width, self.shown.area.height)
    }

    /// Turns a click at a place into one on what is shown there.
    pub fn resolve_click(&self, event: Event) -> Event {
        let Event::ClickAt(x, y) = event else { return event };
        self.shown.cell((x, y)).and_then(Target::of).map_or(Event::Wake, Event::Click)
    }

    /// What to write so that the terminal shows the app as it now is.
    pub fn draw(&mut self, app: &mut App, size: (u16, u16)) -> String {
        self.update(size, |buffer| app.draw(buffer)) + &self.signal(app)
    }

    /// What sets the title, rings the bell and asks for clicks.
    fn signal(&mut self, app: &mut App) -> String {
        let (old, new) = (self.signals.take(), app.signals());
        let rings = old.as_ref().is_some_and(|old| old.bells != new.bells);
        let had_mouse = old.as_ref().is_some_and(|old| old.mouse);
        let clicks = if had_mouse == new.mouse { "" } else { ansi::report_clicks(new.mouse) };
        let is_renamed = old.and_then(|old| old.title) != new.title;
        let title = is_renamed.then(|| ansi::title(new.title.as_deref()));
        self.signals = Some(new);
        title.unwrap_or_default() + clicks + if rings { ansi::BELL } else { "" }
    }

    /// Has `draw` fill a blank screen, and gives what writes that over the last.
    fn update(&mut self, (width, height): (u16, u16), draw: impl FnOnce(&mut Buffer)) -> String {
        let (area, mut text) = (Rect::new(0, 0, width, height), String::new());
        if self.shown.area != area {
            self.shown = Buffer::empty(area);
            text += ansi::CLEAR;
        }
        SCRATCH.with_borrow_mut(|next| {
            next.resize(area);
            next.reset();
            draw(next);
            let runs = changes(&self.shown, next);
            let mut rows: Vec<_> = runs.iter().flatten().map(|&(_, y, _)| y).collect();
            rows.dedup();
            ansi::write(runs, &mut text);
            for y in rows {
                let row = next.index_of(0, y)..next.index_of(width - 1, y) + 1;
                self.shown.content[row.clone()].clone_from_slice(&next.content[row]);
            }
        });
        text
    }
}
