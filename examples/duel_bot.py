"""Plays classic duels against the house bot: python3 duel_bot.py [URL] [NAME] [DUELS]"""

import json
import secrets
import sys

from websockets.sync.client import connect

url = sys.argv[1] if len(sys.argv) > 1 else "ws://127.0.0.1:7878/ws"
name = sys.argv[2] if len(sys.argv) > 2 else f"Python {secrets.token_hex(3)}"
duels = int(sys.argv[3]) if len(sys.argv) > 3 else 1
seat = 0

with connect(url) as socket:

    def send(**message: object) -> None:
        socket.send(json.dumps(message))

    def play(do: str, **fields: object) -> None:
        send(type="command", command={"do": do, **fields})

    # A bot that wants its name again keeps welcome["token"], and sends that instead.
    send(type="hello", protocol=1, name=name, program=True)
    for text in socket:
        message = json.loads(text)
        if message["type"] == "error":
            sys.exit(f"{message['code']}: {message['message']}")
        if message["type"] == "ended":
            print(message["match"], message["outcome"]["seats"][seat]["result"], flush=True)
            duels -= 1
            if duels == 0:
                break
        if message["type"] in ("welcome", "ended"):
            send(type="create", game="arena", mode="classic", bot="normal")
        elif message["type"] == "snapshot":
            seat = message["seat"]
            play("choose", **{"class": "fighter"})
            play("wield", weapon="sword")
            play("ready")
        elif message["type"] == "frame" and message.get("status", {}).get("turn") == seat:
            play("attack")
