//! One hall on several nodes. Each node is an *edge* for its sockets and a *runner* of some matches,
//! and one is the *leader*, on which the hall runs.

mod bus;
mod edge;
mod exchange;
mod leader;
mod link;
mod membership;
mod message;
mod nats;
mod runner;
mod seal;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tiltyard_games::Catalog;
use tiltyard_protocol::server::Error;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};

use self::bus::Bus;
use self::edge::Edge;
use self::exchange::Exchange;
use self::leader::Input;
use self::message::Message;
use self::nats::Nats;
use self::seal::Seal;
use crate::connection::Connection;
use crate::connection::inbound::Inbound;
use crate::database::ServiceUrl;
use crate::entropy::random_bytes;
use crate::error::StartError;
use crate::hall::{Caller, Question};
use crate::matches::{Host, MatchHandle, Opening, Runner};
use crate::node::Node;
use crate::services::Services;
use crate::settings::Settings;
use crate::store::{Lease, Roll};
use crate::supervisor::Supervisor;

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
    let secret = store.daily_secret(random_bytes()).await.map_err(&failed)?;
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
    let services =
        Services::start(settings, catalog, store, Some(member.clone()), door_threads, supervisor)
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
    fn admit(&self, connection: Arc<Connection>, caller: Caller) -> u64 {
        self.edge.admit(connection, caller)
    }

    fn forward(&self, number: u64, message: Inbound) -> Result<(), Error> {
        self.edge.forward(number, message)
    }

    fn hang_up(&self, number: u64) {
        self.edge.hang_up(number);
    }

    fn ask<'a>(&'a self, question: &'a Question) -> BoxFuture<'a, Option<String>> {
        Box::pin(self.edge.ask(question))
    }

    fn trouble(&self) -> Option<String> {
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
