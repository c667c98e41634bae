import random

import gymnasium
import numpy as np
import pytest
import tiltyard
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.utils import parallel_to_aec
from tiltyard.batch import Batch

IDS = [name for name in gymnasium.registry if name.startswith("tiltyard/")]
VERSUS = ["arena/feint", "arena/tactical", "arena/classic", "arena/champions", "maze/race"]


def test_every_mode_has_an_environment():
    assert sorted(gymnasium.spec(name).kwargs["mode"] for name in IDS) == sorted(tiltyard.MODES)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", IDS)
def test_gymnasiums_own_checks(name):
    check_env(gymnasium.make(name).unwrapped)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("mode", VERSUS)
def test_pettingzoos_own_checks(mode):
    parallel_api_test(tiltyard.parallel_env(mode), num_cycles=2000)
    parallel_seed_test(lambda: tiltyard.parallel_env(mode))
    api_test(parallel_to_aec(tiltyard.parallel_env(mode)), num_cycles=200)


@pytest.mark.parametrize("name", IDS)
def test_an_environment_shows_just_what_a_bots_turn_does(name):
    """A turn's arrays are made from the view's JSON, so the environment's can hold no more."""
    env, dice = gymnasium.make(name, against="easy"), np.random.default_rng(0)
    mode, steps = env.unwrapped.batch.mode, []

    def bot(turn):
        observation, mask = turn.observation, turn.action_mask
        commands = [turn.command(action) for action in mask.nonzero()[0] if action]
        assert sorted(map(str, commands)) == sorted(map(str, turn.choices))
        steps.append((observation, mask, dice.choice(mask.nonzero()[0])))
        return turn.command(steps[-1][2])

    count = 1 if mode.startswith(("siege", "maze")) else 6
    options = {"siege/campaign": {"level": 1}, "maze/solo": {"difficulty": "dark"}}.get(mode)
    results = tiltyard.evaluate(bot, mode, against="easy", matches=count, seed=5, options=options)
    env, scores = gymnasium.make(name, against="easy", options=options), []
    observation, info = env.reset(seed=5)
    for seen, mask, action in steps:
        assert np.array_equal(observation, seen) and np.array_equal(info["action_mask"], mask)
        assert observation in env.observation_space
        observation, reward, ended, _, info = env.step(action)
        if ended:
            assert np.sign(reward) == {"win": 1, "loss": -1, "draw": 0}[info["outcome"]["result"]]
            scores.append(info["outcome"]["score"])
            observation, info = env.reset()
    assert scores == results.scores


def test_the_parts_of_an_observation_hold_what_they_are_named():
    match = tiltyard.Match("tactical", seed=0)
    match.step({0: match.choices(0)[0], 1: match.choices(1)[-1]})
    layout, turn = Batch("tactical", 1).layout, match.turn(1)
    part = {name: turn.observation[place] for name, place in layout.items()}
    assert part["own.class"].tolist() == [0, 1] and part["foe.class"].tolist() == [1, 0]
    assert part["to_foe"] == pytest.approx([-14 / 21, 0])
    rows = turn.view["terrain"][turn.me["y"] - 3 : turn.me["y"] + 4]
    pillars = [[cell == "#" for cell in row[turn.me["x"] - 3 : turn.me["x"] + 4]] for row in rows]
    assert ((part["ground"].reshape(7, 7) == 1) == pillars).all()
    match.step({1: {"do": "move", "direction": "right"}, 0: {"do": "attack"}})
    ground = match.turn(1).observation[layout["ground"]].reshape(7, 7)
    assert (ground[:, 6] == 1).all() and ground[3, 3] <= 0


def test_every_offer_of_the_quest_can_be_told_from_the_others():
    place, offers = Batch("quest", 1).layout["offers"], set()

    def bot(turn):
        listed = turn.status.get("offers", [])
        rows = turn.observation[place].reshape(12, -1)[: len(listed)]
        assert rows[:, 6:].sum(axis=1).tolist() == [1] * len(listed)
        offers.update(it["command"].get("offer") for it in listed)
        return random.choice(turn.choices)

    tiltyard.evaluate(bot, "quest", matches=400, seed=0)
    assert {"again", "bread", "cheese", "fight", "knives", "pact", "poultice"} <= offers


def test_a_vector_of_environments_plays_the_same_matches_and_begins_anew():
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(IDS[0], num_envs=8))
    observations, info = envs.reset(seed=3)
    first, had_ended = {}, np.zeros(8, bool)
    for _ in range(30):
        observations, rewards, ended, _, info = envs.step(info["action_mask"].argmax(axis=1))
        assert observations in envs.observation_space
        assert not (rewards[had_ended].any() or ended[had_ended].any())
        first = {slot: rewards[slot] for slot in ended.nonzero()[0]} | first
        had_ended = ended
    results = tiltyard.evaluate(
        lambda it: it.command(it.action_mask.argmax()), "feint", matches=8, seed=3
    )
    assert len(first) == 8 and sum(first.values()) == results.wins - results.losses


def test_in_self_play_each_agent_has_its_own_side_and_one_gains_what_the_other_loses():
    batch, dice = Batch("feint", 16), np.random.default_rng(0)
    step, decided = batch.reset(0), 0
    for _ in range(60):
        step = batch.step((dice.random(step.action_masks.shape) * step.action_masks).argmax(-1))
        own, foe = (step.observations[:, :, batch.layout[f"{it}.health"]] for it in ("own", "foe"))
        assert np.array_equal(own[:, 0], foe[:, 1]) and not step.rewards.sum(axis=1).any()
        for slot, agent in zip(*np.nonzero(step.rewards > 0), strict=True):
            assert batch.outcome(slot, agent)["result"] == "win"
            decided += 1
    assert decided > 40


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Batch("feint", 0), "has 1 to"),
        (lambda: Batch("siege/raid", 10**9), "has 1 to"),
        (lambda: Batch("feint", 2).step([[0, 0]] * 2), "Call reset"),
        (lambda: Batch("feint", 2).step([0, 0]), "shape"),
        (lambda: (it := Batch("feint", 1)).reset() and it.step([0, 99]), "0 to 24, not 99"),
        (lambda: (it := tiltyard.parallel_env("feint")).reset() and it.step({0: 1}), "player_0"),
        (lambda: gymnasium.make(IDS[0]).reset(options={"lesson": True}), "is made"),
        (lambda: tiltyard.parallel_env("quest"), "no opponent"),
        (lambda: gymnasium.make(IDS[0], against="harder"), "easy, normal or hard"),
    ],
)
def test_a_bad_argument_is_named(call, cause):
    with pytest.raises((ValueError, RuntimeError), match=cause):
        call()
