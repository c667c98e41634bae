import copy
import json
import pickle
import random
import subprocess
import sys
from pathlib import Path

import pytest
import tiltyard
from tiltyard import Match

WIZARD = {"do": "choose", "class": "wizard", "weapon": "staff", "armor": "none"}


def at_random(turn):
    return random.choice(turn.choices)


def play_out(match, seed=0):
    dice = random.Random(seed)
    while match.outcome is None:
        match.step({seat: dice.choice(match.choices(seat)) for seat in match.waiting})
    return match.tick, match.outcome


@pytest.mark.parametrize("mode", tiltyard.MODES)
def test_one_bot_has_the_same_results_here_and_in_a_contest(mode):
    Path("bot.py").write_text(
        "import random, tiltyard\n"
        "tiltyard.serve(lambda turn: print('thinking') or random.choice(turn.choices))"
    )
    count = 1 if mode.startswith(("siege", "maze")) else 6
    results = tiltyard.evaluate(at_random, mode, against="easy", matches=count, seed=7)
    sim = ["tiltyard", "sim", mode, "bot.py", "easy", f"--matches={count}", "--seed=7", "--json"]
    ranking = json.loads(subprocess.check_output([*sim, "--move-ms=60000"]))["ranking"]
    [row] = [row for row in ranking if row["player"] == "bot.py"]
    assert (row["wins"], row["losses"], row["draws"]) == (
        results.wins,
        results.losses,
        results.draws,
    )
    assert row["mean_score"] == sum(results.scores) / count
    assert (row["low"], row["high"]) == pytest.approx(results.interval)
    assert row["forfeits"] == row["refused"] == results.refusals.total() == 0


def test_evaluate_swaps_seats_counts_refusals_and_leaves_the_callers_dice():
    seats, dice = {}, random.getstate()

    def hasty(turn):
        seats[turn.match] = turn.seat
        return {"do": "dance"} if turn.tick == 0 else turn.choices[0]

    results = tiltyard.evaluate(hasty, "feint", against=at_random, matches=4, replays="saved")
    assert seats == {0: 0, 1: 1, 2: 0, 3: 1} and random.getstate() == dice
    assert results.refusals == {"`do` must be one of: choose, play.": 4}
    assert "4 refused: `do` must" in str(results)
    saved = [
        Match.from_replay(file).outcome["seats"][n % 2] for n, file in enumerate(results.replays)
    ]
    assert [seat["score"] for seat in saved] == results.scores


def test_a_clone_plays_on_alike_and_a_fresh_deal_does_not():
    match = Match("arena/tactical", seed="7", bots={1: "hard"})
    for _ in range(10):
        match.step({0: match.choices(0)[0]})
    deals = [match.clone(0, seed=seed) for seed in (1, 1, 2)]
    assert all(deal.turn(0) == match.turn(0) for deal in deals)
    first, again, other = map(play_out, deals)
    assert first == again != other
    assert play_out(match.clone()) == play_out(copy.deepcopy(match)) == play_out(match) != first
    with pytest.raises(ValueError, match="dealt afresh has no replay"):
        deals[0].save_replay("none")


def test_a_match_is_pickled_with_its_house_bots_and_its_fresh_deals():
    match = Match("tactical", bots={1: "hard"})
    for _ in range(20):
        match.step({0: match.choices(0)[0]})
        match = match.clone(0)
    assert play_out(pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(match))))) == play_out(
        match
    )


def test_a_bot_that_returns_nothing_is_told_so_and_one_alone_its_score():
    lines = str(tiltyard.evaluate(lambda turn: None, "quest", matches=1)).splitlines()
    assert lines[1:] == ["mean score 0.0", "It sent no command. Does it return one?"]


def test_a_turn_shows_nothing_of_the_other_seats_choice():
    turns = []
    for pick in Match("feint").choices(1)[:3]:
        match = Match("feint", seed=pick["armor"])
        match.step({1: pick})
        turns.append(match.turn(0))
    assert turns[0] == turns[1] == turns[2] and turns[0].status["choices"][1] == []


def test_a_replay_opens_at_a_tick_however_its_file_was_saved():
    match, views = Match("feint", bots={1: "hard"}), {}
    while match.outcome is None:
        views[match.tick] = match.turn(0)
        match.step({0: match.choices(0)[0]})
    match.save_replay("duel.ndjson")
    *frames, inputs = Path("duel.ndjson").read_text().splitlines()
    Path("windows").write_text("\r\n".join([*frames, inputs, "", ""]), encoding="utf-16")
    Path("pretty").write_text(json.dumps(json.loads(inputs), indent=2), encoding="utf-8-sig")
    Path("frames").write_text("\n".join(frames))
    for file in ("duel.ndjson", Path("windows"), "pretty"):
        assert all(Match.from_replay(file, tick).turn(0) == turn for tick, turn in views.items())
    again = Match.from_replay("duel.ndjson", list(views)[3], bots={0: "easy"})
    assert again.waiting == [1] and play_out(again)[1]["reason"] == "played_out"
    again = pickle.loads(pickle.dumps(again))
    again.save_replay("again")
    assert Match.from_replay("again").outcome == again.outcome
    with pytest.raises(ValueError, match="frames but no inputs"):
        Match.from_replay("frames")
    with pytest.raises(ValueError, match=f"ended at tick {match.tick}"):
        Match.from_replay("duel.ndjson", match.tick + 1)


def test_a_race_takes_more_seats():
    match = Match("maze/race", seed=1, seats=4, bots={2: "hard"})
    assert match.waiting == [0, 1, 3] and len(play_out(match)[1]["seats"]) == 4


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Match("chess"), "not one of the modes"),
        (lambda: Match("feint", bots={1: "harder"}), "easy, normal or hard"),
        (lambda: Match("feint", bots={2: "hard"}), "has 2 seats, not 3"),
        (lambda: Match("feint", bots={-1: "hard"}), "are seats, from 0 to 1"),
        (lambda: Match("feint", bots="hard"), "a level for each seat"),
        (lambda: Match("feint", bots={1: at_random}), "easy, normal or hard"),
        (lambda: Match("feint").step(WIZARD), "for each seat"),
        (lambda: Match("feint", seats=0), "has 2 seats, not 0"),
        (lambda: Match("campaign", options={"level": 12}), "from 1 to 9"),
        (lambda: Match("feint").turn(2), "no seat 2"),
        (lambda: Match("feint").clone(-1), "no seat -1"),
        (lambda: Match("feint").clone(seed=1), "give the `seat`"),
        (lambda: Match("feint").step({0: "strike"}), "A command is a dict"),
        (lambda: Match("feint", bots={1: "easy"}).step({1: WIZARD}), "house bot has seat 1"),
        (lambda: Match("feint", bots={0: "easy", 1: "easy"}).step({}), "over"),
        (lambda: Match("feint").save_replay("early"), "has not ended"),
        (lambda: Match.from_replay(sys.executable), "not a replay"),
        (lambda: tiltyard.evaluate(at_random, "feint", matches=0), "1 or more"),
    ],
)
def test_a_bad_argument_is_named(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


def test_it_starts_without_its_heavy_imports_and_registers_in_either_order():
    light = "assert not {'numpy', 'gymnasium', 'websockets'} & set(sys.modules)"
    for code in (f"import sys, tiltyard; {light}; import gymnasium", "import gymnasium, tiltyard"):
        subprocess.check_call([sys.executable, "-c", f"{code}; gymnasium.make('tiltyard/Maze-v0')"])
