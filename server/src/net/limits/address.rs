//! Who a request is from.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use axum::http::HeaderMap;

use super::Limiter;

/// Whom a limit counts against: an IPv4 address, or an IPv6 network, since one host has a whole /64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cluster", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Address(IpAddr);

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        Self(match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        })
    }
}

impl From<Address> for IpAddr {
    fn from(Address(ip): Address) -> Self {
        ip
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Whether a request bears any of the marks that proxies leave.
pub(crate) fn is_forwarded(headers: &HeaderMap) -> bool {
    let is_mark = |name: &str| {
        name.starts_with("x-forwarded-") || ["forwarded", "x-real-ip", "via"].contains(&name)
    };
    headers.keys().any(|name| is_mark(name.as_str()))
}

impl Limiter {
    /// Whether what counts as a request's address is a proxy's, and so everyone's who comes through that.
    /// Anyone can make a request look forwarded, so that is believed only from a local network.
    pub(crate) fn is_relayed(&self, peer: IpAddr, headers: &HeaderMap) -> bool {
        let (caller, names_another) = self.trace(peer, headers);
        let is_local = match caller.to_canonical() {
            IpAddr::V4(ip) => ip.is_loopback() || ip.is_private() || ip.is_link_local(),
            IpAddr::V6(ip) => {
                ip.is_loopback() || ip.is_unique_local() || ip.is_unicast_link_local()
            }
        };
        let has_mark = names_another || (caller == peer && is_forwarded(headers));
        self.is_relay(caller) || (is_local && has_mark)
    }

    /// Whether it is known to carry others' connections. Docker's own proxy, and any relay on a
    /// container's machine, have the gateway's address.
    pub(crate) fn is_relay(&self, ip: IpAddr) -> bool {
        static GATEWAYS: LazyLock<Vec<IpAddr>> = LazyLock::new(|| {
            gateways(&std::fs::read_to_string("/proc/net/route").unwrap_or_default())
        });
        self.is_proxy(ip) || GATEWAYS.contains(&ip.to_canonical())
    }

    pub(crate) fn is_proxy(&self, ip: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|network| network.contains(&ip.to_canonical()))
    }

    /// Who a request is from. Each proxy appends whom it received, so the caller is the last one
    /// named by a trusted proxy; whatever stands before that, the caller may have made up.
    pub(crate) fn caller(&self, peer: IpAddr, headers: &HeaderMap) -> Address {
        self.trace(peer, headers).0.into()
    }

    /// The caller, and whether that says in turn that it speaks for another.
    fn trace(&self, peer: IpAddr, headers: &HeaderMap) -> (IpAddr, bool) {
        let values = headers.get_all("x-forwarded-for").iter().rev();
        let hops = values.flat_map(|value| value.as_bytes().rsplit(|&byte| byte == b','));
        let mut hops = hops.map(<[u8]>::trim_ascii).filter(|hop| !hop.is_empty());
        let mut caller = peer;
        while self.is_proxy(caller)
            && let Some(ip) = hops.next().and_then(forwarded_ip)
        {
            caller = ip;
        }
        (caller, hops.next().is_some())
    }
}

/// The private ones in Linux's table of routes.
fn gateways(routes: &str) -> Vec<IpAddr> {
    let gateway = |route: &str| u32::from_str_radix(route.split_whitespace().nth(2)?, 16).ok();
    let all = routes.lines().filter_map(gateway).map(|it| Ipv4Addr::from(it.to_ne_bytes()));
    all.filter(Ipv4Addr::is_private).map(IpAddr::V4).collect()
}

/// Proxies variously add a port, brackets, quotes and a zone.
fn forwarded_ip(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?;
    let ip = |host: &str| host.trim_matches(['"', '[', ']']).split('%').next()?.parse().ok();
    ip(hop).or_else(|| ip(hop.rsplit_once(':')?.0))
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::base::settings::Settings;

    fn caller(peer: &str, forwarded: &str) -> String {
        let settings =
            Settings::parse_from(["server", "--trusted-proxies", "127.0.0.1, 127.1.0.0/16"]);
        let headers = HeaderMap::from_iter([(
            "x-forwarded-for".parse().unwrap(),
            forwarded.parse().unwrap(),
        )]);
        Limiter::new(&settings).caller(peer.parse().unwrap(), &headers).to_string()
    }

    #[test]
    fn a_forwarded_address_counts_only_from_a_trusted_proxy() {
        assert_eq!(caller("127.0.0.1", "192.0.2.7"), "192.0.2.7");
        assert_eq!(caller("127.0.0.2", "192.0.2.7"), "127.0.0.2");
    }

    #[test]
    fn what_the_caller_wrote_before_the_proxies_is_ignored() {
        assert_eq!(caller("127.0.0.1", "192.0.2.1, 192.0.2.7, 127.1.2.3"), "192.0.2.7");
        assert_eq!(caller("127.0.0.1", "192.0.2.1, nonsense"), "127.0.0.1");
    }

    #[test]
    fn a_container_s_gateway_is_read_from_its_routes() {
        let routes = "Iface\tDestination\tGateway \tFlags\neth0\t00000000\t010012AC\t0003\neth0\t000012AC\t00000000\t0001\n";
        assert_eq!(gateways(routes), [IpAddr::from([172, 18, 0, 1])]);
    }

    #[test]
    fn an_ipv6_network_is_one_address() {
        assert_eq!(caller("127.0.0.1", "2001:db8:1:2:3:4:5:6"), "2001:db8:1:2::");
    }
}
