//! Makes a fight fair, by trying it many times first. The dice are its own, so the same builds always
//! give the same figures.

use tiltyard_protocol::arena::champion::Habits;
use tiltyard_protocol::arena::feint::Move;

use super::habits::ghost_move;
use crate::arena::feint::{Build, Duelist, exchange};
use crate::dice::{Dice, Seed};

/// How long a fair duel lasts.
const TURNS: i32 = 10;
const BOUTS: i32 = 120;
const HALVINGS: u32 = 5;
/// Boons do more in skilled hands than in these trials, so the weaker gets up to this much more health.
const SKILL_PERCENT: i32 = 4;
const MOST_PERCENT: i32 = 1000;

/// Both sides after each turn of a bout. They lean to their bigger moves, as people do, unless the
/// second is a ghost with `habits`.
fn bout(
    builds: [Build; 2],
    habits: Option<&Habits>,
    dice: &mut Dice,
) -> impl Iterator<Item = [Duelist; 2]> {
    let (mut both, mut last) = (Duelist::pair(builds), None);
    std::iter::repeat_with(move || {
        let [first, second] = &both;
        let own = leaning(first, second, dice);
        let reply = match habits {
            Some(habits) => Some(ghost_move(habits, second, last, dice)),
            None => leaning(second, first, dice),
        };
        let ([own, reply], after) = exchange([(first, own), (second, reply)]);
        (both, last) = (after, Some([reply, own]));
        both
    })
}

fn leaning(own: &Duelist, foe: &Duelist, dice: &mut Dice) -> Option<Move> {
    let worth = |it| foe.moves().map(|reply| own.damage(it, (foe, Some(reply)))).max();
    let weights = own.moves().map(|it| (3 + worth(it).unwrap_or(0).unsigned_abs()).pow(2));
    own.moves().nth(dice.weighted(&Vec::from_iter(weights)))
}

/// The health that each loses in a duel of the usual length, if neither can fall.
fn losses(builds: [Build; 2], habits: Option<&Habits>) -> [i32; 2] {
    let dice = &mut Dice::new(Seed::from(0), 0);
    let ends = (0..BOUTS / 4).filter_map(|_| bout(builds, habits, dice).nth(TURNS as usize - 1));
    let ends = Vec::from_iter(ends);
    let lost =
        |side: usize| ends.iter().map(|it| builds[side].max_health - it[side].health).sum::<i32>();
    [0, 1].map(|side| (lost(side) / (BOUTS / 4)).max(TURNS))
}

/// The first one's wins, less its losses.
fn lead(builds: [Build; 2]) -> i32 {
    let dice = &mut Dice::new(Seed::from(0), 0);
    let is_over = |(turn, both): &(i32, [Duelist; 2])| {
        *turn == 2 * TURNS || both.iter().any(|it| it.health <= 0)
    };
    let ends = (0..BOUTS).filter_map(|_| (1..).zip(bout(builds, None, dice)).find(is_over));
    let share = |both: &[Duelist; 2], side: usize| both[side].health * builds[1 - side].max_health;
    ends.map(|(_, both)| (share(&both, 0) - share(&both, 1)).signum()).sum()
}

fn with_health(mut builds: [Build; 2], health: [i32; 2]) -> [Build; 2] {
    builds.iter_mut().zip(health).for_each(|(build, health)| build.max_health = health.max(1));
    builds
}

/// Each keeps its boons. The weaker's blows are scaled part of the way up to the other's, and then
/// each gets the health with which it wins as often as the other.
pub(super) fn evened(mut builds: [Build; 2]) -> [Build; 2] {
    let [left, right] = losses(builds, None);
    let edge = SKILL_PERCENT * (left - right) / left.max(right);
    let weaker = &mut builds[usize::from(left < right)];
    weaker.percent_dealt = MOST_PERCENT.min(35 + 65 * left.max(right) / left.min(right));
    let [left, right] = losses(with_health(builds, losses(builds, None)), None);
    let tilted = |percent: i32| {
        with_health(builds, [left * (100 + percent) / 100, right * (100 - percent) / 100])
    };
    let mut percent = 0;
    for step in (0..HALVINGS).rev().map(|power| 1 << power) {
        percent -= step * lead(tilted(percent)).signum();
    }
    tilted(percent + edge)
}

/// The ghost, dealing as much as the model does and as hard to fell, against that hero.
pub(crate) fn scaled_to(mut ghost: Build, habits: &Habits, model: Build, hero: Build) -> Build {
    let [due, model_loses] = losses([hero, model], None);
    for _ in 0..2 {
        let [dealt, _] = losses([hero, ghost], Some(habits));
        ghost.percent_dealt = (ghost.percent_dealt * due / dealt).clamp(10, MOST_PERCENT);
    }
    // A ghost that still deals too much, as small figures round up, falls the sooner.
    let [dealt, loses] = losses([hero, ghost], Some(habits));
    ghost.max_health = (model.max_health * loses / model_loses * due / dealt.max(due)).max(1);
    ghost
}
