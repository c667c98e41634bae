//! The siege.
