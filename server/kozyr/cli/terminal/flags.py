"""What `demo`, `play` and `shootout` take, and how they fail."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from kozyr.cli.common import fail
from kozyr.cli.terminal.phrases import Language
from kozyr.cli.terminal.text import escaped
from kozyr.cli.variants import require_files
from kozyr.errors import quoted
from kozyr.plugins import load_catalogue
from kozyr_client import CallError, Client, ServerStartError, UnavailableError
from kozyr_client.shootout import ShootoutError

_FIRST_CONTACT = 5  # seconds: a mistyped address should fail quickly

VariantId = Annotated[
    str | None,
    typer.Argument(metavar="[VARIANT]", help="The game: durak, or the one in --plugin, if unsaid."),
]
Seats = Annotated[
    int, typer.Option(min=0, max=100, show_default="the variant's fewest", help="How many seats.")
]
OptionFlags = Annotated[
    list[str] | None,
    typer.Option(
        "--option", "-o", metavar="NAME=VALUE", help="A variant's option. May be repeated."
    ),
]
LanguageFlag = Annotated[
    Language | None, typer.Option("--lang", show_default="from the locale", help="The language.")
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
Key = Annotated[str, typer.Option(envvar="KOZYR_KEY", help="An application's key.")]
Tls = Annotated[bool, typer.Option("--tls", help="Connect over TLS.")]
TlsAuthority = Annotated[
    Path | None,
    typer.Option(
        "--tls-ca", metavar="FILE", exists=True, dir_okay=False, help="Trust this authority's PEM."
    ),
]


def read_options(flags: Sequence[str] | None) -> dict[str, Any]:
    """A value is JSON if it can be, and text if not: `deck=52`, `teams=true`, `throwers=all`."""
    options = {}
    for flag in flags or ():
        name, equals, text = flag.partition("=")
        if not equals:
            fail(f"Write an option as NAME=VALUE, such as deck=52, not {quoted(flag)}.")
        try:
            value = json.loads(text, parse_constant=str, parse_int=_number)
        except (ValueError, RecursionError):
            if text.lstrip().startswith(("[", "{")):
                fail(f"""The option {quoted(name)} is not JSON. Quote it, as 'jokers=["7S"]'.""")
            value = {"true": True, "false": False}.get(text.strip().lower(), text.strip())
        options[name.strip().replace("-", "_")] = value
    return options


def _number(digits: str) -> int | str:
    return int(digits) if len(digits) < 16 else digits  # more would not survive as a double


def choose_language(asked: Language | None) -> Language:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return asked or (Language.RUSSIAN if locale.startswith("ru") else Language.ENGLISH)


def choose_variant(asked: str | None, plugins: Sequence[Path] | None, usual: str = "durak") -> str:
    """Loads the plugin files here too, since a private server only logs their failures."""
    if not plugins:
        return asked or usual
    catalogue, files = load_catalogue(plugins), set(map(str, plugins))
    require_files(catalogue, plugins)
    listings = catalogue.listings.values()
    return asked or next(listing.variant.id for listing in listings if listing.origin in files)


def plugin_flags(plugins: Sequence[Path] | None) -> list[str]:
    return [f"--plugin={file.resolve()}" for file in plugins or ()]


def connect(address: str, tls: bool | str, key: str = "") -> Client:
    """A client for a server that has been seen to answer."""
    if "://" in address:
        fail(f"--server takes the gRPC address as HOST:PORT, not {quoted(address)}.")
    if not address.rpartition(":")[2].isdecimal():
        address += ":443" if tls else ":50051"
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
