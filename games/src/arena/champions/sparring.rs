//! Makes a fight fair, by trying it many times first. The dice are its own, so the same builds always
//! give the same figures.

use crate::arena::feint::{Build, Duelist, exchange};
use crate::dice::{Dice, Seed};

/// How long a fair duel lasts.
const TURNS: i32 = 10;
const BOUTS: i32 = 120;
const HALVINGS: u32 = 5;
/// Boons do more in skilled hands than in these trials, so the weaker gets up to this much more health.
const SKILL_PERCENT: i32 = 6;
const MOST_PERCENT: i32 = 1000;

/// Each side leans to its bigger moves, as people do.
fn turn(both: &[Duelist; 2], dice: &mut Dice) -> [Duelist; 2] {
    let mut side = |own: usize| {
        let (own, foe) = (&both[own], &both[1 - own]);
        let worth = |it| foe.moves().map(|reply| own.damage(it, (foe, Some(reply)))).max();
        let weights = Vec::from_iter(
            own.moves().map(|it| (3 + worth(it).unwrap_or(0).unsigned_abs()).pow(2)),
        );
        (own, own.moves().nth(dice.weighted(&weights)))
    };
    exchange([side(0), side(1)]).1
}

/// The health that each loses in a duel of the usual length, if neither can fall.
fn losses(builds: [Build; 2]) -> [i32; 2] {
    let (dice, mut sums) = (&mut Dice::new(Seed::from(0), 0), [0; 2]);
    for _ in 0..BOUTS / 4 {
        let both = (0..TURNS).fold(Duelist::pair(builds), |both, _| turn(&both, dice));
        (0..2).for_each(|side| sums[side] += builds[side].max_health - both[side].health);
    }
    sums.map(|sum| (sum / (BOUTS / 4)).max(TURNS))
}

/// The first one's wins, less its losses.
fn lead(builds: [Build; 2]) -> i32 {
    let dice = &mut Dice::new(Seed::from(0), 0);
    let bout = |_| {
        let mut both = Duelist::pair(builds);
        for _ in 0..2 * TURNS {
            both = turn(&both, dice);
            if both.iter().any(|it| it.health <= 0) {
                break;
            }
        }
        (both[0].health * builds[1].max_health - both[1].health * builds[0].max_health).signum()
    };
    (0..BOUTS).map(bout).sum()
}

fn with_health(mut builds: [Build; 2], health: [i32; 2]) -> [Build; 2] {
    builds.iter_mut().zip(health).for_each(|(build, health)| build.max_health = health.max(1));
    builds
}

/// Each keeps its boons. The weaker's blows are scaled part of the way up to the other's, and then each gets the
/// health with which it wins as often as the other.
pub(super) fn evened(mut builds: [Build; 2]) -> [Build; 2] {
    let [left, right] = losses(builds);
    let edge = SKILL_PERCENT * (left - right) / left.max(right);
    let weaker = &mut builds[usize::from(left < right)];
    weaker.percent_dealt = MOST_PERCENT.min(35 + 65 * left.max(right) / left.min(right));
    let [left, right] = losses(with_health(builds, losses(builds)));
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
pub(crate) fn scaled_to(mut ghost: Build, model: Build, hero: Build) -> Build {
    let [due, model_loses] = losses([hero, model]);
    for _ in 0..2 {
        let [dealt, _] = losses([hero, ghost]);
        ghost.percent_dealt = (ghost.percent_dealt * due / dealt).clamp(10, MOST_PERCENT);
    }
    // A ghost that still deals too much, as small figures round up, falls the sooner.
    let [dealt, loses] = losses([hero, ghost]);
    ghost.max_health = (model.max_health * loses / model_loses * due / dealt.max(due)).max(1);
    ghost
}
