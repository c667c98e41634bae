use tiltyard_protocol::BotLevel::{self, Easy, Hard, Normal};
use tiltyard_protocol::maze::Entity;

use super::*;
use crate::maze::route::Survey;

/// The seats that win a race between two house bots.
fn winners(levels: [BotLevel; 2], difficulty: Difficulty, seed: u64) -> Vec<Seat> {
    let seats = [("Ada", Some(levels[0])), ("Brin", Some(levels[1]))];
    let mut race = Referee::<Race>::trial(&Options { difficulty }, &seats, seed).unwrap();
    while race.verdict().is_none() {
        race.step();
        assert!(race.sight().tick.0 < 180 * SECOND, "a bot is stuck on seed {seed}");
    }
    race.verdict().unwrap().winners
}

#[test]
fn a_better_bot_wins_most_races() {
    for difficulty in [Difficulty::Classic, Difficulty::Hard] {
        for levels in [[Easy, Normal], [Normal, Hard]] {
            let races: Vec<_> = (0..30).map(|seed| winners(levels, difficulty, seed)).collect();
            let wins = |seat| races.iter().filter(|winners| winners.contains(&seat)).count();
            assert!(wins(BRIN) > wins(ADA) * 3 / 2, "{levels:?}: {} to {}", wins(ADA), wins(BRIN));
        }
    }
}

/// The hard bot's first step from the middle of a corridor, with a monster to its right.
fn first_step(goblin: Sketch, health: i32, step_cost: i32) -> Option<Direction> {
    let mut maze = alone(&[goblin, HARMLESS]);
    let run = &mut maze.0.game_mut().run;
    run.creatures[1].cell.x = 8;
    (run.adventurers[0].hero.cell.x, run.adventurers[0].hero.health) = (7, health);
    maze.wait(1);
    let creatures = maze.0.sight().entities.iter().filter_map(Entity::creature).collect();
    let survey = Survey { map: maze.run().map.clone(), hero: maze.hero(ADA), creatures, step_cost };
    survey.way_along_best_tour().pop()
}

#[test]
fn the_hard_bot_fetches_a_goblin_only_if_it_is_worth_the_steps() {
    let (poor, rich) = ((WealthGoblin, 100, 0, Some(50)), (WealthGoblin, 200, 0, Some(70)));
    assert_eq!(first_step(poor, 100, 0), Some(Left));
    assert_eq!(first_step(poor, 100, 1), Some(Right));
    assert_eq!(first_step(rich, 100, 1), Some(Left));
    assert_eq!(first_step((HealthGoblin, 0, 100, Some(80)), 100, 0), Some(Right));
}
