use tiltyard_protocol::Seat;

use super::sheet::{ART, SHEETS};
use super::*;
use crate::ui::look::colours::Colours;
use crate::ui::look::prelude::*;

#[test]
fn every_sprite_is_a_rectangle_of_known_letters_under_a_name_of_its_own() {
    let headings = SHEETS.iter().flat_map(|sheet| sheet.lines()).filter(|it| it.starts_with("= "));
    assert_eq!(headings.count(), ART.sprites.len());
    for (name, sprite) in &ART.sprites {
        assert!(sprite.width() > 0, "{name}");
        for row in &sprite.rows {
            assert_eq!(row.len() as i32, sprite.width(), "{name}");
            let is_known = |&it: &u8| it == b'.' || !ART.palette[usize::from(it)].is_empty();
            assert!(row.iter().all(is_known), "{name}");
        }
    }
}

fn shown(look: Look, scale: i32, draw: impl Fn(&mut Picture, &Sprite)) -> Buffer {
    let mut buffer = Buffer::with_lines(["....", "...."]);
    let mut picture = Picture::new(buffer.area, scale);
    draw(&mut picture, &Sprite { rows: vec![b"2w.", b"2kw"], pin: (0, 1) });
    picture.show(&look, &mut buffer);
    buffer
}

#[test]
fn a_sprite_is_flipped_turned_scaled_and_cut_at_the_edge() {
    let plain = |scale, draw: fn(&mut Picture, &Sprite)| {
        paint::text_of(&shown(Look { colours: Colours::None, ..Look::default() }, scale, draw))
    };
    const FLIPPED: Pen = Pen { seat: Seat(0), flip: true, tint: None };
    assert_eq!(plain(1, |it, sprite| it.blit(sprite, (0, 0), Pen::default())), "▒▀▄.\n....");
    assert_eq!(plain(1, |it, sprite| it.blit(sprite, (2, 2), FLIPPED)), "....\n..▄▀");
    assert_eq!(plain(1, |it, sprite| it.hold(sprite, (1, 0), 1, Pen::default())), ".▀█.\n.▀..");
    assert_eq!(plain(2, |it, sprite| it.blit(sprite, (0, 0), Pen::default())), "▒▒██\n▒▒");
    assert_eq!(plain(1, |it, _| it.fill((-9, 3), (i32::MAX, 9), ink(b'w'))), "....\n▄▄▄▄");
}

#[test]
fn a_sprite_takes_its_seats_colour_or_a_tint_and_keeps_its_outline() {
    let look = Look { colours: Colours::True, ..Look::default() };
    let colour = |rgb| Colours::True.nearest(rgb);
    let seated = Pen { seat: Seat(1), ..Pen::default() };
    let buffer = shown(look.clone(), 1, |it, sprite| it.blit(sprite, (0, 0), seated));
    assert_eq!(buffer[(0, 0)].bg, colour(seat_ink(b'2', Seat(1))));
    assert_ne!(buffer[(0, 0)].bg, colour(ink(b'2')));
    let tinted = Pen { tint: Some(ink(b'r')), ..seated };
    let buffer = shown(look, 1, |it, sprite| it.blit(sprite, (0, 0), tinted));
    assert_eq!((buffer[(1, 0)].bg, buffer[(1, 0)].fg), (colour(ink(b'r')), colour(ink(b'k'))));
}
