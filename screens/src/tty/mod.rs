//! What any terminal needs, at this machine or over a network: its bytes read as keys, and a
//! drawn buffer as the cells to write.

pub mod ansi;
mod changes;
mod display;
mod key_event;
mod keyboard;
#[cfg(test)]
mod tests;

pub use display::Display;
pub use keyboard::Keyboard;
