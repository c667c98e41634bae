//! The maze screen.
