//! What `/openapi.json` says beyond the routes' own descriptions.

use serde_json::{Value, json};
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

/// The document, as JSON.
pub(super) fn finish(description: openapi::OpenApi) -> String {
    let mut document = json!(with_errors(description));
    for side in ["Client", "Server"] {
        name_messages(&mut document["components"]["schemas"], side);
    }
    document.to_string()
}

/// Gives each message a schema of its own, such as `ServerSnapshot`. Generators of clients cannot
/// make types of them where they stand, inside the list of all messages.
fn name_messages(schemas: &mut Value, side: &str) -> Option<()> {
    let union = format!("{side}Message");
    let mut messages = schemas[&union]["oneOf"].take();
    for message in messages.as_array_mut()? {
        let tag = ["/allOf/1/properties/type/enum/0", "/properties/type/enum/0"];
        let words = tag.iter().find_map(|at| message.pointer(at)?.as_str())?.split('_');
        let name =
            words.fold(side.to_owned(), |name, word| name + &word[..1].to_uppercase() + &word[1..]);
        let reference = json!({ "$ref": format!("#/components/schemas/{name}") });
        schemas[name] = std::mem::replace(message, reference);
    }
    schemas[&union]["oneOf"] = messages;
    Some(())
}

/// Adds the errors that every route of the API can give.
fn with_errors(mut description: openapi::OpenApi) -> openapi::OpenApi {
    for (path, item) in &mut description.paths.paths {
        let Some(operation) = item.get.as_mut().filter(|_| path.starts_with("/api/")) else {
            continue;
        };
        let errors = [
            ("400", "A parameter is unknown or wrong; the message names it"),
            ("401", "The hall is private: send its entry code or a token as a bearer token"),
            ("403", "It is a run of the daily game, whose day is still open"),
            ("404", "There is no such thing"),
            ("429", "A limit is reached"),
            ("503", "The database cannot be read, or the server is full"),
        ];
        for (status, meaning) in errors.into_iter().filter(|(status, _)| match *status {
            "403" => path.contains("/replays/{id}/"),
            "404" => path.contains('{'),
            _ => true,
        }) {
            let body = Content::new(Some(Ref::from_schema_name("ErrorBody")));
            let response =
                ResponseBuilder::new().description(meaning).content("application/json", body);
            operation.responses.responses.insert(status.into(), response.build().into());
        }
    }
    description
}
