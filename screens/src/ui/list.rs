//! A list with a cursor, which scrolls to keep it in sight.

use super::keys::{Arrow, Binding};
use super::look::prelude::*;

/// Two keys that go to the choice before this one and the one after, wrapping round the ends.
pub(crate) fn cycle_keys(
    keys: [Arrow; 2],
    label: &'static str,
    index: usize,
    count: usize,
) -> Binding<usize> {
    Binding::group(keys.into_iter().zip([(index + count - 1) % count, (index + 1) % count]), label)
}

#[derive(Default)]
pub(crate) struct Cursor {
    pub(crate) index: usize,
    /// Another list on the page has the keys.
    is_hidden: bool,
    /// In a list that changes: the id of the chosen row, and whether that row has gone.
    id: Option<String>,
    is_lost: bool,
    top: usize,
}

impl Cursor {
    /// It starts on the row with this id.
    pub(crate) fn on(id: Option<String>) -> Self {
        Self { id, ..Self::default() }
    }

    /// Each gives the rows to `step` by.
    pub(crate) fn keys(label: &'static str) -> Binding<isize> {
        Binding::group([(Arrow::Up, -1), (Arrow::Down, 1)], label)
    }

    pub(crate) fn step(&mut self, by: isize, count: usize) {
        // The row that took a lost one's place is the next below it.
        let by = if self.is_lost { by.min(0) } else { by };
        let index = self.index.saturating_add_signed(by).min(count.saturating_sub(1));
        (self.index, self.id, self.is_lost) = (index, None, false);
    }

    /// For a list that changes, after each event: stays with the chosen row, wherever that now is.
    /// If it has gone, no row is chosen until the player moves.
    pub(crate) fn follow<T>(&mut self, items: &[T], id_of: impl Fn(&T) -> String) {
        self.id = self.id.take().or_else(|| items.get(self.index).map(&id_of));
        let Some(id) = &self.id else { return };
        let place = items.iter().position(|item| id_of(item) == *id);
        (self.index, self.is_lost) = (place.unwrap_or(self.index), place.is_none());
    }

    pub(crate) fn chosen<'a, T>(&self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index).filter(|_| !self.is_lost)
    }

    pub(crate) fn draw<T>(
        &mut self,
        items: &[T],
        area: Rect,
        buffer: &mut Buffer,
        row: impl Fn(&T) -> String,
    ) {
        self.index = self.index.min(items.len().saturating_sub(1));
        let height = usize::from(area.height);
        self.top = self.top.min(self.index).max((self.index + 1).saturating_sub(height));
        for (y, (index, item)) in (0..).zip(items.iter().enumerate().skip(self.top).take(height)) {
            let (mark, style) = if index == self.index && !self.is_hidden && !self.is_lost {
                ("▶", palette::SELECTED)
            } else {
                (" ", palette::PLAIN)
            };
            let text = paint::pad(&format!("{mark} {}", row(item)), area.width.into());
            paint::put(buffer, area, 0, y, Span::styled(text, style));
        }
    }
}

/// The cursors of a page with two lists, other players' and the player's own. One has the keys.
pub(crate) struct TwoLists {
    pub(crate) others: Cursor,
    pub(crate) own: Cursor,
}

impl TwoLists {
    pub(crate) fn new(on_own: bool) -> Self {
        let cursor = |is_hidden| Cursor { is_hidden, ..Cursor::default() };
        Self { others: cursor(on_own), own: cursor(!on_own) }
    }

    pub(crate) fn on_own(&self) -> bool {
        !self.own.is_hidden
    }

    pub(crate) fn swap(&mut self) {
        std::mem::swap(&mut self.others.is_hidden, &mut self.own.is_hidden);
    }

    pub(crate) fn step(&mut self, by: isize, others_count: usize, own_count: usize) {
        if self.on_own() {
            self.own.step(by, own_count)
        } else {
            self.others.step(by, others_count)
        }
    }
}
