//! The quest as a game: its options, its commands, its view and its outcome.

use serde::Deserialize;
use tiltyard_protocol::arena::Class;
use tiltyard_protocol::arena::champion::Colours;
use tiltyard_protocol::arena::feint::Sheet;
use tiltyard_protocol::quest::{
    Command, Details, Entity, Event, Options, Phase, Status, StopKind, listings,
};
use tiltyard_protocol::{
    BotLevel, EntityId, ErrorCode, Listing, Name, Object, PlayerId, Reason, Seat, Tick,
};

use super::bot::{Quester, Style};
use super::fight::WILD;
use super::figures::{IDLE_TICKS, RUN_TICKS};
use super::hero::Hero;
use super::run::{Run, Stage};
use super::story::{self, NAMES};
use super::vows::VOWS;
use crate::arena::champions::{BOONS, Boon, hide_names, house};
use crate::arena::feint::MOVES;
use crate::dice::Dice;
use crate::game::{BoxedBot, Game, Moment, Refusal, SeatScore, Sight, Verdict, list, to_object};
use crate::timeline::{Mark, Timeline};

/// A ghost's id is this plus its floor, after the hero's and before the stops'.
const GHOST_IDS: u32 = 2;
/// Each foe has an id of its own, after this and those of the stops.
const FOE_IDS: u32 = 100;

#[derive(Clone)]
pub struct Quest {
    pub(super) run: Run,
    given_name: &'static str,
    vows: Vec<String>,
    /// Any command may show something new, so each waits a tick, and then for the disk.
    chosen: Option<Command>,
    sealed: bool,
}

impl Quest {
    /// For a trial of what a boon is worth.
    pub fn grant(&mut self, boon: &'static Boon) {
        self.run.hero.take(boon);
    }

    fn details(&self) -> Details {
        let Run { hero, bouts, floor, stage, .. } = &self.run;
        let ghosts = bouts.iter().filter(|bout| bout.rank == StopKind::Ghost);
        let mut details = Details {
            floor: floor.number,
            finished: self.run.is_finished(),
            bosses: bouts.iter().filter(|it| it.rank == StopKind::Boss && it.has_slain()).count()
                as u8,
            health: hero.health,
            coins: hero.coins,
            wins: bouts.iter().filter(|bout| bout.is_won).count() as u32,
            turns: bouts.iter().map(|bout| bout.turns as u32).sum(),
            class: hero.class,
            colours: hero.sheet.colours,
            given_name: self.given_name.into(),
            boons: hero.boons.iter().map(|boon| boon.id.into()).collect(),
            vow: hero.vow.map(|vow| vow.id.into()),
            ghosts: ghosts.map(|bout| (bout.floor, bout.is_won)).collect(),
            moves: Vec::from_iter(bouts.iter().map(|bout| &bout.moves[..])).join(" "),
            ..Details::default()
        };
        let earned = VOWS.iter().filter(|vow| (vow.is_earned)(&details));
        let unlocked = Vec::from_iter(earned.filter(|vow| self.vows.iter().all(|id| id != vow.id)));
        let reason = if let Stage::Over(reason) = stage { *reason } else { Reason::Abandoned };
        details.unlocked = unlocked.iter().map(|vow| vow.id.into()).collect();
        details.story = story::tell(hero, bouts, floor.number, reason);
        (details.news, details.lesson) = (story::news(&unlocked), story::lesson(bouts));
        details
    }

    fn refusal(&self, command: &Command) -> Refusal {
        let refuse = |message: String| Refusal::new(ErrorCode::NotAllowed, message);
        let named = |choice: &Command| match choice {
            Command::Go { to } => to.0.to_string(),
            Command::Take { offer } => offer.to_string(),
            _ => String::new(),
        };
        let open = list(&Vec::from_iter(self.run.choices().iter().map(named)));
        let wanted = match (&self.run.stage, command, &self.run.fight) {
            (_, Command::Unknown, _) => return Refusal::lacking("do", &["go", "play", "take"]),
            _ if self.chosen.is_some() => {
                return refuse("You have chosen, and cannot change it.".into());
            }
            (Stage::Route(_), Command::Go { .. }, _) => {
                return refuse(format!("`to` must be one of: {open}."));
            }
            (Stage::Meeting(_), Command::Take { .. }, _) => {
                return refuse(format!("`offer` must be one of: {open}."));
            }
            (Stage::Battle, Command::Play(play), Some(fight)) => {
                return fight.duelists[0].check(play.chosen).err().unwrap_or(refuse(String::new()));
            }
            (Stage::Route(_), ..) => "Choose where to `go`.",
            (Stage::Meeting(_), ..) => "Choose what to `take`.",
            (Stage::Battle, ..) => "Choose a move to `play`.",
            _ => "Wait for the next choice.",
        };
        Refusal::new(ErrorCode::WrongPhase, wanted)
    }

