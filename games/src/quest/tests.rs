use tiltyard_protocol::arena::Class;
use tiltyard_protocol::arena::champion::{Champion, Habits};
use tiltyard_protocol::arena::feint::Move::{self, *};
use tiltyard_protocol::http::InputKind;
use tiltyard_protocol::quest::{Command, Details, Options, Phase, Status, StopKind, listings};
use tiltyard_protocol::{EntityId, ErrorCode, PlayerId, Reason, Seat, Tick};

use super::fight::{Fight, WILD};
use super::figures::{REST, RISEN_HEALTH, RUN_TICKS, TIRING_TURN};
use super::floor::Floor;
use super::hero::Hero;
use super::meetings::Meeting;
use super::run::{Run, Stage};
use super::*;
use crate::arena::champions::{BOONS, Boon, house};
use crate::arena::feint::{STANCES, stance};
use crate::dice::{Dice, Seed};
use crate::game::{Game, to_object};
use crate::play::Play;
use crate::referee::Referee;

fn dice(seed: u64) -> Dice {
    Dice::new(Seed::from(u128::from(seed)), 0)
}

fn boon(id: &str) -> &'static Boon {
    Boon::named(id).unwrap()
}

fn take(offer: &'static str) -> Command {
    Command::Take { offer: offer.into() }
}

struct Trip(Referee<Quest>);

impl Trip {
    fn new(seed: u64) -> Self {
        Self::with(&Options::default(), seed)
    }

    fn with(options: &Options, seed: u64) -> Self {
        Self(Referee::trial(options, &[("Ada", None)], seed).unwrap())
    }

    fn run(&mut self) -> &mut Run {
        &mut self.0.game_mut().run
    }

    fn status(&self) -> &Status {
        &self.0.sight().status
    }

    /// Plays on to the next choice, or the end.
    fn send(&mut self, command: Command) {
        self.0.apply(Seat(0), command).unwrap();
        self.0.step();
        while self.status().choices[0].is_empty() && self.0.verdict().is_none() {
            self.0.leap();
        }
    }

    /// Clears the other foes off the floor, and walks there.
    fn visit(&mut self, kind: StopKind) {
        let stops = &mut self.run().floor.stops;
        let to = stops.iter().find(|stop| stop.kind == kind).unwrap().id;
        stops.retain(|stop| stop.id == to || stop.kind == StopKind::Boss);
        self.run().stage = Stage::Route(self.run().ways());
        self.send(Command::Go { to });
    }

    /// The side in this place falls in the next turn.
    fn doom(&mut self, side: usize) {
        self.run().fight.as_mut().unwrap().duelists[side].bleed = 1000;
        self.send(Command::play(Guard));
    }

    fn details(&self) -> Details {
        serde_json::from_value(self.0.game().seat_score(Seat(0)).details.into()).unwrap()
    }

    fn refusal(&mut self, command: Command) -> (ErrorCode, String) {
        let refusal = self.0.apply(Seat(0), command).unwrap_err();
        (refusal.code, refusal.message)
    }
}

#[test]
fn every_floor_begins_with_a_choice_of_foes_and_its_boss_in_sight_but_out_of_reach() {
    for seed in 0..30 {
        let mut floor = Floor::new(1 + seed as u8 % 3, &mut dice(seed));
        floor.light();
        let ways = floor.ways();
        assert!(ways.iter().filter(|(stop, _)| stop.kind == StopKind::Monster).count() >= 2);
        assert!(ways.iter().all(|(stop, _)| stop.kind != StopKind::Boss));
        assert!(floor.seen().any(|stop| stop.kind == StopKind::Boss));
        for (stop, path) in ways {
            assert!(floor.seen().any(|seen| seen.id == stop.id) && path.last() == Some(&stop.cell));
            let mut steps = [floor.at].into_iter().chain(path.clone()).zip(path);
            assert!(
                steps.all(|(from, to)| from.steps_to(to) == 1 && floor.known.get(to) == Some(&'-'))
            );
        }
    }
}

