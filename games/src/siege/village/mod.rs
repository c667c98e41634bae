//! Villages, and the text files that describe them: settings, comments and a drawn map.

mod advice;
mod legend;
mod map;
mod publishing;

use std::str::FromStr;

use tiltyard_protocol::{Cell, ErrorCode};

use self::advice::advice;
use self::legend::Legend;
use self::map::Map;
pub use self::publishing::{BUDGET, designs};
use super::figures::BuildingType;
use super::footprint::Footprint;
use crate::game::Refusal;
use crate::grid::Grid;

/// The campaign's files, in order.
pub const VILLAGES: [&str; 3] = [
    include_str!("millbrook.village"),
    include_str!("twinford.village"),
    include_str!("cinderhold.village"),
];

/// Villages 4 to 9, which are played one at a time.
pub(super) const LATER_VILLAGES: [&str; 6] = [
    include_str!("spire.village"),
    include_str!("gunwharf.village"),
    include_str!("powderkeg.village"),
    include_str!("scatterby.village"),
    include_str!("switchback.village"),
    include_str!("kingsgate.village"),
];

/// Those that the easy, normal and hard bots have published.
pub const HOUSE_VILLAGES: [&str; 3] = [VILLAGES[0], LATER_VILLAGES[0], LATER_VILLAGES[5]];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Village {
    pub(super) name: String,
    /// As the view has it.
    pub(super) terrain: Grid<char>,
    /// In reading order.
    pub(super) plots: Vec<Plot>,
    pub(super) spawn_points: [Cell; 3],
    pub(super) hero_start: Cell,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Plot {
    pub(super) figures: &'static BuildingType,
    pub(super) footprint: Footprint,
    /// `None` leaves it to the dice.
    pub(super) level: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Village line {line}: {cause}.")]
pub struct BadVillage {
    /// From 1, counting blank lines and comments as an editor does.
    pub line: usize,
    pub cause: String,
    /// What the line's writer may have meant, if it was not read as that.
    pub advice: Option<String>,
}

impl BadVillage {
    fn new(line: usize, cause: String) -> Self {
        Self { line, cause, advice: None }
    }
}

impl From<BadVillage> for Refusal {
    fn from(error: BadVillage) -> Self {
        let advice = error.advice.as_ref().map(|advice| format!(" {advice}.")).unwrap_or_default();
        Self::new(ErrorCode::BadOptions, format!("{error}{advice}"))
    }
}

impl FromStr for Village {
    type Err = BadVillage;

    fn from_str(text: &str) -> Result<Self, BadVillage> {
        let (mut legend, mut map) = (Legend::default(), Map::default());
        let lines = lines(text);
        let advised = |error: BadVillage| BadVillage {
            advice: lines.get(error.line - 1).and_then(|line| advice(line.trim())),
            ..error
        };
        for (line, content) in (1..).zip(&lines) {
            let read = match content.split_once(':') {
                _ if content.contains('\x1b') => {
                    Err("it has colour codes; save it as plain text".into())
                }
                Some((key, _)) if is_commented_out(key) => Ok(()),
                Some((key, value)) => legend.set(key.trim(), value.trim()),
                None if content.trim().is_empty() => Ok(()),
                None => {
                    map.add_row(line, content);
                    Ok(())
                }
            };
            read.map_err(|cause| advised(BadVillage::new(line, cause)))?;
        }
        map.survey(&map.rectangle(&legend).map_err(advised)?, &legend)
    }
}

/// The same village with no name and no comments. Each line stays where it was.
pub(super) fn without_words(text: &str) -> String {
    let mut lines = lines(text);
    let has_words = |key: &str| is_commented_out(key) || legend::is_name(key.trim());
    for line in &mut lines {
        if line.split_once(':').is_some_and(|(key, _)| has_words(key)) {
            line.clear();
        }
    }
    lines.join("\n")
}

/// A file's lines, whatever ends them, without their comments.
fn lines(text: &str) -> Vec<String> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    text.split(['\n', '\r']).map(|line| without_comment(line).to_owned()).collect()
}

/// No row of a map has a colon, so what stands before one is a setting's key.
fn is_commented_out(key: &str) -> bool {
    key.trim().len() > 1 && key.trim().starts_with('#')
}

/// A comment begins at a `#` that stands alone, which a wall in a row never does.
fn without_comment(line: &str) -> &str {
    let is_gap = |neighbour: Option<char>| neighbour.is_none_or(char::is_whitespace);
    let comment = line.match_indices('#').find(|&(at, _)| {
        is_gap(line[..at].chars().next_back()) && is_gap(line[at + 1..].chars().next())
    });
    comment.map_or(line, |(at, _)| &line[..at])
}
