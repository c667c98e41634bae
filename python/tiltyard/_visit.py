"""Plays a bot's matches in a hall, one after another."""

import json
import sys
import time
from typing import Any

from . import _core
from ._connection import RETRYABLE, Connection, log, refusal
from ._http import HallError
from ._results import Results
from ._seat import Seat
from ._turn import Bot

# The seconds before a request that met a limit is made again.
BACK_OFF = 5
FINAL = {"replaced", "kicked", "banned", "deleted"}
# For a resignation that crossed the end of its match.
TOO_LATE = {"not_in_match", "wrong_match"}


class Visit:
    """`request` begins each match."""

    def __init__(
        self,
        bot: Bot,
        mode: _core.Mode,
        connection: Connection,
        request: dict[str, Any],
        matches: int,
    ) -> None:
        self._bot, self._mode, self._connection, self._request = bot, mode, connection, request
        self._matches = matches
        self._seat: Seat | None = None
        # The match and seat that it has not yet had a result of. They outlast a lost line.
        self._place: tuple[str, int] | None = None
        self._has_asked = self._is_resigning = False
        self._results = Results(seed=request.get("seed"))

    def play(self) -> Results:
        self._hear(self._connection.welcome)
        while not self._is_done():
            seat, round_trip = self._seat, self._connection.round_trip
            text = self._connection.receive(seat.wait(round_trip) if seat else None)
            if text is not None:
                self._hear(text)
            elif seat and (turn := seat.turn(round_trip, self._results.matches)):
                command = self._bot(turn)
                if command is None:
                    seat.idle()
                else:
                    self._connection.send(**seat.message(command))
                    self._results.commands += 1
        return self._results

    def _is_done(self) -> bool:
        return self._results.matches >= self._matches

    def _hear(self, text: str) -> None:
        message, seat = json.loads(text), self._seat
        match message["type"]:
            case "welcome":
                self._arrive(message)
            case "snapshot" if seat and seat.match == message["match"]:
                seat.snapshot(message, text)
            case "snapshot" if message["seat"] is not None:
                self._sit_down(message, text)
            case "snapshot" | "left" if self._is_resigning:
                self._begin()
            case "left" if seat and message.get("parked"):
                # The hall parks a quest that has had no command for some minutes.
                self._seat = None
                self._connection.send(type="resume", match=seat.match)
            case "frame" if seat:
                seat.frame(message["tick"], text)
            case "ack" if seat:
                seat.accepted(message["tick"])
            case "presence" if seat:
                seat.presence(message["paused"])
            case "ended":
                self._count(message)
                self._begin()
            case "error":
                self._refused(message)

    def _arrive(self, welcome: dict[str, Any]) -> None:
        self._seat = None
        if welcome.get("playing"):
            return
        parked = [saved["match"] for saved in welcome["parked"]]
        if self._place and self._place[0] in parked:
            self._connection.send(type="resume", match=self._place[0])
        else:
            self._count(welcome.get("last_result") or {})
            self._begin()

    def _sit_down(self, snapshot: dict[str, Any], text: str) -> None:
        mode, match = f"{snapshot['game']}/{snapshot['mode']}", snapshot["match"]
        # An opponent from the queue or a table may be waiting for it to come back.
        is_wanted = self._has_asked or self._request["type"] != "create"
        if mode == self._mode.name and is_wanted:
            self._seat = Seat(self._mode, snapshot, text)
            self._place = (match, self._seat.seat)
            if sys.stderr.isatty():
                print(f"Watch at {self._connection.url}/watch/{match}", file=sys.stderr)
        elif self._has_asked:
            self._connection.send(type="resign")
            raise HallError(f"That table is for {mode}.")
        elif not self._is_resigning:
            log.warning("Resigning the match of %s that an earlier run left.", mode)
            self._is_resigning = True
            self._connection.send(type="resign", match=match)

    def _count(self, ended: dict[str, Any]) -> None:
        if self._place and self._place[0] == ended.get("match"):
            self._results._add(ended["outcome"], self._place[1])
            self._results.replays.append(f"{self._connection.url}/replays/{ended['match']}")
        self._seat = self._place = None

    def _begin(self) -> None:
        self._has_asked, self._is_resigning = True, False
        request, number = dict(self._request), self._results.matches
        if number > 0 and "seed" in request:
            request["seed"] += f"/{number}"
        if not self._is_done():
            self._connection.send(**request)

    def _refused(self, error: dict[str, Any]) -> None:
        if error["code"] in FINAL:
            raise refusal(error)
        if self._seat:
            self._seat.idle()
            if "seq" in error and error["code"] != "paused":
                self._results.refusals[str(refusal(error))] += 1
        elif error["code"] in RETRYABLE and "seq" not in error:
            log.warning("%s Trying again in %d s.", refusal(error), BACK_OFF)
            time.sleep(BACK_OFF)
            if self._place:
                self._connection.send(type="resume", match=self._place[0])
            else:
                self._begin()
        elif "seq" not in error and error["code"] not in TOO_LATE:
            raise refusal(error)


class TournamentVisit(Visit):
    """`request` enters it. It is sent after each match too, in case an absence took the bot out."""

    _has_entered = _is_over = False

    def _is_done(self) -> bool:
        return self._is_over and self._place is None

    def _hear(self, text: str) -> None:
        super()._hear(text)
        if (
            self._seat is None
            and (news := json.loads(text)).get("id") == self._request["tournament"]
        ):
            self._follow(news)

    def _follow(self, tournament: dict[str, Any]) -> None:
        mode = f"{tournament['game']}/{tournament['mode']}"
        if mode != self._mode.name:
            self._connection.send(type="step_out")
            raise HallError(f"That tournament is for {mode}.")
        is_out = tournament.get("own", {}).get("eliminated", False)
        self._has_entered, self._is_over = True, is_out or tournament["state"] == "ended"

    def _refused(self, error: dict[str, Any]) -> None:
        # The bot has been knocked out, or the tournament has ended.
        if self._has_entered and error["code"] in ("not_allowed", "not_found"):
            self._is_over = True
        else:
            super()._refused(error)
