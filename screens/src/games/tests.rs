//! What must hold for every game's screen.

use ratatui_core::buffer::{Buffer, Cell};
use ratatui_core::layout::Rect;
use serde_json::{Value, json};
use tiltyard_games::{Catalog, Dice};
use tiltyard_protocol::{BotLevel, Frame, Listing, Seat, TICK_RATE, Tick};
use unicode_width::UnicodeWidthStr;

use super::rig::Rig;
use super::{GROUPS, GameBoard, MODES, entries, find};
use crate::ui::keys::Key;
use crate::ui::look::{Colours, Look};

fn among_bots(listing: &Listing, names: [&str; 4]) -> Rig {
    let seats = &names.map(|name| (name, Some(BotLevel::Hard)))[..listing.seats.1.into()];
    Rig::new(&format!("{}/{}", listing.game, listing.mode), json!({}), seats, 3)
}

/// Calls `visit` at moments spread over a match between house bots, for every listed mode.
fn during_every_game(names: [&str; 4], mut visit: impl FnMut(&Listing, &mut Rig)) {
    for listing in MODES.iter().map(|entry| entry.listing) {
        let mut rig = among_bots(listing, names);
        for ticks in [0, 1, 30, 47, 61, 73, 89, 101, 113, 127] {
            rig.advance(ticks);
            assert_eq!(rig.board.known().excess, None, "{}", listing.title);
            visit(listing, &mut rig);
        }
    }
}

const NAMES: [&str; 4] = ["Ada", "Brin", "Cato", "Dara"];

#[test]
fn the_menu_agrees_with_the_servers_catalog_and_fits_its_columns() {
    let catalog = Catalog::default();
    assert_eq!(MODES.len(), catalog.modes().len());
    for listing in MODES.iter().map(|entry| entry.listing) {
        let mode = catalog.find(listing.game, listing.mode).unwrap();
        assert_eq!(mode.seats(), listing.seats.0..=listing.seats.1);
        let is_rated = mode.ranked() == tiltyard_protocol::Ranked::ByRating;
        assert_eq!((listing.is_rated(), listing.is_versus), (is_rated, mode.is_versus()), "{mode}");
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
fn every_mode_is_on_its_game_s_card_and_fits_it() {
    let mut games = Vec::from_iter(MODES.iter().map(|mode| mode.listing.game));
    games.dedup();
    assert_eq!(Vec::from_iter(GROUPS.iter().map(|group| group.game)), games);
    assert!(GROUPS.len() <= 4 && GROUPS.is_sorted_by(|one, next| one.key < next.key));
    for group in GROUPS {
        let entries = entries(group);
        assert!(entries.len() <= 4 && group.motto.width() <= 16, "{}", group.game);
        assert!(group.emblem.iter().all(|row| row.len() == 16), "{}", group.game);
        assert!(entries.iter().all(|it| it.title().width() <= 16 && it.blurb().width() <= 56));
    }
}

#[test]
fn no_game_binds_a_key_twice_or_one_that_the_client_needs() {
    during_every_game(NAMES, |listing, rig| {
        let mut taken = Vec::from_iter("q?/.".chars().map(Key::Char).chain([Key::Esc]));
        for (key, _) in rig.board.keys(rig.play.tick(), &rig.look).into_iter().flat_map(|r| r.keys)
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
        for (seat, colours) in [(None, Colours::None), (Some(Seat(0)), Colours::True)] {
            rig.sit(seat);
            rig.look.colours = colours;
            for (width, height) in [(80, 23), (81, 40), (160, 23), (240, 70)] {
                let buffer = rig.buffer(width, height);
                let inked = buffer.content.iter().filter(|cell| cell.symbol() != " ").count();
                assert!(inked > 50, "{} is blank at {width}×{height}", listing.title);
            }
        }
    });
}

/// The share of a screen, in percent, that is in blocks of 10×4 cells with something drawn in them.
fn percent_used(buffer: &Buffer) -> usize {
    let is_drawn = |cell: &Cell| *cell != Cell::EMPTY;
    let corners = buffer.area.positions().filter(|at| at.x % 10 == 0 && at.y % 4 == 0);
    let blocks = corners.map(|at| Rect::new(at.x, at.y, 10, 4).intersection(buffer.area));
    let used = blocks.filter(|block| block.positions().any(|at| is_drawn(&buffer[at])));
    100 * used.map(|block| block.area() as usize).sum::<usize>() / buffer.content.len()
}

#[test]
fn every_mode_uses_most_of_a_large_window_on_any_terminal() {
    for listing in MODES.iter().map(|entry| entry.listing) {
        let mut rig = among_bots(listing, NAMES);
        rig.advance(5 * TICK_RATE);
        for (ascii, colours) in
            [(false, Colours::Indexed), (false, Colours::None), (true, Colours::Sixteen)]
        {
            rig.look = Look { ascii, colours, ..Look::default() };
            let used = percent_used(&rig.buffer(170, 47));
            assert!(used >= 60, "{} uses {used}% with {:?}", listing.title, rig.look);
        }
        // What fills 80×24, and does not grow, would fail.
        let mut large = Buffer::empty(Rect::new(0, 0, 170, 47));
        large.merge(&rig.buffer(80, 23));
        assert!(percent_used(&large) < 30, "{}", listing.title);
    }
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
        for colours in [Colours::None, Colours::Indexed].repeat(3) {
            rig.look.colours = colours;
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
            rig.buffer(150, 45);
        }
    });
}

