from tests.backends.site import Site
from tests.support.party import call, eventually, refused, succeeds
from tests.support.server import run_kozyr


def test_a_new_secret_ends_every_token_and_keeps_keys_and_retries(start_server, location):
    site = Site(server := start_server("--heartbeat", "200ms", db=location))
    made = site("CreateTable", variant="durak", request_id="1")
    seat = site("JoinTable", table_id=made.table_id, user_id="ann").seat_token
    stream = call(server, "WatchTable", seat)
    next(stream)

    rotated = run_kozyr("db", "rotate-secret", "--db", location)

    assert "Every seat, host and watch token is revoked" in rotated.stdout
    eventually(lambda: not succeeds(server, "GetState", seat))
    with refused("INVALID_TOKEN"):
        list(stream)
    for token in made.host_token, made.watch_token:
        with refused("INVALID_TOKEN"):
            call(server, "GetState", token)
    again = site("CreateTable", variant="durak", request_id="1")
    assert (again.table_id, again.invite_code) == (made.table_id, made.invite_code)
    minted = site("MintSeatToken", table_id=made.table_id, user_id="ann").seat_token
    assert succeeds(server, "GetState", minted)
