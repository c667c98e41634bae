//! The classic screen.
