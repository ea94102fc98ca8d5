"""Seats that `kozyr play` can come back to: a folder each, kept until the game ends."""

import secrets
import shutil
from pathlib import Path

import msgspec
import typer
from msgspec import Struct

from kozyr.cli.common import fail
from kozyr.errors import quoted
from kozyr_client import Access
from kozyr_client._files import write_private


class SavedSeat(Struct, kw_only=True):
    id: str = msgspec.field(default_factory=lambda: secrets.token_hex(3))
    server: str = ""  # empty for a private one, whose database lies in the folder
    tls: bool | str = False
    flags: list[str] = []  # for the private server
    listen: str = ""  # where the private server takes friends
    seat: Access | None = None
    host: Access | None = None

    @property
    def folder(self) -> Path:
        return _home() / self.id

    def save(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(self.folder / "seat.json", msgspec.json.encode(self))

    def forget(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def find_seat(id: str) -> SavedSeat:
    """The seat with this id, or for `last` the one saved most recently."""
    files = sorted(_home().glob("*/seat.json"), key=lambda file: -file.stat().st_mtime)
    file = next((file for file in files if id in ("last", file.parent.name)), None)
    if file is None:
        kept = ", ".join(file.parent.name for file in files[:10])
        advice = f"Try {kept}." if kept else "No game is unfinished."
        fail(f"No seat is kept as {quoted(id)}. {advice}")
    try:
        return msgspec.json.decode(file.read_bytes(), type=SavedSeat)
    except msgspec.DecodeError as error:
        fail(f"{file} is damaged: {error}.")


def _home() -> Path:
    return Path(typer.get_app_dir("kozyr"), "seats")
