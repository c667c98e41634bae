//! What each listing says of the ways in which its matches end, held to real matches.
#![allow(clippy::unwrap_used, clippy::panic)]

use serde_json::{Value, json};
use tiltyard_games::siege::VILLAGES;
use tiltyard_games::{Catalog, Match, Seed, Setup};
use tiltyard_protocol::BotLevel::{self, Easy, Hard};
use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::{Frame, MatchId, Outcome, Seat, SeatedPlayer};

const NAMES: [&str; 4] = ["Ada", "Brin", "Cato", "Dara"];

struct Ending {
    outcome: Outcome,
    transcript: String,
    why: String,
}

/// Plays to the end, and calls `script` before each tick.
fn play(
    mode: &str,
    options: &Value,
    bots: &[Option<BotLevel>],
    seed: u128,
    mut script: impl FnMut(&mut Match),
) -> Ending {
    let (game, mode) = mode.split_once('/').unwrap();
    let mode = Catalog::default().find(game, mode).unwrap();
    let seated = |(seat, &bot): (Seat, _)| SeatedPlayer {
        seat,
        name: NAMES[seat.index()].into(),
        bot,
        ..Default::default()
    };
    let players = Vec::from_iter(Seat::first(bots.len()).zip(bots).map(seated));
    let options = options.as_object().unwrap().clone();
    let setup = Setup::new(MatchId::default(), Seed::from(seed), options, players.clone());
    let (mut play, mut transcript) = (mode.start(setup).unwrap(), String::new());
    while play.outcome().is_none() {
        script(&mut play);
        let mut frame = Vec::new();
        if play.advance(&mut frame).frame {
            let frame: Frame = serde_json::from_slice(&frame).unwrap();
            transcript.extend(frame.events.into_iter().filter_map(|it| Some(it.text? + "\n")));
        }
    }
    let outcome = play.outcome().unwrap();
    let why = (mode.listing().explain)(&players, &outcome);
    assert!(why.len() <= 10 && why.iter().all(|line| line.len() <= 70), "{why:?}");
    Ending { outcome, transcript, why: why.join(" ") }
}

/// Each seat sends all of its commands before every tick, and the rules take those that are due.
fn repeating(mode: &str, commands: &[&[Value]]) -> String {
    let script = |play: &mut Match| {
        for (seat, commands) in Seat::first(commands.len()).zip(commands) {
            commands.iter().for_each(|it| _ = play.command(seat, it.as_object().unwrap()));
        }
    };
    play(mode, &json!({}), &vec![None; commands.len()], 0, script).why
}

/// The first match between these bots that is as `wanted`.
fn among_bots(
    mode: &str,
    options: Value,
    bots: &[BotLevel],
    wanted: impl Fn(&Ending) -> bool,
) -> Ending {
    let bots = Vec::from_iter(bots.iter().copied().map(Some));
    (0..200).map(|seed| play(mode, &options, &bots, seed, |_| ())).find(wanted).unwrap()
}

fn left_by_ada(mode: &str, options: Value, seats: usize, kind: InputKind) -> String {
    play(mode, &options, &vec![None; seats], 0, |play| play.withdraw(Seat(0), kind).unwrap()).why
}

fn has_won(ending: &Ending) -> bool {
    ending.outcome.winners == [Seat(0)]
}

fn fighter(weapon: &str, armor: &str) -> Value {
    json!({"do": "choose", "class": "fighter", "weapon": weapon, "armor": armor})
}

fn wizard() -> Value {
    json!({"do": "choose", "class": "wizard", "weapon": "staff", "armor": "none"})
}

fn feint_move(name: &str) -> Value {
    json!({"do": "play", "move": name})
}

#[test]
fn a_feint_duel_ends_in_a_fall_or_in_two() {
    let sword = |name| [fighter("sword", "plate"), feint_move(name)];
    let why = |one: &[Value], other: &[Value]| repeating("arena/feint", &[one, other]);
    assert_eq!(
        why(&sword("feint"), &sword("strike")),
        "Ada fell on turn 7, and Brin had 50 health left."
    );
    assert_eq!(
        why(&sword("strike"), &sword("strike")),
        "Both fell on turn 7: Ada to -6 health, Brin to -6. Their wounds were equally deep."
    );
    let ending = among_bots("arena/feint", json!({}), &[Easy, Easy], |it| {
        has_won(it) && it.outcome.seats.iter().all(|seat| seat.score == 0)
    });
    let [ada, brin] = [0, 1].map(|seat| ending.outcome.seats[seat].figure("health"));
    let end = format!(
        "Ada to {ada} health, Brin to {brin}. Ada was the less deeply wounded, and so wins."
    );
    assert!(ending.why.starts_with("Both fell") && ending.why.contains(&end), "{}", ending.why);
}

