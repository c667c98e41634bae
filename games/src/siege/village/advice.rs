//! Guesses what was meant by a village file's faulty line. It decides nothing about the village.

use tiltyard_protocol::text::excerpt;

use super::legend::is_setting;

pub(super) fn advice(line: &str) -> Option<String> {
    // The cause says all about these.
    if line.is_empty() || line.contains('\x1b') {
        return None;
    }
    if let Some(setting) = as_setting(line) {
        return Some(format!("A setting takes a colon: `{}`", excerpt(&setting)));
    }
    let is_remark = |word: &str| {
        let is_marked = ["#", "//", "/*", ";", "--"].iter().any(|mark| word.starts_with(mark));
        // A row can begin with a wall, and then mostly goes on with ground.
        is_marked && !word.contains("..")
    };
    let advice = if line.split_whitespace().any(is_remark) {
        "If that is a comment, begin it with `#` and a space"
    } else if line.contains('…') {
        "An editor may have made that `…` of three dots"
    } else if line.contains(':') {
        return line.contains("..").then(|| "A row of the map cannot hold a colon".to_owned());
    } else if line.contains(char::is_whitespace) || !line.contains(['.', '#']) {
        "A line with no colon is a row of the map, where ground is `.`; a comment begins with `#` and a space"
    } else {
        return None;
    };
    Some(advice.to_owned())
}

/// The setting that a line such as `cannon = 1` or `town hall 2` would be with a colon.
fn as_setting(line: &str) -> Option<String> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, '=' | ';' | ',' | '：');
    // A key has two words at most, so its end is among the first few gaps.
    let mut splits = line.match_indices(is_gap).take(4).map(|(at, _)| line.split_at(at));
    splits.find_map(|(key, value)| {
        let (key, value) = (key.trim(), value.trim_start_matches(is_gap));
        (!line.contains(':') && is_setting(key, value)).then(|| format!("{key}: {value}"))
    })
}
