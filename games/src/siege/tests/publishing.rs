use crate::siege::{HOUSE_VILLAGES, Village};

const OUTPOST: &str = include_str!("../../../../examples/outpost.village");

fn fault(text: &str) -> Option<String> {
    text.parse::<Village>().unwrap().fault()
}

/// The outpost, with one row of its map drawn anew.
fn redrawn(y: usize, row: &str) -> String {
    let mut lines: Vec<_> = OUTPOST.lines().collect();
    let place = lines.len() - 16 + y;
    lines[place] = row;
    lines.join("\n")
}

#[test]
fn the_example_and_the_house_villages_can_be_published() {
    assert_eq!(HOUSE_VILLAGES.map(fault), [None, None, None]);
    assert_eq!(fault(OUTPOST), None);
}

#[test]
fn an_unfair_village_is_told_why() {
    let pen = redrawn(13, ".........=====..........").replace("...........@..", ".........=.@.=");
    let pen = pen.replace("=====..........\n..............", "=====..........\n.........=...=");
    for (text, cause) in [
        (redrawn(11, "WWWWWWWWWW.............."), "It costs 1126, and the budget is 1100."),
        (
            redrawn(0, "..........=2............"),
            "There is no room at spawn point 2: clear the cells round it.",
        ),
        (pen, "There is no room at the hero's start: it is shut in with under 40 cells."),
        (
            redrawn(11, "......W................."),
            "The hero starts under fire from the wizard tower at (6, 11).",
        ),
    ] {
        assert_eq!(fault(&text).as_deref(), Some(cause));
    }
    for text in [redrawn(8, "W.....#..........#.....W"), redrawn(12, &"=".repeat(24))] {
        assert!(fault(&text).unwrap().starts_with("One spawn point must be"), "{text}");
    }
}
