"""Write, test and train bots for the Tiltyard games. A bot is a function from a turn to a command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _registry
from ._evaluate import evaluate
from ._http import HallError
from ._match import Match
from ._play import play
from ._results import Results
from ._serve import serve
from ._turn import MODES, Bot, Command, Turn

if TYPE_CHECKING:
    from .parallel import ParallelDuel

__all__ = [
    "MODES",
    "Bot",
    "Command",
    "HallError",
    "Match",
    "Results",
    "Turn",
    "evaluate",
    "parallel_env",
    "play",
    "serve",
]


def parallel_env(mode: str, *, options: dict[str, Any] | None = None) -> ParallelDuel:
    """A PettingZoo environment in which both sides are agents. It needs the extra `rl`."""
    from .parallel import ParallelDuel

    return ParallelDuel(mode, options=options)


_registry.register()
