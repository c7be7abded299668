"""Running a user's file as Python runs a script, but apart from the files of other strategies.

While a file's code runs, its folder is first on `sys.path`, and the modules that it has imported
from there are in `sys.modules`. At all other times neither is. So two files can each have their own
`params.py`, and all importing is done by Python itself.
"""

import ast
import codecs
import contextlib
import importlib.util
import os
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator
from importlib import machinery
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from solvers.native.callback import is_compiled
from thousand.strategies.tracebacks import is_library
from thousand.system.threads import holding

# `sys.path` and `sys.modules` belong to all threads, so only one file runs at a time.
one_at_a_time = threading.RLock()


class OwnSettings:
    """Keeps a strategy's changes to the working folder and to `np.seterr` from reaching others."""

    def __init__(self) -> None:
        self._folder: Path | None = None
        self._errors: dict[str, Any] = {}

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        folder, errors = Path.cwd(), np.geterr()
        if self._folder and self._folder.is_dir():
            os.chdir(self._folder)
        with np.errstate(**self._errors):
            try:
                yield
            finally:
                self._errors = {} if np.geterr() == errors else dict(np.geterr())
                if Path.cwd() != folder:
                    self._folder = Path.cwd()
                    os.chdir(folder)


class Script:
    """One run of a user's file, with the `modules` that it has imported from its `folders`.

    The first folder holds the file, and the others are those that it has put on `sys.path`.
    """

    def __init__(self, path: Path, shown_as: str) -> None:
        self.path, self.shown_as, self.folders = path, shown_as, [str(path.parent)]
        self.modules: dict[str, ModuleType] = {}
        self.settings = OwnSettings()
        self._sources: dict[Path, bytes] = {}
        self._names = _names_in(self.folders)
        self._own_name, self._is_running = "_strategy", False

    def run(self) -> ModuleType:
        """Run the file, and return it as a module."""
        with self.running():
            # Under its own name, the file can also be imported by a process that it starts.
            found = _Finder(self.folders[0]).find_spec(self.path.stem)
            if found and found.origin == str(self.path) and found.name != "__main__":
                self._own_name = found.name
            name, loader = self._own_name, _Loader(self._own_name, str(self.path))
            spec: Any = importlib.util.spec_from_file_location(name, self.path, loader=loader)
            module = sys.modules[name] = self.modules[name] = importlib.util.module_from_spec(spec)
            exec(_compiled(self.path.read_bytes(), self.shown_as), vars(module))
        # numba's `cache=True` would not notice that a neighbour has changed.
        for value in [value for own in self.modules.values() for value in vars(own).values()]:
            if is_compiled(value) and value.__module__ in self.modules:
                value._cache.disable()
        self._read_sources([self.path])
        return module

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Any of the file's code must run in this context, since it may import at any time."""
        with holding(one_at_a_time):
            if self._is_running:
                yield
                return
            path, no_bytecode, hidden = list(sys.path), sys.dont_write_bytecode, self._take_out()
            sys.path[:0], sys.dont_write_bytecode, self._is_running = self.folders, True, True
            sys.path_importer_cache.update({folder: _Finder(folder) for folder in self.folders})
            sys.modules.update(self.modules)
            counts = len(sys.path), len(sys.modules)
            try:
                with self.settings.applied():
                    yield
            finally:
                if counts != (len(sys.path), len(sys.modules)):
                    added = [str(Path(entry).resolve()) for entry in sys.path if entry not in path]
                    self.folders = list(dict.fromkeys([*self.folders, *added]))
                    self._names = _names_in(self.folders)
                    self.modules |= self._take_out()
                for name in self.modules:
                    sys.modules.pop(name, None)
                for folder in self.folders:
                    sys.path_importer_cache.pop(folder, None)
                sys.modules.update(hidden)
                sys.path[:], sys.dont_write_bytecode, self._is_running = path, no_bytecode, False

    def _take_out(self) -> dict[str, ModuleType]:
        """Remove from `sys.modules` every module that has a neighbour's name, and return them."""
        named = (self._names | self.modules.keys()) & sys.modules.keys()
        tops = {name for name in named if name in self.modules or self._is_neighbour(name)}
        names = [name for name in [*sys.modules] if name.partition(".")[0] in tops] if tops else []
        return {name: sys.modules.pop(name) for name in names}

    def _is_neighbour(self, name: str) -> bool:
        if name == "__main__" or is_library(name):
            return False
        spec = machinery.PathFinder.find_spec(name, self.folders)
        # A folder with no `__init__.py` gives way to any real module, as it does in Python.
        return bool(spec and (spec.origin or not getattr(sys.modules[name], "__file__", None)))

    def _read_sources(self, files: list[Path]) -> None:
        """Keep the text of all that these files may import, for a worker that cannot see them."""
        for file in files:
            if file not in self._sources and file.is_file():
                self._sources[file] = code = file.read_bytes()
                for name in (imported_by(code) | self.modules.keys()) & self._names:
                    for folder in [] if is_library(name) else self.folders:
                        files += [Path(folder, f"{name}.py"), *Path(folder, name).rglob("*.py")]

    @property
    def neighbours(self) -> dict[str, ModuleType]:
        """Its modules, except for the file itself."""
        return {name: module for name, module in self.modules.items() if name != self._own_name}

    def __getstate__(self) -> dict[str, Any]:
        """The modules are left out, because plain pickle cannot carry them."""
        return vars(self) | {"modules": {}, "_is_running": False}

    def arrive(self, modules: dict[str, ModuleType]) -> None:
        """Take up the modules after a journey. If the files are not here, write out their text."""
        self.modules = modules
        if all(
            file.is_file() and file.read_bytes() == code for file, code in self._sources.items()
        ):
            return
        root = tempfile.mkdtemp(prefix="thousand-")
        weakref.finalize(self, shutil.rmtree, root, ignore_errors=True)

        def moved(path: str | Path) -> Path:
            return Path(root, *Path(path).parts[1:])

        self.path, self.folders = moved(self.path), [str(moved(own)) for own in self.folders]
        self._sources = {moved(file): code for file, code in self._sources.items()}
        for file, code in self._sources.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(code)
        for module in modules.values():
            if isinstance(getattr(module, "__path__", None), list):
                module.__path__ = [str(moved(folder)) for folder in module.__path__]


class _Loader(machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return _compiled(self.get_data(self.path), self.path)


class _Finder(machinery.FileFinder):
    """Python's own finder for a folder, except that a file there hides no library."""

    def __init__(self, folder: str) -> None:
        extensions = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES
        super().__init__(folder, extensions, (_Loader, [".py"]))

    def find_spec(self, fullname: str, target: Any = None) -> machinery.ModuleSpec | None:
        return None if is_library(fullname) else super().find_spec(fullname, target)


def _names_in(folders: list[str]) -> set[str]:
    """The names under which the files in these folders might be imported."""
    return {file.name.partition(".")[0] for folder in folders for file in Path(folder).glob("*")}


def _text(code: bytes) -> bytes | str:
    """Windows PowerShell saves files as UTF-16, which Python does not read by itself."""
    is_utf16 = code.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return code.decode("utf-16") if is_utf16 else code


def _compiled(code: bytes, file: str) -> CodeType:
    return compile(_text(code), file, "exec", dont_inherit=True)


def imported_by(code: bytes) -> set[str]:
    """The top-level modules that the import statements of some code name."""
    names: set[str] = set()
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.walk(ast.parse(_text(code))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names}
