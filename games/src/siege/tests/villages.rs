use proptest::prelude::*;

use super::*;
use crate::siege::{BadVillage, VILLAGES, Village};

const SMALL: &str = "\
# A comment.
name: Thorp
town hall: 2
x: wall 4

1.TTT.HH.2
..TTT.HH..
..TTT.#x..
@.TTT.W..3
";

fn fault(text: &str) -> String {
    text.parse::<Village>().unwrap_err().to_string()
}

#[test]
fn a_file_gives_its_name_its_buildings_and_the_levels_that_it_sets() {
    let village: Village = SMALL.parse().unwrap();
    let plots: Vec<_> = village.plots.iter().map(|plot| (plot.figures.glyph, plot.level)).collect();
    assert_eq!(plots, [('T', Some(2)), ('H', None), ('#', None), ('#', Some(4)), ('W', None)]);
    assert_eq!((&*village.name, village.hero_start), ("Thorp", Cell::new(0, 3)));
    assert_eq!(village.terrain.rows(|&glyph| glyph)[0], "1.:::.::.2");
}

#[test]
fn the_way_that_a_file_was_saved_or_typed_does_not_change_the_village() {
    let variants = [
        SMALL.replace('\n', "\r\n"),
        SMALL.replace('\n', "\r"),
        format!("\u{feff}{}", SMALL.trim_end()),
        SMALL.replace('\n', " \t\u{a0}\n"),
        SMALL.replace('\n', "\n\n  "),
        SMALL.replace('\n', "  # a remark: why not\n"),
        SMALL.replace("# A comment.", "#hut: 9"),
        SMALL.replace("name:", "NAME :").replace("town hall", "Town_Hall").replace("x: w", "X:W"),
        SMALL.replace("TTT", "ttt"),
    ];
    for variant in variants {
        assert_eq!(variant.parse(), Ok(SMALL.parse::<Village>().unwrap()), "{variant:?}");
    }
}

#[test]
fn a_broken_file_gets_its_line_and_the_cause() {
    let faults = [
        ("..TTT.HH..", "..TTT.HCC.", "6: the 2x2 hut in column 7 overlaps a cannon on line 7"),
        ("..TTT.HH..", "..TTT.H...", "6: the 2x2 hut in column 7 is not drawn in full on line 7"),
        ("W..3", "CC.3", "9: the 2x2 cannon in column 7 runs off the map"),
        ("W..3", "W...", "6: the map that starts here has no spawn point `3`"),
        ("W..3", "W.23", "9: a second spawn point `2` in column 9"),
        ("@", ".", "6: the map that starts here has no hero's start `@`"),
        ("TTT", "...", "6: the map that starts here has no town hall `T`"),
        ("#x", "#%", "8: unknown glyph `%` in column 8; use .123@#CHTWX"),
        ("#x", "#\x07", "8: unknown glyph `\\u{7}` in column 8; use .123@#CHTWX"),
        ("Thorp", "\x1b[32mThorp", "2: it has colour codes; save it as plain text"),
        ("x: wall 4", "#: wall 4", "4: the glyph `#` has a meaning already; pick another"),
        (
            "# A comment.",
            "#A comment that is longer than a row may be",
            "1: unknown glyph `A` in column 2; use .123@#CHTWX",
        ),
        ("#x..", "#x.", "8: this row has 9 cells, but the first has 10"),
        ("hall: 2", "hall: 6", "3: a level is 1 to 5, not `6`"),
        ("town hall", "moat", "3: unknown key `moat`; use name, a building or one glyph"),
        ("town hall", "Name", "3: `Name` is set twice"),
        ("x: wall 4", "h: wall 4", "4: the glyph `H` has a meaning already; pick another"),
        ("wall 4", "wall", "4: a level is 1 to 5, not ``"),
        ("wall 4", "moat 4", "4: `moat 4` is not a building and its level, such as `wall 4`"),
        ("Thorp", "", "2: a name has 1 to 24 characters"),
    ];
    for (right, wrong, message) in faults {
        let text = SMALL.replace(right, wrong);
        assert_eq!(fault(&text), format!("Village line {message}."));
        assert_eq!(fault(&text.replace('\n', "\r\n")), fault(&text));
    }
    assert_eq!(fault(""), "Village line 1: the file has no map.");
}

