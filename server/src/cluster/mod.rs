//! One hall on several nodes. Each node is an *edge* for its sockets and a *runner* of some matches,
//! and one is the *leader*, on which the hall runs.

mod bus;
mod edge;
mod exchange;
mod import;
mod leader;
mod lease;
mod link;
mod message;
mod nats;
mod nodes;
mod postgres;
mod runner;
mod seal;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tiltyard_games::Catalog;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};

use self::bus::Bus;
use self::edge::Edge;
use self::exchange::Exchange;
use self::leader::Input;
use self::lease::{Lease, Roster};
use self::message::Message;
use self::nats::Nats;
use self::postgres::OlderHall;
use self::seal::Seal;
use crate::base::database::ServiceUrl;
use crate::base::entropy::random_bytes;
use crate::base::error::StartError;
use crate::base::settings::Settings;
use crate::base::supervisor::Supervisor;
use crate::db::server_row;
use crate::features;
use crate::matches::{Host, MatchHandle, Opening, Runner};
use crate::net::caller::Caller;
use crate::net::connection::Connection;
use crate::services::Services;
use crate::services::node::{Node, Question};
use crate::session::Session;

pub(crate) use self::import::import;
pub(crate) use self::postgres::attach;

/// What this node's tasks share.
struct LocalNode {
    bus: Arc<Bus>,
    edge: Edge,
    leader: mpsc::UnboundedSender<Input>,
    roster: watch::Sender<Roster>,
    has_lost_lease: AtomicBool,
    failure: Mutex<Option<String>>,
}

/// Starts a node, with a new id.
pub(crate) async fn join(
    database: &ServiceUrl,
    settings: Settings,
    catalog: Catalog,
    ssh_threads: Handle,
    supervisor: &mut Supervisor,
) -> Result<Arc<Services>, StartError> {
    let missing =
        || StartError::Settings("a hall in PostgreSQL needs --nats nats://HOST too".into());
    let url = settings.nats.as_ref().ok_or_else(missing)?;
    let unusable = |cause| StartError::Settings(format!("cannot use NATS at {url}: {cause}"));
    let client = nats::connect(url).await.map_err(unusable)?;
    let id = u64::from_le_bytes(random_bytes()).max(1);
    let failed = StartError::database(&settings.database);
    // An upgrade of the archive could outlast a lease.
    let upgraded = postgres::open(database, OlderHall::Upgrade).await.map_err(&failed)?;
    upgraded.close().await.map_err(&failed)?;
    let (lease, store) = Lease::take(database, id).await.map_err(&failed)?;
    let secret = server_row::secret(&store, random_bytes()).await.map_err(&failed)?;
    let nats = match Nats::join(client, &store.server_id, Seal::new(&secret, id)).await {
        Ok(nats) => nats,
        Err(cause) => {
            // The others would wait for this node until its lease had lapsed.
            let _ = store.close().await;
            return Err(unusable(cause));
        }
    };

    let (bus, (leader, inputs)) = (Arc::new(Bus::new(id)), mpsc::unbounded_channel());
    let edge = Edge::new(bus.clone(), &settings.limits);
    let local = Arc::new(LocalNode {
        bus,
        edge,
        leader,
        roster: watch::Sender::default(),
        has_lost_lease: false.into(),
        failure: Mutex::default(),
    });
    let services = Services::start(
        settings,
        catalog,
        store,
        Some(local.clone()),
        features::FOR_MATCHES,
        ssh_threads,
        supervisor,
    )
    .await?;
    let stopping = &services.stopping;
    supervisor.spawn("the exchange", Exchange::new(local.clone(), services.clone(), nats).run());
    supervisor.spawn("the lease", lease.keep(local.clone(), stopping.clone()));
    let leading = leader::run(local, services.clone(), inputs);
    supervisor.spawn("the hall", stopping.clone().run_until_cancelled_owned(leading));
    tracing::info!("joined as node {id:x}");
    Ok(services)
}

impl LocalNode {
    fn lose_lease(&self, how: &str) {
        tracing::warn!("this node {how}, so it gives up its matches and its sockets");
        self.has_lost_lease.store(true, Ordering::Relaxed);
    }

    /// The input is dropped if the node is stopping.
    fn tell_leader(&self, input: Input) {
        let _ = self.leader.send(input);
    }
}

impl Runner for LocalNode {
    fn spawn(self: Arc<Self>, _: Arc<dyn Host>, handle: Arc<MatchHandle>, opening: Opening) {
        self.tell_leader(Input::Launch(handle, opening));
    }
}

impl Node for LocalNode {
    fn serve(
        self: Arc<Self>,
        services: Arc<Services>,
        connection: Arc<Connection>,
        caller: Caller,
        permits: Box<dyn Send>,
    ) {
        let mut session = Session::new(&services, connection.clone(), caller.clone());
        services.sessions.spawn(async move {
            let client = self.edge.admit(connection, caller);
            let closed = loop {
                match session.next().await.map(|message| self.edge.forward(client, message)) {
                    Ok(Ok(())) => {}
                    Ok(Err(error)) => session.refuse(error),
                    Err(closed) => break closed,
                }
            };
            self.edge.hang_up(client);
            Box::pin(session.close(closed)).await;
            // Its budget must be free for the next connection by the time that its permits are.
            drop((session, permits));
        });
    }

    fn ask<'a>(&'a self, question: &'a Question) -> BoxFuture<'a, Option<String>> {
        Box::pin(self.edge.ask(question))
    }

    fn failure(&self) -> Option<String> {
        self.failure.lock().clone()
    }

    fn has_lost_lease(&self) -> bool {
        self.has_lost_lease.load(Ordering::Relaxed)
    }

    fn leave(&self, with_all: bool) {
        for &node in &self.roster.borrow().nodes {
            self.bus.send(node, if with_all { Message::Stop } else { Message::Leaving });
        }
    }

    fn close(&self) {
        self.edge.close();
    }
}
