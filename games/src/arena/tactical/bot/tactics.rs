//! When a bot roots itself to strike, charge or cast.

use tiltyard_protocol::Tick;
use tiltyard_protocol::arena::tactical::{Command, Deed, Spell};
use tiltyard_protocol::arena::{Class, Loadout};

use super::eyes::Situation;
use super::skill::Skill;
use crate::arena::gear;
use crate::arena::tactical::aim::Aim;
use crate::arena::tactical::figures::{self, CHARGE_CELLS, SPELL_CELLS};
use crate::dice::Dice;

// How often a patient bot attacks an opponent who is free to dodge, each time that it could.
const BLOW_PERCENT: u32 = 10;
const CHARGE_PERCENT: u32 = 80;
const FIREBALL_PERCENT: u32 = 80;
const LIGHTNING_PERCENT: u32 = 10;

/// Beyond this a Fireball gives too much warning to be worth its points.
const FIREBALL_GAP: u32 = 9;
/// On safe ground this narrow no moment is safe, and a Wizard who waits for one loses on health.
const LAST_STAND_WIDTH: i16 = 7;

/// The deed to begin now, or `None` to leave the moment to footwork.
pub(super) fn deed(at: &Situation, skill: &Skill, dice: &mut Dice) -> Option<Command> {
    if !at.safe.contains(at.me.cell()) || should_dodge(at) || is_reading_a_swing(at) {
        return None;
    }
    let alert = dice.chance(skill.punish_percent);
    // A gamble is for a quiet moment: with an attack on its way, it would only walk into that.
    let quiet = at.foe_is_idle && at.threat.is_none();
    let dares = |deed, percent: u32| {
        (alert && is_pinned(at, deed)) || (quiet && dice.chance(percent * skill.rashness))
    };
    match at.mine.class {
        Class::Wizard => as_wizard(at, dares),
        _ => as_fighter(at, dares),
    }
}

fn as_fighter(at: &Situation, mut dares: impl FnMut(Deed, u32) -> bool) -> Option<Command> {
    if in_reach(at) {
        return dares(Deed::Blow, BLOW_PERCENT).then_some(Command::Attack);
    }
    let aim = Aim { from: at.me.cell(), at: at.foe.cell() };
    let can_charge = at.me.charge_at <= at.start
        && at.gap() <= CHARGE_CELLS as u32
        && aim.is_clear(at.floor)
        && aim.line(CHARGE_CELLS, at.floor).all(|cell| at.safe.contains(cell));
    (can_charge && dares(Deed::Charge, CHARGE_PERCENT)).then_some(Command::Charge)
}

fn as_wizard(at: &Situation, mut dares: impl FnMut(Deed, u32) -> bool) -> Option<Command> {
    let ahead = at.me.health * at.foe.max_health > at.foe.health * at.me.max_health;
    let now_or_never = !ahead && at.safe.w <= LAST_STAND_WIDTH;
    let can = |deed| {
        figures::cost(deed) <= at.me.spell_points && (now_or_never || has_time_for(at, deed))
    };
    if wants_healing(at) && can(Deed::Heal) {
        return Some(Command::cast(Spell::Heal));
    }
    if in_reach(at) && can(Deed::Blow) && dares(Deed::Blow, BLOW_PERCENT) {
        return Some(Command::Attack);
    }
    if at.gap() > SPELL_CELLS as u32 || !at.sees_foe_from(at.me.cell()) {
        return None;
    }
    // Points that cannot be regained because the pool is full are better spent on a long shot.
    let flush = at.me.spell_points == gear::max_spell_points(at.mine.class);
    let would_fell = at.foe.health <= gear::Spell::LightningBolt.power();
    if (flush || would_fell)
        && can(Deed::LightningBolt)
        && dares(Deed::LightningBolt, LIGHTNING_PERCENT)
    {
        return Some(Command::cast(Spell::LightningBolt));
    }
    let percent = if flush || at.gap() <= FIREBALL_GAP { FIREBALL_PERCENT } else { 0 };
    (can(Deed::Fireball) && dares(Deed::Fireball, percent)).then(|| Command::cast(Spell::Fireball))
}

pub(super) fn wants_healing(at: &Situation) -> bool {
    at.me.max_health - at.me.health >= gear::Spell::Heal.power()
        && at.me.spell_points >= figures::cost(Deed::Heal)
}

fn in_reach(at: &Situation) -> bool {
    at.gap() <= figures::handling(at.mine.weapon).0.reach() && at.sees_foe_from(at.me.cell())
}

/// The opponent is winding up, and the bot has yet to see where the blow will fall.
fn is_reading_a_swing(at: &Situation) -> bool {
    at.threat.is_none()
        && at.foe.doing.is_some_and(|doing| doing.deed == Deed::Blow && doing.lands_at >= at.start)
}

/// It stands its ground only if it cannot get clear in time, or gains by trading blows.
fn should_dodge(at: &Situation) -> bool {
    let (Some(threat), [steps @ (1..)]) = (at.threat, at.steps_to_safety([at.me.cell()])) else {
        return false;
    };
    let clear_at = at.start + (steps as u32 - 1) * figures::step_ticks(at.mine);
    let harm = |deed, by: Loadout, to: Loadout| match figures::spell_of(deed) {
        Some(spell) => spell.power() * 100,
        None => gear::damage(by.weapon) * figures::hit_percent(to.armor),
    };
    let gains = harm(Deed::Blow, at.mine, at.theirs) * at.me.health
        > 2 * harm(threat.deed, at.theirs, at.mine) * at.foe.health;
    clear_at <= threat.lands_at && !(gains && in_reach(at) && is_pinned(at, Deed::Blow))
}

/// Whether the opponent will still be rooted, or freed too late to get clear, when this lands.
fn is_pinned(at: &Situation, deed: Deed) -> bool {
    let second_step = figures::step_ticks(at.theirs);
    let (travel, escape) = match deed {
        Deed::Fireball => (at.gap().saturating_sub(1) * figures::FIREBALL_PACE, 0),
        Deed::Charge => (at.gap().saturating_sub(2), second_step),
        Deed::LightningBolt => (0, second_step),
        _ => (0, 0),
    };
    at.start + figures::timing(at.mine, deed).wind_up + travel < foe_free_at(at) + escape
}

/// Whether a Wizard can finish this and step away before a Fighter's answer lands.
fn has_time_for(at: &Situation, deed: Deed) -> bool {
    let timing = figures::timing(at.mine, deed);
    let free_at = at.start + timing.wind_up + timing.recovery;
    if at.theirs.class == Class::Wizard {
        return deed != Deed::Heal || !at.sees_foe_from(at.me.cell());
    }
    free_at <= earliest_blow(at)
}

fn earliest_blow(at: &Situation) -> Tick {
    let (shape, timing) = figures::handling(at.theirs.weapon);
    let steps = at.gap().saturating_sub(shape.reach());
    let walk = steps * figures::step_ticks(at.theirs);
    foe_free_at(at).max(at.start) + walk + timing.wind_up
}

/// It counts on the stumble that follows a blow that it has seen and stepped clear of.
fn foe_free_at(at: &Situation) -> Tick {
    let will_miss = at.foe.doing.is_some_and(|doing| doing.deed == Deed::Blow) && at.is_clear;
    at.foe.ready_at + if will_miss { figures::STUMBLE_TICKS } else { 0 }
}
