//! What each duelist's boons do, laid over a match for as long as the player reads it.

use tiltyard_protocol::arena::champion::Boon;
use tiltyard_protocol::arena::feint::Entity;

use super::figure::livery;
use crate::ui::keys::{Binding, Key};
use crate::ui::look::prelude::*;

pub(crate) const KEY: char = 'b';
const PAGE_ROWS: usize = 19;

/// The page that is open.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct BoonsPage(Option<usize>);

impl BoonsPage {
    pub(crate) fn is_open(self) -> bool {
        self.0.is_some()
    }

    /// What turns to the next page, and after the last closes it. `None` if there are no boons.
    pub(crate) fn key(self, duelists: &[&Entity]) -> Option<Binding<Self>> {
        let (next, pages) =
            (self.0.map_or(0, |it| it + 1), lines(duelists).len().div_ceil(PAGE_ROWS));
        let next = Self((next < pages).then_some(next));
        match self.0 {
            None => next.is_open().then(|| Binding::new(KEY, "boons", next)),
            Some(_) => {
                let label = if next.is_open() { "more" } else { "close" };
                Some(Binding::group([(KEY.into(), next), (Key::Enter, next)], label))
            }
        }
    }

    pub(crate) fn draw(self, duelists: &[&Entity], area: Rect, buffer: &mut Buffer) {
        let Some(page) = self.0 else { return };
        let rows =
            Vec::from_iter(lines(duelists).into_iter().skip(page * PAGE_ROWS).take(PAGE_ROWS));
        let inside = paint::panel(buffer, paint::centred(area, 80, rows.len() as u16 + 2), "Boons");
        paint::put_rows(buffer, inside, rows);
    }
}

fn lines(duelists: &[&Entity]) -> Vec<Line<'static>> {
    let sheets = duelists.iter().filter_map(|duelist| duelist.sheet.as_deref());
    let mut lines = Vec::new();
    for sheet in sheets.filter(|sheet| !sheet.boons.is_empty()) {
        lines.push(Line::styled(sheet.name.clone(), livery(sheet.colours)));
        lines.extend(sheet.boons.iter().map(described));
    }
    lines
}

pub(crate) fn described(boon: &Boon) -> Line<'static> {
    let title = Span::styled(format!(" {} ", paint::pad(&boon.title, 16)), palette::STRONG);
    vec![title, boon.text.to_string().into()].into()
}

/// Their titles, after a label. It is empty if there are none.
pub(crate) fn listed(boons: &[Boon]) -> Line<'static> {
    let titles = Vec::from_iter(boons.iter().map(|boon| &*boon.title)).join(", ");
    let spans = [Span::styled("Boons: ", palette::GOLD), titles.into()];
    spans.into_iter().filter(|_| !boons.is_empty()).collect()
}
