use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::maze::Phase;

use super::*;
use crate::game::{Bot, Game, Sight};

const CATO: Seat = Seat(2);

fn race(seats: usize, creatures: &[Sketch]) -> Corridor<true> {
    Corridor::new(seats, Difficulty::Classic, creatures, 0)
}

#[test]
fn a_goblin_reached_on_one_tick_goes_to_one_racer_and_no_seat_is_favoured() {
    let seats: Vec<_> = Seat::first(4).collect();
    let mut wins = [0; 4];
    for seed in 0..1000 {
        let goblin = [(WealthGoblin, 80, 0, Some(100))];
        let mut maze = Corridor::<true>::new(4, Difficulty::Classic, &goblin, seed);
        assert_eq!(maze.together(&seats, Command::step(Right)).len(), 2);
        wins[seats.iter().position(|&seat| maze.hero(seat).coins == 1080).unwrap()] += 1;
    }
    assert!(wins.iter().all(|count| (210..290).contains(count)), "{wins:?}");
}

#[test]
fn the_order_in_which_commands_arrive_changes_nothing() {
    for seed in 0..20 {
        let [one, other] = [[ADA, BRIN], [BRIN, ADA]].map(|order| {
            let creatures = [(WealthGoblin, 80, 0, Some(50)), (ThiefMonster, 45, 0, Some(50))];
            let mut maze = Corridor::<true>::new(2, Difficulty::Classic, &creatures, seed);
            [(); 2].map(|()| maze.together(&order, Command::step(Right)))
        });
        assert_eq!(one, other);
    }
}

#[test]
fn a_gamer_goblin_plays_only_the_first_to_reach_it_and_a_gamer_monster_plays_all() {
    let mut maze = race(2, &[(GamerGoblin, 80, 50, None), (GamerMonster, 20, 5, None)]);
    maze.walk(BRIN, Right, 1);
    assert_eq!(maze.walk(ADA, Right, 1), [""; 0]);
    maze.play_out(BRIN, Hand::Paper);
    assert_eq!(maze.run().gone.len(), 1);
    maze.together(&[ADA, BRIN], Command::step(Right));
    assert!(maze.hero(ADA).playing && maze.hero(BRIN).playing);
}

#[test]
fn the_first_to_finish_earns_200_coins_and_leaves_the_others_a_minute() {
    let mut maze = race(2, &[HARMLESS; 5]);
    assert_eq!(
        maze.walk(BRIN, Right, 5)[2],
        "Brin finishes first and earns 200 coins. Score: 1200."
    );
    assert_eq!(maze.0.sight().status.phase, Phase::LastCall);
    assert_eq!(maze.0.apply(BRIN, Command::step(Left)).unwrap_err().message, "Your run is over.");
    maze.wait(60 * SECOND - 2);
    assert_eq!(maze.0.verdict(), None);
    maze.wait(1);
    assert_eq!(maze.0.verdict(), Some(Verdict::won([BRIN], Reason::PlayedOut)));
    assert_eq!([maze.score(ADA), maze.score(BRIN)], [0, 1200]);
}

#[test]
fn the_best_score_wins_even_if_it_finished_second() {
    let mut maze = race(2, &[HARMLESS; 5]);
    maze.0.game_mut().run.adventurers[0].gain(201, 0);
    maze.walk(BRIN, Right, 5);
    maze.walk(ADA, Right, 5);
    assert_eq!(maze.0.verdict(), Some(Verdict::won([ADA], Reason::PlayedOut)));
}

#[test]
fn racers_who_finish_on_one_tick_are_all_first_and_equal_scores_share_the_win() {
    let mut maze = race(2, &[HARMLESS; 5]);
    for _ in 0..5 {
        maze.together(&[ADA, BRIN], Command::step(Right));
    }
    assert_eq!([maze.score(ADA), maze.score(BRIN)], [1200, 1200]);
    assert_eq!(maze.0.verdict(), Some(Verdict::won([ADA, BRIN], Reason::PlayedOut)));
    let why = (tiltyard_protocol::maze::listings::RACE.explain)(&[], &maze.0.outcome().unwrap());
    assert_eq!(
        why,
        [format!("The best score, {}, is shared, and so is the win.", maze.score(ADA))]
    );
}

