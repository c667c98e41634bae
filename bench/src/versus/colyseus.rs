//! Installs Colyseus, and lays out the tape as its schemas do best: flat records of small numbers,
//! with only the fields that change.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use crate::load::tape::{Moment, start_of};
use crate::machine::project;

type Record = Map<String, Value>;

pub(super) fn folder() -> PathBuf {
    project().join("bench/colyseus")
}

pub(super) fn bun() -> PathBuf {
    folder().join("node_modules/@oven/bun-linux-x64/bin/bun")
}

/// Gives the versions.
pub(super) fn install() -> Result<String> {
    if !bun().exists() {
        let mut npm = Command::new("npm");
        npm.args(["ci", "--no-audit", "--no-fund"]).current_dir(folder()).stdout(std::io::stderr());
        let status = npm.status().context("Colyseus needs Node.js and npm")?;
        ensure!(status.success(), "npm could not install Colyseus");
    }
    let mut versions = Vec::new();
    for package in ["core", "schema", "ws-transport", "bun-websockets"] {
        let file = folder().join(format!("node_modules/@colyseus/{package}/package.json"));
        let about: Value = serde_json::from_slice(&std::fs::read(file)?)?;
        versions.push(format!("@colyseus/{package} {}", about["version"].as_str().unwrap_or("?")));
    }
    for (name, program) in [("Node.js", "node".into()), ("Bun", bun())] {
        let printed = Command::new(program).arg("--version").output()?.stdout;
        versions.push(format!("{name} {}", String::from_utf8(printed)?.trim()));
    }
    Ok(versions.join(", "))
}

#[derive(Default)]
struct Layout {
    /// As with Tiltyard's `words`, what is sent often goes as its place in a list.
    words: Vec<Value>,
    /// For each group of records, each field's type.
    types: BTreeMap<&'static str, BTreeMap<String, &'static str>>,
    records: BTreeMap<(&'static str, String), Record>,
    /// This tick's: a group, a key, and the fields that change or else null.
    changes: Vec<Value>,
}

/// What `server.mjs` reads.
pub(super) fn lay_out(tape: &[Moment]) -> Result<Value> {
    let (mut layout, mut ticks, mut firsts) = (Layout::default(), Vec::new(), Vec::new());
    for (place, moment) in tape.iter().enumerate() {
        for message in &moment.messages {
            let message: Value = serde_json::from_slice(message)?;
            if message["tick"] == 0 {
                // A room can begin here, so all is set. Colyseus sends only what differs.
                firsts.push(place);
                layout.clear_entities();
                layout.records.clear();
            }
            layout.take(&message);
        }
        ticks.push(std::mem::take(&mut layout.changes));
    }
    Ok(
        json!({ "types": layout.types, "ticks": ticks, "firsts": firsts, "stride": start_of(1, tape) }),
    )
}

impl Layout {
    fn take(&mut self, message: &Value) {
        let list = |name: &str| message[name].as_array().into_iter().flatten();
        if message["type"] == "ended" {
            self.set("scene", "outcome".into(), &json!({ "text": message["outcome"].to_string() }));
        } else if let Some(view) = message.get("view") {
            // The transcript is left out, since a player has had its lines.
            let names: Vec<_> = list("players").map(|player| &player["name"]).collect();
            let text = json!([message["match"], names]).to_string();
            self.set("scene", "match".into(), &json!({ "text": text, "terrain": view["terrain"] }));
            self.clear_entities();
            self.set("status", "s".into(), &view["status"]);
        }
        for entity in list("changed") {
            let mut entity = entity.clone();
            let id =
                entity.as_object_mut().and_then(|fields| fields.remove("id")).unwrap_or_default();
            self.set(
                if entity["kind"] == "mark" { "marks" } else { "characters" },
                id.to_string(),
                &entity,
            );
        }
        list("removed").map(Value::to_string).for_each(|id| self.remove(|_, key| *key == id));
        message.get("status").into_iter().for_each(|status| self.set("status", "s".into(), status));
        // An event reuses a slot, and its tick tells it from the one before.
        for (slot, event) in ('a'..).zip(list("events")) {
            let mut event = event.clone();
            event["at"] = (message["tick"].as_u64().unwrap_or(0) % 256).into();
            self.set("events", slot.into(), &event);
        }
    }

    fn clear_entities(&mut self) {
        self.remove(|group, _| matches!(group, "marks" | "characters"));
    }

    fn remove(&mut self, is_gone: impl Fn(&str, &String) -> bool) {
        let gone = self.records.extract_if(.., |(group, key), _| is_gone(group, key));
        self.changes.extend(gone.map(|((group, key), _)| json!([group, key, null])));
    }

    fn set(&mut self, group: &'static str, key: String, value: &Value) {
        let mut new = Record::new();
        self.flatten(String::new(), value, &mut new);
        let old = self.records.entry((group, key.clone())).or_default();
        for (name, value) in old.iter().filter(|_| group != "events") {
            new.entry(name).or_insert_with(|| if value.is_string() { "".into() } else { 0.into() });
        }
        new.retain(|name, value| old.insert(name.clone(), value.clone()).as_ref() != Some(value));
        for (name, value) in &new {
            let known = self.types.entry(group).or_default().entry(name.clone()).or_insert("uint8");
            match value.as_i64() {
                None => *known = "string",
                Some(..0) => *known = "int8",
                Some(256..) => *known = "uint16",
                Some(_) => {}
            }
        }
        self.changes.extend((!new.is_empty()).then(|| json!([group, key, new])));
    }

    fn flatten(&mut self, name: String, value: &Value, record: &mut Record) {
        let flat = match value {
            Value::Object(fields) if name != "_armory" => {
                return fields
                    .iter()
                    .for_each(|(key, it)| self.flatten(format!("{name}_{key}"), it, record));
            }
            Value::Array(sides) if name == "_sides" => {
                return (0..)
                    .zip(sides)
                    .for_each(|(at, it)| self.flatten(format!("{name}{at}"), it, record));
            }
            // A byte for each coordinate.
            Value::Array(cells) if name == "_cells" => {
                let numbers = cells.iter().flat_map(|cell| [&cell[0], &cell[1]]);
                numbers
                    .map(|it| char::from(b'a' + it.as_u64().unwrap_or(0) as u8))
                    .collect::<String>()
                    .into()
            }
            _ if value.is_number() || name == "_text" => value.clone(),
            _ => {
                if !self.words.contains(value) {
                    self.words.push(value.clone());
                }
                self.words.iter().position(|word| word == value).map(|place| place + 1).into()
            }
        };
        record.insert(name.replacen('_', "f", 1), flat);
    }
}
