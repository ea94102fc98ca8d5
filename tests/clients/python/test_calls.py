import inspect
import json
import re
import secrets
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC
from functools import partial
from pathlib import Path

import grpc
import pytest
import trustme

from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1 import table_pb2
from kozyr_client import Access, AsyncClient, CallError, Client, UnavailableError
from kozyr_client._calls import FindKeywords
from kozyr_client.shootout import Entrant, Format, run_shootout
from tests.clients.python.games import durak_for_two, eventually, make_moves
from tests.support.server import Server, run_kozyr

# What a method fills in by itself, or takes under another name.
NOT_KEYWORDS = {
    "table_id",
    "user_id",
    "seen_seq",
    "settings",
    "duration",
    "default_entropy",
    "patches",
}


@pytest.mark.parametrize("kind", [Client, AsyncClient])
def test_every_call_of_the_service_has_a_method_that_takes_its_fields(kind):
    for method in pb.DESCRIPTOR.services_by_name["GameService"].methods:
        name = re.sub("(?<=.)(?=[A-Z])", "_", method.name).lower()
        takes = set(inspect.signature(getattr(kind(), name)).parameters)
        fields = set(method.input_type.fields_by_name)
        if "settings" in fields:
            fields |= set(table_pb2.TableSettings.DESCRIPTOR.fields_by_name)
            takes |= FindKeywords.__optional_keys__
        own = {"list_events": {"page_size", "page_token"}, "get_state": {"as_text"}, "play": fields}
        assert fields - takes - own.get(name, set()) - NOT_KEYWORDS - {"language"} == set(), name


def test_a_game_from_start_to_rematch(server, connect):
    client = connect(server.address)
    assert client.list_variants()["durak"].min_seats == 2
    host, players = durak_for_two(client, hints=True)
    assert client.get_table(host).options["first_dealer"] == 1
    assert client.get_hint(players[0]).move in client.get_state(players[0]).legal_moves

    end = make_moves(client, players)
    assert end.status == table_pb2.TABLE_STATUS_FINISHED
    assert {event.seq for event in client.list_events(host)} == set(range(1, end.seq + 1))
    assert client.get_score_sheet(host) == []
    assert json.loads(client.export_game(host))["variant"] == "durak"

    client.rematch(players[0])
    assert client.rematch(players[1], decline=True).state.players[1].declined
    again = [client.rematch(player) for player in players]
    assert client.get_state(again[1]).seat == 1
    assert client.get_state(again[1]).status == table_pb2.TABLE_STATUS_PLAYING


def test_a_search_gives_a_seat_back_unless_it_is_for_another_game(server, connect):
    client = connect(server.address)
    me = {"pool": secrets.token_hex(8), "player_key": secrets.token_hex(16)}
    first, again = (client.find_table("durak", **me) for _ in range(2))
    assert first.seat_token == again.seat_token
    assert client.find_table("durak", another_game=True, **me).table_id != first.table_id


def test_users_who_are_avoided_do_not_meet(guarded, connect):
    find = partial(connect(**guarded).find_table, "durak", pool=secrets.token_hex(8))
    assert find(user_id="al").table_id != find(user_id="bo", avoid_user_ids=["al"]).table_id
    with pytest.raises(TypeError, match="list of ids"):
        find(user_id="cy", avoid_user_ids="al")


def test_the_lobby_and_the_clock(server, connect):
    client = connect(server.address)
    host = client.create_table("durak", 5, move_time=600, max_timeouts=1, bot_delay=30)
    anna, boris, _ = [client.join_table(host.invite_code, name) for name in ("Anna", "Boris", "V")]
    assert client.change_seat(anna, 4).seat == 4
    client.leave_table(boris)
    assert [player.name for player in client.remove_player(host, 2).players] == ["Anna"]
    gleb = client.join_table(host.invite_code, "Gleb", seat=1)
    waited_for = client.start_table(host).waiting_for[0]
    late = [gleb, anna][waited_for]
    assert client.advance_clock(host, 601).players[waited_for].away
    assert not client.reclaim_seat(late).players[waited_for].away
    assert client.resign(late).players[waited_for].resigned
    assert client.abort_table(client.rematch(host)).status == table_pb2.TABLE_STATUS_ABORTED
    client.delete_table(host)
    with pytest.raises(CallError) as gone:
        client.delete_table(host)
    assert gone.value.reason == "TABLE_NOT_FOUND"


