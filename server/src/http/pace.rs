//! Charges an address for its requests and their answers, and slows one that asks for too much.

use axum::Extension;
use axum::body::HttpBody;
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;

use crate::net::limits::Peer;
use crate::routing::Shared;

/// A streamed answer has no size yet, and is limited as a costly call.
pub(super) async fn pace(
    services: Shared,
    Extension(peer): Extension<Peer>,
    request: Request,
    next: Next,
) -> Response {
    let budget =
        services.limiter.address_budget(services.limiter.caller(peer.ip, request.headers()));
    if matches!(request.uri().path(), "/healthz" | "/ws" | "/play") {
        budget.begin_connection().await;
        return next.run(request).await;
    }
    budget.begin_request().await;
    let response = next.run(request).await;
    budget.charge_answer(response.body().size_hint().lower());
    response
}
