"""`make release`: adds today's interface and a stored database to what must keep working."""

import sys
from importlib.metadata import version

from tests.release import interface, release_fixture


def main():
    release = version("kozyr")
    if (release_fixture.STORED / f"{release}.sql").exists():
        sys.exit(f"{release} is pinned already. Raise the version in pyproject.toml.")
    promised = interface.pinned() if interface.PINNED.exists() else []
    if broken := interface.broken(promised, interface.current(inherited=True)):
        sys.exit("These were released, and no longer work:\n" + "\n".join(broken))
    lines = sorted({*promised, *interface.current(inherited=False)})
    interface.PINNED.write_text("\n".join(lines) + "\n")
    release_fixture.write(release)


if __name__ == "__main__":
    main()
