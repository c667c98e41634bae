//! The choices for a new match: which game, its options, how many seats, and which bot.

use std::sync::Arc;

use tiltyard_protocol::client::{Create, Join};
use tiltyard_protocol::server::Parked;
use tiltyard_protocol::{BotLevel, Choice, Object};

use super::challenge::ChallengeForm;
use super::queue::InQueue;
use crate::games::{MODES, Mode};
use crate::session::Choices;
use crate::ui::prelude::*;

const JOIN: Prompt = Prompt {
    title: "Join by code",
    about: "Type your friend's code, or paste their link.",
    verb: "join",
    message: |text| ClientMessage::Join(Join { code: Destination::code_in(&text), unrated: false }),
};

/// Options that the command line adds to every table of one game.
pub struct Preset {
    pub game: &'static str,
    pub label: String,
    pub options: Object,
}

#[derive(Clone)]
pub(super) struct TableForm {
    /// A place in `MODES`.
    game: usize,
    /// It counts presses, and wraps round the seats that the mode can have.
    extra_seats: usize,
    preset: Option<Arc<Preset>>,
}

pub(super) fn parked<'a>(listing: &Listing, context: &'a Context) -> Option<&'a Parked> {
    saves(listing, context).min_by_key(|saved| (saved.is_take_over(), saved.slot.is_some()))
}

fn saves<'a>(listing: &Listing, context: &'a Context) -> impl Iterator<Item = &'a Parked> {
    context.account.parked().iter().filter(|saved| {
        saved.game == listing.game && saved.mode == listing.mode && saved.day.is_none()
    })
}

fn resuming(key: char, label: &str, saved: &Parked) -> Offer {
    let (id, label) = (saved.match_id, format!("{label} from {}", paint::clock(saved.tick.0)));
    offer(key, label, move |context| context.resume(id))
}

