//! What is called out over the field: the wait for picks, the count-down, and a round's result.

use tiltyard_protocol::arena::tactical::{Entity, Phase};

use super::Scene;
use crate::ui::look::prelude::*;

const FIGHT_TICKS: u32 = 10;
const DIGITS: [[&str; 5]; 3] = [
    ["  ██  ", "████  ", "  ██  ", "  ██  ", "██████"],
    ["██████", "    ██", "██████", "██    ", "██████"],
    ["██████", "    ██", "  ████", "    ██", "██████"],
];

pub(super) fn draw(scene: &Scene, field: Rect, buffer: &mut Buffer) {
    let status = scene.status;
    if status.phase == Phase::Choose {
        call("The picks stay hidden until both are in", palette::PLAIN, field, buffer);
    } else if let Some(result) = status.result {
        let text = match result.winner {
            None => "The round is drawn".to_owned(),
            winner if winner == scene.seat => "You win the round".to_owned(),
            Some(winner) => format!("{} wins the round", paint::fit(scene.name(winner), 24)),
        };
        let style = result.winner.map_or(palette::PLAIN, palette::seat);
        call(&text, style.bold(), empty_end(scene, field), buffer);
    } else if !scene.clock.has_reached(status.deadline) {
        count_down(scene.clock.seconds_until(status.deadline), field, buffer);
    } else if !scene.clock.has_reached(status.deadline + FIGHT_TICKS) {
        call("FIGHT!", palette::GOLD.bold(), field, buffer);
    }
}

fn call(text: &str, style: Style, area: Rect, buffer: &mut Buffer) {
    let text = Span::styled(text, style);
    let inside = paint::panel(buffer, paint::centred(area, text.width() as u16 + 6, 3), "");
    paint::put_centred(buffer, inside, 0, text);
}

fn count_down(seconds: u32, field: Rect, buffer: &mut Buffer) {
    let Some(rows) = DIGITS.get(seconds as usize - 1) else {
        return call(&seconds.to_string(), palette::GOLD, field, buffer);
    };
    let inside = paint::panel(buffer, paint::centred(field, 14, 7), "");
    for (y, row) in (0..).zip(rows) {
        paint::put_centred(buffer, inside, y, Span::styled(*row, palette::GOLD));
    }
}

/// The top or the bottom of the field, whichever leaves the last blow in sight.
fn empty_end(scene: &Scene, field: Rect) -> Rect {
    let characters = scene.entities.iter().filter_map(Entity::character);
    let height = field.height / 4;
    let in_the_way =
        characters.map(|character| i32::from(character.y)).any(|y| y < i32::from(height) + 2);
    Rect { y: if in_the_way { field.bottom() - height } else { field.y }, height, ..field }
}
