//! What must hold for every game's screen.

use serde_json::{Value, json};
use tiltyard_games::Catalog;
use tiltyard_games::lab::Dice;
use tiltyard_protocol::{BotLevel, Frame, Seat};
use unicode_width::UnicodeWidthStr;

use super::rig::Rig;
use super::{GAMES, Listing};
use crate::keys::Key;

/// Calls `visit` at moments spread over a match between house bots, for every listed mode.
fn during_every_game(names: [&str; 4], mut visit: impl FnMut(&Listing, &mut Rig)) {
    for listing in GAMES.iter().map(|entry| entry.listing) {
        let seats = names.map(|name| (name, Some(BotLevel::Hard)));
        let mode = format!("{}/{}", listing.game, listing.mode);
        let mut rig = Rig::new(&mode, json!({}), &seats[..listing.seats.1.into()], 3);
        for ticks in [0, 1, 30, 47, 61, 73, 89, 101, 113, 127] {
            rig.advance(ticks);
            assert_eq!(rig.board.known().excess, None, "{mode}");
            visit(listing, &mut rig);
        }
    }
}

const NAMES: [&str; 4] = ["Ada", "Brin", "Cato", "Dara"];

#[test]
fn the_menu_agrees_with_the_servers_catalog_and_fits_its_columns() {
    let catalog = Catalog::default();
    assert_eq!(GAMES.len(), catalog.modes().len());
    for listing in GAMES.iter().map(|entry| entry.listing) {
        let mode = catalog.find(listing.game, listing.mode).unwrap();
        assert_eq!(mode.seats(), listing.seats.0..=listing.seats.1);
        assert!(listing.title.width() <= 16 && listing.blurb.width() <= 56, "{mode}");
        assert!(
            listing.guide.len() <= 20 && listing.guide.iter().all(|l| l.width() <= 52),
            "{mode}"
        );
        for choice in listing.choices {
            for (value, meaning) in choice.values {
                assert!(meaning.width() <= 56, "{meaning}");
                let seats = &NAMES.map(|name| (name, None))[..listing.seats.0.into()];
                Rig::new(&mode.to_string(), json!({ choice.option: value }), seats, 0);
            }
        }
    }
}

#[test]
fn no_game_binds_a_key_twice_or_one_that_the_client_needs() {
    during_every_game(NAMES, |listing, rig| {
        let mut taken = vec![Key::Char('q'), Key::Char('?'), Key::Char('/'), Key::Esc];
        for (key, ()) in rig.board.keys(rig.play.tick(), &rig.look).into_iter().flat_map(|r| r.keys)
        {
            assert!(!taken.contains(&key), "{} binds {key}", listing.title);
            taken.push(key);
        }
    });
}

#[test]
fn every_drawing_has_an_ascii_form() {
    during_every_game(NAMES, |listing, rig| {
        rig.look.ascii = false;
        let questions = rig.screen().matches('?').count();
        rig.look.ascii = true;
        let screen = rig.screen();
        assert!(screen.is_ascii());
        assert_eq!(screen.matches('?').count(), questions, "{}:\n{screen}", listing.title);
    });
}

#[test]
fn every_game_draws_for_any_viewer_at_any_size_with_the_longest_names() {
    let wide = "孫".repeat(24);
    during_every_game([&wide, &"W".repeat(24), "e\u{301}", "x"], |listing, rig| {
        for seat in [None, Some(Seat(0))] {
            rig.sit(seat);
            for (width, height) in [(80, 23), (81, 40), (160, 23), (240, 70)] {
                let buffer = rig.buffer(width, height);
                let inked = buffer.content.iter().filter(|cell| cell.symbol() != " ").count();
                assert!(inked > 50, "{} is blank at {width}×{height}", listing.title);
            }
        }
    });
}

/// A replay file or a server can send any number in any field.
#[test]
fn no_number_in_a_view_breaks_a_screen() {
    fn scramble(value: &mut Value, dice: &mut Dice) {
        let extremes: [i64; 10] =
            [-1, 0, 255, 1000, 32767, -32768, 65535, 2147483647, -2147483648, 4294967295];
        match value {
            Value::Number(_) if dice.chance(15) => *value = json!(dice.pick(&extremes)),
            Value::Array(items) => items.iter_mut().for_each(|item| scramble(item, dice)),
            Value::Object(fields) => fields.values_mut().for_each(|field| scramble(field, dice)),
            _ => {}
        }
    }
    let mut dice = Dice::new(1.into(), 0);
    during_every_game(NAMES, |listing, rig| {
        let mut events = Vec::new();
        for _ in 0..20 {
            let mut line = Vec::new();
            rig.play.advance(&mut line);
            events.extend(serde_json::from_slice::<Frame>(&line).unwrap_or_default().events);
        }
        for _ in 0..6 {
            rig.sit(Some(Seat(0)));
            let view = &rig.board.state().view;
            let mut parts =
                json!({"changed": view.entities, "status": view.status, "events": events});
            scramble(&mut parts, &mut dice);
            let entities = parts["changed"].as_array_mut().unwrap();
            entities
                .iter_mut()
                .zip(&view.entities)
                .for_each(|(new, old)| new["id"] = json!(old.id));
            parts["tick"] = json!(rig.play.tick());
            rig.board.fold(&serde_json::from_value(parts).unwrap());
            rig.board.keys(rig.play.tick(), &rig.look);
            assert_eq!(rig.screen().split('\n').count(), 23, "{}", listing.title);
        }
    });
}
