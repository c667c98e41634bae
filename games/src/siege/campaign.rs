//! The course of a siege: choosing heroes, the levels, victory, defeat and the score.

use tiltyard_protocol::siege::{
    Command, Details, Entity, Event, Hero, Kind, Movement, Notice, Options, Phase, Status, listings,
};
use tiltyard_protocol::{
    BotLevel, Direction, EntityId, ErrorCode, Listing, Name, Reason, Seat, Tick,
};

use super::battle::Battle;
use super::bot::HouseBot;
use super::choices::{choices, hero_of};
use super::figures::{
    CHOICE_TIME_ALONE, CHOICE_TIME_TOGETHER, HeroType, LEVEL_TIME, LINGER, SPELLS, STAR_SCORE,
    TROOPS, heroes,
};
use super::hero::Stroke;
use super::terms::Terms;
use super::village::{VILLAGES, Village};
use super::{Moment, Sight};
use crate::dice::Dice;
use crate::game::{BoxedBot, Game, Refusal, SECOND, SeatScore, Verdict, quoted, to_object};
use crate::ids::Ids;
use crate::timeline::{Chart, Mark, Timeline};

/// One player against another's village. Whoever leaves it keeps no stars.
pub type Raid = Siege<true>;

#[derive(Clone)]
pub struct Siege<const RAID: bool = false> {
    /// Without the village's text.
    options: Options,
    pub(super) battle: Battle,
    players: Vec<Player>,
    villages_ahead: std::vec::IntoIter<Village>,
    /// The stars of each level before this one.
    past_stars: Vec<u8>,
    seconds_left: u32,
    board: Option<&'static str>,
    phase: Phase,
    deadline: Tick,
    now: Tick,
    verdict: Option<Verdict>,
}

#[derive(Clone)]
struct Player {
    name: String,
    heroes_played: Vec<Kind>,
    withdrawn: bool,
}

impl<const RAID: bool> Game for Siege<RAID> {
    const LISTING: &Listing = if RAID { &listings::RAID } else { &listings::CAMPAIGN };

    const SLOTS: &[&str] = &["level", "village"];
    const TIMELINE: Timeline = Timeline {
        marks: &[("began", Mark::Round), ("died", Mark::Kill), ("star", Mark::Star)],
        caption: "How much of each village has fallen, in percent",
        chart: Chart::Status { field: "destroyed", label: "Destroyed" },
    };

    type Options = Options;
    type Command = Command;
    type Entity = Entity;
    type Status = Status;
    type Event = Event;

    fn start(
        _version: u32,
        mut options: Options,
        names: &[String],
        dice: &mut Dice,
    ) -> Result<Self, Refusal> {
        let Terms { first, later, board } = Terms::read(&options, RAID, names.len())?;
        let player =
            |name: &String| Player { name: name.clone(), heroes_played: vec![], withdrawn: false };
        options.village = None;
        let mut siege = Self {
            battle: Battle::new(first, options.movement, Ids::default(), dice),
            players: names.iter().map(player).collect(),
            villages_ahead: later.into_iter(),
            past_stars: Vec::new(),
            seconds_left: 0,
            board,
            phase: Phase::Choose,
            deadline: Tick(0),
            now: Tick(0),
            verdict: None,
            options,
        };
        siege.open_choice();
        Ok(siege)
    }

    fn apply(&mut self, seat: Seat, command: &Command, moment: &mut Moment) -> Result<(), Refusal> {
        let bad_command = |message| Refusal::new(ErrorCode::BadCommand, message);
        let wrong_phase = |message| Err(Refusal::new(ErrorCode::WrongPhase, message));
        let battle = &mut self.battle;
        match (self.phase, command) {
            _ if self.options.onlooker && seat == Seat(0) => {
                Err(Refusal::new(ErrorCode::NotAllowed, "You only watch this siege."))
            }
            (Phase::Choose, Command::Choose(choice)) => self.choose(seat, choice.hero, moment),
            (Phase::Choose, _) => wrong_phase("The battle begins once every hero is chosen."),
            (Phase::Battle, Command::Move(step)) => {
                let missing = || bad_command("The direction must be up, down, left or right.");
                battle.steer(seat, step.direction.ok_or_else(missing)?, moment.now)
            }
            (Phase::Battle, Command::Attack) => battle.attack(seat, Stroke::Normal, moment),
            (Phase::Battle, Command::Special) => battle.attack(seat, Stroke::Special, moment),
            (Phase::Battle, Command::Spawn(order)) => battle.spawn(seat, order, moment.now),
            (Phase::Battle, Command::Cast(cast)) => {
                battle.cast(cast.spell, &self.players[seat.index()].name, moment)
            }
            (Phase::Battle, _) => wrong_phase("A hero is chosen before a level, not during it."),
            _ => wrong_phase("This level is won."),
        }
    }

