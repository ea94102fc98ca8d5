"""What one game does to its players' ratings, by openskill's full Bradley-Terry model.

Its Plackett-Luce model divides a gain by the size of a tie, so a worse place can gain more.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from kozyr.features.ratings.repeats import Pair, pair_of
from kozyr.features.ratings.sql import Rating
from kozyr.table.outcomes import Participant

_MODEL = BradleyTerryFull()


def first_rating(user_id: str, variant: str) -> Rating:
    return Rating(user_id, variant, _MODEL.mu, _MODEL.sigma)


def after_game(
    participants: Sequence[Participant],
    teams: Sequence[Sequence[int]],
    before: Mapping[str, Rating],
    discounts: Mapping[Pair, float],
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
        seated = holders | {own.seat: own}
        users = [[seated[seat].user_id for seat in seats] for seats in sides]

        def against(*rivals: int) -> BradleyTerryFullRating:
            lineup = [[_in_model(before[user]) for user in users[n]] for n in (side, *rivals)]
            rated = _MODEL.rate(lineup, [ranks[n] for n in (side, *rivals)])
            return rated[0][sides[side].index(own.seat)]

        off = {
            rival: fmean(discounts.get(pair_of(own.user_id, user), 0) for user in users[rival])
            for rival in range(len(sides))
            if rival != side
        }
        old, new = before[own.user_id], against(*off)
        # The model's change is a sum over the rivals, so each one's part can be discounted alone.
        excess = sum(part * (against(n).mu - old.rating) for n, part in off.items() if part)
        uncertainty = new.sigma + fmean(off.values()) * (old.uncertainty - new.sigma)
        record = old.games + 1, old.wins + own.won, old.losses + own.lost
        return Rating(old.user_id, old.variant, new.mu - excess, uncertainty, *record)

    return [rate(participant) for participant in participants if participant.user_id]


def _in_model(rating: Rating) -> BradleyTerryFullRating:
    return _MODEL.rating(rating.rating, rating.uncertainty)
