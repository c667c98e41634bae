use tiltyard_protocol::arena::feint::Move::{self, *};
use tiltyard_protocol::arena::feint::{Command, Options, Phase};
use tiltyard_protocol::arena::{Armor, Class, Loadout, Weapon};
use tiltyard_protocol::{BotLevel, ErrorCode, Reason, Seat};

use super::build::Build;
use super::duelist::{Duelist, exchange};
use crate::arena::SEATS;
use crate::game::Verdict;
use crate::play::Play;
use crate::referee::Referee;

const SWORD: Loadout = Loadout::new(Class::Fighter, Weapon::Sword, Armor::Plate);
const AXE: Loadout = Loadout::new(Class::Fighter, Weapon::Axe, Armor::Leather);
const WIZARD: Loadout = Loadout::new(Class::Wizard, Weapon::Staff, Armor::None);

struct Duel(Referee<super::Feint>);

impl Duel {
    fn picking(bots: [Option<BotLevel>; 2], seed: u64) -> Self {
        Self(
            Referee::trial(&Options::default(), &[("Ada", bots[0]), ("Brin", bots[1])], seed)
                .unwrap(),
        )
    }

    fn new(picks: [Loadout; 2]) -> Self {
        let mut duel = Self::picking([None; 2], 0);
        duel.send(picks.map(|pick| Some(Command::Choose(pick))));
        duel
    }

    /// Plays on to the next turn, or the end.
    fn send(&mut self, commands: [Option<Command>; 2]) {
        for (seat, command) in SEATS.into_iter().zip(commands) {
            command.into_iter().for_each(|command| self.0.apply(seat, command).unwrap());
        }
        let turn = self.0.sight().status.turn;
        while self.0.sight().status.turn == turn && self.0.verdict().is_none() {
            self.0.step();
        }
    }

    fn play(&mut self, moves: [Move; 2]) {
        self.send(moves.map(|chosen| Some(Command::play(chosen))));
    }

    /// Gives the verdict, and its turn.
    fn repeat(&mut self, moves: [Option<Move>; 2]) -> (Verdict, u32) {
        while self.0.verdict().is_none() {
            self.send(moves.map(|chosen| chosen.map(Command::play)));
        }
        (self.0.verdict().unwrap(), self.0.sight().status.turn)
    }

    fn refusal(&mut self, command: Command) -> ErrorCode {
        self.0.apply(Seat(0), command).unwrap_err().code
    }
}

fn damage(picks: [Loadout; 2], moves: [Move; 2]) -> [i32; 2] {
    let duelists = Duelist::pair(picks.map(Build::of));
    exchange([0, 1].map(|side| (&duelists[side], Some(moves[side])))).0.map(|it| it.damage)
}

#[test]
fn strike_beats_feint_beats_guard_beats_strike_and_focus_stops_nothing() {
    let moves = [Strike, Feint, Guard, Focus];
    assert_eq!(
        moves.map(|own| moves.map(|reply| damage([AXE; 2], [own, reply])[0])),
        [[6, 6, 0, 6], [0, 0, 11, 11], [4, 0, 0, 0], [0; 4]]
    );
}

#[test]
fn armor_class_softens_a_weapon_but_no_spell_and_the_slower_strike_does_half() {
    let against = |armor| {
        damage([SWORD, Loadout::new(Class::Fighter, Weapon::Axe, armor)], [Strike, Feint])[0]
    };
    assert_eq!([Armor::Plate, Armor::Chain, Armor::None].map(against), [8, 9, 10]);
    assert_eq!(damage([WIZARD, SWORD], [Strike, Strike]), [5, 5]);
    assert_eq!(damage([WIZARD, SWORD], [Fireball, Feint]), [5 + 5, 0]);
    assert_eq!(damage([WIZARD, SWORD], [LightningBolt, Guard]), [3 + 10, 0]);
    assert_eq!(damage([WIZARD, SWORD], [Fireball, Guard]), [0, 4]);
}

#[test]
fn a_move_gains_power_while_it_is_held_back_and_the_view_says_what_it_will_do() {
    let mut duel = Duel::new([SWORD, WIZARD]);
    for (chosen, power) in
        [(Feint, [2, 0, 2]), (Focus, [9, 7, 9]), (Focus, [12; 3]), (Guard, [12, 12, 0])]
    {
        duel.play([chosen, Guard]);
        assert_eq!(Duelist::plain(&duel.0.sight().entities[0]).power, power);
    }
    let before = duel.0.sight().entities.clone();
    assert_eq!(before[0].moves[0].damage[..], [11, 22, 0, 11, 22, 0]);
    duel.play([Strike, Feint]);
    assert_eq!(duel.0.sight().entities[1].health, before[1].health - 22);
}

