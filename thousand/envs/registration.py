"""Making `gymnasium.make("thousand:Thousand-v0")` work, whichever of the two is imported first.

Gymnasium counts on the import of `thousand` to register the name. Gymnasium is slow to import and
may be missing, so the registration waits until the program imports it.
"""

import copy
import sys
from importlib.machinery import ModuleSpec
from typing import Any

NAME = "Thousand-v0"
# Saved specs hold this path, so the function can be neither moved nor renamed.
ENTRY_POINT = "thousand.envs.factories:gymnasium_env"


def register_with_gymnasium() -> None:
    """Register the name now if Gymnasium has been imported, or else as soon as it is."""
    if gymnasium := sys.modules.get("gymnasium"):
        _register(gymnasium)
    else:
        sys.meta_path.insert(0, _GymnasiumFinder())


def _register(gymnasium: Any) -> None:
    if hasattr(gymnasium, "register") and NAME not in gymnasium.registry:
        gymnasium.register(NAME, ENTRY_POINT)


class _GymnasiumFinder:
    """An import hook that finds Gymnasium as usual, and registers the name once it has loaded."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Python calls this for every import. None leaves the module to the other finders."""
        if name != "gymnasium":
            return None
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                spec.loader = spec.loader and self._with_registration(spec.loader)
                return spec
        return None

    def _with_registration(self, loader: Any) -> Any:
        """Return a loader that loads Gymnasium, and then registers the name.

        It is a copy of the original, which other modules may share. A mere wrapper would lack the
        methods that tools such as `pkgutil` use.
        """

        def exec_module(module: Any) -> None:
            loader.exec_module(module)
            _register(module)

        wrapped = copy.copy(loader)
        wrapped.exec_module = exec_module
        return wrapped
