//! The ways in for outside text, each followed far enough to find a panic behind it. The fuzzer
//! drives these, and a test runs them on `fixtures/parsers`.

mod keys;

use serde_json::{Value, json};
use tiltyard_games::{Catalog, Match, Mode, Refusal, Setup};
use tiltyard_protocol::client::ClientMessage;
use tiltyard_protocol::compact::Decoder;
use tiltyard_protocol::{BotLevel, MatchId, Name, Object, Seat, SeatedPlayer};
use tiltyard_screens::Playback;
use tiltyard_server::{Inbound, parse_message};

/// Says whether the bytes were accepted.
type Parser = fn(&[u8]) -> bool;

pub const PARSERS: [(&str, Parser); 6] = [
    ("message", |bytes| message(&String::from_utf8_lossy(bytes))),
    ("village", |bytes| village(&String::from_utf8_lossy(bytes))),
    ("replay", |bytes| replay(&String::from_utf8_lossy(bytes))),
    ("query", |bytes| query(&String::from_utf8_lossy(bytes))),
    ("keys", keys::keys),
    ("compact", compact),
];

fn start(mode: Mode, options: Object, bot: Option<BotLevel>) -> Result<Match, Refusal> {
    let players = Seat::first((*mode.seats().start()).into()).map(|seat| SeatedPlayer {
        seat,
        bot,
        ..Default::default()
    });
    mode.start(Setup::new(MatchId::default(), 1.into(), options, players.collect()))
}

/// One message a line. Commands go to the match that the last `create` began, seat by seat.
fn message(text: &str) -> bool {
    let (mut play, mut accepted) = (None, true);
    for (line, seat) in text.lines().zip(Seat::first(2).collect::<Vec<_>>().into_iter().cycle()) {
        accepted &= match parse_message(line, 16) {
            Ok(Inbound::Command(raw)) => play.as_mut().is_some_and(|play: &mut Match| {
                play.advance(&mut Vec::new());
                play.command_json(seat, raw.command.get()).is_ok()
            }),
            Ok(Inbound::Other(message)) => match *message {
                ClientMessage::Hello(hello) => hello.name.is_none_or(|name| name_is_stable(&name)),
                ClientMessage::Create(create) => {
                    let mode = Catalog::default().find(&create.game, &create.mode);
                    play = mode
                        .and_then(|mode| start(mode, create.options.unwrap_or_default(), None))
                        .ok();
                    play.is_some()
                }
                _ => true,
            },
            Err(_) => false,
        };
    }
    accepted
}

/// A name that the server has accepted must find its own player when it is typed again.
fn name_is_stable(typed: &str) -> bool {
    let Ok(name) = typed.parse::<Name>() else { return false };
    assert_eq!(name.as_str().parse().as_ref(), Ok(&name));
    assert_eq!(name.key(), Name::key_of(typed));
    true
}

fn village(text: &str) -> bool {
    let options = Object::from_iter([("village".to_owned(), json!(text))]);
    let siege = Catalog::default().find("siege", "campaign");
    let Ok(mut play) = siege.and_then(|mode| start(mode, options, Some(BotLevel::Hard))) else {
        return false;
    };
    for _ in 0..80 {
        play.advance(&mut Vec::new());
    }
    true
}

fn replay(text: &str) -> bool {
    Playback::parse(text.to_owned()).map(|playback| playback.draw_samples()).is_ok()
}

/// Binary messages after a snapshot, each behind a byte that gives its length.
fn compact(mut bytes: &[u8]) -> bool {
    let mut decoder = Decoder::default();
    decoder.text(
        br#"{"type":"welcome","words":["\"changed\"","\"status\"","\"removed\"","[1,{\"a\":2}]"]}"#,
    );
    decoder.text(br#"{"type":"snapshot","view":{"entities":[{"id":2,"x":3,"y":6,"ready_at":60}],"status":{"a":[1]}}}"#);
    let mut accepted = true;
    while let Some(&length) = bytes.split_off_first() {
        let message = bytes.split_off(..bytes.len().min(length.into())).unwrap_or_default();
        accepted &= decoder
            .binary(message)
            .is_ok_and(|json| serde_json::from_slice::<Value>(&json).is_ok());
    }
    accepted
}

fn query(text: &str) -> bool {
    tiltyard_server::check_search(text.trim_end()).is_ok()
}
