"""What every client library does, tested in each: both of Python's, TypeScript, Go and Java."""

import json
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import islice, product
from types import SimpleNamespace

import grpc
import pytest
import trustme

from kozyr.v1 import game_service_pb2 as pb
from kozyr_client import Access, CallError, Client
from tests.clients.drivers import LIBRARIES, RefusedError, start_driver
from tests.clients.python.games import (
    RIG,
    attacks,
    durak_for_two,
    eventually,
    make_moves,
    rate_far_apart,
)
from tests.clients.toolchains import BUILDS
from tests.faults.cable import Cable
from tests.support.server import Server, run_kozyr

pytestmark = BUILDS

each_move = pytest.mark.parametrize("move", ["MakeMove", "Play.move"])
WATCHES = ["WatchTable", "Play.watch"]
each_watch = pytest.mark.parametrize("watch", WATCHES)


class Network:
    """The way to both of a server's ports, which a test can break."""

    def __init__(self, server, stack, kind):
        self.cables = [stack.enter_context(kind(p)) for p in (server.port, server.http_port)]
        self.address = f"127.0.0.1:{self.cables[0].port}"
        self.http_url = f"http://127.0.0.1:{self.cables[1].port}"

    def cut(self):
        for cable in self.cables:
            cable.cut()

    @contextmanager
    def fault(self, fault):
        with fault(self.cables[0]), fault(self.cables[1]):
            yield


class TappedCable(Cable):
    """Keeps all that the server says, and lets no WebSocket compress it."""

    heard = b""

    def answers(self, server):
        for piece in super().answers(server):
            self.heard += piece
            yield piece

    def _pass(self, pieces, to):
        super()._pass((piece.replace(b"-deflate", b"-nothing") for piece in pieces), to)


class FailingCable(Cable):
    """Once it is down it hangs up on everyone, but keeps its port from other servers."""

    is_down = False

    def _relay(self, client):
        if self.is_down:
            client.close()
        else:
            super()._relay(client)


class Library:
    """One library, calling through the network."""

    def __init__(self, driver, network):
        self.driver = driver
        self.network = network

    def start(self, do, who, **request):
        if isinstance(who, str):
            return self.driver.order(self.network, do, who, **request)
        token = getattr(who, "seat_token", "") or who.host_token
        return self.driver.order(self.network, do, token, table_id=who.table_id, **request)

    def refusal(self, do, who, **request):
        with pytest.raises(RefusedError) as refused:
            list(self.start(do, who, **request))
        return refused.value

    def connect(self):
        """Makes its connections now, so that a fault meets the call and not the handshake."""
        for do in "MakeMove", "Play.move":
            assert self.refusal(do, "forged").reason == "INVALID_TOKEN"

    def with_answer_lost(self, has_acted, do, who, then=lambda: None, **request):
        self.connect()
        with self.network.fault(Cable.answers_lost):
            order = self.start(do, who, **request)
            eventually(has_acted)
            assert order.reports.empty()
            then()
        return order.result()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    key = run_kozyr("keys", "add", "site", "--db", folder / "kozyr.db").stdout.strip()
    server = Server(folder, "--testing", "--heartbeat", "2s")
    server.key = key
    yield server
    server.kill()


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    """The file of an authority, with a certificate for this machine beside it."""
    authority, file = trustme.CA(), tmp_path_factory.mktemp("tls") / "authority.pem"
    authority.cert_pem.write_to_path(file)
    certificate = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    certificate.write_to_path(file.with_stem("server"))
    return file


@pytest.fixture(scope="module")
def strict(authority):
    """A server with TLS and a rate limit."""
    tls = ["--tls-cert", authority.with_stem("server"), "--tls-key", authority.with_stem("server")]
    server = Server(authority.parent, "--testing", "--calls-per-second", "10", *tls)
    server.http_url = server.http_url.replace("http", "https")
    yield server
    server.kill()


@pytest.fixture(scope="module")
def new_network(site):
    """Each outlasts the libraries, which would otherwise go on calling its ports."""
    with ExitStack() as stack:
        yield lambda kind=Cable: Network(site, stack, kind)


@pytest.fixture(scope="module")
def libraries(new_network, authority, tmp_path_factory):
    with ExitStack() as stack:

        @cache
        def library(name):
            driver = start_driver(name, tmp_path_factory.mktemp(name), authority)
            return Library(stack.enter_context(driver), new_network())

        yield library


@pytest.fixture(
    params=[
        pytest.param(name, marks=() if name.startswith("python") else pytest.mark.toolchain)
        for name in LIBRARIES
    ]
)
def library(request, libraries):
    return libraries(request.param)


@pytest.fixture
def direct(site):
    with Client(site.address, key=site.key) as client:
        yield client


def events_until(updates, seq):
    events = []
    while not events or events[-1].seq < seq:
        events += next(updates).events
    return events


