//! What the coach says under the field, in the first lesson.

use tiltyard_protocol::TICK_RATE;
use tiltyard_protocol::arena::tactical::{Drill, Lesson};

use super::Scene;
use crate::ui::look::prelude::*;

/// How long a new drill's title is lit, so that the change is noticed.
const NEWS_TICKS: u32 = 3 * TICK_RATE / 2;

pub(super) fn draw(scene: &Scene, lesson: Lesson, area: Rect, buffer: &mut Buffer) {
    let with_key = |before: &'static str, key, after: &'static str| {
        Line::from_iter([before.into(), scene.look.key(key), after.into()])
    };
    let (title, task, reason): (_, Line, _) = match lesson.drill {
        Drill::Walk => (
            "1 of 6: Walk",
            "You are on the left. Walk up to your foe with the arrows.".into(),
            "Hold one down to keep walking.",
        ),
        Drill::Strike => (
            "2 of 6: Strike",
            with_key("Stand next to your foe, and attack with ", ' ', "."),
            "A blow aims itself, but takes a moment, and you cannot move meanwhile.",
        ),
        Drill::Dodge => (
            "3 of 6: Dodge",
            "Wait for a swing. When the ground under you is shaded, step back.".into(),
            "Every attack shades the ground that it will strike.",
        ),
        Drill::Answer => (
            "4 of 6: Dodge, then answer",
            with_key("Dodge the swing, step back in, and attack with ", ' ', "."),
            "A miss makes your foe stumble. While its weapon is down, it cannot get away.",
        ),
        Drill::Charge => (
            "5 of 6: Charge",
            with_key("Let your foe back away, then charge with ", '1', "."),
            "A charge crosses up to 7 cells. It is how you catch a Wizard.",
        ),
        _ => (
            "6 of 6: A round of sparring",
            "Now either can fall. Let your foe swing first, dodge, and answer.".into(),
            "Keep to the middle: after 30 seconds, fire closes in.",
        ),
    };
    let is_news = !scene.clock.has_reached(lesson.began_at + NEWS_TICKS);
    let style = if is_news { palette::GOLD.patch(palette::SELECTED) } else { palette::GOLD };
    let mut title = Line::from(Span::styled(format!("Lesson {title}"), style));
    if lesson.needed > 1 {
        let left = lesson.needed.saturating_sub(lesson.done);
        title.push_span(format!(" {}{}", "●".repeat(lesson.done.into()), "○".repeat(left.into())));
    }
    let inside = paint::panel(buffer, area, title);
    paint::put_centred(buffer, inside, 0, task.style(palette::STRONG));
    paint::put_centred(buffer, inside, 1, reason);
}