    fn withdraw(&mut self, seat: Seat, reason: Reason, moment: &mut Moment) {
        let player = &mut self.players[seat.index()];
        player.withdrawn = true;
        let notice = Notice { seat: Some(seat) };
        moment.say(Event::Withdrew(notice), format!("{} leaves the siege.", player.name));
        self.battle.heroes.retain(|hero| hero.seat != seat);
        self.battle.reserves.iter_mut().for_each(|reserve| reserve.shares = None);
        if self.playing().next().is_none() {
            self.lose(reason, "the siege is lifted", moment);
        }
    }

    fn tick(&mut self, moment: &mut Moment) {
        self.now = moment.now;
        let time_is_up = self.now >= self.deadline;
        match self.phase {
            Phase::Choose if time_is_up || self.undecided().is_none() => self.begin_battle(moment),
            Phase::Battle => {
                self.battle.tick(moment);
                if self.battle.town.is_razed() {
                    self.win_level(moment);
                } else if self.battle.is_army_dead() {
                    self.lose(Reason::PlayedOut, "the army is dead", moment);
                } else if time_is_up {
                    self.lose(Reason::TimedOut, "time is up", moment);
                }
            }
            Phase::Won if time_is_up => self.march_on(&mut moment.dice),
            _ => {}
        }
    }

    fn take_over(&mut self, seat: Seat, now: Tick) -> bool {
        let is_choosing = self.phase == Phase::Choose && !self.has_hero(seat);
        if is_choosing {
            self.deadline = now + CHOICE_TIME_ALONE;
        }
        is_choosing
    }

    fn scene(&self) -> u32 {
        self.past_stars.len() as u32
    }

    fn terrain(&self) -> Vec<String> {
        self.battle.village.terrain.rows(|&glyph| glyph)
    }

    fn entities(&self, entities: &mut Vec<Entity>) {
        self.battle.entities(self.now, entities);
    }

    fn entity_id(entity: &Entity) -> EntityId {
        entity.id
    }

    fn status(&self) -> Status {
        let offer = |HeroType { kind, attack, special, .. }| Hero { kind, attack, special };
        let details = self.details();
        Status {
            phase: self.phase,
            level: self.level(),
            levels: details.levels,
            village: self.battle.village.name.clone(),
            movement: self.battle.router.movement,
            heroes: heroes().map(offer).into(),
            deadline: self.deadline,
            destroyed: details.destroyed,
            stars: self.stars().collect(),
            score: score(&details),
            spells: self.battle.spells.into(),
            reserves: self.battle.reserves.into(),
            number: self.options.level,
            onlooker: self.options.onlooker,
            defender: self.options.defender.clone(),
        }
    }

    fn verdict(&self) -> Option<Verdict> {
        self.verdict.clone()
    }

    fn seat_score(&self, seat: Seat) -> SeatScore {
        let (played, details) = (&self.players[seat.index()].heroes_played, self.details());
        SeatScore {
            characters: played.iter().map(Kind::to_string).collect(),
            score: score(&details).into(),
            details: to_object(&details),
        }
    }

    fn board(&self) -> Option<&'static str> {
        self.board
    }

    fn is_unranked(options: &tiltyard_protocol::Object) -> bool {
        !RAID && options.get("village").is_some_and(|village| !village.is_null())
    }

    fn is_setting_up(command: &Command) -> bool {
        matches!(command, Command::Choose(_))
    }

    fn words() -> Vec<String> {
        quoted("wall hut cannon wizard_tower town_hall stealth_archer dragon balloon healer")
    }

    fn strip_words(options: &mut tiltyard_protocol::Object) {
        if let Some(serde_json::Value::String(village)) = options.get_mut("village") {
            *village = super::village::without_words(village);
        }
        if let Some(serde_json::Value::String(defender)) = options.get_mut("defender") {
            *defender = Name::DELETED.into();
        }
    }

    fn bot(level: BotLevel, seat: Seat, dice: Dice) -> BoxedBot<Self> {
        Box::new(HouseBot::new(level, seat, dice))
    }

    fn choices(sight: &Sight, seat: Seat, commands: &mut Vec<Command>) {
        choices(sight, seat, commands);
    }

    fn pace(sight: &Sight, seat: Seat, command: &Command) -> u32 {
        let walker = hero_of(seat, sight).filter(|_| matches!(command, Command::Move(_)));
        walker.and_then(|hero| hero.step_ticks).map_or(1, u32::from)
    }

    fn redeal(&mut self, seat: Seat, _: &mut Dice) {
        for partner in self.battle.heroes.iter_mut().filter(|hero| hero.seat != seat) {
            partner.waiting_step = None;
        }
    }

    fn sample_commands() -> Vec<Command> {
        let mut commands = vec![Command::Attack, Command::Special];
        commands.extend([Kind::King, Kind::Queen, Kind::Hut].map(Command::choose));
        commands.extend(Direction::ALL.map(Command::step));
        commands.extend(SPELLS.map(Command::cast));
        commands.extend(TROOPS.iter().flat_map(|t| (0..=3).map(|at| Command::spawn(t.kind, at))));
        commands
    }

    fn sample_options() -> Vec<Options> {
        let villages = [None, Some(VILLAGES[2].to_owned())];
        let with = |movement| {
            villages.clone().map(|village| Options { movement, village, ..Default::default() })
        };
        let split =
            (!RAID).then(|| Options { level: Some(9), split_army: true, ..Default::default() });
        [Movement::AvoidWalls, Movement::BreakWalls]
            .into_iter()
            .flat_map(with)
            .chain(split)
            .collect()
    }
}

