//! The foot of the hall: the talk, who is here, and what they are playing.

use tiltyard_protocol::wording::mark;

use crate::play::summary;
use crate::ui::chat::history_rows;
use crate::ui::prelude::*;

pub(super) fn draw(context: &Context, area: Rect, buffer: &mut Buffer) {
    let [chat, people] = Layout::horizontal([Constraint::Fill(1); 2]).areas(area);
    draw_chat(context, chat, buffer);
    draw_people(context, people, buffer);
}

fn draw_chat(context: &Context, area: Rect, buffer: &mut Buffer) {
    let inside = paint::padded_panel(buffer, area, "Chat");
    let mut lines = history_rows(&context.chat, inside.width);
    if lines.is_empty() {
        lines.push(Line::styled("All quiet.", palette::FAINT));
    }
    let hidden = lines.len().saturating_sub(inside.height.into());
    paint::put_rows(buffer, inside, lines.into_iter().skip(hidden));
}

fn draw_people(context: &Context, area: Rect, buffer: &mut Buffer) {
    let hall = &context.hall;
    let inside = paint::padded_panel(buffer, area, format!("Online: {}", hall.online_count));
    if hall.match_count > 0 {
        let mut watch = context.look.key_line('w', format!(" Watch: {} live ", hall.match_count));
        watch.spans.insert(0, " ".into());
        paint::put_right(
            buffer,
            area.inner(Margin::new(1, 0)),
            0,
            watch.style(Style::new().not_dim()),
        );
    }
    let (width, height) = (usize::from(inside.width), usize::from(inside.height));
    let room = height - hall.matches.len().min(height / 2);
    let names = hall.online.iter().map(|name| name.clone() + mark(hall.programs.contains(name)));
    let names = paint::fit(&Vec::from_iter(names).join(", "), width * room);
    let names = paint::wrap(names.into(), width, "").into_iter().take(room);
    let matches = hall.matches.iter().take(height).map(|live| {
        let title = format!("{}: ", summary::title(&live.game, &live.mode));
        let title = Span::styled(title, palette::FAINT);
        let names = paint::fit(&summary::names(&live.players), width.saturating_sub(title.width()));
        Line::from(vec![title, names.into()])
    });
    paint::put_rows(buffer, inside, names.chain(matches));
}
