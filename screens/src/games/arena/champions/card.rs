//! A champion, drawn beside what is known of it.

use tiltyard_protocol::arena::{Armor, Loadout};
use tiltyard_protocol::http::{ChampionCard, ChampionPage};

use crate::games::arena::backdrop::CASTLE_YARD;
use crate::games::arena::figure::{Figure, class_name, livery, wearing};
use crate::games::arena::{boons, yard};
use crate::ui::look::prelude::*;

const MOST_ROWS: usize = 30;

/// Its ghost's habit, and its deeds.
pub(super) fn story(page: &ChampionPage) -> impl Iterator<Item = Line<'static>> {
    let ghost = if page.withheld { "Its ghost is withheld." } else { &page.habit };
    let ghost = Line::styled(ghost.to_owned(), palette::SKY);
    [ghost].into_iter().chain(page.deeds.iter().take(MOST_ROWS).cloned().map(Line::raw))
}

/// As rows of text, so that a page can scroll it. With over 110 columns its picture is larger.
pub(super) fn rows(
    card: &ChampionCard,
    story: impl IntoIterator<Item = Line<'static>>,
    look: &Look,
    width: u16,
) -> Vec<Line<'static>> {
    let &ChampionCard { class, weapon, armor, colours, .. } = card;
    let stage = if width > 110 { Rect::new(0, 0, 60, 24) } else { Rect::new(0, 0, 26, 12) };
    let mut picture = Buffer::empty(stage);
    let figure = Figure::Duelist(Loadout::new(class, weapon, armor));
    yard::draw_parade(&[figure], wearing(colours), CASTLE_YARD, look, stage, &mut picture);

    let name = Span::styled(format!("{} the {}", card.name, class_name(class)), livery(colours));
    let name = vec![name, format!(", {}'s champion", card.owner).into()];
    let armor = if armor == Armor::None { String::new() } else { format!(" and {armor}") };
    let gear = Line::styled(format!("In {colours}, with {weapon}{armor}"), palette::FAINT);
    let kit = match width >= stage.width + 80 {
        true => card.boons.iter().take(MOST_ROWS).map(boons::described).collect(),
        false => vec![boons::listed(&card.boons)],
    };
    let text = [name.into(), gear].into_iter().chain(story).chain(kit);
    let room = usize::from(width.saturating_sub(stage.width + 2));
    let mut text = text.flat_map(|line| paint::wrap(line, room, "")).take(2 * MOST_ROWS);

    let mut rows = Vec::new();
    for cells in picture.content.chunks(stage.width.into()) {
        let cells = cells.iter().map(|cell| Span::styled(cell.symbol().to_owned(), cell.style()));
        rows.push(cells.chain(["  ".into()]).chain(text.next().into_iter().flatten()).collect());
    }
    let margin = Span::raw(" ".repeat(usize::from(stage.width) + 2));
    rows.extend(text.map(|line| [margin.clone()].into_iter().chain(line).collect()));
    rows
}
