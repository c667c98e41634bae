//! Waiting at a table: for anyone with its link, or for the answer to a challenge.

use tiltyard_protocol::client::Fill;
use tiltyard_protocol::server::Table;

use crate::play::summary;
use crate::ui::chat::chat_line;
use crate::ui::prelude::*;

pub(crate) struct AtTable(pub(crate) Table);

impl AtTable {
    fn is_host(&self, context: &Context) -> bool {
        self.0.players.first().map(|host| host.id) == context.account.player().map(|own| own.id)
    }
}

fn can_open_to_network(context: &Context) -> bool {
    context.site.visitors().is_some() && context.site.public_address().is_this_machine()
}

fn join_link(table: &Table, context: &Context) -> String {
    context.site.link(&format!("/join/{}", Destination::code_of(table)))
}

fn invitation(table: &Table, context: &Context) -> Vec<Line<'static>> {
    let (address, code, look) =
        (context.site.public_address(), Destination::code_of(table), &context.look);
    let (link, has_pass) = (join_link(table, context), code != table.code);
    let program = match &context.device.way {
        Way::Terminal { program } if address.is_this_machine() => program,
        _ => "tiltyard",
    };
    let command = format!("{program} {link}");
    let about = if has_pass { "It lets one newcomer in" } else { "There is nothing to install" };
    let mut lines = vec![format!("Send your friend this link. {about}:").into(), Line::default()];
    lines.extend([vec!["  ".into(), link_span(link)].into(), Line::default()]);
    if can_open_to_network(context) {
        let (start, end) =
            ("It works on this machine only. Press ", " to open it to your network.");
        let line = Line::from(vec![start.into(), look.key('o'), end.into()]);
        lines.extend([line, Line::default()]);
    } else if address.is_this_machine() {
        let note = "It works only on the machine that runs the server. For a link that others can use, its host sets TILTYARD_PUBLIC_URL to that machine's address.";
        lines.extend([Line::styled(note, palette::FAINT), Line::default()]);
    }
    let for_whom =
        if has_pass { "For someone who has a name here, the code is" } else { "The code is" };
    let others = [
        ("In a terminal:", context.site.ssh_line(&format!("join {code}"))),
        ("With this client:", context.device.is_terminal().then_some(command)),
        (for_whom, Some(table.code.clone())),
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

impl Page for AtTable {
    fn keys(&mut self, keys: &mut Keys<Self>, context: &Context) {
        keys.offers(self.0.challenge.is_none().then(|| copy_offer(join_link(&self.0, context))));
        if self.0.challenge.is_none() && can_open_to_network(context) {
            let open = |context: &mut Context| context.outbox.push(Effect::OpenToNetwork);
            keys.listed([offer('o', "open to the network", open)]);
        }
        if self.0.challenge.is_none() && self.is_host(context) {
            let fill = ClientMessage::Fill(Fill { bot: context.choices.bot() });
            keys.on('b', "give free seats to the bot", |_, context| context.send(fill));
        }
        keys.chat(context);
        keys.way_out("leave", |_, context| {
            context.send(ClientMessage::LEAVE);
            Go::Home
        });
    }

    fn title(&mut self, _: &Context) -> Option<String> {
        Some("Waiting for players".into())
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
