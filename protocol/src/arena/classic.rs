//! The arena's `classic` mode.
