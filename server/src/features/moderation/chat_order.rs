//! A moderator's order, as it is typed in chat: `/ban NAME 2h the reason`.

use jiff::Timestamp;
use tiltyard_protocol::ErrorCode;
use tiltyard_protocol::server::Error;

use super::actions::{self, MODERATOR, Verb};
use super::orders::{self, Order, PlayerOrder, end_of};
use super::requests;
use super::typed_name::{self, cuts, unclear};
use crate::hall::Visitor;
use crate::services::Services;

const VERBS: [Verb; 5] = [Verb::Kick, Verb::Ban, Verb::Unban, Verb::Mute, Verb::Unmute];
const FOREVER: &str = "forever";
/// In a reason, each of these may be a length of time that was not read. So may its plural.
const TIME_WORDS: &str = "until till til sec second min minute hr hour day night tonight today \
    tomorrow week weekend wk fortnight month year yr while temp temporary temporarily";

pub(crate) struct ChatOrder<'a> {
    verb: Verb,
    rest: &'a str,
}

fn may_hold_time(reason: &str) -> bool {
    let reason = reason.to_lowercase();
    let is_time = |word: &str| TIME_WORDS.split(' ').any(|time| time == word.trim_end_matches('s'));
    reason.contains(char::is_numeric) || reason.split(|c: char| !c.is_alphabetic()).any(is_time)
}

/// The end of the length of time that the text begins with, if any, and the reason that follows.
fn until(text: &str) -> Result<(Option<Timestamp>, &str), Error> {
    let (word, rest) = cuts(text).next().unwrap_or_default();
    let length = if word.eq_ignore_ascii_case("for") { rest } else { text };
    if word.eq_ignore_ascii_case(FOREVER) {
        return Ok((None, rest));
    }
    if length.starts_with(char::is_numeric) {
        let read = cuts(length).rev().map(|(length, rest)| Ok((Some(end_of(length)?), rest)));
        let longest = read.reduce(Result::or).unwrap_or(Ok((None, text)));
        return longest.map_err(|cause: String| unclear(cause + "."));
    }
    if may_hold_time(text) {
        return Err(unclear(format!(
            "Nothing was done. Right after the name, say how long: 30m, 2h, 7d or {FOREVER}."
        )));
    }
    Ok((None, text))
}

impl<'a> ChatOrder<'a> {
    pub(crate) fn of(line: &'a str) -> Option<Self> {
        let (word, rest) = cuts(line.strip_prefix('/')?).next()?;
        let verb = VERBS.into_iter().find(|verb| word.eq_ignore_ascii_case(&verb.to_string()))?;
        Some(Self { verb, rest })
    }

    pub(crate) async fn give(self, services: &Services, visitor: &Visitor) -> Result<(), Error> {
        let (Services { hall, store, .. }, stamp) = (services, visitor.connection.stamp());
        let refused = |message| Error::new(ErrorCode::NotAllowed, message);
        let from =
            requests::moderator(services, visitor, &format!("{} someone", self.verb)).await?;
        let (target, rest) = typed_name::split(store, &self.verb.to_string(), self.rest).await?;
        let actor = format!("{MODERATOR} {}", from.name);
        if stamp.is_repeat
            && let Some(action) =
                actions::action_since(store, stamp.sent_at, &actor, self.verb, target.id).await?
        {
            hall.tell(from.id, format!("Done: {action}"));
            return Ok(());
        }
        let (order, reason) = match self.verb {
            Verb::Ban => until(rest)
                .map(|(until, rest)| (PlayerOrder::Ban { until, address: false }, rest))?,
            Verb::Mute => until(rest).map(|(until, rest)| (PlayerOrder::Mute { until }, rest))?,
            Verb::Unban => (PlayerOrder::Unban, rest),
            Verb::Unmute => (PlayerOrder::Unmute, rest),
            _ if hall.is_online(target.id) => (PlayerOrder::Kick, rest),
            _ => return Err(refused(format!("{} is not online.", target.name))),
        };
        let reason = Some(reason.to_owned()).filter(|reason| !reason.is_empty());
        let acting = orders::act(store, actor, Order::About(target.id, order), reason);
        let action = acting.await?.map_err(|cause| refused(cause + "."))?;
        hall.tell(from.id, format!("Done: {action}"));
        Ok(())
    }
}
