//! Waiting for others: at a table with a code, or in the queue for a quick match.

use tiltyard_protocol::client::{Create, Fill, Queue};
use tiltyard_protocol::server::{Queued, Table};

use super::chat::Chat;
use super::prelude::*;
use crate::app::context::chat_line;

const OFFER_THE_BOT_AFTER: Duration = Duration::from_secs(10);

pub(in crate::app) struct Waiting {
    place: Place,
    since: Duration,
}

enum Place {
    Table(Table),
    Queue(Queued),
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Bot,
    Chat,
    Leave,
}

impl Waiting {
    pub(in crate::app) fn at_table(table: Table, context: &Context) -> Self {
        Self { place: Place::Table(table), since: context.now }
    }

    pub(in crate::app) fn in_queue(queued: Queued, context: &Context) -> Self {
        Self { place: Place::Queue(queued), since: context.now }
    }

    fn offers_bot(&self, context: &Context) -> bool {
        let own_id = context.session.player.as_ref().map(|player| player.id);
        match &self.place {
            Place::Table(table) => table.players.first().map(|host| host.id) == own_id,
            Place::Queue(_) => context.now >= self.since + OFFER_THE_BOT_AFTER,
        }
    }
}

fn invitation(table: &Table, context: &Context) -> Vec<Line<'static>> {
    let (address, code) = (&context.address, &table.code);
    let command = |text: String| Line::styled(format!("  {text}"), palette::GOLD.bold());
    let mut lines = vec![
        Line::from(vec![
            "The code is ".into(),
            Span::styled(code.clone(), palette::GOLD.bold()),
            ". Send your friend this command:".into(),
        ]),
        Line::default(),
        command(format!("tiltyard --server {address} --join {code}")),
        Line::default(),
    ];
    if address.is_this_machine() {
        if context.program != "tiltyard" {
            let again = command(format!("{} --server {address} --join {code}", context.program));
            lines.extend([
                "Or, in another terminal here:".into(),
                Line::default(),
                again,
                Line::default(),
            ]);
        }
        let note = "From another machine, they need this one's address in its place, and a server that listens there (docs/hosting.md).";
        lines.extend([Line::styled(note, palette::FAINT), Line::default()]);
    }
    lines.extend((0..table.seats.min(8)).map(|seat| {
        match table.players.iter().find(|player| player.seat.0 == seat) {
            Some(player) => {
                Line::styled(format!("  ● {}", player.name), palette::seat(player.seat))
            }
            None => Line::styled("  ○ waiting…", palette::FAINT),
        }
    }));
    lines
}

impl Keyed for Waiting {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let label = if matches!(self.place, Place::Table(_)) {
            "give free seats to the bot"
        } else {
            "play the bot"
        };
        let bot = self.offers_bot(context).then(|| Binding::new('b', label, Action::Bot));
        bot.into_iter()
            .chain([Binding::new('/', "chat", Action::Chat)])
            .chain(back("leave", Action::Leave))
            .collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let bot = context.bot;
        match (action, &self.place) {
            (Action::Bot, Place::Table(_)) => {
                context.send(ClientMessage::Fill(build!(Fill { bot })))
            }
            (Action::Bot, Place::Queue(Queued { game, mode, .. })) => {
                context.send(ClientMessage::Create(build!(Create {
                    game: game.clone(),
                    mode: mode.clone(),
                    bot: Some(bot)
                })));
            }
            (Action::Chat, _) => return Go::open(Chat::new()),
            (Action::Leave, _) => {
                context.send(ClientMessage::Leave);
                return Go::Home;
            }
        }
        Go::Stay
    }
}

impl Page for Waiting {
    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match (message, &self.place) {
            (ServerMessage::Table(table), _) => self.place = Place::Table(table.clone()),
            (ServerMessage::Queued(queued), _) => self.place = Place::Queue(queued.clone()),
            (ServerMessage::Chat(chat), _) => {
                context.tell(chat_line(chat));
                return None;
            }
            (ServerMessage::Left(_), _) => return Some(Go::Home),
            (ServerMessage::Welcome(welcome), _) if welcome.playing.is_some() => {}
            (ServerMessage::Welcome(_), Place::Queue(Queued { game, mode, .. })) => {
                context.send(ClientMessage::Queue(build!(Queue {
                    game: game.clone(),
                    mode: mode.clone()
                })));
            }
            // If the server has kept the table, it says so next, and this page opens again.
            (ServerMessage::Welcome(_), Place::Table(_)) => {
                context.warn("The connection was lost while you waited at the table.");
                return Some(Go::Home);
            }
            _ => return None,
        }
        Some(Go::Stay)
    }

    fn next_wake(&self, context: &Context) -> Option<Duration> {
        let next_second = Duration::from_secs((context.now - self.since).as_secs() + 1);
        matches!(self.place, Place::Queue(_)).then(|| self.since + next_second)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let (title, lines) = match &self.place {
            Place::Table(table) => (
                format!("{}: invite a friend", summary::title(&table.game, &table.mode)),
                invitation(table, context),
            ),
            Place::Queue(queued) => {
                let mut lines = vec![
                    Line::raw(format!(
                        "Looking for another player… {} s",
                        (context.now - self.since).as_secs()
                    )),
                    Line::styled(
                        if queued.rated {
                            "It is rated, unless it ends before both of you have acted."
                        } else {
                            ""
                        },
                        palette::FAINT,
                    ),
                    Line::default(),
                ];
                if self.offers_bot(context) {
                    lines.push(
                        vec![
                            "Nobody yet. Keep waiting, or press ".into(),
                            context.look.key('b'),
                            " to play the bot.".into(),
                        ]
                        .into(),
                    );
                }
                (format!("{}: quick match", summary::title(&queued.game, &queued.mode)), lines)
            }
        };
        let inside =
            paint::panel(buffer, paint::centred(area, 80, 21), title).inner(Margin::new(1, 1));
        paint::prose(buffer, inside, lines);
    }
}
