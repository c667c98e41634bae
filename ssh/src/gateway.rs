//! What a visit needs of the server.

use std::time::Duration;

use tiltyard_protocol::Address;
use tiltyard_screens::Identity;
use tokio::io::DuplexStream;

use crate::library::{Body, Library};

#[derive(Clone, Copy)]
pub struct Timeouts {
    /// To ask for a screen.
    pub hello: Duration,
    /// Before a visitor who answers nothing counts as away.
    pub silence: Duration,
}

/// What a visitor has to show for a request to a private hall.
#[derive(Clone)]
pub struct Bearer {
    pub entry: Option<String>,
    pub key: Option<String>,
}

/// The server, as one visitor reaches it. An error is a sentence for that visitor. A `key` is the
/// fingerprint of an SSH key that the visitor has been seen to hold.
pub trait Gateway: Clone + Send + Sync + 'static {
    fn timeouts(&self) -> Timeouts;

    fn library(&self) -> &Library;

    /// The best that the server knows of its own address.
    fn address(&self) -> Address;

    /// One of the screens, until it is dropped.
    fn admit(&self) -> Result<impl Send + 'static, String>;

    /// Counts time spent on this visitor, and says how long to leave it alone.
    fn charge(&self, busy: Duration) -> Duration;

    /// A WebSocket to the hall, past its handshake.
    fn connect(&self, key: Option<&str>) -> DuplexStream;

    fn fetch(
        &self,
        path: String,
        bearer: Bearer,
    ) -> impl Future<Output = Result<Body, String>> + Send;

    /// The last used comes first. Each token holds only on a connection made with that key.
    fn identities(&self, key: &str) -> impl Future<Output = Result<Vec<Identity>, String>> + Send;
}
