//! Waiting for a quick match.

use tiltyard_protocol::client::Create;
use tiltyard_protocol::server::Queued;

use super::live::LiveList;
use crate::play::summary;
use crate::ui::chat::chat_line;
use crate::ui::prelude::*;

pub(crate) struct InQueue;

fn about_programs(queued: &Queued, context: &Context) -> Option<Line<'static>> {
    if queued.programs {
        return Some("You may be paired with a program. That match is not rated.".into());
    }
    let mut waiting = context.hall.programs_waiting.iter();
    waiting.find(|it| (&it.game, &it.mode) == (&queued.game, &queued.mode))?;
    let (start, end) = ("Someone's program is waiting. Press ", " to meet it, unrated.");
    Some(vec![start.into(), context.look.key('p'), end.into()].into())
}

fn pastimes(Queued { game, mode, .. }: Queued, context: &Context) -> [Offer; 3] {
    let create = Create { game, mode, bot: Some(context.choices.bot()), ..Default::default() };
    [
        offer('b', "Play the bot", move |it| it.send(ClientMessage::Create(create.clone()))),
        offer('w', "Watch a match", |_| Go::open(LiveList::default())),
        offer('h', "Go to the hall, to play any game alone", |_| Go::Home),
    ]
}

impl Page for InQueue {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        if let Some((queued, _)) = context.waits.queue().cloned() {
            keys.listed(pastimes(queued.clone(), context));
            let label = if queued.programs { "people only" } else { "programs too" };
            keys.on('p', label, move |_, it| {
                it.queue(&queued.game, &queued.mode, !queued.programs)
            });
        }
        keys.chat(context);
        keys.way_out("leave", |_, context| {
            context.waits.leave_queue();
            context.send(ClientMessage::LEAVE);
            Go::Home
        });
    }

    fn title(&mut self, _: &Context) -> Option<String> {
        Some("Waiting for players".into())
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Chat(chat) => context.tell(chat_line(chat)),
            ServerMessage::Unqueued => return Some(Go::Home),
            _ => {}
        }
        None
    }

    fn counts_from(&self, context: &Context) -> Option<Duration> {
        context.waits.queue().map(|(_, since)| *since)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let Some((queued, since)) = context.waits.queue() else { return };
        let rated = "It is rated, unless it ends before both of you have acted.";
        let mut lines = vec![
            format!("Looking for another player… {} s", (context.now - *since).as_secs()).into(),
            Line::styled(if queued.rated { rated } else { "" }, palette::FAINT),
            Line::default(),
            "Meanwhile, and without losing your place:".into(),
        ];
        lines.extend(pastimes(queued.clone(), context).map(|it| context.look.row_line(&it, " ")));
        lines.extend([Line::default()].into_iter().chain(about_programs(queued, context)));
        let title = format!("{}: quick match", summary::title(&queued.game, &queued.mode));
        let inside = paint::panel(buffer, paint::centred(area, 80, 21), title);
        paint::prose(buffer, inside.inner(Margin::new(1, 1)), lines);
    }
}
