"""What each release stored opens whole, and plays on."""

import json

import pytest
from google.protobuf.json_format import MessageToDict

from tests.backends.site import Site
from tests.release.release_fixture import STORED, known_of, restore
from tests.release.sample_tables import seen_by
from tests.support.party import FINISHED, WAITING, call, refused
from tests.support.postgres import location, postgres  # noqa: F401
from tests.support.server import run_kozyr

DUMPS = sorted(STORED.glob("*.sql"))


def play_on(server, table):
    tokens = table["tokens"]
    while (state := call(server, "GetState", table["watch_token"]).state).status == WAITING:
        tokens.append(call(server, "JoinTable", invite_code=table["invite_code"]).seat_token)
    while state.waiting_for:
        token = tokens[state.waiting_for[0]]
        move = call(server, "GetState", token).state.legal_moves[0]
        state = call(server, "MakeMove", token, move=move.text).state
    return state


def settle(server, known):
    site, reader = (Site(server, key=known[key]) for key in ("key", "read_only_key"))
    changes = [MessageToDict(change) for change in reader.changes()]
    assert known_of(changes, known["changes"]) == known["changes"]
    with refused("NOT_ALLOWED"):
        reader("CreateTable", variant="durak")

    for user in "anna", "boris":
        last = site("Rematch", table_id=known["between_games"], user_id=user).table_id
    for user, is_seated in ("boris", False), ("gleb", True):
        found = site("FindTable", **{**known["search"], "user_id": user, "avoid_user_ids": []})
        assert (found.table_id == known["waiting"]) == is_seated
    for table_id in last, known["waiting"]:
        site.play_out(table_id)
    settled = site.changes(changes[-1]["cursor"], kinds=["settled"])
    assert [change.table.table_id for change in settled] == [last, known["waiting"]]
    for change in settled:
        assert sorted(payout.amount for payout in change.payouts) in ([-10, 10], [0, 0])


def test_a_release_is_kept():
    assert DUMPS


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_released_database_opens_and_plays_on(dump, location, start_server, tmp_path):  # noqa: F811
    known = json.loads(dump.with_suffix(".json").read_text(encoding="utf-8"))
    if location.startswith("postgres"):
        restore(dump, tmp_path / "old.db")
        assert run_kozyr("db", "copy", tmp_path / "old.db", location).returncode == 0
    else:
        restore(dump, location)
    server = start_server("--keep-changes", "36500d", db=location)

    for table in known["tables"]:
        assert known_of(seen_by(server, table["tokens"][0]), table["seen"]) == table["seen"]
        for move in table["moves"]:
            sent = {"table_id": table["id"], "move": move["move"], "request_id": move["request_id"]}
            retry = call(server, "MakeMove", table["tokens"][move["seat"]], **sent)
            assert retry.state.seq == move["seq"]
        if table["seen"]["state"]["status"] != "TABLE_STATUS_ABORTED":
            assert play_on(server, table).status == FINISHED

    key, table_id = known["key"], known["keyed_table"]
    assert call(server, "CreateTable", key, variant="durak", request_id="1").table_id == table_id
    assert [t.table_id for t in call(server, "ListTables", key, user_id="u1").tables] == [table_id]
    with refused("TOKEN_REVOKED"):
        call(server, "GetState", known["revoked_token"])

    if dump.stem != "1.0.0":  # which had none of these
        for method, fields, answer in known["room"]["answers"]:
            now = MessageToDict(call(server, method, known["room"]["key"], **fields))
            assert known_of(now, answer) == answer
        assert known["webhook"] in run_kozyr("webhooks", "list", "--db", location).stdout
    if "stakes" in known:
        settle(server, known["stakes"])
