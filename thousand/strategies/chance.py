"""The global generators, for `arena.pairing` until it uses `audit`."""

from typing import Any

from thousand.strategies.audit import global_generators


class Generators:
    def states(self) -> Any:
        return global_generators()

    def are_at(self, states: Any) -> bool:
        return bool(states == global_generators())
