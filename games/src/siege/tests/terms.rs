use tiltyard_protocol::BotLevel;
use tiltyard_protocol::http::InputKind;

use super::*;
use crate::play::Play;
use crate::siege::{Raid, VILLAGES};

#[test]
fn a_level_is_one_village_alone_and_is_on_no_board() {
    for (level, name) in [(1, "Millbrook"), (9, "Kingsgate")] {
        let referee =
            Field::choosing(&Options { level: Some(level), ..Default::default() }, 1).referee;
        let status = &referee.sight().status;
        assert_eq!((&status.village[..], status.levels, referee.board()), (name, 1, None));
    }
    let own = Some(VILLAGES[0].to_owned());
    for (options, cause) in [
        (Options { level: Some(0), ..Default::default() }, "from 1 to 9"),
        (Options { level: Some(10), ..Default::default() }, "from 1 to 9"),
        (Options { level: Some(1), village: own.clone(), ..Default::default() }, "no other"),
        (Options { onlooker: true, village: own, ..Default::default() }, "second seat"),
        (Options { defender: Some("Ada".into()), ..Default::default() }, "siege/raid"),
    ] {
        let refusal = Referee::<Siege>::trial(&options, &[("Ada", None)], 0).err().unwrap();
        assert!(refusal.message.contains(cause), "{refusal}");
    }
}

#[test]
fn a_split_army_is_half_each_until_one_player_leaves() {
    let mut field = Field::choosing(&Options { split_army: true, ..Default::default() }, 2);
    field.referee.apply(Seat(1), Command::choose(Kind::Queen)).unwrap();
    field.order(Command::choose(Kind::King));
    let reserves = field.referee.sight().status.reserves.clone();
    assert_eq!(
        [ADA, Seat(1)].map(|seat| reserves.iter().map(|it| it.left_for(seat)).sum::<u8>()),
        [21; 2]
    );
    let barbarian = Command::spawn(Kind::Barbarian, 1);
    (0..5).for_each(|_| field.order(barbarian));
    assert_eq!(
        field.refusal(barbarian).message,
        "The barbarians that are left are your partner's."
    );
    field.referee.withdraw(Seat(1), InputKind::Resign).unwrap();
    (0..5).for_each(|_| field.order(barbarian));
    assert!(field.refusal(barbarian).message.starts_with("All 10"));
}

#[test]
fn an_onlooker_has_no_hand_in_it_and_wins_only_if_the_village_holds() {
    for (village, level, winner) in [(0, BotLevel::Hard, Seat(1)), (2, BotLevel::Easy, ADA)] {
        let options = Options {
            onlooker: true,
            village: Some(VILLAGES[village].to_owned()),
            ..Default::default()
        };
        let mut test =
            Referee::<Siege>::trial(&options, &[("Ada", None), ("Bot", Some(level))], 1).unwrap();
        assert_eq!(
            test.apply(ADA, Command::choose(Kind::King)).unwrap_err().code,
            ErrorCode::NotAllowed
        );
        while test.verdict().is_none() {
            test.step();
        }
        assert_eq!(test.verdict().unwrap().winners, [winner]);
    }
}

#[test]
fn whoever_leaves_a_raid_keeps_no_star() {
    let mut raid =
        Referee::<Raid>::trial(&Options::default(), &[("Ada", Some(BotLevel::Hard))], 1).unwrap();
    while raid.sight().status.stars == [0] {
        raid.step();
    }
    raid.withdraw(ADA, InputKind::Resign).unwrap();
    let seat = raid.outcome().unwrap().seats.remove(0);
    assert_eq!(
        (seat.result.to_string(), seat.score, &seat.details["stars"]),
        ("loss".into(), 0, &0.into())
    );
}
