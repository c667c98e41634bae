//! The choices for a new match: which game, its options, how many seats, and which bot.

use tiltyard_protocol::client::{AboutMatch, Create};
use tiltyard_protocol::server::Parked;
use tiltyard_protocol::{BotLevel, Object};

use super::challenge::Challenge;
use super::dialog::Dialog;
use super::editor::Editor;
use super::list::ring;
use super::map::Map;
use super::prelude::*;
use super::raids::Raids;
use crate::app::Preset;
use crate::app::ladder::{BOTS, Suggestion};
use crate::games::{GAMES, Listing};

/// How clicks are numbered, after the games.
const BOT_ITEMS: usize = 100;
const VARIANT_ITEMS: usize = 200;
const SEATS_ITEM: usize = 300;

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
    Challenge,
    Continue,
    Lesson,
    Split,
    Map,
    Raids,
    AnyRaid,
    Editor,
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

    fn may_split(&self, context: &Context) -> bool {
        self.listing().mode == "campaign" && context.session.progress.is_some()
    }

    /// The ways to start, as the panel lists them.
    fn ways(&self, context: &Context) -> Vec<Binding<Action>> {
        let (fewest, most) = self.listing().seats;
        let (mode, has_raids) = (self.listing().mode, context.session.progress.is_some());
        let mut ways = match (fewest, most) {
            _ if mode == "raid" && has_raids => vec![
                Binding::new(Key::Enter, "Pick a village", Action::Raids),
                Binding::new('m', "Be matched with one", Action::AnyRaid),
                Binding::new('e', "Edit your village", Action::Editor),
            ],
            (1, 1) => vec![Binding::new(Key::Enter, "Play", Action::Alone)],
            (1, _) => vec![
                Binding::new(Key::Enter, "Play alone", Action::Alone),
                Binding::new('b', "Play beside the bot", Action::WithBots),
            ],
            _ => vec![Binding::new(Key::Enter, "Play the bot", Action::WithBots)],
        };
        ways.extend(
            (mode == "campaign" && has_raids)
                .then(|| Binding::new('v', "The nine villages", Action::Map)),
        );
        if most > 1 {
            ways.push(Binding::new('i', "Invite a friend", Action::Invite));
            // The queue takes no options, and seats two.
            let standard = self.variant == 0 && self.seats() <= 2 && self.preset().is_none();
            let label = if standard { "Quick match" } else { "Quick match (usual)" };
            ways.push(Binding::new('m', label, Action::QuickMatch));
        }
        // A newcomer in an empty hall has less to read.
        let challenge = Binding::new('g', "Challenge a player", Action::Challenge);
        ways.extend((context.hall.online_count > 1).then_some(challenge));
        let saved = parked(self.listing(), context)
            .map(|saved| format!("Continue from {}", paint::clock(saved.tick.0)));
        ways.extend(saved.map(|label| Binding::new('c', label, Action::Continue)));
        let lesson = Binding::new('e', "Take the lesson", Action::Lesson);
        ways.extend(context.has_lesson(self.listing()).then_some(lesson));
        ways
    }

    pub(super) fn keys(&self, context: &Context) -> Vec<Binding<Action>> {
        let (listing, count) = (self.listing(), GAMES.len());
        let neighbours = ring([Arrow::Up, Arrow::Down], "game", self.game, count);
        let mut rows = self.ways(context);
        rows.push(
            Binding::group(('1'..='9').zip((0..count).map(Action::Game)), "game").with_buttons(&[]),
        );
        if !listing.choices.is_empty() {
            rows.push(
                Binding::group([(Arrow::Left, false), (Arrow::Right, true)], "option")
                    .map(Action::Variant),
            );
        }
        rows.extend((listing.seats.1 > 1).then(|| Binding::new('d', "bot's level", Action::Bot)));
        rows.extend((listing.seats.1 > 2).then(|| Binding::new('n', "seats", Action::Seats)));
        rows.extend(
            self.may_split(context).then(|| Binding::new('s', "army for two", Action::Split)),
        );
        [neighbours.map(Action::Game)]
            .into_iter()
            .chain(rows.into_iter().map(Binding::unhinted))
            .collect()
    }

    pub(super) fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let listing = self.listing();
        if listing.game == "siege" && self.noticed {
            context.breaks_walls = self.variant == 1;
        }
        match action {
            Action::Split => context.splits_army ^= true,
            Action::Map => return Go::open(Map::new(context)),
            Action::Raids => return Go::open(Raids::new(context)),
            Action::AnyRaid => context.raid(None),
            Action::Editor => return Go::open(Editor::new(context)),
            Action::Game(index) => (self.game, self.variant, self.noticed) = (index, 0, false),
            Action::Variant(forward) => {
                let count = listing.choices.first().map_or(1, |choice| choice.values.len());
                self.variant = (self.variant + if forward { 1 } else { count - 1 }) % count;
                self.noticed = true;
            }
            Action::Bot => context.bot = BOTS[(bot_index(context) + 1) % BOTS.len()],
            Action::Seats => self.extra_seats += 1,
            Action::QuickMatch => context.queue(listing.game, listing.mode, false),
            Action::Challenge => return Challenge::open(None, listing.mode, context),
            Action::Continue => {
                let match_id =
                    parked(listing, context).map(|saved| saved.match_id).unwrap_or_default();
                context.send(ClientMessage::Resume(AboutMatch { match_id }));
            }
            Action::Lesson => Suggestion::Lesson.take(context),
            Action::Alone => return self.create(1, None, context),
            Action::WithBots => return self.create(self.seats(), Some(context.bot), context),
            Action::Invite => return self.create(self.seats(), None, context),
        }
        Go::Stay
    }

    pub(super) fn click(&mut self, item: usize, context: &mut Context) {
        let variants = self.listing().choices.first().map_or(1, |choice| choice.values.len());
        // Only the last drawing is known to have had the item.
        match item {
            SEATS_ITEM.. => self.extra_seats += 1,
            VARIANT_ITEMS.. => {
                (self.variant, self.noticed) = ((item - VARIANT_ITEMS) % variants, true)
            }
            BOT_ITEMS.. => context.bot = BOTS[(item - BOT_ITEMS) % BOTS.len()],
            _ => drop(self.act(Action::Game(item % GAMES.len()), context)),
        }
    }

    fn create(&self, seats: u8, bot: Option<BotLevel>, context: &mut Context) -> Go {
        let listing = self.listing();
        let mut options: Object =
            self.preset().map(|preset| preset.options.clone()).unwrap_or_default();
        if let Some(choice) = listing.choices.first() {
            options.insert(choice.option.to_owned(), choice.values[self.variant].0.into());
        }
        if self.may_split(context) && context.splits_army && seats > 1 {
            options.insert("split_army".into(), true.into());
        }
        let create = Create {
            game: listing.game.to_owned(),
            mode: listing.mode.to_owned(),
            options: Some(options),
            seats: Some(seats),
            bot,
            ..Default::default()
        };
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
                Line::from(vec![caption, Span::styled(&*way.label, palette::STRONG)])
                    .style(look.presses_row(&way)),
            );
        }
        let setting =
            |key: String, label: &str, values: Vec<String>, chosen: usize, first_item: usize| {
                let mut line = Line::from(vec![
                    Span::styled(format!("{key:>6} "), palette::KEY),
                    format!("{label}:").into(),
                ]);
                line.extend(values.into_iter().enumerate().map(|(index, value)| {
                    let value = match index == chosen {
                        true => Span::styled(format!(" [{value}]"), palette::GOLD.bold()),
                        false => Span::styled(format!("  {value} "), palette::FAINT),
                    };
                    value.patch_style(Target::Item((index + first_item) as u16).style())
                }));
                line
            };
        if listing.seats.1 > 1 {
            let star = |level| if context.has_beaten(level, listing) { "★" } else { "" };
            let levels = BOTS.map(|level| format!("{level}{}", star(level))).into();
            paint::put(
                buffer,
                inside,
                0,
                6,
                setting(look.keymap.label('d'), "Bot", levels, bot_index(context), BOT_ITEMS),
            );
        }
        if self.may_split(context) {
            let army = if context.splits_army { " Army: split" } else { " Army: shared" };
            paint::put(buffer, inside, 41, 6, offer(context, 's', army));
        }
        if listing.seats.1 > 2 {
            paint::put(
                buffer,
                inside,
                39,
                6,
                setting(
                    look.keymap.label('n'),
                    "Seats",
                    vec![self.seats().to_string()],
                    0,
                    SEATS_ITEM,
                ),
            );
        }
        if let Some(choice) = listing.choices.first() {
            let values = choice.values.iter().map(|(value, _)| value.replace('_', " ")).collect();
            paint::put(
                buffer,
                inside,
                0,
                7,
                setting("←→".into(), choice.label, values, self.variant, VARIANT_ITEMS),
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
    let saves = context.session.parked.iter().filter(|saved| {
        saved.game == listing.game && saved.mode == listing.mode && saved.day.is_none()
    });
    saves.min_by_key(|saved| saved.slot.is_some())
}
