"""Keeps a bot's tokens, so that it has its name again in the next run."""

import hashlib
import os
import tempfile
from urllib.parse import urlsplit

from platformdirs import user_config_path

from . import _core


class Tokens:
    """Those of one name at one address, newest first. Several halls may have had that address."""

    def __init__(self, url: str, name: str) -> None:
        parts = urlsplit(url)
        host = "localhost" if parts.hostname in ("127.0.0.1", "::1") else parts.hostname
        key = repr((parts.scheme, host, parts.port, parts.path, _core.name_key(name)))
        folder = user_config_path("tiltyard", appauthor=False) / "bots"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file = folder / hashlib.sha256(key.encode()).hexdigest()[:32]
        self.known = self._file.read_text().split() if self._file.exists() else []

    def keep(self, token: str) -> None:
        if self.known[:1] == [token]:
            return
        self.known = [token, *(other for other in self.known if other != token)]
        # Only its owner can read a temporary file.
        with tempfile.NamedTemporaryFile("w", dir=self._file.parent, delete=False) as file:
            file.write("\n".join(self.known) + "\n")
        os.replace(file.name, self._file)
