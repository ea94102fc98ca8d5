import pytest

from tests.support.party import Party, at_once, reasons, refused


def free_bout(server, **options):
    """Four seats, with 7S led. Seats 0, 2 and 3 each hold another seven."""
    party = Party.rigged(server, 4, {"throw_order": "free", **options})
    return party, party.move(0, "attack 7S").state.seq


def test_two_free_throws_made_at_once_both_land(server):
    party, seen = free_bout(server)
    results = at_once(
        lambda: party.move(2, "attack 7D", seen_seq=seen),
        lambda: party.move(3, "attack 7H", seen_seq=seen),
    )

    assert reasons(results) == ["OK", "OK"]
    on_table = {card for zone in party.state().zones if zone.name == "bout" for card in zone.cards}
    assert on_table == {"7S", "7D", "7H"}


def test_exactly_one_throw_gets_the_last_slot(server):
    party, seen = free_bout(server, first_bout_limit=2)
    results = at_once(
        lambda: party.move(0, "attack 7C", seen_seq=seen),
        lambda: party.move(2, "attack 7D", seen_seq=seen),
        lambda: party.move(3, "attack 7H", seen_seq=seen),
    )

    assert reasons(results).count("OK") == 1
    assert sum(zone.count for zone in party.state().zones if zone.name == "bout") == 2


def test_a_late_pass_never_lands_in_the_next_bout(server):
    party, _ = free_bout(server, first_bout_limit=2)
    seen = party.move(1, "take").state.seq
    party.move(2, "attack 7D")  # the limit ends the bout, and seat 2 attacks seat 3
    party.move(2, "attack 8S")
    party.move(3, "defend KS on 8S")
    assert "pass" in [move.text for move in party.state(0).legal_moves]

    with refused("STALE_MOVE"):
        party.move(0, "pass", seen_seq=seen)


@pytest.mark.parametrize("typed", ["9 пик", "бью", "defend", "defend 9S", "что?", "take 7"])
def test_a_late_move_is_not_read_as_typed(server, typed):
    party, seen = free_bout(server)
    party.move(2, "attack 7D", seen_seq=seen, language="ru")
    party.move(0, "attack 7c", seen_seq=seen, language="ru")

    with refused("STALE_MOVE") as refusal:
        party.move(1, typed, seen_seq=seen, language="ru")
    assert refusal.values["seq"] == str(seen + 2)
    with refused("ILLEGAL_MOVE"):
        party.move(1, "defend 9S on 7D", seen_seq=seen, language="ru")
    party.move(1, "9 пик", seen_seq=seen + 2, language="ru")
