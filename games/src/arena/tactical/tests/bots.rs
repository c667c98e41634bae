use std::collections::HashSet;

use tiltyard_protocol::BotLevel::{self, Easy, Hard, Normal};

use tiltyard_protocol::Reason;

use super::*;
use crate::arena::loadout::FIRST_LOADOUT;
use crate::arena::tactical::aim::Aim;
use crate::arena::tactical::{HouseBot, is_fully_equipped, loadouts};
use crate::dice::Dice;
use crate::game::{Bot, Game, Verdict};

fn house(level: BotLevel, seed: u64) -> HouseBot {
    HouseBot::new(level, BRIN, Dice::new(u128::from(seed).into(), 2))
}

/// On the map as the bot sees it, with Brin's seat handed to a bot.
fn against(level: BotLevel, ada: Loadout, brin: Loadout, seed: u64) -> Duel {
    let mut duel = Duel::picking(seed);
    duel.referee.seat_bot(BRIN, Box::new(house(level, seed).picking(brin)));
    duel.order(ADA, Command::Choose(ada)).wait(COUNT_DOWN_TICKS);
    duel
}

#[test]
fn no_bot_answers_an_attack_in_under_200_ms() {
    let mut delays = HashSet::new();
    for (seed, level) in (0..90).zip([Easy, Normal, Hard].into_iter().cycle()) {
        let [mut calm, mut attacked] = [(); 2].map(|()| against(level, FIGHTER, FIGHTER, seed));
        for duel in [&mut calm, &mut attacked] {
            duel.place(ADA, 9, 6).place(BRIN, 10, 6).wait(12);
        }
        attacked.order(ADA, Command::Attack).wait(1);
        calm.wait(1);
        let differs = |_: &u32| *calm.wait(1).body(BRIN) != *attacked.wait(1).body(BRIN);
        delays.extend((1..14).find(differs));
    }
    assert_eq!(delays.into_iter().min(), Some(5));
}

#[test]
fn a_hard_bot_dodges_most_slow_blows_and_an_easy_one_few() {
    let dodged = |level| {
        let dodges = |&seed: &u64| {
            let mut duel = against(level, FIGHTER, fighter(Weapon::Dagger, Armor::Leather), seed);
            duel.place(ADA, 9, 6).place(BRIN, 10, 6).order(ADA, Command::Attack).wait(15);
            let tally = duel.referee.game().seat_score(ADA).details;
            tally["hits"] == 0
        };
        (0..50).filter(dodges).count()
    };
    assert!(dodged(Hard) >= 42 && dodged(Easy) <= 25, "{} {}", dodged(Hard), dodged(Easy));
}

#[test]
fn a_wizard_bot_backs_away_from_a_fighter() {
    let keeps_away = |&seed: &u64| {
        let mut duel = against(Hard, FIGHTER, WIZARD, seed);
        duel.place(ADA, 9, 6).place(BRIN, 12, 6).body(BRIN).spell_points = 0;
        duel.wait(60).body(BRIN).cell().steps_to(Cell::new(9, 6)) >= 5
    };
    assert_eq!((0..20).filter(keeps_away).count(), 20);
}

#[test]
fn a_wounded_wizard_bot_heals_out_of_sight_of_another_wizard() {
    let heals_in_cover = |&seed: &u64| {
        let mut duel = against(Hard, WIZARD, WIZARD, seed);
        duel.body(BRIN).health = 4;
        duel.ticks_until(|duel| duel.health(BRIN) > 4 || duel.status().result.is_some());
        let aim = Aim { from: duel.body(BRIN).cell(), at: duel.body(ADA).cell() };
        duel.health(BRIN) > 4 && !aim.is_clear(&duel.round().floor)
    };
    assert!((0..20).filter(heals_in_cover).count() >= 10);
}

#[test]
fn a_wizard_bot_walks_round_a_wall_to_get_a_shot() {
    let mut walled = 0;
    for (seed, level) in (0..60).zip([Easy, Normal, Hard].into_iter().cycle()) {
        let mut duel = against(level, FIGHTER, WIZARD, seed);
        if duel.status().map == "The Gates" {
            walled += 1;
            duel.place(ADA, 5, 6).place(BRIN, 8, 6).wait(160);
            assert!(duel.health(ADA) < 40, "{level:?} on seed {seed}");
        }
    }
    assert!(walled >= 5);
}

#[test]
fn bots_vary_their_picks() {
    let duel = Duel::picking(1);
    let picks = (0..300).filter_map(|seed| match house(Normal, seed).act(duel.referee.sight()) {
        Some(Command::Choose(loadout)) => Some(loadout),
        _ => None,
    });
    let equipped = loadouts().filter(|&loadout| is_fully_equipped(loadout));
    assert_eq!(picks.collect::<HashSet<_>>(), equipped.collect());
}

#[test]
fn a_beginner_who_walks_up_and_swings_beats_the_easy_bot() {
    let wins = |&seed: &u64| {
        let mut duel = Duel::picking(seed);
        duel.referee.seat_bot(BRIN, Box::new(house(Easy, seed)));
        // Two keys a second, and never a dodge or a charge.
        while duel.wait(10).referee.verdict().is_none() {
            let command = if duel.referee.game().round.is_none() {
                Command::Choose(FIRST_LOADOUT)
            } else {
                let (ada, brin) = (duel.body(ADA).cell(), duel.body(BRIN).cell());
                let floor = duel.round().floor;
                let ways = Direction::ALL.into_iter().filter(|&way| floor.contains(ada.step(way)));
                let way = ways.min_by_key(|&way| ada.step(way).distance_squared(brin)).unwrap();
                if ada.rings_to(brin) <= 1 { Command::Attack } else { Command::step(way) }
            };
            duel.order(ADA, command);
        }
        duel.referee.verdict() == Some(Verdict::won([ADA], Reason::PlayedOut))
    };
    let won = (0..40).filter(wins).count();
    assert!(won > 24, "{won} of 40");
}
