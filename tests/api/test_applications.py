from functools import partial

import pytest

from tests.support.party import (
    ABORTED,
    PLAYING,
    WAITING,
    Party,
    add_key,
    call,
    eventually,
    hand,
    refused,
    succeeds,
)
from tests.support.server import Server, run_kozyr


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("applications"), "--heartbeat", "200ms")
    yield server
    server.kill()


@pytest.fixture
def site(shared, request):
    """Calls with the key of an application that has no tables yet."""
    key = add_key(shared, request.node.name[:60])
    return lambda method, **fields: call(shared, method, key, **fields)


def table_of(application, *users, seats=2):
    made = application("CreateTable", variant="durak", seats=seats, options={"first_attacker": 0})
    for user in users:
        application("JoinTable", table_id=made.table_id, user_id=user, name=user.title())
    return made


def test_a_backend_seats_reads_and_moves_for_its_users(shared, site):
    made = table_of(site, "tg:1", "tg:2")
    table = partial(site, table_id=made.table_id)

    state = table("GetState", user_id="tg:1").state
    assert [len(hand(state, seat).cards) for seat in (0, 1)] == [6, 0]
    assert [player.user_id for player in state.players] == ["tg:1", "tg:2"]
    move = partial(table, "MakeMove", move=state.legal_moves[0].text, request_id="1")
    assert move(user_id="tg:1") == move(user_id="tg:1")
    assert not hand(table("GetState").state, 0).cards
    assert "tg:1" not in str(call(shared, "GetState", made.watch_token).state.players[0].user_id)
    with refused("USER_NOT_SEATED"):
        table("MakeMove", move="take", user_id="tg:3")
    with refused("INVALID_REQUEST"):
        table("MakeMove", move="take")
    with refused("ALREADY_SEATED"):
        table("JoinTable", user_id="tg:1")


def test_minting_and_revoking_a_browsers_token(shared, site):
    table = partial(site, table_id=table_of(site, "a", "b").table_id)
    old = table("MintSeatToken", user_id="b").seat_token
    stream = call(shared, "WatchTable", old)
    assert next(stream).state.seat == 1

    table("RevokeSeatTokens", user_id="b")

    with refused("TOKEN_REVOKED"):
        list(stream)
    with refused("TOKEN_REVOKED"):
        call(shared, "GetState", old)
    assert call(shared, "GetState", table("MintSeatToken", user_id="b").seat_token).state.seat == 1


def test_listing_by_user_and_status_in_pages(site):
    playing = [table_of(site, "a", "b").table_id for _ in range(5)]
    waiting, left, aborted = (table_of(site, user).table_id for user in "aab")
    site("LeaveTable", table_id=left, user_id="a")
    site("AbortTable", table_id=aborted)

    def listed(**filters):
        found, token = [], ""
        while True:
            page = site("ListTables", page_size=2, page_token=token, **filters)
            found += page.tables
            if not (token := page.next_page_token):
                times = [table.create_time.ToMilliseconds() for table in found]
                assert times == sorted(times, reverse=True)
                return sorted(table.table_id for table in found)

    assert listed() == sorted([*playing, waiting, left, aborted])
    assert listed(user_id="a") == sorted([*playing, waiting])
    assert listed(status=WAITING) == sorted([waiting, left])
    assert listed(user_id="b", status=PLAYING) == sorted(playing)
    assert listed(user_id="b", status=ABORTED) == [aborted]
    assert listed(user_id="' OR ''='") == []


def test_one_application_never_sees_anothers_tables(shared, site):
    made = table_of(site, "a")
    rival = partial(call, shared, "ListTables", key := add_key(shared, "rival"))

    assert rival().tables == rival(user_id="a").tables == []
    with refused("INVITE_NOT_FOUND"):
        call(shared, "JoinTable", key, invite_code=made.invite_code, user_id="a")
    with refused("TABLE_NOT_FOUND"):
        call(shared, "JoinTable", key, table_id=made.table_id, user_id="x")
    ours = site("CreateTable", variant="durak", request_id="1")
    assert call(shared, "CreateTable", key, variant="durak", request_id="1") != ours


@pytest.mark.slow
def test_a_revoked_key_dies_with_its_streams_and_another_takes_over(shared):
    old, new = add_key(shared, "rotating"), add_key(shared, "rotating")
    table_id = call(shared, "CreateTable", old, variant="durak").table_id
    stream = call(shared, "WatchTable", old, table_id=table_id)
    next(stream)
    old_id = old.split("_")[1]

    assert run_kozyr("keys", "revoke", old_id, "--db", shared.db).returncode == 0

    with refused("TOKEN_REVOKED"):
        list(stream)
    with refused("TOKEN_REVOKED"):
        call(shared, "ListTables", old)
    assert call(shared, "GetState", new, table_id=table_id).state.status == WAITING
    listing = run_kozyr("keys", "list", "--db", shared.db).stdout
    assert ["revoked" in line for line in listing.splitlines() if "rotating" in line] == [
        True,
        False,
    ]
    assert new not in listing
    assert "no key" in run_kozyr("keys", "revoke", "nobody", "--db", shared.db).stderr


def test_anonymous_tables_need_open_once_a_key_has_existed(start_server):
    server = start_server()
    earlier = Party(server, join=1)
    theirs = call(server, "CreateTable", add_key(server, "site"), variant="durak")
    run_kozyr("keys", "revoke", "site", "--db", server.db)

    with refused("KEY_REQUIRED"):
        Party(server)
    assert earlier.join().state.status == PLAYING
    for host in earlier.host, theirs.host_token:
        call(server, "AbortTable", host)
        with refused("KEY_REQUIRED"):
            call(server, "Rematch", host)
    server.restart("--open")
    assert Party(server).state().status == PLAYING


def test_anonymous_tables_need_open_beyond_loopback(start_server):
    server = start_server("--host", "0.0.0.0")
    with refused("KEY_REQUIRED"):
        Party(server)
    server.restart("--host", "0.0.0.0", "--open")
    assert eventually(lambda: succeeds(server, "CreateTable", variant="durak"))
