//! A duel of the quest, put as the feint duel's screen knows one.

use tiltyard_protocol::arena::feint::{self, Command, Entity, Move};
use tiltyard_protocol::quest::{EventKind, Phase};

use super::run::Run;
use crate::games::arena::feint::{Bout, name};
use crate::ui::look::prelude::*;

pub(super) fn draw(run: &Run, foe: &Entity, area: Rect, buffer: &mut Buffer) {
    let (status, news) = (run.status, run.log.last().map(String::as_str));
    let told = Vec::from_iter(status.told.iter().map(|&it| name(it))).join(", ");
    let tell = status.tell.as_ref().map(|tell| match &told[..] {
        "" => tell.to_string(),
        told => format!("{tell} Before: {told}"),
    });
    let (phase, caption) = match status.phase {
        Phase::Battle => {
            let has_risen = run.lately().any(|event| event.kind == EventKind::Rose);
            (feint::Phase::Battle, tell.as_deref().or(news.filter(|_| has_risen)))
        }
        Phase::Reveal => (feint::Phase::Reveal, tell.as_deref()),
        _ => (feint::Phase::Over, None),
    };
    // A bout asks only whether a seat has still to choose, and a monster's card lies face down.
    let choices =
        [status.choices[0].iter().map(|_| Command::play(Move::Unknown)).collect(), vec![]];
    let turn = status.history.len() + usize::from(phase == feint::Phase::Battle);
    let bout = Bout {
        clock: run.clock,
        look: run.look,
        seat: run.seat,
        names: [&run.sheet.name, &status.prompt.title],
        duelists: [run.hero, foe],
        backdrop: run.dungeon.backdrop,
        status: &feint::Status {
            phase,
            choices,
            history: status.history.clone(),
            ..Default::default()
        },
        revealed_at: (status.phase == Phase::Reveal).then_some(status.since),
        played: None,
        heading: Line::styled(format!("Turn {}", turn.max(1)), palette::STRONG),
        news,
        advice: Some(&status.prompt.text),
        caption,
    };
    bout.draw(area, buffer);
}
