//! What nearly everything that draws needs.

pub(crate) use ratatui_core::buffer::Buffer;
pub(crate) use ratatui_core::layout::{Constraint, Layout, Margin, Rect};
pub(crate) use ratatui_core::style::Style;
pub(crate) use ratatui_core::text::{Line, Span};

pub(crate) use super::{Look, Target, paint, palette};
