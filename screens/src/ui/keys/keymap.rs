//! Moves the default keys to where a player wants them, for other keyboard layouts.

use std::collections::BTreeMap;

use super::Key;

/// A permutation of the keys, so that no rebinding leaves an action without one.
#[derive(Clone, Debug, Default)]
pub struct Keymap {
    /// From a key in the tables to the key that the player presses for it.
    moved: BTreeMap<char, char>,
}

impl Keymap {
    /// Puts the job of `default` on `pressed`. The job that was there takes the key set free.
    pub fn rebind(&mut self, default: char, pressed: char) {
        let (displaced, freed) = (self.default_of(pressed), self.pressed_for(default));
        self.moved.insert(displaced, freed);
        self.moved.insert(default, pressed);
    }

    /// The key to look up in a table, for a key that was pressed.
    pub(crate) fn translate(&self, pressed: Key) -> Key {
        match pressed {
            Key::Char(typed) => {
                Key::Char(self.default_of(typed.to_lowercase().next().unwrap_or(typed)))
            }
            other => other,
        }
    }

    /// What to show for a key in a table.
    pub fn label(&self, key: impl Into<Key>) -> String {
        self.bound(key.into()).to_string()
    }

    /// What to press for a key in a table.
    pub(crate) fn bound(&self, key: Key) -> Key {
        match key {
            Key::Char(default) => Key::Char(self.pressed_for(default)),
            other => other,
        }
    }

    fn pressed_for(&self, default: char) -> char {
        self.moved.get(&default).copied().unwrap_or(default)
    }

    fn default_of(&self, pressed: char) -> char {
        self.moved.iter().find(|(_, to)| **to == pressed).map_or(pressed, |(default, _)| *default)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_displaced_job_takes_the_freed_key() {
        let mut keymap = Keymap::default();
        keymap.rebind('w', 'z');
        assert_eq!(keymap.translate(Key::Char('Z')), Key::Char('w'));
        assert_eq!(keymap.translate(Key::Char('w')), Key::Char('z'));
        assert_eq!((keymap.label('w'), keymap.label('z')), ("z".into(), "w".into()));
    }

    #[test]
    fn a_ring_of_rebindings_keeps_every_key() {
        let mut keymap = Keymap::default();
        for (default, pressed) in [('a', 'b'), ('b', 'c'), ('c', 'a')] {
            keymap.rebind(default, pressed);
        }
        assert_eq!(['a', 'b', 'c'].map(|key| keymap.label(key)), ["b", "c", "a"]);
    }
}
