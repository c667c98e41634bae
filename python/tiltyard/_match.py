"""A match with no server and no clock."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from . import _core
from ._replays import read_replay
from ._turn import Command, Turn, command_text, seed_text

# The latest call that made or changed a match, after those before it. Clones share the earlier ones.
Past: TypeAlias = "tuple[Past, Any, tuple[Any, ...]] | None"


def _start(mode: str, seed: str, options: str, levels: list[str | None]) -> _core.Match:
    return _core.Match(_core.Mode(mode), seed, options, levels)


def _open(file: bytes, tick: int | None, bots: dict[int, str]) -> _core.Match:
    return _core.Match.from_replay(file, tick, bots)


def _play_again(calls: list[tuple[Any, tuple[Any, ...]]]) -> Match:
    (make, origin), *changes = calls
    match = Match._of(make(*origin), (None, make, origin))
    for method, arguments in changes:
        getattr(match._core, method)(*arguments)
        match._past = match._past, method, arguments
    return match


def _levels(bots: Mapping[int, str] | None) -> dict[int, str]:
    if not isinstance(bots or {}, Mapping):
        raise TypeError('`bots` has a level for each seat, as in {1: "hard"}.')
    return dict(bots or {})


class Match:
    """It waits at each decision, for every seat that `bots` does not give to a house bot.

    A mode that is played against others has two seats unless `seats` says more, and any other one.
    """

    __slots__ = ("_core", "_past")

    def __init__(
        self,
        mode: str,
        *,
        seed: str | int | None = None,
        bots: Mapping[int, str] | None = None,
        seats: int | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        rules, bots = _core.Mode(mode), _levels(bots)
        if seats is None:
            seats = max(1 + rules.is_versus, *(seat + 1 for seat in bots), 1)
        levels = [bots.get(seat) for seat in range(min(seats, 255))]
        if any(seat not in range(len(levels)) for seat in bots):
            raise ValueError(f"The keys of `bots` are seats, from 0 to {len(levels) - 1}.")
        origin = rules.name, seed_text(seed), json.dumps(dict(options or {})), levels
        self._core = _start(*origin)
        self._past: Past = None, _start, origin

    @classmethod
    def _of(cls, core: _core.Match, past: Past = None) -> Match:
        match = object.__new__(cls)
        match._core, match._past = core, past
        return match

    @classmethod
    def from_replay(
        cls,
        replay: str | os.PathLike[str],
        tick: int | None = None,
        *,
        bots: Mapping[int, str] | None = None,
        entry_code: str | None = None,
    ) -> Match:
        """The match as it stood at `tick`, or at its end. Nobody may be waited for just then.

        `replay` is a link to one in a hall, a file of its `/inputs`, or a file that was saved offline.
        """
        if tick is not None and not 0 <= tick < 2**32:
            raise ValueError(f"There is no tick {tick}.")
        origin = read_replay(replay, entry_code), tick, _levels(bots)
        return cls._of(_open(*origin), (None, _open, origin))

    @property
    def mode(self) -> str:
        return self._core.mode()

    @property
    def seed(self) -> str:
        """It gives the same match again, here or in a hall."""
        return self._core.seed()

    @property
    def tick(self) -> int:
        return self._core.tick()

    @property
    def waiting(self) -> list[int]:
        """The seats that have something to decide."""
        return self._core.asked()

    @property
    def outcome(self) -> dict[str, Any] | None:
        """`winners`, `reason` and `seats`, once it has ended."""
        outcome = self._core.outcome()
        return None if outcome is None else dict(json.loads(outcome))

    def choices(self, seat: int) -> list[Command]:
        """Those of `turn(seat)`, without the cost of its view."""
        choices: list[Command] = json.loads(self._core.choices(seat))
        return choices

    def turn(self, seat: int) -> Turn:
        return self._turn(seat, 0)

    def _turn(self, seat: int, number: int) -> Turn:
        view = json.loads(self._core.view())
        return Turn(self.mode, seat, self.tick, view, self.choices(seat), number)

    def step(self, commands: Mapping[int, Command | None]) -> dict[int, str]:
        """Sends each seat's command, and plays on to the next decision.

        A refused command counts as none, as in a hall. It gives the reason for each, by seat.
        """
        if "do" in commands:  # type: ignore[comparison-overlap]
            raise TypeError("A step takes a command for each seat, as in step({0: command}).")
        texts = {seat: command_text(it) for seat, it in commands.items() if it is not None}
        refusals = self._core.step(texts)
        self._past = self._past, "step", (texts,)
        return refusals

    def clone(self, seat: int | None = None, *, seed: str | int | None = None) -> Match:
        """A copy that plays on identically. With a `seat`, what that cannot know is dealt afresh."""
        core, past = self._core.copy(), self._past
        if seat is not None:
            deal = seat, seed_text(seed)
            core.redeal(*deal)
            past = past, "redeal", deal
        elif seed is not None:
            raise ValueError("A `seed` is for dealing afresh, so give the `seat` too.")
        # As `_of` does, whose call would be a tenth of the time.
        clone = object.__new__(Match)
        clone._core, clone._past = core, past
        return clone

    def __copy__(self) -> Match:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Match:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled as the calls that made it, since the same calls give the same match."""
        calls, past = [], self._past
        while past is not None:
            past, call, arguments = past
            calls.append((call, arguments))
        return _play_again, (calls[::-1],)

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """Writes a match that has ended as a file which the clients play."""
        Path(path).write_bytes(self._core.replay(0)[1])

    def __repr__(self) -> str:
        return f"<Match of {self.mode} at tick {self.tick}>"
