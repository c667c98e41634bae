//! What `/openapi.json` says beyond the routes' own descriptions.

use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::http::ErrorBody;
use tiltyard_protocol::server::ServerMessage;
use utoipa::OpenApi;
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Tiltyard",
        description = "Replays, rankings and live matches of a Tiltyard server. Games are played on \
            the WebSocket at `/ws`, whose messages are the schemas `ClientMessage` and `ServerMessage`.",
    ),
    // Relative, so that it holds under a proxy's path prefix.
    servers((url = ".")),
    components(schemas(ClientMessage, ServerMessage, ErrorBody)),
)]
struct Description;

pub(super) fn base() -> openapi::OpenApi {
    Description::openapi()
}

/// Adds the errors that every route of the API can give.
pub(super) fn with_errors(mut description: openapi::OpenApi) -> openapi::OpenApi {
    for (path, item) in &mut description.paths.paths {
        let Some(operation) = item.get.as_mut().filter(|_| path.starts_with("/api/")) else {
            continue;
        };
        let errors = [
            ("400", "A parameter is unknown or wrong; the message names it"),
            ("404", "There is no such thing"),
            ("429", "A limit is reached"),
            ("503", "The database cannot be read, or the server is full"),
        ];
        for (status, meaning) in
            errors.into_iter().filter(|(status, _)| *status != "404" || path.contains('{'))
        {
            let body = Content::new(Some(Ref::from_schema_name("ErrorBody")));
            let response =
                ResponseBuilder::new().description(meaning).content("application/json", body);
            operation.responses.responses.insert(status.into(), response.build().into());
        }
    }
    description
}
