"""CheckMove answers as MakeMove would, and never plays."""

import pytest

from tests.support.party import Party, refused


def test_a_legal_move_is_read_but_not_played(server):
    party = Party.rigged(server)
    before = party.state(0)
    answer = party.ask("CheckMove", 0, move="ATTACK 7♠, 7c")
    assert (answer.move.text, answer.seq) == ("attack 7S 7C", before.seq)
    assert party.state(0) == before


@pytest.mark.parametrize(
    ("seat", "fields", "reason"),
    [
        (1, {"move": "defend 9C on 7S"}, "ILLEGAL_MOVE"),
        (0, {"move": "take"}, "NOT_YOUR_TURN"),
        (1, {"move": "defend 9"}, "ILLEGAL_MOVE"),
        (1, {"move": "dance"}, "UNREADABLE_MOVE"),
        (1, {"move": "take", "seen_seq": 2}, "STALE_MOVE"),
    ],
)
def test_a_refusal_is_the_one_that_the_move_would_get(server, seat, fields, reason):
    party = Party.rigged(server)
    party.move(0, "attack 7S")
    with refused(reason) as checked:
        party.ask("CheckMove", seat, **fields)
    with refused(reason) as made:
        party.ask("MakeMove", seat, **fields)
    assert checked == made
