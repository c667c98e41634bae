//! Fuzzes the parser that `PARSER` names.
#![no_main]

use std::sync::LazyLock;

use tiltyard_tests::PARSERS;

static PARSER: LazyLock<fn(&str) -> bool> = LazyLock::new(|| {
    let name = std::env::var("PARSER").unwrap_or_default();
    let found = PARSERS.iter().find(|(known, _)| *known == name);
    found.expect("set PARSER to message, village, replay or query").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    PARSER(&String::from_utf8_lossy(bytes));
});
