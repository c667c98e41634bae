//! Waiting at a table: for anyone with its link, or for the answer to a challenge.

use tiltyard_protocol::client::Fill;
use tiltyard_protocol::server::Table;

use super::chat::Chat;
use super::prelude::*;
use crate::app::Effect;
use crate::app::talk::chat_line;

pub(in crate::app) struct Waiting(pub(in crate::app) Table);

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Copy,
    OpenToNetwork,
    Bot,
    Chat,
    Leave,
}

impl Waiting {
    fn is_host(&self, context: &Context) -> bool {
        self.0.players.first().map(|host| host.id)
            == context.session.player.as_ref().map(|own| own.id)
    }
}

fn can_open_to_network(context: &Context) -> bool {
    context.hosted.is_some() && context.shared_address().is_this_machine()
}

fn invitation(table: &Table, context: &Context) -> Vec<Line<'static>> {
    let (address, code, look) =
        (context.shared_address(), Destination::code_of(table), &context.look);
    let link = context.join_link(code);
    let program = match &context.way {
        Way::Terminal { program } if address.is_this_machine() => program,
        _ => "tiltyard",
    };
    let (command, about) = match &link {
        Some(link) if code != table.code => {
            (format!("{program} {link}"), "link. It lets one newcomer in")
        }
        Some(link) => (format!("{program} {link}"), "link. There is nothing to install"),
        None => (format!("{program} --server {address} --join {code}"), "command"),
    };
    let mut lines = vec![Line::raw(format!("Send your friend this {about}:")), Line::default()];
    let first =
        link.clone().map_or(Span::styled(command.clone(), palette::GOLD.bold()), links::span);
    lines.extend([vec!["  ".into(), first].into(), Line::default()]);
    if can_open_to_network(context) {
        let (start, end) =
            ("It works on this machine only. Press ", " to open it to your network.");
        let line = Line::from(vec![start.into(), look.key('o'), end.into()]);
        lines.extend([line.style(look.presses('o')), Line::default()]);
    } else if address.is_this_machine() {
        let note = "It works only on the machine that runs the server. For a link that others can use, its host sets TILTYARD_PUBLIC_URL to that machine's address.";
        lines.extend([Line::styled(note, palette::FAINT), Line::default()]);
    }
    let has_client = link.is_some() && matches!(context.way, Way::Terminal { .. });
    let others = [
        ("In a terminal:", context.ssh_line(code)),
        ("With this client:", has_client.then_some(command)),
        (
            if code == table.code {
                "The code is"
            } else {
                "For someone who has a name here, the code is"
            },
            Some(table.code.clone()),
        ),
    ];
    lines.extend(others.into_iter().filter_map(|(label, text)| {
        Some(vec![format!("{label} ").into(), Span::styled(text?, palette::STRONG)].into())
    }));
    lines.push(Line::default());
    lines.extend((0..table.seats.min(8)).map(|seat| {
        match table.players.iter().find(|player| player.seat.0 == seat) {
            Some(player) => Line::styled(
                format!("  ● {}", summary::names([player])),
                palette::seat(player.seat),
            ),
            None => Line::styled("  ○ waiting…", palette::FAINT),
        }
    }));
    lines
}

impl Keyed for Waiting {
    type Action = Action;

    fn keys(&mut self, context: &Context) -> Vec<Binding<Action>> {
        let bot = (self.is_host(context) && self.0.challenge.is_none())
            .then(|| Binding::new('b', "give free seats to the bot", Action::Bot));
        let link = self.link(context);
        let open = (link.is_some() && can_open_to_network(context))
            .then(|| Binding::new('o', "open to the network", Action::OpenToNetwork).unhinted());
        [link.map(|_| links::copy_key(Action::Copy)), open, bot]
            .into_iter()
            .flatten()
            .chain([Binding::new('/', "chat", Action::Chat)])
            .chain(back("leave", Action::Leave))
            .collect()
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        match action {
            Action::Bot => context.send(ClientMessage::Fill(Fill { bot: context.bot })),
            Action::Copy => context.copy(self.link(context)),
            Action::OpenToNetwork => context.effects.push(Effect::OpenToNetwork),
            Action::Chat => return Go::open(Chat::new(context)),
            Action::Leave => {
                context.send(ClientMessage::LEAVE);
                return Go::Home;
            }
        }
        Go::Stay
    }
}

impl Page for Waiting {
    fn is_table(&self) -> bool {
        true
    }

    fn title(&mut self, _: &Context) -> Option<String> {
        Some("Waiting for players".into())
    }

    fn place(&self, context: &Context) -> Option<Destination> {
        // The server keeps a table for its host.
        (!self.is_host(context)).then(|| Destination::Join(self.0.code.clone()))
    }

    fn link(&self, context: &Context) -> Option<String> {
        context.join_link(Destination::code_of(&self.0)).filter(|_| self.0.challenge.is_none())
    }

    fn receive(&mut self, message: &ServerMessage, context: &mut Context) -> Option<Go> {
        match message {
            ServerMessage::Table(table) => self.0 = table.clone(),
            ServerMessage::Chat(chat) => {
                context.tell(chat_line(chat));
                return None;
            }
            ServerMessage::Left(_) => return Some(Go::Home),
            ServerMessage::Welcome(welcome) if welcome.playing.is_some() => {}
            // If the server has kept the table, it says so next, and this page opens again.
            ServerMessage::Welcome(_) => {
                context.warn("The connection was lost, and you are no longer at that table.");
                return Some(Go::Home);
            }
            _ => return None,
        }
        Some(Go::Stay)
    }

    fn draw(&mut self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let (what, lines) = match &self.0.challenge {
            None => ("invite a friend", invitation(&self.0, context)),
            Some(terms) => {
                let waiting = format!("Waiting for {} to answer…", terms.opponent);
                let lines = vec![waiting.into(), Line::default(), summary::record(terms).into()];
                (if terms.rated { "a rated challenge" } else { "a challenge" }, lines)
            }
        };
        let title = format!("{}: {what}", summary::title(&self.0.game, &self.0.mode));
        let inside =
            paint::panel(buffer, paint::centred(area, 80, 21), title).inner(Margin::new(1, 1));
        paint::prose(buffer, inside, lines);
    }
}
