//! Each check of the table is shown to fail on a table that deserves it.

use tiltyard_games::arena::tactical::loadouts;

use super::*;

fn passes(check: fn(&Table, &mut Targets), share: impl Fn(Loadout, Loadout) -> f64 + Sync) -> bool {
    let mut targets = Targets::default();
    check(&Table::play(loadouts(), |_, [pick, foe]| Ok(share(pick, foe))).unwrap(), &mut targets);
    targets.all_met()
}

/// An even share, moved by the difference in what the two loadouts are worth.
fn by_worth(worth: impl Fn(Loadout) -> f64) -> impl Fn(Loadout, Loadout) -> f64 {
    move |pick, foe| 50.0 + worth(pick) - worth(foe)
}

/// Each loadout narrowly beats the next in the list, and the last the first.
fn circle(pick: Loadout, foe: Loadout) -> f64 {
    let beats =
        |one, other| loadouts().zip(loadouts().cycle().skip(1)).any(|it| it == (one, other));
    50.0 + f64::from(beats(pick, foe)) - f64::from(beats(foe, pick))
}

#[test]
fn one_strong_wizard_upsets_the_classes() {
    let strong = Loadout::new(Class::Wizard, Weapon::Staff, Armor::None);
    let check_classes = |table: &Table, targets: &mut Targets| check_classes(table, 10.0, targets);
    assert!(passes(check_classes, by_worth(|pick| if pick == strong { 9.0 } else { 0.0 })));
    assert!(!passes(check_classes, by_worth(|pick| if pick == strong { 11.0 } else { 0.0 })));
}

#[test]
fn one_lopsided_mirror_match_upsets_the_seats() {
    assert!(passes(check_seats, circle));
    assert!(!passes(check_seats, |pick, _| if pick == Loadout::default() { 56.0 } else { 50.0 }));
}

#[test]
fn a_loadout_that_beats_all_or_an_item_that_answers_none_upsets_the_variety() {
    assert!(passes(check_variety, circle));
    let with = |worth: fn(Loadout) -> f64| {
        move |pick, foe| by_worth(worth)(pick, foe) + circle(pick, foe) - 50.0
    };
    assert!(!passes(
        check_variety,
        with(|pick| if pick == Loadout::default() { 1.5 } else { 0.0 })
    ));
    assert!(!passes(
        check_variety,
        with(|pick| if pick.weapon == Weapon::Axe { -5.0 } else { 0.0 })
    ));
}
