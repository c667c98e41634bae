"""How long whole contests take, in seconds. It prints JSON: python contests.py TILTYARD"""

import json
import random
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tiltyard

PROGRAM = """
import random
import tiltyard

tiltyard.serve(lambda turn: random.choice(turn.choices))
"""
CLASS = 20


def sim(*arguments: str) -> None:
    run = ["--run", shlex.join([sys.executable, "{}"]), "--seed", "0", "--json"]
    printed = subprocess.check_output([sys.argv[1], "sim", *arguments, *run])
    if any(row["forfeits"] for row in json.loads(printed)["ranking"]):
        sys.exit(f"A program failed: {printed.decode()}")


def evaluate(mode: str) -> None:
    tiltyard.evaluate(
        lambda it: random.choice(it.choices), mode, against="hard", matches=200, seed=0
    )


def seconds(work: Callable[[], None]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    works: dict[str, Callable[[], None]] = {}
    with tempfile.TemporaryDirectory() as folder:
        files = [str(Path(folder, f"bot{number}.py")) for number in range(CLASS)]
        for file in files:
            Path(file).write_text(PROGRAM)
        for duel in ("feint", "tactical", "classic", "champions"):
            works[f"200 of {duel}, by evaluate"] = partial(evaluate, duel)
            works[f"200 of {duel}, by sim"] = partial(sim, duel, "hard", files[0], "--matches=200")
        works[f"{CLASS} programs, 100 feint duels a pair"] = partial(sim, "feint", *files)
        print(json.dumps([(name, seconds(work)) for name, work in works.items()]))


if __name__ == "__main__":
    main()
