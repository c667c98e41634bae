//! A message, written for each service so that a player's words stay words.

use serde_json::json;

use crate::base::webhook::Service;

/// The characters of one quotation. Two of them are well within every service's limit.
const LONGEST_QUOTE: usize = 200;

pub(super) struct Message {
    parts: Vec<Part>,
    pub(super) link: String,
}

enum Part {
    Own(String),
    Players(String),
}

/// Swaps whatever could end a code span, name a person or be taken for a link for its look-alike.
fn inert(text: &str) -> String {
    let text = tiltyard_protocol::text::shorten(text, LONGEST_QUOTE);
    let next = text.chars().skip(1).chain([' ']);
    let swap = |(character, next): (char, char)| match character {
        '`' => 'ʼ',
        '\\' => '⧵',
        '@' => '＠',
        '.' if !next.is_whitespace() => '․',
        ':' if !next.is_whitespace() => '꞉',
        other => other,
    };
    text.chars().zip(next).map(swap).collect()
}

impl Message {
    pub(super) fn new(link: String) -> Self {
        Self { parts: Vec::new(), link }
    }

    pub(super) fn say(mut self, words: &str) -> Self {
        self.parts.push(Part::Own(words.into()));
        self
    }

    /// For what a player has written, such as a name.
    pub(super) fn quote(mut self, words: &str) -> Self {
        self.parts.push(Part::Players(inert(words)));
        self
    }

    fn text(&self, quote: impl Fn(&str) -> String) -> String {
        let write = |part: &Part| match part {
            Part::Own(words) => words.clone(),
            Part::Players(words) => quote(words),
        };
        self.parts.iter().map(write).collect()
    }

    /// The type of the request's body, and the body.
    pub(super) fn body(&self, service: Service) -> (&'static str, String) {
        let (link, code) = (&self.link, |words: &str| format!("`{words}`"));
        let json = match service {
            Service::Ntfy => {
                return (
                    "text/plain; charset=utf-8",
                    format!("{}\n{link}", self.text(str::to_owned)),
                );
            }
            // The angle brackets keep the link from growing a preview.
            Service::Discord => json!({
                "content": format!("{}\n<{link}>", self.text(code)),
                "allowed_mentions": { "parse": [] },
            }),
            Service::Slack => {
                let text = self.text(code).replace('&', "&amp;").replace('<', "&lt;");
                let text = format!("{}\n<{link}>", text.replace('>', "&gt;"));
                json!({ "text": text, "unfurl_links": false })
            }
            // It reads Slack's `<!channel>` and `<link|words>` before any Markdown.
            Service::Mattermost => {
                let text = self.text(|words| code(&words.replace('<', "‹").replace('>', "›")));
                json!({ "text": format!("{text}\n{link}") })
            }
        };
        ("application/json", json.to_string())
    }
}