def test_it_has_every_call(library, site, direct):
    for method in pb.DESCRIPTOR.services_by_name["GameService"].methods:
        if not method.server_streaming:
            try:
                direct.send(getattr(pb, method.input_type.name)())
            except CallError as error:
                assert library.refusal(method.name, site.key).message.endswith(error.message)
            else:
                library.start(method.name, site.key).result()


@each_move
def test_a_refusal_has_its_code_reason_values_and_message(library, direct, move):
    _, (anna, _) = durak_for_two(direct)
    error = library.refusal(move, anna, move="attack AS")
    assert (error.code, error.reason) == (
        grpc.StatusCode.FAILED_PRECONDITION.value[0],
        "ILLEGAL_MOVE",
    )
    assert (error.values["rule"], error.message) == ("not_held", "You do not hold AS.")


@each_move
def test_a_language_reaches_moves_and_refusals(library, direct, move):
    host, (anna, boris) = durak_for_two(direct)
    error = library.refusal(move, anna, language="ru", move="attack AS")
    assert error.message == "You do not hold AS."
    assert set(error.localized_message) & set("аеиоуы")
    library.start(move, anna, language="ru", move="7 пик").result()
    library.start(move, boris, language="ru", move="беру").result()
    assert [event.kind for event in direct.list_events(host)].count("took") == 1


@each_watch
def test_a_language_reaches_a_watch(library, direct, watch):
    _, (anna, _) = durak_for_two(direct)
    assert set(next(library.start(watch, anna, language="ru")).state.prompt) & set("аеиоуы")


@each_move
def test_a_stale_move_is_refused_and_not_played(library, direct, move):
    host, (anna, boris) = durak_for_two(direct)
    seen = direct.get_state(anna).seq
    library.start(move, anna, move="attack 7S", seen_seq=seen).result()
    now = direct.make_move(boris, "defend AS on 7S").state.seq
    assert library.refusal(move, anna, move="pass", seen_seq=seen).reason == "STALE_MOVE"
    assert direct.get_state(host).seq == now


@each_move
def test_a_move_names_the_state_that_listed_it(library, direct, move):
    _, (anna, boris) = durak_for_two(direct)
    direct.make_move(anna, "attack 7S")
    library.start("GetState", boris).result()
    direct.make_move(boris, "defend AS on 7S")
    assert library.refusal(move, boris, move="take").reason == "STALE_MOVE"
    # Neither an unlisted move nor one with the caller's own id is tied to that state.
    for request in {"move": "pass"}, {"move": "take", "request_id": "own"}:
        assert library.refusal(move, boris, **request).reason == "NOT_YOUR_TURN"


@each_watch
def test_a_watch_renews_the_state_that_a_move_names(library, direct, watch):
    _, (anna, boris) = durak_for_two(direct)
    library.start("GetState", anna).result()
    direct.make_move(anna, "attack 7S")
    direct.make_move(boris, "take")
    direct.make_move(anna, "pass")
    next(library.start(watch, anna))
    assert library.start("MakeMove", anna, move="attack 8S").result().events[0].cards == ["8S"]


def test_entropy_is_added_unless_it_would_change_a_rig(library, site, direct):
    def entropy_of(players):
        make_moves(direct, players)
        return json.loads(direct.export_game(players[0]))["proof"].get("entropy", [])

    def find(**more):
        request = {"variant": "durak", "seats": 2, "options": {"deck": 24}, **more}
        return [library.start("FindTable", site.key, user_id=u, **request).result() for u in "ab"]

    def join(**more):
        code = direct.create_table("durak", 2, {"deck": 24}, **more).invite_code
        # With the caller's own id, each repeat has other entropy and is still the same request.
        seats = [{"invite_code": code, "request_id": f"{code} {seat}" * 2} for seat in (0, 1, 1)]
        *players, again = [library.start("JoinTable", "", **seat).result() for seat in seats]
        assert again.seat_token == players[1].seat_token
        return players

    rigged = find(rig={"seed": "fixed"})
    assert not any(entropy_of(rigged) + entropy_of(join(rig={"seed": "fixed"})))
    for players in find(), join(), [library.start("Rematch", each).result() for each in rigged]:
        first, second = entropy_of(players)
        assert first != second and min(len(first), len(second)) >= 26


@each_move
def test_a_move_whose_answer_is_lost_acts_once(library, direct, move):
    host, (anna, _) = durak_for_two(direct)
    answer = library.with_answer_lost(lambda: attacks(direct, host), move, anna, move="attack 7S")
    assert getattr(answer, "state", answer).seq == direct.get_state(host).seq
    assert attacks(direct, host) == [["7S"]]