    /// What has been chosen or revealed comes first, so that leaving escapes no blow and loses no win.
    fn give_up(&mut self, reason: Reason, moment: &mut Moment<Event>) {
        if matches!(self.run.stage, Stage::Reveal) {
            self.run.go_on(moment);
        }
        if self.verdict().is_none() {
            (self.run.stage, self.run.since) = (Stage::Over(reason), moment.now);
        }
        (self.chosen, self.sealed) = (None, false);
    }
}

impl Game for Quest {
    const LISTING: &Listing = &listings::SOLO;
    const FILLED_IN: &[&str] = &["vows", "ghosts"];
    const IDLE_TICKS: Option<u32> = Some(IDLE_TICKS);

    const TIMELINE: Timeline = Timeline {
        marks: &[
            ("descended", Mark::Round),
            ("won", Mark::Kill),
            ("died", Mark::Kill),
            ("finished", Mark::Star),
        ],
        ..Timeline::PLAIN
    };

    type Options = Options;
    type Command = Command;
    type Entity = Entity;
    type Status = Status;
    type Event = Event;

    fn start(_: u32, options: Options, _: &[String], dice: &mut Dice) -> Result<Self, Refusal> {
        let Options { class, name, colours, vows, mut ghosts } = options;
        let bad = |message: String| Refusal::new(ErrorCode::BadOptions, message);
        if class == Class::Unknown {
            return Err(bad("`class` must be one of: fighter, wizard.".into()));
        }
        if colours == Some(Colours::Unknown) {
            return Err(bad(format!("`colours` must be one of: {}.", list(&Colours::ALL))));
        }
        // They are rolled in any case, since a name may be taken out of the options later.
        let given_name =
            dice.pick(&Vec::from_iter(NAMES.split_whitespace())).copied().unwrap_or_default();
        let given_colours = dice.pick(&Colours::ALL).copied().unwrap_or_default();
        let name = name.as_deref().filter(|name| !name.trim().is_empty()).unwrap_or(given_name);
        let name = name.parse::<Name>().map_err(|cause| bad(format!("Bad `name`: {cause}.")))?;
        let colours = colours.unwrap_or(given_colours);
        let sheet = Sheet { name: name.as_str().into(), colours, ..Sheet::default() };
        ghosts.extend(house().into_iter().skip(ghosts.len()));
        let run = Run::new(Hero::new(class, sheet), ghosts, &vows, dice);
        Ok(Self { run, given_name, vows, chosen: None, sealed: false })
    }

    fn apply(&mut self, _: Seat, command: &Command, _: &mut Moment<Event>) -> Result<(), Refusal> {
        if self.chosen.is_some() || !self.run.choices().contains(command) {
            return Err(self.refusal(command));
        }
        self.chosen = Some(command.clone());
        Ok(())
    }

    fn withdraw(&mut self, _: Seat, reason: Reason, moment: &mut Moment<Event>) {
        self.give_up(reason, moment);
    }

    fn tick(&mut self, moment: &mut Moment<Event>) {
        if moment.now >= Tick(RUN_TICKS) {
            self.give_up(Reason::TimedOut, moment);
        } else if let Some(command) = self.chosen.take_if(|_| self.sealed) {
            self.run.carry_out(&command, moment);
        } else if self.run.due().is_some_and(|due| due <= moment.now) {
            self.run.go_on(moment);
        }
        self.sealed = self.chosen.is_some();
    }

    fn is_about_to_reveal(&self) -> bool {
        self.sealed
    }

    fn take_over(&mut self, _: Seat, _: Tick) -> bool {
        self.sealed = false;
        self.chosen.take().is_some()
    }

    fn next_change(&self, now: Tick) -> Tick {
        let due = self.run.due().unwrap_or(Tick(RUN_TICKS)).min(Tick(RUN_TICKS));
        if self.chosen.is_some() || self.verdict().is_some() { now } else { now.max(due) }
    }

    fn scene(&self) -> u32 {
        self.run.floor.number.into()
    }

    fn terrain(&self) -> Vec<String> {
        self.run.floor.known.rows(|&glyph| glyph)
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        let Run { hero, floor, fight, bouts, stage, .. } = &self.run;
        entities.extend(floor.seen().map(Entity::Stop));
        let Some(fight) = fight else {
            return entities.push(Entity::Duelist(hero.duelist().entity(
                Seat(0),
                None,
                Some(&hero.sheet),
            )));
        };
        let [own, foe] = &fight.duelists;
        let mut shown = foe.entity(Seat(1), Some(own), Some(&fight.sheet));
        let is_counted = matches!(stage, Stage::Over(Reason::PlayedOut));
        let number = (bouts.len() - usize::from(is_counted)) as u32;
        // A ghost that is passed by makes no bout, so it has its floor's id.
        shown.id = EntityId(if fight.sheet.ghost {
            GHOST_IDS + u32::from(floor.number)
        } else {
            FOE_IDS + number
        });
        entities.extend(
            [own.entity(Seat(0), Some(foe), Some(&hero.sheet)), shown].map(Entity::Duelist),
        );
    }

