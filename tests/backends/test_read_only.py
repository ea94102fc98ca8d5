"""A read-only key changes nothing, gets nothing to act with, and sees no hand of a running game."""

import re
from itertools import product

import grpc
from google.protobuf.json_format import MessageToJson

from kozyr.v1 import game_service_pb2 as pb
from tests.backends.site import Site, in_store
from tests.support.party import (
    HANDS,
    PLAYING,
    PlayStream,
    call,
    eventually,
    hand,
    refusal_of,
    refused,
    succeeds,
)
from tests.support.server import run_kozyr

METHODS = pb.DESCRIPTOR.services_by_name["GameService"].methods
READS = {
    *("ListVariants", "CheckOptions", "GetKey", "ListTables", "ListOpenTables", "GetTable"),
    *("GetState", "GetScoreSheet", "ListEvents", "ExportGame", "WatchTable", "Play"),
    *("ListChanges", "WatchChanges", "ListRatings", "GetRating"),
}
SEED = "the seed of a running game"
RIGGED = {
    "options": {"first_attacker": 0, "first_dealer": 1},
    "rig": {"seed": SEED, "deals": [{"hands": HANDS[:2], "stock": "AH"}]},
    "settings": {"hints": True, "chat": True},
}
# Each is tried with and without, in every call that has the field.
CHOICES = {
    "user_id": "ann",
    "reveal": True,
    "at_seq": 2,
    "as_text": True,
    "after_seq": 0,
    "follow": True,
    "variant": "durak",
    "move": "attack 7S",
}


def requests_for(message, table_id):
    fields = message.fields_by_name
    names = [name for name in CHOICES if name in fields]
    for wanted in product([False, True], repeat=len(names)):
        request = {name: CHOICES[name] for name, on in zip(names, wanted, strict=True) if on}
        yield request | ({"table_id": table_id} if "table_id" in fields else {})


def ask(reader, method, request):
    """The reason of the refusal, if any, and all that came back."""
    try:
        answer = reader(method.name, **request)
        if method.server_streaming:
            stream, answer = answer, next(answer)
            stream.cancel()
    except grpc.RpcError as error:
        return refusal_of(error).reason, str(refusal_of(error))
    return "", MessageToJson(answer)


def ask_on_play(reader, action, request):
    with PlayStream(reader.node, reader.key) as stream:
        (answer,) = stream.ask({"id": 1, action: request})
        stream.until(lambda: stream.updates or answer.error.reason)
    return answer.error.reason, "".join(map(MessageToJson, [answer, *stream.updates]))


def stored(site):
    query = """SELECT id, seq, status FROM tables WHERE application = $1 ORDER BY id"""
    rows = in_store(site.node.db, lambda store: store.fetch(query, site.application))
    return [tuple(row) for row in rows], site.changes()


def test_no_call_changes_anything_or_gives_a_token_a_code_or_a_hand(site):
    running = site.table("ann", "bob", **RIGGED)
    lobby = site.table("ann", settings={"public": True})
    codes = [site("GetTable", table_id=each).table.invite_code for each in (running, lobby)]
    cards = f"{HANDS[0]} {HANDS[1]}".split()
    faces = [card[0].replace("T", "10") + "♠♣♦♥"["SCDH".index(card[1])] for card in cards]
    secrets = [
        *codes,
        SEED,
        r"(seat|host|watch|key)_[0-9a-f]{8}",
        "legalMoves",
        *(rf"\b{card}\b" for card in cards),
        *(face.encode("unicode_escape").decode().replace("\\", r"\\") for face in faces),
    ]
    leak = re.compile("|".join(secrets))
    # The search itself must work: a full key gets each kind of secret.
    for method, request in ("GetTable", {}), ("GetState", {"user_id": "bob"}):
        assert leak.search(MessageToJson(site(method, table_id=running, **request)))
    reader, before, wrong, answered = site.reader(), stored(site), [], set()

    def check(name, request, reason, shown):
        if found := name not in ("ListVariants", "CheckOptions") and leak.search(shown):
            wrong.append((name, request, found[0]))
        if reason == "INTERNAL" or (name not in READS and reason != "NOT_ALLOWED"):
            wrong.append((name, request, reason))
        answered.update([] if reason else [name])

    for method, table_id in product(METHODS, [running, lobby]):
        if not method.client_streaming:
            for request in requests_for(method.input_type, table_id):
                check(method.name, request, *ask(reader, method, request))
            continue
        assert method.name == "Play"
        for action in pb.Command.DESCRIPTOR.oneofs_by_name["action"].fields:
            name = "Play" if action.name == "watch" else f"Play.{action.name}"
            for request in (
                requests_for(action.message_type, table_id) if action.message_type else ()
            ):
                check(name, request, *ask_on_play(reader, action.name, request))

    assert wrong == []
    assert answered == READS - {"ExportGame", "GetRating"}  # no game has ended
    assert stored(site) == before


