//! Reads a PostgreSQL URL and the `PG*` variables as `psql` does. Left to itself, sqlx passes over
//! what it does not know, and so connects with less safety than was asked for.
//!
//! No error here repeats a value, since any may be part of a password.

use std::collections::HashMap;
use std::env;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use sqlx::postgres::{PgConnectOptions, PgSslMode};

use crate::db::{Result, unusable};

/// The values of a parameter that this server can honour.
enum Values {
    Any,
    Valid(fn(&str) -> bool),
    OneOf(&'static [&'static str]),
}

const UNSUPPORTED: Values = Values::OneOf(&[]);
const SSL_MODES: &[&str] = &["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];

/// Each with its variable. The first [`FOR_SQLX`] mean to sqlx what they mean to `psql`.
const PARAMETERS: &[(&str, &str, Values)] = &[
    ("host", "PGHOST", Values::Any),
    ("hostaddr", "PGHOSTADDR", Values::Valid(|value| value.parse::<IpAddr>().is_ok())),
    ("port", "PGPORT", Values::Valid(|value| value.parse::<u16>().is_ok())),
    ("dbname", "PGDATABASE", Values::Any),
    ("user", "PGUSER", Values::Any),
    ("password", "PGPASSWORD", Values::Any),
    ("application_name", "PGAPPNAME", Values::Any),
    ("options", "PGOPTIONS", Values::Any),
    ("sslcert", "PGSSLCERT", Values::Any),
    ("sslkey", "PGSSLKEY", Values::Any),
    ("sslrootcert", "PGSSLROOTCERT", Values::Any),
    ("sslmode", "PGSSLMODE", Values::OneOf(SSL_MODES)),
    ("connect_timeout", "PGCONNECT_TIMEOUT", Values::Valid(|value| value.parse::<i32>().is_ok())),
    ("client_encoding", "PGCLIENTENCODING", Values::OneOf(&["UTF8", "utf8", "UTF-8", "utf-8"])),
    ("channel_binding", "PGCHANNELBINDING", Values::OneOf(&["disable", "prefer"])),
    ("gssencmode", "PGGSSENCMODE", Values::OneOf(&["disable", "prefer"])),
    ("sslnegotiation", "PGSSLNEGOTIATION", Values::OneOf(&["postgres"])),
    ("sslcertmode", "PGSSLCERTMODE", Values::OneOf(&["allow"])),
    ("sslsni", "PGSSLSNI", Values::OneOf(&["1"])),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", Values::OneOf(&["TLSv1.2"])),
    ("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", Values::OneOf(&["TLSv1.3"])),
    ("min_protocol_version", "PGMINPROTOCOLVERSION", Values::OneOf(&["3.0"])),
    ("load_balance_hosts", "PGLOADBALANCEHOSTS", Values::OneOf(&["disable"])),
    (
        "target_session_attrs",
        "PGTARGETSESSIONATTRS",
        Values::OneOf(&["any", "read-write", "primary"]),
    ),
    ("require_auth", "PGREQUIREAUTH", UNSUPPORTED),
    ("requirepeer", "PGREQUIREPEER", UNSUPPORTED),
    ("requiressl", "PGREQUIRESSL", UNSUPPORTED),
    ("service", "PGSERVICE", UNSUPPORTED),
    ("sslcrl", "PGSSLCRL", UNSUPPORTED),
    ("sslcrldir", "PGSSLCRLDIR", UNSUPPORTED),
];
const FOR_SQLX: usize = 10;

const MALFORMED: &str = "its URL is malformed. Give postgres://USER:PASSWORD@HOST:PORT/NAME?KEY=VALUE&…, with any of %/?#@&= in a part percent-encoded";

/// TLS that trusts the certificates in one file, and no others.
pub(super) struct Pinned {
    pub(super) roots: PathBuf,
    pub(super) is_required: bool,
    pub(super) checks_name: bool,
    pub(super) hostaddr: Option<String>,
    /// The files of the client's certificate and of its key.
    pub(super) identity: Option<(String, String)>,
}

type Settings = HashMap<&'static str, String>;

pub(super) fn read(url: &str) -> Result<(PgConnectOptions, Option<Pinned>)> {
    let Some(("postgres" | "postgresql", _)) = url.split_once("://") else {
        return unusable("give a file, or a URL that begins with postgres://");
    };
    let (place, query) = url.split_once('?').unwrap_or((url, ""));
    let database = place.splitn(4, '/').nth(3).unwrap_or_default();
    if place.contains('#') || database.contains(['@', '=']) {
        return unusable(MALFORMED);
    }
    let mut settings = parameters(query)?;
    let mut for_sqlx = form_urlencoded::Serializer::new(String::new());
    for (index, (name, variable, values)) in PARAMETERS.iter().enumerate() {
        if let Some(value) = settings.get(name) {
            check(name, value, values)?;
            if index < FOR_SQLX && !value.is_empty() {
                for_sqlx.append_pair(name, value);
            }
        } else if let Ok(value) = env::var(variable) {
            check(variable, &value, values)?;
            settings.insert(name, value);
        }
    }
    settings.retain(|_, value| !value.is_empty());
    let Ok(options) = format!("{place}?{}", for_sqlx.finish()).parse() else {
        return unusable(MALFORMED);
    };
    with_tls(options, settings)
}

/// Unlike a form's query, it has no fragment, and `+` is no space.
fn parameters(query: &str) -> Result<Settings> {
    let mut settings = Settings::new();
    for pair in query.split_terminator('&') {
        let parts = Option::<Vec<_>>::from_iter(pair.split('=').map(decode));
        let Some([name, value]) = parts.as_deref() else { return unusable(MALFORMED) };
        let may_be_secret = settings.contains_key("password") || query.contains('@');
        match PARAMETERS.iter().find(|(known, ..)| known == name) {
            Some((name, ..)) => settings.insert(name, value.clone()),
            None if may_be_secret && !name.starts_with("ssl") => {
                return unusable("its URL has a parameter that this server does not take");
            }
            None => return unusable(format!("this server does not take the parameter {name:?}")),
        };
    }
    Ok(settings)
}

fn decode(part: &str) -> Option<String> {
    let is_escape = |rest: &str| rest.get(..2).is_some_and(|pair| hex::decode(pair).is_ok());
    let text = percent_decode_str(part).decode_utf8().ok()?;
    (part.split('%').skip(1).all(is_escape) && !text.contains('\0')).then(|| text.into())
}

fn check(name: &str, value: &str, values: &Values) -> Result<()> {
    match values {
        Values::OneOf([]) if !value.is_empty() => {
            unusable(format!("this server cannot honour {name}. Leave it out"))
        }
        Values::OneOf(known @ [_, ..]) if !known.contains(&value) => {
            unusable(format!("this server takes {name} only as {}", known.join(" or ")))
        }
        Values::Valid(is_valid) if !value.is_empty() && !is_valid(value) => {
            unusable(format!("the value of {name} is not valid"))
        }
        _ => Ok(()),
    }
}

/// A file in the folder where `psql` looks by default, if it is there.
fn own_file(name: &str) -> Option<PathBuf> {
    let folder = match cfg!(windows) {
        true => PathBuf::from(env::var_os("APPDATA")?).join("postgresql"),
        false => env::home_dir()?.join(".postgresql"),
    };
    Some(folder.join(name)).filter(|file| file.exists())
}

fn with_tls(
    options: PgConnectOptions,
    mut settings: Settings,
) -> Result<(PgConnectOptions, Option<Pinned>)> {
    let mode = settings.remove("sslmode");
    let roots = settings.remove("sslrootcert").map(PathBuf::from).or_else(|| own_file("root.crt"));
    let is_local = options.get_socket().is_some() || options.get_host().starts_with('/');
    let is_system = roots.as_deref() == Some(Path::new("system"));
    if is_system && mode.as_ref().is_some_and(|mode| mode != "verify-full") {
        return unusable("sslrootcert=system needs sslmode=verify-full");
    }
    // sqlx would take the socket, and `psql` the address.
    if is_local && settings.contains_key("hostaddr") {
        return unusable("with hostaddr, give the host's name too");
    }
    if is_local || matches!(mode.as_deref(), Some("disable" | "allow")) {
        return Ok((options.ssl_mode(PgSslMode::Disable), None));
    }
    settings.get("sslkey").map_or(Ok(()), |key| check_private(key))?;
    let identity = match (settings.remove("sslcert"), settings.remove("sslkey")) {
        (Some(_), None) | (None, Some(_)) => return unusable("give both sslcert and sslkey"),
        (certificate, key) => certificate.zip(key),
    };
    if roots.is_some() && own_file("root.crl").is_some() {
        return unusable("this server cannot honour the revocations in ~/.postgresql/root.crl");
    }
    match (roots, mode.as_deref()) {
        _ if is_system => {
            Ok((options.ssl_mode(PgSslMode::VerifyFull).ssl_root_cert_from_pem(Vec::new()), None))
        }
        (None, Some("verify-ca" | "verify-full")) => unusable(
            "that sslmode needs sslrootcert: a file, or `system` for this machine's own roots",
        ),
        (None, Some("require")) => Ok((options.ssl_mode(PgSslMode::Require), None)),
        (None, _) => Ok((options.ssl_mode(PgSslMode::Prefer), None)),
        (Some(roots), mode) => {
            let pinned = Pinned {
                roots,
                is_required: !matches!(mode, None | Some("prefer")),
                checks_name: mode == Some("verify-full"),
                hostaddr: settings.remove("hostaddr"),
                identity,
            };
            Ok((options, Some(pinned)))
        }
    }
}

/// A key that root owns may be read by its group.
fn check_private(_key: &str) -> Result<()> {
    #[cfg(unix)]
    if let Ok(file) = std::fs::metadata(_key) {
        use std::os::unix::fs::MetadataExt;
        if file.mode() & if file.uid() == 0 { 0o037 } else { 0o077 } != 0 {
            return unusable("other users can read the file of sslkey. Give it the mode 0600");
        }
    }
    Ok(())
}
