//! Changed cells, as a page takes them.

use ratatui::buffer::{Cell, CellWidth};
use tiltyard_screens::{Target, Update, ansi};

use super::wire::Run;

pub(super) fn of(update: Update) -> Vec<Run> {
    let (mut runs, mut after_last) = (Vec::new(), None);
    for (x, y, cell) in update.runs.into_iter().flatten() {
        let (style, symbol) = (style(cell), cell.symbol());
        let is_narrow = symbol.encode_utf16().count() == 1 && cell.cell_width() == 1;
        let follows = after_last.replace((x + 1, y)) == Some((x, y));
        match runs.last_mut() {
            _ if !is_narrow => {
                runs.push(Run::Single(x, y, style, symbol.into(), cell.cell_width().max(1)))
            }
            Some(Run::Narrow(_, _, same, text)) if follows && *same == style => {
                text.push_str(symbol)
            }
            _ => runs.push(Run::Narrow(x, y, style, symbol.into())),
        }
    }
    runs
}

fn style(cell: &Cell) -> u32 {
    let colour = |colour| ansi::colour_number(colour).map_or(0, |number| u32::from(number) + 1);
    let target = Target::of(cell);
    let flags = ansi::MODIFIERS.map(|(modifier, _)| cell.modifier.contains(modifier)).into_iter();
    let flags = flags.chain([
        matches!(target, Some(Target::Key(_) | Target::Item(_))),
        target == Some(Target::Link),
    ]);
    let flags: u32 = (10..).zip(flags).map(|(bit, set)| u32::from(set) << bit).sum();
    colour(cell.fg) | colour(cell.bg) << 5 | flags
}
