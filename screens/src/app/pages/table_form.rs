//! The choices for a new match: which game, its options, how many seats, and which bot.

use tiltyard_protocol::client::{AboutMatch, Create, Queue};
use tiltyard_protocol::server::Parked;
use tiltyard_protocol::{BotLevel, Object};

use super::dialog::Dialog;
use super::list::ring;
use super::prelude::*;
use crate::app::Preset;
use crate::games::{GAMES, Listing};

const BOTS: [BotLevel; 3] = [BotLevel::Easy, BotLevel::Normal, BotLevel::Hard];

#[derive(Default)]
pub(super) struct TableForm {
    pub(super) game: usize,
    /// Each of these counts presses, and wraps round its values.
    variant: usize,
    extra_seats: usize,
    /// The player has set the option here, and need not be asked about it.
    noticed: bool,
    preset: Option<Preset>,
}

#[derive(Clone, Copy)]
pub(in crate::app) enum Action {
    Game(usize),
    Variant(bool),
    Bot,
    Seats,
    Alone,
    WithBots,
    Invite,
    QuickMatch,
    Continue,
}

/// The panel lists it among the ways to start, though the hall acts on it.
pub(super) fn join_key<A: Clone>(action: A) -> Binding<A> {
    Binding::new('j', "Join by code", action)
}

impl TableForm {
    pub(super) fn new(preset: Option<Preset>) -> Self {
        let game = GAMES
            .iter()
            .position(|entry| preset.as_ref().is_some_and(|p| p.game == entry.listing.game));
        Self { game: game.unwrap_or(0), preset, ..Self::default() }
    }

