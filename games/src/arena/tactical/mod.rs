//! The tactical duel.
