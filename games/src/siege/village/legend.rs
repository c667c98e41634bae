//! A village file's settings: its name, and the building and level that each glyph stands for.

use std::collections::{BTreeMap, BTreeSet};

use tiltyard_protocol::text::{excerpt, printable};

use crate::siege::figures::{BUILDINGS, BuildingType, LEVELS};

pub(super) const GROUND: char = '.';
/// The spawn points, and the hero's start.
pub(super) const MARKS: [char; 4] = ['1', '2', '3', '@'];

const NAME_LENGTH: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Design {
    pub(super) figures: &'static BuildingType,
    pub(super) level: Option<u8>,
}

pub(super) struct Legend {
    pub(super) name: String,
    /// By glyph, in upper case.
    designs: BTreeMap<char, Design>,
    keys_seen: BTreeSet<String>,
}

impl Default for Legend {
    fn default() -> Self {
        let rolled =
            BUILDINGS.iter().map(|figures| (figures.glyph, Design { figures, level: None }));
        Self { name: "Nameless".to_owned(), designs: rolled.collect(), keys_seen: BTreeSet::new() }
    }
}

impl Legend {
    pub(super) fn design(&self, glyph: char) -> Option<Design> {
        self.designs.get(&glyph).copied()
    }

    pub(super) fn glyphs(&self) -> impl Iterator<Item = char> {
        self.designs.keys().copied()
    }

    /// Takes a `key: value` line, or says what is wrong with it.
    pub(super) fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let glyph = key.parse::<char>().ok().map(|glyph| glyph.to_ascii_uppercase());
        if !self.keys_seen.insert(glyph.map_or_else(|| folded(key), String::from)) {
            return Err(format!("`{}` is set twice", excerpt(key)));
        }
        if let Some(glyph) = glyph {
            self.define(glyph, value)
        } else if let Some(figures) = building(key) {
            self.designs.insert(figures.glyph, Design { figures, level: Some(level(value)?) });
            Ok(())
        } else if is_name(key) {
            self.name = printable(value).trim().to_owned();
            match self.name.chars().count() {
                1..=NAME_LENGTH => Ok(()),
                _ => Err(format!("a name has 1 to {NAME_LENGTH} characters")),
            }
        } else {
            Err(format!("unknown key `{}`; use name, a building or one glyph", excerpt(key)))
        }
    }

    /// A new glyph, from a value such as `wall 4`.
    fn define(&mut self, glyph: char, value: &str) -> Result<(), String> {
        if glyph == GROUND || MARKS.contains(&glyph) || self.designs.contains_key(&glyph) {
            return Err(format!("the glyph `{glyph}` has a meaning already; pick another"));
        }
        if !glyph.is_ascii_graphic() {
            return Err("a glyph must be an ASCII letter, digit or sign".to_owned());
        }
        let (name, number) = value.rsplit_once(char::is_whitespace).unwrap_or((value, ""));
        let figures = building(name).ok_or_else(|| {
            format!("`{}` is not a building and its level, such as `wall 4`", excerpt(value))
        })?;
        self.designs.insert(glyph, Design { figures, level: Some(level(number)?) });
        Ok(())
    }
}

/// Whether a line with a colon between these two would be a setting.
pub(super) fn is_setting(key: &str, value: &str) -> bool {
    Legend::default().set(key, value).is_ok()
}

fn building(name: &str) -> Option<&'static BuildingType> {
    BUILDINGS.iter().find(|figures| folded(figures.name) == folded(name))
}

fn level(text: &str) -> Result<u8, String> {
    text.parse().ok().filter(|level| LEVELS.contains(level)).ok_or_else(|| {
        format!("a level is {} to {}, not `{}`", LEVELS.start(), LEVELS.end(), excerpt(text))
    })
}

/// Makes `Town Hall`, `town_hall` and `TOWN-HALL` the same.
fn folded(key: &str) -> String {
    key.replace(|c: char| c.is_whitespace() || c == '_' || c == '-', "").to_ascii_lowercase()
}

pub(super) fn is_name(key: &str) -> bool {
    folded(key) == "name"
}
