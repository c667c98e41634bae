//! Walking, with the real rules at the far end of a slow line.

use std::collections::VecDeque;

use tiltyard_protocol::Cell;
use tiltyard_protocol::http::InputKind;

use super::*;

struct SlowLine {
    rig: Rig,
    client: Client,
    one_way: u64,
    /// In milliseconds.
    now: u64,
    up: VecDeque<(u64, Value)>,
    down: VecDeque<(u64, Value)>,
    sent: usize,
    /// When the server takes the next command that has a pace.
    free_at: u64,
}

impl SlowLine {
    fn new(rig: Rig, round_trip: u64) -> Self {
        let mut client = Client::at(&rig);
        client.send(Event::Pong(Duration::from_millis(round_trip)));
        Self {
            rig,
            client,
            one_way: round_trip / 2,
            now: 0,
            up: [].into(),
            down: [].into(),
            sent: 0,
            free_at: 0,
        }
    }

    /// Ada, at (3, 6) with open ground round her, and Brin, as the round begins.
    fn duel(round_trip: u64) -> Self {
        let mut rig = Rig::new("arena/tactical", json!({}), &[("Ada", None), ("Brin", None)], 1);
        rig.command(
            0,
            json!({"do": "choose", "class": "fighter", "weapon": "sword", "armor": "chain"}),
        );
        rig.command(
            1,
            json!({"do": "choose", "class": "wizard", "weapon": "staff", "armor": "none"}),
        );
        rig.advance(60);
        rig.sit(Some(Seat(0)));
        Self::new(rig, round_trip)
    }

    fn send(&mut self, event: Event) {
        for message in self.client.send(event) {
            self.sent += 1;
            // The line's speed varies by a quarter.
            let due = self.now + self.one_way * [3, 5, 4][self.sent % 3] / 4;
            self.up.push_back((due, message));
        }
    }

    fn press(&mut self, key: char) {
        self.send(Event::Press(key.into()));
    }

    fn pass(&mut self, milliseconds: u64) {
        for now in self.now + 1..=self.now + milliseconds {
            let is_woken =
                self.client.app.next_wake().is_some_and(|at| at.as_millis() <= now.into());
            (self.now, self.client.now) = (now, Duration::from_millis(now));
            if is_woken {
                self.send(Event::Wake);
            }
            if now % 50 == 0 {
                self.tick();
            }
            while let Some((_, message)) = self.down.pop_front_if(|(due, _)| *due <= now) {
                self.send(Event::Message(serde_json::from_value(message).unwrap()));
            }
        }
    }

    fn tick(&mut self) {
        let (play, due) = (&mut self.rig.play, self.now + self.one_way);
        while let Some((_, message)) = self.up.pop_front_if(|(due, message)| {
            *due < self.now && (message["pace"].is_null() || self.free_at <= self.now)
        }) {
            self.free_at =
                message["pace"].as_u64().map_or(self.free_at, |pace| self.now + 50 * pace);
            let (seq, tick) = (&message["seq"], play.tick() + 1);
            match play.command(Seat(0), message["command"].as_object().unwrap()) {
                Ok(()) => {
                    self.down.push_back((due, json!({"type": "ack", "seq": seq, "tick": tick})))
                }
                Err(why) => self.down.push_back((
                    due,
                    json!({"type": "error", "seq": seq, "code": why.code, "message": ""}),
                )),
            }
        }
        let mut frame = Vec::new();
        if play.advance(&mut frame).frame {
            self.down.push_back((due, serde_json::from_slice(&frame).unwrap()));
        }
    }

    /// As the server has it.
    fn own(&mut self, field: &str) -> Value {
        self.rig.sit(None);
        let entities = &self.rig.board.state().view.entities;
        entities.iter().find(|it| it.fields.get("seat") == Some(&json!(0))).unwrap().fields[field]
            .clone()
    }

    /// The cell of a duel's field that has this text.
    fn find(&mut self, token: &str) -> Option<Cell> {
        let screen = self.client.screen(80, 24);
        let mut rows = (0..13).zip(screen.lines().skip(4));
        rows.find_map(|(y, row)| {
            Some(Cell::new((row[..row.find(token)?].chars().count() as i16 - 8) / 3, y))
        })
    }

    /// As a terminal with no releases repeats it.
    fn hold(&mut self, key: char, milliseconds: u64) {
        for wait in [300].into_iter().chain((300..milliseconds).step_by(30).map(|_| 30)) {
            self.press(key);
            self.pass(wait);
        }
    }
}

#[test]
fn each_step_shows_at_once_and_stays_shown_until_the_server_has_made_it() {
    for round_trip in [0, 120, 250, 500] {
        let mut line = SlowLine::duel(round_trip);
        let mut cell = line.find("[F]").unwrap();
        for (key, x, y) in [('a', -1, 0), ('w', 0, -1), ('s', 0, 1), ('d', 1, 0), ('a', -1, 0)] {
            cell = cell.offset(x, y);
            line.press(key);
            for _ in 0..10 {
                assert_eq!(line.find("[F]"), Some(cell), "{key} at {round_trip} ms");
                line.pass(25);
            }
        }
        line.pass(1000);
        assert_eq!((line.own("x"), line.own("y")), (cell.x.into(), cell.y.into()));
        assert_eq!((line.find("[F]"), line.sent), (Some(cell), 5));
    }
}