#[test]
fn the_living_race_on_and_if_all_die_nobody_wins() {
    let mut maze = race(2, &[(FighterMonster, 0, 100, Some(100))]);
    maze.walk(ADA, Right, 1);
    assert_eq!((maze.hero(ADA).state, maze.0.verdict()), (HeroState::Dead, None));
    maze.walk(BRIN, Right, 1);
    assert_eq!(maze.0.verdict(), Some(Verdict::won([], Reason::PlayedOut)));
}

#[test]
fn resigning_a_race_for_two_hands_the_other_the_win() {
    let mut maze = race(2, &[HARMLESS; 5]);
    maze.0.withdraw(ADA, InputKind::Resign).unwrap();
    assert_eq!(maze.0.verdict(), Some(Verdict::won([BRIN], Reason::Resigned)));
}

#[test]
fn a_larger_race_goes_on_without_a_racer_who_resigns() {
    let mut maze = race(3, &[HARMLESS; 5]);
    maze.walk(ADA, Right, 4);
    maze.0.withdraw(ADA, InputKind::Resign).unwrap();
    maze.walk(BRIN, Right, 5);
    assert_eq!(maze.0.verdict(), None);
    maze.0.withdraw(CATO, InputKind::Forfeit).unwrap();
    assert_eq!(maze.0.verdict(), Some(Verdict::won([BRIN], Reason::PlayedOut)));
}

#[test]
fn a_racer_who_has_finished_may_leave_and_still_win() {
    let mut maze = race(2, &[HARMLESS; 5]);
    maze.walk(ADA, Right, 5);
    maze.0.withdraw(ADA, InputKind::Resign).unwrap();
    assert_eq!(maze.0.verdict(), None);
    maze.walk(BRIN, Right, 5);
    assert_eq!(maze.0.verdict(), Some(Verdict::won([ADA], Reason::PlayedOut)));
    assert_eq!(maze.score(ADA), 1200);
}

#[test]
fn a_dead_racer_who_leaves_does_not_cut_the_others_run_short() {
    let mut maze = race(2, &[(FighterMonster, 0, 100, Some(100))]);
    maze.walk(ADA, Right, 1);
    maze.0.withdraw(ADA, InputKind::Resign).unwrap();
    assert_eq!(maze.0.verdict(), None);
    maze.0.withdraw(BRIN, InputKind::Resign).unwrap();
    assert_eq!(maze.0.verdict(), Some(Verdict::won([], Reason::Resigned)));
}

#[test]
fn nobody_steps_before_a_count_of_three() {
    let seats = [("Ada", None), ("Brin", None)];
    let mut maze = Corridor(Referee::<Race>::trial(&Options::default(), &seats, 1).unwrap());
    let start = maze.hero(ADA).cell;
    let is_open = |way: &Direction| maze.run().map.get(start.step(*way)) == Some(&'-');
    let way = Direction::ALL.into_iter().find(is_open).unwrap();
    maze.0.apply(ADA, Command::step(way)).unwrap();
    maze.wait(3 * SECOND - 1);
    assert_eq!(maze.hero(ADA).cell, start);
    maze.wait(1);
    assert_eq!(maze.hero(ADA).cell, start.step(way));
}

#[test]
fn only_a_racer_who_has_finished_or_died_is_not_waited_for() {
    for creatures in [&[HARMLESS; 5][..], &[(FighterMonster, 0, 100, Some(100))]] {
        let mut maze = race(2, creatures);
        assert!(!maze.0.game().result_stands(ADA));
        maze.walk(ADA, Right, creatures.len() as _);
        assert_eq!([ADA, BRIN].map(|seat| maze.0.game().result_stands(seat)), [true, false]);
    }
}

#[test]
fn finishing_first_and_leaving_does_not_beat_a_bot_that_would_do_better() {
    #[derive(Clone)]
    struct Walker;
    impl Bot<Sight<Race>, Command> for Walker {
        fn act(&mut self, _: &Sight<Race>) -> Option<Command> {
            Some(Command::step(Right))
        }
    }
    for (version, winner) in [(1, ADA), (2, BRIN)] {
        let mut maze = race(2, &[HARMLESS; 5]);
        maze.0.game_mut().version = version;
        maze.0.game_mut().run.adventurers[1].gain(201, 0);
        maze.walk(ADA, Right, 5);
        maze.0.seat_bot(BRIN, Box::new(Walker));
        maze.0.withdraw(ADA, InputKind::Resign).unwrap();
        maze.wait(SECOND);
        assert_eq!(maze.0.verdict(), Some(Verdict::won([winner], Reason::PlayedOut)));
    }
}
