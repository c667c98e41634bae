use tiltyard_protocol::maze::{Entity, Sound, Source};
use tiltyard_protocol::{BotLevel, Frame};

use super::*;
use crate::maze::dark::Stalker;

/// With one stalker, this many steps to the hero's right.
fn stalked<const RACE: bool>(seats: usize, steps: i16) -> Corridor<RACE> {
    let mut maze = Corridor::new(seats, Difficulty::Dark, &[], 0);
    let run = &mut maze.0.game_mut().run;
    run.map = Grid::of_rows(&["#".repeat(17), format!("#{}#", "-".repeat(15)), "#".repeat(17)]);
    run.dark.as_mut().unwrap().stalkers = vec![Stalker::at(Cell::new(8 + steps, 1))];
    run.adventurers.iter_mut().for_each(|adventurer| adventurer.hero.cell.x = 8);
    maze
}

impl<const RACE: bool> Corridor<RACE> {
    /// Gives the steps at which the nearest sound then is.
    fn creep(&mut self, seat: Seat, way: Direction) -> Option<u32> {
        self.walk(seat, way, 1);
        self.wait(2);
        self.hero(seat).hears.first().map(|sound| sound.steps)
    }
}

#[test]
fn a_stalker_moves_only_as_the_hero_does_and_limps_behind_one_who_runs() {
    let mut maze = stalked::<false>(1, 2);
    maze.wait(100);
    assert_eq!([Left; 5].map(|way| maze.creep(ADA, way).unwrap()), [2, 2, 2, 3, 3]);
    assert_eq!(maze.hero(ADA).hears, [Sound::new(Source::Stalker, Right, 3)]);
    assert_eq!(maze.hero(ADA).health, 100);
}

#[test]
fn walking_into_a_stalker_costs_half_a_life_and_sends_it_far_away() {
    let mut maze = stalked::<false>(1, 4);
    assert_eq!([Right; 2].map(|way| maze.creep(ADA, way)), [Some(2), None]);
    assert_eq!((maze.hero(ADA).health, maze.hero(ADA).score), (50, 750));
}

#[test]
fn in_a_race_only_the_nearest_hero_stirs_a_stalker() {
    let mut maze = stalked::<true>(2, 3);
    assert_eq!([Left; 2].map(|way| maze.creep(BRIN, way).unwrap()), [4, 5]);
    assert_eq!(maze.creep(ADA, Left), Some(3));
}

#[test]
fn only_what_a_racer_has_been_near_is_ever_sent_and_a_monster_is_heard_first() {
    let options = Options { difficulty: Difficulty::Dark };
    let seats = [("Ada", Some(BotLevel::Hard)), ("Brin", Some(BotLevel::Easy))];
    let mut race = Referee::<Race>::trial(&options, &seats, 4).unwrap();
    let (mut near, mut heard) = (std::collections::BTreeSet::new(), false);
    while race.verdict().is_none() {
        let mut line = Vec::new();
        race.advance(&mut line);
        let (sight, run) = (race.sight(), &race.game().run);
        for hero in sight.entities.iter().filter_map(Entity::hero) {
            near.extend(run.map.cells().filter(|cell| cell.rings_to(hero.cell) <= 4));
            heard |= hero.hears.iter().any(|sound| sound.source == Source::Monster);
        }
        let known = Grid::of_rows(&sight.terrain);
        let shown: Vec<_> = known.cells().filter(|&cell| known.get(cell) != Some(&'?')).collect();
        assert!(
            shown.iter().all(|&cell| near.contains(&cell) && known.get(cell) == run.map.get(cell))
        );
        let creatures = sight.entities.iter().filter_map(Entity::creature);
        assert!(creatures.clone().all(|creature| shown.contains(&creature.cell)));
        let seen = creatures.filter(|creature| creature.kind.is_monster()).count();
        assert_eq!(seen as i32 + sight.status.unseen_monsters, 5);
        let frame: Frame = serde_json::from_slice(&line).unwrap_or_default();
        assert!(frame.revealed.iter().all(|it| shown.contains(&Cell::new(it.x, it.y))));
    }
    assert!(heard && race.sight().terrain.concat().matches('?').count() < 200);
}
