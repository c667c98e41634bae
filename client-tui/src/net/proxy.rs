//! Which proxy, if any, the environment puts between the client and a server.

use hyper_util::client::proxy::matcher::Matcher;
use tiltyard_protocol::Address;

use crate::variables;

#[derive(Clone)]
pub(super) struct Proxy {
    /// Messages name this and not its value, which may hold a password.
    pub(super) variable: &'static str,
    pub(super) route: reqwest::Proxy,
    /// Requests are handed to it as they are, and not sent through a tunnel.
    pub(super) reads_requests: bool,
}

impl Proxy {
    /// Reqwest would choose by itself, but not say what it chose, nor pass over a blank variable.
    pub(super) fn to(address: &Address) -> Result<Option<Self>, String> {
        let first =
            |names: &[&'static str]| names.iter().find_map(|&n| Some((n, variables::get(n)?)));
        let server = address.url("/");
        let secure = server.starts_with("https:");
        let [lower, upper] =
            if secure { ["https_proxy", "HTTPS_PROXY"] } else { ["http_proxy", "HTTP_PROXY"] };
        let named = first(&[lower, upper, "all_proxy", "ALL_PROXY"]);
        let Some((variable, url)) = named.filter(|_| !address.is_this_machine()) else {
            return Ok(None);
        };
        let exempt = first(&["no_proxy", "NO_PROXY"]).map(|(_, hosts)| hosts).unwrap_or_default();
        let bad = || format!("{variable} is not a proxy's URL, such as http://proxy.example:3128");
        let server = server.parse().map_err(|_| bad())?;
        let proxy_despite =
            |exempt: &str| Matcher::builder().all(&url).no(exempt).build().intercept(&server);
        let proxy = proxy_despite("").ok_or_else(bad)?;
        let reads_requests = !secure && matches!(proxy.uri().scheme_str(), Some("http" | "https"));
        let route = reqwest::Proxy::all(&url).map_err(|_| bad())?;
        Ok(proxy_despite(&exempt).map(|_| Self { variable, route, reads_requests }))
    }
}
