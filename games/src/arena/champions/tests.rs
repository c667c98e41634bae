use tiltyard_protocol::arena::Class;
use tiltyard_protocol::arena::champion::{Champion, Colours, Cue, Options};
use tiltyard_protocol::arena::feint::Move::{self, *};
use tiltyard_protocol::arena::feint::{Command, Entity, PlayedMove};
use tiltyard_protocol::{BotLevel, Seat, SeatResult};

use super::*;
use crate::arena::feint::{Duelist, STANCES, exchange};
use crate::dice::{Dice, Seed};
use crate::play::Play;
use crate::referee::Referee;

fn champion(class: Class, boons: &str) -> Champion {
    Champion {
        class,
        boons: boons.split_whitespace().map(Into::into).collect(),
        ..Champion::default()
    }
}

/// A hurt champion's deeds against a Fighter with no boons, and both afterwards.
fn bout(class: Class, boons: &str, turns: &[[Move; 2]]) -> (Vec<PlayedMove>, [Duelist; 2]) {
    let builds = [champion(class, boons), Champion::default()].map(|it| Outfit::of(&it).build);
    let mut both = Duelist::pair(builds);
    both[0].health = 40;
    let mut turn = |&[own, reply]: &[Move; 2]| {
        let deeds;
        (deeds, both) = exchange([(&both[0], Some(own)), (&both[1], Some(reply))]);
        deeds[0]
    };
    (turns.iter().map(&mut turn).collect(), both)
}

fn damage(boons: &str, turns: &[[Move; 2]]) -> Vec<i32> {
    bout(Class::Fighter, boons, turns).0.iter().map(|deed| deed.damage).collect()
}

const HIT: [Move; 2] = [Strike, Feint];
const PARRY: [Move; 2] = [Guard, Strike];
const TRICK: [Move; 2] = [Feint, Guard];
const WAIT: [Move; 2] = [Guard, Guard];

#[test]
fn every_boon_has_an_id_of_its_own_and_changes_something() {
    for (place, boon) in BOONS.iter().enumerate() {
        assert!(BOONS[..place].iter().all(|other| other.id != boon.id), "{}", boon.id);
        let class = boon.class.unwrap_or(Class::Wizard);
        assert!(Outfit::new(class, [boon], 50) != Outfit::new(class, [], 50), "{}", boon.id);
    }
}

#[test]
fn a_streak_grows_with_each_blow_and_ends_with_a_miss() {
    assert_eq!(damage("", &[HIT; 3]), [8, 8, 8]);
    assert_eq!(
        damage("momentum onslaught", &[HIT, HIT, HIT, [Strike, Guard], HIT]),
        [8, 13, 18, 0, 8]
    );
    assert_eq!(damage("hammering dancer", &[HIT, HIT, TRICK]), [8, 17, 6 + 4 + 5]);
}

#[test]
fn bleeding_adds_up_passes_a_ward_and_feeds_its_family() {
    let (deeds, [own, foe]) = bout(Class::Fighter, "barbs cleaver leech", &[TRICK, TRICK, WAIT]);
    assert_eq!([deeds[0].damage, deeds[1].damage, deeds[1].healed], [6, 10, 1]);
    assert_eq!((foe.bleed, foe.health, own.health), (2, 60 - 16 - 1 - 2, 41));
    let mut both = Duelist::pair(
        ["buckler", "venom"].map(|it| Outfit::of(&champion(Class::Fighter, it)).build),
    );
    both = exchange([(&both[0], Some(Guard)), (&both[1], Some(Guard))]).1;
    assert_eq!((both[0].health, both[0].ward), (58, 4));
}

#[test]
fn a_ward_takes_damage_first_is_bounded_and_can_be_struck_with() {
    let (deeds, [own, _]) = bout(Class::Fighter, "buckler", &[[Feint, Strike]]);
    assert_eq!((deeds[0].warded, own.ward, own.health), (4, 0, 40 - 4));
    assert_eq!(damage("bulwark shield_bash", &[PARRY, HIT])[1], 8 + 2 + 3);
    assert_eq!(bout(Class::Fighter, "still_mind", &[[Focus, Guard]; 3]).1[0].ward, 12);
}

#[test]
fn power_can_be_hurried_kept_and_cashed() {
    assert_eq!(damage("patience crescendo", &[WAIT, WAIT, HIT])[2], 8 + 8 + 10);
    assert_eq!(damage("ambush follow_through", &[HIT; 2]), [24, 20]);
    assert_eq!(damage("thrift", &[WAIT, [Strike, Guard], HIT])[2], 8 + 4);
}

#[test]
fn some_boons_change_what_beats_what() {
    assert_eq!(damage("double_bluff", &[[Feint, Feint]]), [6]);
    let lost = |boons, turn| 40 - bout(Class::Fighter, boons, &[turn]).1[0].health;
    assert_eq!([lost("", [Guard, Feint]), lost("glancing", [Guard, Feint])], [6, 4]);
    assert_eq!([[Focus, Strike], [Focus, Feint]].map(|turn| lost("stone_stance", turn)), [0, 6]);
    assert_eq!(damage("vengeance", &[[Strike, Guard], HIT])[1], 8 + 16);
}

