//! Keys, and the tables that bind them. One table drives input, the hint bar and help.

mod keymap;

use std::borrow::Cow;
use std::fmt;

use tiltyard_protocol::Direction;

pub use keymap::Keymap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// In a table, always lower case: Shift and Caps Lock change nothing.
    Char(char),
    Arrow(Arrow),
    Enter,
    Esc,
    Tab,
    Backspace,
    Delete,
    ClearLine,
    Home,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

impl From<char> for Key {
    fn from(character: char) -> Self {
        Self::Char(character)
    }
}

impl From<Arrow> for Key {
    fn from(arrow: Arrow) -> Self {
        Self::Arrow(arrow)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Char(' ') => "Space",
            Self::Char(character) => return character.fmt(f),
            Self::Arrow(Arrow::Up) => "↑",
            Self::Arrow(Arrow::Down) => "↓",
            Self::Arrow(Arrow::Left) => "←",
            Self::Arrow(Arrow::Right) => "→",
            Self::Enter => "Enter",
            Self::Esc => "Esc",
            Self::Tab => "Tab",
            Self::Backspace => "Backspace",
            Self::Delete => "Delete",
            Self::ClearLine => "Ctrl-U",
            Self::Home => "Home",
            Self::End => "End",
        })
    }
}

/// A row of a key table: one or more keys under one label.
#[derive(Clone, Debug)]
pub(crate) struct Binding<A> {
    pub(crate) keys: Vec<(Key, A)>,
    pub(crate) label: Cow<'static, str>,
    /// Whether the hint bar shows it. Help always does.
    pub(crate) hinted: bool,
}

impl<A> Binding<A> {
    pub(crate) fn new(key: impl Into<Key>, label: impl Into<Cow<'static, str>>, action: A) -> Self {
        Self::group([(key, action)], label)
    }

    pub(crate) fn group(
        keys: impl IntoIterator<Item = (impl Into<Key>, A)>,
        label: impl Into<Cow<'static, str>>,
    ) -> Self {
        let keys = keys.into_iter().map(|(key, action)| (key.into(), action)).collect();
        Self { keys, label: label.into(), hinted: true }
    }

    /// Keeps the row out of the hint bar, for keys that the screen itself shows.
    pub(crate) fn unhinted(self) -> Self {
        Self { hinted: false, ..self }
    }

    pub(crate) fn map<B>(self, wrap: impl Fn(A) -> B) -> Binding<B> {
        let keys = self.keys.into_iter().map(|(key, action)| (key, wrap(action))).collect();
        Binding { keys, label: self.label, hinted: self.hinted }
    }

    /// The same row, with each key in place of its action.
    pub(crate) fn without_actions(self) -> Binding<Key> {
        let keys = self.keys.into_iter().map(|(key, _)| (key, key)).collect();
        Binding { keys, label: self.label, hinted: self.hinted }
    }

    /// The keys as this player's keyboard has them: `wasd`, or `Esc/q`.
    pub(crate) fn caption(&self, keymap: &Keymap) -> String {
        let labels: Vec<_> = self.keys.iter().map(|(key, _)| keymap.label(*key)).collect();
        let all_short = labels.iter().all(|label| label.chars().count() == 1);
        labels.join(if all_short { "" } else { "/" })
    }
}

/// What the first row with this key does.
pub(crate) fn lookup<A>(table: Vec<Binding<A>>, key: Key) -> Option<A> {
    table.into_iter().flat_map(|row| row.keys).find(|(bound, _)| *bound == key).map(|(_, a)| a)
}

/// The two rows that steer: `wasd`, and the arrows beside them.
pub(crate) fn steering<A>(label: &'static str, action: impl Fn(Direction) -> A) -> [Binding<A>; 2] {
    let directions = [Direction::Up, Direction::Left, Direction::Down, Direction::Right];
    let arrows = [Arrow::Up, Arrow::Left, Arrow::Down, Arrow::Right];
    [
        Binding::group("wasd".chars().zip(directions.map(&action)), label),
        Binding::group(arrows.into_iter().zip(directions.map(&action)), label).unhinted(),
    ]
}

/// The place after this one for down or right, and otherwise the one before, going round at the ends.
pub(crate) fn next_place(place: usize, way: Direction, count: usize) -> usize {
    let count = count.max(1);
    (place + if matches!(way, Direction::Down | Direction::Right) { 1 } else { count - 1 }) % count
}