#[test]
fn a_step_that_the_server_never_makes_is_taken_back() {
    let mut line = SlowLine::duel(120);
    let start = line.find("[F]");
    line.press('a');
    assert_ne!(line.find("[F]"), start);
    line.up.clear();
    line.down.push_back((120, json!({"type": "ack", "seq": 1, "tick": line.rig.play.tick() + 2})));
    line.pass(300);
    assert_eq!(line.find("[F]"), start);
}

#[test]
fn after_a_stall_the_server_catches_up_with_a_walk_that_goes_on() {
    let mut line = SlowLine::duel(120);
    line.client.send(Event::Release('w'.into()));
    line.press('w');
    line.up[0].0 += 1000;
    line.pass(1000);
    assert_eq!(line.sent, 2);
    line.pass(800);
    let (shown, real) = (line.find("[F]").unwrap().y, line.own("y").as_i64().unwrap());
    assert!(real <= 3 && real - i64::from(shown) <= 1, "{shown} and {real}");
}

#[test]
fn a_dodge_is_only_outlined_until_the_server_has_it() {
    let mut line = SlowLine::duel(250);
    let start = line.find("[F]").unwrap();
    let mark = json!({"id": 99, "kind": "mark", "owner": 1, "deed": "blow", "cells": [[start.x, start.y]], "lands_at": 900, "ends_at": 900});
    let frame = json!({"type": "frame", "tick": line.rig.play.tick(), "changed": [mark]});
    line.client.hear(frame);
    line.press('a');
    let ahead = Some(start.offset(-1, 0));
    while line.own("x") == start.x {
        assert_eq!(["!F!", "[ ]", "[F]"].map(|token| line.find(token)), [Some(start), ahead, None]);
        line.pass(20);
    }
    line.pass(200);
    assert_eq!(["!F!", "[ ]", "[F]"].map(|token| line.find(token)), [None, None, ahead]);
}

#[test]
fn a_held_key_sends_only_what_takes_effect() {
    for round_trip in [0, 120, 250] {
        let mut line = SlowLine::duel(round_trip);
        let x = line.own("x").as_u64().unwrap();
        line.hold('a', 2000);
        assert_eq!((line.own("x"), line.sent as u64), (0.into(), x), "{round_trip} ms");

        line.hold(' ', 6000);
        line.pass(3000);
        line.rig.play.withdraw(Seat(0), InputKind::Resign).unwrap();
        let attacks = &line.rig.play.outcome().unwrap().seats[0].details["attacks"];
        assert!(*attacks == line.sent as u64 - x && *attacks != 1, "{attacks} of {}", line.sent);
    }
}

#[test]
fn a_step_just_before_an_attack_is_not_lost_and_one_just_after_it_waits() {
    let mut line = SlowLine::duel(120);
    let start = line.find("[F]").unwrap();
    for (key, wait) in [('a', 5), (' ', 300), ('d', 100)] {
        line.press(key);
        line.pass(wait);
    }
    assert_eq!(line.find("[F]"), Some(start.offset(-1, 0)));
    line.pass(3000);
    assert_eq!((line.find("[F]"), line.sent), (Some(start), 3));
}

#[test]
fn a_hero_attacks_the_way_that_he_was_just_turned() {
    let mut rig = Rig::new("siege/campaign", json!({}), &[("Ada", None)], 1);
    rig.command(0, json!({"do": "choose", "hero": "king"}));
    rig.sit(Some(Seat(0)));
    let mut line = SlowLine::new(rig, 120);
    "ws  ".chars().for_each(|key| line.press(key));
    let sent = Vec::from_iter(line.up.iter().map(|(_, message)| &message["command"]));
    let step = |way| json!({"do": "move", "direction": way});
    assert_eq!(sent, [&step("up"), &step("down"), &json!({"do": "attack"})]);
}

#[test]
fn taps_in_the_maze_lose_no_step_and_a_held_key_piles_none_up() {
    for round_trip in [0, 120, 250] {
        // Its hero has a wall above him, and a long empty corridor to his right.
        let maze =
            || SlowLine::new(Rig::new("maze/solo", json!({}), &[("Ada", None)], 12), round_trip);
        for gap in [0, 20, 60, 90, 130] {
            let mut line = maze();
            for key in "wdddaaadadda".chars() {
                line.press(key);
                line.pass(gap);
            }
            line.pass(2500);
            assert_eq!(line.own("steps"), 11, "{gap} ms apart, at {round_trip} ms");
        }
        let mut line = maze();
        line.hold('d', 420);
        line.pass(2000);
        assert_eq!(line.own("steps"), 3, "at {round_trip} ms");
    }
}

#[test]
fn the_clock_stands_where_it_was_while_the_connection_is_lost() {
    let mut client = SlowLine::duel(0).client;
    let header = |client: &mut Client| client.screen(80, 24).lines().nth(1).map(String::from);
    let at_first = header(&mut client);
    client.now += Duration::from_secs(5);
    client.send(Event::Wake);
    let when_lost = header(&mut client);
    assert_ne!(when_lost, at_first);
    for _ in 0..2 {
        client.disconnect();
        assert_eq!(header(&mut client), when_lost);
        client.now += Duration::from_secs(3);
    }
}
