//! The choice of where to go: the map, the ways, and what the marked one would cost.

use tiltyard_protocol::Seat;
use tiltyard_protocol::quest::{Command, Offer, Stop, StopKind, Way};

use super::map;
use super::run::Run;
use crate::games::arena::figure::Figure;
use crate::games::arena::{boons, yard};
use crate::games::art::Grid;
use crate::ui::look::prelude::*;

const LIST_COLUMNS: u16 = 35;

pub(super) fn draw(run: &Run, marked: Option<usize>, area: Rect, buffer: &mut Buffer) {
    use Constraint::{Fill, Length};
    let rule =
        paint::wrap(Line::styled(&run.status.prompt.text, palette::FAINT), area.width.into(), "");
    let [top, foot] = Layout::vertical([Fill(1), Length(3 + rule.len().min(2) as u16)]).areas(area);
    let fit = |within| Grid::of_rooms(run.terrain, within, run.look);
    let width = fit(Rect { width: top.width - LIST_COLUMNS, ..top }).area.width + 1;
    let top = paint::centred(top, width + 56, top.height);
    let [floor, side] = Layout::horizontal([Length(width), Fill(1)]).areas(top);
    let offer = marked.and_then(|place| run.status.offers.get(place));
    let way = offer.and_then(|offer| offer.way.as_ref());
    map::draw(run, way.map_or(&[], |way| &way.path), fit(floor), buffer);
    draw_side(run, marked, side, buffer);

    let about = offer.map(|offer| {
        let note = offer.note.as_ref().map(|note| format!(" ({note})")).unwrap_or_default();
        let title = Span::styled(format!("{}{note}: ", offer.title), palette::STRONG);
        Line::from(vec![title, Span::raw(&*offer.text)])
    });
    let rows = [about, way.map(|way| cost(run, way)), run.news().map(Line::from)];
    let rows = rows.into_iter().map(Option::unwrap_or_default).chain(rule);
    (0..).zip(rows).for_each(|(y, row)| paint::put_centred(buffer, foot, y, row));
}

fn stop_of<'a>(run: &Run<'a>, offer: &Offer) -> Option<&'a Stop> {
    run.stops().find(|stop| offer.command == Command::Go { to: stop.id })
}

fn cost(run: &Run, way: &Way) -> Line<'static> {
    let steps = way.path.len() as i64;
    let left = (i64::from(run.status.light) - steps).max(0);
    let there = match way.toll {
        0 => format!("{} away, which leaves {left} light.", paint::count(steps, "step")).into(),
        toll => {
            let text =
                format!("{} away: the dark takes {toll} health.", paint::count(steps, "step"));
            Span::styled(text, palette::BAD.bold())
        }
    };
    let style = if i64::from(way.onward) > left { palette::BAD } else { palette::PLAIN };
    let onward = Span::styled(format!(" The boss is {} further.", way.onward), style);
    [there].into_iter().chain((way.onward > 0).then_some(onward)).collect()
}

/// The ways, over whoever waits at the end of the marked one, and with room to spare the boons.
fn draw_side(run: &Run, marked: Option<usize>, area: Rect, buffer: &mut Buffer) {
    use Constraint::{Fill, Length};
    let offers = &run.status.offers;
    let rows = (offers.len().min(16) as u16 + 2).max(6);
    let boons = paint::wrap(boons::listed(&run.sheet.boons), usize::from(area.width), "");
    let boons_rows = if area.height > 30 { boons.len().min(8) as u16 } else { 0 };
    let [list, portrait, kit] =
        Layout::vertical([Length(rows), Fill(1), Length(boons_rows)]).areas(area);
    paint::put_rows(buffer, kit, boons);

    let inside = paint::panel(buffer, list, if offers.is_empty() { "" } else { "Where to?" });
    let headings = Span::styled(" steps boss ", palette::FAINT);
    paint::put_right(buffer, list.inner(Margin::new(1, 0)), 0, headings);
    for (y, (place, offer)) in (0..inside.height).zip(offers.iter().enumerate()) {
        let Way { path, toll, onward } = offer.way.clone().unwrap_or_default();
        let title = paint::pad(&offer.title, usize::from(inside.width).saturating_sub(13));
        let colour = stop_of(run, offer).map(|stop| map::colour(stop.kind)).unwrap_or_default();
        let mark = if Some(place) == marked { '▶' } else { ' ' };
        let dark = if toll > 0 { Span::styled("!", palette::BAD.bold()) } else { " ".into() };
        let row = Line::from_iter([
            Span::styled(format!("{mark}{:<2}", place + 1), palette::KEY),
            Span::styled(title, colour),
            format!("{:>3}", path.len()).into(),
            dark,
            format!("{:>5} ", format!("+{onward}")).into(),
        ]);
        let row = match Some(place) == marked {
            true => Line::styled(row.to_string(), palette::GOLD.reversed().bold()),
            false => row,
        };
        paint::put(buffer, inside, 0, y.into(), row);
    }

    let goal = run.status.path.last().and_then(|end| run.stops().find(|stop| stop.cell == *end));
    let Some(stop) = marked.and_then(|place| stop_of(run, offers.get(place)?)).or(goal) else {
        return;
    };
    let is_small = portrait.height < 12 || stop.kind == StopKind::Ghost;
    let name = format!("{}.{}", stop.figure, if is_small { "small" } else { "stand" });
    if portrait.height >= 8 {
        let (figures, backdrop) = ([Figure::Still(&name)], run.dungeon.backdrop);
        yard::draw_parade(&figures, Seat(0), backdrop, run.look, portrait, buffer);
    }
}