#[test]
fn a_refusal_says_how_to_write_what_the_line_seems_to_mean() {
    let comment = "If that is a comment, begin it with `#` and a space.";
    for (right, wrong, line, advice) in [
        ("# A comment.", "#my village", 1, comment),
        ("# A comment.", "// note: mine", 1, comment),
        ("# A comment.", "######", 1, comment),
        ("hall: 2", "hall: 2 #weak", 3, comment),
        ("W..3", "W..3 #south", 9, comment),
        ("# A comment.", "My village", 1, "a comment begins with `#` and a space."),
        ("# A comment.", "cannon = 1", 1, "A setting takes a colon: `cannon: 1`."),
        ("hall: 2", "hall 2", 3, "`town hall: 2`."),
        ("name: ", "name：", 2, "`name: Thorp`."),
        ("x: wall", "x=wall", 4, "`x: wall 4`."),
        (
            "@.TTT.W..3",
            "@ . T T T . W . . 3",
            9,
            "where ground is `.`; a comment begins with `#` and a space.",
        ),
        ("#x..", "#x…", 8, "of three dots."),
        ("#x..", "#:..", 8, "cannot hold a colon."),
        ("HH.2", "HH2", 6, "this row has 9 cells, but the next has 10."),
        ("#x", "#\x1b[0m x", 8, "save it as plain text."),
        ("#x", "#%", 8, "use .123@#CHTWX."),
    ] {
        let error = SMALL.replace(right, wrong).parse::<Village>().unwrap_err();
        assert_eq!(error.line, line, "{wrong}");
        let message = crate::Refusal::from(error).message;
        assert!(message.ends_with(advice), "{message}");
    }
}

#[test]
fn a_garbled_name_is_kept_since_stored_matches_have_them() {
    let village: Village = SMALL.replace("Thorp", "Caf\u{fffd}").parse().unwrap();
    assert_eq!(village.name, "Caf\u{fffd}");
}

#[test]
fn a_map_over_36_by_18_is_too_large() {
    assert!(fault(&".".repeat(37)).contains("line 1: the map is too large"));
    assert!(fault(&"..\n".repeat(19)).contains("line 19: the map is too large"));
}

#[test]
fn the_server_refuses_a_broken_village_as_bad_options() {
    let options = Options { village: Some(SMALL.replace('W', "?")), ..Default::default() };
    let refusal = Referee::<Siege>::trial(&options, &[("Ada", None)], 0).err().unwrap();
    assert_eq!(refusal.code, ErrorCode::BadOptions);
    assert!(refusal.message.starts_with("Village line 9: unknown glyph"));
}

#[test]
fn each_built_in_village_has_more_defences_than_the_last() {
    let defences = VILLAGES.map(|text| {
        let plots = text.parse::<Village>().unwrap().plots;
        let count = |kind| plots.iter().filter(|plot| plot.figures.kind == kind).count();
        assert!(count(Kind::Hut) >= 5);
        (count(Kind::Cannon), count(Kind::WizardTower))
    });
    assert_eq!(defences, [(2, 1), (3, 3), (4, 5)]);
}

#[test]
fn the_example_is_a_village() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/outpost.village");
    assert_eq!(std::fs::read_to_string(path).unwrap().parse::<Village>().unwrap().name, "Outpost");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_edit_gives_a_village_or_a_line_of_the_file(
        edits in prop::collection::vec((0..SMALL.len(), "[THCW#.123@x: \né]|\\PC"), 1..4),
    ) {
        let mut pieces: Vec<_> = SMALL.chars().map(String::from).collect();
        for (at, text) in edits {
            pieces[at] = text;
        }
        let text = pieces.concat();
        if let Err(BadVillage { line, .. }) = text.parse::<Village>() {
            prop_assert!((1..=text.lines().count()).contains(&line));
        }
    }
}
