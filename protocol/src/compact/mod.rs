//! The compact encoding: a frame as edits to the JSON that its viewer has already.
//!
//! It knows no game. A [`Decoder`] gives back the very text that a JSON client is sent.

mod decoder;
mod encoder;
mod held;
#[cfg(test)]
mod tests;
mod text;

pub use decoder::{BadMessage, Decoder};
pub use encoder::{Encoder, Words, write_ack};

/// A number's low bits say what it is about, and the rest give a figure.
const MESSAGE_BITS: u32 = 2;
const FRAME: u64 = 0;
const ACK: u64 = 1;
const WHOLE: u64 = 2;

const VALUE_BITS: u32 = 3;
const INTEGER: u64 = 0;
const ADD: u64 = 1;
const WORD: u64 = 2;
const STRING: u64 = 3;
const JSON: u64 = 4;
const ARRAY: u64 = 5;
const OBJECT: u64 = 6;
const EDITS: u64 = 7;

const EDIT_BITS: u32 = 2;
const CHANGE: u64 = 0;
const DROP: u64 = 1;
const INSERT: u64 = 2;
