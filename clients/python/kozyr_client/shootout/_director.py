"""Runs a bracket on a server.

It may be killed at any instant. Every lot and request id follows from a secret that is on disk
before any table is made, so a rerun repeats the same calls and the server acts on each once.
"""

import os
import secrets
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from kozyr.v1.game_service_pb2 import CreateTableResponse
from kozyr.v1.table_pb2 import TABLE_STATUS_ABORTED, TABLE_STATUS_FINISHED
from kozyr_client._access import Access
from kozyr_client._blocking import Client
from kozyr_client._errors import CallError
from kozyr_client._files import write_private
from kozyr_client.shootout._bracket import (
    Bracket,
    Entrant,
    Format,
    Heat,
    ShootoutError,
    decide,
    derive,
    draw_round,
)

# Tables are polled, since a round may have more of them than a caller may have streams.
_PAUSE_FOR_EACH_TABLE = 0.2
_LONGEST_PAUSE = 10


def run_shootout(
    client: Client, state_file: str | os.PathLike[str], format: Format, entrants: Sequence[Entrant]
) -> Generator[Bracket, None, None]:
    """Play a shoot-out, or resume the one in `state_file`, yielding its bracket as it changes."""
    path = Path(state_file)
    with _only_command(path):
        bracket = _prepare(client, path, format, entrants)
        with closing(_changes(client, bracket, lambda: _save(path, bracket))) as changes:
            for _ in changes:
                yield bracket


def check_shootout(
    client: Client, state_file: str | os.PathLike[str], format: Format, entrants: Sequence[Entrant]
) -> None:
    """Raise what `run_shootout` would at its start, but draw nothing and write no file."""
    path = Path(state_file)
    with _only_command(path) if path.exists() else nullcontext():
        _prepare(client, path, format, entrants)


@contextmanager
def _only_command(path: Path) -> Iterator[None]:
    lock = FileLock(f"{path}.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise ShootoutError(f"Another command is running the shoot-out in {path}.") from None
    try:
        yield
    finally:
        lock.release()


def _prepare(client: Client, path: Path, format: Format, entrants: Sequence[Entrant]) -> Bracket:
    format.check(entrants)
    folder = next(folder for folder in path.absolute().parents if folder.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise ShootoutError(f"The state file {path} cannot be written in {folder}.")
    if path.exists():
        return _load(path, format, entrants)
    _check_with_server(client, format, entrants)
    return Bracket(format, list(entrants), secret=secrets.token_hex(32))


def _changes(client: Client, bracket: Bracket, save: Callable[[], None]) -> Generator[None]:
    """Pauses after each change. A save writes the whole bracket, so one serves many tables.

    A draw or a result is saved before it is shown. Seating need not be: a rerun repeats it.
    """
    if bracket.rounds:
        yield
    while not bracket.finished:
        heats = bracket.rounds[-1] if bracket.rounds else []
        undecided = [(table, heat) for table, heat in enumerate(heats) if not heat.ranking]
        if not undecided:
            bracket.rounds.append(draw_round(bracket))
            save()
            yield
        elif unseated := [(table, heat) for table, heat in undecided if not heat.table_id]:
            try:
                for table, heat in unseated:
                    _advance(client, bracket, table, heat)
                    yield
            finally:
                save()
        elif sum(_advance(client, bracket, table, heat) for table, heat in undecided):
            save()
            yield
        else:
            time.sleep(min(_PAUSE_FOR_EACH_TABLE * len(undecided), _LONGEST_PAUSE))


def _advance(client: Client, bracket: Bracket, table: int, heat: Heat) -> bool:
    """Take a table one step on, and say whether anything changed."""
    try:
        if not heat.table_id:
            _seat(client, bracket, table, heat)
            return True
        state = client.get_state(Access(heat.table_id, heat.host_token))
    except CallError as error:
        if error.reason == "INVALID_TOKEN" and heat.table_id:
            raise ShootoutError(
                f"The server at {client.address} did not make this shoot-out's tables. "
                "Resume on the same server and database."
            ) from error
        if error.reason not in ("TABLE_NOT_FOUND", "INVITE_NOT_FOUND", "GAME_OVER"):
            raise
        state = None
    if state is None or state.status == TABLE_STATUS_ABORTED:
        bracket.rounds[-1][table] = Heat(heat.seats, heat.advance, replays=heat.replays + 1)
        return True
    before, heat.suspension = heat.suspension, state.suspension
    if state.status == TABLE_STATUS_FINISHED:
        decide(heat, state.result)
        return True
    return heat.suspension != before


def _seat(client: Client, bracket: Bracket, table: int, heat: Heat) -> None:
    def request_id(step: object) -> str:
        return derive(bracket, "request", len(bracket.rounds), table, heat.replays, step)

    host = _create(client, bracket.format, request_id("create"))
    tokens = {}
    for seat, number in enumerate(heat.seats):
        if number is None:
            client.add_bot(host, bracket.format.filler, seat=seat, request_id=request_id(seat))
        elif (entrant := bracket.entrants[number]).bot is not None:
            client.add_bot(
                host, entrant.bot, seat=seat, name=entrant.name, request_id=request_id(seat)
            )
        else:
            tokens[number] = client.join_table(
                host.invite_code, entrant.name, seat=seat, request_id=request_id(seat)
            ).seat_token
    heat.table_id, heat.seat_tokens = host.table_id, tokens
    heat.host_token, heat.watch_token = host.host_token, host.watch_token


def _create(client: Client, format: Format, request_id: str = "") -> CreateTableResponse:
    return client.create_table(
        format.variant,
        format.table_size,
        format.options,
        house_rules=format.house_rules,
        move_time=format.move_time,
        bot_delay=format.bot_delay,
        request_id=request_id,
    )


def _check_with_server(client: Client, format: Format, entrants: Sequence[Entrant]) -> None:
    """Have the server refuse a bad size, option, bot or name now, and not in mid-round."""
    host = _create(client, format)
    try:
        bots = client.list_variants()[format.variant].bots
        for name, bot in [("The filler", format.filler), *[(e.name, e.bot) for e in entrants]]:
            if bot and bot not in bots:
                raise ShootoutError(
                    f"{name} is to be the bot {bot!r}, but {format.variant} has {', '.join(bots)}."
                )
        longest = max((entrant.name for entrant in entrants), key=len)
        try:
            client.add_bot(host, name=longest)
        except CallError as error:
            if error.values.get("field") != "name":
                raise
            raise ShootoutError(f"{longest[:40]!r} cannot be seated. {error.message}") from error
    finally:
        client.delete_table(host)


def _save(path: Path, bracket: Bracket) -> None:
    write_private(path, msgspec.json.format(msgspec.json.encode(bracket)) + b"\n")


def _load(path: Path, format: Format, entrants: Sequence[Entrant]) -> Bracket:
    try:
        bracket = msgspec.json.decode(path.read_bytes(), type=Bracket)
    except msgspec.DecodeError as error:
        raise ShootoutError(f"{path} is not a shoot-out's state file: {error}.") from None
    if bracket.version != 1:
        raise ShootoutError(f"{path} was written by a newer version of Kozyr.")
    asked = msgspec.json.decode(msgspec.json.encode(format), type=Format)
    differences = [
        f"{field} {began!r}"
        for field, began in msgspec.structs.asdict(bracket.format).items()
        if began != getattr(asked, field)
    ]
    if set(bracket.entrants) != set(entrants):
        differences.append("other entrants")
    if differences:
        raise ShootoutError(
            f"The shoot-out in {path} began with {', '.join(differences)}. "
            "Ask for the same to resume it, or use another state file to start a new one."
        )
    return bracket
