//! A knockout's bracket.

use tiltyard_protocol::tournament::{Pairing, PairingState, Tournament};

use crate::ui::prelude::*;

/// The widest that a round is drawn, and the narrowest.
const COLUMN: [usize; 2] = [24, 14];

/// Draws as many of the last rounds as fit. False, with nothing drawn, if one that does not fit is
/// still being played.
pub(super) fn draw(about: &Tournament, area: Rect, buffer: &mut Buffer) -> bool {
    let mut rounds = Vec::from_iter(about.rounds().map(|(_, pairings)| pairings));
    let column = |rounds: &[_]| (usize::from(area.width) / (rounds.len() + 1)).min(COLUMN[0]);
    while let Some(first) = rounds.first()
        && (4 * first.len() > usize::from(area.height) + 1 || column(&rounds) < COLUMN[1])
    {
        if !rounds.remove(0).iter().all(Pairing::is_over) {
            return false;
        }
    }
    let (width, own) = (column(&rounds), about.own.as_ref().map(|own| &own.name));
    // Each round's lines are twice as far apart as the last one's.
    for ((x, pairings), step) in
        (0..).step_by(width.max(1)).zip(&rounds).zip((0..8).map(|it| 1 << it))
    {
        for (pairing, middle) in pairings.iter().zip((2 * step - 1..).step_by(4 * step as usize)) {
            let edge = x + width as i32 - 1;
            for y in middle - step..=middle + step {
                let corner = match y - middle {
                    0 => "├",
                    off if off == -step => "┐",
                    off if off == step => "┘",
                    _ => "│",
                };
                paint::put(buffer, area, edge, y, Span::styled(corner, palette::FAINT));
            }
            for (side, y) in [middle - step, middle + step].into_iter().enumerate() {
                let name = pairing.players[side].as_ref();
                let style = match pairing.winner {
                    _ if name.is_some() && name == own => palette::GOLD.bold(),
                    Some(winner) if winner == side => palette::STRONG,
                    _ if pairing.is_over() => palette::FAINT,
                    _ => palette::PLAIN,
                };
                let name = name.map(|it| format!(" {} ", paint::fit(it, width - 4)));
                paint::put(buffer, area, x, y, Span::styled("─".repeat(width - 1), palette::FAINT));
                paint::put(buffer, area, x, y, Span::styled(name.unwrap_or_default(), style));
            }
            let is_live = pairing.state == PairingState::Playing;
            let note =
                Span::styled(pairing.note(), if is_live { palette::GOOD } else { palette::FAINT });
            paint::put(buffer, area, edge - 1 - pairing.note().len() as i32, middle, note);
            if let (1, Some(winner)) =
                (pairings.len(), pairing.winner.and_then(|it| pairing.players.get(it)?.as_ref()))
            {
                let winner = format!("─ ★ {}", paint::fit(winner, width - 4));
                paint::put(
                    buffer,
                    area,
                    edge + 1,
                    middle,
                    Span::styled(winner, palette::GOLD.bold()),
                );
            }
        }
    }
    !rounds.is_empty()
}
