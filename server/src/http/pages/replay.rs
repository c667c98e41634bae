//! `/replays/{id}`.

use std::time::Duration;

use askama::Template;
use axum::response::Response;
use tiltyard_games::{Mark, Timeline};
use tiltyard_protocol::http::{ReplaySummary, Unverified, Verification};
use tiltyard_protocol::{Seat, TICK_RATE, Tick, wording};
use tokio::time::timeout;

use super::chart::{Chart, Shape};
use crate::http::playback::{self, Chunks, Replay};
use crate::matches::replay::{Line, Story};
use crate::routing::{Costly, Failure, Link, Page, Params, Shared, render};

/// A longer transcript is cut, and the page links to the whole.
const LINES: usize = 2000;
const MARKS: usize = 40;
/// Unless asked, the page verifies only a match this short, and only if that takes a moment.
const VERIFIED_UNASKED: Tick = Tick(3 * 60 * TICK_RATE);
const VERIFY_TIMEOUT: Duration =
    Duration::from_millis(if cfg!(debug_assertions) { 2000 } else { 25 });

#[derive(Template)]
#[template(path = "replay.html")]
struct ReplayPage<'a> {
    page: Page,
    replay: &'a ReplaySummary,
    why: Vec<String>,
    /// The moment that the link names.
    moment: Option<Tick>,
    lines: &'a [Line],
    is_cut: bool,
    /// Those on the timeline, each with its sign.
    marks: Vec<(&'a Line, char)>,
    chart: Option<Chart>,
    verification: Option<Verification>,
}

pub(super) async fn replay(
    services: Shared,
    link: Link,
    mut params: Params,
    Replay { stored, .. }: Replay,
    _costly: Costly,
) -> Result<Response, Failure> {
    let (replay, waits) = (&stored.summary, params.flag("verify")? == Some(true));
    let moment = params.number("tick", 0..=u32::MAX)?.map(|tick| Tick(tick).min(replay.ticks));
    let mode = services.catalog.find(&replay.game, &replay.mode).ok();
    let timeline = mode.map_or(Timeline::PLAIN, |mode| mode.timeline());
    let is_versus = mode.is_some_and(|mode| mode.is_versus());
    let reading = async {
        let (mut chunks, mut story) = (Chunks::of(&services, &stored), Story::default());
        while let Some(more) =
            chunks.next(move |_, packed| Story::of_chunk(packed, timeline)).await?
        {
            story.append(more);
        }
        Ok::<_, Failure>(story)
    };
    let checking = async {
        let time_limit = match waits {
            true => Duration::MAX,
            false => (replay.ticks <= VERIFIED_UNASKED).then_some(VERIFY_TIMEOUT)?,
        };
        timeout(time_limit, playback::check(&services, &stored)).await.ok()?.ok()
    };
    let (story, verification) = tokio::join!(reading, checking);
    let mut story = story?;
    story.mark_end(replay.ticks);

    let has_room = story.lines.iter().filter(|line| line.mark.is_some()).count() <= MARKS;
    let marks = story.lines.iter().filter_map(|line| {
        let sign = match line.mark? {
            Mark::Round => '▸',
            Mark::Kill if has_room => '✕',
            Mark::Kill => return None,
            Mark::Star => '★',
        };
        Some((line, sign))
    });
    let told = wording::result(&replay.players, &replay.outcome, str::to_owned).sentence;
    let mut page = link.page(told + wording::manner(replay.outcome.reason), "");
    page.description = format!(
        "{}, {} long, on {}. Watch it in your browser.",
        page.game(&replay.game, &replay.mode),
        page.clock(&replay.ticks),
        replay.ended_at.strftime("%Y-%m-%d")
    );
    render(&ReplayPage {
        why: services.catalog.explain(&replay.game, &replay.mode, &replay.players, &replay.outcome),
        chart: chart(replay, &story, timeline, is_versus, page.clock(&replay.ticks)),
        lines: &story.lines[..story.lines.len().min(LINES)],
        is_cut: story.lines.len() > LINES,
        marks: marks.take(MARKS).collect(),
        verification,
        page,
        replay,
        moment,
    })
}

fn chart(
    replay: &ReplaySummary,
    story: &Story,
    timeline: Timeline,
    is_versus: bool,
    length: String,
) -> Option<Chart> {
    let line = |name: &str, of| {
        let own = story.points.iter().filter(|(seat, ..)| *seat == of);
        (name.to_owned(), own.map(|(_, tick, value)| (tick.0, *value)).collect())
    };
    let series = match timeline.chart {
        tiltyard_games::Chart::Status { label, .. } => vec![line(label, None)],
        tiltyard_games::Chart::Seats(_) => {
            // One who duels alone has an opponent that the game itself plays.
            let is_alone = is_versus && replay.players.len() == 1;
            let opponent = is_alone.then(|| line("Opponent", Some(Seat(1))));
            replay.players.iter().map(|it| line(&it.name, Some(it.seat))).chain(opponent).collect()
        }
    };
    Chart::new(timeline.caption, series, (replay.ticks.0, ["0:00".into(), length]), Shape::Steps)
}