    fn entity_id(entity: &Entity) -> EntityId {
        match entity {
            Entity::Stop(stop) => stop.id,
            Entity::Duelist(duelist) => duelist.id,
        }
    }

    fn status(&self) -> Status {
        let run @ Run { hero, floor, fight, stage, .. } = &self.run;
        let (phase, offers) = match stage {
            Stage::Route(offers) => (Phase::Route, offers.clone()),
            Stage::Meeting(it) => {
                (Phase::Offer, it.deals.iter().map(|it| it.offer.clone()).collect())
            }
            Stage::Walk(..) => (Phase::Walk, Vec::new()),
            Stage::Battle => (Phase::Battle, Vec::new()),
            Stage::Reveal => (Phase::Reveal, Vec::new()),
            Stage::Over(_) => (Phase::Over, Vec::new()),
        };
        let duel = fight.as_ref().filter(|_| matches!(phase, Phase::Battle | Phase::Reveal));
        let (tell, told) = duel.and_then(|it| it.tell(phase == Phase::Battle)).unzip();
        Status {
            phase,
            since: run.since,
            deadline: run.due().unwrap_or(Tick(RUN_TICKS)),
            floor: floor.number,
            place: run.level().id.into(),
            at: floor.at,
            path: if let Stage::Walk(_, path) = stage { path.clone() } else { Vec::new() },
            light: hero.light,
            coins: hero.coins,
            score: run.score(),
            prompt: run.prompt(),
            offers,
            choices: [if self.chosen.is_none() { run.choices() } else { Vec::new() }],
            history: fight.iter().flat_map(|fight| fight.history.clone()).collect(),
            tell: tell.map(Into::into),
            wild: tell == Some(WILD),
            told: told.unwrap_or_default(),
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        let Stage::Over(reason) = self.run.stage else { return None };
        Some(Verdict::won(self.run.is_finished().then_some(Seat(0)), reason))
    }

    fn seat_score(&self, _: Seat) -> SeatScore {
        let characters = vec![self.run.hero.class.to_string()];
        SeatScore {
            characters,
            score: self.run.score().into(),
            details: to_object(&self.details()),
        }
    }

    fn board(&self) -> Option<&'static str> {
        Some("score")
    }

    fn strip_words(options: &mut Object) {
        options.remove("name");
    }

    fn lenders(options: &Object) -> Vec<PlayerId> {
        let ghosts = Options::deserialize(options).unwrap_or_default().ghosts;
        ghosts.into_iter().filter_map(|ghost| ghost.owner_id).collect()
    }

    fn strip_loan(object: &mut Object, lender: PlayerId) {
        let Ok(mut options) = Options::deserialize(&*object) else { return };
        options.ghosts.iter_mut().for_each(|ghost| _ = hide_names(ghost, lender));
        *object = to_object(&options);
    }

    fn bot(level: BotLevel, _: Seat, dice: Dice) -> BoxedBot<Self> {
        let style = match level {
            BotLevel::Easy => Style::Biggest,
            BotLevel::Normal => Style::Learning,
            _ => Style::Knowing,
        };
        Box::new(Quester::new(style, dice))
    }

    fn choices(sight: &Sight<Self>, _: Seat, choices: &mut Vec<Command>) {
        choices.extend_from_slice(&sight.status.choices[0]);
    }

    fn redeal(&mut self, _: Seat, dice: &mut Dice) {
        let offers = if let Stage::Route(offers) = &self.run.stage { &offers[..] } else { &[] };
        let ways = offers.iter().filter_map(|offer| offer.way.as_ref());
        let onward = Vec::from_iter(ways.filter_map(|way| Some((*way.path.last()?, way.onward))));
        self.run.floor.redeal(&onward, dice);
    }

    fn sample_commands() -> Vec<Command> {
        let others = ["leave", "fight", "poultice", "pact", "even", "knives", "oil"];
        let offers = BOONS.iter().map(|it| it.id).chain(VOWS.iter().map(|it| it.id)).chain(others);
        let ways = (20..32).map(|id| Command::Go { to: EntityId(id) });
        let offers = offers.map(|id| Command::Take { offer: id.into() });
        offers.chain(ways).chain(MOVES.repeat(4).into_iter().map(Command::play)).collect()
    }

    fn sample_options() -> Vec<Options> {
        let vows = VOWS.iter().map(|vow| vow.id.into()).collect();
        vec![Options::default(), Options { class: Class::Wizard, vows, ..Options::default() }]
    }
}
