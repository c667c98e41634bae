"""A bot's seat in a live match: its view, and when to ask it."""

import json
import time
from typing import Any

from . import _core
from ._turn import Command, Turn, command_text

# In seconds.
TICK = 0.05
# A timer fires this long after its tick, so that the tick's frame comes first if there is one.
SLACK = 0.01
# A command that has had no answer for this long was lost.
LOST = 5.0


class Seat:
    """It asks when an offline match would, by its own count of the ticks that send no frame."""

    def __init__(self, mode: _core.Mode, snapshot: dict[str, Any], text: str) -> None:
        self._mode = mode
        self.match: str = snapshot["match"]
        self.seat: int = snapshot["seat"]
        self._seq = 0
        self._is_paused = False
        # The pace of the command that has not been answered.
        self._pace: int | None = None
        # It is not asked before this tick, nor before this time.
        self._rests_until = 0
        self._held_until = 0.0
        self.snapshot(snapshot, text)

    def snapshot(self, snapshot: dict[str, Any], text: str) -> None:
        self._viewer = _core.Viewer(text)
        self._seq = max(self._seq, snapshot["last_seq"])
        self._rests_until = 0
        self._see(snapshot["tick"])

    def frame(self, tick: int, text: str) -> None:
        self._viewer.fold(text)
        self._see(tick)

    def _see(self, tick: int) -> None:
        self._set_clock(tick)
        self._next_look = tick
        if self._pace is None:
            self._held_until = 0.0

    def _set_clock(self, tick: float) -> None:
        self._tick, self._tick_at = tick, time.monotonic()

    def _now(self) -> float:
        return self._tick + (0 if self._is_paused else (time.monotonic() - self._tick_at) / TICK)

    def presence(self, is_paused: bool) -> None:
        self._set_clock(self._now())
        self._is_paused = is_paused

    def accepted(self, tick: int) -> None:
        """The view lacks the command until the frame of that tick, which may not come."""
        self._set_clock(tick)
        self._rests_until, self._pace = tick - 1 + (self._pace or 1), None
        self._held_until = time.monotonic() + self._mode.idle_ticks * TICK

    def idle(self) -> None:
        """The bot did nothing, or was refused."""
        self._rests_until = int(self._now()) + self._mode.idle_ticks
        self._pace, self._held_until = None, 0.0

    def wait(self, round_trip: float) -> float | None:
        """The seconds until `turn` is worth calling, if no message comes."""
        if self._is_paused:
            return None
        early = (max(self._rests_until, self._next_look) - self._now()) * TICK - round_trip
        return max(0, early + SLACK if early > 0 else 0, self._held_until - time.monotonic())

    def turn(self, round_trip: float, number: int) -> Turn | None:
        """Its tick is the last that the hall will have played when a command gets there."""
        tick, view = int(self._now() + round_trip / TICK), self._viewer.view()
        self._next_look, self._pace = tick + 1, None
        self._reading = self._mode.read(view, tick, self.seat, True)
        choices = json.loads(self._reading.choices())
        return (
            Turn(self._mode.name, self.seat, tick, json.loads(view), choices, number)
            if choices
            else None
        )

    def message(self, command: Command) -> dict[str, Any]:
        """The bot is not asked again until the hall has answered this."""
        self._seq += 1
        self._pace = self._reading.pace(command_text(command))
        self._held_until = time.monotonic() + LOST
        paced = {"pace": self._pace} if self._pace > 1 else {}
        return {
            "type": "command",
            "match": self.match,
            "seq": self._seq,
            "command": command,
            **paced,
        }
