"""The rules of a shoot-out, with made-up results in place of a server."""

import pytest

from kozyr.v1.table_pb2 import Result
from kozyr_client.shootout import Bracket, Entrant, Format, Heat, ShootoutError
from kozyr_client.shootout._bracket import decide, draw_round


def people(count):
    return [Entrant(f"P{number}") for number in range(count)]


def result_of(places, **more):
    return Result(participants=[{"seat": s, "place": p} for s, p in enumerate(places)], **more)


def played_out(count, **format):
    """Fillers win every table, and otherwise the entrant with the lower number does."""
    bracket = Bracket(Format(variant="any", **format), people(count), secret="fixed")
    while not bracket.finished:
        assert len(bracket.rounds) < count, "a round put nobody out"
        bracket.rounds.append(draw_round(bracket))
        for heat in bracket.rounds[-1]:
            if not heat.is_bye:
                places = [1 if entrant is None else entrant + 2 for entrant in heat.seats]
                decide(heat, result_of(places))
    return bracket


@pytest.mark.parametrize("size", range(2, 7))
def test_every_field_is_drawn_evenly_and_comes_to_an_end(size):
    for advance in range(1, size):
        for count in range(2, 30):
            bracket = played_out(count, table_size=size, advance=advance)
            left = list(range(count))
            for heats in bracket.rounds:
                assert sorted(entrant for heat in heats for entrant in heat.ranking) == left
                sizes = [len(heat.ranking) for heat in heats if not heat.is_bye]
                assert min(sizes) >= 2 and max(sizes) - min(sizes) <= 1
                left = sorted(e for heat in heats for e in heat.ranking[: heat.advance])
            places = bracket.places()
            assert len(places) == count
            assert (places[0].entrant.name, [p.place for p in places[:2]]) == ("P0", [1, 2])


def test_those_who_go_out_equally_share_a_place():
    places = [place.place for place in played_out(11, table_size=4).places()]
    assert places == [1, 2, 3, 4, 4, 4, 7, 7, 7, 10, 10]


def test_nobody_has_a_second_bye_while_another_has_had_none():
    rounds = played_out(17, table_size=2).rounds  # 17, 9, 5, 3 and 2 are left
    assert sum(heat.is_bye for heats in rounds for heat in heats) == 4
    had = set()
    for heats in rounds[:-1]:
        (lucky,) = heats[-1].seats
        assert lucky not in had or {e for heat in heats for e in heat.ranking} <= had
        had.add(lucky)


@pytest.mark.parametrize(
    ("share", "prizes"), [(0, [101, 0, 0]), (30, [71, 30, 0]), (50, [51, 50, 0])]
)
def test_prizes_add_up(share, prizes):
    assert [p.prize for p in played_out(3, prize=101, second_share=share).places()] == prizes


def test_ties_go_by_score_and_then_by_seat_and_forfeits_come_last():
    heat = Heat([4, 3, 2, 1, 0], advance=1)
    result = result_of([5, 1, 1, 1, 4], scores=[90, 10, 20, 10, 0])
    result.participants[0].forfeited = True
    result.participants.add(seat=0, place=1, bot="basic")
    decide(heat, result)
    assert (heat.ranking, heat.forfeits) == ([2, 3, 1, 0, 4], [4])


@pytest.mark.parametrize(
    ("count", "format", "says"),
    [
        (1, {}, "2 to 4096 entrants, not 1"),
        (4, {"table_size": 1}, "at least 2 seats"),
        (8, {"advance": 4}, "4 cannot advance from a table of 4"),
        (8, {"advance": 0}, "0 cannot advance"),
        (8, {"move_time": float("nan")}, "seconds"),
        (8, {"second_share": 60}, "0 to 50 percent"),
    ],
)
def test_an_impossible_format_is_refused(count, format, says):
    with pytest.raises(ShootoutError, match=says):
        Format(variant="any", **format).check(people(count))
