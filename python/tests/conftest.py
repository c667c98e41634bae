"""The tests use the installed package, and the server and client that `cargo test` has built."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


def until(find, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


class Hall:
    def __init__(self, folder):
        self.folder, self.address, self.flags, self.process = folder, "127.0.0.1:0", [], None

    def start(self):
        log = self.folder / "hall.log"
        command = [PROJECT / "target/debug/test-server", "--listen", self.address, *self.flags]
        with log.open("w") as file:
            self.process = subprocess.Popen(
                [*command, "--database", self.folder / "hall.db"], stdout=file, stderr=file
            )
        self.address = until(lambda: re.search(r"listening on (\S+)\s", log.read_text()))[1]

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def hall(tmp_path):
    hall = Hall(tmp_path)
    hall.start()
    yield hall
    hall.kill()


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    """In a folder of its own, with `tiltyard` and this Python on the path."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/tiltyard").symlink_to(PROJECT / "target/debug/test-client")
    path = [str(tmp_path / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.chdir(tmp_path)
