"""A bot's socket to a hall, which signs in and comes back by itself."""

import json
import logging
import time
from contextlib import ExitStack, suppress
from typing import Any

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect
from websockets.sync.connection import Connection as Socket

from . import _core
from ._http import HallError, authorization
from ._tokens import Tokens

log = logging.getLogger("tiltyard")

RECONNECT_SECONDS = 300
RETRY_SECONDS = 0.5
ANSWER_SECONDS = 10

# After these the same request may well succeed.
RETRYABLE = {"rate_limited", "limit_reached", "storage_failed", "shutting_down"}
ADVICE = {
    "name_taken": " If that is this bot, copy the folder tiltyard/bots from where it first ran.",
    "entry_required": " Give `entry_code`.",
}


def refusal(error: dict[str, Any]) -> HallError:
    message = "".join(filter(str.isprintable, error["message"]))
    return HallError(message + ADVICE.get(error["code"], ""), error["code"])


class Connection:
    def __init__(self, address: str, name: str, entry_code: str | None) -> None:
        self.url, self._credentials = _core.hall_address(address)
        self._tokens = Tokens(self.url, name)
        self._newcomer = {"name": name, "entry": entry_code}
        self._is_signed_in, self._closing = False, ExitStack()
        try:
            self._socket, self.welcome = self._open()
        except (OSError, WebSocketException) as error:
            raise HallError(f"Cannot reach a hall at {self.url}: {error}") from None
        self._is_signed_in = True

    @property
    def round_trip(self) -> float:
        return self._socket.latency

    def close(self) -> None:
        self._closing.close()

    def send(self, **message: Any) -> None:
        """If the line is down, the next `receive` finds that out."""
        with suppress(ConnectionClosed):
            self._socket.send(json.dumps(message))

    def receive(self, timeout: float | None) -> str | None:
        """After a lost line, the message is the new `welcome`."""
        try:
            return str(self._socket.recv(timeout))
        except TimeoutError:
            return None
        except ConnectionClosed:
            log.warning("Lost the connection to %s. Trying again.", self.url)
        gives_up_at = time.monotonic() + RECONNECT_SECONDS
        while True:
            time.sleep(RETRY_SECONDS)
            try:
                self._socket, self.welcome = self._open()
                return self.welcome
            except (OSError, WebSocketException, HallError) as error:
                if isinstance(error, HallError) and error.code not in RETRYABLE:
                    raise
                if time.monotonic() > gives_up_at:
                    raise HallError(f"Lost the hall at {self.url}: {error}") from None

    def _open(self) -> tuple[Socket, str]:
        url, headers = f"ws{self.url.removeprefix('http')}/ws", authorization(self._credentials)
        self.close()
        opening = connect(
            url, additional_headers=headers, max_size=4 << 20, open_timeout=ANSWER_SECONDS
        )
        with ExitStack() as unless_signed_in:
            socket = unless_signed_in.enter_context(opening)
            welcome = self._sign_in(socket)
            socket.ping().wait(ANSWER_SECONDS)
            self._closing = unless_signed_in.pop_all()
        return socket, welcome

    def _sign_in(self, socket: Socket) -> str:
        ways: list[dict[str, Any]] = [{"token": token} for token in self._tokens.known]
        # A bot that is deleted while it plays must not come back as a new player.
        for way in ways[:1] if self._is_signed_in else [*ways, self._newcomer]:
            hello = {"type": "hello", "protocol": 1, "program": True, "acks": True, **way}
            socket.send(json.dumps(hello))
            text = str(socket.recv(ANSWER_SECONDS))
            answer = json.loads(text)
            if answer["type"] == "welcome":
                self._tokens.keep(answer["token"])
                return text
            if answer["code"] != "bad_token":
                break
        raise refusal(answer)