#[test]
fn steps_beyond_the_light_cost_health_but_never_the_last() {
    for (health, left) in [(60, None), (1, Some(1))] {
        let mut trip = Trip::new(1);
        (trip.run().hero.light, trip.run().hero.health) = (1, health);
        let offer = trip.run().ways().pop().unwrap();
        let way = offer.way.unwrap();
        trip.send(offer.command);
        assert_eq!(way.toll, way.path.len() as i32 - 1);
        assert_eq!(
            (trip.status().light, trip.run().hero.health),
            (0, left.unwrap_or(60 - way.toll))
        );
    }
}

#[test]
fn a_win_brings_coins_and_one_of_three_boons_and_health_carries_on() {
    let mut trip = Trip::new(2);
    trip.run().hero.health = 33;
    trip.visit(StopKind::Monster);
    trip.doom(1);
    let health = trip.run().hero.health;
    assert!((25..=33).contains(&health));
    let Status { phase, coins, score, offers, .. } = trip.status().clone();
    assert_eq!((phase, coins, score, offers.len()), (Phase::Offer, 15 + 8, 20, 3));
    trip.send(offers[1].command.clone());
    assert_eq!(trip.run().hero.boons[0].title, offers[1].title);
    assert!(trip.status().phase == Phase::Route && trip.run().hero.health >= health);
}

#[test]
fn the_stairs_heal_by_the_light_that_is_left_and_the_third_boss_ends_the_run() {
    let mut trip = Trip::new(3);
    for floor in 1..=3 {
        assert_eq!(trip.status().floor, floor);
        trip.visit(StopKind::Boss);
        trip.doom(1);
        if floor < 3 {
            assert!(trip.status().offers[..3].iter().all(|offer| offer.rare));
            let (health, coins) =
                (if floor == 1 { 20 } else { 60 - REST - 2 }, trip.status().coins);
            (trip.run().hero.health, trip.run().hero.light) = (health, 11);
            trip.run().stage = Stage::Meeting(Meeting::vows(&[]));
            trip.send(take("leave"));
            let rested = if floor == 1 { (20 + REST + 5, coins) } else { (60, coins + 3) };
            assert_eq!((trip.run().hero.health, trip.status().coins), rested);
        }
    }
    let (outcome, run) = (trip.0.outcome().unwrap(), trip.details());
    assert_eq!((&outcome.winners[..], run.wins), (&[Seat(0)][..], 3));
    assert_eq!(outcome.seats[0].score, i64::from(150 * 6 + run.coins + 5 * run.health));
    assert_eq!(run.unlocked, ["poverty", "glass", "iron"]);
}

#[test]
fn a_death_tells_the_slayer_s_habit_and_a_feather_undoes_only_the_first() {
    let mut trip = Trip::new(4);
    trip.0.game_mut().grant(boon("feather"));
    trip.visit(StopKind::Monster);
    let foe = Foe::named(trip.run().fight.as_ref().unwrap().sheet.foe.as_ref().unwrap()).unwrap();
    assert_eq!(trip.status().prompt.text, foe.hint);
    trip.doom(0);
    assert_eq!((trip.status().phase, trip.run().hero.health), (Phase::Battle, RISEN_HEALTH));
    trip.doom(0);
    let run = trip.details();
    assert!(
        run.story[0].starts_with(&format!("Fell in the Cellars to the {}", foe.name)),
        "{run:?}"
    );
    assert!(run.lesson.unwrap().ends_with(foe.rule));
    assert_eq!(trip.0.verdict().unwrap().winners, []);
}

#[test]
fn a_habit_is_stated_once_its_kind_has_been_beaten() {
    let (hero, rat) = (Hero::new(Class::Fighter, Default::default()), &FOES[0]);
    let fight = Fight::with_monster(&hero, rat, StopKind::Monster, &mut dice(0));
    assert_eq!(fight.advice(&["slime"]), rat.hint);
    assert!(fight.advice(&["rat"]).ends_with(rat.rule));
}

