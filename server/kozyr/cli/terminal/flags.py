"""What `demo`, `play` and `shootout` take, and how they fail."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kozyr.cli.common import fail
from kozyr.cli.terminal.text import escaped
from kozyr.errors import quoted
from kozyr_client import CallError, Client, ServerStartError, UnavailableError
from kozyr_client.shootout import ShootoutError

_FIRST_CONTACT = 5  # seconds: a mistyped address should fail quickly

VariantId = Annotated[
    str | None,
    typer.Argument(metavar="[VARIANT]", help="If unsaid, what --plugin registers, or durak."),
]
Seats = Annotated[
    int, typer.Option(min=0, max=100, show_default="the variant's fewest", help="How many seats.")
]
LanguageFlag = Annotated[
    str | None,
    typer.Option("--lang", show_default="from the locale", help="The language, such as en or ru."),
]
Server = Annotated[
    str | None,
    typer.Option(
        metavar="HOST:PORT",
        envvar="KOZYR_SERVER",
        show_default="a private one",
        help="The server's gRPC address.",
    ),
]


def choose_language(asked: str | None) -> str:
    """A language code, from the flag or else from a locale such as `ru_RU.UTF-8`."""
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    found = re.fullmatch(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z0-9]+))?(?:[.@].*)?", asked or locale)
    if asked and not found:
        fail(f"--lang takes a language code, such as en or ru, not {quoted(asked)}.")
    return "-".join(filter(None, [found[1].lower(), found[2]])) if found else "en"


def plugin_flags(plugins: Sequence[Path] | None) -> list[str]:
    return [f"--plugin={file.resolve()}" for file in plugins or ()]


def plugin_files(flags: Sequence[str]) -> list[Path]:
    return [Path(flag.partition("=")[2]) for flag in flags if flag.startswith("--plugin=")]


def connect(address: str, tls: bool | str, key: str = "") -> Client:
    """A client for a server that has been seen to answer."""
    if "://" in address:
        fail(f"--server takes the gRPC address as HOST:PORT, not {quoted(address)}.")
    port = ":443" if tls else ":50051"
    nodes = map(str.strip, address.split(","))
    address = ",".join(n if n.rpartition(":")[2].isdecimal() else n + port for n in nodes)
    with Client(address, tls=tls, patience=_FIRST_CONTACT) as probe:
        probe.list_variants()
    return Client(address, tls=tls, key=key)


@contextmanager
def plain_failures() -> Iterator[None]:
    """Ends the command with a sentence in place of a traceback."""
    try:
        yield
    except UnavailableError as error:
        advice = "Is it running, is that its gRPC port, and does it need --tls?"
        fail(f"{escaped(error.message)}\n{advice}")
    except (CallError, ShootoutError) as error:
        fail(escaped(str(error)))
    except ServerStartError as error:
        fail(str(error))
    except BrokenPipeError:
        raise
    except OSError as error:
        fail(escaped(f"{error.filename}: {error.strerror}" if error.filename else str(error)))
    except UnicodeEncodeError as error:
        fail(f"{error.object!a} is not text in this terminal's encoding.")
