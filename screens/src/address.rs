//! Where a server is, from any of the ways that people write it.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use http::Uri;
use percent_encoding::percent_decode_str;
use tiltyard_protocol::MatchId;

const DEFAULT_PORT: u16 = 7878;

#[derive(Clone, PartialEq, Eq)]
pub struct Address {
    secure: bool,
    /// An IPv6 address keeps its brackets.
    host: String,
    port: u16,
    /// Empty, or a path with a leading slash and no trailing one.
    prefix: String,
    /// For a proxy in front of the server. They are in no URL or text that is made from this.
    pub credentials: Option<(String, String)>,
}

impl Address {
    /// The server and the replay in a link to its page, or to any of its routes in the API.
    pub fn of_replay(link: &str) -> Option<(Self, MatchId)> {
        let link = link.trim_matches(|c: char| c.is_whitespace() || "<>()\"'`.,".contains(c));
        let (base, rest) = link.split(['?', '#']).next()?.rsplit_once("/replays/")?;
        // With neither a scheme nor a port, it is a file's path.
        let base =
            Some(base.strip_suffix("/api/v1").unwrap_or(base)).filter(|b| b.contains(':'))?;
        Some((base.parse().ok()?, rest.split('/').next()?.parse().ok()?))
    }

    fn host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    pub fn is_this_machine(&self) -> bool {
        let local = |ip: IpAddr| ip.is_loopback() || ip.is_unspecified();
        self.host == "localhost" || self.host().parse().is_ok_and(local)
    }

    /// The host, with every name for this machine counted as one.
    pub(crate) fn machine(&self) -> &str {
        if self.is_this_machine() { "localhost" } else { self.host() }
    }

    pub fn url(&self, path: &str) -> String {
        let scheme = if self.secure { "https" } else { "http" };
        format!("{scheme}://{}{}{path}", self.authority(), self.prefix)
    }

    fn authority(&self) -> String {
        match (self.secure, self.port) {
            (true, 443) => self.host.clone(),
            (_, port) => format!("{}:{port}", self.host),
        }
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let bad = || "give a host, host:port, or a URL such as https://example.org/play".to_owned();
        let (scheme, rest) = typed.trim().split_once("://").unwrap_or(("", typed.trim()));
        let (secure, usual_port) = match scheme.to_ascii_lowercase().as_str() {
            "" => (false, DEFAULT_PORT),
            "ws" | "http" => (false, 80),
            "wss" | "https" => (true, 443),
            _ => return Err(bad()),
        };
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (credentials, rest) = match rest.split('/').next().and_then(|start| start.rfind('@')) {
            Some(at) => {
                let (user, password) = rest[..at].split_once(':').unwrap_or((&rest[..at], ""));
                (Some((decoded(user), decoded(password))), &rest[at + 1..])
            }
            None => (None, rest),
        };
        let rest =
            if rest.parse::<std::net::Ipv6Addr>().is_ok() { &format!("[{rest}]") } else { rest };
        let uri: Uri = format!("http://{rest}").parse().map_err(|_| bad())?;
        let host = uri.host().filter(|host| !host.is_empty()).ok_or_else(bad)?;
        let port = match uri.port_u16() {
            None if uri.authority().is_some_and(|authority| authority.as_str() != host) => {
                return Err(bad());
            }
            port => port.unwrap_or(usual_port),
        };
        // People paste the socket's own URL too.
        let path = uri.path().trim_end_matches('/');
        let prefix = path.strip_suffix("/ws").unwrap_or(path).to_owned();
        Ok(Self { secure, host: host.to_ascii_lowercase(), port, prefix, credentials })
    }
}

/// The shortest form that both `--server` and curl read.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}{}",
            if self.secure { "https://" } else { "" },
            self.authority(),
            self.prefix
        )
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_writing_an_address_is_read() {
        for (typed, meant) in [
            (" Example.org ", "example.org:7878"),
            ("example.org:9000", "example.org:9000"),
            ("example.org/play/", "example.org:7878/play"),
            ("ws://example.org:9000/ws", "example.org:9000"),
            ("HTTP://example.org/", "example.org:80"),
            ("wss://example.org/play/ws", "https://example.org/play"),
            ("https://example.org:8443/play", "https://example.org:8443/play"),
            ("::1", "[::1]:7878"),
            ("[::1]:9000", "[::1]:9000"),
        ] {
            let address: Address = typed.parse().unwrap();
            assert_eq!(address.to_string(), meant);
            assert_eq!(meant.parse(), Ok(address));
        }
    }

    #[test]
    fn what_is_no_address_is_refused() {
        for typed in
            ["", "ftp://example.org", "two words", "example.org:99999", "example.org:x", "http://"]
        {
            assert!(typed.parse::<Address>().is_err(), "{typed}");
        }
    }
}
