"""Running a user's file as Python runs a script, but apart from the files of other strategies.

A *neighbour* is a module or package that lies beside the file, or in a folder that the file has put
on `sys.path`.

While a file's code runs, its folders are first on `sys.path`, and the neighbours that it has
imported are in `sys.modules`. At other times both are removed. So two files can each have their own
`params.py`, and all importing is done by Python itself.
"""

import ast
import codecs
import contextlib
import os
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator, Set
from importlib import machinery
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from solvers.native.callback import is_compiled
from thousand.strategies.functions import INSTALLED, is_library
from thousand.system.threads import holding

# `sys.path` and `sys.modules` belong to all threads, so only one file runs at a time.
one_at_a_time = threading.RLock()


class OwnSettings:
    """Keeps a strategy's changes to the working folder and to `np.seterr` from reaching others."""

    def __init__(self) -> None:
        # These stay empty until the strategy makes a change.
        self._folder = ""
        self._numpy_errors: dict[str, Any] = {}

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        """Put the strategy's settings in force. Then note its changes, and restore the caller's."""
        callers_folder = _working_folder()
        if self._folder and Path(self._folder).is_dir():
            os.chdir(self._folder)
        with np.errstate(**self._numpy_errors):
            folder_before, errors_before = _working_folder(), np.geterr()
            try:
                yield
            finally:
                if np.geterr() != errors_before:
                    self._numpy_errors = dict(np.geterr())
                if (folder := _working_folder()) != folder_before:
                    self._folder = folder
                if callers_folder and folder != callers_folder:
                    os.chdir(callers_folder)


def _working_folder() -> str:
    """Return the working folder, or "" if it has been removed."""
    try:
        return str(Path.cwd())
    except FileNotFoundError:
        return ""


