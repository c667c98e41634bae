"""Steps and clones a second, beside OpenSpiel and PettingZoo, on one core. It prints JSON.

A step is one for both players: a random legal move for each, and an observation for each.
"""

import json
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel
import tiltyard
from open_spiel.python.observation import make_observation
from pettingzoo.classic import rps_v2
from tiltyard.batch import Batch

ROUNDS = 15
SECONDS = 0.3
BATCH = 256

# Does a little work each time, and says how many steps or clones that was.
Work = Iterator[int]


def batched(mode: str, against: str | None = None) -> Work:
    batch, dice = Batch(mode, BATCH, against=against), np.random.PCG64(0)
    step = batch.reset(0)
    while True:
        # A step that only begins a new match is not counted.
        playing, masks = BATCH - int(step.ended.sum()), step.action_masks
        lots = dice.random_raw(masks.size // 2).view(np.uint32).reshape(masks.shape)
        step = batch.step((lots * masks.view(np.uint8)).argmax(-1))
        yield playing


def one_environment(mode: str) -> Work:
    env = tiltyard.parallel_env(mode)
    env.reset(seed=0)
    while True:
        (seen, _), steps = env.reset(), 0
        while env.agents:
            legal = {agent: it["action_mask"].nonzero()[0].tolist() for agent, it in seen.items()}
            seen, *_ = env.step({agent: random.choice(it) for agent, it in legal.items()})
            steps += 1
        yield steps


def open_spiel(name: str, in_place: bool) -> Work:
    game = pyspiel.load_game(name)
    observation = make_observation(game)
    while True:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            # In these two games every outcome of a chance node is as likely.
            if state.is_chance_node():
                state.apply_action(random.choice(state.legal_actions()))
                continue
            for player in (0, 1):
                observation.set_from(state, player) if in_place else state.observation_tensor(
                    player
                )
            state.apply_actions([random.choice(state.legal_actions(it)) for it in (0, 1)])
            steps += 1
        yield steps


def rps_parallel() -> Work:
    env = rps_v2.parallel_env()
    env.reset(seed=0)
    while True:
        env.reset()
        steps = 0
        while env.agents:
            env.step({agent: random.choice((0, 1, 2)) for agent in env.agents})
            steps += 1
        yield steps


def rps_unwrapped() -> Work:
    env: Any = rps_v2.raw_env()
    while True:
        env.reset()
        moves = 0
        while not env.truncations[env.agent_selection]:
            env.observe(env.agent_selection)
            env.step(random.choice((0, 1, 2)))
            moves += 1
        yield moves // 2


def copies(mode: str, way: str) -> Work:
    """Of 20 duels between a random player and the hard bot, each halfway through."""
    makers: list[Callable[[], object]] = []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(20):
            match, dice, steps = (
                tiltyard.Match(mode, seed=seed, bots={1: "hard"}),
                random.Random(seed),
                [],
            )
            while match.outcome is None:
                steps.append({0: dice.choice(match.choices(0))})
                match.step(steps[-1])
            file = Path(folder, f"{seed}.json")
            match.save_replay(file)
            again = partial(replay_steps, mode, seed, steps[: len(steps) // 2])
            inputs = json.loads(file.read_text().splitlines()[-1])
            inputs["inputs"] = [it for it in inputs["inputs"] if it["tick"] <= again().tick]
            file.write_text(json.dumps(inputs))
            opened = partial(tiltyard.Match.from_replay, file, again().tick, bots={1: "hard"})
            ways: dict[str, Callable[[], object]] = {
                "clone": again().clone,
                "steps": again,
                "file": opened,
            }
            makers.append(ways[way])
        while True:
            for make in makers:
                make()
            yield len(makers)


def replay_steps(mode: str, seed: int, steps: list[dict[int, tiltyard.Command]]) -> tiltyard.Match:
    match = tiltyard.Match(mode, seed=seed, bots={1: "hard"})
    for commands in steps:
        match.step(commands)
    return match


def rate(work: Work) -> float:
    count, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        count += next(work)
    return count / elapsed


def main() -> None:
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    works = {
        "tactical, batched": batched("arena/tactical"),
        "tactical, batched, against hard": batched("arena/tactical", "hard"),
        "laser_tag, in place": open_spiel("laser_tag", in_place=True),
        "laser_tag, as a list": open_spiel("laser_tag", in_place=False),
        "feint, batched": batched("arena/feint"),
        "feint, batched, against hard": batched("arena/feint", "hard"),
        "goofspiel, in place": open_spiel("goofspiel", in_place=True),
        "goofspiel, as a list": open_spiel("goofspiel", in_place=False),
        "feint, one environment": one_environment("arena/feint"),
        "rps, parallel": rps_parallel(),
        "rps, unwrapped": rps_unwrapped(),
    }
    for duel in ("feint", "tactical"):
        works[f"{duel}, clones"] = copies(duel, "clone")
        works[f"{duel} replayed, by steps"] = copies(duel, "steps")
        works[f"{duel} replayed, from a file"] = copies(duel, "file")
    for work in works.values():
        next(work)
    # They take turns, so that a change in the machine's speed falls on all alike.
    rounds = [[rate(work) for work in works.values()] for _ in range(ROUNDS)]
    medians = map(statistics.median, zip(*rounds, strict=True))
    print(json.dumps(list(zip(works, medians, strict=True))))


if __name__ == "__main__":
    main()
