//! The HTTP side: the API, its description, and the pages for people.

mod archive;
mod extract;
mod failure;
mod health;
mod hint;
mod listener;
mod openapi;
mod pace;
mod pages;
pub(crate) mod params;
mod playback;
mod standings;
mod stream;
mod time;
mod upgrade;

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, Uri};
use axum::middleware::from_fn_with_state;
use axum::routing::get;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, text};
use tokio::net::TcpListener;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::cors::{Any, CorsLayer};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use self::failure::Failure;
use crate::services::Services;

type Shared = axum::extract::State<Arc<Services>>;

/// Serves until the server stops.
pub(crate) async fn serve(services: Arc<Services>, socket: TcpListener) {
    let accepting = listener::accept(services.clone(), socket, router(services.clone()));
    services.stopping.run_until_cancelled(accepting).await;
}

fn router(services: Arc<Services>) -> Router {
    let (api, description) = OpenApiRouter::with_openapi(openapi::base())
        .routes(routes!(health::health))
        .routes(routes!(health::metrics))
        .routes(routes!(archive::list))
        .routes(routes!(archive::export))
        .routes(routes!(playback::summary))
        .routes(routes!(playback::log))
        .routes(routes!(playback::frames))
        .routes(routes!(playback::inputs))
        .routes(routes!(playback::state))
        .routes(routes!(playback::verify))
        .routes(routes!(standings::matches))
        .routes(routes!(standings::player))
        .routes(routes!(standings::leaderboard))
        .routes(routes!(standings::stats))
        .split_for_parts();
    let description = Bytes::from(openapi::finish(description));
    let describe = async move || ([(CONTENT_TYPE, "application/json")], description);
    let pace = from_fn_with_state(services.clone(), pace::pace);
    let cors = CorsLayer::new().allow_origin(Any).allow_methods([Method::GET]).allow_headers(Any);
    api.route("/openapi.json", get(describe))
        .route("/", get(pages::home))
        .route("/replays/{id}", get(pages::replay))
        .fallback(not_found)
        .method_not_allowed_fallback(not_allowed)
        .layer(pace.clone())
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .layer(cors.expose_headers(Any))
        .route("/ws", get(upgrade::upgrade).fallback(not_allowed).layer(pace))
        .layer(from_fn_with_state(services.clone(), failure::count))
        .with_state(services)
}

async fn not_found(uri: Uri) -> Failure {
    let path = text::shorten(uri.path(), 80);
    Error::new(
        ErrorCode::NotFound,
        format!("Nothing is at {path}. /openapi.json lists the routes."),
    )
    .into()
}

async fn not_allowed(method: Method) -> Failure {
    Error::new(ErrorCode::MethodNotAllowed, format!("Use GET here, not {method}.")).into()
}
