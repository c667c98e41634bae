//! What nearly everything that draws needs.

pub(crate) use ratatui::buffer::Buffer;
pub(crate) use ratatui::layout::{Constraint, Layout, Margin, Rect};
pub(crate) use ratatui::style::Style;
pub(crate) use ratatui::text::{Line, Span};

pub(crate) use super::{Look, Target, paint, palette};
