"""A hall plays on its own clock, so each test runs its matches side by side."""

import json
import random
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock
from urllib.request import urlopen
from uuid import uuid4

import pytest
import tiltyard
from conftest import PROJECT
from tiltyard import HallError, Match, _connection
from websockets.sync.client import connect


class Enough(Exception):
    pass


def first(turn):
    return turn.choices[0]


def fetch(link, route):
    with urlopen(link.replace("/replays/", "/api/v1/replays/") + route) as answer:
        return json.load(answer)


def side_by_side(*works):
    with ThreadPoolExecutor(len(works)) as threads:
        return [work.result() for work in [threads.submit(work) for work in works]]


def test_a_bot_is_asked_the_same_on_a_hall_as_offline(hall):
    def turns(mode, play):
        """The first 6, without what depends on the clock."""
        seen, dice = [], random.Random(0)

        def bot(turn):
            seen.append((turn.choices, turn.view["terrain"], turn.me and turn.me["health"]))
            if len(seen) == 6:
                raise Enough
            return dice.choice(turn.choices)

        with pytest.raises(Enough):
            play(bot, mode)
        return seen

    def offline(bot, mode):
        match = Match(
            mode,
            seed="7",
            bots={1: "easy"} if mode.startswith("arena") or mode == "maze/race" else {},
        )
        while True:
            match.step({0: bot(match.turn(0))})

    def online(bot, mode):
        name = mode.replace("/", " ")
        tiltyard.play(bot, mode, url=hall.address, name=name, against="easy", seed="7")

    modes = ["arena/feint", "arena/champions", "maze/solo", "maze/race", "quest/solo"]
    played = side_by_side(*(lambda mode=mode: turns(mode, online) for mode in modes))
    assert played == [turns(mode, offline) for mode in modes]


def test_a_halls_match_is_the_offline_one_for_the_same_seed_and_commands(hall):
    def compare(mode, **options):
        results = tiltyard.play(
            first,
            mode,
            url=f"http://{hall.address}/",
            name=mode,
            against="hard",
            seed=3,
            options=options,
        )
        [link] = results.replays
        inputs = fetch(link, "/inputs")
        own = {it["tick"] - 1: it["command"] for it in inputs["inputs"] if it["seat"] == 0}
        middle = inputs["ticks"] // 2
        assert (
            Match.from_replay(link, middle).turn(0).view
            == fetch(link, f"/state?tick={middle}")["view"]
        )
        assert Match.from_replay(link).outcome == fetch(link, "")["outcome"]
        return results, own, fetch(link, "")["outcome"]

    def by_turns(mode):
        _, own, outcome = compare(mode)
        match = Match(mode, seed=3, bots={1: "hard"})
        for command in own.values():
            assert match.step({0: command}) == {}
        assert match.outcome == outcome

    def in_real_time():
        """It never stands idle for long, and sends little that is refused."""
        results, own, _ = compare("tactical")
        assert len(own) > 10 and results.refusals.total() <= 2

    side_by_side(lambda: by_turns("feint"), lambda: by_turns("classic"), in_real_time)


def test_it_goes_on_with_its_match_after_the_hall_is_killed_and_keeps_its_name(hall):
    turns = []

    def saboteur(turn):
        turns.append(turn.match)
        if len(turns) == 5:
            hall.kill()
            hall.start()
        return first(turn)

    results = tiltyard.play(saboteur, "classic", url=hall.address, name="Ada", against="hard")
    port = hall.address.rpartition(":")[2]
    again = tiltyard.play(
        first, "classic", url=f"ws://localhost:{port}/ws", name=" ADA ", matches=2
    )
    replays = [fetch(link, "") for link in results.replays + again.replays]
    assert [it["outcome"]["reason"] for it in replays] == ["played_out"] * 3
    assert (
        len({it["players"][0]["id"] for it in replays}) == 1 and replays[0]["players"][0]["program"]
    )
    with urlopen(f"http://{hall.address}/api/v1/replays") as answer:
        assert len(json.load(answer)["replays"]) == 3
    [token] = Path("config/tiltyard/bots").iterdir()
    assert token.stat().st_mode & 0o077 == 0


def test_three_bots_play_a_knockout_until_each_is_out_or_has_won(hall):
    create = ["--name", "Bots", "--mode", "classic", "--format", "knockout", "--programs"]
    command = [PROJECT / "target/debug/test-server", "tournament", "create", *create]
    where = ["--database", hall.folder / "hall.db", "--listen", hall.address]
    said = subprocess.check_output([*command, "--starts-in-minutes=0.05", *where], text=True)
    link = said.split()[-1]

    def visit(name, mode="classic"):
        return lambda: tiltyard.play(attack, mode, name=name, tournament=f"{link}/?utm=1")

    def attack(turn):
        wanted = [it for it in turn.choices if it["do"] in ("attack", "ready")]
        return (wanted or turn.choices)[0]

    with pytest.raises(HallError, match="is for arena/classic"):
        visit("Lost", "feint")()
    results = side_by_side(visit("One"), visit("Two"), visit("Three"))
    assert sorted(it.losses for it in results) == [0, 1, 1]
    assert sum(it.wins for it in results) == 2


