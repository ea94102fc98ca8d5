"""Replays games under other hash seeds, as a restarted server does.

The rules reach the other process by name, as in any pickle. A module that cannot be imported
there, such as a plugin file or a test module, is loaded from its file.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from kozyr.game import HouseRule, Variant
from kozyr.plugins.files import make_importable
from kozyr.plugins.watchdog import set_time_limit, time_limit
from kozyr.testing.conformance.cases import Case
from kozyr.testing.conformance.determinism import Fingerprint, fingerprints
from kozyr.testing.conformance.failures import CheckError, reporting
from kozyr.testing.conformance.faults import FaultError, Turn, after

Played = tuple[Case, Sequence[Turn]]

_MARKER = "KOZYR_CHECK_REPLAYING"
_START = f"from {__name__} import replay; replay()"


def check_in_other_processes(games: Sequence[Played], jobs: int) -> None:
    name = games[0][0].name
    # Two, since a small set has the same order under two hash seeds quite often.
    hash_seeds = [seed for seed in "123" if seed != os.environ.get("PYTHONHASHSEED")][:2]
    with TemporaryDirectory(prefix="kozyr-check-") as folder, ThreadPoolExecutor(jobs) as threads:
        job = Path(folder, "job")
        job.write_bytes(_pack(name, games))
        answers = (threads.map if jobs > 1 else map)(partial(_run, name, job), hash_seeds)
        expected = []
        for case, turns in games:
            with reporting(case), after(turns):
                expected.append(list(fingerprints(case, turns)))
        for replays in answers:
            for game, ours, theirs in zip(games, expected, replays, strict=True):
                _compare(game, ours, theirs)


def refuse_to_recurse() -> None:
    if _MARKER in os.environ:
        sys.exit('Call check_variant() from a test, or under `if __name__ == "__main__":`.')


def _pack(name: str, games: Sequence[Played]) -> bytes:
    pickler = _Pickler(data := BytesIO())
    try:
        pickler.dump([(replace(case, previous=None), turns) for case, turns in games])
    except (pickle.PicklingError, AttributeError) as error:
        raise CheckError(
            f"{name} cannot be replayed in a second process. Define its rules and options "
            f"at the top level of a module. ({error})"
        ) from None
    return pickle.dumps((sys.path, pickler.files, data.getvalue()))


def _run(name: str, job: Path, hash_seed: str) -> list[list[Fingerprint]]:
    answer = job.with_name(f"answer-{hash_seed}")
    environment = {**os.environ, "PYTHONHASHSEED": hash_seed, _MARKER: "1"}
    command = [sys.executable, "-P", "-c", _START, str(job), str(answer), str(time_limit())]
    done = subprocess.run(command, env=environment, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        complaint = done.stderr.decode(errors="replace")[-2000:]
        raise CheckError(f"{name} could not be replayed in a second process.\n{complaint}")
    replays: list[list[Fingerprint]] = pickle.loads(answer.read_bytes())
    return replays


def _compare(game: Played, ours: list[Fingerprint], theirs: list[Fingerprint]) -> None:
    case, turns = game
    # A replay that stops early has differed before that, in its legal moves.
    for at, (here, there) in enumerate(zip(ours, theirs, strict=False)):
        if parts := [part for part in here if here[part] != there[part]]:
            with reporting(case), after(turns[:at]):
                raise FaultError(
                    f"The rules are not deterministic: the {' and '.join(parts)} differ in a "
                    "second process. The usual cause is hash(), or the order of a set of suits, "
                    "moves or other strings: sort it."
                )


def replay() -> None:
    """Runs in the other process: replays the games, and writes their fingerprints."""
    job, answer = map(Path, sys.argv[1:3])
    set_time_limit(float(sys.argv[3]))
    sys.path[:], files, games = pickle.loads(job.read_bytes())
    make_importable([Path(file) for name, file in files.items() if "kozyr_plugin_" in name])
    cases = _Unpickler(games, files).load()
    answer.write_bytes(pickle.dumps([list(fingerprints(case, turns)) for case, turns in cases]))


class _Pickler(pickle.Pickler):
    """Notes the file of each class, and leaves out functions, which a replay does not need."""

    def __init__(self, data: BytesIO) -> None:
        super().__init__(data)
        self.files: dict[str, str | None] = {}

    def reducer_override(self, item: Any) -> Any:
        if isinstance(item, type):
            for module in [sys.modules.get(kind.__module__) for kind in item.__mro__]:
                if module:
                    self.files[module.__name__] = getattr(module, "__file__", None)
        elif isinstance(item, Variant) and item.base:  # its class of rules has no name to go by
            return Variant.with_house_rules, (item.base, item.house_rules)
        elif isinstance(item, Variant):
            return replace(item, bots={}, playout=None, text_values=None).__reduce__()
        elif isinstance(item, HouseRule):
            return replace(item, next_carry=None).__reduce__()
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, files: Mapping[str, str | None]) -> None:
        super().__init__(BytesIO(data))
        self._files = files

    def find_class(self, module: str, name: str) -> Any:
        if file := self._files.get(module):
            module = "kozyr_checked_script" if module == "__main__" else module
            _import(module, file)
        return super().find_class(module, name)


def _import(name: str, file: str) -> None:
    try:
        import_module(name)
    except ModuleNotFoundError:
        spec = spec_from_file_location(name, file)
        if spec is None or spec.loader is None:
            raise
        module = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(module)
