//! The choices for a new match: which game, its options, how many seats, and which bot.

use std::sync::Arc;

use tiltyard_protocol::client::Create;
use tiltyard_protocol::{BotLevel, Choice, Object};

use super::challenge::ChallengeForm;
use super::queue::InQueue;
use super::saves;
use crate::games::{self, Entry, GROUPS, Mode};
use crate::session::Choices;
use crate::ui::prelude::*;

/// Options that the command line adds to every table of one game.
pub struct Preset {
    pub game: &'static str,
    pub label: String,
    pub options: Object,
}

#[derive(Clone)]
pub(super) struct TableForm {
    /// A place in `GROUPS`, and one among that game's entries.
    place: (usize, usize),
    /// It counts presses, and wraps round the seats that the mode can have.
    extra_seats: usize,
    preset: Option<Arc<Preset>>,
}

/// Starts the match with whichever of the choice's values is picked.
fn ask(question: &'static str, choice: &Choice, create: &Create) -> Go {
    let answer = |key: Key, (value, meaning): (&str, &'static str)| {
        let mut create = create.clone();
        create.options.get_or_insert_default().insert(choice.option.into(), value.into());
        offer(key, meaning, move |context| context.send(ClientMessage::Create(create.clone())))
    };
    let answers = ('1'..='9').zip(choice.values).map(|(key, value)| answer(key.into(), *value));
    let usual = answer(Key::Enter, (choice.values[0].0, "The usual way")).unhinted();
    let text = "It holds for the whole match. Enter takes the first.";
    Dialog::ask(question, text, answers.chain([usual]))
}

impl TableForm {
    pub(super) fn new(preset: Option<Preset>) -> Self {
        let game = preset.as_ref().map(|preset| preset.game);
        let group = GROUPS.iter().position(|group| Some(group.game) == game).unwrap_or(0);
        Self { place: (group, 0), extra_seats: 0, preset: preset.map(Arc::new) }
    }

    pub(super) fn place(&self) -> (usize, usize) {
        self.place
    }

    pub(super) fn pick(&mut self, group: usize, entry: usize) {
        self.place = (group, entry);
    }

    fn entry(&self) -> Entry {
        games::entries(&GROUPS[self.place.0])[self.place.1]
    }

