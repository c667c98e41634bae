//! The core, driven by events alone.
