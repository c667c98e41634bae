//! Where the parts of a bout go: the health bars, the yard between the sheets, and the table.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::feint::{Loadout, Phase};

use super::bout::Bout;
use super::{sheet, table, words};
use crate::games::arena::figure::Figure;
use crate::games::arena::yard::{self, Combatant, Part};
use crate::ui::look::prelude::*;

impl Bout<'_> {
    /// It fills `area`, which is at least 80×23. The yard gets whatever room is to spare.
    pub(crate) fn draw(&self, area: Rect, buffer: &mut Buffer) {
        use Constraint::{Fill, Length, Min};
        let spare = u16::from(area.height >= 28);
        let rows = [Length(1 + spare), Min(yard::LEAST_ROWS), Length(1), Length(9), Length(spare)];
        let [top, band, news, moves, foot] = Layout::vertical(rows).areas(area);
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
        table::draw(self, paint::centred(moves, middle.width.max(80), moves.height), buffer);
        paint::put_centred(buffer, foot, 0, words::triangle());
    }

    fn combatant(&self, seat: Seat) -> Combatant<'_> {
        let began = self.revealed_at.filter(|_| self.is_before(yard::ENDS));
        let (deed, taken) = self.last_turn(seat).unwrap_or_default();
        let age = began.map(|at| self.clock.ticks_since(at));
        let duelist = self.duelists[seat.index()];
        let loadout = Loadout::new(duelist.kind, duelist.weapon, duelist.armor);
        let foe = duelist.sheet.as_ref().and_then(|sheet| sheet.foe.as_deref());
        Combatant {
            colours: duelist.sheet.as_ref().map_or(seat, |sheet| Seat(sheet.colours as u8)),
            figure: foe.map_or(Figure::Duelist(loadout), Figure::Creature),
            is_down: duelist.health <= 0,
            part: Part { age, deed: deed.chosen, taken, healed: deed.healed },
        }
    }
}
