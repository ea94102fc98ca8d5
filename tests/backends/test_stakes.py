"""What a backend is told of stakes. The sums are in tests/table."""

from functools import partial

import pytest

from tests.support.party import at_once, call, reasons, refused

STAKE = {"amount": 10}


def told(site, *kinds):
    return [
        (change.kind, change.user_id or {each.user_id: each.amount for each in change.payouts})
        for change in site.changes(kinds=kinds)
    ]


def test_a_deletion_releases_every_stake_that_is_not_settled(site):
    waiting = site.table("anna", stake=STAKE)
    playing, finished = (site.table("anna", "boris", stake=STAKE) for _ in range(2))
    site("Resign", table_id=finished, user_id="anna")
    for table_id in waiting, playing, finished:
        site.elsewhere("DeleteTable", table_id=table_id)

    assert told(site, "left", "settled") == [
        ("settled", {"anna": -10, "boris": 10}),
        ("left", "anna"),
        ("settled", {"anna": 0, "boris": 0}),
    ]


def test_deleting_a_matchs_earlier_table_leaves_its_stake_at_the_next(site):
    first = site.table("anna", "boris", stake=STAKE, match={"games": 2})
    site("Resign", table_id=first, user_id="anna")
    second = site.elsewhere("Rematch", table_id=first).table_id
    site("DeleteTable", table_id=first)
    assert told(site, "settled") == []
    site("DeleteTable", table_id=second)
    assert told(site, "left", "settled") == [("settled", {"anna": 0, "boris": 0})]


@pytest.mark.parametrize("asked", ["", "ghost"])
def test_erasure_does_not_change_who_is_paid(site, asked):
    won = site.table("anna", "boris", stake=STAKE, settings={"rated": True})
    site.table("anna", "boris", stake=STAKE, settings={"rated": True})
    site("Resign", table_id=won, user_id="boris")
    ghost = site("EraseUser", user_id="anna", replacement_id=asked).replacement_id

    assert ghost == (asked or site.elsewhere("EraseUser", user_id="anna").replacement_id)
    assert told(site, "joined", "left", "settled") == [
        *[("joined", ghost), ("joined", "boris")] * 2,
        ("settled", {ghost: 10, "boris": -10}),
        ("settled", {ghost: -10, "boris": 10}),
    ]
    assert "anna" not in str(site.changes()) + str(site.listed())
    assert [each.user_id for each in site("ListRatings", variant="durak").ratings] == ["boris"]


def test_a_rematch_keeps_the_stake_and_a_fork_has_none(site):
    table = {"table_id": site.table("anna", "boris", stake=STAKE)}
    site("Resign", user_id="anna", **table)
    made = site("Rematch", **table), site("ForkTable", seq=2, **table)
    assert [site("GetTable", table_id=t.table_id).table.stake.amount for t in made] == [10, 0]


def test_different_stakes_never_meet(site):
    stakes = {"anna": STAKE, "boris": {"amount": 20}, "clara": None, "denis": STAKE}
    found = [site("FindTable", variant="durak", user_id=u, stake=s) for u, s in stakes.items()]
    assert [each.seat for each in found] == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("stake", "reason"),
    [
        ({}, "INVALID_REQUEST"),
        ({"amount": 10**12 + 1}, "TOO_LARGE"),
        ({"amount": 1, "per_point": -1}, "INVALID_REQUEST"),
        ({"amount": 1, "per_point": 1, "shares": [1]}, "INVALID_REQUEST"),
        ({"amount": 1, "shares": [30, 70]}, "INVALID_REQUEST"),
        ({"amount": 1, "shares": [0]}, "INVALID_REQUEST"),
    ],
)
def test_a_bad_stake_is_refused_by_its_field(site, stake, reason):
    with refused(reason) as refusal:
        site.table(variant="raspisnoy", stake=stake)
    assert refusal.values["field"].startswith("stake.")


@pytest.mark.parametrize("method", ["LeaveTable", "RemovePlayer"])
def test_a_forfeit_that_races_the_call_for_the_next_game_settles_the_one_stake(site, method):
    rounds = 10
    for _ in range(rounds):
        first = {"table_id": site.table("anna", "boris", stake=STAKE, match={"games": 3})}
        token = site("MintSeatToken", user_id="anna", **first).seat_token
        site("Resign", user_id="anna", **first)
        forfeit, going_on = at_once(
            partial(site.elsewhere, method, user_id="boris", **first),
            partial(call, site.node, "Rematch", token),
        )
        assert reasons([forfeit]) == ["OK"]
        assert reasons([going_on]) in (["OK"], ["KEY_ONLY"])  # a new match is the key's to call

    match = [("joined", "anna"), ("joined", "boris"), ("settled", {"anna": 10, "boris": -10})]
    assert told(site, "joined", "left", "settled") == match * rounds
