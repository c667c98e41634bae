//! Where a hall is kept, and the URLs of services, which may hold passwords.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use clap::error::{ContextKind, ContextValue};

use super::webhook::Service;

#[derive(Clone, Debug)]
pub(crate) enum Database {
    File(PathBuf),
    Url(ServiceUrl),
}

/// It is shown without its credentials and its query.
#[derive(Clone)]
pub(crate) struct ServiceUrl(String);

impl ServiceUrl {
    pub(crate) fn in_full(&self) -> &str {
        &self.0
    }
}

impl From<String> for ServiceUrl {
    fn from(typed: String) -> Self {
        Self(typed.trim().to_owned())
    }
}

/// Only what is surely a scheme, a host, a port or a path is shown, however the URL is mistyped.
impl fmt::Display for ServiceUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = self.0.find("://").filter(|at| self.0[..*at].chars().all(char::is_alphabetic));
        let (scheme, rest) = self.0.split_at(scheme.map_or(0, |at| at + 3));
        let end = rest.find(['?', '#', '&', ';', '=', ' ']).unwrap_or(rest.len());
        let (head, tail) = rest.split_at(end);
        let place = head.rsplit('@').next().unwrap_or_default();
        let is_port =
            |text: &str| text.split('/').next().is_some_and(|it| it.parse::<u16>().is_ok());
        // With no host, `USER:PASSWORD` stands where `HOST:PORT` would.
        let mut ports = place.rsplit(']').next().unwrap_or_default().split(':').skip(1);
        let is_plain = !tail.contains('@') && ports.all(is_port);
        write!(f, "{scheme}{}", if is_plain { place } else { "…" })
    }
}

/// Clap repeats an argument that it refuses, which may be a URL in the wrong place.
pub(crate) fn hide_secrets(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidSubcommand, ContextKind::InvalidArg, ContextKind::InvalidValue]
    {
        let Some(ContextValue::String(typed)) = error.get(kind) else { continue };
        if Service::of(typed).is_some() {
            error.insert(kind, ContextValue::String("a webhook's URL".into()));
        } else if typed.contains("://") && typed.contains('@') || typed.contains("password=") {
            error.insert(kind, ContextValue::String(ServiceUrl(typed.clone()).to_string()));
        }
    }
    error
}

impl fmt::Debug for ServiceUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<OsString> for Database {
    fn from(typed: OsString) -> Self {
        // A mistyped URL, or `host=… password=…`, must not become the name of a file.
        let marks = ["://", "postgres:", "postgresql:", "password="];
        match typed.to_str().filter(|text| marks.iter().any(|mark| text.contains(mark))) {
            Some(url) => Self::Url(url.to_owned().into()),
            None => Self::File(typed.into()),
        }
    }
}

impl From<Database> for OsString {
    fn from(database: Database) -> Self {
        match database {
            Database::File(path) => path.into(),
            Database::Url(ServiceUrl(url)) => url.into(),
        }
    }
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Url(url) => url.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_shown_without_its_secrets_however_it_is_mistyped() {
        for (typed, shown) in [
            ("postgres://hall:sesame@db:5432/hall?sslmode=require", "postgres://db:5432/hall"),
            ("postgres://hall:ses@me@[::1]:5432/hall", "postgres://[::1]:5432/hall"),
            ("postgres://hall:ses/ame@db/hall", "postgres://db/hall"),
            ("postgres://db/hall?password=sesame", "postgres://db/hall"),
            ("postgres://db/hall&password=sesame", "postgres://db/hall"),
            ("postgres://db/hall?password=ses@me", "postgres://…"),
            ("postgres://hall:12?sesame@db/hall", "postgres://…"),
            ("postgres://hall:ses#ame@db/hall", "postgres://…"),
            ("postgres://hall:sesame/hall", "postgres://…"),
            ("postgres:/hall:sesame@db/hall", "db/hall"),
            ("host=db password=sesame", "host"),
            ("nats://sesame@bus", "nats://bus"),
            ("hall:sesame@one,nats://two", "…"),
        ] {
            assert_eq!(Database::from(OsString::from(typed)).to_string(), shown);
        }
    }
}
