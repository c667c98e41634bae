"""What a bot is given, and what it gives back."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, SupportsInt, TypeAlias

from . import _core

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MODES = tuple(_core.Mode.all())

Command: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Turn:
    """One decision. It holds what a hall would have sent that seat, and nothing of the match."""

    mode: str
    seat: int
    tick: int
    view: dict[str, Any]
    """`terrain`, `entities` and `status`, as each game's page describes them."""
    choices: list[Command]
    match: int = 0
    """The match's number in a series, from 0."""

    @property
    def status(self) -> dict[str, Any]:
        status: dict[str, Any] = self.view["status"]
        return status

    @property
    def me(self) -> dict[str, Any] | None:
        """The entity that this seat steers, once there is one."""
        return next((it for it in self.view["entities"] if it.get("seat") == self.seat), None)

    @property
    def foe(self) -> dict[str, Any] | None:
        """The first entity of another seat."""
        entities = self.view["entities"]
        return next((it for it in entities if it.get("seat", self.seat) != self.seat), None)

    @property
    def observation(self) -> NDArray[np.float32]:
        """The view as an environment gives it. This and the next two serve a trained policy."""
        return self._reading.observation()

    @property
    def action_mask(self) -> NDArray[np.int8]:
        return self._reading.action_mask()

    def command(self, action: SupportsInt) -> Command | None:
        """What an environment's action stands for now, or `None` if it is masked."""
        command: Command | None = json.loads(self._reading.command(int(action)) or "null")
        return command

    @property
    def _reading(self) -> _core.Reading:
        view = json.dumps(self.view)
        return _core.Mode(self.mode).read(view, self.tick, self.seat, bool(self.choices))


Bot: TypeAlias = Callable[[Turn], Command | None]


def command_text(command: object) -> str:
    if not isinstance(command, dict):
        raise TypeError(f"A command is a dict, as in turn.choices, or None. This is {command!r}.")
    return json.dumps(command)


def seed_text(seed: str | int | None) -> str:
    return os.urandom(8).hex() if seed is None else str(seed)