/// The foe's stance in each turn, against those moves and with that tell, if no turn is wild.
fn habit_of(id: &str, moves: &[Move], tell: &str, is_weak: bool) -> Vec<Move> {
    let hero = Hero::new(Class::Fighter, Default::default());
    let (foe, dice) = (Foe::named(id).unwrap(), &mut dice(5));
    let mut fight = Fight::with_monster(&hero, foe, StopKind::Monster, dice);
    fight.duelists[1].build.max_health = if is_weak { 9000 } else { 1000 };
    fight.duelists.iter_mut().for_each(|it| it.health = 1000);
    let mut turn = |chosen: &Move| {
        fight.tell = foe.tells.iter().position(|it| it.contains(tell)).or(Some(0));
        stance(fight.play(*chosen, dice)[1].chosen.unwrap())
    };
    moves.iter().map(&mut turn).collect()
}

#[test]
fn a_foe_leaves_its_habit_only_in_a_turn_that_it_has_shown_to_be_wild() {
    let (hero, dice) = (Hero::new(Class::Fighter, Default::default()), &mut dice(0));
    let mut fight = Fight::with_monster(&hero, Foe::named("imp").unwrap(), StopKind::Monster, dice);
    let mut turn = |_| {
        let is_wild = fight.tell(true).is_some_and(|(tell, _)| tell == WILD);
        let [_, reply] = fight.play(Guard, dice);
        assert!(reply.wild == is_wild && (is_wild || reply.chosen == Some(Guard)));
        is_wild
    };
    let wild = Vec::from_iter((0..100).map(&mut turn));
    assert!(wild[0] && wild[1] && (40..62).contains(&wild.iter().filter(|it| **it).count()));
}

#[test]
fn a_boss_that_falls_with_the_hero_still_counts() {
    let mut trip = Trip::new(3);
    trip.visit(StopKind::Boss);
    trip.run().fight.as_mut().unwrap().duelists[1].bleed = 1000;
    trip.doom(0);
    assert_eq!((trip.status().score, trip.details().unlocked), (150, vec!["poverty".into()]));
}

#[test]
fn each_foe_does_as_its_rule_says() {
    let moves = [Guard, Feint, Strike, Strike, Guard];
    let mut tried = Vec::new();
    #[rustfmt::skip]
    let habits: [(&str, &str, bool, &[Move]); 26] = [
        ("rat", "", false, &[Strike, Strike, Feint, Strike, Strike]),
        ("slime", "", false, &[Strike, Guard, Feint, Strike, Strike]),
        ("skeleton", "", false, &[Strike, Guard, Guard, Strike, Guard]),
        ("cutpurse", "purse", false, &[Feint]),
        ("cutpurse", "cloak", false, &[Guard]),
        ("gaoler", "", false, &[Focus, Strike, Guard, Feint, Focus]),
        ("rat_king", "huddles", false, &[Guard]),
        ("rat_king", "huddles", true, &[Strike]),
        ("ghoul", "", false, &[Guard, Feint, Strike, Guard, Guard]),
        ("spider", "", false, &[Feint, Feint, Guard, Strike, Feint]),
        ("hound", "", false, &[Feint, Feint, Guard, Guard, Guard]),
        ("cultist", "Strike", false, &[Feint]),
        ("black_knight", "", false, &[Strike, Strike, Guard, Guard, Feint]),
        ("black_knight", "", true, &[Strike, Guard, Feint]),
        ("bone_witch", "", false, &[Feint, Guard, Strike, Feint]),
        ("bone_witch", "", true, &[Guard, Feint, Strike, Guard]),
        ("golem", "", false, &[Strike, Feint, Guard, Strike]),
        ("imp", "", false, &[Strike, Strike, Guard, Feint, Strike]),
        ("minotaur", "silent", false, &[Strike]),
        ("minotaur", "bellows", false, &[Feint]),
        ("wraith", "", false, &[Strike, Feint, Feint, Guard, Feint]),
        ("dragon_mother", "throat", false, &[Strike]),
        ("dragon_mother", "throat", true, &[Feint]),
        ("dragon_mother", "wings", true, &[Strike]),
        ("hollow_king", "", false, &[Guard, Guard, Strike, Feint, Strike]),
        ("hollow_king", "", true, &[Guard, Feint, Strike, Guard, Guard]),
    ];
    for (id, tell, is_weak, replies) in habits {
        assert_eq!(habit_of(id, &moves[..replies.len()], tell, is_weak), replies, "{id}");
        tried.push(id);
    }
    assert!(FOES.iter().all(|foe| tried.contains(&foe.id)));
}

