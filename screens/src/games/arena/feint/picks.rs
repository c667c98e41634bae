//! The pick screen: every loadout with its figures, beside a drawing of the one that is marked.

use tiltyard_protocol::arena::feint::{LoadoutFacts, Move};
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};

use super::Duel;
use super::words::{colour, name, triangle};
use crate::games::arena::backdrop::CASTLE_YARD;
use crate::games::arena::figure::Figure;
use crate::games::arena::yard;
use crate::ui::keys::Key;
use crate::ui::look::prelude::*;

const LIST_COLUMNS: u16 = 60;

/// The one that a seat gets if it makes no pick.
pub(super) fn first(armory: &[LoadoutFacts]) -> usize {
    let usual = Loadout::new(Class::Fighter, Weapon::Sword, Armor::Chain);
    armory.iter().position(|facts| facts.loadout == usual).unwrap_or(0)
}

pub(super) fn draw(duel: &Duel, marked: usize, area: Rect, buffer: &mut Buffer) {
    use Constraint::{Fill, Length};
    let [top, notes] = Layout::vertical([Fill(1), Length(6)]).areas(area);
    let [list, side] = Layout::horizontal([Length(LIST_COLUMNS), Fill(1)]).areas(top);
    let title = Line::from_iter(["Pick unseen ".into(), duel.clock_face()]);
    let list = paint::panel(buffer, list, title);
    let stances = [Move::Strike, Move::Feint, Move::Guard];
    let stances = stances.map(|it| Span::styled(format!("{:>7}", name(it)), colour(it)));
    let heading = Line::from_iter(stances.into_iter().chain([" Takes Speed".into()]));
    paint::put(buffer, list, 25, 0, heading);
    let marked = duel.status.armory.get(marked).filter(|_| duel.seat.is_some());
    let spacing = if list.height > 30 { 2 } else { 1 };
    for (place, facts) in (0..list.height).zip(duel.status.armory.iter()) {
        let LoadoutFacts { loadout, damage, percent_taken, speed, .. } = *facts;
        let (mark, style) =
            if marked == Some(facts) { ('▶', palette::SELECTED) } else { (' ', palette::PLAIN) };
        let row = format!(
            "{mark} {:<24}{:>6}{:>7}{:>7}{percent_taken:>5}%{speed:>6}",
            loadout.to_string(),
            damage.strike,
            damage.feint,
            damage.guard
        );
        paint::put(buffer, list, 0, (i32::from(place) + 1) * spacing, Span::styled(row, style));
    }
    let note = "Armor softens weapons, but slows you: of two Strikes, the slower does half.";
    paint::put_centred(buffer, notes, 0, Span::styled(note, palette::FAINT));
    paint::put_centred(buffer, notes, 2, prompt(duel, marked));
    paint::put_centred(buffer, notes, 4, "Each turn you both choose a move at once, unseen.");
    paint::put_centred(buffer, notes, 5, triangle());

    let [stage, caption] = Layout::vertical([Fill(1), Length(2)]).areas(side);
    let figure = marked.map_or(Figure::Stranger, |facts| Figure::Duelist(facts.loadout));
    yard::draw_parade(
        &[figure],
        duel.seat.unwrap_or_default(),
        CASTLE_YARD,
        duel.look,
        stage,
        buffer,
    );
    let Some(facts) = marked else { return };
    paint::put_centred(buffer, caption, 0, format!("{} health", facts.health));
    let gift = match facts.spell_points {
        0 => "Focus".to_owned(),
        points => format!("{points} spell points"),
    };
    paint::put_centred(buffer, caption, 1, gift);
}

fn prompt(duel: &Duel, marked: Option<&LoadoutFacts>) -> Line<'static> {
    match duel.seat.zip(marked) {
        None => "The picks stay hidden until both are in.".into(),
        Some((seat, _)) if duel.choices(seat).is_empty() => {
            format!("Your pick is in. Waiting for {}…", paint::fit(duel.name(seat.other()), 24))
                .into()
        }
        Some((_, facts)) => {
            let loadout = Span::styled(facts.loadout.to_string(), palette::STRONG);
            Line::from_iter([duel.look.key(Key::Enter), " to fight as ".into(), loadout])
        }
    }
}
