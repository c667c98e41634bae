//! The colours, all among the terminal's own sixteen and readable on dark and light backgrounds.
//!
//! Text keeps the terminal's foreground and background unless it has a reason not to, and colour
//! never carries a meaning alone.

use ratatui_core::style::{Color, Style};
use tiltyard_protocol::Seat;

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dim();
pub(crate) const SELECTED: Style = Style::new().reversed();
pub(crate) const KEY: Style = Style::new().fg(Color::Cyan).bold();
pub(crate) const GOOD: Style = Style::new().fg(Color::Green);
pub(crate) const BAD: Style = Style::new().fg(Color::Red);
pub(crate) const GOLD: Style = Style::new().fg(Color::Yellow);
pub(crate) const MAGIC: Style = Style::new().fg(Color::Magenta);
pub(crate) const SKY: Style = Style::new().fg(Color::LightBlue);
/// A solid block that still shows its character.
pub(crate) const STONE: Style = Style::new().fg(Color::Gray).bg(Color::DarkGray);

/// The hues of the seats' sprites.
pub(crate) fn seat(seat: Seat) -> Style {
    let colours = [Color::LightBlue, Color::LightRed, Color::Green, Color::Magenta];
    Style::new().fg(colours[seat.index() % colours.len()])
}

/// Green, then gold under a half, then red under a quarter.
pub(crate) fn health(health: i32, max_health: i32) -> Style {
    match i64::from(health) * 4 / i64::from(max_health.max(1)) {
        ..=0 => BAD,
        1 => GOLD,
        _ => GOOD,
    }
}
