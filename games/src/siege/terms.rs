//! What a siege's options come to: which villages, in what order, and for which board.

use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::siege::listings::BOARDS;
use tiltyard_protocol::siege::{Movement, Options};

use super::village::{LATER_VILLAGES, VILLAGES, Village};
use crate::game::Refusal;

pub(super) struct Terms {
    pub(super) first: Village,
    pub(super) later: Vec<Village>,
    /// For a lone player.
    pub(super) board: Option<&'static str>,
}

impl Terms {
    pub(super) fn read(options: &Options, is_raid: bool, seats: usize) -> Result<Self, Refusal> {
        let refuse = |message: &str| Err(Refusal::new(ErrorCode::BadOptions, message));
        let Options { movement, village, level, onlooker, defender, .. } = options;
        let board = match movement {
            Movement::AvoidWalls => BOARDS[0],
            Movement::BreakWalls => BOARDS[1],
            _ => return refuse("The movement must be avoid_walls or break_walls."),
        };
        let mut built_in = VILLAGES.into_iter().chain(LATER_VILLAGES);
        let (first, later) = match (village, level) {
            _ if defender.is_some() && !is_raid => return refuse("`defender` is for siege/raid."),
            _ if *onlooker && (village.is_none() || seats != 2) => {
                return refuse(
                    "`onlooker` needs your own `village`, and a second seat to attack it.",
                );
            }
            (_, Some(_)) if is_raid || village.is_some() => {
                return refuse("`level` is a built-in village, so it goes with no other.");
            }
            (Some(own), _) => (&own[..], &[][..]),
            (_, Some(level)) => match built_in.nth(usize::from(*level).wrapping_sub(1)) {
                Some(text) => (text, &[][..]),
                None => return refuse("`level` must be from 1 to 9."),
            },
            _ => (VILLAGES[0], if is_raid { &[][..] } else { &VILLAGES[1..] }),
        };
        Ok(Self {
            first: first.parse()?,
            board: (!later.is_empty() && seats == 1).then_some(board),
            later: later.iter().map(|text| text.parse()).collect::<Result<_, _>>()?,
        })
    }
}