#[test]
fn a_spell_is_paid_for_even_if_it_fails_and_heal_stops_at_full_health() {
    let mut duel = Duel::new([WIZARD, SWORD]);
    duel.play([Fireball, Guard]);
    duel.play([Heal, Guard]);
    duel.play([Fireball, Feint]);
    let wizard = &duel.0.sight().entities[0];
    assert_eq!((wizard.health, wizard.spell_points), (42, 8));
    assert_eq!(
        duel.0.sight().status.choices[0],
        [Strike, Feint, Guard, Fireball, Heal].map(Command::play)
    );
    assert_eq!(
        [LightningBolt, Focus].map(|it| duel.refusal(Command::play(it))),
        [ErrorCode::NotAllowed; 2]
    );
}

#[test]
fn a_choice_is_final_and_nothing_that_is_sent_depends_on_it_until_the_reveal() {
    let sent = |pick, chosen: Option<Move>| {
        let mut duel =
            if chosen.is_some() { Duel::new([pick; 2]) } else { Duel::picking([None; 2], 0) };
        let command = chosen.map_or(Command::Choose(pick), Command::play);
        let mut lines = Vec::new();
        for seat in SEATS {
            duel.0.apply(seat, command).unwrap();
            duel.0.advance(&mut lines);
            duel.0.write_snapshot(Some(seat), 0, &mut lines);
            assert_eq!(duel.refusal(command), ErrorCode::NotAllowed);
        }
        assert!(duel.0.is_about_to_reveal());
        String::from_utf8(lines).unwrap()
    };
    assert_eq!(sent(SWORD, None), sent(WIZARD, None));
    assert_eq!(sent(WIZARD, Some(Guard)), sent(WIZARD, Some(LightningBolt)));
}

#[test]
fn a_duel_lasts_from_six_turns_to_twenty() {
    let won = Verdict::won([Seat(0)], Reason::PlayedOut);
    let mut rout = Duel::new([AXE, WIZARD]);
    assert_eq!(rout.repeat([Some(Feint), Some(Guard)]), (won.clone(), 6));
    let dealt = rout.0.sight().status.history.iter().map(|deeds| deeds[0].damage);
    assert_eq!(dealt.collect::<Vec<_>>(), [12, 12, 12, 5, 0, 12]);
    assert_eq!(Duel::new([AXE, WIZARD]).repeat([Some(Guard); 2]), (Verdict::draw(), 20));
    let mut duel = Duel::new([WIZARD, AXE]);
    duel.play([Feint, Guard]);
    assert_eq!(duel.repeat([Some(Guard); 2]), (won, 20));
}

#[test]
fn a_clock_that_runs_out_leaves_one_open_and_twice_in_a_row_loses() {
    let mut duel = Duel::picking([None; 2], 0);
    duel.send([Some(Command::Choose(AXE)), None]);
    duel.send([Some(Command::play(Feint)), None]);
    assert_eq!(duel.0.sight().entities[1].health, 40);
    duel.play([Guard; 2]);
    assert_eq!(duel.repeat([Some(Guard), None]), (Verdict::won([Seat(0)], Reason::TimedOut), 4));
}

#[test]
fn a_pick_needs_its_gear_and_a_move_its_phase() {
    let mut duel = Duel::picking([None; 2], 0);
    let bare = Command::Choose(Loadout::new(Class::Fighter, Weapon::Axe, Armor::None));
    assert_eq!(
        [bare, Command::play(Strike)].map(|it| duel.refusal(it)),
        [ErrorCode::NotAllowed, ErrorCode::WrongPhase]
    );
    duel.send([Some(Command::Choose(AXE)); 2]);
    assert_eq!(duel.0.sight().status.phase, Phase::Battle);
    let late = [Command::Choose(AXE), Command::play(Unknown)];
    assert_eq!(late.map(|it| duel.refusal(it)), [ErrorCode::WrongPhase, ErrorCode::BadCommand]);
}

#[test]
fn the_hard_bot_reads_the_easy_one() {
    let wins = (0..20).filter(|&seed| {
        let mut duel = Duel::picking([Some(BotLevel::Hard), Some(BotLevel::Easy)], seed);
        duel.repeat([None; 2]).0.winners == [Seat(0)]
    });
    assert!(wins.count() >= 14);
}
