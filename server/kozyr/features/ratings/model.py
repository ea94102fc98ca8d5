"""What one game does to its players' ratings, by openskill's Plackett-Luce model."""

from collections.abc import Mapping, Sequence

from openskill.models import PlackettLuce

from kozyr.features.ratings.sql import Rating
from kozyr.table.outcomes import Participant

_MODEL = PlackettLuce()


def first_rating(user_id: str, variant: str) -> Rating:
    return Rating(user_id, variant, _MODEL.mu, _MODEL.sigma)


def after_game(
    participants: Sequence[Participant],
    teams: Sequence[Sequence[int]],
    before: Mapping[str, Rating],
) -> list[Rating]:
    """The new rating of each participant who has a user id. `before` has one for each id, even "".

    Teams are rated whole. Whoever forfeited is rated as though his side had come last alone, which
    leaves his partner the place that he played on for.
    """
    holders = {participant.seat: participant for participant in participants}  # the last of each
    sides = teams or [[seat] for seat in holders]
    places = [min(holders[seat].place for seat in side) for side in sides]

    def rate(own: Participant) -> Rating:
        side = next(number for number, seats in enumerate(sides) if own.seat in seats)
        ranks = [float(place) for place in places]
        if own.forfeited:
            ranks[side] = max(places) + 1
        seated = {seat: before[each.user_id] for seat, each in (holders | {own.seat: own}).items()}
        lineup = [
            [_MODEL.rating(seated[seat].rating, seated[seat].uncertainty) for seat in seats]
            for seats in sides
        ]
        new, old = _MODEL.rate(lineup, ranks)[side][sides[side].index(own.seat)], seated[own.seat]
        record = old.games + 1, old.wins + own.won, old.losses + own.lost
        return Rating(old.user_id, old.variant, new.mu, new.sigma, *record)

    return [rate(participant) for participant in participants if participant.user_id]
