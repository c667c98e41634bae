//! A request's query, whose parameters are each refused by name if they are wrong.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use jiff::civil::Date;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, Name, text};

use super::{Failure, time};
use crate::day;
use crate::store::Search;

/// What pages take besides a search's filters.
const PAGES_OWN: [&str; 6] = ["limit", "date", "name", "tick", "verify", "versus"];

/// The query string. Each parameter is taken out as it is read, and `finish` refuses the rest.
pub(super) struct Params {
    given: BTreeMap<String, String>,
    known: Vec<&'static str>,
}

fn bad(name: &str, problem: &str) -> Error {
    Error::new(
        ErrorCode::BadParameter,
        format!("The parameter `{}` {problem}.", text::excerpt(name)),
    )
}

impl Params {
    pub(super) fn parse(query: &str) -> Result<Self, Error> {
        Self::parse_only(query, |_| true)
    }

    /// For a page, since other sites add parameters of their own to any link. One that is a letter
    /// away from a filter is kept, and so refused: it would look as if it had been applied.
    fn parse_for_page(query: &str) -> Result<Self, Error> {
        let mut filters = Self { given: BTreeMap::new(), known: PAGES_OWN.into() };
        filters.search()?;
        Self::parse_only(query, |name| {
            let is_near = |filter: &&str| strsim::osa_distance(&name.to_lowercase(), filter) <= 1;
            filters.known.contains(&name) || filters.known[PAGES_OWN.len()..].iter().any(is_near)
        })
    }

    fn parse_only(query: &str, is_meant: impl Fn(&str) -> bool) -> Result<Self, Error> {
        let mut given = BTreeMap::new();
        for (name, value) in
            form_urlencoded::parse(query.as_bytes()).filter(|(name, _)| is_meant(name))
        {
            if name.contains(char::REPLACEMENT_CHARACTER)
                || value.contains(char::REPLACEMENT_CHARACTER)
            {
                return Err(bad(&name, "is not UTF-8, in which é is %C3%A9 and not %E9"));
            }
            if given.insert(name.to_string(), value.trim().to_owned()).is_some() {
                return Err(bad(&name, "is given twice"));
            }
        }
        Ok(Self { given, known: Vec::new() })
    }

    fn take<T>(
        &mut self,
        name: &'static str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let Some(value) = self.value(name) else { return Ok(None) };
        let wrong = || bad(name, &format!("must be {expected}, not \"{}\"", text::excerpt(&value)));
        parse(&value).map(Some).ok_or_else(wrong)
    }

    /// A form sends its blank fields too, so an empty value counts as none.
    pub(super) fn value(&mut self, name: &'static str) -> Option<String> {
        self.known.push(name);
        self.given.remove(name).filter(|value| !value.is_empty())
    }

    fn text(&mut self, name: &'static str, normalise: fn(&str) -> String) -> Option<String> {
        self.value(name).map(|value| normalise(&value))
    }

    /// What was given and is not blank, as it was typed.
    pub(super) fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        let given = self.given.iter().filter(|(_, value)| !value.is_empty());
        given.map(|(name, value)| (&name[..], &value[..]))
    }

    pub(super) fn word(&mut self, name: &'static str) -> Option<String> {
        self.text(name, str::to_lowercase)
    }

    pub(super) fn number(
        &mut self,
        name: &'static str,
        range: RangeInclusive<u32>,
    ) -> Result<Option<u32>, Error> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.take(name, &expected, |value| {
            value.parse().ok().filter(|number| range.contains(number))
        })
    }

    pub(super) fn required(name: &str) -> Error {
        bad(name, "is missing")
    }

    /// In microseconds, rounded up, which is exact for both an inclusive start and an exclusive end.
    fn time(&mut self, name: &'static str) -> Result<Option<i64>, Error> {
        let expected = "a date such as 2026-03-01, or a time such as 2026-03-01T18:30:00+01:00";
        let time = self.take(name, expected, time::parse)?;
        Ok(time.map(|time| time.as_microsecond() + i64::from(time.subsec_nanosecond() % 1000 > 0)))
    }

    pub(super) fn search(&mut self) -> Result<Search, Error> {
        let shared = self.stats()?;
        Ok(Search {
            opponent: self.text("opponent", Name::key_of),
            winner: self.text("winner", Name::key_of),
            character: self.word("character"),
            origin: self.word("origin"),
            played: self.flag("played")?,
            tournament: self.take("tournament", "a tournament's id", |id| id.parse().ok())?,
            until: shared.until.into_iter().chain(self.cursor()?).min(),
            ..shared
        })
    }

    /// The filters that statistics take too.
    pub(super) fn stats(&mut self) -> Result<Search, Error> {
        Ok(Search {
            player: self.text("player", Name::key_of),
            game: self.word("game"),
            mode: self.word("mode"),
            rated: self.flag("rated")?,
            bots: self.flag("bots")?,
            since: self.time("since")?,
            until: self.time("until")?,
            ..Search::default()
        })
    }

    pub(super) fn date(&mut self, name: &'static str) -> Result<Option<Date>, Error> {
        self.take(name, "a date such as 2026-03-01", |value| time::parse(value).map(day::of))
    }

    pub(super) fn cursor(&mut self) -> Result<Option<i64>, Error> {
        self.take("cursor", "a `next_cursor` from this server", read_cursor)
    }

    pub(super) fn flag(&mut self, name: &'static str) -> Result<Option<bool>, Error> {
        self.take(name, "true or false", |value| value.to_lowercase().parse().ok())
    }

    pub(super) fn finish(mut self) -> Result<(), Error> {
        let Some((name, _)) = self.given.pop_first() else { return Ok(()) };
        self.known.sort_unstable();
        let known = if self.known.is_empty() { "none".to_owned() } else { self.known.join(", ") };
        Err(bad(&name, &format!("is unknown. This route takes {known}")))
    }
}

/// A page goes on before the time of the last row shown.
pub(super) fn cursor(ended_at: i64) -> String {
    format!("c{ended_at:016x}")
}

fn read_cursor(text: &str) -> Option<i64> {
    let ended_at = u64::from_str_radix(text.strip_prefix('c')?, 16).ok()?.cast_signed();
    (cursor(ended_at) == text).then_some(ended_at)
}

/// The whole way from a query string to a search, for the fuzzer.
pub fn check_search(query: &str) -> Result<(), Error> {
    let mut params = Params::parse(query)?;
    params.search()?;
    params.finish()
}

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let (query, is_api) =
            (parts.uri.query().unwrap_or_default(), parts.uri.path().starts_with("/api/"));
        Ok(if is_api { Self::parse(query) } else { Self::parse_for_page(query) }?)
    }
}

/// For a route that takes no parameters.
pub(super) struct NoParams;

impl<S: Sync> FromRequestParts<S> for NoParams {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        Ok(Params::from_request_parts(parts, state).await?.finish().map(|()| Self)?)
    }
}
