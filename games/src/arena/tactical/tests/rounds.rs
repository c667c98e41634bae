use std::collections::BTreeSet;

use serde_json::json;
use tiltyard_protocol::Reason;
use tiltyard_protocol::arena::tactical::Phase;
use tiltyard_protocol::http::InputKind;

use super::*;
use crate::arena::tactical::figures::LINGER_TICKS;
use crate::dice::Dice;
use crate::game::{Game, Verdict};

impl Duel {
    /// Plays a round in which these seats fall at once, and moves on to the next if there is one.
    fn fell(&mut self, losers: &[Seat], ada: Loadout) -> &mut Self {
        self.pick(ada, FIGHTER);
        losers.iter().for_each(|&seat| self.body(seat).health = 0);
        self.wait(COUNT_DOWN_TICKS + LINGER_TICKS)
    }
}

#[test]
fn the_first_to_win_two_rounds_wins_the_duel() {
    let mut duel = Duel::picking(1);
    assert_eq!(duel.fell(&[ADA], FIGHTER).status().phase, Phase::Choose);
    assert_eq!(
        duel.fell(&[ADA], FIGHTER).referee.verdict(),
        Some(Verdict::won([BRIN], Reason::PlayedOut))
    );
    assert_eq!(duel.log[duel.log.len() - 2..], ["Brin wins round 2", "Brin wins the duel 2-0"]);
}

#[test]
fn after_three_rounds_more_wins_take_the_duel_and_equal_wins_draw_it() {
    let verdict = |third: &[Seat]| {
        let mut duel = Duel::picking(1);
        duel.fell(&[ADA, BRIN], FIGHTER)
            .fell(&[BRIN], FIGHTER)
            .fell(third, FIGHTER)
            .referee
            .verdict()
    };
    assert_eq!(verdict(&[ADA, BRIN]), Some(Verdict::won([ADA], Reason::PlayedOut)));
    assert_eq!(verdict(&[ADA]), Some(Verdict::draw()));
}

#[test]
fn each_round_is_on_a_new_map_at_full_health() {
    let (mut duel, mut maps) = (Duel::picking(1), BTreeSet::new());
    for loser in [ADA, BRIN] {
        maps.insert(duel.referee.sight().terrain.clone());
        duel.fell(&[loser], FIGHTER);
    }
    maps.insert(duel.referee.sight().terrain.clone());
    assert_eq!((maps.len(), duel.pick(FIGHTER, FIGHTER).health(BRIN)), (3, 40));
}

#[test]
fn attacks_that_land_on_one_tick_both_count() {
    let mut duel = Duel::new(WIZARD, WIZARD, 6);
    (duel.body(ADA).health, duel.body(BRIN).health) = (3, 4);
    duel.cast(ADA, Spell::LightningBolt).cast(BRIN, Spell::LightningBolt).wait(14);
    assert_eq!([duel.health(ADA), duel.health(BRIN)], [-7, -6]);
    assert_eq!(duel.status().result.unwrap().winner, Some(BRIN));
}

#[test]
fn the_order_in_which_the_seats_commands_arrive_changes_nothing() {
    let frames = |order: [Seat; 2]| {
        let (mut duel, mut frames) = (Duel::new(FIGHTER, WIZARD, 3), Vec::new());
        let (commands, mut dice) = (Tactical::sample_commands(), Dice::new(5.into(), 0));
        while duel.referee.verdict().is_none() {
            let chosen = [ADA, BRIN].map(|_| *dice.pick(&commands).unwrap());
            for seat in order {
                let _ = duel.referee.apply(seat, chosen[seat.index()]);
            }
            duel.referee.advance(&mut frames);
        }
        frames
    };
    assert!(frames([ADA, BRIN]) == frames([BRIN, ADA]));
}

#[test]
fn a_duel_that_nobody_plays_ends_by_itself_in_a_draw() {
    let mut duel = Duel::picking(1);
    duel.ticks_until(|duel| duel.referee.verdict().is_some());
    assert_eq!(duel.referee.verdict(), Some(Verdict::draw()));
}

#[test]
fn resigning_gives_the_duel_to_the_other_seat() {
    let mut duel = Duel::picking(1);
    duel.fell(&[BRIN], FIGHTER).referee.withdraw(ADA, InputKind::Resign).unwrap();
    assert_eq!(duel.wait(1).referee.verdict(), Some(Verdict::won([BRIN], Reason::Resigned)));
    assert_eq!(duel.log.last().unwrap(), "Brin wins the duel: Ada resigned");
}

#[test]
fn the_outcome_names_each_class_played_and_counts_the_attacks() {
    let mut duel = Duel::new(WIZARD, FIGHTER, 6);
    duel.body(BRIN).health = 10;
    duel.order(ADA, Command::Attack)
        .wait(30)
        .cast(ADA, Spell::LightningBolt)
        .wait(14 + LINGER_TICKS);
    let seats = duel.fell(&[BRIN], FIGHTER).referee.outcome().unwrap().seats;
    assert_eq!(
        [&seats[0].characters[..], &seats[1].characters],
        [&["fighter", "wizard"][..], &["fighter"]]
    );
    let details = json!({"rounds_won": 2, "damage_dealt": 10, "attacks": 2, "hits": 1});
    assert_eq!((seats[0].score, json!(seats[0].details)), (2, details));
}
