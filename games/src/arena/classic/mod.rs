//! The classic duel: both sides prepare in the open, then take turns until one falls.

mod action;
mod armory;
mod bot;
mod character;
mod duel;
mod exchange;
#[cfg(test)]
mod tests;

pub use duel::Classic;
