//! Gives each SSH visitor to the threads that draw, and is the hall for that visitor's screens.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{self, to_bytes};
use axum::http::Request;
use futures_util::{StreamExt, TryStreamExt};
use tiltyard_protocol::http::ErrorBody;
use tiltyard_protocol::server::Error;
use tiltyard_screens::Identity;
use tiltyard_ssh::{Bearer, Body, Door, Gateway, Library, Timeouts};
use tokio::io::DuplexStream;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{self, Handle, Runtime};
use tokio_util::task::AbortOnDropHandle;
use tower::ServiceExt;

use super::sign_in;
use crate::accounts::players::PlayerRow;
use crate::accounts::sign_ins;
use crate::base::work;
use crate::net::caller::{Caller, Way};
use crate::net::connection::{self, Stream};
use crate::net::limits::{Address, Budget, Peer, Permit};
use crate::net::proxy_header;
use crate::services::Services;

const PIPE_BYTES: usize = 16 << 10;
/// Little may wait in the kernel, or a slow reader would be shown old screens instead of skipping.
const SEND_BUFFER: usize = 32 << 10;
/// What opening a screen or a connection to the hall costs outside the threads that draw.
const OPENING: Duration = Duration::from_millis(1);

/// The threads that draw. They give way to the lanes, and stop when this is dropped.
pub(crate) struct Threads(Option<Runtime>);

impl Threads {
    pub(crate) fn start() -> io::Result<(Self, Handle)> {
        let mut builder = runtime::Builder::new_multi_thread();
        let runtime =
            builder.thread_name("ssh").on_thread_start(work::give_way).enable_all().build()?;
        let handle = runtime.handle().clone();
        Ok((Self(Some(runtime)), handle))
    }
}

impl Drop for Threads {
    /// Simply dropping a runtime blocks, which inside another is a panic.
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

#[derive(Clone)]
struct Entrance(Arc<Inner>);

struct Inner {
    services: Arc<Services>,
    router: Router,
    /// The server's own threads.
    main: Handle,
    peer: Peer,
    /// The visitor's, who may be behind a proxy.
    address: Address,
    is_relayed: bool,
    budget: Budget,
    /// The server's, as this visitor's address may use it.
    library: Library,
    /// Counts the visitor at that address.
    _permit: Permit,
}

pub(crate) async fn serve(services: Arc<Services>, listener: TcpListener, router: Router) {
    while let Some(door) = services.ssh.clone() {
        let (stream, ip) = connection::accept(&listener).await;
        match services.limiter.connect(ip) {
            Ok(peer) => {
                drop(tokio::spawn(admit(services.clone(), router.clone(), door, peer, stream)))
            }
            Err(error) => refuse(&services, &stream, &error),
        }
    }
}

async fn admit(
    services: Arc<Services>,
    router: Router,
    door: Door,
    mut peer: Peer,
    mut stream: TcpStream,
) {
    let limiter = &services.limiter;
    let named = match limiter.is_proxy(peer.ip) {
        true => proxy_header::read(&mut stream).await,
        false => Ok(None),
    };
    let admitted = named.and_then(|named| {
        let ip = named.unwrap_or(peer.ip);
        let address = Address::from(ip);
        // A relay leaves no mark on SSH, and from this machine there is seldom anything else.
        let is_relayed = limiter.is_relay(ip) || ip.is_loopback();
        Ok((address, is_relayed, limiter.connect_forwarded(peer.ip, address)?))
    });
    let (address, is_relayed, _permit) = match admitted {
        Ok(admitted) => admitted,
        Err(error) => return refuse(&services, &stream, &error),
    };
    peer.ip = address.into();
    let entrance = Entrance(Arc::new(Inner {
        services: services.clone(),
        router,
        main: Handle::current(),
        peer,
        address,
        is_relayed,
        budget: limiter.budget(address, None),
        library: services.library.for_address(address.into()),
        _permit,
    }));
    entrance.charge(OPENING);
    let _ = stream.set_nodelay(true);
    let _ = socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER);
    let stream = stream.into_std();
    let visit = async move {
        if let Ok(stream) = stream.and_then(TcpStream::from_std) {
            entrance.0.services.limiter.address_budget(address).begin_connection().await;
            door.serve(entrance, stream).await;
        }
    };
    services.sessions.spawn_on(visit, &services.ssh_threads);
}