impl<const RAID: bool> Siege<RAID> {
    fn playing(&self) -> impl Iterator<Item = Seat> {
        let attackers = Seat::first(self.players.len()).skip(self.options.onlooker.into());
        attackers.filter(|seat| !self.players[seat.index()].withdrawn)
    }

    fn has_hero(&self, seat: Seat) -> bool {
        self.battle.heroes.iter().any(|hero| hero.seat == seat)
    }

    fn undecided(&self) -> Option<Seat> {
        self.playing().find(|&seat| !self.has_hero(seat))
    }

    fn level(&self) -> u8 {
        self.past_stars.len() as u8 + 1
    }

    fn stars(&self) -> impl Iterator<Item = u8> {
        let has_fled = RAID && self.playing().next().is_none();
        let now = if has_fled { 0 } else { self.battle.town.stars().count() as u8 };
        self.past_stars.iter().copied().chain([now])
    }

    fn details(&self) -> Details {
        Details {
            stars: self.stars().sum(),
            levels: self.level() + self.villages_ahead.len() as u8,
            levels_won: self.level() - u8::from(!self.battle.town.is_razed()),
            seconds_left: self.seconds_left,
            destroyed: self.battle.town.percent_destroyed(),
            number: self.options.level,
        }
    }

    fn open_choice(&mut self) {
        let alone = self.playing().count() == 1;
        if self.options.split_army && !alone {
            self.battle.split_army();
        }
        self.phase = Phase::Choose;
        self.deadline = self.now + if alone { CHOICE_TIME_ALONE } else { CHOICE_TIME_TOGETHER };
    }

    fn choose(&mut self, seat: Seat, kind: Kind, moment: &mut Moment) -> Result<(), Refusal> {
        let Some(hero) = heroes().into_iter().find(|hero| hero.kind == kind) else {
            return Err(Refusal::new(ErrorCode::BadCommand, "The hero must be king or queen."));
        };
        if self.has_hero(seat) {
            return Err(Refusal::new(ErrorCode::NotAllowed, "You have chosen your hero."));
        }
        self.assign(seat, hero, moment);
        if self.undecided().is_none() {
            self.begin_battle(moment);
        }
        Ok(())
    }

    fn assign(&mut self, seat: Seat, hero: HeroType, moment: &mut Moment) {
        self.battle.enlist(seat, hero);
        let player = &mut self.players[seat.index()];
        if !player.heroes_played.contains(&hero.kind) {
            player.heroes_played.push(hero.kind);
        }
        let notice = Notice { seat: Some(seat) };
        moment.say(Event::Chose(notice), format!("{} plays the {}.", player.name, hero.name));
    }

    fn begin_battle(&mut self, moment: &mut Moment) {
        let [king, _] = heroes();
        while let Some(seat) = self.undecided() {
            self.assign(seat, king, moment);
        }
        (self.phase, self.deadline) = (Phase::Battle, moment.now + LEVEL_TIME);
        let (level, village) = (self.level(), &self.battle.village.name);
        let text = match &self.options.defender {
            Some(defender) => format!("The raid on {defender}'s {village} begins."),
            None => format!(
                "Level {}: the siege of {village} begins.",
                self.options.level.unwrap_or(level)
            ),
        };
        moment.say(Event::Began(Notice::default()), text);
    }

    fn win_level(&mut self, moment: &mut Moment) {
        let spare = self.deadline.since(self.now) / SECOND;
        self.seconds_left += spare;
        (self.phase, self.deadline) = (Phase::Won, self.now + LINGER);
        let mut text = format!("{} is taken with {spare} s to spare.", self.battle.village.name);
        if self.villages_ahead.len() == 0 {
            self.verdict = Some(Verdict::won(self.playing(), Reason::PlayedOut));
            text += " Victory!";
        }
        moment.say(Event::Won(Notice::default()), text);
    }

    fn march_on(&mut self, dice: &mut Dice) {
        let Some(village) = self.villages_ahead.next() else { return };
        self.past_stars.push(self.battle.town.stars().count() as u8);
        self.battle = Battle::new(village, self.battle.router.movement, self.battle.ids, dice);
        self.open_choice();
    }

    fn lose(&mut self, reason: Reason, cause: &str, moment: &mut Moment) {
        self.phase = Phase::Lost;
        let has_held = self.options.onlooker && !self.players[0].withdrawn;
        self.verdict = Some(Verdict::won(has_held.then_some(Seat(0)), reason));
        moment.say(Event::Lost(Notice::default()), format!("Defeat: {cause}."));
    }
}

fn score(details: &Details) -> u32 {
    u32::from(details.stars) * STAR_SCORE + details.seconds_left
}
