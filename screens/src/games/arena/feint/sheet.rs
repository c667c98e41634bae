//! What is written of one duelist: its health over the yard, and beside that its card, the power
//! of its moves, and what it has played. A reveal turns the cards before the blows land.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::feint::{Entity, Move, Phase, PlayedMove, Sheet};

use super::bout::Bout;
use super::words::{colour, name};
use crate::games::arena::figure::livery;
use crate::games::arena::half;
use crate::ui::look::prelude::*;

/// The ticks of a reveal in which the cards turn.
const TURNS: u32 = 5;

pub(super) fn draw_health(bout: &Bout, seat: Seat, area: Rect, buffer: &mut Buffer) {
    let &Entity { health, max_health, .. } = bout.duelists[seat.index()];
    let (deed, suffered) = bout.on_show(seat).unwrap_or_default();
    let lost = suffered.saturating_add(deed.bled);
    let before = health.saturating_add(lost).saturating_sub(deed.healed).min(max_health);
    let health = if bout.is_in_suspense() { before } else { health };

    let room = area.width.saturating_sub(16 + bout.heading.width().next_multiple_of(9) as u16) / 2;
    let is_against_monster = bout.duelists[1].sheet.as_ref().is_some_and(|it| it.foe.is_some());
    let you = if bout.seat == Some(seat) && !is_against_monster { " (you)" } else { "" };
    let most = usize::from(room.saturating_sub(7)).saturating_sub(you.len());
    let who = paint::fit(bout.names[seat.index()], most);
    let who = Span::styled(who + you, bout.name_style(seat));
    let bar = half::health(health, before, max_health, room.saturating_sub(who.width() as u16));
    half::put(buffer, area, seat, 0, [vec![who, " ".into()], bar].concat());
}

/// `area` is at least 14×12.
pub(super) fn draw(bout: &Bout, seat: Seat, area: Rect, buffer: &mut Buffer) {
    let (duelist, is_roomy) = (bout.duelists[seat.index()], area.height >= 20);
    let inside = paint::panel(buffer, Rect { height: 3, ..area }, "");
    paint::put_centred(buffer, inside, 0, card(bout, seat, inside.width));

    let (power, width) = (duelist.power, usize::from(inside.width));
    let mut lines = Vec::new();
    for (stance, power) in
        [(Move::Strike, power.strike), (Move::Feint, power.feint), (Move::Guard, power.guard)]
    {
        // The next turn's power would give a reveal away.
        let power = Some(power).filter(|_| !bout.is_in_suspense());
        let figure = power.map(|power| format!("{power:+}")).unwrap_or_default();
        let label = paint::pad(name(stance), width.saturating_sub(figure.len())) + &figure;
        lines.push(Line::styled(label, colour(stance)));
        let meter =
            paint::meter(power.unwrap_or(0), duelist.max_power, inside.width, colour(stance));
        lines.extend(is_roomy.then(|| Line::from_iter(meter)));
    }
    lines.extend(is_roomy.then(Line::default));
    let mut speed = Line::styled(format!("speed {}", duelist.speed), palette::FAINT);
    if duelist.moves.iter().any(|facts| facts.cost > 0) {
        speed.push_span(Span::styled(
            format!(" {}sp", duelist.spell_points),
            palette::SKY.not_dim(),
        ));
    }
    lines.push(speed);
    lines.extend(is_roomy.then(Line::default));
    match &duelist.sheet {
        Some(sheet) => lines.extend(state(bout, sheet, width + 1)),
        None => lines.extend(history(bout, seat).take(area.height.into())),
    }
    paint::put_rows(
        buffer,
        Rect { x: inside.x, ..paint::below(area, 3) }.intersection(area),
        lines,
    );
}

fn card(bout: &Bout, seat: Seat, width: u16) -> Span<'static> {
    let face = |chosen| bout.face(seat, chosen);
    let back = Span::styled("▒".repeat(width.into()), palette::seat(seat));
    match (bout.on_show(seat), bout.played.filter(|_| bout.seat == Some(seat))) {
        (Some(_), _) if bout.is_before(TURNS) => back.style(palette::SELECTED),
        (Some((deed, _)), _) => deed.chosen.map_or("too late".into(), face),
        _ if bout.status.phase != Phase::Battle => Span::default(),
        (None, Some(chosen)) => face(chosen),
        _ if bout.status.choices[seat.index()].is_empty() => back,
        _ if bout.seat == Some(seat) => {
            Span::styled(" choose! ", palette::GOLD.patch(palette::SELECTED))
        }
        _ => Span::styled("thinking", palette::FAINT),
    }
}

/// Whose champion it is, what boons have brought about, and then the boons, the newest first.
fn state(bout: &Bout, sheet: &Sheet, width: usize) -> Vec<Line<'static>> {
    let conditions = [
        ("bleeding", sheet.bleed, palette::BAD),
        ("ward", sheet.ward, palette::SKY),
        ("streak", sheet.streak, palette::GOOD),
    ];
    let conditions = conditions.into_iter().filter(|it| it.1 > 0 && !bout.is_in_suspense());
    let conditions = conditions
        .map(|(what, count, style)| Line::styled(format!("{what} {count}"), style.bold()));
    let faint = |text: &str| Line::styled(paint::fit(text, width), palette::FAINT);
    let owner = sheet
        .owner
        .iter()
        .map(|it| Line::styled(paint::fit(&format!("{it}'s"), width), livery(sheet.colours)));
    owner.chain(conditions).chain(sheet.boons.iter().rev().map(|boon| faint(&boon.title))).collect()
}

/// The latest turn comes first. A move that did more than the other seat's is lit.
fn history<'a>(bout: &'a Bout, seat: Seat) -> impl Iterator<Item = Line<'static>> + 'a {
    let turns = bout.status.history.iter().enumerate().rev().skip(bout.is_in_suspense().into());
    turns.map(move |(place, deeds): (_, &[PlayedMove; 2])| {
        let (own, other) = (deeds[seat.index()], deeds[seat.other().index()]);
        let style = if own.damage > other.damage { palette::STRONG } else { palette::FAINT };
        Line::styled(format!("{:<2} {}", place + 1, own.chosen.map_or("-", name)), style)
    })
}
