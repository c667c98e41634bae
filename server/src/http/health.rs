//! What a monitor asks.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::IntoResponse;
use tiltyard_protocol::http::Health;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, PROTOCOL};

use crate::db::set_aside;
use crate::routing::{Failure, Shared};
use crate::services::Services;

/// Health, version and the server's id
#[utoipa::path(get, path = "/healthz", tag = "server", responses(
    (status = OK, description = "All is well, or only the daily backup has failed", body = Health),
    (status = SERVICE_UNAVAILABLE, description = "Nothing can be stored, or the disk is nearly full, though play goes on; or this node cannot reach NATS", body = Health)))]
pub(super) async fn health(services: Shared) -> impl IntoResponse {
    let error = services.store.failure().map(|cause| {
        Error::new(ErrorCode::StorageFailed, format!("The database cannot be written: {cause}."))
    });
    let cut_off = services.directory.node.as_ref().and_then(|node| node.failure());
    let error = error.or(cut_off.map(|cause| Error::new(ErrorCode::Paused, cause)));
    let error = error.or(services.hall.check_space().err());
    let code = if error.is_some() { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::OK };
    // A failed backup is no reason for a balancer to turn players away, or for a deployment to fail.
    let unsaved = services.backup_failure.lock().as_ref().map(|cause| {
        Error::new(ErrorCode::StorageFailed, format!("The daily backup has failed: {cause}."))
    });
    let error = error.or(unsaved);
    let health = Health {
        status: if error.is_some() { "degraded" } else { "ok" }.into(),
        version: env!("CARGO_PKG_VERSION").into(),
        protocol: PROTOCOL,
        server_id: services.store.server_id.clone(),
        private: services.settings.entry_code.is_some(),
        error,
    };
    (code, [(CACHE_CONTROL, "no-store")], Json(health))
}

/// Figures for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "server",
    responses((status = OK, description = "Prometheus text", body = String, content_type = "text/plain")))]
pub(super) async fn metrics(services: Shared) -> Result<impl IntoResponse, Failure> {
    let Services { metrics, hall, limiter, store, .. } = &**services;
    let counts = hall.counts();
    let tasks = tokio::runtime::Handle::current().metrics().num_alive_tasks();
    let lag = services.journal.lag().as_secs_f64();
    let set_aside = set_aside::records_set_aside(store).await.map_or(f64::NAN, f64::from);
    let backup_failed = services.backup_failure.lock().is_some();
    let text = metrics.render(&[
        ("connections", "Open connections, HTTP and WebSocket", limiter.connections().into()),
        ("visitors", "Sockets that have said hello", counts.visitors as f64),
        ("screens", "Visitors over SSH", limiter.screens().into()),
        ("matches", "Running matches", counts.matches as f64),
        ("tables", "Tables with a free seat", counts.tables as f64),
        ("queued", "Players waiting for a quick match", counts.queued as f64),
        ("tasks", "Live tasks", tasks as f64),
        ("records_set_aside", "Stored records that could not be read", set_aside),
        ("backup_failed", "1 while the daily backup fails", backup_failed.into()),
        ("journal_lag_seconds", "Age of the oldest unwritten input", lag),
        (
            "storage_healthy",
            "1 while the database can be written",
            store.failure().is_none().into(),
        ),
    ]);
    let text = text.map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))?;
    Ok(([(CONTENT_TYPE, prometheus::TEXT_FORMAT)], text))
}
