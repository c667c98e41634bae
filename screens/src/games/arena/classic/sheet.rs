//! A character sheet: five lines, between the name and the class.

use tiltyard_protocol::Seat;
use tiltyard_protocol::arena::classic::Phase;

use super::Duel;
use crate::games::arena::figure::class_name;
use crate::ui::look::prelude::*;

const LABELS: [&str; 5] =
    ["Current Health", "Current Spell Points", "Wielding", "Wearing", "Armor Class"];

pub(super) fn draw(duel: &Duel, seat: Seat, area: Rect, buffer: &mut Buffer) {
    let character = duel.character(seat);
    let mut class = Line::from(character.map_or("Choosing", |sheet| class_name(sheet.kind)));
    if duel.seat == Some(seat) {
        class.push_span(" (you)");
    }
    if duel.status.phase == Phase::Prepare && character.is_some_and(|sheet| sheet.ready) {
        class.push_span(Span::styled(" ready", palette::GOOD));
    }
    let name = paint::fit(duel.name(seat), area.width.saturating_sub(4).into());
    let inside = paint::panel(buffer, area, Span::styled(name, palette::seat(seat)));
    paint::footnote(buffer, area, class);

    let values = match character {
        Some(sheet) => [
            (
                sheet.health.max(0).to_string(),
                palette::health(sheet.health, sheet.max_health).bold(),
            ),
            (sheet.spell_points.to_string(), palette::SKY.bold()),
            (sheet.weapon.to_string(), palette::STRONG),
            (sheet.armor.to_string(), palette::STRONG),
            (sheet.armor_class.to_string(), palette::STRONG),
        ],
        None => LABELS.map(|_| ("-".to_owned(), palette::FAINT)),
    };
    for (row, (label, (value, style))) in (0..).zip(LABELS.into_iter().zip(values)) {
        let line = [label.into(), ": ".into(), Span::styled(value, style)];
        paint::put(buffer, inside, 0, row, Line::from_iter(line));
    }
}
