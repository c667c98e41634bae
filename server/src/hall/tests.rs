//! Random players in a hall: nobody is in two matches, and nobody loses a match or a place that they
//! did not give up. The matches themselves are played by a stand-in, which ends one when the dice say.

use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use clap::Parser;
use parking_lot::Mutex;
use tiltyard_games::{Catalog, Dice, Mode};
use tiltyard_protocol::client::Queue;
use tiltyard_protocol::http::Origin;
use tiltyard_protocol::server::{Left, ServerMessage, Terms, Welcome};
use tiltyard_protocol::{
    BotLevel, ErrorCode, MatchId, Object, Player, PlayerId, Seat, TournamentId,
};

use super::place::{Place, Ticket};
use super::{Hall, Visitor, seated};
use crate::base::clock::Clock;
use crate::base::settings::Settings;
use crate::matches::{Closing, End, Host, Mail, MatchHandle, MatchSetup, Opening, Request, Runner};
use crate::net::caller::{Caller, Way};
use crate::net::connection::{
    Change, Connection, ConnectionId, Encoded, Received, Relay, Stamp, Viewer,
};
use crate::net::limits::{Address, Limiter};

const PLAYERS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Act {
    Queue { keep: bool },
    OpenTable,
    Join,
    Challenge,
    PlayBot,
    Practise,
    Daily,
    Raid,
    Watch,
    Rematch,
    Leave,
    LeaveResult,
    HangUp,
    Reconnect,
    TournamentPairs,
    MatchEnds,
    MatchesTick,
    TimePasses,
    Restart { is_move: bool },
}

#[rustfmt::skip]
const ACTS: &[Act] = &[
    Act::Queue { keep: true }, Act::Queue { keep: true }, Act::Queue { keep: false }, Act::OpenTable,
    Act::Join, Act::Join, Act::Challenge, Act::PlayBot, Act::Practise, Act::Daily, Act::Raid, Act::Watch,
    Act::Rematch, Act::Rematch, Act::Rematch, Act::Leave, Act::LeaveResult, Act::HangUp, Act::Reconnect,
    Act::TournamentPairs, Act::MatchEnds, Act::MatchEnds, Act::MatchEnds, Act::MatchesTick,
    Act::TimePasses, Act::Restart { is_move: true }, Act::Restart { is_move: false },
];

/// The errors that a player has been sent.
#[derive(Clone, Default)]
struct Errors(Arc<Mutex<Vec<ErrorCode>>>);

impl Relay for Errors {
    fn id(&self) -> ConnectionId {
        ConnectionId { node: 0, number: 0 }
    }

    fn report(&mut self, change: Change) {
        if let Change::Told(ServerMessage::Error(error)) = change {
            self.0.lock().push(error.code);
        }
    }

    fn poll_message(&mut self, _: &mut Context) -> Poll<Received> {
        Poll::Pending
    }

    fn stamp(&self) -> Option<Stamp> {
        None
    }
}

/// Each running match, and whoever has come to it.
#[derive(Default)]
struct Matches(Mutex<Vec<(Arc<MatchHandle>, Vec<Viewer>)>>);

impl Runner for Matches {
    fn spawn(self: Arc<Self>, _: Arc<dyn Host>, handle: Arc<MatchHandle>, _: Opening) {
        self.0.lock().push((handle, Vec::new()));
    }
}

struct World {
    settings: Settings,
    limiter: Arc<Limiter>,
    matches: Arc<Matches>,
    hall: Arc<Hall>,
    players: [(Player, Errors); PLAYERS],
    visitors: [Option<Visitor>; PLAYERS],
    dice: Dice,
}

fn mode(game: &str, mode: &str) -> Mode {
    Catalog::default().find(game, mode).unwrap()
}

impl World {
    fn new(seed: u128) -> Self {
        let (settings, matches) = (Settings::parse_from(["server"]), Arc::new(Matches::default()));
        let limiter = Arc::new(Limiter::new(&settings));
        let hall = Hall::new(
            matches.clone(),
            |_, _, _| {},
            limiter.clone(),
            Catalog::default(),
            &settings,
        );
        let players = std::array::from_fn(|number| {
            let id = format!("{:032x}", number + 1).parse().unwrap();
            (Player { id, name: format!("P{number}"), ..Player::default() }, Errors::default())
        });
        Self {
            settings,
            limiter,
            matches,
            hall,
            players,
            visitors: Default::default(),
            dice: Dice::new(seed.into(), 0),
        }
    }

