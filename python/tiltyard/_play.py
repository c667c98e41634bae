"""Puts a bot on a real hall."""

import re
from collections.abc import Mapping
from contextlib import closing
from typing import Any

from . import _core
from ._results import Results, check_count
from ._turn import Bot

OPPONENTS = ("easy", "normal", "hard", "anyone")
PAGES = "/tournaments/"


def _without_query(link: str) -> str:
    return re.sub(r"\?[^#]*", "", link.strip()).rstrip("/")


def play(
    bot: Bot,
    mode: str,
    *,
    name: str,
    url: str = "localhost",
    against: str = "normal",
    matches: int = 1,
    table: str | None = None,
    tournament: str | None = None,
    seed: str | int | None = None,
    options: Mapping[str, Any] | None = None,
    entry_code: str | None = None,
) -> Results:
    """Signs in as a program, and plays. It keeps the name's token, and outlasts a lost line.

    `against` is a house bot's level, which a mode with no opponent passes over, or "anyone" for the
    mode's queue. `table` is the link or code of one to join. A `seed` makes the matches practice.
    `tournament` is the link or id of one to enter, and to play until it is over or the bot is out.
    """
    # Imported late, so that a bot starts quickly in a contest.
    from ._connection import Connection
    from ._visit import TournamentVisit, Visit

    check_count(matches)
    rules, level = _core.Mode(mode), str(against).strip().lower()
    if level not in OPPONENTS:
        raise ValueError(f"`against` must be one of: {', '.join(OPPONENTS)}.")
    request: dict[str, Any] = dict(zip(("game", "mode"), rules.name.split("/"), strict=True))
    if tournament is not None:
        if matches > 1 or table is not None:
            raise ValueError("A `tournament` takes neither `matches` nor a `table`.")
        link = _without_query(tournament).replace("/play#/", "/").replace("/enter/", PAGES)
        hall, _, entered = link.rpartition(PAGES)
        url, request = hall or url, {"type": "enter", "tournament": entered.lower()}
    elif table is not None:
        if matches > 1:
            raise ValueError("A `table` is for one match.")
        hall, _, code = _without_query(table).rpartition("/join/")
        # In a private hall, the end of an invitation also lets a newcomer in.
        url, entry_code = hall or url, entry_code or code
        request = {"type": "join", "code": code}
    elif level == "anyone":
        request |= {"type": "queue", "programs": True}
    else:
        request |= {"type": "create", "options": dict(options or {})}
        request |= {"bot": level} if rules.is_versus else {}
        request |= {"seed": str(seed)} if seed is not None else {}
    if request["type"] != "create" and (options or seed is not None):
        raise ValueError("`seed` and `options` are for play alone or against a house bot.")
    with closing(Connection(url, name, entry_code)) as connection:
        visit = Visit if tournament is None else TournamentVisit
        return visit(bot, rules, connection, request, matches).play()