    pub(super) fn listing(&self) -> &'static Listing {
        self.entry().mode.listing
    }

    pub(super) fn blurb(&self) -> &str {
        self.preset().map_or(self.entry().blurb(), |preset| &preset.label)
    }

    fn preset(&self) -> Option<&Preset> {
        self.preset.as_deref().filter(|preset| preset.game == self.listing().game)
    }

    fn seats(&self) -> u8 {
        let most = self.listing().seats.1.max(2);
        2 + (self.extra_seats % usize::from(most - 1)) as u8
    }

    /// The mode's option, and which of its values the player has set, if any. A variant has
    /// settled it.
    fn choice(&self, context: &Context) -> Option<(&'static Choice, Option<usize>)> {
        let Entry { mode, variant } = self.entry();
        let choice = mode
            .listing
            .choices
            .first()
            .filter(|_| variant.is_none() && !mode.hooks.asks_option())?;
        Some((choice, context.choices.variant(self.listing(), choice)))
    }

    /// The ways to start, as the panel lists them.
    pub(super) fn ways(&self, context: &Context) -> Vec<Offer> {
        let &Mode { listing, hooks, .. } = self.entry().mode;
        let start = |key: Key, label, seats, bot| {
            let form = self.clone();
            offer(key, label, move |context| form.create(seats, bot, context))
        };
        let (seats, bot) = (self.seats(), Some(context.choices.bot()));
        let mut ways = hooks.ways(match listing.seats {
            (1, 1) => vec![start(Key::Enter, "Play", 1, None)],
            (1, _) => vec![
                start(Key::Enter, "Play alone", 1, None),
                start('b'.into(), "Play beside the bot", seats, bot),
            ],
            _ => vec![start(Key::Enter, "Play the bot", seats, bot)],
        });
        if listing.seats.1 > 1 {
            ways.push(start('i'.into(), "Invite a friend", seats, None));
        }
        if listing.has_queue() {
            // The queue takes no options, and seats two.
            let is_varied = matches!(self.choice(context), Some((_, Some(1..))));
            let is_usual = !is_varied && seats == 2 && self.preset().is_none();
            let label = if is_usual { "Quick match" } else { "Quick match (usual)" };
            ways.push(offer('m', label, move |context| {
                context.queue(listing.game, listing.mode, false);
                // The hall's answer opens the page only for a first place.
                context.waits.queue().map_or(Go::Stay, |_| Go::open(InQueue))
            }));
        }
        // A newcomer in an empty hall has less to read.
        if context.hall.online_count > 1 {
            let open =
                move |context: &mut Context| ChallengeForm::open(None, listing.mode, context);
            let challenge = offer('g', "Challenge a player", open);
            ways.push(Binding { hinted: listing.seats.1 > 1, ..challenge });
        }
        ways.extend(saves::continuing(listing, context));
        if let Some(lesson) = hooks.lesson().map(ClientMessage::Create) {
            let lesson = offer('e', "Take the lesson", move |it| it.send(lesson.clone()));
            // The hall suggests it to a newcomer, who need not read of it twice.
            ways.push(Binding { hinted: context.account.beaten(listing).is_some(), ..lesson });
        }
        ways
    }

    /// `form` finds this form in its page.
    pub(super) fn setting_keys<P: Page>(
        &self,
        keys: &mut Keys<P>,
        form: fn(&mut P) -> &mut Self,
        context: &Context,
    ) {
        let &Mode { listing, hooks, .. } = self.entry().mode;
        if let Some((choice, set)) = self.choice(context) {
            let values = cycle_keys(
                [Arrow::Left, Arrow::Right],
                "option",
                set.unwrap_or(0),
                choice.values.len(),
            );
            keys.row(values, move |_, value, it| it.choices.set_variant(listing, choice, value))
                .unhinted();
        }
        if listing.seats.1 > 1 {
            keys.on('d', "bot's level", |_, context| context.choices.next_bot()).unhinted();
        }
        if listing.seats.1 > 2 {
            keys.on('n', "seats", move |page, _| form(page).extra_seats += 1).unhinted();
        }
        keys.listed(hooks.switch().map(|switch| {
            offer('s', switch.label, move |context| context.choices.toggle(switch.option))
        }));
    }

    fn create(&self, seats: u8, bot: Option<BotLevel>, context: &mut Context) -> Go {
        let Mode { listing, hooks, .. } = self.entry().mode;
        let mut options = self.preset().map(|preset| preset.options.clone()).unwrap_or_default();
        options.extend(self.entry().variant.map(|it| (it.option.into(), it.value.into())));
        let choice = self.choice(context);
        if let Some((choice, set)) = choice {
            options.insert(choice.option.to_owned(), choice.values[set.unwrap_or(0)].0.into());
        }
        if let Some(switch) =
            hooks.switch().filter(|it| seats > 1 && context.choices.is_on(it.option))
        {
            options.insert(switch.option.into(), true.into());
        }
        let create =
            Create { options: Some(options), seats: Some(seats), bot, ..Create::of(listing) };
        if let Some((choice @ &Choice { question: Some(question), .. }, None)) = choice {
            return ask(question, choice, &create);
        }
        context.send(ClientMessage::Create(create));
        Go::Stay
    }

    pub(super) fn draw(&self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let (Mode { listing, hooks, .. }, look) = (self.entry().mode, &context.look);
        let inside = paint::panel(buffer, area, self.entry().title());
        // A tall panel lists the ways in one column, with air between them.
        let (inside, columns, pitch) = match inside.height > 20 {
            true => (inside.inner(Margin::new(1, 1)), 1, 2),
            false => (inside, 2, 1),
        };
        let settings = 2 + pitch * 8 / columns + 1;
        let mut put = |x, y, line: Line| paint::put(buffer, inside, x, y, line);
        put(0, 0, self.blurb().into());
        for (place, way) in (0..).zip(self.ways(context).iter().filter(|way| way.hinted)) {
            let line = match way.caption(&look.keymap) {
                _ if place == 0 => way_in(&way.label),
                key => {
                    vec![Span::styled(format!("{key:>6}  "), palette::KEY), Span::raw(&*way.label)]
                        .into()
                }
            };
            put(place % columns * 27, 2 + place / columns * pitch, line);
        }
        if listing.seats.1 > 1 {
            let beaten = context.account.beaten(listing).unwrap_or_default();
            let star = |level| if beaten.contains(&level) { "★" } else { "" };
            let levels = Choices::BOTS.map(|level| format!("{level}{}", star(level)));
            let (key, chosen) = (look.keymap.label('d'), context.choices.bot_index());
            put(0, settings, setting(&key, "Bot", levels, chosen));
        }
        if let Some(switch) = hooks.switch() {
            let state = switch.states[usize::from(context.choices.is_on(switch.option))];
            put(41, settings, look.key_line('s', format!(" {state}")));
        }
        if listing.seats.1 > 2 {
            let seats = [self.seats().to_string()];
            put(38, settings, setting(&look.keymap.label('n'), "Seats", seats, 0));
        }
        if let Some((choice, set)) = self.choice(context) {
            let values = choice.values.iter().map(|(value, _)| value.replace('_', " "));
            put(0, settings + 1, setting("←→", choice.label, values, set.unwrap_or(0)));
            let meaning = Span::styled(choice.values[set.unwrap_or(0)].1, palette::FAINT);
            put((56 - meaning.width() as i32).min(8), settings + 2, meaning.into());
        }
    }
}

/// The one thing to do on a screen of the hall.
pub(super) fn way_in(label: &str) -> Line<'static> {
    let key = Span::styled(" Enter ", palette::KEY.patch(palette::SELECTED));
    vec![key, Span::styled(format!(" {label}"), palette::STRONG)].into()
}

fn setting(
    key: &str,
    label: &str,
    values: impl IntoIterator<Item = String>,
    chosen: usize,
) -> Line<'static> {
    let values = values.into_iter().enumerate().map(|(index, value)| match index == chosen {
        true => Span::styled(format!(" [{value}]"), palette::GOLD.bold()),
        false => Span::styled(format!("  {value} "), palette::FAINT),
    });
    let head = [Span::styled(format!("{key:>6}  "), palette::KEY), format!("{label}:").into()];
    head.into_iter().chain(values).collect()
}
