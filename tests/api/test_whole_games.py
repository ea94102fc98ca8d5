import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from tests.support.party import FINISHED, HANDS, Party, call, hand, refused


@pytest.mark.parametrize("seats", [2, 3, 4, 5, 6])
@pytest.mark.slow
def test_durak_is_played_to_the_end_from_legal_moves(server, seats):
    state = Party(server, "durak", seats, rig={"seed": "whole"}).play_out()

    assert state.status == FINISHED
    assert len(state.result.places) == seats
    assert sum(zone.count for zone in state.zones if not zone.mirror) == 36
    holding = [seat for seat in range(seats) if hand(state, seat).count]
    assert holding == state.result.losers


@pytest.mark.slow
def test_georgian_poker_is_played_to_the_end_from_legal_moves(server):
    party = Party(server, "georgian-poker", 4)
    moves = sum(1 for seat, text in party.turns() if party.move(seat, text))

    sizes = [*range(1, 9), 9, 9, 9, 9, *range(8, 0, -1), 9, 9, 9, 9]
    assert moves == sum(4 + 4 * size for size in sizes)
    rows, result = party.ask("GetScoreSheet", 0).rows, party.state().result
    deals = [row for row in rows if row.cells[0].HasField("bid")]
    assert [sum(cell.tricks for cell in row.cells) for row in deals] == sizes
    assert result.scores == [sum(row.cells[seat].points for row in rows) for seat in range(4)]
    assert result.settlement == [4 * score - sum(result.scores) for score in result.scores]


def test_a_rig_deals_its_cards_and_the_state_says_so(server):
    party = Party.rigged(server)
    state = party.state(1)

    assert set(hand(state, 1).cards) == set(HANDS[1].split())
    assert (state.facts["trump"], state.rigged, state.seat, state.seq) == ("H", True, 1, 2)
    assert not Party(server).state().rigged


def test_a_move_is_given_as_text_and_taken_apart(server):
    party = Party.rigged(server)
    party.move(0, "  ATTACK 7♠️ ")

    move = next(move for move in party.state(1).legal_moves if move.text == "defend 9S on 7S")
    assert (move.verb, move.cards, move.target) == ("defend", ["9S"], "7S")


def test_pages_of_history_never_split_an_entry(server):
    party = Party(server)
    head = party.play_out().seq
    pages, token = [], ""
    while not pages or token:
        page = party.ask("ListEvents", 0, page_size=3, page_token=token)
        pages.append(page.events)
        token = page.next_page_token

    assert [event for page in pages for event in page] == party.events(0)
    seqs = [sorted({event.seq for event in page}) for page in pages]
    assert [seq for page in seqs for seq in page] == list(range(1, head + 1))
    assert all(len(page) <= 3 or len(each) == 1 for page, each in zip(pages, seqs, strict=True))
    assert party.ask("ListEvents", 0, after_seq=head - 1).events[0].seq == head
    with refused("INVALID_REQUEST"):
        party.ask("ListEvents", 0, page_token="nonsense")


def test_variants_describe_themselves(server):
    variants = {variant.id: variant for variant in call(server, "ListVariants").variants}

    durak = variants["durak"]
    assert durak.options_schema["properties"]["deck"]["default"] == 36
    assert (durak.min_seats, durak.max_seats) == (2, 8)
    assert durak.rules_text and {"random", "basic"} <= set(durak.bots)
    assert (variants["georgian-poker"].min_seats, variants["georgian-poker"].max_seats) == (4, 6)


def test_health_and_reflection(server):
    with grpc.insecure_channel(server.address) as channel:
        check = health_pb2.HealthCheckRequest(service="kozyr.v1.GameService")
        answer = health_pb2_grpc.HealthStub(channel).Check(check)
        services = ProtoReflectionDescriptorDatabase(channel).get_services()

    assert answer.status == answer.SERVING
    assert "kozyr.v1.GameService" in services