def test_talk_names_replay_and_a_fork(server, connect):
    client = connect(server.address)
    assert client.check_options("durak", 0, {"deck": 24}) == [2, 3, 4]
    host, (anna, boris) = durak_for_two(client, chat=True, manual_start=True)
    assert client.get_invite(host.invite_code).full
    assert client.rename_player(anna, "Anya").players[0].name == "Anya"
    start = client.start_table(host).seq
    assert client.check_move(anna, "ATTACK 7s").move.text == "attack 7S"
    assert client.send_message(boris, "Hello") == start + 1
    make_moves(client, [anna, boris])

    then = client.get_state(host, at_seq=start, reveal=True)
    assert "AS" in next(z.cards for z in then.zones if (z.name, z.seat) == ("hand", 1))
    said = client.send(pb.GetStateRequest(at_seq=start + 1), host).events
    assert [event.values["text"] for event in said] == ["Hello"]
    with pytest.raises(TypeError, match="unary"):
        client.send(pb.WatchTableRequest(), host)
    assert client.get_state(client.fork_table(anna, start)).fork.table_id == host.table_id


def test_house_rules_a_match_a_position_and_a_seat_handed_over(server, connect):
    client = connect(server.address)
    position = {"hands": ["6H AS", "7H"], "stock": "", "trump": "S", "attacker": 0}
    host = client.create_table(
        "durak",
        house_rules={"epaulettes": {}},
        match={"games": 3, "auto_advance": 1.5},
        rig={"position": position},
    )
    table = client.get_table(host)
    assert (list(table.house_rules), table.match.games) == (["epaulettes"], 3)
    assert table.match.auto_advance.ToMilliseconds() == 1500
    client.join_table(host.invite_code)
    client.add_bot(host)
    seen = client.get_state(client.hand_over_seat(host, 1, "Boris"))
    assert [card for zone in seen.zones if zone.name == "hand" for card in zone.cards] == ["7H"]


def test_copies_in_other_languages_close_together(server, connect):
    plain = connect(server.address)
    russian = plain.with_language("ru")
    _, (anna, _) = durak_for_two(plain)
    assert re.search("[а-я]", russian.get_state(anna).prompt)
    assert not plain.get_state(anna).prompt
    with pytest.raises(ValueError, match="such as 'ru'"):
        plain.with_language("русский")
    plain.close()
    with pytest.raises(CallError, match="closed"):
        russian.get_state(anna)


def test_a_long_history_comes_whole_by_pages_and_by_stream(server):
    with Client(server.address) as client:
        host = client.create_table("georgian-poker", 4)
        for _ in range(4):
            client.add_bot(host, "random")
        streamed = [event for update in client.watch_table(host, 0) for event in update.events]
        assert len(streamed) > 500  # the size of a page
        assert client.list_events(host) == streamed


def test_a_refusal_has_its_reason_and_values(server, connect):
    client = connect(server.address)
    _, (anna, boris) = durak_for_two(client)
    before = client.get_state(anna)
    with pytest.raises(CallError) as refused:
        client.make_move(anna, "attack AS")
    error = refused.value
    assert (error.code, error.reason) == (grpc.StatusCode.FAILED_PRECONDITION, "ILLEGAL_MOVE")
    assert (error.values["rule"], str(error)) == ("not_held", "You do not hold AS.")

    client.make_move(anna, "attack 7S", seen=before)
    client.make_move(boris, "defend AS on 7S")
    with pytest.raises(CallError) as late:
        client.make_move(anna, "pass", seen=before)
    assert late.value.reason == "STALE_MOVE"


def test_a_mangled_token_is_refused_plainly(server, connect):
    with pytest.raises(CallError, match="Copy it again"):
        connect(server.address).get_state(Access("table", "ключ"))


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """A server behind TLS and a key, with what a client needs to use it."""
    folder = tmp_path_factory.mktemp("guarded")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "s.pem")
    key = run_kozyr("keys", "add", "site", "--db", folder / "kozyr.db").stdout
    server = Server(folder, "--tls-cert", folder / "s.pem", "--tls-key", folder / "s.pem")
    yield {"address": server.address, "key": key, "tls": folder / "ca.pem"}
    server.kill()


def test_an_application_acts_for_its_users(guarded, connect):
    client = connect(**guarded)
    table_id = client.create_table("durak", 2).table_id
    for user in ("u1", "u2"):
        client.join_table(table_id=table_id, user_id=user)
    assert client.get_state(Access(table_id, user_id="u2")).seat == 1
    assert client.list_tables(user_id="u1").tables[0].table_id == table_id

    browser = Access(table_id, client.mint_seat_token(table_id, "u1"))
    assert client.get_state(browser).seat == 0
    client.revoke_seat_tokens(table_id, "u1")
    with pytest.raises(CallError) as revoked:
        next(client.watch_table(browser))
    assert revoked.value.reason == "TOKEN_REVOKED"


