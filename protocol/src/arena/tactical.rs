//! The arena's `tactical` mode.
