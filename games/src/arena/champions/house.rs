//! The house bots' champions, whose ghosts fill a hall that has no others.

use tiltyard_protocol::arena::Class;
use tiltyard_protocol::arena::champion::{Champion, Colours, Cue, Habits};

/// For a player who has ended no run. It has no boons.
pub fn squire() -> Champion {
    Champion { name: Some("Squire".into()), ..Champion::default() }
}

/// The easy bot's, the normal bot's and the hard bot's.
pub fn house() -> [Champion; 3] {
    let champion =
        |[name, owner, boons]: [&str; 3], class, colours, cue, odds: &[[u8; 4]]| Champion {
            name: Some(name.into()),
            owner: Some(owner.into()),
            owner_id: None,
            class,
            colours,
            boons: boons.split(' ').map(Into::into).collect(),
            coins: 0,
            habits: Some(Habits { cue, odds: odds.into(), spells: [[60; 3]; 2] }),
        };
    [
        champion(
            ["Bran the Eager", "Easy Bot", "longsword troll_heart hammering berserk"],
            Class::Fighter,
            Colours::Red,
            Cue::BiggestMove,
            &[[70, 15, 15, 0], [70, 12, 12, 6]],
        ),
        champion(
            ["Mother Nettle", "Normal Bot", "hex venom cleaver pearl robe barbs echo patience"],
            Class::Wizard,
            Colours::Green,
            Cue::FoeMove,
            &[[30, 40, 30, 0], [18, 17, 65, 0], [70, 30, 0, 0]],
        ),
        champion(
            [
                "Dame Greave",
                "Hard Bot",
                "chain bulwark iron_staff buckler shield_bash plate momentum thorns patience crescendo dancer",
            ],
            Class::Fighter,
            Colours::Black,
            Cue::OwnMoveAndResult,
            &[[30, 30, 30, 10], [15, 25, 55, 5], [20, 55, 20, 5], [34, 33, 33, 0]],
        ),
    ]
}
