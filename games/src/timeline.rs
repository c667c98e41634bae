//! What a replay's page picks out of a game's frames.

#[derive(Clone, Copy)]
pub struct Timeline {
    /// Kinds of event that are turning points. Only one that is a line of the transcript is marked.
    pub marks: &'static [(&'static str, Mark)],
    pub caption: &'static str,
    pub chart: Chart,
}

#[derive(Clone, Copy)]
pub enum Mark {
    Round,
    Kill,
    Star,
}

#[derive(Clone, Copy)]
pub enum Chart {
    /// A line for each seat, of this field of its entity.
    Seats(&'static str),
    /// One line, of a field of the status.
    Status { field: &'static str, label: &'static str },
}

impl Timeline {
    /// Each seat's health, with nothing marked.
    pub const PLAIN: Self = Self { marks: &[], caption: "Health", chart: Chart::Seats("health") };
}
