//! Where in a hall a link or an ssh command leads.

use std::fmt;
use std::str::FromStr;

use crate::http::TakeOver;
use crate::server::Table;
use crate::{BotLevel, MatchId, Seat, Tick, TournamentId};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::address::Address;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Destination {
    #[default]
    Hall,
    Join(String),
    Watch(MatchId),
    Replay(MatchId),
    /// A seat in a replay, and perhaps the level of the house bots in the others.
    TakeOver(TakeOver, Option<BotLevel>),
    Daily,
    /// The map of the nine villages.
    Map,
    Editor,
    Raids,
    /// On this player's village.
    Raid(String),
    Tournament(TournamentId),
}

/// Text as one part of a URL's path or query. It never ends in punctuation, which whatever finds
/// links in a message would leave out.
pub fn escape(text: &str) -> String {
    let (start, end) = text.split_at(text.trim_end_matches(['.', '-', '_']).len());
    let start = form_urlencoded::byte_serialize(start.as_bytes()).collect::<String>();
    start.replace('+', "%20") + &utf8_percent_encode(end, NON_ALPHANUMERIC).to_string()
}

fn unescape(part: &str) -> String {
    percent_encoding::percent_decode_str(part).decode_utf8_lossy().into()
}

/// The words for what a take-over's link has in its query.
fn moment_in(query: &str) -> String {
    let value = |name| query.split('&').find_map(|pair| pair.strip_prefix(name));
    let [tick, seat] =
        ["tick=", "seat="].map(|name| value(name).filter(|it| !it.is_empty()).unwrap_or("0"));
    format!(" {tick} {seat} {}", value("bot=").unwrap_or_default())
}

/// From `ID TICK SEAT`, and perhaps a bot's level.
fn take_over(words: &str) -> Option<Destination> {
    let mut words = words.split_whitespace();
    let replay = words.next()?.parse().ok()?;
    let (tick, seat) = (Tick(words.next()?.parse().ok()?), Seat(words.next()?.parse().ok()?));
    let bot = words.next().and_then(|level| serde_json::from_value(level.into()).ok());
    words.next().is_none().then_some(Destination::TakeOver(TakeOver { replay, tick, seat }, bot))
}

impl Destination {
    /// The server and the place in a link to one of its pages, or to a replay's routes in the API.
    pub fn of_link(link: &str) -> Option<(Address, Self)> {
        let is_wrapping = |c: char| c.is_whitespace() || "<>()\"'`.,!".contains(c);
        let (quotes, link) = link.split_at(link.find(|c| !is_wrapping(c))?);
        let link = link.split('#').next()?;
        let (link, query) = link.split_once('?').unwrap_or((link, ""));
        let (bare, end) = link.split_at(link.trim_end_matches(is_wrapping).len());
        // A name may end in these, and without them would be someone else's.
        let end = end.rsplit_once('\'').filter(|_| quotes.contains('\'')).map_or(end, |it| it.0);
        let end = end.split(|c| c != '.' && c != '\'').next().filter(|_| !bare.ends_with('/'));
        let link = bare.trim_end_matches('/');
        let (folder, last) = link.rsplit_once('/').unwrap_or_default();
        let name = unescape(last) + end.unwrap_or_default();
        // A name may be any word, so these come before the paths that end in one.
        let raid = ["/villages", "/raid"].into_iter().find_map(|path| folder.strip_suffix(path));
        let named = raid.map(|base| (base, format!("raid {name}")));
        let named = named.or(folder.strip_suffix("/players").map(|base| (base, String::new())));
        let kinds = [
            ("/join/", "join"),
            ("/watch/", "watch"),
            ("/replays/", "replay"),
            ("/take/", "take"),
            ("/tournaments/", "enter"),
            ("/enter/", "enter"),
        ];
        let page = kinds.into_iter().filter_map(|(path, word)| {
            let (base, rest) = link.rsplit_once(path)?;
            let moment = if word == "take" {
                moment_in(query.trim_end_matches(is_wrapping))
            } else {
                String::new()
            };
            Some((base, format!("{word} {}{moment}", unescape(rest.split('/').next()?))))
        });
        let daily = ["/play/daily", "/daily"].into_iter().find_map(|end| link.strip_suffix(end));
        let page = page.chain(daily.map(|base| (base, "daily".into())));
        let (base, words) = named
            .or(page.max_by_key(|(base, _)| base.len()))
            .unwrap_or((link.strip_suffix("/play").unwrap_or(link), String::new()));
        // With neither a scheme nor a port, it is a file's path.
        let base =
            Some(base.strip_suffix("/api/v1").unwrap_or(base)).filter(|b| b.contains(':'))?;
        Some((base.parse().ok()?, words.parse().ok()?))
    }

    /// What a table's link ends with: its code, and in a private hall a pass as well.
    pub fn code_of(table: &Table) -> &str {
        table.url.as_ref().and_then(|url| url.rsplit('/').next()).unwrap_or(&table.code)
    }

    /// The code in whatever was pasted: a link, a command, or the code alone.
    pub fn code_in(pasted: &str) -> String {
        let link = pasted.split_whitespace().find_map(|word| match Self::of_link(word)? {
            (_, Self::Join(code)) => Some(code),
            _ => None,
        });
        link.unwrap_or_else(|| pasted.rsplit("join").next().unwrap_or_default().trim().to_owned())
    }
}

