use super::*;

#[test]
fn walking_into_a_wall_changes_nothing_even_on_hard_and_on_a_monster() {
    let mut maze =
        Corridor::<false>::new(1, Difficulty::Hard, &[(ThiefMonster, 45, 0, Some(100))], 0);
    maze.walk(ADA, Right, 1);
    let before = maze.hero(ADA).clone();
    assert_eq!(maze.walk(ADA, Up, 1), [""; 0]);
    assert_eq!(maze.hero(ADA), &before);
}

#[test]
fn a_hero_steps_ten_times_a_second_and_a_newer_step_replaces_the_waiting_one() {
    let mut maze = alone(&[]);
    for tick in 0..SECOND {
        maze.0.apply(ADA, Command::step(Up)).unwrap();
        maze.0.apply(ADA, Command::step(if tick % 4 < 2 { Right } else { Left })).unwrap();
        maze.0.step();
    }
    assert_eq!(maze.hero(ADA).steps, 10);
}

#[test]
fn a_monster_stays_and_acts_again_but_counts_once() {
    let mut maze = alone(&[(ThiefMonster, 45, 0, Some(100))]);
    let lines = [
        "Ada meets a thief monster, out to take 45 coins.",
        "Ada loses 45 coins to the thief monster.",
    ];
    assert_eq!(maze.walk(ADA, Right, 1), lines);
    maze.wait(SECOND);
    maze.walk(ADA, Right, 1);
    assert_eq!(maze.walk(ADA, Left, 1), lines);
    assert_eq!((maze.hero(ADA).coins, &maze.hero(ADA).met[..]), (910, &[EntityId(1)][..]));
}

#[test]
fn a_goblin_vanishes_whatever_came_of_the_meeting() {
    let mut maze = alone(&[(WealthGoblin, 80, 0, Some(100)), (HealthGoblin, 0, 50, Some(0))]);
    assert_eq!(maze.walk(ADA, Right, 1)[1], "Ada gets 80 coins from the wealth goblin.");
    assert_eq!(maze.walk(ADA, Right, 1)[1], "Ada gets nothing from the health goblin.");
    assert_eq!(maze.walk(ADA, Left, 1), [""; 0]);
    assert_eq!((maze.hero(ADA).coins, maze.hero(ADA).health), (1080, 100));
    assert_eq!((maze.0.sight().entities.len(), maze.0.sight().status.gone.len()), (1, 2));
}

#[test]
fn coins_stop_at_zero_and_health_has_no_ceiling() {
    let mut maze = alone(&[(HealthGoblin, 0, 90, Some(100)), (ThiefMonster, 1200, 0, Some(100))]);
    assert_eq!(maze.walk(ADA, Right, 2)[1], "Ada loses 1000 coins to the thief monster.");
    assert_eq!((maze.hero(ADA).coins, maze.hero(ADA).health), (0, 190));
}

#[test]
fn a_creature_succeeds_as_often_as_its_chance_says() {
    for chance in [30, 60, 90] {
        let mut maze = alone(&[(ThiefMonster, 1, 0, Some(chance))]);
        for _ in 0..1000 {
            maze.walk(ADA, Right, 1);
            maze.walk(ADA, Left, 1);
        }
        let thefts = 1000 - maze.hero(ADA).coins.unsigned_abs();
        assert!(thefts.abs_diff(chance * 10) < 45, "{thefts} thefts at {chance}%");
    }
}

#[test]
fn a_gamer_holds_the_hero_and_is_not_met_until_its_game_is_decided() {
    let mut maze = alone(&[(GamerMonster, 20, 5, None)]);
    let refusal = maze.0.apply(ADA, Command::throw(Hand::Rock)).unwrap_err();
    assert_eq!(refusal.message, "No gamer is waiting for your hand.");
    let lines = maze.walk(ADA, Right, 1);
    assert_eq!(lines, ["Ada meets a gamer monster: 20 coins and 5 health at stake."]);
    assert_eq!(maze.0.apply(ADA, Command::step(Right)).unwrap_err().code, ErrorCode::NotAllowed);
    assert!(maze.hero(ADA).playing && maze.hero(ADA).met.is_empty());
    assert_eq!(maze.play_out(ADA, Hand::Rock).len(), 1);
    assert_eq!(maze.hero(ADA).met, [EntityId(1)]);
}

