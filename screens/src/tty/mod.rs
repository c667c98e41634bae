//! What any terminal needs, at this machine or over a network: its bytes read as keys, and a
//! drawn buffer as the cells to write.

mod changes;
mod key_event;
mod keyboard;
#[cfg(test)]
mod tests;

pub use changes::changes;
pub use keyboard::Keyboard;
