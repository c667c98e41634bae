//! A start by the clock, as people say it, and the starts that follow when it repeats.

use std::sync::LazyLock;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};
use jiff::{Timestamp, ToSpan};
use tiltyard_protocol::text::excerpt;
use tiltyard_protocol::tournament::Repeat;

/// The bytes in a start that is given in words.
const LONGEST: usize = 64;

/// The program's own, so that every node and every system agrees.
static ZONES: LazyLock<TimeZoneDatabase> = LazyLock::new(TimeZoneDatabase::bundled);

#[derive(Clone)]
pub(crate) struct Start {
    pub(crate) at: Timestamp,
    pub(crate) zone: TimeZone,
    /// What was meant. It is not `at`'s time on the day that summer time skips it.
    pub(crate) clock: DateTime,
}

/// Takes a city alone too. It refuses names such as `EST`, which know no summer time.
pub(super) fn zone(typed: &str) -> Result<TimeZone, String> {
    let name = typed.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase();
    let is_whole = name.contains('/') || ["utc", "gmt"].contains(&name.as_str());
    let city = format!("/{name}");
    let mut cities = ZONES.available().filter(|it| it.as_str().to_lowercase().ends_with(&city));
    let whole = if is_whole { Some(name) } else { cities.next().map(|it| it.to_string()) };
    whole.and_then(|name| ZONES.get(&name).ok()).filter(|it| !it.is_unknown()).ok_or_else(|| {
        format!("\"{}\" is no time zone. Give one such as Europe/Berlin.", excerpt(typed))
    })
}

impl Start {
    pub(super) fn at(at: Timestamp, zone: TimeZone) -> Self {
        Self { at, clock: zone.to_datetime(at), zone }
    }

    /// A time that is skipped is an hour later, and one that comes twice is the first.
    fn by_clock(clock: DateTime, zone: &TimeZone) -> Option<Self> {
        Some(Self { at: zone.to_timestamp(clock).ok()?, zone: zone.clone(), clock })
    }

    /// `zone` is needed unless the text has an offset, and then for a start that repeats.
    pub(super) fn parse(
        typed: &str,
        zone: Option<TimeZone>,
        repeats: bool,
        now: Timestamp,
    ) -> Result<Self, String> {
        let no_zone = || "Name the time zone too, such as Europe/Berlin.".to_owned();
        let pieces = Pieces::parse(typed.trim()).ok().filter(|_| !typed.contains('['));
        let exact = pieces.and_then(|it| Some((it.date().to_datetime(it.time()?), it)));
        let start = match exact.map(|(clock, it)| (clock, it.to_numeric_offset())) {
            Some((_, Some(offset))) if repeats && zone.is_none() && offset != Offset::UTC => {
                return Err(no_zone());
            }
            Some((clock, Some(offset))) => {
                let zone = zone.unwrap_or(TimeZone::UTC);
                offset.to_timestamp(clock).ok().map(|at| Self::at(at, zone))
            }
            Some((clock, None)) => Self::by_clock(clock, &zone.ok_or_else(no_zone)?),
            None => Self::spoken(typed, &zone.ok_or_else(no_zone)?, now),
        };
        start.ok_or_else(|| {
            let typed = excerpt(typed);
            format!("\"{typed}\" is no time. Give one such as Friday 17:00, or 2027-03-26 17:00.")
        })
    }

    /// A time, and perhaps a day. With a weekday or no day, it is the next such time.
    fn spoken(typed: &str, zone: &TimeZone, now: Timestamp) -> Option<Self> {
        let typed = Some(typed.trim()).filter(|it| it.len() <= LONGEST)?;
        let (typed, today) = (typed.to_lowercase(), zone.to_datetime(now).date());
        let words = typed.split(|it: char| it.is_whitespace() || it == ',');
        let words = words.filter(|word| !["", "at", "on"].contains(word));
        let (days, time): (Vec<_>, Vec<_>) = words.partition(|word| day(word, today).is_some());
        let time = ["%H:%M", "%H.%M", "%I%P", "%I:%M%P", "%I.%M%P"]
            .into_iter()
            .find_map(|form| Time::strptime(form, time.concat()).ok())?;
        let (date, repeat) = match days[..] {
            [] => (today, Some(Repeat::Daily)),
            [word] => day(word, today)?,
            _ => return None,
        };
        let start = Self::by_clock(date.to_datetime(time), zone)?;
        repeat.map_or(Some(start.clone()), |it| start.every(it).find(|it| it.at > now))
    }