/// It asks which, if a take-over is saved beside the player's own match.
fn continuing(listing: &Listing, context: &Context) -> Option<Offer> {
    let own = parked(listing, context)?;
    let other = saves(listing, context).find(|it| it.is_take_over() && !own.is_take_over());
    let Some(other) = other else { return Some(resuming('c', "Continue", own)) };
    let answers = [resuming('c', "Your own match,", own), resuming('t', "The take-over,", other)];
    let ask =
        move |_: &mut Context| Dialog::ask("Continue which?", "Both stay saved.", answers.clone());
    Some(offer('c', "Continue a save", ask))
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
        let is_preset =
            |mode: &Mode| preset.as_ref().is_some_and(|it| it.game == mode.listing.game);
        let game = MODES.iter().position(is_preset).unwrap_or(0);
        Self { game, extra_seats: 0, preset: preset.map(Arc::new) }
    }

    pub(super) fn game(&self) -> usize {
        self.game
    }

    pub(super) fn listing(&self) -> &'static Listing {
        MODES[self.game].listing
    }

    fn preset(&self) -> Option<&Preset> {
        self.preset.as_deref().filter(|preset| preset.game == self.listing().game)
    }

    fn seats(&self) -> u8 {
        let most = self.listing().seats.1.max(2);
        2 + (self.extra_seats % usize::from(most - 1)) as u8
    }

    /// The mode's option, and which of its values the player has set, if any.
    fn choice(&self, context: &Context) -> Option<(&'static Choice, Option<usize>)> {
        let choice = self.listing().choices.first()?;
        Some((choice, context.choices.variant(self.listing(), choice)))
    }

    /// The ways to start, as the panel lists them.
    fn ways(&self, context: &Context) -> Vec<Offer> {
        let &Mode { listing, hooks, .. } = &MODES[self.game];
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
            ways.push(offer('g', "Challenge a player", open));
        }
        ways.extend(continuing(listing, context));
        if let Some(lesson) = hooks.lesson().map(ClientMessage::Create) {
            ways.push(offer('e', "Take the lesson", move |context| context.send(lesson.clone())));
        }
        ways.push(offer('j', JOIN.title, |_| JOIN.open(500)));
        ways
    }

    /// `form` finds this form in its page.
    pub(super) fn keys<P: Page>(
        &self,
        keys: &mut Keys<P>,
        form: fn(&mut P) -> &mut Self,
        context: &Context,
    ) {
        let &Mode { listing, hooks, .. } = &MODES[self.game];
        let pick = move |page: &mut P, game, _: &mut Context| form(page).game = game;
        let games = ring([Arrow::Up, Arrow::Down], "game", self.game, MODES.len());
        keys.row(games, pick).listed(self.ways(context));
        keys.row(Binding::group(('1'..='9').zip(0..MODES.len()), "game"), pick).unhinted();
        if let Some((choice, set)) = self.choice(context) {
            let values =
                ring([Arrow::Left, Arrow::Right], "option", set.unwrap_or(0), choice.values.len());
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
        let Mode { listing, hooks, .. } = &MODES[self.game];
        let mut options = self.preset().map(|preset| preset.options.clone()).unwrap_or_default();
        let choice = self.choice(context);
        if let Some((choice, set)) = choice {
            options.insert(choice.option.to_owned(), choice.values[set.unwrap_or(0)].0.into());
        }
        if let Some(switch) =
            hooks.switch().filter(|it| seats > 1 && context.choices.is_on(it.option))
        {
            options.insert(switch.option.into(), true.into());
        }
        let (game, mode, options) = (listing.game.into(), listing.mode.into(), Some(options));
        let create = Create { game, mode, options, seats: Some(seats), bot, ..Create::default() };
        if let Some((choice @ &Choice { question: Some(question), .. }, None)) = choice {
            return ask(question, choice, &create);
        }
        context.send(ClientMessage::Create(create));
        Go::Stay
    }

    pub(super) fn draw(&self, context: &Context, area: Rect, buffer: &mut Buffer) {
        let (Mode { listing, hooks, .. }, look) = (&MODES[self.game], &context.look);
        let inside = paint::panel(buffer, area, listing.title);
        let mut put = |x, y, line: Line| paint::put(buffer, inside, x, y, line);
        put(0, 0, self.preset().map_or(listing.blurb, |preset| &preset.label).into());
        for (place, way) in (0..).zip(self.ways(context)) {
            let caption = Span::styled(format!("{:>6} ", way.caption(&look.keymap)), palette::KEY);
            let line = Line::from(vec![caption, Span::styled(&*way.label, palette::STRONG)]);
            put(place % 2 * 26, 2 + place / 2, line);
        }
        if listing.seats.1 > 1 {
            let beaten = context.account.beaten(listing).unwrap_or_default();
            let star = |level| if beaten.contains(&level) { "★" } else { "" };
            let levels = Choices::BOTS.map(|level| format!("{level}{}", star(level)));
            let (key, chosen) = (look.keymap.label('d'), context.choices.bot_index());
            put(0, 6, setting(&key, "Bot", levels, chosen));
        }
        if let Some(switch) = hooks.switch() {
            let state = switch.states[usize::from(context.choices.is_on(switch.option))];
            put(41, 6, look.key_line('s', format!(" {state}")));
        }
        if listing.seats.1 > 2 {
            let seats = [self.seats().to_string()];
            put(39, 6, setting(&look.keymap.label('n'), "Seats", seats, 0));
        }
        if let Some((choice, set)) = self.choice(context) {
            let values = choice.values.iter().map(|(value, _)| value.replace('_', " "));
            put(0, 7, setting("←→", choice.label, values, set.unwrap_or(0)));
            let meaning = Span::styled(choice.values[set.unwrap_or(0)].1, palette::FAINT);
            paint::put_centred(buffer, inside, 8, meaning);
        }
    }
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
    let head = [Span::styled(format!("{key:>6} "), palette::KEY), format!("{label}:").into()];
    head.into_iter().chain(values).collect()
}
