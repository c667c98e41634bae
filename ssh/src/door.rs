//! Serves one SSH connection. It opens a screen and nothing else: no shell, no file and no forwarding.

use std::sync::Arc;
use std::time::Duration;

use jiff::tz::TimeZone;
use russh::keys::ssh_key::private::Ed25519Keypair;
use russh::keys::{HashAlg, PrivateKey};
use russh::server::{Config, start_stream};
use russh::{MethodKind, MethodSet, SshId};
use tiltyard_screens::{Launch, Start, Way};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::gateway::Gateway;
use crate::handler::{Caller, Handler, Step};
use crate::metered::metered;
use crate::request::Request;
use crate::terminal::Terminal;
use crate::visit::Visit;

/// A person may have a host key to compare and a passphrase to type.
const LOGIN_TIMEOUT: Duration = Duration::from_secs(120);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Door {
    config: Arc<Config>,
    /// The host key's, as `ssh` shows it.
    pub fingerprint: String,
}

impl Door {
    /// `seed` is the Ed25519 host key.
    pub fn new(seed: &[u8; 32]) -> Self {
        let key = PrivateKey::from(Ed25519Keypair::from_seed(seed));
        let fingerprint = key.fingerprint(HashAlg::Sha256).to_string();
        let mut config = Config::default();
        config.server_id = SshId::Standard("SSH-2.0-Tiltyard".into());
        config.keys = vec![key];
        // If `none` were accepted, no client would offer its key.
        let methods =
            [MethodKind::PublicKey, MethodKind::KeyboardInteractive, MethodKind::Password];
        config.methods = MethodSet::from(&methods[..]);
        config.auth_rejection_time = Duration::ZERO;
        config.max_channels = 1;
        config.window_size = 16 << 10;
        config.maximum_packet_size = 4 << 10;
        config.channel_buffer_size = 4;
        config.event_buffer_size = 1;
        // The visit has its own timeouts.
        config.inactivity_timeout = None;
        Self { config: config.into(), fingerprint }
    }

    pub async fn serve(self, hall: impl Gateway, stream: TcpStream) {
        metered(self.converse(hall.clone(), stream), |busy| hall.charge(busy)).await;
    }

    async fn converse(self, hall: impl Gateway, stream: TcpStream) -> Option<()> {
        let ((sender, mut steps), hello) = (mpsc::channel(2), hall.timeouts().hello);
        let starting = start_stream(self.config, stream, Handler::new(sender));
        let (handle, session) = timeout(hello, starting).await.ok()?.ok()?;
        let mut session = Box::pin(session);
        let visiting = async {
            let Step::LoggedIn(caller) = timeout(LOGIN_TIMEOUT, steps.recv()).await.ok()?? else {
                return None;
            };
            let opening = async {
                let Step::Opened(mut channel) = steps.recv().await? else { return None };
                Some((Request::read(&mut channel).await?, channel))
            };
            let (request, channel) = timeout(hello, opening).await.ok()??;
            drop(steps);
            let mut terminal = Terminal::new(channel, handle);
            let result = visit(hall, caller, request, &mut terminal).await;
            timeout(CLOSE_TIMEOUT, terminal.close(result)).await.ok()
        };
        tokio::select! {
            biased;
            closed = visiting => closed?,
            _ = &mut session => return None,
        }
        timeout(CLOSE_TIMEOUT, session).await.ok()?.ok()
    }
}

/// An error is printed, and makes `ssh` exit with 1.
async fn visit(
    hall: impl Gateway,
    Caller { user, key }: Caller,
    request: Request,
    terminal: &mut Terminal,
) -> Result<(), String> {
    let (destination, size) = (request.destination()?, request.size()?);
    let _screen = hall.admit()?;
    let identities = match &key {
        Some(key) => hall.identities(key).await?,
        None => Vec::new(),
    };
    let launch = Launch {
        start: Start::Hall { name: None, destination, preset: None },
        look: request.look(),
        address: hall.address(),
        way: Way::Ssh { user, has_key: key.is_some() },
        zone: TimeZone::UTC,
        muted: Default::default(),
    };
    terminal.enter();
    Visit::new(hall, launch, key, identities).run(terminal, size).await
}
