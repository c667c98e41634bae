import re
import subprocess
import sys
from pathlib import Path

import tiltyard
from conftest import PROJECT
from tiltyard.batch import Batch


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (PROJECT / page).read_text(), re.MULTILINE | re.DOTALL
    )


def test_the_guide_prints_what_it_says(hall):
    for code in blocks("docs/bots.md", "python"):
        name = code.splitlines()[0].removeprefix("# ")
        Path(name).write_text(code.replace("localhost:7878", hall.address))
    sessions = blocks("docs/bots.md", "console")
    assert len(sessions) == 6 and len(Path("mine.py").read_text().splitlines()) < 15
    for session in sessions:
        command, said = session.removeprefix("$ ").split("\n", 1)
        printed = subprocess.check_output(command, shell=True, text=True)
        printed = re.sub(f"{hall.address}/replays/.*", "localhost:7878/replays/...", printed)
        assert printed == said, command


def test_the_example_trains_a_policy_that_beats_the_normal_bot():
    example = [sys.executable, PROJECT / "examples/train_feint.py", "32768"]
    rows = subprocess.check_output(example, text=True).splitlines()[1:]
    wins = [int(row.split()[2]) for row in rows]
    assert wins[0] < 500 and wins[-1] >= 600


def test_the_reference_has_the_size_of_each_modes_arrays():
    page = (PROJECT / "docs/python.md").read_text()
    for mode in tiltyard.MODES:
        batch = Batch(mode, 1)
        assert f"| {batch.features:,} | {len(batch.actions)} |" in page, mode
