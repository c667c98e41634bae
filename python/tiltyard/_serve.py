"""Makes a bot a program for `tiltyard sim`."""

import json
import random
import sys
from contextlib import redirect_stdout

from ._turn import Bot, Turn, command_text


def serve(bot: Bot) -> None:
    """Answers the turns that come on standard input. What the bot prints goes to standard error."""
    if sys.stdin.isatty():
        sys.exit(f"This is a program for a contest. Try: tiltyard sim MODE normal {sys.argv[0]}")
    answers, number = sys.stdout, -1
    with redirect_stdout(sys.stderr):
        for line in sys.stdin.buffer:
            asked = json.loads(line)
            if asked["match"] != number:
                number = asked["match"]
                random.seed(asked["luck"])
            turn = Turn(
                asked["mode"], asked["seat"], asked["tick"], asked["view"], asked["choices"], number
            )
            command = bot(turn)
            print("null" if command is None else command_text(command), file=answers, flush=True)