#[test]
fn a_feint_duel_that_lasts_goes_by_the_share_of_health() {
    let guard = [fighter("sword", "plate"), feint_move("guard")];
    assert_eq!(
        repeating("arena/feint", &[&guard, &guard]),
        "Both stood after turn 20, the last. They had equal shares of their health left."
    );
    // One blow leaves the Fighter with more health than the Wizard ever had.
    let mut has_struck = false;
    let ending = play("arena/feint", &json!({}), &[None; 2], 0, |play| {
        let mut send = |seat, it: &Value| play.command(Seat(seat), it.as_object().unwrap()).is_ok();
        guard.iter().for_each(|command| _ = send(0, command));
        send(1, &wizard());
        has_struck |= send(1, &feint_move(if has_struck { "guard" } else { "feint" }));
    });
    assert!(ending.outcome.seats[0].score >= ending.outcome.seats[1].score);
    assert_eq!(
        ending.why,
        "Both stood after turn 20, the last. \
         Brin had the greater share of health left, and so wins. It goes by share of full health, and a Wizard starts with less."
    );
}

#[test]
fn a_duel_names_whoever_let_the_clock_run_out_or_stayed_away() {
    assert_eq!(
        repeating("arena/feint", &[&[], &[feint_move("guard")]]),
        "Ada let the clock run out twice in a row."
    );
    assert_eq!(repeating("arena/feint", &[&[], &[]]), "Both let the clock run out twice in a row.");
    assert_eq!(
        repeating("arena/classic", &[&[], &[json!({"do": "attack"})]]),
        "Ada let the clock run out."
    );
    for mode in ["arena/tactical", "arena/feint", "arena/classic"] {
        assert_eq!(
            left_by_ada(mode, json!({}), 2, InputKind::Forfeit),
            "Ada stayed away too long."
        );
        // "By resignation" has said it all.
        assert_eq!(left_by_ada(mode, json!({}), 2, InputKind::Resign), "");
    }
}

#[test]
fn a_classic_duel_ends_in_a_fall_or_at_the_last_turn() {
    let attack = [json!({"do": "attack"})];
    assert_eq!(
        repeating("arena/classic", &[&attack, &attack]),
        "Ada fell, and Brin had 1 health left."
    );
    let dither = ["sword", "axe"].map(|weapon| json!({"do": "wield", "weapon": weapon}));
    assert_eq!(
        repeating("arena/classic", &[&dither, &dither]),
        "Both still stood when the turns ran out."
    );
}

#[test]
fn a_tactical_duel_in_which_nobody_is_hit_is_decided_by_the_fire() {
    assert_eq!(repeating("arena/tactical", &[&[], &[]]), "The rounds ended level, 0 to 0.");
    assert_eq!(
        repeating("arena/tactical", &[&[], &[json!({"do": "attack"})]]),
        "Brin won on rounds, 2 to 0. Blows alone did not do it: the fire closed in. \
         Then the greater share of health wins, or else the most attacks."
    );
}

#[test]
fn a_tactical_duel_won_by_blows_does_not_blame_the_fire() {
    for seed in 0..20 {
        let ending = play("arena/tactical", &json!({}), &[Some(Hard), Some(Easy)], seed, |_| ());
        assert!(ending.why.contains("won on rounds, 2 to"), "{}", ending.why);
        assert!(!ending.why.contains("fire") || ending.transcript.contains("burns"), "{seed}");
    }
    let ending = among_bots("arena/tactical", json!({}), &[Hard, Hard], |it| {
        let [ada, brin] = [0, 1].map(|seat| it.outcome.seats[seat].figure("damage_dealt"));
        has_won(it) && ada < brin && !it.transcript.contains("burns")
    });
    assert_eq!(
        ending.why,
        "Ada won on rounds, 2 to 1. Brin dealt more damage, but only rounds count."
    );
}