    fn pick<T: Clone>(&mut self, from: &[T]) -> Option<T> {
        from.get(self.dice.below(from.len().max(1) as u32) as usize).cloned()
    }

    /// Someone who is away comes back before asking for anything, and restarts are rare.
    fn next_act(&mut self) -> (usize, Act) {
        let (who, act) = (self.dice.below(PLAYERS as u32) as usize, self.pick(ACTS).unwrap());
        match act {
            Act::Restart { .. } if self.dice.chance(60) => (who, Act::TimePasses),
            _ if self.visitors[who].is_none() && self.dice.chance(60) => (who, Act::Reconnect),
            act => (who, act),
        }
    }

    fn running(&self) -> Vec<Arc<MatchHandle>> {
        self.matches.0.lock().iter().map(|(handle, _)| handle.clone()).collect()
    }

    fn positions(&self) -> [(Place, Option<Ticket>); PLAYERS] {
        let state = self.hall.state.lock();
        self.players.each_ref().map(|(player, _)| {
            (state.places.of(player.id).clone(), state.places.get(player.id).ticket)
        })
    }

    fn connect(&mut self, who: usize) {
        let ((player, errors), address) =
            (self.players[who].clone(), Address::from(std::net::IpAddr::from([127, 0, 0, 1])));
        let way = if self.dice.chance(50) { Way::Client } else { Way::Browser };
        let (budget, clock) = (self.limiter.budget(address, None), Arc::new(Clock::new()));
        let connection = Connection::relayed(errors, 0, &self.settings.limits, budget, clock);
        let caller = Caller { address, is_relayed: false, home: "".into(), way, key: None }.into();
        let arrival = self.hall.arrival(Some(player.id));
        let visitor = Visitor {
            hall: self.hall.clone(),
            connection,
            caller,
            player: Some(player),
            visit: None,
            muted_until: None,
        };
        assert!(self.hall.enter(&visitor, &Welcome::default(), &arrival));
        self.visitors[who] = Some(visitor);
    }

    /// A match that can be saved is parked once its player has gone. `ending` is played out.
    fn tick(&mut self, ending: Option<MatchId>) {
        let mut running = std::mem::take(&mut *self.matches.0.lock());
        running.retain_mut(|(handle, viewers)| {
            let mut has_gone = false;
            for mail in handle.collect() {
                viewers.extend(mail.newcomer().cloned());
                match mail {
                    Mail::Seat(_, viewer) => has_gone = viewer.is_none(),
                    Mail::Request(_, _, Request::Leave) => has_gone = true,
                    _ => {}
                }
            }
            let end = (ending == Some(handle.setup.id)).then(|| End {
                winners: vec![Seat(0)],
                everyone_acted: true,
                rematch: Some(Object::new()),
            });
            if end.is_none() && !(has_gone && handle.policy.can_save) {
                return true;
            }
            let last_message = Encoded::of(&ServerMessage::Left(Left::default()));
            !self.hall.remove(
                handle,
                &Closing { viewers: viewers.clone(), last_message, end, stored_bytes: 0 },
            )
        });
        self.matches.0.lock().append(&mut running);
    }

    /// The matches come back in any order, and mail that was on its way is lost.
    fn restart(&mut self, is_move: bool) {
        let (saved, mut running) = (self.hall.save(is_move), self.running());
        self.visitors = Default::default();
        self.matches = Arc::default();
        self.hall = Hall::new(
            self.matches.clone(),
            |_, _, _| {},
            self.limiter.clone(),
            Catalog::default(),
            &self.settings,
        );
        while !running.is_empty() {
            let setup =
                running.swap_remove(self.dice.below(running.len() as u32) as usize).setup.clone();
            let seats = Vec::from_iter(setup.people().map(|person| person.seat));
            self.matches.0.lock().push((self.hall.enrol(setup, &seats), Vec::new()));
        }
        self.hall.restore(&saved);
    }

