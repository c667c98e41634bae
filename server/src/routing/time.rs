//! Dates and times as people type them into a URL.

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use crate::base::day;

/// A date alone is its midnight, and a time with no offset is in UTC.
pub(crate) fn parse(typed: &str) -> Option<Timestamp> {
    let typed = typed.trim().to_ascii_uppercase();
    match &typed[..] {
        "TODAY" => return Some(day::start(day::today())),
        "YESTERDAY" => return day::today().yesterday().ok().map(day::start),
        _ => {}
    }
    // The hyphens are required: 20261225 could as well be a count of seconds.
    let (date, rest) =
        typed.split_at_checked(10).filter(|(date, _)| date.matches('-').count() == 2)?;
    let time = rest.strip_prefix(['T', ' ']).map_or(rest, str::trim_start);
    if rest.is_empty() {
        return moment(date);
    } else if time == rest {
        return None;
    }
    // In a query string, an unescaped `+` arrives as a space.
    let time = match time.split_once(' ').map(|(clock, zone)| (clock, zone.trim_start())) {
        Some((clock, "UTC" | "Z")) => format!("{clock}Z"),
        Some((clock, zone)) if zone.starts_with(['+', '-']) => format!("{clock}{zone}"),
        Some((clock, zone)) => format!("{clock}+{zone}"),
        None => time.to_owned(),
    };
    moment(&format!("{date}T{time}"))
}

fn moment(text: &str) -> Option<Timestamp> {
    let pieces = Pieces::parse(text).ok().filter(|_| !text.contains('['))?;
    let time = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    // 9999-12-31 is a common way to say "for ever", and lies just past the last timestamp.
    Some(
        pieces
            .to_numeric_offset()
            .unwrap_or(Offset::UTC)
            .to_timestamp(time)
            .unwrap_or(Timestamp::MAX),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_moment_in_many_spellings() {
        for typed in [
            "2026-03-01",
            " 2026-03-01 ",
            "2026-03-01T00:00:00Z",
            "2026-03-01t00:00:00.000z",
            "2026-03-01 00:00",
            "2026-03-01 00:00:00 UTC",
            "2026-03-01T02:00:00+02:00",
            "2026-03-01T02:00:00 02:00",
            "2026-03-01 05:30 0530",
            "2026-03-01 02:00:00  0200",
            "2026-02-28 19:00:00 -0500",
            "2026-02-28T19:00-05",
        ] {
            assert_eq!(parse(typed), "2026-03-01T00:00:00Z".parse().ok(), "{typed}");
        }
    }

    #[test]
    fn the_last_date_of_all_is_a_date() {
        assert_eq!(parse("9999-12-31"), Some(Timestamp::MAX));
    }

    #[test]
    fn what_is_no_date_or_might_be_two_is_refused() {
        for typed in [
            "1772323200",
            "20260301",
            "2026",
            "01/03/2026",
            "01-03-2026",
            "2026-02-30",
            "2026-03-0100",
            "2026-03-0é",
        ] {
            assert_eq!(parse(typed), None, "{typed}");
        }
    }
}
