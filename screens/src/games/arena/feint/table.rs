//! What each move would do against each of the foe's.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::feint::{Move, MoveFacts, Phase};

use super::bout::Bout;
use super::words::{colour, name};
use crate::ui::look::prelude::*;

const LABEL_COLUMNS: u16 = 18;

/// The rows are the viewer's moves, or for a spectator those of seat 0.
fn sides(bout: &Bout) -> [Seat; 2] {
    let seat = Seat(u8::from(bout.seat == Some(Seat(1))));
    [seat, seat.other()]
}

/// With no frame.
pub(super) fn rows(bout: &Bout) -> u16 {
    1 + bout.duelists[sides(bout)[0].index()].moves.len().min(6) as u16
}

/// It has a frame if there is room for one.
pub(super) fn draw(bout: &Bout, area: Rect, buffer: &mut Buffer) {
    let [own, foe] = sides(bout).map(|seat| bout.duelists[seat.index()]);
    let [who, whom] = sides(bout).map(|seat| paint::fit(bout.names[seat.index()], 20));
    let (played, is_framed) = (bout.played, area.height >= rows(bout) + 2);
    let inside = if is_framed {
        let whose = bout.seat.map_or(format!("{who}'s moves"), |_| "Your move".into());
        let inside = paint::panel(buffer, area, format!("{whose}, against each of {whom}'s"));
        let casts = own.moves.iter().chain(&foe.moves).any(|facts| facts.cost > 0);
        let key = match casts && !bout.has_sheets() {
            true => " Spells cost sp. Fireball is a Strike, Lightning a Feint, and Heal a Guard. ",
            false => " 5 for 8 means that both land: deal 5, and take 8. ",
        };
        paint::put_centred(buffer, area, i32::from(area.height) - 1, key);
        inside
    } else {
        let rule = Span::styled("─".repeat(area.width.into()), palette::FAINT);
        paint::put(buffer, area, 0, 0, rule);
        paint::label(buffer, area, 10, 0, Span::styled(" If the foe plays ", palette::STRONG));
        area
    };
    // The next turn's figures would give a reveal away.
    if bout.is_in_suspense() {
        return;
    }
    let labels = own.moves.iter().map(|facts| label(facts).width().min(22) as u16 + 3);
    let margin = labels.fold(LABEL_COLUMNS + 2 * u16::from(!is_framed), u16::max);
    let width = (inside.width - margin) / foe.moves.len().clamp(1, 6) as u16;
    let replies = || {
        let columns = (0..6).map(|n| Rect { x: inside.x + margin + n * width, width, ..inside });
        columns.zip(foe.moves.iter().enumerate()).filter(|(_, (_, it))| it.cost <= foe.spell_points)
    };
    for (column, (_, reply)) in replies() {
        let heading = Span::styled(name(reply.name), colour(reply.stance).not_dim());
        paint::put_centred(buffer, column, 0, vec![" ".into(), heading, " ".into()]);
    }
    for ((row, key), (place, facts)) in (1..).zip('1'..='6').zip(own.moves.iter().enumerate()) {
        let is_open = facts.cost <= own.spell_points;
        let mut style = palette::PLAIN;
        if played == Some(facts.name) {
            style = style.patch(palette::SELECTED);
        } else if !is_open || played.is_some() || bout.status.phase != Phase::Battle {
            style = style.patch(palette::FAINT);
        }
        paint::put(buffer, inside, 0, row, Span::styled(" ".repeat(inside.width.into()), style));
        if bout.seat.is_some() {
            paint::put(buffer, inside, 1, row, bout.look.key(key));
        }
        paint::put(buffer, inside, 3, row, label(facts));
        for (column, (against, reply)) in replies().filter(|_| is_open) {
            let damage = |facts: &MoveFacts, place| facts.damage.get(place).copied().unwrap_or(0);
            let (dealt, taken) = (damage(facts, against), damage(reply, place));
            paint::put_centred(buffer, column, row, outcome(dealt, taken));
        }
    }
    if own.moves.iter().any(|facts| facts.name == Move::Focus) {
        let note = "A move gains power while you hold it back. Focus powers all three.";
        paint::put_centred(buffer, inside, 6, Span::styled(note, palette::FAINT));
    }
}

fn label(facts: &MoveFacts) -> Line<'static> {
    let gain = if facts.heals > 0 { format!(" +{}", facts.heals) } else { String::new() };
    let cost = if facts.cost > 0 { format!(" {}sp", facts.cost) } else { String::new() };
    let effect = facts.effect.as_deref().or((facts.name == Move::Focus).then_some("powers all"));
    let effect = effect.map(|effect| format!(" {effect}")).unwrap_or_default();
    let terms = gain + &cost + &effect;
    Line::from_iter([Span::styled(name(facts.name), colour(facts.stance)), terms.into()])
}

fn outcome(dealt: i32, taken: i32) -> Line<'static> {
    let good = |text| Span::styled(text, palette::GOOD);
    let bad = |text| Span::styled(text, palette::BAD);
    match (dealt, taken) {
        (0, 0) => "·".into(),
        (_, 0) => good(format!("deal {dealt}")).into(),
        (0, _) => bad(format!("take {taken}")).into(),
        _ => Line::from_iter([good(dealt.to_string()), " for ".into(), bad(taken.to_string())]),
    }
}
