//! The files that the pages load.

use std::sync::LazyLock;

use xxhash_rust::xxh3::Xxh3Default;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

/// Each with its name and its content type.
pub const ASSETS: &[(&str, &str, &str)] = &[
    ("bell.js", SCRIPT, include_str!("../../web/bell.js")),
    ("buttons.js", SCRIPT, include_str!("../../web/buttons.js")),
    ("clipboard.js", SCRIPT, include_str!("../../web/clipboard.js")),
    ("field.js", SCRIPT, include_str!("../../web/field.js")),
    ("glyphs.js", SCRIPT, include_str!("../../web/glyphs.js")),
    ("grid.js", SCRIPT, include_str!("../../web/grid.js")),
    ("icon.svg", "image/svg+xml", include_str!("../../web/icon.svg")),
    ("keyboard.js", SCRIPT, include_str!("../../web/keyboard.js")),
    ("names.js", SCRIPT, include_str!("../../web/names.js")),
    ("notices.js", SCRIPT, include_str!("../../web/notices.js")),
    ("pad.js", SCRIPT, include_str!("../../web/pad.js")),
    ("play.css", STYLE, include_str!("../../web/play.css")),
    ("play.js", SCRIPT, include_str!("../../web/play.js")),
    ("screen.css", STYLE, include_str!("../../web/screen.css")),
    ("site.css", STYLE, include_str!("../../web/site.css")),
    ("socket.js", SCRIPT, include_str!("../../web/socket.js")),
    ("stage.js", SCRIPT, include_str!("../../web/stage.js")),
    ("storage.js", SCRIPT, include_str!("../../web/storage.js")),
    ("style.js", SCRIPT, include_str!("../../web/style.js")),
    ("thumbs.js", SCRIPT, include_str!("../../web/thumbs.js")),
    ("tournament.js", SCRIPT, include_str!("../../web/tournament.js")),
    ("transport.js", SCRIPT, include_str!("../../web/transport.js")),
];

/// It changes with any of the files, so each can be cached for good under it.
pub static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hash = Xxh3Default::new();
    ASSETS.iter().for_each(|(_, _, text)| hash.update(text.as_bytes()));
    format!("{:016x}", hash.digest())
});
