//! Draws what a player can do: the menu of the moment, and the rack of gear.

use tiltyard_protocol::arena::classic::{Command, Entity, Phase, SpellFacts};
use tiltyard_protocol::arena::{Armor, Weapon};

use super::Duel;
use super::actions::{
    ARMORS, ATTACK, CLASSES, SWAP_AIM, TAKE_OFF, UNWIELD, WEAPONS, has_spells, spells,
};
use crate::games::arena::figure::class_name;
use crate::ui::keys::Key;
use crate::ui::look::prelude::*;

/// The viewer's character, or for a spectator the one whose turn it is.
fn subject<'a>(duel: &'a Duel) -> Option<&'a Entity> {
    duel.character(duel.seat.or(duel.status.turn)?)
}

/// A label after its key. A spectator has no keys, and is shown none.
fn keyed(duel: &Duel, key: impl Into<Key>, label: String, style: Style) -> Line<'static> {
    let (key, label) = (key.into(), Span::styled(label, style));
    let shown = match duel.seat {
        Some(_) if duel.may_act() => duel.look.key(key),
        Some(_) => duel.look.key(key).style(palette::FAINT),
        None => return Line::from_iter(["  ".into(), label]),
    };
    Line::from_iter([shown, " ".into(), label])
}

pub(super) fn draw_menu(duel: &Duel, aim_swapped: bool, area: Rect, buffer: &mut Buffer) {
    let turn = duel.status.turns_played.saturating_add(1);
    let turn = format!("Turn {turn} of {}", duel.status.turn_limit);
    let (title, lines) = match (duel.status.phase, subject(duel)) {
        (Phase::Prepare, None) if duel.may_act() => ("Choose your class", class_menu(duel)),
        (Phase::Prepare, Some(own)) if duel.may_act() => ("Arm yourself", arming_menu(duel, own)),
        (Phase::Prepare, _) => {
            let lines = ["", "  The battle begins when", "      both are ready."];
            ("", lines.map(Line::from).into())
        }
        (Phase::Battle, Some(character)) => (&*turn, battle_menu(duel, character, aim_swapped)),
        _ => {
            let turns = format!("{:^26}", format!("Turns played: {}", duel.status.turns_played));
            ("", vec![Line::default(), Line::default(), turns.into()])
        }
    };
    let inside = paint::panel(buffer, area, title);
    paint::put_rows(buffer, inside, lines);
    if duel.status.phase == Phase::Battle && subject(duel).is_some_and(has_spells) {
        paint::footnote(buffer, area, Line::styled("health, cost", palette::FAINT));
    }
}

fn class_menu(duel: &Duel) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for (key, class) in CLASSES {
        let Some(figures) = duel.status.armory.classes.iter().find(|one| one.class == class) else {
            continue;
        };
        let label = format!("{:<13}{:>3} health", class_name(class), figures.health);
        let gift = match figures.spell_points {
            0 => "  any weapon, any armor".to_owned(),
            points => format!("  {points} spell points"),
        };
        lines.extend([keyed(duel, key, label, palette::STRONG), gift.into(), Line::default()]);
    }
    lines
}

fn arming_menu(duel: &Duel, own: &Entity) -> Vec<Line<'static>> {
    let advice = match own.weapon {
        Weapon::None => Line::styled("Take a weapon from below.", palette::GOLD),
        _ => Line::from("Change gear as you like."),
    };
    let blow = format!("Your attack does {} damage", damage(duel, own.weapon));
    let ready = keyed(duel, Key::Enter, "ready to fight".to_owned(), palette::STRONG);
    vec![Line::default(), advice, blow.into(), Line::default(), ready]
}

fn battle_menu(duel: &Duel, character: &Entity, aim_swapped: bool) -> Vec<Line<'static>> {
    let acting = duel.status.turn == Some(character.seat);
    let style = |possible| if acting && possible { palette::PLAIN } else { palette::FAINT };
    let damage = damage(duel, character.weapon);
    if !has_spells(character) {
        let attack = keyed(duel, ATTACK, format!("Attack{damage:>10} damage"), style(true).bold());
        let note = ["  A change of gear also", "  takes a turn."];
        let note = note.map(|line| Line::styled(line, palette::FAINT));
        return [Line::default(), attack, Line::default()].into_iter().chain(note).collect();
    }
    let row = |name: &str, effect: String, cost: String| format!("{name:<14}{effect:>5}{cost:>5}");
    let mut lines =
        vec![keyed(duel, ATTACK, row("Attack", format!("-{damage}"), String::new()), style(true))];
    for (key, SpellFacts { spell, cost, power, heals }) in spells(duel) {
        let effect = format!("{}{power}", if *heals { '+' } else { '-' });
        let legal = duel.status.legal.contains(&Command::cast(spell.clone(), character.seat));
        lines.push(keyed(duel, key, row(spell, effect, cost.to_string()), style(legal)));
    }
    if duel.seat.is_some() {
        let (aim, style) = match aim_swapped {
            true => ("aim: harm YOU, heal FOE", palette::BAD.bold()),
            false => ("aim: harm foe, heal you", palette::FAINT),
        };
        lines.push(keyed(duel, SWAP_AIM, aim.to_owned(), style));
    }
    lines
}

fn damage(duel: &Duel, weapon: Weapon) -> i32 {
    let weapons = &duel.status.armory.weapons;
    weapons.iter().find(|figures| figures.weapon == weapon).map_or(0, |figures| figures.damage)
}

/// Two rows: the weapons with their damage, and the armor with its class.
pub(super) fn draw_rack(duel: &Duel, area: Rect, buffer: &mut Buffer) {
    const COLUMNS: [i32; 5] = [13, 27, 40, 54, 68];
    let armory = &duel.status.armory;
    let character = subject(duel);
    let class = character.and_then(|own| armory.classes.iter().find(|one| one.class == own.kind));
    let item = |key, label: String, allowed: bool, in_use: bool| match (in_use, allowed) {
        (true, _) => keyed(duel, key, label, palette::SELECTED),
        (_, true) => keyed(duel, key, label, palette::PLAIN),
        (_, false) => keyed(duel, key, label, palette::FAINT.crossed_out()),
    };

    paint::put(buffer, area, 1, 0, Span::styled("Damage", palette::FAINT));
    for (x, (key, weapon)) in
        COLUMNS.into_iter().zip(WEAPONS.into_iter().chain([(UNWIELD, Weapon::None)]))
    {
        let allowed = class.is_none_or(|class| class.weapons.contains(&weapon));
        let in_use = character.is_some_and(|own| own.weapon == weapon);
        let label = format!("{weapon} ({})", damage(duel, weapon));
        paint::put(buffer, area, x, 0, item(key, label, allowed, in_use));
    }

    paint::put(buffer, area, 1, 1, Span::styled("Armor class", palette::FAINT));
    let bare = (COLUMNS[4], (TAKE_OFF, Armor::None));
    for (x, (key, armor)) in COLUMNS.into_iter().zip(ARMORS).chain([bare]) {
        let allowed = class.is_none_or(|class| class.armors.contains(&armor));
        let in_use = character.is_some_and(|own| own.armor == armor);
        let figures = armory.armors.iter().find(|figures| figures.armor == armor);
        let label = format!("{armor} ({})", figures.map_or(0, |figures| figures.armor_class));
        paint::put(buffer, area, x, 1, item(key, label, allowed, in_use));
    }
}
