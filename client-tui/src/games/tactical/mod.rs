//! The tactical screen.
