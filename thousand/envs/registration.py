"""Making `gymnasium.make("thousand:Thousand-v0")` work, whichever of the two is imported first.

Gymnasium counts on the import of `thousand` to register the name. It is slow to import and may be
missing, so we wait until someone else imports it.
"""

import importlib.util
import sys
from importlib.machinery import ModuleSpec
from typing import Any

NAME = "Thousand-v0"
ENTRY_POINT = "thousand.envs.factories:gymnasium_env"


def register_with_gymnasium() -> None:
    if gymnasium := sys.modules.get("gymnasium"):
        _register(gymnasium)
    else:
        sys.meta_path.insert(0, _AfterGymnasium())


def _register(gymnasium: Any) -> None:
    if hasattr(gymnasium, "register") and NAME not in gymnasium.registry:
        gymnasium.register(NAME, ENTRY_POINT)


class _AfterGymnasium:
    """An import hook that lets Gymnasium load as usual, registers the name, and then goes away."""

    _is_asking = False

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name != "gymnasium" or self._is_asking:
            return None
        self._is_asking = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._is_asking = False
        if spec and spec.loader:
            self._loader, spec.loader = spec.loader, self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        sys.meta_path.remove(self)
        _register(module)