impl FromStr for Destination {
    type Err = String;

    fn from_str(words: &str) -> Result<Self, String> {
        if let Some((_, linked)) = words.contains("://").then(|| Self::of_link(words)).flatten() {
            return Ok(linked);
        }
        let (verb, rest) = words.trim().split_once(' ').unwrap_or((words.trim(), ""));
        let id = || rest.trim().parse().map_err(|cause| format!("That is no match: {cause}."));
        Ok(match &verb.to_lowercase()[..] {
            "" | "hall" | "play" if rest.is_empty() => Self::Hall,
            "join" if !rest.is_empty() => Self::Join(Self::code_in(rest)),
            "watch" => Self::Watch(id()?),
            "replay" => Self::Replay(id()?),
            "take" => take_over(rest)
                .ok_or("Give take ID TICK SEAT, and perhaps easy, normal or hard.")?,
            "daily" if rest.is_empty() => Self::Daily,
            "map" if rest.is_empty() => Self::Map,
            "editor" if rest.is_empty() => Self::Editor,
            "raids" if rest.is_empty() => Self::Raids,
            "raid" if !rest.is_empty() => Self::Raid(rest.trim().into()),
            "enter" => Self::Tournament(
                rest.parse().map_err(|cause| format!("That is no tournament: {cause}."))?,
            ),
            _ => {
                return Err(
                    "Give no command, or one of: join CODE, watch ID, replay ID, take ID TICK SEAT, enter ID, raid NAME, daily."
                        .into(),
                );
            }
        })
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hall => write!(f, "hall"),
            Self::Join(code) => write!(f, "join {code}"),
            Self::Watch(id) => write!(f, "watch {id}"),
            Self::Replay(id) => write!(f, "replay {id}"),
            Self::TakeOver(TakeOver { replay, tick, seat }, bot) => {
                write!(f, "take {replay} {tick} {seat}")?;
                bot.map_or(Ok(()), |level| write!(f, " {level}"))
            }
            Self::Daily => write!(f, "daily"),
            Self::Map => write!(f, "map"),
            Self::Editor => write!(f, "editor"),
            Self::Raids => write!(f, "raids"),
            Self::Raid(name) => write!(f, "raid {name}"),
            Self::Tournament(id) => write!(f, "enter {id}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_gives_its_server_and_its_place() {
        let id = MatchId::generate();
        for (link, server, place) in [
            ("http://example.org:7878/play", "example.org:7878", "hall"),
            ("https://example.org/", "https://example.org", "hall"),
            ("<https://example.org/a/join/BCDFG?utm=1>.", "https://example.org/a", "join BCDFG"),
            ("https://example.org/a/play/daily", "https://example.org/a", "daily"),
            ("https://example.org/tournaments/ID", "https://example.org", "enter ID"),
            ("https://example.org/villages/Zo%C3%AB%20B", "https://example.org", "raid Zoë B"),
            ("https://example.org/players/daily", "https://example.org", "hall"),
            ("localhost:7878/join/BCDFG/", "localhost:7878", "join BCDFG"),
            ("https://example.org/join/watch/ID#top", "https://example.org/join", "watch ID"),
            ("https://example.org/take/ID", "https://example.org", "take ID 0 0"),
            ("(http://a:1/take/ID?seat=1&bot=hard&tick=90).", "a:1", "take ID 90 1 hard"),
            ("https://example.org/api/v1/replays/ID/log", "https://example.org", "replay ID"),
        ] {
            let [link, place] = [link, place].map(|text| text.replace("ID", &id.to_string()));
            let (address, destination) = Destination::of_link(&link).unwrap();
            assert_eq!([address.to_string(), destination.to_string()], [server, &place]);
            assert_eq!(place.parse(), Ok(destination));
        }
        assert_eq!(Destination::of_link(&format!("saved/replays/{id}")), None);
    }

    #[test]
    fn a_link_to_a_village_keeps_the_whole_name_whatever_it_is() {
        let words =
            "daily play join watch ws replays api v1 raid villages players enter tournaments";
        for name in words.split(' ').chain(["Tom Jr.", "..a..", "Jess'", "'a'", "a-", "_a_"]) {
            assert!(escape(name).ends_with(char::is_alphanumeric), "{name}");
            for (form, path) in ["LINK", "<LINK>.", "'LINK',", "LINK/.", "LINK?a=b"]
                .map(|form| ["villages", "raid", "api/v1/villages"].map(|path| (form, path)))
                .concat()
            {
                for part in [escape(name), name.replace(' ', "%20")] {
                    let link =
                        form.replace("LINK", &format!("https://example.org/a/{path}/{part}"));
                    let meant =
                        ("https://example.org/a".parse().unwrap(), Destination::Raid(name.into()));
                    assert_eq!(Destination::of_link(&link), Some(meant), "{link}");
                }
            }
        }
    }

    #[test]
    fn the_code_is_found_in_each_form_of_invitation() {
        for pasted in [
            " BCDFG ",
            "Come and join me: https://example.org/join/BCDFG!",
            "ssh -t -p 7822 example.org join BCDFG",
            "tiltyard --server example.org --join BCDFG",
        ] {
            assert_eq!(Destination::code_in(pasted), "BCDFG", "{pasted}");
        }
    }
}