    /// This start, and then each that follows it at the same time by the clock.
    pub(super) fn every(self, repeat: Repeat) -> impl Iterator<Item = Self> {
        let period = if repeat == Repeat::Daily { 1.day() } else { 7.days() };
        let next = move |it: &Self| Self::by_clock(it.clock.checked_add(period).ok()?, &it.zone);
        std::iter::successors(Some(self), next)
    }

    pub(crate) fn words(&self) -> String {
        let zone = self.zone.iana_name().unwrap_or_default().replace('_', " ");
        format!("{} {zone}", self.zone.to_datetime(self.at).strftime("%A %-d %B, %H:%M"))
    }
}

/// The day that a word names, and how often the word fits again.
fn day(word: &str, today: Date) -> Option<(Date, Option<Repeat>)> {
    let is_named = |date: &Date| date.strftime("%A").to_string().to_lowercase().starts_with(word);
    let weekday = today.series(1.day()).take(7).find(is_named).filter(|_| word.len() >= 3);
    match word {
        "today" | "tonight" => Some((today, None)),
        "tomorrow" => Some((today.tomorrow().ok()?, None)),
        _ if word.contains('-') => Some((Date::strptime("%F", word).ok()?, None)),
        _ => Some((weekday?, Some(Repeat::Weekly))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A Wednesday, at noon in Berlin.
    const NOW: &str = "2027-03-24T11:00:00Z";

    fn start(typed: &str, place: Option<&str>) -> Result<Start, String> {
        Start::parse(typed, place.map(zone).transpose()?, true, NOW.parse().unwrap())
    }

    fn starts(typed: &str, place: &str, repeat: Repeat) -> Vec<String> {
        let all = start(typed, Some(place)).unwrap().every(repeat);
        all.take(3).map(|it| it.at.strftime("%m-%d %H:%M").to_string()).collect()
    }

    #[test]
    fn one_start_in_many_spellings() {
        for typed in [
            "Friday 17:00",
            " friday at 17:00 ",
            "Fri, 17.00",
            "5pm on FRIDAY",
            "fri 5:00 PM",
            "Friday\u{a0}17:00",
            "2027-03-26 17:00",
            "2027-03-26T17:00:00",
            "2027-03-26 at 5pm",
            "2027-03-26T16:00:00Z",
            "2027-03-26T11:00-05:00",
        ] {
            for place in ["Europe/Berlin", " europe/berlin", "Berlin"] {
                let start = start(typed, Some(place)).unwrap();
                assert_eq!(start.at.to_string(), "2027-03-26T16:00:00Z", "{typed}");
                assert_eq!(start.words(), "Friday 26 March, 17:00 Europe/Berlin");
            }
        }
    }

    #[test]
    fn a_time_that_has_passed_today_is_the_next_such() {
        let date = |typed| start(typed, Some("Berlin")).unwrap().clock.date().to_string();
        assert_eq!(["12:01", "9:00"].map(date), ["2027-03-24", "2027-03-25"]);
        assert_eq!(["Wed 12:01", "Wed 12:00"].map(date), ["2027-03-24", "2027-03-31"]);
        assert_eq!(["today 9:00", "tomorrow 13:00"].map(date), ["2027-03-24", "2027-03-25"]);
    }

    #[test]
    fn what_is_no_time_or_might_be_two_is_refused() {
        for typed in ["", "Friday", "Friday 5", "next Friday 17:00", "03/04/2027 17:00", "25:00"] {
            assert!(start(typed, Some("UTC")).is_err_and(|it| it.contains("no time.")), "{typed}");
        }
        for typed in ["Friday 17:00", "2027-03-26 17:00", "2027-03-26T17:00+01:00"] {
            assert!(start(typed, None).is_err_and(|it| it.contains("Name the time zone")));
        }
        for place in ["", "EST", "CET", "UTC+1", "Europe", "../../etc/passwd", "Etc/Unknown"] {
            assert!(zone(place).is_err(), "{place}");
        }
        assert_eq!(zone("new york").unwrap().iana_name(), Some("America/New_York"));
        assert!(zone("Asia/Calcutta").is_ok());
    }

    #[test]
    fn a_repeat_keeps_its_clock_time_across_summer_time() {
        let weekly = starts("Friday 17:00", "Berlin", Repeat::Weekly);
        assert_eq!(weekly, ["03-26 16:00", "04-02 15:00", "04-09 15:00"]);
        let skipped = starts("2027-03-27 02:30", "Berlin", Repeat::Daily);
        assert_eq!(skipped, ["03-27 01:30", "03-28 01:30", "03-29 00:30"]);
        let twice = starts("2027-11-06 01:30", "New York", Repeat::Daily);
        assert_eq!(twice, ["11-06 05:30", "11-07 05:30", "11-08 06:30"]);
    }
}
