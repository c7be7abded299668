"""Thousand: an exact solver, simulator and playing partner for the dice game 1000.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that
`import thousand` costs nothing.
"""

import importlib.util
from pathlib import Path
from typing import Any

import lazy_loader

from thousand._version import __version__ as __version__
from thousand.envs.registration import register_with_gymnasium as _register_with_gymnasium


def _read_stub() -> Any:
    """Return the lazy `__getattr__`, `__dir__` and `__all__` for the names in the stub."""
    if Path(__file__).exists():
        return lazy_loader.attach_stub(__name__, __file__)
    from importlib import resources  # It is slow to import, and needed only in a zip file.

    with resources.as_file(resources.files(__name__) / "__init__.pyi") as stub:
        return lazy_loader.attach_stub(__name__, str(stub))


_load, __dir__, __all__ = _read_stub()
_register_with_gymnasium()


def __getattr__(name: str) -> object:
    """Import a public name on its first use, and store it for later uses."""
    if name in __all__:
        _check_not_shadowed()
    found = globals()[name] = _load(name)
    return found


def _check_not_shadowed() -> None:
    """Raise if a user's own `solvers.py` would be imported in place of our package."""
    ours = Path(__file__).resolve().parent.parent / "solvers" / "__init__.py"
    spec = importlib.util.find_spec("solvers")
    if spec and spec.origin and ours.exists() and not ours.samefile(spec.origin):
        raise ImportError(
            f"{spec.origin} shadows the package 'solvers', which is part of Thousand; "
            "give your file another name"
        )
