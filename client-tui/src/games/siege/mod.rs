//! The siege screen.