#[test]
fn a_tell_comes_with_the_moves_that_it_has_led_to() {
    let (hero, dice) = (Hero::new(Class::Fighter, Default::default()), &mut dice(0));
    let mut fight =
        Fight::with_monster(&hero, Foe::named("cutpurse").unwrap(), StopKind::Monster, dice);
    let replies = [0, 1, 0].map(|tell| {
        fight.tell = Some(tell);
        fight.play(Guard, dice)[1].chosen.unwrap()
    });
    assert_eq!(fight.tell(false), Some(("He grips his knife.", vec![replies[0]])));
    fight.tell = Some(1);
    assert_eq!(fight.tell(true), Some(("He eyes your purse.", vec![replies[1]])));
}

#[test]
fn a_duel_in_which_nobody_is_hurt_still_ends() {
    let hero = Hero::new(Class::Fighter, Default::default());
    let mut fight = Fight::with_monster(&hero, &FOES[0], StopKind::Monster, &mut dice(0));
    fight.duelists[1].build.percent_dealt = 0;
    while fight.duelists[0].health > 0 {
        fight.play(Focus, &mut dice(0));
    }
    assert_eq!(fight.history.len(), TIRING_TURN + 11);
}

#[test]
fn a_trader_sells_what_can_be_paid_for_until_the_hero_leaves() {
    let mut trip = Trip::new(6);
    trip.run().hero.coins = 39;
    trip.visit(StopKind::Trader);
    let wares = trip.status().offers.clone();
    trip.send(wares[0].command.clone());
    assert_eq!(trip.status().coins, 39 - wares[0].price.unwrap());
    assert_eq!(
        (trip.status().offers.len(), &trip.status().choices[0][..]),
        (4, &[take("leave")][..])
    );
    let refusal = (ErrorCode::NotAllowed, "`offer` must be one of: leave.".into());
    assert_eq!(trip.refusal(wares[1].command.clone()), refusal);
    trip.send(take("leave"));
    assert!(trip.run().floor.stops.iter().all(|stop| stop.kind != StopKind::Trader));
}

#[test]
fn a_bet_pays_as_often_as_it_says() {
    let coins = (0..100).map(|seed| {
        let mut trip = Trip::new(seed % 2);
        let meeting = Meeting::at(StopKind::Gambler, &trip.run().hero, &mut dice(0));
        trip.run().stage = Stage::Meeting(meeting);
        let (events, revealed) = Default::default();
        let mut moment = crate::game::Moment { now: Tick(1), dice: dice(seed), events, revealed };
        trip.run().carry_out(&take("even"), &mut moment);
        trip.run().hero.coins
    });
    let coins = Vec::from_iter(coins);
    assert!(coins.iter().all(|it| [0, 40].contains(it)));
    assert!((50..=70).contains(&coins.iter().filter(|&&it| it > 0).count()));
}

