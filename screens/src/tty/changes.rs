//! The cells to write so that a terminal shows a new buffer, however wide it draws their text.

use ratatui::buffer::{Buffer, Cell, CellWidth};

/// Cells with their column and row. The cursor must be placed afresh at the start of each run.
type Run<'a> = Vec<(u16, u16, &'a Cell)>;

static BLANK: Cell = Cell::EMPTY;

/// Both buffers have the same area, and the terminal must not wrap at the end of a row.
///
/// Terminals disagree on the width of most scripts. So a row that holds any is written whole, with
/// the cursor placed after each such cell, and what overflowed is then written over.
pub fn changes<'a>(shown: &Buffer, next: &'a Buffer) -> Vec<Run<'a>> {
    let width = usize::from(next.area.width.max(1));
    let (mut runs, mut run) = (Vec::new(), Run::new());
    for (y, (old, new)) in (0..).zip(shown.content.chunks(width).zip(next.content.chunks(width))) {
        if old == new {
            continue;
        }
        let whole = !old.iter().chain(new).all(is_one_column);
        let mut covered = 0;
        for (x, (old, cell)) in (0_u16..=u16::MAX).zip(old.iter().zip(new)) {
            if x < covered || (!whole && old == cell) {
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

/// Latin, Greek and Cyrillic letters, and the punctuation and shapes that the screens draw with.
fn is_one_column(cell: &Cell) -> bool {
    let mut characters = cell.symbol().chars();
    let known = matches!(
        characters.next(),
        Some(' '..='\u{2ff}' | 'Α'..='ҁ' | '‐'..='›' | '←'..='⋿' | '─'..='◿' | '★' | '☆')
    );
    known && characters.next().is_none() && cell.cell_width() == 1
}
