//! The cells to write so that a terminal shows a new buffer, however wide it draws their text.

use ratatui_core::buffer::{Buffer, Cell, CellWidth};
use ratatui_core::style::Color::Reset;

use crate::ui::look::paint;

/// Cells with their column and row. The cursor must be placed afresh at the start of each run.
pub(super) type Run<'a> = Vec<(u16, u16, &'a Cell)>;

static BLANK: Cell = Cell::EMPTY;

/// Both buffers have the same area, and the terminal must not wrap at the end of a row.
///
/// Terminals disagree on the width of most scripts. So a row that holds any is written whole, with
/// the cursor placed after each such cell, and what overflowed is then written over.
pub(super) fn changes<'a>(shown: &Buffer, next: &'a Buffer) -> Vec<Run<'a>> {
    let width = usize::from(next.area.width.max(1));
    let (mut runs, mut run) = (Vec::new(), Run::new());
    for (y, (old, new)) in (0..).zip(shown.content.chunks(width).zip(next.content.chunks(width))) {
        if old.iter().zip(new).all(|(old, new)| is_same(old, new)) {
            continue;
        }
        let whole = !old.iter().chain(new).all(is_one_column);
        let mut covered = 0;
        for (x, (old, cell)) in (0_u16..=u16::MAX).zip(old.iter().zip(new)) {
            if x < covered || (!whole && is_same(old, cell)) {
                continue;
            }
            if is_one_column(cell) {
                run.push((x, y, cell));
            } else {
                // If it is drawn narrower than its cells, nothing old may show beside it.
                covered = x.saturating_add(cell.cell_width().max(1)).min(next.area.width);
                run.extend((x..covered).map(|x| (x, y, &BLANK)));
                runs.extend([std::mem::take(&mut run), vec![(x, y, cell)]]);
            }
        }
    }
    runs.extend((!run.is_empty()).then_some(run));
    runs
}

/// Most of a large window is blank, and `==` takes several times as long to find that out.
#[inline(always)]
fn is_same(old: &Cell, new: &Cell) -> bool {
    let is_blank = |cell: &Cell| {
        matches!((cell.fg, cell.bg, cell.underline_color), (Reset, Reset, Reset))
            && cell.modifier.is_empty()
            && cell.symbol() == " "
    };
    (is_blank(old) && is_blank(new)) || old == new
}

fn is_one_column(cell: &Cell) -> bool {
    cell.symbol().len() == 1 || cell.symbol().parse().is_ok_and(paint::is_simple)
}