class Script:
    """One run of a user's file, with the `modules` that it has imported from its `folders`.

    The first folder holds the file, and the others are those that it has put on `sys.path`.
    """

    def __init__(self, path: Path, shown_as: str) -> None:
        """`shown_as` is the file's name in errors, as the user typed it."""
        self.folders, self._file, self._shown_as = [str(path.parent)], path.name, shown_as
        self.modules: dict[str, ModuleType] = {}
        # Sources are kept for workers on other machines, which lack the files. A key is the index
        # of a folder in `folders`, and the file's path from there.
        self._sources: dict[tuple[int, str], bytes] = {}
        self._importable_names = _importable_names_in(self.folders)
        self._settings = OwnSettings()
        self._module_name, self._is_running = "_strategy", False

    def run(self) -> ModuleType:
        """Run the file, and return it as a module."""
        path = Path(self.folders[0], self._file)
        # The module is named after its file, so that a process which it starts can import it. It
        # stays `_strategy` if that name would import something else, or is `__main__`.
        found = _Finder(self.folders[0]).find_spec(path.stem)
        if found and found.origin == str(path) and found.name != "__main__":
            self._module_name = found.name
        name, loader = self._module_name, _Loader(self._module_name, str(path))
        spec: Any = spec_from_file_location(name, path, loader=loader)
        module = self.modules[name] = module_from_spec(spec)
        self._sources[0, self._file] = code = path.read_bytes()
        with self.running():
            exec(loader.source_to_code(_decoded(code), self._shown_as), vars(module))
        # Turn off numba's disk cache, which would not notice that a neighbour has changed.
        for own_module in self.modules.values():
            for value in list(vars(own_module).values()):
                if is_compiled(value) and value.__module__ in self.modules:
                    value._cache.disable()
        for imported in {*self.modules, *imported_by(code)}:
            self._remember_sources(imported)
        return module

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Put the file's folders and modules in place, and afterwards restore what was there.

        Any of the file's code must run in this context, since it may import at any time.
        """
        with holding(one_at_a_time):
            if self._is_running:  # This is a nested call, so everything is in place already.
                yield
                return
            # A module that the caller has loaded under a neighbour's name is set aside meanwhile.
            callers_modules = self._pop_neighbours(sys.modules.keys())
            old_path, old_modules = list(sys.path), dict(sys.modules)
            sys.modules.update(self.modules)
            sys.path[:0] = self.folders
            sys.path_importer_cache[self.folders[0]] = _Finder(self.folders[0])
            # No bytecode is cached, since it can hide an edit that is made within the same second.
            old_bytecode_flag, sys.dont_write_bytecode = sys.dont_write_bytecode, True
            sizes_at_start = len(sys.path), len(sys.modules)
            self._is_running = True
            try:
                with self._settings.applied():
                    yield
            finally:
                self._is_running = False
                if (len(sys.path), len(sys.modules)) != sizes_at_start:
                    self._note_additions(old_path, old_modules)
                for name in self.modules:
                    sys.modules.pop(name, None)
                sys.modules.update(callers_modules)
                sys.path_importer_cache.pop(self.folders[0], None)
                sys.path[:], sys.dont_write_bytecode = old_path, old_bytecode_flag

    def _note_additions(self, old_path: list[str], old_modules: dict[str, ModuleType]) -> None:
        """Record the folders and neighbours that the file's code has just added, for next time."""
        added = [str(Path(path).resolve()) for path in sys.path if path not in old_path]
        self.folders = list(dict.fromkeys([*self.folders, *added]))
        self._importable_names = _importable_names_in(self.folders)
        self.modules |= self._pop_neighbours(sys.modules.keys() - old_modules)

    def _pop_neighbours(self, loaded: Set[str]) -> dict[str, ModuleType]:
        """Remove from `sys.modules`, and return, the modules that are named like a neighbour.

        Only the names in `loaded` are considered. A package takes its submodules with it.
        """
        # This quick test spares most names the search on disk that `_is_neighbour` makes.
        possible = loaded & (self._importable_names | self.modules.keys())
        matching = {name for name in possible if name in self.modules or self._is_neighbour(name)}
        if not matching:
            return {}
        with_submodules = [name for name in list(loaded) if name.partition(".")[0] in matching]
        return {name: sys.modules.pop(name) for name in with_submodules}

    def _is_neighbour(self, name: str) -> bool:
        if name == "__main__" or is_library(name):
            return False
        spec = machinery.PathFinder.find_spec(name, self.folders)
        # A spec with no origin is a folder with no `__init__.py`. As in Python, such a folder does
        # not displace a loaded module that has a real file.
        return bool(spec and (spec.origin or not getattr(sys.modules[name], "__file__", None)))

    def _remember_sources(self, name: str) -> None:
        """Add a neighbour to `_sources`, with all the neighbours that it imports."""
        if name not in self._importable_names or is_library(name):
            return
        imported: set[str] = set()
        for number, folder in enumerate(self.folders):
            for file in [Path(folder, f"{name}.py"), *Path(folder, name).rglob("*.py")]:
                key = number, file.relative_to(folder).as_posix()
                with contextlib.suppress(OSError):
                    if key not in self._sources:
                        self._sources[key] = file.read_bytes()
                        imported |= imported_by(self._sources[key])
        for other in imported:
            self._remember_sources(other)

    @property
    def neighbours(self) -> dict[str, ModuleType]:
        """The modules that the file has imported from its folders, by name."""
        return {name: self.modules[name] for name in self.modules if name != self._module_name}

    def __getstate__(self) -> dict[str, Any]:
        """Leave the modules out, because plain pickle cannot carry them."""
        return vars(self) | {"modules": {}, "_is_running": False}

    def restore(self, modules: dict[str, ModuleType]) -> None:
        """Take the modules back after unpickling. If the files are not here, write them out."""
        self.modules = modules
        if self._has_same_files():
            return
        root = tempfile.mkdtemp(prefix="thousand-")
        weakref.finalize(self, shutil.rmtree, root, ignore_errors=True)
        self.folders = [str(Path(root, str(number))) for number in range(len(self.folders))]
        for path, code in self._source_files():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(code)
        for name, module in modules.items():
            if hasattr(module, "__path__"):  # A package must find its submodules in the new place.
                module.__path__ = [str(Path(folder, *name.split("."))) for folder in self.folders]

    def _has_same_files(self) -> bool:
        try:
            return all(path.read_bytes() == code for path, code in self._source_files())
        except OSError:
            return False

    def _source_files(self) -> Iterator[tuple[Path, bytes]]:
        for (number, file), code in self._sources.items():
            yield Path(self.folders[number], file), code


class _Loader(machinery.SourceFileLoader):
    """Compiles a module from its source every time, and accepts UTF-16."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(_decoded(self.get_data(self.path)), self.path)


class _Finder(machinery.FileFinder):
    """Python's own finder for a folder, except that a file there hides no library."""

    def __init__(self, folder: str) -> None:
        extensions = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES
        super().__init__(folder, extensions, (_Loader, [".py"]))

    def find_spec(self, fullname: str, target: Any = None) -> machinery.ModuleSpec | None:
        # A user's `random.py` must not replace Python's. A folder of installed packages is exempt,
        # since the libraries themselves lie there.
        would_hide = is_library(fullname) and Path(self.path).name not in INSTALLED
        return None if would_hide else super().find_spec(fullname, target)


def _importable_names_in(folders: list[str]) -> set[str]:
    """Return the names under which the files in these folders might be imported."""
    return {file.name.partition(".")[0] for folder in folders for file in Path(folder).glob("*")}


def _decoded(code: bytes) -> bytes | str:
    """Decode UTF-16, in which Windows PowerShell saves files. Python decodes the rest itself."""
    is_utf16 = code.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return code.decode("utf-16") if is_utf16 else code


def imported_by(code: bytes) -> set[str]:
    """Return the top-level modules that the import statements of some code name."""
    names: set[str] = set()
    # Code that cannot be parsed imports nothing. Its error is reported when it is run.
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.walk(ast.parse(_decoded(code))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names}