def test_a_join_a_leave_and_a_delete_whose_answers_are_lost_succeed(library, direct):
    host = direct.create_table("durak", 3)

    def seated():
        return [player.name for player in direct.get_state(host).players]

    def gone():
        return host.table_id not in [table.table_id for table in direct.list_tables().tables]

    join = {"invite_code": host.invite_code, "name": "Anna"}
    anna = library.with_answer_lost(seated, "JoinTable", "", **join)
    assert (direct.get_state(anna).seat, seated()) == (0, ["Anna"])
    library.with_answer_lost(lambda: not seated(), "LeaveTable", anna)
    library.with_answer_lost(gone, "DeleteTable", host)
    assert library.refusal("DeleteTable", host).reason == "TABLE_NOT_FOUND"


@each_watch
def test_a_watch_that_is_cut_again_and_again_has_no_gap_or_repeat(library, direct, watch):
    _, players = durak_for_two(direct)
    updates = library.start(watch, players[0])
    start, events = next(updates).state.seq, []
    for _ in range(4):
        library.network.cut()
        events += events_until(updates, make_moves(direct, players, most=2).seq)
    direct.resign(players[0])
    *before, last = updates
    assert last.state.HasField("result")
    events += [event for update in (*before, last) for event in update.events]
    assert events == direct.list_events(players[0], after_seq=start)


def test_a_feed_that_is_cut_again_and_again_has_no_gap_or_repeat(library, site, direct):
    cursor = direct.list_changes("now").next_cursor
    changes = library.start("WatchChanges", site.key, cursor=cursor, kinds=["created"])
    for _ in range(4):
        made = [durak_for_two(direct)[0].table_id for _ in range(2)]
        assert [change.table.table_id for change in islice(changes, 2)] == made
        library.network.cut()


def test_a_move_the_watches_and_the_feed_outlive_a_restart(library, site, direct):
    cursor = direct.list_changes("now").next_cursor
    host, (anna, boris) = durak_for_two(direct)
    changes = library.start("WatchChanges", site.key, cursor=cursor, kinds=["created", "aborted"])
    watches = [library.start(watch, boris, after_seq=0) for watch in WATCHES]
    seen = [list(next(updates).events) for updates in watches]
    assert next(changes).kind == "created"

    def acted():
        return attacks(direct, host)

    library.with_answer_lost(acted, "Play.move", anna, then=site.restart, move="attack 7S")
    assert acted() == [["7S"]]
    direct.abort_table(host)
    assert next(changes).kind == "aborted"
    for events, updates in zip(seen, watches, strict=True):
        events += [event for update in updates for event in update.events]
        assert events == direct.list_events(boris)


@each_watch
def test_a_watch_ends_with_the_reason_if_its_table_is_deleted(library, direct, watch):
    host, (anna, _) = durak_for_two(direct)
    updates = library.start(watch, anna)
    next(updates)
    direct.delete_table(host)
    with pytest.raises(RefusedError) as ended:
        list(updates)
    assert ended.value.reason == "TABLE_NOT_FOUND"


@each_watch
def test_a_watch_lasts_until_a_match_names_its_next_table(library, direct, watch):
    host = direct.create_table("durak", 2, match={"games": 2, "auto_advance": 0.2})
    updates = library.start(watch, host)
    next(updates)
    for _ in range(2):
        direct.add_bot(host, "random")
    *_, last = updates
    assert last.state.rematch_table_id


@each_watch
@pytest.mark.parametrize("by_key", [False, True])
def test_a_watch_that_follows_resumes_at_the_next_table(library, site, direct, watch, by_key):
    host = direct.create_table("durak", 2, chat=True)
    anna, boris = (direct.join_table(table_id=host.table_id, user_id=user) for user in "ab")
    as_user = {"table_id": host.table_id, "user_id": "a"} if by_key else {}
    updates = library.start(watch, site.key if by_key else anna, follow=True, **as_user)
    next(updates)
    direct.resign(boris)
    assert next(update for update in updates if update.events).state.HasField("result")

    boris = direct.rematch(boris)
    moved = next(update for update in updates if update.token)
    anna = Access.after(anna, moved)
    assert (anna.table_id, direct.get_state(anna).seat) == (boris.table_id, 0)
    library.network.cut()
    direct.rematch(anna)
    events = [*moved.events, *events_until(updates, direct.send_message(boris, "again"))]
    assert events == direct.list_events(anna)
    direct.delete_table(Access(anna.table_id))


