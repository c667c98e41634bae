use super::*;
use crate::Tick;

const SNAPSHOT: &str = r#"{"type":"snapshot","view":{"entities":[{"id":2,"x":3,"y":6,"ready_at":60}],"status":{"a":1}}}"#;

fn ends(words: &[&str]) -> (Words, Encoder, Decoder) {
    let mut decoder = Decoder::default();
    decoder.text(format!(r#"{{"type":"welcome","words":{words:?}}}"#).as_bytes());
    decoder.text(SNAPSHOT.as_bytes());
    let words = Words::new(words.iter().map(ToString::to_string).collect());
    (words, Encoder::after(SNAPSHOT.as_bytes()), decoder)
}

/// The example in `docs/compact.md`. Clients rely on these bytes.
#[test]
fn a_step_is_ten_bytes() {
    let (words, mut encoder, mut decoder) = ends(&[r#""changed""#]);
    let frame = r#"{"type":"frame","tick":61,"changed":[{"id":2,"x":4,"y":6,"ready_at":65}]}"#;
    let mut bytes = Vec::new();
    encoder.write_frame(&words, frame.as_bytes(), &mut bytes);
    assert_eq!(bytes, [0xf4, 0x01, 0x01, 0x0d, 0x02, 0x17, 0x04, 0x11, 0x04, 0x51]);
    assert_eq!(decoder.binary(&bytes).unwrap(), frame.as_bytes());
}

#[test]
fn any_status_becomes_any_other() {
    let statuses = [
        "{}",
        r#"{"a":0,"b":4294967295,"c":4294967296,"d":-1,"e":1.5,"f":null,"g":true}"#,
        r#"{"b":0,"a":4294967295,"":"","d":[],"f":{}}"#,
        r#"{"a":"[{\",:\\","d":[1,[2,{"x":"é\n"}],3],"f":{"a":[[]]}}"#,
        r#"{"a":"{","d":[[1],[2,{"y":1,"x":""}]],"\":":"["}"#,
    ];
    let (words, mut encoder, mut decoder) = ends(&[r#""a""#, "[[]]", "true"]);
    for status in statuses.iter().flat_map(|one| statuses.map(|other| [*one, other])).flatten() {
        let frame = format!(r#"{{"type":"frame","tick":7,"status":{status},"later":{status}}}"#);
        let mut bytes = Vec::new();
        encoder.write_frame(&words, frame.as_bytes(), &mut bytes);
        assert_eq!(String::from_utf8(decoder.binary(&bytes).unwrap()).unwrap(), frame);
    }
}

#[test]
fn an_ack_holds_any_seq() {
    let mut bytes = Vec::new();
    write_ack(u64::MAX, Tick(9), &mut bytes);
    let json = format!(r#"{{"type":"ack","seq":{},"tick":9}}"#, u64::MAX);
    assert_eq!(Decoder::default().binary(&bytes).unwrap(), json.as_bytes());
}

#[test]
fn a_small_message_cannot_stand_for_a_huge_one_or_a_deep_one() {
    let huge = format!("\"{}\"", "x".repeat(1 << 20));
    let (words, mut encoder, mut decoder) = ends(&[&huge]);
    let mut read = |json: String| {
        let mut bytes = Vec::new();
        words.write_whole(json.as_bytes(), &mut bytes);
        decoder.binary(&bytes).is_ok()
    };
    assert_eq!([3, 4].map(|n| read(format!("[{}]", vec![&*huge; n].join(",")))), [true, false]);
    assert_eq!([16, 17].map(|n| read("[".repeat(n) + &"]".repeat(n))), [true, false]);

    let piled_up = [3, 4, 5, 6].map(|id| {
        let frame = format!(r#"{{"type":"frame","tick":1,"changed":[{{"id":{id},"a":{huge}}}]}}"#);
        let mut bytes = Vec::new();
        encoder.write_frame(&words, frame.as_bytes(), &mut bytes);
        decoder.binary(&bytes).is_ok()
    });
    assert_eq!(piled_up, [true, true, true, false]);
}
