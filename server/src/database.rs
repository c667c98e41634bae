//! Where a hall is kept, and the URLs of services, which may hold passwords.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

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

impl fmt::Display for ServiceUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (scheme, rest) = self.0.split_at(self.0.find("://").map_or(0, |at| at + 3));
        let place = rest.rsplit('@').next().and_then(|place| place.split('?').next());
        write!(f, "{scheme}{}", place.unwrap_or_default())
    }
}

impl fmt::Debug for ServiceUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<OsString> for Database {
    fn from(typed: OsString) -> Self {
        match typed.to_str().filter(|text| text.contains("://")) {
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