def test_it_replays_an_ended_game_and_cannot_follow_a_player_into_the_next(site):
    first = site.table("ann", "bob", match={"games": 3}, **RIGGED)
    site("Resign", table_id=first, user_id="bob")
    second = site("Rematch", table_id=first, user_id="ann").table_id
    reader = site.reader()
    for table_id in first, second:
        with refused("NOT_ALLOWED"):  # bob's watch would accept his seat
            next(reader("WatchTable", table_id=table_id, user_id="bob", follow=True))
    site("Rematch", table_id=first, user_id="bob")

    as_bob = reader("GetState", table_id=first, user_id="bob", at_seq=2).state
    assert (set(hand(as_bob, 1).cards), hand(as_bob, 0).cards) == (set(HANDS[1].split()), [])
    revealed = reader("GetState", table_id=first, reveal=True).state
    assert set(hand(revealed, 0).cards) == set(HANDS[0].split())
    assert SEED in reader("ExportGame", table_id=first).scenario

    watch = reader("WatchTable", table_id=first, follow=True)
    message = next(each for each in watch if each.state.table_id == second)
    watch.cancel()
    assert (message.state.status, message.token) == (PLAYING, "")
    assert hand(message.state, 0).cards == hand(message.state, 1).cards == []


def test_a_fork_that_is_being_played_is_closed_like_any_running_game(site):
    origin = site.table("ann", "bob", **RIGGED)
    site("Resign", table_id=origin, user_id="bob")
    fork = site("ForkTable", table_id=origin, seq=2).table_id
    for user in "cy", "di":
        site("JoinTable", table_id=fork, user_id=user)
    reader = site.reader()

    assert reader("GetTable", table_id=fork).table.seed == ""
    for method, request in [("GetState", {"reveal": True}), ("ExportGame", {})]:
        with refused("NOT_FINISHED"):
            reader(method, table_id=fork, **request)


def test_it_cannot_use_up_the_backends_streams(start_server):
    site = Site(start_server("--max-streams", "2"))
    reader, table = site.reader(), {"table_id": site.table("ann", "bob")}
    streams = [reader("WatchChanges"), reader("WatchTable", **table), reader("WatchTable", **table)]
    assert all(map(next, streams))

    for method, request in ("WatchChanges", {}), ("WatchTable", table):
        with refused("TOO_MANY_STREAMS"):
            next(reader(method, **request))
        streams.append(site(method, **request))
        assert next(streams[-1])


def test_the_command_makes_one_which_does_not_keep_its_application_alive(start_server):
    site = Site(start_server("--testing"))
    table_id = site.table("ann", "bob")
    token = site("MintSeatToken", table_id=table_id, user_id="ann").seat_token
    site("Resign", table_id=table_id, user_id="bob")
    db = "--db", site.node.db
    key = run_kozyr("keys", "add", site.application, "--read-only", *db).stdout.strip()
    reader = Site(site.node, key=key)

    assert (site("GetKey").read_only, reader("GetKey").read_only) == (False, True)
    assert reader("GetKey").application == site.application
    listed = {line[:8]: line for line in run_kozyr("keys", "list", *db).stdout.splitlines()}
    assert listed[reader("GetKey").key_id].endswith("active, read-only")
    assert listed[site.key_id].endswith("active")

    run_kozyr("keys", "revoke", site.key_id, *db)
    eventually(lambda: not succeeds(site.node, "GetKey", site.key))
    with refused("KEY_REQUIRED"):
        call(site.node, "Rematch", token)
