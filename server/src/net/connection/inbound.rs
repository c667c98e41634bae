//! Turns a client's text into a message, or into an error that says what is wrong with it.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::server::Error;
use tiltyard_protocol::{ErrorCode, MatchId, text};

#[derive(Debug, Serialize, Deserialize)]
pub enum Inbound {
    Command(RawCommand),
    Other(Box<ClientMessage>),
}

impl Inbound {
    pub(crate) fn other(self) -> Option<ClientMessage> {
        if let Self::Other(message) = self { Some(*message) } else { None }
    }
}

/// A `command` message. Most messages are these, so the command stays text until its game reads it.
#[derive(Debug, Serialize, Deserialize)]
pub struct RawCommand {
    #[serde(rename = "type")]
    _type: CommandType,
    pub command: Box<RawValue>,
    pub seq: Option<u64>,
    #[serde(rename = "match")]
    pub match_id: Option<MatchId>,
    pub pace: Option<u8>,
}

impl RawCommand {
    pub(crate) fn refused(&self, mut error: Error) -> Error {
        error.seq = self.seq;
        error
    }
}

#[derive(Debug, Serialize, Deserialize)]
enum CommandType {
    #[serde(rename = "command")]
    Command,
}

pub fn parse(json: &str, depth_limit: u32) -> Result<Inbound, Error> {
    let bad = |message: String| Error::new(ErrorCode::BadMessage, message);
    if depth(json) > depth_limit {
        return Err(bad(format!("A message may nest at most {depth_limit} levels deep.")));
    }
    if !json.trim_start().starts_with('{') {
        return Err(bad("A message is one JSON object, such as {\"type\":\"leave\"}.".into()));
    }
    match serde_json::from_str::<RawCommand>(json) {
        Ok(raw) if raw.command.get().starts_with('{') => return Ok(Inbound::Command(raw)),
        _ => {}
    }
    serde_json::from_str(json).map(Inbound::Other).map_err(|cause| {
        let what = if cause.is_data() { "Bad message" } else { "Malformed JSON" };
        let mut error = bad(format!("{what}: {}.", text::shorten(&cause.to_string(), 300)));
        error.seq = seq_of(json);
        error
    })
}

/// The `seq` of a message that is refused unread.
pub(super) fn seq_of(json: &str) -> Option<u64> {
    #[derive(Deserialize)]
    struct Numbered {
        seq: u64,
    }
    serde_json::from_str(json).ok().map(|Numbered { seq }| seq)
}

fn depth(json: &str) -> u32 {
    let (mut depth, mut deepest, mut in_string) = (0_u32, 0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_are_not_nesting() {
        assert_eq!(depth(r#"{"a":[{"b":"[[[\"[[["}],"c":[]}"#), 3);
    }

    #[test]
    fn a_malformed_command_keeps_its_seq() {
        let error = parse(r#"{"type":"command","seq":7,"command":"attack"}"#, 16).unwrap_err();
        assert_eq!((error.code, error.seq), (ErrorCode::BadMessage, Some(7)));
    }

    #[test]
    fn an_array_is_not_a_message() {
        assert!(parse(r#"["leave"]"#, 16).is_err());
    }
}
