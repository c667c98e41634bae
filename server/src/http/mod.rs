//! The HTTP side: the API, its description, and the pages for people.

mod archive;
mod cookies;
mod events;
pub(crate) mod filters;
mod games;
mod gate;
mod hall;
mod health;
mod hint;
mod insights;
mod listener;
mod openapi;
mod pace;
mod pages;
mod playback;
mod profiles;
mod reading;
mod spreadsheet;
mod standings;
mod stream;
mod upgrade;

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::Request;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, HeaderValue, Method, Uri, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, text};
use tokio::net::TcpListener;
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::cors::{AllowHeaders, Any, CorsLayer};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub(crate) use self::listener::turn_away;
use crate::features;
use crate::routing::{Failure, Shared, page, play};
use crate::services::Services;

/// Serves until the server stops.
pub(crate) async fn serve(services: Arc<Services>, socket: TcpListener, router: Router) {
    let accepting = listener::accept(services.clone(), socket, router);
    services.stopping.run_until_cancelled(accepting).await;
}

pub(crate) fn router(services: Arc<Services>) -> Router {
    let (api, description) = OpenApiRouter::with_openapi(openapi::base())
        .routes(routes!(health::health))
        .routes(routes!(health::metrics))
        .routes(routes!(archive::list))
        .routes(routes!(archive::export))
        .routes(routes!(archive::export_csv))
        .routes(routes!(events::events))
        .routes(routes!(insights::insights))
        .routes(routes!(playback::summary))
        .routes(routes!(playback::log))
        .routes(routes!(playback::frames))
        .routes(routes!(playback::inputs))
        .routes(routes!(playback::state))
        .routes(routes!(playback::verify))
        .routes(routes!(games::games))
        .routes(routes!(hall::matches))
        .routes(routes!(hall::table))
        .routes(routes!(profiles::player))
        .routes(routes!(profiles::versus))
        .routes(routes!(profiles::ratings))
        .routes(routes!(standings::leaderboard))
        .routes(routes!(standings::stats))
        .merge(features::routes())
        .split_for_parts();
    let description = Bytes::from(openapi::finish(description));
    let describe = async move || ([(CONTENT_TYPE, "application/json")], description);
    let pace = from_fn_with_state(services.clone(), pace::pace);
    let cors = CorsLayer::new().allow_origin(Any).allow_methods([Method::GET]);
    // To a browser, `*` is every header but `Authorization`.
    let cors = cors.allow_headers(AllowHeaders::mirror_request());
    api.route("/openapi.json", get(describe))
        .merge(pages::router())
        .route("/assets/{version}/{*name}", get(play::asset))
        .fallback(not_found)
        .method_not_allowed_fallback(not_allowed)
        .layer(from_fn_with_state(services.clone(), gate::guard))
        .layer(pace.clone())
        .layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
        .layer(cors.expose_headers(Any))
        .route("/play/names", get(cookies::restore).post(cookies::keep).layer(pace.clone()))
        .route("/ws", get(upgrade::client).fallback(not_allowed).layer(pace))
        .layer(from_fn_with_state(services.clone(), gate::refuse_other_sites))
        .layer(from_fn_with_state(services.clone(), count_failures))
        .with_state(services)
}

async fn not_found(services: Shared, uri: Uri, headers: HeaderMap) -> Response {
    // The home page's links have the proxy's prefix, also for someone who has not come through it.
    let prefix = page::prefix(&services);
    if let Some(rest) =
        uri.to_string().strip_prefix(&format!("{prefix}/")).filter(|_| !prefix.is_empty())
    {
        let up = "../".repeat(uri.path().matches('/').count() - 1);
        return Redirect::temporary(&format!("{up}./{}", rest.trim_start_matches('/')))
            .into_response();
    }
    let path = text::shorten(uri.path(), 80);
    if pages::is_wanted(&uri, &headers) {
        let failure = Failure(Error::new(ErrorCode::NotFound, format!("Nothing is at {path}.")));
        return pages::explain(&uri, failure.into_response(), Vec::new());
    }
    Failure(Error::new(
        ErrorCode::NotFound,
        format!("Nothing is at {path}. /openapi.json lists the routes."),
    ))
    .into_response()
}

async fn not_allowed(method: Method) -> Failure {
    Error::new(ErrorCode::MethodNotAllowed, format!("Use GET here, not {method}.")).into()
}

/// Counts failures for `/metrics`, and leaves a browser or a cache nothing to guess: neither that some
/// text is a page, nor that a list, from which a name may since have gone, is still fresh.
async fn count_failures(services: Shared, request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    if let Some(error) = response.extensions().get::<Error>() {
        services.metrics.refused(error.code);
    }
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
        .headers_mut()
        .entry(header::CACHE_CONTROL)
        .or_insert(HeaderValue::from_static("no-cache"));
    response
}
