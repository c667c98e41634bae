//! The row that is always in sight: the floor, and what the hero has.

use tiltyard_protocol::quest::{Event, Status};

use super::run::Run;
use crate::games::arena::figure::livery;
use crate::ui::look::prelude::*;

/// A duel shows the hero's health itself, and only once the blows have landed.
pub(super) fn draw(run: &Run, has_health: bool, area: Rect, buffer: &mut Buffer) {
    let Status { floor, coins, light, score, .. } = *run.status;
    let change = |part: fn(&Event) -> i32| run.lately().map(part).fold(0, i32::saturating_add);
    let figure = |value: i32, what: &str, style: Style, change: i32| {
        let figure = [Span::styled(format!(" {value}"), style.bold()), format!(" {what} ").into()];
        figure.into_iter().chain(paint::changes([change]))
    };
    let mut row = Line::default();
    if has_health {
        let (health, most) = (run.hero.health, run.hero.max_health);
        let style = palette::health(health, most);
        row.extend(paint::meter(health, most, area.width / 8, style));
        row.push_span(Span::styled(format!(" {health}/{most} "), style.bold()));
        row.extend(paint::changes([change(|event| event.health)]));
    }
    row.extend(figure(coins, "coins", palette::GOLD, change(|event| event.coins)));
    row.extend(figure(light, "light", if light > 0 { palette::SKY } else { palette::BAD }, 0));
    row.extend(figure(score, "pts", palette::PLAIN, 0));

    let mut place = Line::styled(format!(" Floor {floor}"), palette::STRONG);
    let title = Span::styled(format!(" {}", run.dungeon.title), palette::GOLD);
    let name = Span::styled(format!("  {}", run.sheet.name), livery(run.sheet.colours));
    for span in [title].into_iter().chain(has_health.then_some(name)) {
        if place.width() + span.width() + row.width() < area.width.into() {
            place.push_span(span);
        }
    }
    paint::put(buffer, area, 0, 0, place);
    paint::put_right(buffer, area, 0, row);
}
