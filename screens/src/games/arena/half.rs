//! One seat's half of a duel's screen. All is placed as if on the left, and mirrored for seat 1.

use tiltyard_protocol::Seat;

use crate::ui::look::prelude::*;

/// Writes spans from the seat's own edge inwards. Each still reads from the left.
pub(super) fn put(buffer: &mut Buffer, area: Rect, seat: Seat, y: i32, mut spans: Vec<Span>) {
    spans.insert(0, " ".into());
    if seat == Seat(0) {
        paint::put(buffer, area, 0, y, spans);
    } else {
        spans.reverse();
        paint::put_right(buffer, area, y, spans);
    }
}

/// A bar on which what has just been lost lingers, and then the figure.
pub(super) fn health(health: i32, before: i32, most: i32, width: u16) -> Vec<Span<'static>> {
    let style = palette::health(health, most);
    let [left, _] = paint::meter(health, most, width, style);
    let [was_left, lost] = paint::meter(before.max(health), most, width, style);
    let wound = Span::styled("▒".repeat(was_left.width() - left.width()), palette::BAD);
    vec![left, wound, lost, " ".into(), Span::styled(health.max(0).to_string(), palette::STRONG)]
}