def test_two_bots_meet_in_the_queue_of_a_private_hall_and_one_that_loses_its_line_comes_back(hall):
    hall.kill()
    hall.flags = ["--entry-code", "open sesame"]
    hall.start()
    turns = []

    def saboteur(turn):
        turns.append(turn)
        if len(turns) == 5:
            hall.kill()
            hall.start()
        return first(turn)

    def visit(bot, name, **entry):
        return lambda: tiltyard.play(
            bot, "classic", url=hall.address, name=name, against="anyone", **entry
        )

    with pytest.raises(HallError, match="Give `entry_code`") as refused:
        visit(first, "Ada")()
    assert refused.value.code == "entry_required"
    code = {"entry_code": "open sesame"}
    ada, brin = side_by_side(visit(saboteur, "Ada", **code), visit(first, "Brin", **code))
    assert ada.replays == brin.replays and (ada.wins, ada.losses) == (brin.losses, brin.wins)
    assert Match.from_replay(ada.replays[0], **code).outcome["reason"] == "played_out"
    with pytest.raises(HallError, match="401"):
        Match.from_replay(ada.replays[0])


def test_a_bot_joins_a_persons_table_in_a_private_hall_by_its_link(hall):
    hall.kill()
    hall.flags = ["--entry-code", "open sesame"]
    hall.start()
    with connect(f"ws://{hall.address}/ws") as host:

        def ask(answer, **message):
            host.send(json.dumps(message))
            return next(it for it in map(json.loads, host) if it["type"] == answer)

        def bot(turn):
            ask("ended", type="resign")

        ask("welcome", type="hello", protocol=1, name="Ada", entry="open sesame")
        link = ask("table", type="create", game="arena", mode="feint")["url"]
        assert tiltyard.play(bot, "feint", name="Mine", table=f"{link}?utm=1").wins == 1


def test_a_run_after_a_crash_plays_the_match_that_it_asks_for(hall):
    def visit(mode, seed):
        def crashes(turn):
            raise Enough(turn.view["terrain"])

        with pytest.raises(Enough) as crash:
            tiltyard.play(crashes, mode, url=hall.address, name="Ada", seed=seed)
        return crash.value.args[0]

    for mode, seed in [("maze/solo", 7), ("maze/solo", 8), ("maze/race", 9), ("quest", 1)]:
        assert visit(mode, seed) == Match(mode, seed=seed).turn(0).view["terrain"]


def test_a_quest_that_the_hall_parks_is_resumed(monkeypatch):
    view = Match("quest").turn(0).view
    about = {"match": str(uuid4()), "game": "quest", "mode": "solo", "tick": 0}
    seat = {"seat": 0, "players": [], "view": view, "log": [], "last_seq": 0}
    snapshot = {"type": "snapshot", "protocol": 1, "tick_rate": 20, **about, **seat}
    messages = [
        snapshot,
        {"type": "left", "parked": about},
        {"type": "error", "code": "not_in_match", "message": "You are in no match.", "seq": 1},
        snapshot,
        {"type": "ended", **about, "outcome": {"seats": [{"result": "win", "score": 1}]}},
    ]
    connection = Mock(welcome=json.dumps({"type": "welcome", "parked": []}), round_trip=0)
    connection.receive.side_effect = map(json.dumps, messages)
    monkeypatch.setattr(_connection, "Connection", lambda *_: connection)

    results = tiltyard.play(first, "quest", name="Ada")
    connection.send.assert_called_with(type="resume", match=about["match"])
    assert results.wins == 1 and not results.refusals


def test_a_bot_that_is_banned_stops(hall):
    def outlaw(turn):
        order = ["--database", "hall.db", "player", "ban", "Ada"]
        subprocess.run([PROJECT / "target/debug/test-server", *order], check=True)
        return first(turn)

    with pytest.raises(HallError) as refused:
        tiltyard.play(outlaw, "feint", url=hall.address, name="Ada")
    assert refused.value.code == "banned"


def test_what_stops_it_is_named(hall):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        nowhere = f"127.0.0.1:{silent.getsockname()[1]}"
        for arguments, cause in [
            ({"url": nowhere}, "Cannot reach a hall"),
            ({"url": "ftp://hall"}, "not a hall's address"),
            ({"name": "a/b"}, "Bad name"),
            ({"name": "Hard Bot"}, "name"),
            ({"against": "harder"}, "easy, normal, hard, anyone"),
            ({"against": "anyone", "seed": 1}, "against a house bot"),
            ({"table": "ZZZZZ"}, "code"),
            ({"options": {"colour": 1}}, "Bad options"),
        ]:
            with pytest.raises((HallError, ValueError), match=cause):
                tiltyard.play(first, "feint", **{"url": hall.address, "name": "Ada", **arguments})
