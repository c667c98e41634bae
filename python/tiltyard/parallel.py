"""A duel or a race as a PettingZoo environment."""

import warnings
from collections.abc import Mapping
from typing import Any, SupportsInt, TypeAlias

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from .batch import Batch
from .envs import Info, observation_space

# An `observation` and an `action_mask`.
Observations: TypeAlias = dict[str, dict[str, Any]]

FIRST, SECOND = AGENTS = ("player_0", "player_1")


class ParallelDuel(ParallelEnv[str, dict[str, Any], SupportsInt]):
    """Both agents act in each step. One that has nothing to decide has only action 0."""

    def __init__(self, mode: str, *, options: Mapping[str, Any] | None = None) -> None:
        self.batch = Batch(mode, 1, options=options)
        if self.batch.agents != len(AGENTS):
            raise ValueError(f"{self.batch.mode} has no opponent. Use its Gymnasium environment.")
        name = f"tiltyard_{self.batch.mode.partition('/')[2]}_v0"
        self.metadata, self.render_mode = {"name": name, "render_modes": []}, None
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        count = len(self.batch.actions)
        self.action_spaces = {agent: spaces.Discrete(count) for agent in AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=observation_space(self.batch),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in AGENTS
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, dict[str, Info]]:
        if options:
            # PettingZoo's own tests pass some, so they cannot be refused.
            warnings.warn(
                "`options` are passed over here. Give them to parallel_env.", stacklevel=2
            )
        step, self.agents = self.batch.reset(seed), list(AGENTS)
        rows = zip(AGENTS, step.observations[0], step.action_masks[0], strict=True)
        seen = {agent: {"observation": it, "action_mask": mask} for agent, it, mask in rows}
        return seen, {FIRST: {}, SECOND: {}}

    def step(
        self, actions: dict[str, SupportsInt]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        if not self.agents:
            raise RuntimeError("Call reset before step, and after a match has ended.")
        if FIRST not in actions or SECOND not in actions:
            raise ValueError(f"A step takes an action for each of {AGENTS}.")
        chosen = int(actions[FIRST]), int(actions[SECOND])
        (first, second), ended = self.batch._core.step_one(chosen)
        infos: dict[str, Info] = {FIRST: {}, SECOND: {}}
        if ended:
            self.agents = []
            infos = {it: {"outcome": self.batch.outcome(0, n)} for n, it in enumerate(AGENTS)}
        seen = {
            FIRST: {"observation": first[0], "action_mask": first[1]},
            SECOND: {"observation": second[0], "action_mask": second[1]},
        }
        rewards = {FIRST: first[2], SECOND: second[2]}
        return seen, rewards, {FIRST: ended, SECOND: ended}, {FIRST: False, SECOND: False}, infos
