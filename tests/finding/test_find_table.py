"""FindTable and ListOpenTables, over the wire."""

import time
from collections import Counter
from functools import partial

import pytest

from tests.finding.site import RATED
from tests.support.party import (
    ABORTED,
    PLAYING,
    WAITING,
    PlayStream,
    add_key,
    at_once,
    call,
    eventually,
    new_id,
    refused,
    succeeds,
)


@pytest.mark.parametrize(("seats", "named"), [(2, True), (3, False), (4, True)])
def test_callers_at_once_fill_whole_tables(site, seats, named):
    finds = [
        partial(site.find, f"user{n}" * named, seats=seats, request_id=new_id() * (n % 2))
        for n in range(24)
    ]
    found = at_once(*finds)
    assert set(Counter(each.table_id for each in found).values()) == {seats}
    assert len({(each.table_id, each.seat) for each in found}) == 24
    for each in found:
        state = site.call("GetState", each.seat_token).state
        assert (state.status, state.seat) == (PLAYING, each.seat)


def test_only_requests_of_one_kind_meet(site):
    kinds = [
        {},
        {"variant": "transfer-durak"},
        {"seats": 3},
        {"options": {"deck": 24}},
        {"house_rules": {"trump-swap": {}}},
        {"match": {"games": 3}},
        {"settings": {"hints": True}},
        {"settings": {"move_time": {"seconds": 600}}},
        {"pool": site.pool + "."},
    ]
    first = [site.find("anna", **kind).table_id for kind in kinds]
    assert len(set(first)) == len(kinds)
    # Defaults may be spelt out, and what is not of the kind may differ.
    kinds[0] = {"seats": 2, "options": {"deck": 36}, "settings": {"max_timeouts": 3}}
    extras = {"name": "Boris", "metadata": {"a": "b"}, "bots_after": {"seconds": 600}}
    assert [site.find("boris", **kind, **extras).table_id for kind in kinds] == first


def test_applications_and_anonymous_callers_never_mix(site):
    found = site.find("anna"), site.find("boris", key=site.new_application()), site.find()
    assert len({each.table_id for each in found}) == 3
    assert site.find().table_id == found[2].table_id


def test_a_user_who_asks_again_gets_his_seat_and_never_plays_himself(site):
    found = at_once(*(partial(site.find, "anna", request_id=new_id()) for _ in range(8)))
    assert len({(each.table_id, each.seat, each.seat_token) for each in found}) == 1
    assert site.users(found[0]) == ["anna"]

    assert site.find("boris").table_id == found[0].table_id
    assert site.find("anna").seat_token == found[0].seat_token
    assert site.find("anna", another_game=True).table_id != found[0].table_id


def test_twelve_users_who_each_tap_twice_get_six_games(site):
    found = at_once(*(partial(site.find, f"user{n // 2}", request_id=new_id()) for n in range(24)))
    assert len({each.seat_token for each in found}) == 12
    assert len(site.call("ListTables", site.key, status=PLAYING).tables) == 6


def test_a_user_whose_game_is_over_for_him_gets_a_new_one(site):
    first, *_ = (site.find(user, seats=3) for user in ("anna", "boris", "clara"))
    site.resign(first, "anna")
    assert site.find("anna", seats=3).table_id != first.table_id


@pytest.mark.parametrize("named", [True, False])
def test_a_search_between_two_games_of_a_match_gives_the_match_back(site, named):
    keys = [{"user_id": user} if named else {"player_key": new_id()} for user in "ab"]
    anna, _ = (site.find(**key, match={"games": 3}) for key in keys)
    site.call("Resign", anna.seat_token)
    assert site.find(**keys[0], match={"games": 3}).seat_token == anna.seat_token

    site.call("LeaveTable", site.call("Rematch", anna.seat_token).seat_token)
    assert len(site.find(**keys[0], match={"games": 3}).state.players) == 1


def test_a_private_key_makes_an_anonymous_caller_one_person(site):
    key = new_id()
    first, again = site.find(player_key=key), site.find(player_key=key)
    assert (again.seat_token, again.state.status) == (first.seat_token, WAITING)
    second = site.find(player_key=key, another_game=True)
    assert second.table_id != first.table_id
    assert site.find().table_id == first.table_id
    assert site.find(player_key=key).seat_token == first.seat_token
    site.call("Resign", first.seat_token)
    assert site.find(player_key=key).seat_token == second.seat_token


