//! Fuzzes the parser that `PARSER` names.
#![no_main]

use std::sync::LazyLock;

use tiltyard_tests::PARSERS;

static PARSER: LazyLock<fn(&[u8]) -> bool> = LazyLock::new(|| {
    let name = std::env::var("PARSER").unwrap_or_default();
    let found = PARSERS.iter().find(|(known, _)| *known == name);
    found.expect("set PARSER to message, village, replay, query, keys or compact").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    PARSER(bytes);
});
