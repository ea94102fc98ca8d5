from functools import partial
from itertools import islice
from pathlib import Path

import grpc
import pytest

from kozyr.v1 import game_service_pb2 as pb
from tests.support.party import FINISHED, Party, at_once, bearer, call, new_id, reasons, refused


@pytest.mark.parametrize(("variant", "seats"), [("durak", 3), ("georgian-poker", 4)])
def test_acknowledged_moves_tokens_and_request_ids_survive_kill_9(start_server, variant, seats):
    server = start_server("--testing")
    options = {"schedule": [[{"cards": 2}, {"cards": 9}]]} if "poker" in variant else {}
    party = Party(server, variant, seats, options=options)
    made = []
    for seat, text in islice(party.turns(), 20):
        send = partial(party.move, seat, text, request_id=new_id())
        made.append((send, send()))
    before = [(party.state(seat), party.events(seat)) for seat in range(seats)]

    server.restart()

    assert [(party.state(seat), party.events(seat)) for seat in range(seats)] == before
    assert [send() for send, _ in made] == [answer for _, answer in made]
    assert party.state().seq == seats + 20
    assert party.play_out().status == FINISHED


def test_a_move_in_flight_at_kill_9_acts_once_when_retried(start_server):
    server = start_server("--testing")
    party = Party.rigged(server)
    request = pb.MakeMoveRequest(table_id=party.id, move="attack 7S", request_id="first")
    flying = server.stub.MakeMove.future(request, metadata=bearer(party.tokens[0]))
    server.restart()
    flying.cancel()

    assert party.move(0, "attack 7S", request_id="first").state.seq == 3
    assert party.state().seq == 3


def test_a_caller_who_hangs_up_loses_no_update_for_the_others(server):
    party = Party(server)
    stream = party.watch(after_seq=0)
    for number, (seat, text) in enumerate(party.turns()):
        request = pb.MakeMoveRequest(table_id=party.id, move=text, request_id=str(number))
        try:
            patience = 0.0004 * (1 + number % 10)
            server.stub.MakeMove(request, metadata=bearer(party.tokens[seat]), timeout=patience)
        except grpc.RpcError:
            party.move(seat, text, request_id=str(number))

    assert [event for message in stream for event in message.events] == party.events()


def test_twins_sent_at_once_act_once(server):
    party = Party.rigged(server)
    answers = at_once(*[lambda: party.move(0, "attack 7S", request_id="twin")] * 8)

    assert all(answer == answers[0] for answer in answers)
    assert party.state().seq == 3


def test_an_id_is_refused_with_other_content_and_is_each_seats_own(server):
    party = Party.rigged(server)
    party.move(0, "attack 7S", request_id="1")

    with refused("REQUEST_ID_REUSED"):
        party.move(0, "attack 7C", request_id="1")
    assert party.move(1, "take", request_id="1").state.seq == 4


def test_a_refused_move_does_not_use_up_its_id(server):
    party = Party.rigged(server)
    with refused("ILLEGAL_MOVE"):
        party.move(0, "attack AS", request_id="1")
    assert party.move(0, "attack 7S", request_id="1").state.seq == 3


def test_create_and_join_repeat_their_tokens_and_store_no_id(start_server):
    server, create_id, join_id = start_server(), new_id(), new_id()
    create = partial(call, server, "CreateTable", variant="durak", request_id=create_id)
    made, twin = at_once(create, create)
    join = partial(call, server, "JoinTable", invite_code=made.invite_code, request_id=join_id)
    joined = join()
    call(server, "JoinTable", invite_code=made.invite_code)
    server.restart()

    assert create() == made == twin
    assert join() == joined
    with refused("REQUEST_ID_REUSED"):
        create(seats=3)
    with refused("REQUEST_ID_REUSED"):
        join(name="Other")
    stored = b"".join(file.read_bytes() for file in Path(server.db).parent.iterdir())
    assert made.table_id.encode() in stored
    assert not any(text.encode() in stored for text in (create_id, join_id, joined.seat_token))


def test_an_id_that_yields_a_token_must_be_hard_to_guess(server):
    with refused("INVALID_REQUEST") as refusal:
        call(server, "CreateTable", variant="durak", request_id="1")
    assert "16 bytes" in refusal.says
    with refused("INVALID_REQUEST"):
        Party(server, join=0).join(request_id="1")


def test_a_retry_revives_neither_a_removed_player_nor_a_deleted_table(server):
    create_id, join_id = new_id(), new_id()
    party = Party(server, join=0, request_id=create_id)
    party.join(request_id=join_id)
    party.ask("RemovePlayer", party.host, seat=0)
    with refused("TOKEN_REVOKED"):
        party.join(request_id=join_id)

    party.ask("DeleteTable", party.host)
    with refused("TABLE_NOT_FOUND"):
        Party(server, join=0, request_id=create_id)


def test_twenty_joins_racing_for_four_seats_give_four_working_tokens(server):
    party = Party(server, "georgian-poker", 4, join=0)
    results = at_once(*[party.join] * 20)

    assert reasons(results) == ["OK"] * 4 + ["TABLE_FULL"] * 16
    joined = [result for result in results if not hasattr(result, "reason")]
    assert sorted(party.state(each.seat_token).seat for each in joined) == [0, 1, 2, 3]
