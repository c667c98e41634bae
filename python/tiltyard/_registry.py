"""Tells Gymnasium of the environments, whether it is imported before this package or after."""

import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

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


def _register_with(gymnasium: ModuleType) -> None:
    for name, mode in ENVIRONMENTS.items():
        gymnasium.register(
            f"tiltyard/{name}-v0",
            entry_point="tiltyard.envs:GameEnv",
            vector_entry_point="tiltyard.envs:GameVectorEnv",
            kwargs={"mode": mode},
        )


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _register_with(module)


class _Finder:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name == "gymnasium" else None
        if spec is None or spec.origin is None:
            return None
        spec.loader = _Loader(name, spec.origin)
        return spec


def register() -> None:
    if gymnasium := sys.modules.get("gymnasium"):
        _register_with(gymnasium)
    else:
        # Importing it here, or a library of import hooks, would take most of a bot's time to start.
        sys.meta_path.insert(0, _Finder())
