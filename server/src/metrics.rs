//! The figures at `/metrics`.

use prometheus::core::Collector;
use prometheus::{
    Gauge, Histogram, HistogramOpts, IntCounter, IntCounterVec, Opts, Registry, TextEncoder,
};
use tiltyard_protocol::ErrorCode;

use crate::server::Services;

pub(crate) struct Metrics {
    registry: Registry,
    refusals: IntCounterVec,
    pub(crate) tick_lateness: Histogram,
    pub(crate) replays_stored: IntCounter,
    pub(crate) matches_aborted: IntCounter,
}

impl Metrics {
    pub(crate) fn new() -> prometheus::Result<Self> {
        let registry = Registry::new();
        let lateness = HistogramOpts::new("tiltyard_tick_lateness_seconds", "How late ticks ran")
            .buckets(vec![0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0]);
        let refusals = Opts::new("tiltyard_refusals_total", "Errors sent to clients, by code");
        let counter = |name, help| register(&registry, IntCounter::new(name, help)?);
        let metrics = Self {
            tick_lateness: register(&registry, Histogram::with_opts(lateness)?)?,
            refusals: register(&registry, IntCounterVec::new(refusals, &["kind"])?)?,
            replays_stored: counter("tiltyard_replays_stored_total", "Replays stored")?,
            matches_aborted: counter("tiltyard_matches_aborted_total", "Matches aborted")?,
            registry,
        };
        // An alert on a rate needs its series to exist before the first refusal.
        for code in [ErrorCode::RateLimited, ErrorCode::LimitReached, ErrorCode::StorageFailed] {
            metrics.refusals.with_label_values(&[code.to_string()]);
        }
        Ok(metrics)
    }

    pub(crate) fn refused(&self, code: ErrorCode) {
        self.refusals.with_label_values(&[code.to_string()]).inc();
    }
}

fn register<C: Collector + Clone + 'static>(to: &Registry, metric: C) -> prometheus::Result<C> {
    to.register(Box::new(metric.clone())).map(|()| metric)
}

/// The counters, and gauges read from the parts that own them, as Prometheus text.
pub(crate) fn render(services: &Services) -> prometheus::Result<String> {
    let Services { metrics, hall, gate, store, .. } = services;
    let census = hall.census();
    let tasks = tokio::runtime::Handle::current().metrics().num_alive_tasks();
    let mut families = metrics.registry.gather();
    for (name, help, value) in [
        ("connections", "Open connections, HTTP and WebSocket", gate.connections().into()),
        ("visitors", "Sockets that have said hello", census.visitors as f64),
        ("matches", "Running matches", census.matches as f64),
        ("tables", "Tables with a free seat", census.tables as f64),
        ("queued", "Players waiting for a quick match", census.queued as f64),
        ("tasks", "Live tasks", tasks as f64),
        (
            "journal_lag_seconds",
            "Age of the oldest unwritten input",
            store.journal.lag().as_secs_f64(),
        ),
        (
            "storage_healthy",
            "1 while the database can be written",
            store.trouble().is_none().into(),
        ),
    ] {
        let gauge = Gauge::new(format!("tiltyard_{name}"), help)?;
        gauge.set(value);
        families.extend(gauge.collect());
    }
    TextEncoder::new().encode_to_string(&families)
}