@pytest.mark.parametrize("named", [True, False])
def test_a_new_search_withdraws_an_offer_of_a_rematch(site, named):
    keys = {user: {"user_id": user} if named else {"player_key": new_id()} for user in "ab"}
    anna, boris = (site.find(**key) for key in keys.values())
    site.call("Resign", anna.seat_token)
    site.call("Rematch", anna.seat_token)
    assert site.find(**keys["a"], seats=3).state.status == WAITING

    state = site.call("Rematch", boris.seat_token).state
    assert (state.status, [player.declined for player in state.players]) == (WAITING, [True, False])


def test_users_whom_either_avoids_never_meet(site):
    anna = site.find("anna", avoid_user_ids=["boris"])
    boris = site.find("boris")
    clara = site.find("clara", avoid_user_ids=["anna"])
    assert anna.table_id != boris.table_id == clara.table_id
    assert "boris" not in str(site.on_store(lambda store: store.load(anna.table_id)))


@pytest.mark.parametrize("user_id", ["anna", ""])
def test_copies_of_a_request_take_one_seat(site, user_id):
    for _ in range(5):
        # The first copy to arrive fills this table, so that the others find none.
        site.pool = new_id()
        other = site.find(user_id and "boris")
        request = partial(site.find, user_id, request_id=new_id())
        found = [*at_once(*[request] * 6), request()]
        assert {(each.table_id, each.seat) for each in found} == {(other.table_id, 1)}
        assert len({each.seat_token for each in found}) == 1

    with refused("REQUEST_ID_REUSED"):
        request(name="Someone else")


def test_a_retry_takes_no_second_seat_once_the_first_is_gone(site):
    request = partial(site.find, "anna", request_id="first")
    found = request()
    site.call("LeaveTable", found.seat_token)
    with refused("TOKEN_REVOKED"):
        request()
    site.call("DeleteTable", site.key, table_id=found.table_id)
    with refused("TABLE_NOT_FOUND"):
        request()
    assert site.find("boris").state.status == WAITING


@pytest.mark.parametrize("others", [[], ["boris"]])
def test_a_request_that_found_him_seated_does_not_seat_him_once_he_has_left(site, others):
    for user in (*others, "anna"):
        found = site.find(user, seats=4)
    request = partial(site.find, "anna", seats=4, request_id="second")
    assert request().seat_token == request().seat_token == found.seat_token
    site.call("LeaveTable", found.seat_token)
    assert site.users(found) == site.users(found) == others  # as each node has it

    for _ in site.nodes:
        with refused("TOKEN_REVOKED"):
            request()
    assert not site.call("ListTables", site.key, user_id="anna").tables


def test_a_pool_outlives_its_nodes(site):
    request = partial(site.find, "anna", seats=3, request_id="first")
    found = request()
    for node in site.nodes:
        node.restart()
    assert request().seat_token == found.seat_token
    assert {site.find(user, seats=3).table_id for user in ("boris", "vera")} == {found.table_id}
    assert site.state(found).status == PLAYING


def test_leaving_cancels_or_loses_cleanly_to_a_start(site):
    found = site.find("anna")
    site.call("LeaveTable", found.seat_token)
    eventually(lambda: site.state(found).status == ABORTED)

    for _ in range(10):
        site.pool = new_id()
        anna = site.find("anna")
        left, boris = at_once(
            partial(site.call, "LeaveTable", anna.seat_token), partial(site.find, "boris")
        )
        if hasattr(left, "reason"):
            assert (left.reason, site.users(boris)) == ("ALREADY_STARTED", ["anna", "boris"])
        else:
            assert site.users(boris) == ["boris"]
            assert site.find("vera").table_id == boris.table_id


def test_bots_come_at_the_earliest_wish_of_those_still_seated(site):
    anna = site.find("anna", seats=4)
    assert not anna.state.HasField("start_time")
    boris = site.find("boris", seats=4, bots_after={"seconds": 600})
    assert boris.state.start_time.seconds == pytest.approx(time.time() + 600, abs=60)
    site.call("LeaveTable", boris.seat_token)
    assert not site.state(anna).HasField("start_time")

    site.find("vera", seats=4, bots_after={"nanos": 100_000_000})
    eventually(lambda: site.state(anna).status == PLAYING)
    assert [bool(player.bot) for player in site.state(anna).players] == [False, False, True, True]


