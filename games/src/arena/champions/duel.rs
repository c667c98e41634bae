//! `arena/champions`: the feint duel, with a champion on each side. One seat fights a ghost.

use serde::Deserialize;
use tiltyard_protocol::arena::champion::{Champion, Colours, Habits, Options};
use tiltyard_protocol::arena::feint::{Command, Entity, Event, Move, PlayedMove, Sheet, Status};
use tiltyard_protocol::{BotLevel, EntityId, Listing, Object, PlayerId, Reason, Seat, Tick};

use super::habits::{describe, ghost_move};
use super::house::{house, squire};
use super::outfit::{Outfit, hide_names, sheet};
use super::sparring::evened;
use crate::arena::feint::{Duelist, Feint, Reader};
use crate::dice::Dice;
use crate::game::{BoxedBot, Game, Moment, Refusal, SeatScore, Sight, Verdict, to_object};

const GHOST: Seat = Seat(1);

#[derive(Clone)]
pub struct Champions {
    duel: Feint,
    sheets: [Sheet; 2],
    ghost: Option<Habits>,
}

impl Champions {
    /// For a trial of a ghost: its move in the place of a duelist of the plain feint duel.
    pub fn ghost_move(
        habits: &Habits,
        own: &Entity,
        last: Option<[PlayedMove; 2]>,
        dice: &mut Dice,
    ) -> Move {
        ghost_move(habits, &Duelist::plain(own), last, dice)
    }
}

impl Game for Champions {
    const LISTING: &Listing = &tiltyard_protocol::arena::listings::CHAMPIONS;
    const FILLED_IN: &[&str] = &["host", "guest"];

    type Options = Options;
    type Command = Command;
    type Entity = Entity;
    type Status = Status;
    type Event = Event;

    fn start(_: u32, options: Options, names: &[String], dice: &mut Dice) -> Result<Self, Refusal> {
        let mut house = house();
        dice.shuffle(&mut house);
        let [first, second, _] = house;
        let both = [options.host.unwrap_or(first), options.guest.unwrap_or(second)];
        let ghost = (names.len() == 1).then(|| both[1].habits.clone().unwrap_or_default());
        let [left, mut right] = both.each_ref().map(sheet);
        (right.ghost, right.habit) = (ghost.is_some(), ghost.as_ref().map(describe));
        if left.colours == right.colours {
            right.colours = Colours::ALL[(left.colours.index() + 1) % Colours::ALL.len()];
        }
        let duelists = Duelist::pair(evened(both.each_ref().map(|it| Outfit::of(it).build)));
        // The story tells of the players, since two champions may have one name.
        let name = |side: usize| names.get(side).cloned().unwrap_or_else(|| "The ghost".into());
        Ok(Self { duel: Feint::between([0, 1].map(name), duelists), sheets: [left, right], ghost })
    }

    fn apply(
        &mut self,
        seat: Seat,
        command: &Command,
        moment: &mut Moment<Event>,
    ) -> Result<(), Refusal> {
        self.duel.apply(seat, command, moment)
    }

    fn withdraw(&mut self, seat: Seat, reason: Reason, moment: &mut Moment<Event>) {
        self.duel.withdraw(seat, reason, moment);
    }

    fn tick(&mut self, moment: &mut Moment<Event>) {
        if let Some((habits, ([_, ghost], history))) =
            self.ghost.as_ref().zip(self.duel.outlook(GHOST))
        {
            let last = history.last().map(|&[player, ghost]| [ghost, player]);
            let chosen = ghost_move(habits, ghost, last, &mut moment.dice);
            // It is one of the moves that the ghost may make now.
            let _ = self.duel.apply(GHOST, &Command::play(chosen), moment);
        }
        self.duel.tick(moment);
    }

    fn is_about_to_reveal(&self) -> bool {
        self.duel.is_about_to_reveal()
    }

    fn take_over(&mut self, seat: Seat, now: Tick) -> bool {
        self.duel.take_over(seat, now)
    }

    fn next_change(&self, now: Tick) -> Tick {
        let is_ghosts_turn = self.ghost.is_some() && self.duel.outlook(GHOST).is_some();
        if is_ghosts_turn { now } else { self.duel.next_change(now) }
    }

    fn terrain(&self) -> Vec<String> {
        Vec::new()
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        entities.extend(self.duel.duelists(self.sheets.each_ref().map(Some)));
    }

    fn entities_revision(&self) -> Option<usize> {
        self.duel.entities_revision()
    }

    fn entity_id(entity: &Entity) -> EntityId {
        entity.id
    }

    fn status(&self) -> Status {
        self.duel.status()
    }

    fn verdict(&self) -> Option<Verdict> {
        let mut verdict = self.duel.verdict()?;
        verdict.winners.retain(|&seat| self.ghost.is_none() || seat != GHOST);
        Some(verdict)
    }

    fn seat_score(&self, seat: Seat) -> SeatScore {
        let mut score = self.duel.seat_score(seat);
        let sides = Vec::from_iter(self.duel.duelists([None; 2]));
        let (own, foe) = (&sides[seat.index()], &sides[seat.other().index()]);
        let figures = [
            ("max_health", own.max_health),
            ("foe_health", foe.health),
            ("foe_max_health", foe.max_health),
        ];
        score.details.extend(figures.map(|(name, figure)| (name.into(), figure.into())));
        score
    }

    fn lenders(options: &Object) -> Vec<PlayerId> {
        let Options { host, guest, .. } = Options::deserialize(options).unwrap_or_default();
        [host, guest].into_iter().filter_map(|champion| champion?.owner_id).collect()
    }

    fn strip_loan(object: &mut Object, lender: PlayerId) {
        let Ok(mut options) = Options::deserialize(&*object) else { return };
        options.host.iter_mut().for_each(|host| _ = hide_names(host, lender));
        if options.guest.as_mut().is_some_and(|guest| hide_names(guest, lender)) {
            options.ghost = None;
        }
        *object = to_object(&options);
    }

    fn fill_in_for_newcomer(options: &mut Object, seat: Seat) {
        let side = if seat == Seat(0) { "host" } else { "guest" };
        options.entry(side).or_insert_with(|| to_object(&squire()).into());
    }

    fn bot(level: BotLevel, seat: Seat, dice: Dice) -> BoxedBot<Self> {
        Box::new(Reader::new(level, seat, dice, Outfit::duelist))
    }

    fn choices(sight: &Sight<Self>, seat: Seat, choices: &mut Vec<Command>) {
        Feint::choices(sight, seat, choices);
    }

    fn redeal(&mut self, seat: Seat, dice: &mut Dice) {
        self.duel.redeal(seat, dice);
    }

    fn sample_commands() -> Vec<Command> {
        use Move::*;
        [Strike, Feint, Guard, Focus, Fireball, Hex].map(Command::play).into()
    }

    fn sample_options() -> Vec<Options> {
        vec![Options::default(), Options { host: Some(Champion::default()), ..Options::default() }]
    }
}
