"""Plays a bot offline, in this process."""

import json
import os
import random
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _core
from ._match import Match
from ._results import Results, check_count
from ._turn import Bot, seed_text


def evaluate(
    bot: Bot,
    mode: str,
    *,
    against: str | Bot = "normal",
    matches: int = 100,
    seed: str | int | None = None,
    options: Mapping[str, Any] | None = None,
    replays: str | os.PathLike[str] | None = None,
) -> Results:
    """Plays the matches that `tiltyard sim` would with this seed, if the bot were named first.

    `against` is a house bot's level or another bot. A mode with no opponent passes over it.
    `replays` is a folder in which to save each match.
    """
    check_count(matches)
    rules, seed = _core.Mode(mode), seed_text(seed)
    players = [bot, against] if rules.is_versus else [bot]
    levels = [None, *(None if callable(it) else it for it in players[1:])]
    series = _core.Series(rules, seed, json.dumps(dict(options or {})), levels)
    results, callers_dice = Results(seed=seed), random.getstate()
    if replays is not None:
        Path(replays).mkdir(parents=True, exist_ok=True)
    try:
        for number in range(matches):
            core, places = series.start(number)
            match, (own_seat, luck) = Match._of(core), places[0]
            bots = {
                seat: it
                for (seat, _), it in zip(places, players, strict=True)
                if not isinstance(it, str)
            }
            random.seed(luck)
            while (outcome := match.outcome) is None:
                commands = {seat: bots[seat](match._turn(seat, number)) for seat in match.waiting}
                results.commands += commands.get(own_seat) is not None
                if reason := match.step(commands).get(own_seat):
                    results.refusals[reason] += 1
            results._add(outcome, own_seat)
            if replays is not None:
                name, file = core.replay(number)
                Path(replays, name).write_bytes(file)
                results.replays.append(str(Path(replays, name)))
    finally:
        random.setstate(callers_dice)
    return results