    /// False if it was refused.
    fn ask(&mut self, who: usize, act: Act) -> Option<bool> {
        let (hall, (player, _)) = (self.hall.clone(), self.players[who].clone());
        let (duel, own_seat) = (mode("arena", "feint"), seated(&player, Seat(0)));
        let codes =
            Vec::from_iter(self.positions().into_iter().filter_map(|(place, _)| match place {
                Place::Table(code) => Some(code.to_string()),
                _ => None,
            }));
        let (other, code, watched) =
            (self.pick(&self.players.clone())?.0, self.pick(&codes), self.pick(&self.running()));
        let ((place, ticket), seats) =
            (self.positions()[who].clone(), 2 + self.dice.below(2) as usize);
        let (visitor, new) = (self.visitors[who].as_ref()?, Opening::New { host_wait: None });
        let create =
            |mode, seats, bot, seed| hall.create(visitor, mode, Object::new(), seats, bot, seed);
        let answer = match act {
            Act::Queue { keep } => {
                hall.queue(visitor, duel, None, &Queue { keep, ..Queue::default() })
            }
            Act::OpenTable => create(mode("maze", "race"), seats, None, None),
            Act::Join => hall.join(visitor, &code?, false, Default::default()),
            Act::Challenge if other.id == player.id => return None,
            Act::Challenge => {
                hall.challenge(visitor, other.id, (duel, Object::new()), Terms::default())
            }
            Act::PlayBot => create(duel, 2, Some(BotLevel::Easy), None),
            Act::Practise => create(duel, 2, Some(BotLevel::Easy), Some("seed".into())),
            Act::Daily => hall.play_alone(
                visitor,
                MatchSetup::daily(mode("maze", "solo"), own_seat, Default::default(), b""),
                new,
            ),
            Act::Raid => {
                let mut setup = MatchSetup::new(
                    mode("siege", "raid"),
                    Object::new(),
                    vec![own_seat],
                    Origin::Raid,
                );
                setup.defender = Some(other.id);
                hall.play_alone(visitor, setup, new)
            }
            Act::Watch => hall.watch(visitor, watched?.setup.id),
            Act::Rematch => hall.rematch(visitor, place.last_match()?.id).map(drop),
            Act::LeaveResult => {
                hall.leave(visitor, Some(place.last_match()?.id)).map(|also| assert!(!also))
            }
            _ => hall.leave(visitor, None).map(|leaves_tournament| {
                let is_idle = matches!(place, Place::Hall) && ticket.is_none();
                assert!(
                    !leaves_tournament
                        || is_idle
                        || place.last_match().is_some_and(|it| it.is_of_tournament)
                );
            }),
        };
        Some(answer.is_ok())
    }

    /// Gives the match that has ended, if one has, and whether the player's request was carried out.
    async fn play(&mut self, who: usize, act: Act) -> (Option<MatchId>, bool) {
        match act {
            Act::HangUp => self.visitors[who] = None,
            Act::Reconnect => self.connect(who),
            Act::TournamentPairs => {
                let pair = [who, (who + 1) % PLAYERS].map(|one| self.players[one].0.id);
                self.hall.pair(pair, mode("arena", "feint"), TournamentId::default());
            }
            Act::MatchEnds => {
                let ending = self.pick(&self.running()).map(|handle| handle.setup.id);
                self.tick(ending);
                return (ending, false);
            }
            Act::MatchesTick => self.tick(None),
            Act::TimePasses => {
                tokio::time::advance(Duration::from_secs(4)).await;
                self.hall.step();
            }
            Act::Restart { is_move } => self.restart(is_move),
            _ => return (None, self.ask(who, act) == Some(true)),
        }
        (None, false)
    }
}

fn kind_at(place: &Place) -> Option<Origin> {
    if let Place::Seat(handle, _) = place { Some(handle.setup.kind()) } else { None }
}

/// One step, as one player went through it.
struct Step {
    act: Act,
    /// It was this player's request, and was carried out.
    is_asked: bool,
    is_online: bool,
    is_told: bool,
    ended: Option<MatchId>,
}

impl Step {
    fn is_paired(now: &Place) -> bool {
        matches!(kind_at(now), Some(Origin::Queue | Origin::Tournament))
    }

