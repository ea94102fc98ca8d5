"""Imports plugin files, which may import each other and their neighbours by name."""

import importlib.util
import sys
from collections.abc import Sequence
from hashlib import sha256
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType


def import_file(file: Path) -> ModuleType:
    """The same module for the same file, so that all who import it share its classes."""
    source = file.read_bytes()
    # Importing it again would leave the classes of an earlier catalogue with no module.
    name = f"kozyr_plugin_{sha256(bytes(file.resolve()) + source).hexdigest()[:12]}"
    if name in sys.modules:
        return sys.modules[name]
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ImportError("a plugin file's name must end in .py")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        # Not by the loader, whose cached bytecode hides an edit of the same size and second.
        exec(compile(source, spec.origin or file, "exec"), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


def make_importable(files: Sequence[Path]) -> None:
    """Let `import NAME` find NAME.py among these files or beside one, if nothing else has it."""
    if files:
        _FINDER.search(files)
        if _FINDER not in sys.meta_path:
            sys.meta_path.append(_FINDER)


class _Finder(MetaPathFinder, Loader):
    def __init__(self) -> None:
        self._files: list[Path] = []
        self._found: dict[str, Path] = {}

    def search(self, files: Sequence[Path]) -> None:
        for name in self._found:
            sys.modules.pop(name, None)
        self._files, self._found = [file.resolve() for file in files], {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        given = [file for file in self._files if file.stem == name]
        for file in (*given, *[file.parent / f"{name}.py" for file in self._files]):
            if path is None and file.is_file():
                self._found[name] = file
                return ModuleSpec(name, self)
        return None

    def exec_module(self, module: ModuleType) -> None:
        # The importer gets whatever stands in sys.modules afterwards.
        sys.modules[module.__name__] = import_file(self._found[module.__name__])


_FINDER = _Finder()
