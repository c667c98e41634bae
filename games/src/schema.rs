//! A type's JSON Schema, as one document with no references in it.

use std::collections::HashMap;

use serde_json::{Value, json};
use utoipa::ToSchema;

pub(crate) fn of<T: ToSchema>() -> Value {
    let mut parts = Vec::new();
    T::schemas(&mut parts);
    let parts =
        parts.into_iter().map(|(name, part)| (format!("#/components/schemas/{name}"), json!(part)));
    let mut schema = json!(T::schema());
    inline(&mut schema, &parts.collect());
    schema
}

/// No game's type contains itself.
fn inline(schema: &mut Value, parts: &HashMap<String, Value>) {
    if let Some(part) = schema.get("$ref").and_then(|path| parts.get(path.as_str()?)) {
        *schema = part.clone();
    }
    match schema {
        Value::Object(fields) => fields.values_mut().for_each(|field| inline(field, parts)),
        Value::Array(items) => {
            // `Unknown` stands for what a later release may add, and is never sent.
            let is_unknown = |item: &Value| {
                let mut tags =
                    item["properties"].as_object().into_iter().flat_map(|it| it.values());
                item == "unknown" || tags.any(|tag| tag["enum"] == json!(["unknown"]))
            };
            items.retain(|item| !is_unknown(item));
            items.iter_mut().for_each(|item| inline(item, parts));
        }
        _ => {}
    }
}
