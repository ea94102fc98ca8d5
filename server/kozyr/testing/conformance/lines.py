"""Which lines of a plugin ran, by coverage.py."""

import ast
import inspect
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from coverage import Coverage

from kozyr.game import Variant
from kozyr.game.house_rules import AnyHouseRule
from kozyr.plugins.parts import package_at, package_of, parts_of

Line = tuple[str, int]  # a file, and a number in it

_CACHE = re.compile(rb"\b(lru_)?cache\b")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class LineWatch:
    """Watches the statements in a plugin's functions. What runs on import is taken to have run."""

    def __init__(self, plugins: Iterable[tuple[Variant | AnyHouseRule, str]]) -> None:
        """Each plugin comes with its origin in the catalogue."""
        modules = {m for plugin, at in plugins for m in _modules_of(plugin, package_at(at))}
        files = {Path(file).resolve() for module in modules if (file := module.__file__)}
        self._files = sorted(str(file) for file in files if file.suffix == ".py" and file.exists())
        coverage = self._coverage()
        self._statements = {
            (file, line)
            for file in self._files
            for line in _in_functions(file).intersection(coverage.analysis2(file)[1])
        }
        self._waiting = set(self._statements)
        self._has_cache = any(_CACHE.search(Path(file).read_bytes()) for file in self._files)
        self._tracers: dict[int, Coverage] = {}  # by process, since a fork cannot share one
        self._running: Coverage | None = None

    @contextmanager
    def noting(self, ran: set[Line]) -> Iterator[None]:
        """Adds the lines that run inside. Tracing is slow, so it ends once all have run."""
        if not self._waiting:
            yield
            return
        if os.getpid() not in self._tracers:
            self._tracers[os.getpid()] = self._coverage()
        self._running = coverage = self._tracers[os.getpid()]
        try:
            with coverage.collect():
                yield
        finally:
            self._running = None
        data = coverage.get_data()
        ran.update((file, line) for file in self._files for line in data.lines(file) or ())
        self._waiting -= ran

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For replays. A function with a cache may run a line only once, so that prevents it."""
        if not self._running or self._has_cache:
            yield
            return
        self._running.stop()
        try:
            yield
        finally:
            self._running.start()

    def never_ran(self, ran: set[Line]) -> dict[str, list[int]]:
        """By file, the first line of each statement."""
        coverage = self._coverage()
        by_file = {file: [line for at, line in ran if at == file] for file in self._files}
        coverage.get_data().add_lines(by_file)
        missing = {
            file: [line for line in coverage.analysis2(file)[3] if (file, line) in self._statements]
            for file in self._files
        }
        return {file: lines for file, lines in missing.items() if lines}

    def _coverage(self) -> Coverage:
        patterns = [re.sub(r"[][*]", "?", file) for file in self._files]
        coverage = Coverage(data_file=None, config_file=False, include=patterns)
        coverage.set_option("run:disable_warnings", ["no-data-collected", "already-imported"])
        return coverage


def _modules_of(plugin: Variant | AnyHouseRule, package: str) -> set[ModuleType]:
    """Those in `package` with its code or imported by them, short of a rule's family's."""
    family = "" if isinstance(plugin, Variant) else plugin.family.__module__
    names = [part.__module__ for part in parts_of(plugin)]
    home = family.rpartition(".")[0] or family
    skipped = "" if any(f"{name}.".startswith(f"{home}.") for name in names) else home
    found: set[ModuleType] = set()
    for name in names:
        module = sys.modules.get(name)
        is_own = package_of(name) == package and not f"{name}.".startswith(f"{skipped}.")
        if module and is_own and module not in found:
            found.add(module)
            names += _imported_by(vars(module))
    return found


def _imported_by(names: Mapping[str, object]) -> Iterator[str]:
    for value in names.values():
        if inspect.ismodule(value):
            yield value.__name__
        elif callable(value) and isinstance(name := getattr(value, "__module__", None), str):
            yield name


def _in_functions(file: str) -> set[int]:
    """Less the hooks, and the functions that they or the top level call."""
    tree = ast.parse(Path(file).read_bytes())
    functions = [node for node in ast.walk(tree) if isinstance(node, _FUNCTIONS)]
    hooks = [f for f in functions if f.name in ("register_variants", "register_house_rules")]
    top_level = [node for node in tree.body if not isinstance(node, (*_FUNCTIONS, ast.ClassDef))]
    calls = [n for node in (*hooks, *top_level) for n in ast.walk(node) if isinstance(n, ast.Call)]
    called = {call.func.id for call in calls if isinstance(call.func, ast.Name)}
    return {
        line
        for function in functions
        if function not in hooks and not (function in tree.body and function.name in called)
        for line in range(function.body[0].lineno, (function.end_lineno or 0) + 1)
        if line != function.lineno
    }
