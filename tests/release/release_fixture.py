"""A small database as a release stores it, and what its clients knew of each table."""

import json
import sqlite3
import tempfile
from contextlib import closing
from itertools import islice
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from tests.support.party import Party, add_key, call, new_id
from tests.support.server import Server

STORED = Path(__file__).with_name("stored")
SHORT_GAME = {"schedule": [[{"cards": 1}], [{"cards": 2}]]}


def seen_by(server, token):
    """A clock is left out, since a restart winds it up again."""
    state = call(server, "GetState", token).state
    state.ClearField("clock")
    events = call(server, "ListEvents", token, page_size=2000).events
    return {
        "state": MessageToDict(state),
        "events": [" ".join([str(event.seq), event.kind, *event.cards]) for event in events],
        "sheet": MessageToDict(call(server, "GetScoreSheet", token)),
    }


def known_of(now, then):
    """`now` without the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: known_of(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [known_of(*pair) for pair in zip(now, then, strict=True)]
    return now


def restore(dump, db):
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))


def write(version):
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, "--testing", "--open")
        try:
            known = _fill(server)
        finally:
            server.stop()
        with closing(sqlite3.connect(server.db)) as db:
            pragmas = [
                f"PRAGMA {name} = {db.execute(f'PRAGMA {name}').fetchone()[0]};"
                for name in ("application_id", "user_version")
            ]
            dump = "\n".join([*pragmas, *db.iterdump(), ""])
    tables = ",\n".join(json.dumps(table, ensure_ascii=False) for table in known.pop("tables"))
    (STORED / f"{version}.sql").write_text(dump, encoding="utf-8")
    (STORED / f"{version}.json").write_text(
        f'{json.dumps(known)[:-1]}, "tables": [\n{tables}\n]}}\n', encoding="utf-8"
    )


def _fill(server):
    tables = []
    for variant in call(server, "ListVariants").variants:
        seats = max(variant.min_seats, 2)
        short = SHORT_GAME if "schedule" in variant.options_schema["properties"] else {"deck": 24}
        waiting = Party(server, variant.id, seats, join=1, options=short)
        running = Party(server, variant.id, seats, join=0, options=short)
        running.tokens = [running.join(entropy=f"from {n}").seat_token for n in range(seats)]
        finished = Party(server, variant.id, seats, options=short)
        finished.play_out()
        tables += [_note(waiting), _note(running, _some_moves(running)), _note(finished)]
    tables.append(_note(_eventful(server)))

    key = add_key(server, "site")
    table_id = call(server, "CreateTable", key, variant="durak", request_id="1").table_id
    revoked = call(server, "JoinTable", key, table_id=table_id, user_id="u1").seat_token
    call(server, "RevokeSeatTokens", key, table_id=table_id, user_id="u1")
    return {"key": key, "keyed_table": table_id, "revoked_token": revoked, "tables": tables}


def _some_moves(party):
    made = []
    for seat, text in islice(party.turns(), 5):
        request_id = new_id()
        seq = party.move(seat, text, request_id=request_id).state.seq
        made.append({"seat": seat, "move": text, "request_id": request_id, "seq": seq})
    return made


def _eventful(server):
    """The kinds of entry that the plain games do not have."""
    settings = {"move_time": {"seconds": 60}, "max_timeouts": 1, "bot_delay": {"seconds": 600}}
    rig = {"seed": "kept", "deals": [{"hands": ["6H 7S"], "stock": "AH"}]}
    party = Party(server, seats=5, join=3, settings=settings, rig=rig)
    party.ask("LeaveTable", party.join(name="Ёжик 🃏").seat_token)
    party.ask("ChangeSeat", 2, seat=4)
    party.ask("AddBot", party.host)
    party.ask("StartTable", party.host)
    party.ask("AdvanceClock", party.host, duration={"seconds": 60})
    party.ask("ReclaimSeat", 0)
    party.ask("Resign", 1)
    party.ask("RemovePlayer", party.host, seat=3)
    party.ask("AdvanceClock", party.host, duration={"seconds": 600})
    party.ask("AbortTable", party.host)
    party.ask("Rematch", 0)
    return party


def _note(party, moves=()):
    return {
        "id": party.id,
        "invite_code": party.made.invite_code,
        "watch_token": party.spectator,
        "tokens": party.tokens,
        "moves": moves,
        "seen": seen_by(party.server, party.tokens[0]),
    }