/// The drawing and the keys, as far as they can be told apart.
fn appearance(board: &mut GameBoard, now: Tick, (width, height): (u16, u16)) -> (Buffer, String) {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    // Each size takes another way through the drawing.
    let colours = if width > 80 { Colours::True } else { Colours::Sixteen };
    let look = Look { colours, ..Look::default() };
    board.draw(now, &look, buffer.area, &mut buffer);
    (buffer, format!("{:?}", board.keys(now, &look)))
}

#[test]
fn a_board_that_says_it_is_as_drawn_looks_as_a_new_one_would() {
    let mut dice = Dice::new(2.into(), 0);
    during_every_game(NAMES, |listing, rig| {
        let size = if dice.chance(20) { (146, 41) } else { (80, 23) };
        let mut now = rig.play.tick();
        let mut shown = appearance(&mut rig.board, now, size);
        // The match plays on, and then its frames stop while the time does not.
        for step in 0..40 {
            rig.advance((step < 10).into());
            now = now + 1;
            if rig.board.is_as_drawn(now) {
                let anew = appearance(&mut GameBoard::new(rig.board.known().clone()), now, size);
                assert!(anew == shown, "{} at tick {now}", listing.title);
            } else {
                shown = appearance(&mut rig.board, now, size);
            }
        }
    });
}

#[test]
fn a_board_that_has_folded_frames_looks_as_one_made_from_their_sum() {
    during_every_game(NAMES, |listing, rig| {
        let (now, mut anew) = (rig.play.tick(), GameBoard::new(rig.board.known().clone()));
        let same =
            appearance(&mut rig.board, now, (80, 23)) == appearance(&mut anew, now, (80, 23));
        assert!(same, "{} at tick {now}", listing.title);
    });
}

#[test]
fn a_quiet_match_is_drawn_only_when_its_clock_shows_another_second() {
    for listing in MODES.iter().map(|entry| entry.listing) {
        let mut rig = among_people(listing);
        // These start the tactical duel's fight and the siege's battle.
        for seat in Seat::first(listing.seats.0.into()) {
            rig.sit(Some(seat));
            rig.press(if listing.game == "siege" { Key::Char('2') } else { Key::Enter }).unwrap();
        }
        rig.advance(5 * TICK_RATE);
        rig.screen();
        let mut drawings = 0;
        for _ in 0..5 * TICK_RATE {
            rig.advance(1);
            if !rig.board.is_as_drawn(rig.play.tick()) {
                assert_eq!(rig.board.next_change(), Some(rig.play.tick()));
                rig.screen();
                drawings += 1;
            }
        }
        // The quest has no clock.
        assert_eq!(drawings, if listing.game == "quest" { 0 } else { 5 }, "{}", listing.title);
    }
}

fn among_people(listing: &Listing) -> Rig {
    let seats = &NAMES.map(|name| (name, None))[..listing.seats.0.into()];
    Rig::new(&format!("{}/{}", listing.game, listing.mode), json!({}), seats, 1)
}

#[test]
fn only_a_press_that_changes_the_screen_itself_costs_a_drawing() {
    let mut rig = among_people(find("maze", "solo").unwrap().listing);
    let now = rig.play.tick();
    assert_eq!((rig.board.is_as_drawn(now), rig.board.next_change()), (false, None));
    for (key, stands) in [(Key::Char('d'), true), (Key::Char('#'), true), (Key::Tab, false)] {
        rig.screen();
        rig.board.press(key, now, &rig.look);
        assert_eq!(rig.board.is_as_drawn(now), stands, "{key}");
    }
}

#[test]
fn a_match_played_to_its_end_awaits_nobody_and_comes_to_rest() {
    for listing in MODES.iter().map(|entry| entry.listing) {
        let mut rig = among_bots(listing, NAMES);
        while rig.play.outcome().is_none() {
            rig.advance(1);
        }
        let later = rig.play.tick() + 3600 * TICK_RATE;
        assert!(!rig.board.awaits_viewer(later, &rig.look), "{}", listing.title);
        appearance(&mut rig.board, later, (80, 23));
        // Fire flickers on, and troops on one cell still take turns.
        let may_move = matches!(listing.mode, "tactical" | "campaign" | "raid");
        assert!(may_move || rig.board.next_change().is_none(), "{}", listing.title);
    }
}

#[test]
fn a_new_match_awaits_its_players_and_no_spectator() {
    for listing in MODES.iter().map(|entry| entry.listing) {
        let mut rig = among_people(listing);
        // Champions have nothing to pick, and are on show for a moment.
        rig.advance(if listing.mode == "champions" { 2 * TICK_RATE } else { 0 });
        assert!(rig.awaits_viewer(), "{}", listing.title);
        rig.sit(None);
        assert!(!rig.awaits_viewer(), "{}", listing.title);
    }
}
