"""Each mode as a Gymnasium environment. In a duel or a race, the opponent is a house bot."""

from collections.abc import Mapping
from typing import Any, SupportsInt, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .batch import Batch

Observation: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
Info: TypeAlias = dict[str, Any]


def observation_space(batch: Batch) -> spaces.Space[Any]:
    return spaces.Box(-1.0, 1.0, (batch.features,), np.float32)


def _check_no_options(options: Info | None) -> None:
    if options:
        raise ValueError("A mode's `options` are given when its environment is made.")


class GameEnv(gymnasium.Env[Observation, SupportsInt]):
    """`info` has the `action_mask`, and at the end the agent's `outcome`."""

    def __init__(
        self,
        mode: str,
        against: str = "normal",
        options: Mapping[str, Any] | None = None,
        render_mode: None = None,
    ) -> None:
        self.batch = Batch(mode, 1, against=against, options=options)
        self.observation_space = observation_space(self.batch)
        self.action_space = spaces.Discrete(len(self.batch.actions))
        self._mask: NDArray[np.int8] = np.zeros(len(self.batch.actions), np.int8)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        _check_no_options(options)
        super().reset(seed=seed)
        step = self.batch.reset(seed)
        self._mask = step.action_masks[0, 0]
        return step.observations[0, 0], {"action_mask": self._mask}

    def step(self, action: SupportsInt) -> tuple[Observation, float, bool, bool, Info]:
        [(observation, self._mask, reward)], ended = self.batch._core.step_one((int(action),))
        info: Info = {"action_mask": self._mask}
        if ended:
            info["outcome"] = self.batch.outcome(0)
        return observation, reward, ended, False, info

    def action_masks(self) -> Flags:
        """The mask where sb3-contrib looks for it."""
        return self._mask.astype(bool)


class GameVectorEnv(VectorEnv[Observation, Any, Any]):
    """What `gymnasium.make_vec` gives: all its matches are stepped in one call to the rules."""

    def __init__(
        self,
        num_envs: int,
        mode: str,
        against: str = "normal",
        options: Mapping[str, Any] | None = None,
        render_mode: None = None,
    ) -> None:
        self.batch = Batch(mode, num_envs, against=against, options=options)
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = observation_space(self.batch)
        self.single_action_space = spaces.Discrete(len(self.batch.actions))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        _check_no_options(options)
        super().reset(seed=seed)
        step = self.batch.reset(seed)
        return step.observations[:, 0], self._info(step.action_masks)

    def step(self, actions: ArrayLike) -> tuple[Observation, Observation, Flags, Flags, Info]:
        observations, masks, rewards, ended = self.batch.step(actions)
        return observations[:, 0], rewards[:, 0], ended, np.zeros_like(ended), self._info(masks)

    def _info(self, masks: NDArray[np.int8]) -> Info:
        return {"action_mask": masks[:, 0], "_action_mask": np.ones(self.num_envs, bool)}
