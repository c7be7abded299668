"""Running a user's file, so that it imports the modules beside it and nobody else does.

The file's modules are in `sys.modules` only while one of them is being imported. They have an
`__import__` of their own, which also serves an import inside a function, long after loading.
"""

import ast
import builtins
import codecs
import contextlib
import hashlib
import importlib
import importlib.util
import pkgutil
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from thousand.system.text import printable
from thousand.system.threads import holding

_importing = threading.RLock()


class _Source(NamedTuple):
    file: str
    code: bytes
    folders: list[str] | None  # a package's


class Neighbours:
    """The modules of one run of one file. It is their finder and loader too."""

    def __init__(self, folders: list[str]) -> None:
        self.folders = folders
        self.modules: dict[str, ModuleType] = {}
        self.sources: dict[str, _Source] = {}  # kept for a worker that cannot see the files
        self.builtins = vars(builtins) | {"__import__": self._import}
        self._is_own: dict[str, bool] = {}
        self._path: list[str] | None = None  # sys.path as it was, while they are listed
        self._hidden: dict[str, ModuleType] = {}

    def run(self, path: Path, code: bytes, shown_as: str) -> ModuleType:
        module = ModuleType(f"_strategy_{hashlib.sha256(bytes(path)).hexdigest()[:8]}")
        vars(module).update(__file__=str(path), __builtins__=self.builtins)
        with self._listed():
            sys.modules[module.__name__] = module
            try:
                _execute(code, shown_as, module)
            finally:
                sys.modules.pop(module.__name__, None)
            self._read_ahead(code, "")
        return module

    @contextlib.contextmanager
    def _listed(self) -> Iterator[None]:
        with holding(_importing):
            if self._path is not None:
                yield
                return
            path, self._path = sys.path, list(sys.path)
            for folder in self.folders:
                sys.path_importer_cache.pop(folder, None)  # its list of files may be stale
            beside = (found.name for found in pkgutil.iter_modules(self.folders))
            for name in {*beside, *self.modules, *self.sources} & {*sys.modules}:
                self._hide(name.partition(".")[0])
            sys.modules.update(self.modules)
            sys.meta_path.insert(0, self)
            try:
                yield
            finally:
                sys.meta_path.remove(self)
                for name, module in list(sys.modules.items()):
                    if name.partition(".")[0] in self.modules and module is not None:
                        self.modules[name] = sys.modules.pop(name)
                sys.modules.update(self._hidden)
                self.folders = self._searched()
                path[:], sys.path = self._path, path
                self._path, self._hidden = None, {}

    def _searched(self) -> list[str]:
        """The folders of its modules: any that it has put on `sys.path`, and its own."""
        added = [] if self._path is None else [p for p in sys.path if p not in self._path]
        return list(dict.fromkeys([*(str(Path(p).resolve()) for p in added), *self.folders]))

    def _hide(self, top: str) -> None:
        """Set aside another's module of the same name."""
        if top in sys.modules and sys.modules[top] is not self.modules.get(top) and self._owns(top):
            for name in [name for name in sys.modules if name.partition(".")[0] == top]:
                self._hidden[name] = sys.modules.pop(name)

    def _owns(self, top: str) -> bool:
        if top in self.modules or top in self.sources:
            return True
        if self._path is not None or top not in self._is_own:
            self._is_own[top] = _is_beside(top, self._searched())
        return self._is_own[top]

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> Any:
        top = name.partition(".")[0]
        if not level and not self._owns(top):
            found = builtins.__import__(name, globals, locals, fromlist or (), level)
            return self._importlib() if found is importlib else found
        known = self.modules.get(name) if not level and self._path is None else None
        if known and all(hasattr(known, member) for member in fromlist or ()):
            return known if fromlist else self.modules[top]
        with self._listed():
            self._hide(top)
            return builtins.__import__(name, globals, locals, fromlist or (), level)

    def _importlib(self) -> ModuleType:
        """`importlib`, whose own `import_module` would not come here."""
        stand_in = ModuleType(importlib.__name__)
        vars(stand_in).update(vars(importlib), import_module=self.import_module)
        return stand_in

    def import_module(self, name: str, package: str | None = None) -> ModuleType:
        name = importlib.util.resolve_name(name, package)
        found: ModuleType = self._import(name, fromlist=["__name__"])
        return sys.modules.get(name, found) if name not in self.modules else found

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if not self._owns(name.partition(".")[0]):
            return None
        if (source := self._source(name, path)) is None:  # compiled, or missing
            return PathFinder.find_spec(name, path or self._searched())
        spec = ModuleSpec(name, self, origin=source.file)  # type: ignore[arg-type]
        spec.submodule_search_locations, spec.has_location = source.folders, bool(source.file)
        return spec

    def _source(self, name: str, folders: Sequence[str] | None) -> _Source | None:
        if name not in self.sources:
            spec = PathFinder.find_spec(name.rpartition(".")[2], folders or self._searched())
            if spec is None or not (spec.origin or ".py").endswith(".py"):
                return None
            inside = spec.submodule_search_locations
            code = Path(spec.origin).read_bytes() if spec.origin else b""
            self.sources[name] = _Source(spec.origin or "", code, inside and list(inside))
        return self.sources[name]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        vars(module)["__builtins__"], self.modules[name] = self.builtins, module
        try:
            _execute(self.sources[name].code, self.sources[name].file, module)
        except BaseException:
            del self.modules[name]
            raise

    def _read_ahead(self, code: bytes, package: str, seen: set[str] | None = None) -> None:
        """Read, but do not run, the neighbours that a function may import later."""
        seen = set() if seen is None else seen
        for name in sorted(imported_by(code, package)):  # a package comes before its modules
            parent = name.rpartition(".")[0]
            inside = self.sources[parent].folders if parent in self.sources else None
            if name not in seen and (inside if parent else self._owns(name)):
                seen.add(name)
                with contextlib.suppress(OSError):
                    if source := self._source(name, inside):
                        self._read_ahead(source.code, name if source.folders else parent, seen)