#[test]
fn thorns_answer_only_a_blow_that_lands() {
    assert_eq!(damage("thorns", &[[Feint, Strike], WAIT]), [14, 0]);
}

#[test]
fn a_spell_is_paid_for_unless_it_echoes_and_a_wizard_has_six_moves_at_most() {
    let left = |boons, turn| bout(Class::Wizard, boons, &[turn]).1[0].spell_points;
    assert_eq!(
        [
            left("", [Fireball, Guard]),
            left("echo", [Fireball, Guard]),
            left("echo", [Fireball, Feint])
        ],
        [9, 12, 9]
    );
    let (deeds, [own, foe]) =
        bout(Class::Wizard, "hex drain aegis", &[[Hex, Guard], [Drain, Feint]]);
    assert_eq!((foe.bleed, deeds[1].healed, own.build.moves().count()), (2, 4, 6));
}

fn duel(options: &Options, seats: &[(&str, Option<BotLevel>)], seed: u64) -> Referee<Champions> {
    let mut referee = Referee::trial(options, seats, seed).unwrap();
    while referee.verdict().is_none() {
        referee.step();
    }
    referee
}

#[test]
fn a_squire_holds_its_own_against_a_champion_who_keeps_every_boon() {
    let [.., host] = house();
    let guest = Champion { colours: host.colours, ..Champion::default() };
    let options = Options { ghost: None, host: Some(host), guest: Some(guest) };
    let duels =
        Vec::from_iter((0..24).map(|seed| duel(&options, &[("A", Some(BotLevel::Easy)); 2], seed)));
    let wins = duels.iter().filter(|it| it.verdict().unwrap().winners == [Seat(1)]).count();
    assert!((6..=18).contains(&wins), "{wins}");
    let sheet = |it: &Entity| it.sheet.as_ref().map(|it| (it.boons.len(), it.colours));
    let sheets = Vec::from_iter(duels[0].sight().entities.iter().filter_map(sheet));
    assert_eq!(sheets, [(11, Colours::Black), (0, Colours::Blue)]);
}

#[test]
fn a_ghost_plays_the_side_that_has_no_seat_and_its_win_is_the_player_s_loss() {
    let habits = fit(&Vec::from_iter(read_moves(&"gs".repeat(200))));
    let guest = Some(Champion { habits: Some(habits), ..Champion::default() });
    let mut referee =
        Referee::<Champions>::trial(&Options { guest, ..Options::default() }, &[("Ada", None)], 1)
            .unwrap();
    while referee.verdict().is_none() {
        let _ = referee.apply(Seat(0), Command::play(Strike));
        referee.step();
    }
    let (history, outcome) = (&referee.sight().status.history, referee.outcome().unwrap());
    assert!(history[1..].iter().all(|turn| turn[1].chosen == Some(Guard)), "{history:?}");
    assert_eq!(
        (outcome.winners.len(), outcome.seats.len(), outcome.seats[0].result),
        (0, 1, SeatResult::Loss)
    );
}

/// Twenty duels of one who follows the habit 8 times in 10, against random stances.
fn fitted(habit: fn([usize; 2]) -> usize) -> tiltyard_protocol::arena::champion::Habits {
    let mut dice = Dice::new(Seed::from(1), 0);
    let mut duel = |_| {
        let mut last = [0; 2];
        let mut turn = |_| {
            let own = if dice.chance(80) { habit(last) % 3 } else { dice.below(3) as usize };
            last = [own, dice.below(3) as usize];
            last.map(|place| Some(STANCES[place]))
        };
        PastDuel { loadouts: None, turns: (0..10).map(&mut turn).collect() }
    };
    fit(&Vec::from_iter((0..20).map(&mut duel)))
}

#[test]
fn fitting_finds_what_a_player_goes_by_and_says_so() {
    let told = |habit| {
        describe(&fitted(habit)).split(", 9 times").next().unwrap().replace(", 8 times in 10.", "")
    };
    assert_eq!(told(|_| 1), "It plays Feint");
    assert_eq!(told(|[_, foe]| foe), "It copies your last move");
    assert_eq!(told(|[_, foe]| foe + 2), "It plays what beats your last move");
    assert_eq!(told(|[own, _]| own + 2), "It plays what beats its last move");
    assert_eq!(fitted(|[own, _]| [2, 0, 0][own]).cue, Cue::EachOwnMove);
    assert_eq!(describe(&fit(&[])), "It shows no habit.");
}

#[test]
fn a_habit_is_not_told_by_what_follows_your_focus() {
    let [_, nettle, _] = house();
    assert_eq!(
        describe(&nettle.habits.unwrap()),
        "It plays what beats your last move, 7 times in 10."
    );
}