def test_a_rated_caller_takes_the_nearest_table(site):
    for strong, weak in ("ace", "six"), ("king", "seven"):
        for _ in range(4):
            site.play(strong, weak)
    ace, six = (site.find(user, settings=RATED) for user in ("ace", "six"))
    assert ace.table_id != six.table_id
    assert site.find("seven", settings=RATED).table_id == six.table_id
    assert site.find("king", settings=RATED).table_id == ace.table_id


def test_with_time_those_who_have_gone_lose_their_seats_and_the_rest_are_regrouped(site):
    """These share one test because each takes ten seconds."""
    for _ in range(2):
        site.play("ace", "six")
    ace, six = (site.find(user, settings=RATED) for user in ("ace", "six"))
    assert ace.table_id != six.table_id
    moving = site.watch(six)
    make_public = partial(site.call, "CreateTable", variant="durak", seats=2)
    public = make_public(settings={"public": True, "manual_start": True})
    host = site.call("JoinTable", invite_code=public.invite_code)
    site.watch(host).cancel()
    hurry = "UPDATE seat_leases SET until = 0 WHERE table_id = $1"
    assert site.on_store(lambda store: store.transact_if((hurry, public.table_id)))

    def is_listed(table=public):
        return table.table_id in [each.table_id for each in site.call("ListOpenTables").tables]

    played = make_public(settings={"public": True})
    leaver, _ = (site.call("JoinTable", invite_code=played.invite_code) for _ in range(2))
    site.call("Resign", leaver.seat_token)
    rematch = site.call("Rematch", leaver.seat_token)
    site.call("LeaveTable", rematch.seat_token)
    assert is_listed(rematch)
    assert site.on_store(lambda store: store.transact_if((hurry, rematch.table_id)))

    back, watching, gone, unwatched = (
        site.find(user, seats=5) for user in ("back", "watching", "gone", "unwatched")
    )
    site.watch(back).cancel()
    streams = [site.watch(back), site.watch(watching)]
    site.watch(gone).cancel()
    anonymous = site.find()
    # As though his thirty seconds had passed.
    assert site.on_store(lambda store: store.transact_if((hurry, anonymous.table_id)))

    eventually(lambda: "gone" not in site.users(gone))
    eventually(lambda: not succeeds(site.nodes[0], "GetState", anonymous.seat_token))
    assert site.find().state.status == WAITING
    assert site.users(unwatched) == ["back", "watching", "unwatched"]

    with refused("TOKEN_REVOKED") as refusal:
        site.call("GetState", gone.seat_token)
    assert refusal.values["cause"] == "away"

    eventually(lambda: not is_listed() and not is_listed(rematch))
    site.call("JoinTable", invite_code=public.invite_code)
    assert site.call("GetState", public.watch_token).state.status == PLAYING

    moved = next(message for message in moving if message.token)
    assert (moved.state.table_id, moved.state.seat, moved.state.status) == (
        ace.table_id,
        1,
        PLAYING,
    )
    assert site.state(six).abort_reason == "regrouped"
    assert site.find("six", settings=RATED).seat_token == moved.token
    for table_id in "", six.table_id, ace.table_id:
        assert (
            site.call("GetState", six.seat_token, table_id=table_id).state.table_id == ace.table_id
        )
    with PlayStream(site.nodes[0], six.seat_token) as stream:
        _, answer = stream.ask({"id": 0, "watch": {}}, {"id": 1, "move": {"move": "take"}})
        stream.until(lambda: stream.updates)
    assert stream.updates[0].token == moved.token
    assert answer.error.reason in ("NOT_YOUR_TURN", "ILLEGAL_MOVE")
    assert site.call("Resign", six.seat_token).state.result.losers == [1]
    for stream in (*streams, moving):
        stream.cancel()


