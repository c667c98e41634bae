//! Both sides' moves so far, one over the other, so that a habit can be read from them.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::feint::Move;

use super::bout::Bout;
use crate::ui::look::prelude::*;

const NAME_COLUMNS: usize = 20;
/// For a turn.
const COLUMNS: usize = 7;

/// The latest turns that fit, from the left. A move that did more than the other seat's is lit, and
/// a wild one has a `?`.
pub(super) fn draw(bout: &Bout, area: Rect, buffer: &mut Buffer) {
    let history = &bout.status.history;
    let history = &history[..history.len().saturating_sub(bout.is_in_suspense().into())];
    let room = usize::from(area.width).saturating_sub(NAME_COLUMNS + 2) / COLUMNS;
    let first = history.len().saturating_sub(room);
    for seat in [Seat(0), Seat(1)] {
        let who = paint::pad(bout.names[seat.index()], NAME_COLUMNS);
        let more = if first > 0 { "…" } else { " " };
        let mut row = vec![" ".into(), Span::styled(who, bout.name_style(seat)), more.into()];
        for deeds in &history[first..] {
            let (own, other) = (deeds[seat.index()], deeds[seat.other().index()]);
            let face = own.chosen.map_or("-".into(), |chosen| bout.face(seat, chosen));
            let style = if own.damage > other.damage { face.style.reversed() } else { face.style };
            let (style, mark) = if own.wild { (palette::FAINT, "?") } else { (style, " ") };
            let word = match own.chosen {
                Some(Move::Fireball) => "Fire".into(),
                Some(Move::LightningBolt) => "Bolt".into(),
                _ => face.content,
            };
            let gap = Span::styled(
                paint::pad(mark, COLUMNS.saturating_sub(word.chars().count())),
                palette::FAINT,
            );
            row.extend([Span::styled(word, style), gap]);
        }
        row.extend(history.is_empty().then(|| Span::styled("has yet to move", palette::FAINT)));
        paint::put(buffer, area, 0, seat.0.into(), row);
    }
}