    pub(super) fn listing(&self) -> &'static Listing {
        GAMES[self.game].listing
    }

    fn preset(&self) -> Option<&Preset> {
        self.preset.as_ref().filter(|preset| preset.game == self.listing().game)
    }

    fn seats(&self) -> u8 {
        let most = self.listing().seats.1.max(2);
        2 + (self.extra_seats % usize::from(most - 1)) as u8
    }

    /// The ways to start, as the panel lists them.
    fn ways(&self, context: &Context) -> Vec<Binding<Action>> {
        let (fewest, most) = self.listing().seats;
        let mut ways = match (fewest, most) {
            (1, 1) => vec![Binding::new(Key::Enter, "Play", Action::Alone)],
            (1, _) => vec![
                Binding::new(Key::Enter, "Play alone", Action::Alone),
                Binding::new('b', "Play beside the bot", Action::WithBots),
            ],
            _ => vec![Binding::new(Key::Enter, "Play the bot", Action::WithBots)],
        };
        if most > 1 {
            ways.push(Binding::new('i', "Invite a friend", Action::Invite));
            // The queue takes no options, and seats two.
            let standard = self.variant == 0 && self.seats() <= 2 && self.preset().is_none();
            let label = if standard { "Quick match" } else { "Quick match (usual rules)" };
            ways.push(Binding::new('m', label, Action::QuickMatch));
        }
        let saved = parked(self.listing(), context)
            .map(|saved| format!("Continue from {}", paint::clock(saved.tick.0)));
        ways.extend(saved.map(|label| Binding::new('c', label, Action::Continue)));
        ways
    }

    pub(super) fn keys(&self, context: &Context) -> Vec<Binding<Action>> {
        let (listing, count) = (self.listing(), GAMES.len());
        let neighbours = ring([Arrow::Up, Arrow::Down], "game", self.game, count);
        let mut rows = self.ways(context);
        rows.push(Binding::group(('1'..='9').zip((0..count).map(Action::Game)), "game"));
        if !listing.choices.is_empty() {
            rows.push(
                Binding::group([(Arrow::Left, false), (Arrow::Right, true)], "option")
                    .map(Action::Variant),
            );
        }
        rows.extend((listing.seats.1 > 1).then(|| Binding::new('d', "bot's level", Action::Bot)));
        rows.extend((listing.seats.1 > 2).then(|| Binding::new('n', "seats", Action::Seats)));
        [neighbours.map(Action::Game)]
            .into_iter()
            .chain(rows.into_iter().map(Binding::unhinted))
            .collect()
    }

    pub(super) fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let listing = self.listing();
        match action {
            Action::Game(index) => (self.game, self.variant, self.noticed) = (index, 0, false),
            Action::Variant(forward) => {
                let count = listing.choices.first().map_or(1, |choice| choice.values.len());
                self.variant = (self.variant + if forward { 1 } else { count - 1 }) % count;
                self.noticed = true;
            }
            Action::Bot => context.bot = BOTS[(bot_index(context) + 1) % BOTS.len()],
            Action::Seats => self.extra_seats += 1,
            Action::QuickMatch => {
                let (game, mode) = (listing.game.to_owned(), listing.mode.to_owned());
                context.send(ClientMessage::Queue(build!(Queue { game, mode })));
            }
            Action::Continue => {
                let match_id =
                    parked(listing, context).map(|saved| saved.match_id).unwrap_or_default();
                context.send(ClientMessage::Resume(build!(AboutMatch { match_id })));
            }
            Action::Alone => return self.create(1, None, context),
            Action::WithBots => return self.create(self.seats(), Some(context.bot), context),
            Action::Invite => return self.create(self.seats(), None, context),
        }
        Go::Stay
    }

    fn create(&self, seats: u8, bot: Option<BotLevel>, context: &mut Context) -> Go {
        let listing = self.listing();
        let mut options: Object =
            self.preset().map(|preset| preset.options.clone()).unwrap_or_default();
        if let Some(choice) = listing.choices.first() {
            options.insert(choice.option.to_owned(), choice.values[self.variant].0.into());
        }
        let create = build!(Create {
            game: listing.game.to_owned(),
            mode: listing.mode.to_owned(),
            options: Some(options),
            seats: Some(seats),
            bot
        });
        if let Some(choice) = listing.choices.first().filter(|_| !self.noticed)
            && let Some(question) = choice.question
        {
            return Go::open(Dialog::choose(question, choice, &create));
        }
        context.send(ClientMessage::Create(create));
        Go::Stay
    }

    pub(super) fn draw(&self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let (listing, look) = (self.listing(), &context.look);
        let inside = paint::panel(buffer, area, listing.title);
        paint::put(
            buffer,
            inside,
            0,
            0,
            self.preset().map_or(listing.blurb, |preset| &preset.label),
        );

        let ways = self.ways(context).into_iter().map(|way| way.map(drop)).chain([join_key(())]);
        for (place, way) in (0..).zip(ways) {
            let caption = Span::styled(format!("{:>6} ", way.caption(&look.keymap)), palette::KEY);
            paint::put(
                buffer,
                inside,
                place % 2 * 26,
                2 + place / 2,
                vec![caption, Span::styled(way.label, palette::STRONG)],
            );
        }
        let setting = |key: String, label: &str, values: Vec<String>, chosen: usize| {
            let mut line = Line::from(vec![
                Span::styled(format!("{key:>6} "), palette::KEY),
                format!("{label}:").into(),
            ]);
            line.extend(values.into_iter().enumerate().map(|(index, value)| {
                match index == chosen {
                    true => Span::styled(format!(" [{value}]"), palette::GOLD.bold()),
                    false => Span::styled(format!("  {value} "), palette::FAINT),
                }
            }));
            line
        };
        if listing.seats.1 > 1 {
            let levels = BOTS.map(|level| level.to_string()).into();
            paint::put(
                buffer,
                inside,
                0,
                6,
                setting(look.keymap.label('d'), "Bot", levels, bot_index(context)),
            );
        }
        if listing.seats.1 > 2 {
            paint::put(
                buffer,
                inside,
                36,
                6,
                setting(look.keymap.label('n'), "Seats", vec![self.seats().to_string()], 0),
            );
        }
        if let Some(choice) = listing.choices.first() {
            let values = choice.values.iter().map(|(value, _)| value.replace('_', " ")).collect();
            paint::put(
                buffer,
                inside,
                0,
                7,
                setting("←→".into(), choice.label, values, self.variant),
            );
            paint::put_centred(
                buffer,
                inside,
                8,
                Span::styled(choice.values[self.variant].1, palette::FAINT),
            );
        }
    }
}

fn bot_index(context: &Context) -> usize {
    BOTS.iter().position(|level| *level == context.bot).unwrap_or(0)
}

pub(super) fn parked<'a>(listing: &Listing, context: &'a Context) -> Option<&'a Parked> {
    context
        .session
        .parked
        .iter()
        .find(|saved| saved.game == listing.game && saved.mode == listing.mode)
}
