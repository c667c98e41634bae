"""Tells Gymnasium of the environments, if it is installed."""

from importlib.util import find_spec

ENVIRONMENTS = {
    "Feint": "arena/feint",
    "Tactical": "arena/tactical",
    "Classic": "arena/classic",
    "Champions": "arena/champions",
    "Maze": "maze/solo",
    "Race": "maze/race",
    "Siege": "siege/campaign",
    "Raid": "siege/raid",
    "Quest": "quest/solo",
}


def register() -> None:
    if find_spec("gymnasium") is None:
        return
    import gymnasium

    for name, mode in ENVIRONMENTS.items():
        gymnasium.register(
            f"tiltyard/{name}-v0",
            entry_point="tiltyard.envs:GameEnv",
            vector_entry_point="tiltyard.envs:GameVectorEnv",
            kwargs={"mode": mode},
        )
