//! Days in UTC, and how long the daily game's stay open.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

/// In microseconds, as the database keeps time.
pub(crate) const DAY: i64 = 86_400_000_000;
/// How long after midnight a run that is under way still counts. Its day stays secret till then.
const GRACE: SignedDuration = SignedDuration::from_mins(30);

pub(crate) fn of(time: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(time).date()
}

pub(crate) fn today() -> Date {
    of(Timestamp::now())
}

/// The earliest day whose runs still count at this time.
pub(crate) fn oldest_open(time: Timestamp) -> Date {
    of(time.saturating_sub(GRACE).unwrap_or(time))
}

pub(crate) fn is_open(day: Date) -> bool {
    day >= oldest_open(Timestamp::now())
}

pub(crate) fn start(day: Date) -> Timestamp {
    TimeZone::UTC.to_timestamp(day.into()).unwrap_or_default()
}

/// When the last of the day's runs that count may end.
pub(crate) fn close(day: Date) -> Timestamp {
    start(day).saturating_add(SignedDuration::from_hours(24) + GRACE).unwrap_or(Timestamp::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_closes_half_an_hour_after_its_midnight() {
        let open_at = |time: &str| oldest_open(time.parse().unwrap()).to_string();
        assert_eq!(open_at("2027-01-01T00:29:59Z"), "2026-12-31");
        assert_eq!(open_at("2027-01-01T01:30:00+01:00"), "2027-01-01");
    }
}
