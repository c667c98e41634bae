use std::collections::{BTreeSet, VecDeque};

use super::*;
use crate::dice::{Dice, Seed};

fn deals(difficulty: Difficulty) -> impl Iterator<Item = Deal> {
    (0..1000).map(move |seed| Deal::new(difficulty, &mut Dice::new(Seed::from(seed), 0)))
}

fn is_free(deal: &Deal, cell: Cell) -> bool {
    deal.map.get(cell) == Some(&'-')
}

/// Walks every route at once, which is not how the dealer measures a tour.
fn can_be_toured_in(deal: &Deal, limit: u32) -> bool {
    let mut seen = Grid::from_fn(17, 17, |_| 0_u32);
    let mut frontier = VecDeque::from([(deal.start, 0, 0)]);
    while let Some((cell, met, steps)) = frontier.pop_front() {
        let monster = deal.creatures[..5].iter().position(|monster| monster.cell == cell);
        let met = met | monster.map_or(0, |place| 1 << place);
        let sets = *seen.get(cell).unwrap();
        if met == 0b11111 {
            return true;
        } else if steps < limit && sets & 1 << met == 0 {
            seen.set(cell, sets | 1 << met);
            let around = Direction::ALL.map(|way| cell.step(way)).into_iter();
            frontier.extend(around.filter(|&at| is_free(deal, at)).map(|at| (at, met, steps + 1)));
        }
    }
    false
}

#[test]
fn a_maze_is_17_by_17_closed_and_connected_with_a_few_loops() {
    let mut different = BTreeSet::new();
    for deal in deals(Difficulty::Classic) {
        assert_eq!((deal.map.width(), deal.map.height()), (17, 17));
        let steps = deal.map.steps_from(deal.start, |&glyph| glyph == '-');
        let free: Vec<_> = deal.map.cells().filter(|&cell| is_free(&deal, cell)).collect();
        for &cell in &free {
            assert!((1..16).contains(&cell.x) && (1..16).contains(&cell.y));
            assert!(steps.get(cell).unwrap().is_some());
        }
        let neighbours = free.iter().flat_map(|cell| [cell.step(Right), cell.step(Up)]);
        let passages = neighbours.filter(|&cell| is_free(&deal, cell)).count();
        assert_eq!(passages - (free.len() - 1), 7, "each passage beyond a tree's is a loop");
        different.insert(deal.map.rows(|&glyph| glyph));
    }
    assert_eq!(different.len(), 1000);
}

#[test]
fn five_monsters_and_five_goblins_of_all_six_kinds_have_cells_of_their_own() {
    for deal in deals(Difficulty::Classic) {
        let monsters = deal.creatures.iter().filter(|creature| creature.kind.is_monster());
        assert_eq!((monsters.count(), deal.creatures.len()), (5, 10));
        for kind in
            [ThiefMonster, FighterMonster, GamerMonster, WealthGoblin, HealthGoblin, GamerGoblin]
        {
            assert!(deal.creatures.iter().any(|creature| creature.kind == kind));
        }
        let cells = deal.creatures.iter().map(|creature| creature.cell).chain([deal.start]);
        let free: BTreeSet<_> = cells.filter(|&cell| is_free(&deal, cell)).collect();
        assert_eq!(free.len(), 11);
    }
}

#[test]
fn abilities_span_their_ranges_and_no_more() {
    let creatures: Vec<_> = deals(Difficulty::Classic).flat_map(|deal| deal.creatures).collect();
    for (kind, coins, health, chance) in [
        (ThiefMonster, (10, 100), (0, 0), (50, 100)),
        (FighterMonster, (0, 0), (1, 30), (30, 60)),
        (GamerMonster, (10, 100), (1, 30), (0, 0)),
        (WealthGoblin, (50, 200), (0, 0), (40, 70)),
        (HealthGoblin, (0, 0), (40, 100), (60, 80)),
        (GamerGoblin, (50, 200), (40, 100), (0, 0)),
    ] {
        let span = |figure: fn(Ability) -> i32| {
            let rolls =
                creatures.iter().filter(|one| one.kind == kind).map(|one| figure(one.ability));
            (rolls.clone().min().unwrap(), rolls.max().unwrap())
        };
        assert_eq!(span(|ability| ability.coins), coins, "{kind:?}");
        assert_eq!(span(|ability| ability.health), health, "{kind:?}");
        assert_eq!(span(|ability| ability.chance.unwrap_or(0) as i32), chance, "{kind:?}");
    }
}

#[test]
fn every_hard_maze_has_a_tour_of_at_most_70_steps() {
    assert!(deals(Difficulty::Hard).all(|deal| can_be_toured_in(&deal, 70)));
    assert!(!deals(Difficulty::Classic).all(|deal| can_be_toured_in(&deal, 70)));
}

#[test]
fn each_difficulty_has_its_board_and_no_other_is_dealt() {
    let start = |difficulty| Referee::<Solo>::trial(&Options { difficulty }, &[("Ada", None)], 0);
    assert_eq!(start(Difficulty::Classic).unwrap().board(), Some("classic"));
    assert_eq!(start(Difficulty::Hard).unwrap().board(), Some("hard"));
    assert_eq!(start(Difficulty::Unknown).err().unwrap().code, ErrorCode::BadOptions);
}