    fn keeps_place(&self, was: &Place, now: &Place) -> bool {
        let has_lapsed = !self.is_online && matches!(self.act, Act::TimePasses);
        match (was, now) {
            (Place::Seat(was, _), Place::Seat(now, _)) if was.setup.id == now.setup.id => true,
            (Place::Seat(was, _), _) if self.ended == Some(was.setup.id) => {
                now.last_match().is_some_and(|it| it.id == was.setup.id)
            }
            // It is parked, and not lost.
            (Place::Seat(was, _), _) => was.policy.can_save,
            (Place::Hall, _) => true,
            _ if self.is_asked || self.is_told || has_lapsed => true,
            (Place::Table(was), Place::Table(now)) => was == now,
            (Place::Table(_) | Place::Rematch(_), Place::Seat(..)) => !Self::is_paired(now),
            (Place::Table(_) | Place::Rematch(_) | Place::ClosedTable, Place::ClosedTable) => true,
            (Place::Table(_), _) => !self.is_online,
            (Place::Result(_), Place::Seat(..)) => Self::is_paired(now),
            (Place::Result(was) | Place::Rematch(was), _) => {
                now.last_match().is_some_and(|it| it.id == was.id)
            }
            (Place::ClosedTable, _) => false,
        }
    }

    fn may_lose(&self, ticket: Ticket, was: &Place, now: &Place) -> bool {
        let gives_up = match self.act {
            Act::OpenTable | Act::Join | Act::Challenge => true,
            Act::Leave => matches!(was, Place::Hall),
            _ => !ticket.keep,
        };
        // A socket that closes leaves its queue, unless the hall has only moved.
        let has_hung_up = !self.is_online && self.act != Act::Restart { is_move: true };
        (self.is_asked && gives_up) || Self::is_paired(now) || has_hung_up
    }
}

#[tokio::test(start_paused = true)]
async fn nobody_is_in_two_matches_or_loses_what_they_did_not_give_up() {
    let mut kinds = Vec::new();
    for seed in 0..150 {
        let (mut world, mut history) = (World::new(seed), Vec::new());
        for _ in 0..250 {
            let (who, act) = world.next_act();
            history.push((who, act));
            let before = world.positions();
            let (ended, is_done) = world.play(who, act).await;
            for (one, ((was, ticket), (now, kept))) in
                before.into_iter().zip(world.positions()).enumerate()
            {
                let ((player, errors), is_online) =
                    (&world.players[one], world.visitors[one].is_some());
                let is_told =
                    std::mem::take(&mut *errors.0.lock()).contains(&ErrorCode::TableClosed);
                let step = Step { act, is_asked: is_done && one == who, is_online, is_told, ended };
                let story = || {
                    format!(
                        "player {one}, seed {seed}, after {:?}",
                        &history[history.len().saturating_sub(25)..]
                    )
                };
                assert!(step.keeps_place(&was, &now), "a place is lost: {}", story());
                assert!(
                    kept.is_some() || ticket.is_none_or(|it| step.may_lose(it, &was, &now)),
                    "a ticket is lost: {}",
                    story()
                );
                assert_eq!(unsaved_matches(&world, player.id), unsaved_seat(&now), "{}", story());
                kinds.extend(kind_at(&now).filter(|kind| !kinds.contains(kind)));
            }
        }
    }
    assert_eq!(kinds.len(), 7, "{kinds:?}");
}

#[tokio::test]
async fn an_open_table_begins_no_match_while_the_disk_is_nearly_full() {
    let mut world = World::new(0);
    (0..2).for_each(|who| world.connect(who));
    let (hall, [host, guest]) =
        (&world.hall, [0, 1].map(|who| world.visitors[who].as_ref().unwrap()));
    hall.create(host, mode("maze", "race"), Object::new(), 2, None, None).unwrap();
    let [(Place::Table(code), _), ..] = world.positions() else { unreachable!() };
    let join = || hall.join(guest, &code.to_string(), false, Object::new());
    hall.set_short_of_space(true);
    for answer in [join(), hall.fill(host, BotLevel::Easy)] {
        assert_eq!(answer.unwrap_err().code, ErrorCode::StorageFailed);
    }
    hall.set_short_of_space(false);
    join().unwrap();
    assert_eq!(world.running().len(), 1);
}

/// Those that the player would forfeit by being elsewhere.
fn unsaved_matches(world: &World, player: PlayerId) -> Vec<MatchId> {
    let own = world
        .running()
        .into_iter()
        .filter(|it| it.setup.people().any(|person| person.id == player));
    own.filter(|it| !it.policy.can_save).map(|it| it.setup.id).collect()
}

fn unsaved_seat(place: &Place) -> Vec<MatchId> {
    match place {
        Place::Seat(handle, _) if !handle.policy.can_save => vec![handle.setup.id],
        _ => Vec::new(),
    }
}
