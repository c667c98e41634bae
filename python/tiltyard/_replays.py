"""Reads a replay's inputs, from a hall or a file."""

import os

from . import _core
from ._http import HallError, authorization

LARGEST = 256 << 20


def read_replay(replay: str | os.PathLike[str], entry_code: str | None) -> bytes:
    link = None if os.path.isfile(replay) else _core.replay_link(os.fspath(replay))
    if link is None:
        with open(replay, "rb") as file:
            text = file.read(LARGEST + 1)
    else:
        text = _download(*link, entry_code)
    if len(text) > LARGEST:
        raise ValueError(f"That replay has over {LARGEST >> 20} MiB.")
    return text


def _download(url: str, credentials: tuple[str, str] | None, entry_code: str | None) -> bytes:
    # Imported late, as websockets is, so that a bot starts quickly in a contest.
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    request = Request(url)
    headers = (
        {"Authorization": f"Bearer {entry_code}"} if entry_code else authorization(credentials)
    )
    for name, value in headers.items():
        request.add_unredirected_header(name, value)
    try:
        with urlopen(request, timeout=60) as answer:
            return bytes(answer.read(LARGEST + 1))
    except HTTPError as error:
        advice = {401: " Give `entry_code`.", 404: " The hall has no such replay."}
        raise HallError(f"{url} gave {error.code}.{advice.get(error.code, '')}") from None
    except OSError as error:
        raise HallError(f"Cannot fetch {url}: {error}") from None
