//! The prompt for a hand of rock, paper, scissors.

use tiltyard_protocol::maze::{EventKind, Hand};

use super::view::MazeView;
use crate::games::art::{Pen, Picture, sprite};
use crate::ui::look::prelude::*;

/// Not the hands' initials: a held `s` would walk down onto a gamer and throw scissors.
pub(super) const HANDS: [(char, Hand); 3] =
    [('1', Hand::Rock), ('2', Hand::Paper), ('3', Hand::Scissors)];

#[rustfmt::skip]
const DRAWINGS: [[&str; 3]; 3] = [
    [" ▄▄██▄ ", "███████", "▀█████▀"],
    [" ┌───┐ ", " │ = │ ", " └───┘ "],
    [r"  \ /  ", "   X   ", "  O O  "],
];
/// How long a draw is announced loudly, so that a second one is seen to be new.
const FLASH_TICKS: u32 = 6;

/// Covers `area` while a gamer waits for the viewer.
pub(super) fn draw_prompt(view: &MazeView, area: Rect, buffer: &mut Buffer) {
    let Some(hero) = view.own().filter(|hero| hero.playing) else { return };
    let Some(gamer) = view.creatures.iter().find(|one| one.cell == hero.cell) else { return };
    let (who, terms, colour) = match gamer.kind.is_monster() {
        true => ("monster", "Lose, and it takes", palette::BAD),
        false => ("goblin", "Win, and it gives", palette::GOLD),
    };
    let title = Span::styled(format!("A gamer {who} wants to play"), colour);
    let inside = paint::panel(buffer, area, title);
    let coins = paint::count(gamer.ability.coins, "coin");
    let stake = format!("{coins} and {} health", gamer.ability.health);
    paint::put_centred(buffer, inside, 1, terms);
    paint::put_centred(buffer, inside, 2, Span::styled(stake, colour.bold()));

    // The web client's icons are 16 pixels square, with some air round them.
    let has_icons = inside.width >= 45 && inside.height >= 16;
    let (mut picture, labels_row) = (Picture::new(inside, 1), if has_icons { 13 } else { 7 });
    for (sixths, ((key, hand), drawing)) in
        [1, 3, 5].into_iter().zip(HANDS.into_iter().zip(DRAWINGS))
    {
        let x = i32::from(inside.width) * sixths / 6;
        if has_icons {
            picture.stand(sprite(&format!("icon.{hand}")), (x, 24), Pen::default());
        } else {
            (4..).zip(drawing).for_each(|(y, row)| paint::label(buffer, inside, x, y, row));
        }
        let label = Line::from_iter([view.look.key(key), format!(" {hand}").into()]);
        paint::label(buffer, inside, x, labels_row, label);
    }
    picture.show(view.look, buffer);

    let tie = |ticks| view.latest(hero, ticks).filter(|event| event.kind == EventKind::Tied);
    let call = match tie(u32::MAX).and_then(|event| event.hand) {
        Some(hand) => format!(" You both threw {hand}. Again! "),
        None => "Throw your hand.".to_owned(),
    };
    let style = if tie(FLASH_TICKS).is_some() { palette::SELECTED } else { palette::STRONG };
    paint::put_centred(buffer, inside, labels_row + 2, Span::styled(call, style));
}
