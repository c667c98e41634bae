//! What the webhook has said lately, and so what it may say now. The database keeps it, so that no
//! restart and no change of node repeats a call or resets a limit.

use jiff::{SignedDuration, Timestamp};
use strum::{EnumString, IntoStaticStr};

use crate::db::{Result, Store, query, query_as, time};

const HOUR: SignedDuration = SignedDuration::from_hours(1);
const DAY: SignedDuration = SignedDuration::from_hours(24);
/// Longer than any news lasts.
const KEPT: SignedDuration = SignedDuration::from_hours(48);
const MOST_A_DAY: usize = 100;

#[derive(Clone, Copy, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Kind {
    Waiting,
    /// The start of a tournament that the host or a moderator has made.
    Start,
    PlayersStart,
    Winner,
    Daily,
}

pub(super) struct Call {
    pub(super) kind: Kind,
    /// A player's id, a tournament's id or a date.
    pub(super) subject: String,
    pub(super) at: Timestamp,
}

impl Call {
    pub(super) fn now(kind: Kind, subject: impl ToString) -> Self {
        Self { kind, subject: subject.to_string(), at: Timestamp::now() }
    }
}

#[derive(Default)]
pub(super) struct Calls(Vec<Call>);

impl Calls {
    pub(super) async fn load(store: &Store) -> Result<Self> {
        let rows = query_as("SELECT kind, subject, at FROM calls").fetch_all(store).await?;
        let call = |(kind, subject, at): (String, _, _)| {
            Some(Call { kind: kind.parse().ok()?, subject, at: time(at) })
        };
        Ok(Self(rows.into_iter().filter_map(call).collect()))
    }

    pub(super) fn has(&self, kind: Kind, subject: &str) -> bool {
        self.0.iter().any(|it| it.kind == kind && it.subject == subject)
    }

    pub(super) fn allow(&self, Call { kind, subject, at }: &Call) -> bool {
        let within = |span| self.0.iter().filter(move |it| at.duration_since(it.at) < span);
        let alike = |span| within(span).filter(|it| it.kind == *kind);
        within(DAY).count() < MOST_A_DAY
            && match kind {
                Kind::Waiting => {
                    alike(HOUR / 2).count() == 0
                        && alike(DAY).count() < 8
                        && alike(6 * HOUR).all(|it| it.subject != *subject)
                }
                Kind::PlayersStart if alike(HOUR).count() > 0 || alike(DAY).count() >= 4 => false,
                _ => !self.has(*kind, subject),
            }
    }

    /// It waits for the database, so that nothing more is said until this is on record.
    pub(super) async fn note(&mut self, store: &Store, call: Call) {
        let oldest = call.at - KEPT;
        let insert = || {
            let insert = query(
                "INSERT INTO calls VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING;
                 DELETE FROM calls WHERE at < ?4",
            );
            let insert = insert.bind(<&str>::from(call.kind)).bind(&call.subject);
            store.write(insert.bind(call.at.as_microsecond()).bind(oldest.as_microsecond()))
        };
        store.retry(insert).await;
        self.0.retain(|it| it.at >= oldest);
        self.0.push(call);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many calls a day allows, when there is news each minute.
    fn calls_in_a_day(kind: Kind, subject: fn(i64) -> i64) -> usize {
        let mut calls = Calls::default();
        for minute in 0..24 * 60 {
            let at = Timestamp::UNIX_EPOCH + SignedDuration::from_mins(minute);
            let call = Call { kind, subject: subject(minute).to_string(), at };
            if calls.allow(&call) {
                calls.0.push(call);
            }
        }
        calls.0.len()
    }

    #[test]
    fn nobody_can_make_it_noisy_with_new_names_or_tournaments() {
        let kinds = [Kind::Waiting, Kind::PlayersStart, Kind::Start];
        assert_eq!(kinds.map(|kind| calls_in_a_day(kind, |minute| minute)), [8, 4, 100]);
        assert_eq!(kinds.map(|kind| calls_in_a_day(kind, |_| 0)), [4, 1, 1]);
    }
}