fn refuse(services: &Services, stream: &TcpStream, error: &Error) {
    services.metrics.refused(error.code);
    // `ssh -v` shows a line that comes before the server's version.
    let _ = socket2::SockRef::from(stream).send(format!("{}\r\n", error.message).as_bytes());
}

impl Entrance {
    /// The store and the routes belong to the server's own threads.
    async fn on_main<T: Send + 'static, F: Future<Output = Result<T, Error>> + Send + 'static>(
        &self,
        work: impl FnOnce(Arc<Services>) -> F,
    ) -> Result<T, String> {
        let task = AbortOnDropHandle::new(self.0.main.spawn(work(self.0.services.clone())));
        task.await.map_err(|error| error.to_string())?.map_err(|error| error.message)
    }
}

impl Gateway for Entrance {
    fn timeouts(&self) -> Timeouts {
        let limits = &self.0.services.settings.limits;
        Timeouts { hello: limits.hello_seconds, silence: limits.silence_seconds }
    }

    fn library(&self) -> &Library {
        &self.0.library
    }

    fn address(&self) -> tiltyard_protocol::Address {
        self.0.services.settings.address()
    }

    fn admit(&self) -> Result<impl Send + 'static, String> {
        self.0.services.limiter.screen(self.0.address).map_err(|error| {
            self.0.services.metrics.refused(error.code);
            format!("{} Try again in a few minutes.", error.message)
        })
    }

    fn charge(&self, busy: Duration) -> Duration {
        self.0.budget.charge_screen(busy)
    }

    fn connect(&self, key: Option<&str>) -> DuplexStream {
        let Inner { services, main, address, is_relayed, .. } = &*self.0;
        self.charge(OPENING);
        let (near, far) = tokio::io::duplex(PIPE_BYTES);
        let (home, key) = (self.address().url("").into(), key.map(Box::from));
        let caller =
            Caller { address: *address, is_relayed: *is_relayed, home, way: Way::Ssh, key };
        let _main = main.enter();
        super::start(services.clone(), Stream::Pipe(far), &[], caller, ());
        near
    }

    async fn fetch(&self, path: String, bearer: Bearer) -> Result<Body, String> {
        let request = Request::get(path).extension(self.0.peer.clone()).extension(bearer);
        let request = request.body(body::Body::empty());
        let answering = self.0.router.clone().oneshot(request.map_err(|error| error.to_string())?);
        let Ok(response) = self.on_main(async |_| Ok(answering.await)).await?;
        if response.status().is_success() {
            let body = response.into_body().into_data_stream();
            return Ok(body.map_err(|error| error.to_string()).boxed());
        }
        let body = to_bytes(response.into_body(), PIPE_BYTES).await.unwrap_or_default();
        let refusal = serde_json::from_slice::<ErrorBody>(&body);
        Err(refusal.map_or_else(|error| error.to_string(), |refusal| refusal.error.message))
    }

    async fn identities(&self, key: &str) -> Result<Vec<Identity>, String> {
        let key = key.to_owned();
        let players =
            self.on_main(async move |all| Ok(sign_ins::with_key(&all.store, &key).await?));
        let identities = players.await?.into_iter().map(|PlayerRow { player, .. }| Identity {
            token: sign_in::key_token(player.id),
            id: player.id,
            name: player.name,
            hosts: Vec::new(),
            in_use: false,
        });
        Ok(identities.collect())
    }
}
