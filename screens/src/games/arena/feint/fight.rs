//! Where the parts of a bout go: the health bars, the yard between the sheets, and the table.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::feint::Phase;

use super::bout::Bout;
use super::{sheet, table, trail, words};
use crate::games::arena::yard::{self, Combatant, Part};
use crate::ui::look::prelude::*;

impl Bout<'_> {
    /// It fills `area`, which is at least 80×22. The yard gets whatever room is to spare.
    pub(crate) fn draw(&self, area: Rect, buffer: &mut Buffer) {
        use Constraint::{Fill, Length};
        let spare = u16::from(area.height >= if self.has_sheets() { 32 } else { 28 });
        let advice = self.advice.map(|text| paint::wrap(text.into(), usize::from(area.width), ""));
        let advice = advice.unwrap_or_default();
        let (trail, table) = match self.has_sheets() {
            true => (2 + spare, table::rows(self) + 2 * spare),
            false => (0, 9),
        };
        let news = u16::from(advice.is_empty()).max(spare);
        let rows = [news, advice.len().min(2) as u16, trail, table, spare].map(Length);
        let [top, band, news, hint, trail, moves, foot] =
            Layout::vertical([Length(1 + spare), Fill(1)].into_iter().chain(rows)).areas(area);
        let side = Length((area.width / 9).clamp(14, 20));
        let [left, middle, right] = Layout::horizontal([side, Fill(1), side]).areas(band);

        for (seat, side) in [(Seat(0), left), (Seat(1), right)] {
            sheet::draw_health(self, seat, top, buffer);
            sheet::draw(self, seat, side, buffer);
        }
        paint::put_centred(buffer, top, 0, self.heading.clone());
        let sides = [Seat(0), Seat(1)].map(|seat| self.combatant(seat));
        yard::draw(sides, self.backdrop, self.look, middle, buffer);
        if let Some(line) = self.news.filter(|_| !self.is_in_suspense()) {
            let is_old = self.status.phase == Phase::Battle;
            let style = if is_old { palette::FAINT } else { palette::STRONG };
            let line = Span::styled(paint::fit(line, news.width.into()), style);
            paint::put_centred(buffer, news, 0, line);
        }
        if let Some(caption) = self.caption {
            let caption = Span::styled(format!(" {caption} "), palette::GOLD.reversed().bold());
            let y = i32::from(middle.height.saturating_sub(16) / 2);
            paint::label(buffer, middle, i32::from(middle.width) / 2 + 12, y, caption);
        }
        (0..).zip(advice).for_each(|(y, row)| paint::put_centred(buffer, hint, y, row));
        let column = |area: Rect| paint::centred(area, middle.width.max(80), area.height);
        trail::draw(self, paint::below(column(trail), spare), buffer);
        table::draw(self, column(moves), buffer);
        paint::put_centred(buffer, foot, 0, words::triangle());
    }

    fn combatant(&self, seat: Seat) -> Combatant<'_> {
        let began = self.revealed_at.filter(|_| self.is_before(yard::ENDS));
        let (deed, taken) = self.last_turn(seat).unwrap_or_default();
        let age = began.map(|at| self.clock.ticks_since(at));
        // Bleeding is no blow, so nobody is seen to strike it.
        let healed = deed.healed.saturating_sub(deed.bled);
        let part = Part { age, deed: deed.chosen, taken, healed };
        Combatant { part, ..Combatant::of(self.duelists[seat.index()]) }
    }
}
