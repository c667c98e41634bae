//! A request's query, whose parameters are each refused by name if they are wrong.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use jiff::civil::Date;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, Player, text};

use super::failure::Failure;
use super::time;
use crate::accounts::players;
use crate::base::day;
use crate::services::Services;

/// What pages take besides a search's filters. They pass over any other, since other sites add
/// parameters of their own to any link.
pub(crate) const PAGES_OWN: [&str; 6] = ["limit", "date", "name", "tick", "verify", "versus"];

/// The query string. Each parameter is taken out as it is read, and `finish` refuses the rest.
pub(crate) struct Params {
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
    pub(crate) fn parse(query: &str) -> Result<Self, Error> {
        Self::parse_only(query, |_| true)
    }

    pub(crate) fn parse_only(query: &str, is_meant: impl Fn(&str) -> bool) -> Result<Self, Error> {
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

    pub(crate) fn take<T>(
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
    pub(crate) fn value(&mut self, name: &'static str) -> Option<String> {
        self.known.push(name);
        self.given.remove(name).filter(|value| !value.is_empty())
    }

    /// What was given and is not blank, as it was typed.
    pub(crate) fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        let given = self.given.iter().filter(|(_, value)| !value.is_empty());
        given.map(|(name, value)| (&name[..], &value[..]))
    }

    pub(crate) fn number(
        &mut self,
        name: &'static str,
        range: RangeInclusive<u32>,
    ) -> Result<Option<u32>, Error> {
        let expected = format!("a whole number from {} to {}", range.start(), range.end());
        self.take(name, &expected, |value| {
            value.parse().ok().filter(|number| range.contains(number))
        })
    }

    pub(crate) fn required(name: &str) -> Error {
        bad(name, "is missing")
    }

    /// In microseconds, rounded up, which is exact for both an inclusive start and an exclusive end.
    pub(crate) fn time(&mut self, name: &'static str) -> Result<Option<i64>, Error> {
        let expected = "a date such as 2026-03-01, today or yesterday, or a time such as 2026-03-01T18:30:00+01:00";
        let time = self.take(name, expected, time::parse)?;
        Ok(time.map(|time| time.as_microsecond() + i64::from(time.subsec_nanosecond() % 1000 > 0)))
    }

    pub(crate) fn date(&mut self, name: &'static str) -> Result<Option<Date>, Error> {
        self.take(name, "a date such as 2026-03-01", |value| time::parse(value).map(day::of))
    }

    pub(crate) fn cursor(&mut self) -> Result<Option<i64>, Error> {
        self.take("cursor", "a `next_cursor` from this server", read_cursor)
    }

    pub(crate) fn flag(&mut self, name: &'static str) -> Result<Option<bool>, Error> {
        self.take(name, "true or false", |value| value.to_lowercase().parse().ok())
    }

    pub(crate) fn finish(mut self) -> Result<(), Error> {
        let Some((name, _)) = self.given.pop_first() else { return Ok(()) };
        self.known.sort_unstable();
        let known = if self.known.is_empty() { "none".to_owned() } else { self.known.join(", ") };
        Err(bad(&name, &format!("is unknown. This route takes {known}")))
    }
}

/// A page goes on before the time of the last row shown.
pub(crate) fn cursor(ended_at: i64) -> String {
    format!("c{ended_at:016x}")
}

fn read_cursor(text: &str) -> Option<i64> {
    let ended_at = u64::from_str_radix(text.strip_prefix('c')?, 16).ok()?.cast_signed();
    (cursor(ended_at) == text).then_some(ended_at)
}

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let (query, is_api) =
            (parts.uri.query().unwrap_or_default(), parts.uri.path().starts_with("/api/"));
        Ok(if is_api {
            Self::parse(query)
        } else {
            Self::parse_only(query, |name| PAGES_OWN.contains(&name))
        }?)
    }
}

/// For a route that takes no parameters.
pub(crate) struct NoParams;

impl<S: Sync> FromRequestParts<S> for NoParams {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        Ok(Params::from_request_parts(parts, state).await?.finish().map(|()| Self)?)
    }
}

const LISTED: u32 = 100;

const MOST_LISTED: u32 = 1000;

pub(crate) fn limit(mut params: Params) -> Result<u32, Error> {
    let limit = params.number("limit", 1..=MOST_LISTED)?.unwrap_or(LISTED);
    params.finish().map(|()| limit)
}

/// The player whose own entry is wanted.
pub(crate) async fn asked_about(
    services: &Services,
    params: &mut Params,
) -> Result<Option<Player>, Failure> {
    let Some(name) = params.value("player") else { return Ok(None) };
    Ok(Some(players::require(&services.store, &name).await?.player))
}
