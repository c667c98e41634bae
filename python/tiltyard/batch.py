"""Many matches at once, as arrays. The environments are built on this."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._turn import seed_text


class Step(NamedTuple):
    """The first axis of each is the match, and the second the agent."""

    observations: NDArray[np.float32]
    action_masks: NDArray[np.int8]
    rewards: NDArray[np.float32]
    ended: NDArray[np.bool_]
    """One for each match. Its next step passes over its actions, and begins a new match."""


class Batch:
    """`size` matches. With `against`, a house bot's level, each has one agent, and without it two.

    A mode with no opponent has one in any case.
    """

    def __init__(
        self,
        mode: str,
        size: int,
        *,
        against: str | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        rules = _core.Mode(mode)
        levels = [None, against] if rules.is_versus else [None]
        options_text = json.dumps(dict(options or {}))
        self._core = _core.Batch(rules, max(size, 0), seed_text(None), options_text, levels)
        self.mode, self.size, self.agents = rules.name, size, levels.count(None)
        self.layout = {name: slice(start, end) for name, start, end in rules.layout()}
        """Where each part of an observation lies."""
        self.features: int = max(part.stop for part in self.layout.values())
        self.actions: list[dict[str, Any] | None] = [json.loads(it) for it in rules.actions()]
        """What each action stands for."""

    def reset(self, seed: str | int | None = None) -> Step:
        """With a seed it begins the matches that `evaluate` would play, and otherwise the next ones."""
        return Step(*self._core.reset(None if seed is None else str(seed)))

    def step(self, actions: ArrayLike) -> Step:
        """Takes an action for each match and agent. A masked one does nothing."""
        numbers = np.asarray(actions).astype(np.int64, casting="same_kind", copy=False)
        if numbers.shape not in ((self.size, self.agents), (self.size * self.agents,)):
            each = f"{self.agents} for each of {self.size} matches"
            raise ValueError(f"The actions have the shape {numbers.shape}. A step takes {each}.")
        return Step(*self._core.step(numbers.reshape(self.size, self.agents)))

    def outcome(self, match: int, agent: int = 0) -> dict[str, Any] | None:
        """The agent's part in the outcome of a match that has just ended: `result`, `score` and more."""
        ended = self._core.outcome(match)
        if ended is None:
            return None
        seats = json.loads(ended[0])["seats"]
        return dict(seats[(ended[1] + agent) % len(seats)])
