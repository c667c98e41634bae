//! A choice among boons, vows or wares: as cards where there is room, and otherwise as a list.

use tiltyard_protocol::arena::feint::Entity;
use tiltyard_protocol::quest::Offer;

use super::run::Run;
use crate::games::arena::figure::{Figure, class_name};
use crate::games::arena::yard::{self, Combatant};
use crate::games::arena::{boons, feint};
use crate::games::art::{Pen, Picture, ink, sprite};
use crate::ui::look::prelude::*;

const CARD_ROWS: u16 = 16;
const CARD_COLUMNS: [u16; 2] = [22, 32];

pub(super) fn draw(run: &Run, marked: Option<usize>, area: Rect, buffer: &mut Buffer) {
    use Constraint::{Fill, Length};
    let (prompt, offers) = (&run.status.prompt, &run.status.offers);
    let count = offers.len().clamp(1, 9) as u16;
    let has_speaker = prompt.picture.is_some() || run.foe.is_some();
    let has_cards = area.width / count >= CARD_COLUMNS[0] && (area.height >= 36 || !has_speaker);
    let kit = run.foe.map_or_else(|| vec![boons::listed(&run.sheet.boons)], look_over);
    let kit = kit.into_iter().flat_map(|line| paint::wrap(line, area.width.into(), ""));
    let choices = if has_cards { CARD_ROWS } else { 2 * count };
    let spare = area.height.saturating_sub(choices + if has_cards { 3 } else { 12 });
    let kit = Vec::from_iter(kit.take(spare.min(5).into()));
    let [top, choices, foot] =
        Layout::vertical([Fill(1), Length(choices), Length(kit.len() as u16)]).areas(area);
    (0..).zip(kit).for_each(|(y, row)| paint::put_centred(buffer, foot, y, row));

    let title = Span::styled(&prompt.title, palette::GOLD.bold());
    // Older news would pass for the asker's own.
    let news = run.news().filter(|_| !has_speaker || run.lately().next().is_some());
    if has_cards {
        let [stage, words] = Layout::vertical([Fill(1), Length(3)]).areas(top);
        draw_stage(run, stage, buffer);
        paint::put_centred(buffer, words, 0, news.unwrap_or_default());
        paint::put_centred(buffer, words, 2, vec![title, format!("  {}", prompt.text).into()]);
        let row = paint::centred(choices, count * CARD_COLUMNS[1], choices.height);
        let places = Layout::horizontal((0..count).map(|_| Fill(1))).split(row);
        for (place, (offer, area)) in offers.iter().zip(places.iter()).enumerate() {
            draw_card(run, offer, place, Some(place) == marked, *area, buffer);
        }
    } else {
        let [stage, words] = Layout::horizontal([Fill(1), Length(28)]).areas(top);
        draw_stage(run, stage, buffer);
        let inside = paint::padded_panel(buffer, words, "");
        let news = news.map(|it| Line::styled(it.content.trim().to_owned(), it.style));
        let lines =
            [title.into(), Line::raw(&prompt.text), Line::default()].into_iter().chain(news);
        paint::prose(buffer, inside, lines);
        let list = paint::centred(choices, 80, choices.height);
        for (place, offer) in offers.iter().enumerate().take(count.into()) {
            let area = paint::below(list, 2 * place as u16);
            let mut head = heading(run, offer, place, Some(place) == marked, 24);
            head.extend([" ".into()].into_iter().chain(terms(run, offer)));
            paint::put(buffer, area, 1, 0, head);
            paint::put(buffer, area, 5, 1, Span::styled(&*offer.text, body_style(run, offer)));
        }
    }
}

/// The hero, before whoever is asking.
fn draw_stage(run: &Run, area: Rect, buffer: &mut Buffer) {
    let (hero, backdrop) = (Combatant::of(run.hero), run.dungeon.backdrop);
    let picture = run.status.prompt.picture.as_deref();
    let asker = picture.map(|name| Combatant { figure: Figure::Still(name), ..hero });
    match run.foe.map(Combatant::of).or(asker) {
        _ if area.height < 10 => {}
        Some(other) => yard::draw([hero, other], backdrop, run.look, area, buffer),
        None => yard::draw_parade(&[hero.figure], hero.colours, backdrop, run.look, area, buffer),
    }
}

/// What a ghost would fight with.
fn look_over(ghost: &Entity) -> Vec<Line<'static>> {
    let moves = Vec::from_iter(ghost.moves.iter().map(|it| feint::name(it.name))).join(", ");
    let text = format!("A {} with {} health: {moves}.", class_name(ghost.kind), ghost.health);
    let boons = ghost.sheet.iter().map(|sheet| boons::listed(&sheet.boons));
    [Line::styled(text, palette::SKY.bold())].into_iter().chain(boons).collect()
}

fn body_style(run: &Run, offer: &Offer) -> Style {
    if run.is_open(offer) { palette::PLAIN } else { palette::FAINT }
}

/// Its digit and title, in so many columns.
fn heading(run: &Run, offer: &Offer, place: usize, is_marked: bool, width: usize) -> Line<'static> {
    let (title, number) = (paint::pad(&offer.title, width.saturating_sub(4)), place + 1);
    let style = body_style(run, offer).bold();
    match is_marked {
        true => Span::styled(format!("▶ {number} {title}"), palette::GOLD.patch(style).reversed())
            .into(),
        false => {
            vec![Span::styled(format!("  {number} "), palette::KEY), Span::styled(title, style)]
                .into()
        }
    }
}

/// Its price, its rarity and its note, and whether it is out of reach.
fn terms(run: &Run, offer: &Offer) -> Vec<Span<'static>> {
    let is_open = run.is_open(offer);
    let price = offer.price.map(|price| match is_open {
        true => Span::styled(format!("{price} coins "), palette::GOLD.bold()),
        false => Span::styled(format!("needs {price} coins "), palette::BAD),
    });
    let rarity = offer.rare.then(|| Span::styled("★ rare ", palette::MAGIC.bold()));
    let note = match &offer.note {
        Some(note) => Some(Span::styled(note.to_string(), palette::SKY)),
        None => (!is_open && price.is_none()).then(|| Span::styled("out of reach", palette::BAD)),
    };
    [price, rarity, note].into_iter().flatten().collect()
}

fn draw_card(
    run: &Run,
    offer: &Offer,
    place: usize,
    is_marked: bool,
    area: Rect,
    buffer: &mut Buffer,
) {
    let inside = paint::panel(buffer, area, "");
    if is_marked {
        paint::embolden(buffer, area, palette::GOLD, run.look.ascii);
    }
    let mut picture = Picture::new(Rect { height: 8, ..inside }, 1);
    let (size, middle) = ((picture.width, picture.height), (picture.width / 2, 8));
    if run.look.has_pictures() {
        picture.fill((0, 0), size, ink(if offer.rare { b'P' } else { b'K' }));
    }
    picture.centre(sprite(&offer.picture), middle, Pen::default());
    picture.wash((0, 0), size, ink(b'N'), if run.is_open(offer) { 0 } else { 60 });
    picture.show(run.look, buffer);
    paint::put(buffer, inside, 0, 8, heading(run, offer, place, is_marked, inside.width.into()));
    let text = Line::styled(&*offer.text, body_style(run, offer));
    let words = paint::below(inside, 9).inner(Margin::new(1, 0));
    paint::prose(buffer, words, [text]);
    let terms = paint::wrap(terms(run, offer).into(), words.width.into(), "");
    paint::put_rows(
        buffer,
        paint::below(words, words.height.saturating_sub(terms.len() as u16)),
        terms,
    );
}
