//! Opens the doors: gives each visitor from a browser or SSH to the door threads, and is the hall
//! for that visitor's screens.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{self, to_bytes};
use axum::http::Request;
use futures_util::{StreamExt, TryStreamExt};
use tiltyard_doors::{Bearer, Body, Gateway, Library, Timeouts, browser, ssh};
use tiltyard_protocol::http::ErrorBody;
use tiltyard_protocol::server::Error;
use tiltyard_screens::Identity;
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
/// What opening a screen or a connection to the hall costs outside the door threads.
const OPENING: Duration = Duration::from_millis(1);

/// The threads that draw. They give way to the lanes, and stop when this is dropped.
pub(crate) struct Threads(Option<Runtime>);

impl Threads {
    pub(crate) fn start() -> io::Result<(Self, Handle)> {
        let mut builder = runtime::Builder::new_multi_thread();
        let runtime =
            builder.thread_name("doors").on_thread_start(work::give_way).enable_all().build()?;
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
pub(crate) struct Entrance(Arc<Inner>);

struct Inner {
    services: Arc<Services>,
    router: Router,
    /// The server's own threads.
    main: Handle,
    peer: Peer,
    address: Address,
    is_relayed: bool,
    way: Way,
    budget: Budget,
    /// The server's, as this visitor's address may use it.
    library: Library,
    _permit: Permit,
}

pub(crate) async fn serve_ssh(services: Arc<Services>, listener: TcpListener, router: Router) {
    while let Some(door) = services.ssh.clone() {
        let (stream, ip) = connection::accept(&listener).await;
        match services.limiter.connect(ip) {
            Ok(peer) => {
                drop(tokio::spawn(admit_ssh(services.clone(), router.clone(), door, peer, stream)))
            }
            Err(error) => refuse_ssh(&services, &stream, &error),
        }
    }
}

async fn admit_ssh(
    services: Arc<Services>,
    router: Router,
    door: ssh::Door,
    peer: Peer,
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
    match admitted {
        Ok((address, is_relayed, permit)) => {
            let entrance =
                Entrance::new(&services, router, peer, (address, is_relayed), Way::Ssh, permit);
            entrance.open(stream, async move |entrance, stream| {
                entrance.0.services.limiter.http_budget(address).begin_connection().await;
                door.serve(entrance, stream).await
            });
        }
        Err(error) => refuse_ssh(&services, &stream, &error),
    }
}

fn refuse_ssh(services: &Services, stream: &TcpStream, error: &Error) {
    services.metrics.refused(error.code);
    // `ssh -v` shows a line that comes before the server's version.
    let _ = socket2::SockRef::from(stream).send(format!("{}\r\n", error.message).as_bytes());
}

impl Entrance {
    /// `address` is the visitor's, who may be behind `peer`. The permit counts it there.
    pub(crate) fn new(
        services: &Arc<Services>,
        router: Router,
        mut peer: Peer,
        (address, is_relayed): (Address, bool),
        way: Way,
        _permit: Permit,
    ) -> Self {
        peer.ip = address.into();
        let (budget, main) = (services.limiter.budget(address, None), Handle::current());
        budget.charge_screen(OPENING);
        let (services, library) = (services.clone(), services.library.for_address(address.into()));
        Self(Arc::new(Inner {
            services,
            router,
            main,
            peer,
            address,
            is_relayed,
            way,
            budget,
            library,
            _permit,
        }))
    }

    pub(crate) fn open_page(self, stream: TcpStream, unread: Vec<u8>) {
        self.open(stream, |entrance, stream| browser::serve(entrance, stream, unread));
    }

    fn open<F: Future<Output = ()> + Send>(
        self,
        stream: TcpStream,
        serve: impl FnOnce(Self, TcpStream) -> F + Send + 'static,
    ) {
        let _ = stream.set_nodelay(true);
        let _ = socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER);
        let (services, stream) = (self.0.services.clone(), stream.into_std());
        let visit = async move {
            if let Ok(stream) = stream.and_then(TcpStream::from_std) {
                serve(self, stream).await;
            }
        };
        services.sessions.spawn_on(visit, &services.door_threads);
    }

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

    fn admit(&self, framed: bool) -> Result<impl Send + 'static, String> {
        let Services { limiter, settings, .. } = &*self.0.services;
        if framed && limiter.screens() >= settings.limits.screens.div_ceil(2) {
            return Err(
                "The hall is too busy to play this here. Try again in a few minutes.".into()
            );
        }
        limiter.screen(self.0.address).map_err(|error| {
            self.0.services.metrics.refused(error.code);
            format!("{} Try again in a few minutes.", error.message)
        })
    }

    fn charge(&self, busy: Duration) -> Duration {
        self.0.budget.charge_screen(busy)
    }

    fn connect(&self, key: Option<&str>) -> DuplexStream {
        let Inner { services, main, address, is_relayed, way, .. } = &*self.0;
        self.charge(OPENING);
        let (near, far) = tokio::io::duplex(PIPE_BYTES);
        let (home, key) = (self.address().url("").into(), key.map(Box::from));
        let caller = Caller { address: *address, is_relayed: *is_relayed, home, way: *way, key };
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

    fn cookie(&self, token: &str) -> Option<String> {
        let Services { settings, store, .. } = &*self.0.services;
        let cookie = || sign_in::cookie_prefix(store) + &hex::encode(sign_in::digest(token));
        settings.entry_code.is_some().then(cookie)
    }
}
