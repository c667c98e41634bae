//! Where a server is, from any of the ways that people write it.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use ::http::Uri;
use percent_encoding::percent_decode_str;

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
    /// The command that opens this server's SSH door, with `words` as its command.
    pub fn ssh_line(&self, port: u16, words: &str) -> String {
        let terminal = if words.is_empty() { "" } else { " -t" };
        let port = if port == 22 { String::new() } else { format!(" -p {port}") };
        format!("ssh{terminal}{port} {} {words}", self.host()).trim_end().to_owned()
    }

    fn host(&self) -> &str {
        self.host.trim_matches(['[', ']'])
    }

    pub fn is_this_machine(&self) -> bool {
        let local = |ip: IpAddr| ip.is_loopback() || ip.is_unspecified();
        self.host == "localhost" || self.host().parse().is_ok_and(local)
    }

    /// The host, with every name for this machine counted as one.
    pub fn machine(&self) -> &str {
        if self.is_this_machine() { "localhost" } else { self.host() }
    }

    /// The path under which a proxy serves the hall, such as `/hall`. It is empty if there is none.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    pub fn url(&self, path: &str) -> String {
        let scheme = if self.secure { "https" } else { "http" };
        format!("{scheme}://{}{}{path}", self.authority(), self.prefix)
    }

    fn authority(&self) -> String {
        match (self.secure, self.port) {
            (true, 443) | (false, 80) => self.host.clone(),
            (_, port) => format!("{}:{port}", self.host),
        }
    }
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        let host = match address.ip() {
            IpAddr::V4(ip) => ip.to_string(),
            IpAddr::V6(ip) => format!("[{ip}]"),
        };
        Self { secure: false, host, port: address.port(), prefix: String::new(), credentials: None }
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let bad = || "give a host, host:port, or a URL such as https://example.org/hall".to_owned();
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
        match self.secure || self.port == 80 {
            true => f.write_str(&self.url("")),
            false => write!(f, "{}{}", self.authority(), self.prefix),
        }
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
            ("HTTP://example.org/", "http://example.org"),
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
