//! The arena: a duel between two characters, turn by turn or in real time.

pub mod champions;
pub mod classic;
pub mod feint;
mod gear;
mod loadout;
mod rounds;
pub mod tactical;

use tiltyard_protocol::Seat;

const SEATS: [Seat; 2] = [Seat(0), Seat(1)];
