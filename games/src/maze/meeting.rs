//! A hero meets a creature: what comes of it, and the message before and after.

use tiltyard_protocol::maze::{Creature, CreatureKind, Event, EventKind, Hand};

use super::adventurer::Adventurer;
use crate::game::Moment;

pub(super) const HANDS: [Hand; 3] = [Hand::Rock, Hand::Paper, Hand::Scissors];

pub(super) struct Meeting<'a> {
    pub(super) adventurer: &'a mut Adventurer,
    pub(super) creature: Creature,
    pub(super) moment: &'a mut Moment<Event>,
}

impl Meeting<'_> {
    /// It is over at once, unless the creature is a gamer.
    pub(super) fn begin(mut self) {
        let Creature { kind, ability, .. } = self.creature;
        let stake = amounts(ability.coins, ability.health);
        let purpose = match (kind.is_monster(), ability.chance) {
            (true, Some(_)) => format!(", out to take {stake}"),
            (false, Some(_)) => format!(", who may give {stake}"),
            (true, None) => format!(": {stake} at stake"),
            (false, None) => format!(": {stake} to win"),
        };
        let line = format!("{} meets a {}{purpose}.", self.adventurer.name, name(kind));
        self.moment.say(self.event(EventKind::MeetingBegan), line);

        let Some(chance) = ability.chance else {
            self.adventurer.hero.playing = true;
            return;
        };
        let acts = self.moment.dice.chance(chance);
        let (event, change) = self.settle(acts);
        let (hero, creature) = (&self.adventurer.name, name(kind));
        let line = match (kind.is_monster(), acts) {
            (true, true) => format!("{hero} loses {change} to the {creature}."),
            (true, false) => format!("{hero} slips past the {creature}."),
            (false, _) => format!("{hero} gets {change} from the {creature}."),
        };
        self.moment.say(event, line);
    }

    /// Plays a round of the gamer's game.
    pub(super) fn throw(mut self, hand: Hand) {
        let against = self.moment.dice.pick(&HANDS).copied().unwrap_or(hand);
        let with_hands = |mut event: Event| {
            (event.hand, event.against) = (Some(hand), Some(against));
            event
        };
        if hand == against {
            return self.moment.emit(with_hands(self.event(EventKind::Tied)));
        }
        let (won, monster) = (beats(hand, against), self.creature.kind.is_monster());
        let (event, change) = self.settle(won != monster);
        let game = if won { "wins" } else { "loses" };
        let payment = if monster { "pays" } else { "gets" };
        let line = format!(
            "{} {game}, {hand} to {against}, and {payment} {change}.",
            self.adventurer.name
        );
        self.moment.say(with_hands(event), line);
    }

    /// Ends the meeting, and gives its event and in words what changed hands.
    fn settle(&mut self, creature_acts: bool) -> (Event, String) {
        let Creature { id, kind, ability, .. } = self.creature;
        let mut event = self.event(EventKind::MeetingEnded);
        if creature_acts {
            let sign = if kind.is_monster() { -1 } else { 1 };
            (event.coins, event.health) =
                self.adventurer.gain(sign * ability.coins, sign * ability.health);
        }
        let hero = &mut self.adventurer.hero;
        hero.playing = false;
        if !hero.met.contains(&id) {
            hero.met.push(id);
        }
        (event, amounts(event.coins.abs(), event.health.abs()))
    }

    fn event(&self, kind: EventKind) -> Event {
        Event {
            kind,
            seat: self.adventurer.hero.seat,
            creature: Some(self.creature.id),
            ..Default::default()
        }
    }
}

fn beats(hand: Hand, other: Hand) -> bool {
    use Hand::{Paper, Rock, Scissors};
    matches!((hand, other), (Rock, Scissors) | (Scissors, Paper) | (Paper, Rock))
}

fn amounts(coins: i32, health: i32) -> String {
    let unit = if coins == 1 { "coin" } else { "coins" };
    match (coins, health) {
        (0, 0) => "nothing".to_owned(),
        (_, 0) => format!("{coins} {unit}"),
        (0, _) => format!("{health} health"),
        _ => format!("{coins} {unit} and {health} health"),
    }
}

fn name(kind: CreatureKind) -> &'static str {
    match kind {
        CreatureKind::ThiefMonster => "thief monster",
        CreatureKind::FighterMonster => "fighter monster",
        CreatureKind::GamerMonster => "gamer monster",
        CreatureKind::WealthGoblin => "wealth goblin",
        CreatureKind::HealthGoblin => "health goblin",
        CreatureKind::GamerGoblin => "gamer goblin",
        _ => "creature",
    }
}