#[test]
fn a_gamer_monster_takes_on_a_loss_a_gamer_goblin_gives_on_a_win_and_draws_are_replayed() {
    use Hand::{Paper, Rock, Scissors};
    for (hand, weaker, stronger) in
        [(Rock, Scissors, Paper), (Paper, Rock, Scissors), (Scissors, Paper, Rock)]
    {
        let won = |rest| format!("Ada wins, {hand} to {weaker}, and {rest}.");
        let lost = |rest| format!("Ada loses, {hand} to {stronger}, and {rest}.");
        for (kind, on_win, on_loss) in [
            (
                GamerMonster,
                (won("pays nothing"), 1000, 100),
                (lost("pays 20 coins and 5 health"), 980, 95),
            ),
            (
                GamerGoblin,
                (won("gets 20 coins and 5 health"), 1020, 105),
                (lost("gets nothing"), 1000, 100),
            ),
        ] {
            let wins = (0..100).filter(|&seed| {
                let mut maze =
                    Corridor::<false>::new(1, Difficulty::Classic, &[(kind, 20, 5, None)], seed);
                maze.walk(ADA, Right, 1);
                let lines = maze.play_out(ADA, hand).concat();
                let result = (lines, maze.hero(ADA).coins, maze.hero(ADA).health);
                assert!(result == on_win || result == on_loss, "{result:?}");
                result == on_win
            });
            assert!((35..65).contains(&wins.count()));
        }
    }
}

#[test]
fn a_win_scores_its_coins_less_five_for_each_point_of_health_lost() {
    let (fighter, healer) = ((FighterMonster, 0, 20, Some(100)), (HealthGoblin, 0, 50, Some(100)));
    let creatures =
        [fighter, healer, (ThiefMonster, 45, 0, Some(100)), HARMLESS, HARMLESS, HARMLESS];
    for (difficulty, lost) in [(Difficulty::Classic, 20), (Difficulty::Hard, 26)] {
        let mut maze = Corridor::<false>::new(1, difficulty, &creatures, 0);
        maze.walk(ADA, Right, 5);
        assert_eq!(maze.0.verdict(), None);
        maze.walk(ADA, Right, 1);
        assert_eq!(maze.0.verdict(), Some(Verdict::won([ADA], Reason::PlayedOut)));
        assert_eq!(maze.score(ADA), 955 - 5 * lost);
        let details = &maze.0.outcome().unwrap().seats[0].details;
        let shown = ["coins", "health", "steps"].map(|name| details[name].as_i64().unwrap());
        assert_eq!(shown, [955, 150 - lost, 6]);
    }
}

#[test]
fn dying_at_the_fifth_monster_is_a_loss() {
    let mut maze = alone(&[(FighterMonster, 0, 20, Some(100)); 5]);
    assert_eq!(maze.walk(ADA, Right, 5)[2], "Ada dies in the maze.");
    assert_eq!((maze.0.verdict(), maze.score(ADA)), (Some(Verdict::won([], Reason::PlayedOut)), 0));
}

#[test]
fn on_hard_a_step_can_kill_before_the_goblin_it_reaches_can_heal() {
    let creatures = [(FighterMonster, 0, 98, Some(100)), (HealthGoblin, 0, 50, Some(100))];
    let mut maze = Corridor::<false>::new(1, Difficulty::Hard, &creatures, 0);
    assert_eq!(maze.walk(ADA, Right, 2), ["Ada dies in the maze."]);
}

#[test]
fn a_run_ends_after_thirty_minutes() {
    let mut maze = alone(&[]);
    maze.wait(30 * 60 * SECOND - 1);
    assert_eq!(maze.0.verdict(), None);
    maze.wait(1);
    assert_eq!(maze.0.verdict(), Some(Verdict::won([], Reason::TimedOut)));
}

#[test]
fn a_missing_or_unknown_value_is_refused_with_the_right_ones() {
    for (command, right) in [
        (json!({"do": "move"}), "right"),
        (json!({"do": "move", "direction": "north"}), "right"),
        (json!({"do": "throw"}), "scissors"),
        (json!({"do": "throw", "hand": "lizard"}), "scissors"),
        (json!({"do": "dig"}), "throw"),
    ] {
        let refusal = alone(&[]).0.command_json(ADA, &command.to_string()).unwrap_err();
        assert!(
            refusal.code == ErrorCode::BadCommand && refusal.message.contains(right),
            "{refusal}"
        );
    }
}
