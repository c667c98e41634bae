//! A round robin's standings, with each result beside them.

use tiltyard_protocol::tournament::{Format, Pairing, Standing, Tournament};
use tiltyard_protocol::wording;

use crate::ui::prelude::*;

/// The column at which the cells begin, each 3 wide.
const CELLS_FROM: u16 = 31;

/// False for a large round robin too, which comes with only the reader's own pairings.
pub(super) fn fits(about: &Tournament, area: Rect) -> bool {
    let count = about.standings.len();
    about.format == Format::RoundRobin
        && count > 1
        && 2 * about.pairings.len() >= count * (count - 1)
        && usize::from(CELLS_FROM) + 3 * count <= area.width.into()
}

fn head(about: &Tournament) -> String {
    let initials = |it: &Standing| it.name.chars().take(2).collect::<String>();
    about.standings.iter().map(|it| paint::pad(&paint::fit(&initials(it), 2), 3)).collect()
}

fn row(standing: &Standing, about: &Tournament) -> String {
    let Standing { rank, name, points, program, .. } = standing;
    let cell = |result: Option<(&Pairing, _)>| match result {
        Some((pairing, side)) => {
            format!("{:3}", Some(pairing.score(side)).filter(|it| !it.is_empty()).unwrap_or("·"))
        }
        None => "░░ ".into(),
    };
    let (star, cells) =
        (about.has_place(standing), about.results_of(standing).into_iter().map(cell));
    let name = paint::pad(&(name.clone() + wording::mark(*program)), 17);
    format!(
        "{rank:>3}.{}{name}{points:>4} │ {}",
        if star { "★" } else { " " },
        String::from_iter(cells)
    )
}

pub(super) fn draw(about: &Tournament, cursor: &mut Cursor, area: Rect, buffer: &mut Buffer) {
    paint::put(buffer, area, CELLS_FROM.into(), 0, Span::styled(head(about), palette::FAINT));
    cursor.draw(&about.standings, paint::below(area, 1), buffer, |it| row(it, about));
}
