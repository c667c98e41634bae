//! One hall on several nodes. Each node is an *edge* for its sockets and a *runner* of some matches,
//! and one is the *leader*, on which the hall runs.

mod bus;
mod edge;
mod exchange;
mod import;
mod leader;
mod lease;
mod link;
mod membership;
mod message;
mod nats;
mod nodes;
mod postgres;
mod runner;
mod seal;
mod sessions;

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
use self::lease::{Lease, Roll};
use self::message::Message;
use self::nats::Nats;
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

struct Member {
    bus: Arc<Bus>,
    edge: Edge,
    leader: mpsc::UnboundedSender<Input>,
    roll: watch::Sender<Roll>,
    has_lost_lease: AtomicBool,
    trouble: Mutex<Option<String>>,
}

/// Starts a node, with a new id.
pub(crate) async fn join(
    database: &ServiceUrl,
    settings: Settings,
    catalog: Catalog,
    door_threads: Handle,
    supervisor: &mut Supervisor,
) -> Result<Arc<Services>, StartError> {
    let missing =
        || StartError::Settings("a hall in PostgreSQL needs --nats nats://HOST too".into());
    let url = settings.nats.as_ref().ok_or_else(missing)?;
    let unusable = |cause| StartError::Settings(format!("cannot use NATS at {url}: {cause}"));
    let client = nats::connect(url).await.map_err(unusable)?;
    let id = u64::from_le_bytes(random_bytes()).max(1);
    let failed = StartError::database(&settings.database);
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
    let member = Arc::new(Member {
        bus,
        edge,
        leader,
        roll: watch::Sender::default(),
        has_lost_lease: false.into(),
        trouble: Mutex::default(),
    });
    let services = Services::start(
        settings,
        catalog,
        store,
        Some(member.clone()),
        features::FOR_MATCHES,
        door_threads,
        supervisor,
    )
    .await?;
    let exchange = Exchange::new(member.clone(), services.clone(), nats);
    supervisor.spawn("the exchange", exchange.run());
    supervisor
        .spawn("the lease", membership::run(member.clone(), lease, services.stopping.clone()));
    supervisor.spawn(
        "the hall",
        services.stopping.clone().run_until_cancelled_owned(leader::run(
            member,
            services.clone(),
            inputs,
        )),
    );
    tracing::info!("joined as node {id:x}");
    Ok(services)
}

impl Member {
    fn lose_lease(&self, how: &str) {
        tracing::warn!("this node {how}, so it gives up its matches and its sockets");
        self.has_lost_lease.store(true, Ordering::Relaxed);
    }

    /// The leader's task runs for as long as anyone cares.
    fn tell_leader(&self, input: Input) {
        let _ = self.leader.send(input);
    }
}

impl Runner for Member {
    fn spawn(self: Arc<Self>, _: Arc<dyn Host>, handle: Arc<MatchHandle>, opening: Opening) {
        self.tell_leader(Input::Launch(handle, opening));
    }
}

impl Node for Member {
    fn serve(
        self: Arc<Self>,
        services: Arc<Services>,
        connection: Arc<Connection>,
        caller: Caller,
        permits: Box<dyn Send>,
    ) {
        let session = Session::new(&services, connection.clone(), caller.clone());
        services.sessions.spawn(async move {
            sessions::forward(session, &self.edge, self.edge.admit(connection, caller)).await;
            drop(permits);
        });
    }

    fn ask<'a>(&'a self, question: &'a Question) -> BoxFuture<'a, Option<String>> {
        Box::pin(self.edge.ask(question))
    }

    fn failure(&self) -> Option<String> {
        self.trouble.lock().clone()
    }

    fn has_lost_lease(&self) -> bool {
        self.has_lost_lease.load(Ordering::Relaxed)
    }

    fn leave(&self, with_all: bool) {
        for &node in &self.roll.borrow().nodes {
            self.bus.send(node, if with_all { Message::Stop } else { Message::Leaving });
        }
    }

    fn close(&self) {
        self.edge.close();
    }
}