def _is_beside(top: str, folders: list[str]) -> bool:
    """Whether a module is in these folders. It hides no package of Python's or an installed one."""
    if top in sys.stdlib_module_names or top in ("thousand", "solvers", "__main__"):
        return False
    if (spec := PathFinder.find_spec(top, folders)) is None:
        return False
    installed = [p for p in sys.path if Path(p).name in ("site-packages", "dist-packages")]
    other = PathFinder.find_spec(top, installed if spec.origin else None)
    return not (other and other.origin)  # a bare folder gives way to any real module


def _text(code: bytes) -> bytes | str:
    is_utf16 = code.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell saves
    return code.decode("utf-16") if is_utf16 else code


def _execute(code: bytes, file: str, module: ModuleType) -> None:
    exec(compile(_text(code), file, "exec", dont_inherit=True), vars(module))
    # numba cannot read back what `cache=True` saves for a module that is not listed.
    for value in list(vars(module).values()):
        if type(value).__name__ == "CPUDispatcher" and neighbours_of(value.py_func.__builtins__):
            with contextlib.suppress(AttributeError):
                value._cache.disable()


def imported_by(code: bytes, package: str = "") -> set[str]:
    """All that the import statements of some code may mean, with the packages above them."""
    names: set[str] = set()
    with contextlib.suppress(SyntaxError, ValueError, ImportError, RecursionError, MemoryError):
        for node in ast.walk(ast.parse(_text(code))):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                relative = "." * node.level + (node.module or "")
                base = importlib.util.resolve_name(relative, package)
                names |= {f"{base}.{alias.name}" for alias in node.names}
    return {name.rsplit(".", cuts)[0] for name in names for cuts in range(name.count(".") + 1)}


def neighbours_of(namespace: object) -> Neighbours | None:
    """Whose `__builtins__` these are, if they belong to a user's file."""
    hook = namespace.get("__import__") if isinstance(namespace, dict) else None
    owner = getattr(hook, "__self__", None)
    return owner if isinstance(owner, Neighbours) else None


def raised_at(error: BaseException) -> str | None:
    """The last line of a user's file that an error came through."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return printable(f"{error.filename}, line {error.lineno}")
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if neighbours_of(frame.f_builtins) and not frame.f_code.co_filename.startswith("<"):
            return printable(f"{frame.f_code.co_filename}, line {line}")
    return None


def in_short(error: BaseException) -> str:
    text = error.msg if isinstance(error, SyntaxError) else error
    return f"{type(error).__name__}: {printable(str(text)[:200])}".removesuffix(": ")


def described(error: BaseException) -> str:
    """An error of a user's code, with its file and line if those are known."""
    place = raised_at(error)
    return f"{in_short(error)} ({place})" if place else in_short(error)