#[test]
fn a_ghost_is_looked_over_first_and_one_that_is_passed_by_is_gone() {
    let ghost =
        Champion { name: Some("Grim".into()), owner: Some("Brin".into()), ..house()[2].clone() };
    let options = Options { ghosts: vec![ghost], ..Options::default() };
    let mut trip = Trip::with(&options, 7);
    trip.visit(StopKind::Ghost);
    assert_eq!(trip.status().prompt.title, "The ghost of Grim");
    assert!(trip.status().prompt.text.starts_with("It fights as Brin does, with"));
    assert_eq!(trip.run().fight.as_ref().unwrap().sheet.boons.len(), 3);
    trip.send(take("leave"));
    assert!(trip.status().offers.iter().all(|offer| offer.title != "A ghost"));

    let mut trip = Trip::with(&options, 7);
    trip.visit(StopKind::Ghost);
    trip.send(take("fight"));
    trip.doom(1);
    trip.send(take("again"));
    assert!(
        trip.status().coins == 15 + 16 - 25 && trip.status().offers.iter().all(|offer| offer.rare)
    );
    assert_eq!(
        (trip.details().ghosts, trip.details().unlocked),
        (vec![(1, true)], vec!["night".into()])
    );
}

#[test]
fn a_ghost_with_the_best_of_boons_hurts_little_more_than_one_with_none() {
    let loss = |boons: &str| {
        let boons = boons.split_whitespace().map(Into::into).collect();
        let champion =
            Champion { boons, coins: 999, habits: Some(Habits::default()), ..Champion::default() };
        let hero = Hero::new(Class::Fighter, Default::default());
        let (first, dice) = (Fight::with_ghost(&hero, &champion, 1), &mut dice(0));
        let losses = (0..100).map(|_| {
            let mut fight = first.clone();
            while fight.duelists.iter().all(|it| it.health > 0) {
                fight.play(STANCES[dice.below(3) as usize], dice);
            }
            hero.health - fight.duelists[0].health
        });
        losses.sum::<i32>() / 100
    };
    let usual = loss("");
    for boons in [
        "lacerate venom cleaver",
        "plate chain thorns",
        "glass_blade onslaught gilded_blade",
        "bulwark still_mind buckler",
    ] {
        assert!(2 * loss(boons) <= 3 * usual, "{boons}: {} against {usual}", loss(boons));
    }
}

#[test]
fn only_an_unlocked_vow_can_be_taken_and_a_newcomer_is_not_asked() {
    assert_eq!(Trip::new(8).status().phase, Phase::Route);
    let mut trip = Trip::with(&Options { vows: vec!["poverty".into()], ..Options::default() }, 8);
    assert_eq!(
        (trip.status().offers.len(), &trip.status().choices[0][..]),
        (5, &[take("leave"), take("poverty")][..])
    );
    trip.send(take("poverty"));
    trip.send(trip.status().choices[0][0].clone());
    assert!(trip.run().hero.boons[0].is_rare);
    trip.visit(StopKind::Chest);
    assert_eq!(
        (trip.status().coins, &trip.status().choices[0][..]),
        (0, &[take("bread"), take("oil")][..])
    );
}

#[test]
fn nothing_comes_of_a_choice_before_the_tick_that_waits_for_the_disk() {
    let mut trip = Trip::new(9);
    let (before, command) = (trip.status().clone(), trip.status().choices[0][0].clone());
    trip.0.apply(Seat(0), command.clone()).unwrap();
    assert_eq!(trip.refusal(command).1, "You have chosen, and cannot change it.");
    trip.0.step();
    assert_eq!(trip.status(), &Status { choices: [Vec::new()], ..before });
    assert!(trip.0.is_about_to_reveal());
    trip.0.step();
    assert_eq!(trip.status().phase, Phase::Walk);
}