@each_watch
@pytest.mark.parametrize(
    ("variant", "options"),
    [("durak", {"deck": 24}), ("raspisnoy", {"schedule": [[{"cards": 2}, {"cards": 3}]]})],
)
def test_patches_are_asked_for_and_whole_states_given(
    library, new_network, direct, watch, variant, options
):
    def comparable(state):
        if state.HasField("clock"):
            state.clock.ClearField("server_time")
        return state

    host = direct.create_table(variant, 3, options, move_time=600, rig={"seed": "patches"})
    players = [direct.join_table(host.invite_code) for _ in range(3)]
    network = new_network(TappedCable)
    # It follows, so that the player is still connected when the last states are compared.
    updates = Library(library.driver, network).start(watch, players[0], language="ru", follow=True)
    state, count = next(updates).state, 0
    while not state.HasField("result"):
        seq = make_moves(direct, players, most=1).seq
        state = next(update.state for update in updates if update.state.seq == seq)
        assert comparable(state) == comparable(direct.with_language("ru").get_state(players[0]))
        count += 1
    whole_states = sum(cable.heard.count(host.table_id.encode()) for cable in network.cables)
    assert 0 < whole_states < count / 2
    direct.delete_table(host)


@pytest.mark.parametrize(
    ("watch", "move"), [("WatchTable", "MakeMove"), ("Play.watch", "Play.move")]
)
def test_it_moves_on_to_the_next_address_when_one_fails(library, new_network, direct, watch, move):
    def fail(node):
        for cable in node.cables:
            cable.is_down = True
        node.cut()

    host, (anna, _) = durak_for_two(direct)
    nodes = [new_network(FailingCable) for _ in range(3)]
    several = SimpleNamespace(
        address=",".join(node.address for node in nodes),
        http_url=", ".join(node.http_url for node in nodes),
    )
    library = Library(library.driver, several)
    fail(nodes[0])
    updates = library.start(watch, anna)
    seq = next(updates).state.seq
    fail(nodes[1])
    library.start(move, anna, move="attack 7S").result()
    assert [event.kind for event in events_until(updates, seq + 1)] == ["attacked"]
    direct.delete_table(host)


def test_a_stake_is_searched_for_and_paid(library, site, direct):
    cursor, stake = direct.list_changes("now").next_cursor, {"amount": 10**12}
    search = {"variant": "durak", "seats": 2, "stake": stake}
    _, loser = (library.start("FindTable", site.key, user_id=u, **search).result() for u in "wl")
    library.start("Resign", loser).result()
    settled = next(library.start("WatchChanges", site.key, cursor=cursor, kinds=["settled"]))
    assert {each.user_id: each.amount for each in settled.payouts} == {"w": 10**12, "l": -(10**12)}


def test_a_rate_limit_is_waited_out_over_tls(library, strict, authority):
    with Client(strict.address, tls=authority) as direct:
        host = direct.create_table("durak")
    with (
        Client(strict.address, tls=authority, patience=0) as hasty,
        pytest.raises(CallError) as limited,
    ):
        for _ in range(5000):
            hasty.get_state(host)
    assert limited.value.reason == "RATE_LIMITED"
    orders = [
        library.driver.order(strict, do, host.host_token, table_id=host.table_id)
        for do in ["GetState", *WATCHES] * 3
    ]
    assert [next(order).state.table_id for order in orders] == [host.table_id] * 9


@pytest.mark.toolchain
def test_every_library_goes_with_a_player_who_is_regrouped(libraries, direct):
    """They wait side by side, since a regrouping takes ten seconds."""
    rate_far_apart(direct, "ace", "six")
    searches = []
    for library, watch in product(map(libraries, LIBRARIES), WATCHES):
        kind = {"pool": library.driver.library + watch, "rated": True, "rig": RIG}
        ace, six = (
            direct.find_table("durak", 2, {"first_dealer": 1}, user_id=user, **kind)
            for user in ("ace", "six")
        )
        assert ace.table_id != six.table_id
        searches.append((library, ace, six, library.start(watch, six)))
    for library, ace, six, updates in searches:
        moved = next(update for update in updates if update.token)
        assert moved.state.table_id == ace.table_id
        library.network.cut()
        seq = direct.make_move(ace, "attack 7S").state.seq
        assert [event.kind for event in events_until(updates, seq)] == ["attacked"]
        library.start("MakeMove", six, move="defend AS on 7S").result()  # with his old token
        direct.delete_table(Access(ace.table_id))


@pytest.mark.toolchain
def test_every_library_replaces_a_connection_that_has_gone_silent(libraries, direct):
    """They wait side by side, since gRPC takes twenty seconds to notice."""
    everyone = [libraries(name) for name in LIBRARIES]
    host, (anna, _) = durak_for_two(direct)
    watches = [library.start(watch, host) for library in everyone for watch in WATCHES]
    for updates in watches:
        next(updates)
    with ExitStack() as stack:
        for library in everyone:
            stack.enter_context(library.network.fault(Cable.silent))
        seq = direct.make_move(anna, "attack 7S").state.seq
    calls = [library.start("GetState", host) for library in everyone]
    for updates in watches:
        assert [event.kind for event in events_until(updates, seq)] == ["attacked"]
    assert [call.result().state.seq for call in calls] == [seq] * len(everyone)
