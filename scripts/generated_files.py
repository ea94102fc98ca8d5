"""The last step of each script that generates text."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def write_or_check(fresh: dict[Path, str]) -> None:
    """Writes the files that are out of date, or with --check fails and names them."""
    stale = [path for path in fresh if not path.exists() or path.read_text("utf-8") != fresh[path]]
    if stale and "--check" in sys.argv:
        names = ", ".join(path.resolve().relative_to(ROOT).as_posix() for path in stale)
        sys.exit(f"Out of date: {names}. Run `make generate`.")
    for path in stale:
        path.write_text(fresh[path], "utf-8")
