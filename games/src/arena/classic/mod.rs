//! The classic duel.