def test_an_application_finds_rates_and_erases_its_users(guarded, connect):
    client = connect(**guarded)
    cursor = client.list_changes("now").next_cursor
    winner, loser = f"winner {cursor}", f"loser {cursor}"
    kind = {"pool": cursor, "rated": True, "stake": {"amount": 5}, "metadata": {"a": cursor}}
    seats = [client.find_table("durak", user_id=user, **kind) for user in (winner, loser)]
    table_id = seats[0].table_id
    assert client.update_metadata(table_id, {"b": "2"}) == {"a": cursor, "b": "2"}
    assert [t.table_id for t in client.list_tables(metadata={"a": cursor}).tables] == [table_id]
    client.resign(seats[1])
    assert next(client.watch_changes(cursor, kinds=["finished"])).table.table_id == table_id

    eventually(lambda: loser in [r.user_id for r in client.list_ratings("durak").ratings])
    assert client.get_rating("durak", winner).rating.wins == 1
    assert client.erase_user(loser, replacement_id=f"gone {cursor}") == 1
    payouts = next(client.watch_changes(cursor, kinds=["settled"])).payouts
    assert {each.user_id: each.amount for each in payouts} == {winner: 5, f"gone {cursor}": -5}
    public = client.create_table("durak", public=True)
    assert client.list_open_tables("durak").tables[0].table_id == public.table_id


def test_looking_into_a_dispute(guarded, connect):
    client = connect(**guarded)
    table = client.create_table("durak", 3)
    by_key = Access(table.table_id)
    cheat, victim, third = (f"{name} {table.table_id}" for name in "abc")
    for user in victim, cheat, third:
        client.join_table(table_id=table.table_id, user_id=user)
    with pytest.raises(TypeError, match="a seat or a user_id"):
        client.remove_player(by_key)
    assert client.remove_player(by_key, user_id=cheat).players[1].bot
    assert client.hand_over_seat(by_key, replaced_user_id=cheat, user_id="d").state.seat == 1
    client.abort_table(by_key)

    made = client.get_table(table).create_time.ToDatetime(UTC).astimezone().replace(tzinfo=None)
    both = {"user_id": cheat, "other_user_id": victim}
    assert len(client.list_tables(start_time=made, **both).tables) == 1
    assert len(client.list_tables(end_time=made, **both).tables) == 0
    dealt = [e for e in client.list_events(by_key, reveal=True) if e.kind == "dealt"]
    assert [len(event.cards) for event in dealt] == [6, 6, 6]
    assert not client.get_key().read_only


def test_a_certificate_from_an_unknown_authority_is_refused(guarded, connect):
    with pytest.raises(UnavailableError, match=r"(?i)handshake|certificate"):
        connect(guarded["address"], tls=True, patience=0).list_variants()


def test_an_application_runs_a_shootout(guarded, tmp_path):
    format, entrants = Format(variant="durak", table_size=2), [Entrant("A"), Entrant("B", "")]
    with Client(**guarded) as client:
        for bracket in run_shootout(client, tmp_path / "cup.json", format, entrants):
            if (heat := bracket.rounds[0][0]).table_id and not heat.ranking:
                client.resign(Access(heat.table_id, heat.seat_tokens[0]))
    assert [place.entrant.name for place in bracket.places()] == ["B", "A"]


def test_closing_ends_a_watch_that_is_waiting(server, connect):
    client = connect(server.address)
    updates = client.watch_table(client.create_table("durak"))
    next(updates)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(next, updates)
        client.close()
        with pytest.raises(CallError, match="closed"):
            waiting.result()


def test_a_link_holds_a_seat_and_a_repr_does_not():
    access = Access("t1", "se+cret=")
    assert Access("t1", "abc").link("http://h:1/") == "http://h:1/#table=t1&token=abc"
    assert Access.from_link(access.link("http://h")) == access
    assert "cret" not in repr(access)


@pytest.mark.parametrize(
    ("page", "prints"),
    [
        (
            "building/python",
            r"Places: \[\d, \d\]\nILLEGAL_MOVE not_held You do.*By place.*Table 2 .*table_finished",
        ),
        ("playing/guide", r"1 Bot . 700\n2 Bot . 300\n3 Bot . 0\n3 Bot . 0\n5 Bot . 0\n"),
    ],
    ids=["python-client", "shootouts"],
)
def test_the_code_in_the_manual_runs(tmp_path, page, prints):
    manual = (Path(__file__).parents[3] / f"docs/{page}.md").read_text("utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert re.match(prints, done.stdout, re.DOTALL)