def test_a_stranger_who_joins_a_found_table_by_its_code_must_watch_too(site):
    found = [site.find(user_id, seats=4) for user_id in ("", "anna")]
    made = site.call("CreateTable", variant="durak", seats=4)
    askers = found[0].seat_token, site.key
    codes = [
        site.call("GetTable", asker, table_id=each.table_id).table.invite_code
        for asker, each in zip(askers, found, strict=True)
    ]
    *ghosts, guest = (
        site.call("JoinTable", invite_code=code) for code in (*codes, made.invite_code)
    )
    site.call("JoinTable", site.key, invite_code=codes[1], user_id="boris")

    def hurry(joined):
        """As though thirty seconds had passed for the table's second player."""
        update = "UPDATE seat_leases SET until = 0 WHERE table_id = $1 AND player_id > 1"
        return site.on_store(lambda store: store.transact_if((update, joined.table_id)))

    assert [hurry(each) for each in (*ghosts, guest)] == [True, True, False]
    for ghost in ghosts:
        eventually(lambda: not succeeds(site.nodes[0], "GetState", ghost.seat_token))  # noqa: B023
    assert site.users(found[1]) == ["anna", "boris"]


@pytest.mark.parametrize(
    ("named", "fields", "reason", "says"),
    [
        (True, {"user_id": ""}, "INVALID_REQUEST", "user_id"),
        (False, {"user_id": "anna"}, "NOT_ALLOWED", "user_id"),
        (False, {"request_id": "short"}, "INVALID_REQUEST", "request_id"),
        (False, {"settings": {"rated": True}}, "INVALID_REQUEST", "rated"),
        (True, {"settings": {"manual_start": True}}, "INVALID_REQUEST", "manual_start"),
        (True, {"variant": "chess"}, "UNKNOWN_VARIANT", "chess"),
        (True, {"options": {"deck": 35}}, "INVALID_OPTION", "deck"),
        (True, {"player_key": "k" * 16}, "INVALID_REQUEST", "player_key"),
        (False, {"player_key": "short"}, "INVALID_REQUEST", "player_key"),
        (False, {"avoid_user_ids": ["boris"]}, "NOT_ALLOWED", "user_id"),
        (True, {"avoid_user_ids": ["boris"] * 1001}, "TOO_LARGE", "avoid_user_ids"),
        (True, {"pool": "p" * 129}, "TOO_LARGE", "pool"),
        (True, {"bots_after": {"seconds": -1}}, "INVALID_REQUEST", "bots_after"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(site, named, fields, reason, says):
    request = {"variant": "durak", "user_id": "anna" * named, **fields}
    with refused(reason) as refusal:
        site.call("FindTable", site.key if named else None, **request)
    assert says in refusal.says


def test_anonymous_callers_need_a_server_that_takes_their_tables(start_server):
    closed = start_server()
    add_key(closed, "app")
    with refused("KEY_REQUIRED"):
        call(closed, "FindTable", variant="durak")


def test_open_tables_are_the_public_ones_with_a_free_seat_in_the_callers_scope(site):
    def listed(token, **request):
        tables, page_token = [], ""
        while True:
            page = site.call("ListOpenTables", token, page_size=2, page_token=page_token, **request)
            tables += page.tables
            if not (page_token := page.next_page_token):
                return {table.table_id: table for table in tables}

    public = {"public": True, "move_time": {"seconds": 600}}
    made = [site.seat("anna", seats=3, settings=public).table_id for _ in range(3)]
    poker = site.seat(variant="raspisnoy", seats=3, settings=public).table_id
    pooled = site.find("anna", name="Аня", settings=public).table_id
    site.seat("anna", seats=2, settings={})
    site.seat("anna", "boris", settings=public)
    site.seat("anna", "boris", settings={**public, "manual_start": True})
    anonymous = site.call("CreateTable", variant="durak", settings=public).table_id

    own = listed(site.key)
    assert set(own) == {*made, poker, pooled}
    times = [table.create_time.ToMilliseconds() for table in own.values()]
    assert times == sorted(times, reverse=True)
    assert list(listed(site.key, variant="raspisnoy")) == [poker]
    assert [(p.name, p.user_id) for p in own[pooled].players] == [("Аня", "anna")]
    assert (own[pooled].options["deck"], own[pooled].settings.move_time.seconds) == (36, 600)
    assert not listed(site.new_application())

    strangers = listed(None)
    assert anonymous in strangers
    assert not set(strangers) & set(own)
    for _ in range(2):
        site.call("JoinTable", invite_code=strangers[anonymous].invite_code)
    assert anonymous not in listed(None)
    with refused("INVALID_REQUEST"):
        site.call("ListOpenTables", page_token="nonsense")