#[test]
fn a_refusal_says_what_is_wanted() {
    let mut trip = Trip::new(10);
    assert_eq!(
        trip.refusal(Command::play(Strike)),
        (ErrorCode::WrongPhase, "Choose where to `go`.".into())
    );
    assert!(trip.refusal(Command::Go { to: EntityId(20) }).1.starts_with("`to` must be one of: 2"));
    trip.visit(StopKind::Monster);
    assert_eq!(trip.refusal(Command::play(Fireball)).1, "A fighter has no fireball.");
    let named = |name: &str| {
        let options = Options { name: Some(name.into()), ..Options::default() };
        Referee::<Quest>::trial(&options, &[("Ada", None)], 1)
            .map(|it| it.game().run.hero.sheet.name.clone())
    };
    assert_eq!(named("  Jess’  Bold ").unwrap(), "Jess' Bold");
    assert_eq!(named(" ").unwrap(), Trip::new(1).details().given_name);
    assert!(named("a\x1b[2J").unwrap_err().message.starts_with("Bad `name`: a name cannot hold"));
}

#[test]
fn resigning_during_a_reveal_escapes_no_death_and_the_run_s_time_is_bounded() {
    let mut trip = Trip::new(11);
    trip.visit(StopKind::Monster);
    trip.run().fight.as_mut().unwrap().duelists[0].bleed = 1000;
    trip.0.apply(Seat(0), Command::play(Guard)).unwrap();
    (0..3).for_each(|_| _ = trip.0.step());
    trip.0.withdraw(Seat(0), InputKind::Resign).unwrap();
    assert_eq!(trip.0.verdict().unwrap().reason, Reason::PlayedOut);

    let mut trip = Trip::new(11);
    trip.0.leap();
    assert_eq!(
        (trip.0.tick(), trip.0.verdict().unwrap().reason),
        (Tick(RUN_TICKS), Reason::TimedOut)
    );
}

/// Gives each status, and the outcome's lines.
fn whole_run(options: &Options, seed: u64) -> (Vec<Status>, Details, Vec<String>) {
    let (mut trip, mut quester) =
        (Trip::with(options, seed), Quester::new(Style::Knowing, dice(seed)));
    let mut seen = Vec::new();
    while trip.0.verdict().is_none() {
        seen.push(trip.status().clone());
        let command = quester.decide(trip.0.sight()).unwrap();
        trip.send(command);
    }
    (seen, trip.details(), (listings::SOLO.explain)(&[], &trip.0.outcome().unwrap()))
}

#[test]
fn taking_names_out_changes_neither_the_play_nor_the_outcome() {
    let owner = PlayerId::generate();
    let ghosts = house().map(|ghost| Champion { owner_id: Some(owner), ..ghost }).into();
    let named = Options { name: Some("Wren".into()), ghosts, ..Options::default() };
    let mut options = to_object(&named);
    assert_eq!(Quest::lenders(&options), [owner; 3]);
    Quest::strip_words(&mut options);
    Quest::strip_loan(&mut options, owner);
    let text = serde_json::to_string(&options).unwrap();
    assert!(
        ["Wren", "Bran", "Bot", &owner.to_string()].iter().all(|word| !text.contains(word)),
        "{text}"
    );
    assert_eq!(whole_run(&named, 12).1, whole_run(&serde_json::from_str(&text).unwrap(), 12).1);
}

#[test]
fn all_words_fit_their_places() {
    let fits = |text: &str, most| assert!(text.chars().count() <= most, "{text}");
    for boon in &BOONS {
        fits(boon.title, 16);
        fits(boon.text, 64);
    }
    for (class, seed) in [(Class::Fighter, 13), (Class::Wizard, 14)] {
        let (seen, _, lines) = whole_run(&Options { class, ..Options::default() }, seed);
        assert!(seen.iter().any(|status| status.floor > 1) && (2..=10).contains(&lines.len()));
        lines.iter().for_each(|line| fits(line, 70));
        seen.iter().for_each(|status| fits(&status.prompt.text, 150));
        for offer in seen.iter().flat_map(|status| &status.offers) {
            fits(&offer.title, 20);
            fits(&offer.text, 64);
        }
    }
}
