//! The figures at `/metrics`.

use prometheus::core::Collector;
use prometheus::{
    Gauge, Histogram, HistogramOpts, IntCounter, IntCounterVec, Opts, Registry, TextEncoder,
};
use tiltyard_protocol::ErrorCode;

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

    /// The counters and these gauges, each a name, its help and its value, as Prometheus text.
    pub(crate) fn render(&self, gauges: &[(&str, &str, f64)]) -> prometheus::Result<String> {
        let mut families = self.registry.gather();
        for (name, help, value) in gauges {
            let gauge = Gauge::new(format!("tiltyard_{name}"), *help)?;
            gauge.set(*value);
            families.extend(gauge.collect());
        }
        TextEncoder::new().encode_to_string(&families)
    }
}

fn register<C: Collector + Clone + 'static>(to: &Registry, metric: C) -> prometheus::Result<C> {
    to.register(Box::new(metric.clone())).map(|()| metric)
}
