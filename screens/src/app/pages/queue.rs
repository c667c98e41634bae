//! Waiting for a quick match.

use tiltyard_protocol::client::Create;
use tiltyard_protocol::server::Queued;

use super::chat::Chat;
use super::live::Live;
use super::prelude::*;
use crate::app::talk::chat_line;

pub(in crate::app) struct InQueue;

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Bot,
    Watch,
    Hall,
    Programs,
    Chat,
    Leave,
}

fn queued(context: &Context) -> Option<&Queued> {
    context.engagements.queue.as_ref().map(|(queued, _)| queued)
}

fn about_programs(queued: &Queued, context: &Context) -> Option<Line<'static>> {
    if queued.programs {
        return Some("You may be paired with a program. That match is not rated.".into());
    }
    let mut waiting = context.hall.programs_waiting.iter();
    waiting.find(|it| (&it.game, &it.mode) == (&queued.game, &queued.mode))?;
    let (start, end) = ("Someone's program is waiting. Press ", " to meet it, unrated.");
    Some(vec![start.into(), context.look.key('p'), end.into()].into())
}

fn pastimes(keeps_place: bool) -> Vec<Binding<Action>> {
    let mut rows = vec![Binding::new('b', "Play the bot", Action::Bot)];
    if keeps_place {
        rows.push(Binding::new('w', "Watch a match", Action::Watch));
        rows.push(Binding::new('h', "Go to the hall, to play any game alone", Action::Hall));
    }
    rows
}

impl Keyed for InQueue {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let (keep, programs) = queued(context).map_or((false, false), |it| (it.keep, it.programs));
        let others = [
            Binding::new(
                'p',
                if programs { "people only" } else { "programs too" },
                Action::Programs,
            ),
            Binding::new('/', "chat", Action::Chat),
        ];
        let pastimes = pastimes(keep).into_iter().map(Binding::unhinted);
        pastimes.chain(others).chain(back("leave", Action::Leave)).collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let Some(Queued { game, mode, programs, .. }) = queued(context).cloned() else {
            return Go::Home;
        };
        match action {
            Action::Bot => context.send(ClientMessage::Create(Create {
                game,
                mode,
                bot: Some(context.bot),
                ..Default::default()
            })),
            Action::Watch => return Go::open(Live::default()),
            Action::Hall => return Go::Home,
            Action::Programs => context.queue(&game, &mode, !programs),
            Action::Chat => return Go::open(Chat::new(context)),
            Action::Leave => {
                context.engagements.queue = None;
                context.send(ClientMessage::LEAVE);
                return Go::Home;
            }
        }
        Go::Stay
    }
}

impl Page for InQueue {
    fn title(&mut self, _: &Context) -> Option<String> {
        Some("Waiting for players".into())
    }

    fn place(&self, context: &Context) -> Option<Destination> {
        queued(context)
            .map(|it| Destination::Queue { game: it.game.clone(), mode: it.mode.clone() })
    }

    fn is_as_drawn(&self, _: &Context) -> bool {
        false
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Chat(chat) => context.tell(chat_line(chat)),
            ServerMessage::Left(_) if queued(context).is_none() => return Some(Go::Home),
            _ => {}
        }
        None
    }

    fn next_wake(&self, context: &Context) -> Option<Duration> {
        let (_, since) = context.engagements.queue.as_ref()?;
        Some(*since + Duration::from_secs((context.now - *since).as_secs() + 1))
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let Some((queued, since)) = &context.engagements.queue else { return };
        let rated = if queued.rated {
            "It is rated, unless it ends before both of you have acted."
        } else {
            ""
        };
        let meanwhile = match queued.keep {
            true => "Meanwhile, and without losing your place:",
            false => "Or give up your place:",
        };
        let mut lines = vec![
            Line::raw(format!(
                "Looking for another player… {} s",
                (context.now - *since).as_secs()
            )),
            Line::styled(rated, palette::FAINT),
            Line::default(),
            Line::raw(meanwhile),
        ];
        let keys = pastimes(queued.keep)
            .into_iter()
            .filter_map(|row| Some((row.keys.first()?.0, row.label)));
        lines.extend(keys.map(|(key, label)| offer(context, key, format!(" {label}"))));
        lines.extend([Line::default()].into_iter().chain(about_programs(queued, context)));
        let title = format!("{}: quick match", summary::title(&queued.game, &queued.mode));
        let inside =
            paint::panel(buffer, paint::centred(area, 80, 21), title).inner(Margin::new(1, 1));
        paint::prose(buffer, inside, lines);
    }
}