#[test]
fn a_run_in_the_maze_is_finished_or_says_what_cut_it_short() {
    let won = among_bots("maze/solo", json!({}), &[Hard], has_won).why;
    assert!(won.starts_with("Ada met every monster and lived. The score is the coins, "), "{won}");
    let dark = json!({"difficulty": "dark"});
    let died = among_bots("maze/solo", dark, &[Easy], |it| it.transcript.contains("dies")).why;
    assert!(died.starts_with("Ada died, having met "), "{died}");
    assert_eq!(
        repeating("maze/solo", &[&[]]),
        "Ada ran out of time, having met 0 of the monsters. \
         Only a hero who meets them all and lives has a score."
    );
    assert_eq!(
        left_by_ada("maze/solo", json!({}), 1, InputKind::Resign),
        "Ada left, having met 0 of the monsters. \
         Only a hero who meets them all and lives has a score."
    );
}

#[test]
fn a_race_is_won_on_score_even_by_whoever_finishes_second() {
    let ending = among_bots("maze/race", json!({}), &[Hard, Hard], |it| {
        has_won(it) && it.transcript.contains("Brin finishes first")
    });
    let [ada, brin] = [0, 1].map(|seat| ending.outcome.seats[seat].score);
    let rule = "The best score wins, whoever finishes first.";
    assert_eq!(ending.why, format!("Ada outscored Brin, {ada} to {brin}. {rule}"));
}

#[test]
fn a_race_tells_of_each_hero_who_did_not_finish() {
    let alone = play("maze/race", &json!({}), &[Some(Hard), None], 0, |_| ());
    assert_eq!(
        alone.why,
        "Only Ada met every monster and lived. \
         Brin ran out of time, having met 0 of the monsters."
    );
    assert_eq!(
        left_by_ada("maze/race", json!({}), 2, InputKind::Resign),
        "The last hero in the maze wins. Ada left, having met 0 of the monsters."
    );
    let dark = json!({"difficulty": "dark"});
    let lost = among_bots("maze/race", dark, &[Easy, Easy], |it| it.outcome.winners.is_empty());
    assert!(lost.why.starts_with("Ada died") && lost.why.contains("Brin died"), "{}", lost.why);
}

#[test]
fn a_siege_is_won_or_lost_to_the_clock_or_with_its_army() {
    assert_eq!(
        repeating("siege/campaign", &[&[json!({"do": "choose", "hero": "king"})]]),
        "Time ran out with 0% of village 1 of 3 destroyed."
    );
    let one = among_bots("siege/campaign", json!({"level": 1}), &[Hard], has_won);
    let spare = one.outcome.seats[0].figure("seconds_left");
    assert_eq!(one.why, format!("The village was razed with {spare} s to spare."));
    let all = among_bots("siege/campaign", json!({}), &[Hard], has_won).why;
    assert!(all.starts_with("All 3 villages were razed, with "), "{all}");
    let is_dead = |it: &Ending| it.transcript.contains("the army is dead");
    let dead = among_bots("siege/campaign", json!({"level": 9}), &[Easy], is_dead);
    let share = dead.outcome.seats[0].figure("destroyed");
    assert_eq!(dead.why, format!("The army was wiped out with {share}% of the village destroyed."));
}

#[test]
fn a_raid_that_is_left_says_where_its_stars_went() {
    let why = left_by_ada("siege/raid", json!({"village": VILLAGES[0]}), 1, InputKind::Resign);
    assert_eq!(why, "A raider who leaves keeps no stars.");
}

#[test]
fn an_outcome_that_no_match_could_have_is_explained_without_a_panic() {
    for mode in Catalog::default().modes() {
        for (seats, figure) in [(0, 0), (1, i64::MAX), (2, i64::MAX), (2, i64::MIN), (3, 255)] {
            let names = ["rounds_won", "health", "levels", "levels_won", "damage_dealt"];
            let details = Value::from_iter(names.map(|name| (name, figure)));
            let seat = json!({"seat": 9, "result": "win", "characters": [], "score": figure, "details": details});
            let outcome =
                json!({"winners": [9], "reason": "played_out", "seats": vec![seat; seats]});
            let why = (mode.listing().explain)(&[], &serde_json::from_value(outcome).unwrap());
            assert!(why.len() <= 10, "{mode}");
        }
    }
}
