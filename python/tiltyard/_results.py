"""How a bot fared in some matches."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from . import _core


@dataclass
class Results:
    wins: int = 0
    losses: int = 0
    draws: int = 0
    scores: list[int] = field(default_factory=list, repr=False)
    """The bot's own, in each match."""
    refusals: Counter[str] = field(default_factory=Counter)
    """How often a command was refused, for each reason."""
    replays: list[str] = field(default_factory=list, repr=False)
    """Links from a hall, or the files that were saved."""
    seed: str | None = None
    commands: int = 0
    _is_alone: bool = field(default=False, repr=False)

    @property
    def matches(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def share(self) -> float:
        """Of the points, with half of one for a draw."""
        return (self.wins + self.draws / 2) / max(self.matches, 1)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of `share`."""
        return _core.wilson(self.share, self.matches) if self.matches else (0.0, 1.0)

    def _add(self, outcome: dict[str, Any], seat: int) -> None:
        own = outcome["seats"][seat]
        self.wins += own["result"] == "win"
        self.draws += own["result"] == "draw"
        self.losses += own["result"] not in ("win", "draw")
        self.scores.append(own["score"])
        self._is_alone = len(outcome["seats"]) == 1

    def __str__(self) -> str:
        low, high = self.interval
        points = f"{self.share:.1%} of the points (95% range {low:.0%} to {high:.0%})"
        lines = [f"won {self.wins}, lost {self.losses}, drew {self.draws}: {points}"]
        if self._is_alone and self.scores:
            lines.append(f"mean score {sum(self.scores) / len(self.scores):.1f}")
        if self.matches and not self.commands:
            lines.append("It sent no command. Does it return one?")
        lines += [f"{count} refused: {reason}" for reason, count in self.refusals.most_common(3)]
        return "\n".join(lines)


def check_count(matches: int) -> None:
    if matches < 1:
        raise ValueError(f"`matches` must be 1 or more, not {matches}.")
