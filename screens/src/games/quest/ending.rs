//! The page that tells a run's story.

use serde::Deserialize;
use tiltyard_protocol::arena::feint;
use tiltyard_protocol::quest::{Details, Entity, Status};
use tiltyard_protocol::server::Snapshot;
use tiltyard_protocol::{Outcome, Seat, SeatOutcome};

use super::dungeon::Dungeon;
use crate::games::arena::boons;
use crate::games::arena::figure::{Figure, class_name, livery};
use crate::games::arena::yard::{self, Combatant};
use crate::ui::look::prelude::*;

pub(super) fn details(seat: &SeatOutcome) -> Details {
    Details::deserialize(&seat.details).unwrap_or_default()
}

fn duelist(state: &Snapshot, seat: Seat) -> Option<feint::Entity> {
    let entities = state.view.entities.iter().filter_map(|entity| entity.decode::<Entity>());
    entities.filter_map(|entity| entity.duelist().cloned()).find(|it| it.seat == seat)
}

pub(super) fn hero(state: &Snapshot) -> Option<feint::Entity> {
    duelist(state, Seat(0))
}

/// `None` if this client never saw the run, and so has no hero to draw.
pub(super) fn draw(
    state: &Snapshot,
    outcome: &Outcome,
    counts: bool,
    look: &Look,
    area: Rect,
    buffer: &mut Buffer,
) -> Option<()> {
    use Constraint::{Fill, Length};
    let (hero, seat) = (hero(state)?, outcome.seats.first()?);
    let (sheet, run) = (hero.sheet.as_deref()?, details(seat));
    let (headline, style) = match (run.finished, hero.health) {
        (true, _) => ("★  THE QUEST IS WON  ★", palette::GOLD),
        (_, ..=0) => ("HERE LIES A HERO", palette::BAD),
        _ => ("THE QUEST IS OVER", palette::PLAIN),
    };
    paint::clear(buffer, area);
    paint::put(buffer, area, 0, 0, Span::styled("━".repeat(area.width.into()), style));
    paint::put_centred(buffer, area, 0, Span::styled(format!("  {headline}  "), style.bold()));

    let tally = format!(": {} points, {} won", seat.score, paint::count(run.wins, "duel"));
    let name = format!("{} the {}", sheet.name, class_name(hero.kind));
    let name =
        vec![Span::styled(name, livery(sheet.colours)), Span::styled(tally, palette::STRONG)];
    let story =
        run.story.iter().take(10).zip([style.bold()].into_iter().chain([palette::PLAIN; 9]));
    let story =
        [name.into()].into_iter().chain(story.map(|(line, style)| Line::styled(line, style)));
    let lessons = run
        .news
        .iter()
        .filter(|_| counts)
        .chain(&run.lesson)
        .map(|line| Line::styled(line, palette::SKY));
    let rest = lessons.chain([boons::listed(&sheet.boons)]);

    let (body, is_tall) = (paint::below(area, 1), area.height >= 28);
    let wrapped = |lines: Vec<Line>, width: u16| {
        Vec::from_iter(lines.into_iter().flat_map(|line| paint::wrap(line, width.into(), "")))
    };
    let status: Status = state.view.decode_status().unwrap_or_default();
    let (backdrop, own) = (Dungeon::named(&status.place).backdrop, Combatant::of(&hero));
    if is_tall {
        let gap = || [Line::default()];
        let lines = wrapped(gap().into_iter().chain(story).chain(gap()).chain(rest).collect(), 76);
        let [stage, text] = Layout::vertical([Fill(1), Length(lines.len() as u16 + 1)]).areas(body);
        match duelist(state, Seat(1)) {
            Some(foe) => yard::draw([own, Combatant::of(&foe)], backdrop, look, stage, buffer),
            None => yard::draw_parade(&[own.figure], own.colours, backdrop, look, stage, buffer),
        }
        paint::put_rows(buffer, paint::centred(text, 76, text.height), lines);
    } else {
        let (story, rest) = (wrapped(story.collect(), 52), wrapped(rest.collect(), 78));
        let rows = Length(story.len().max(12) as u16);
        let [top, foot] = Layout::vertical([rows, Fill(1)]).areas(paint::centred(body, 80, 30));
        let [stage, text] = Layout::horizontal([Length(26), Fill(1)]).spacing(2).areas(top);
        let figure = if own.is_down { Figure::Still("tombstone") } else { own.figure };
        yard::draw_parade(&[figure], own.colours, backdrop, look, stage, buffer);
        paint::put_rows(buffer, paint::centred(text, 52, story.len() as u16), story);
        paint::put_rows(buffer, paint::centred(foot, 78, rest.len() as u16), rest);
    }
    Some(())
}
