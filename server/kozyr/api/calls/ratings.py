"""An application's ratings."""

import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode

from kozyr.api.calls import fields
from kozyr.api.calls.call import Call
from kozyr.errors import KozyrError, Reason, invalid
from kozyr.features.ratings.sql import Rating, RatingRows
from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1 import table_pb2

_DOUBLE = struct.Struct(">d")


async def list_ratings(call: Call, request: pb.ListRatingsRequest) -> pb.ListRatingsResponse:
    size = fields.read_page_size(request.page_size, usual=50, most=500)
    below = _read_page_token(request.page_token) if request.page_token else None
    rows = await _current_rows(call, request.variant)
    found = await rows.best(request.variant, below, size + 1)
    if not found and not below:
        call.node.catalogue.newest(request.variant)  # a misspelt id must not look like no games
    page = found[:size]
    return pb.ListRatingsResponse(
        ratings=map(_message, page),
        next_page_token=_page_token(page[-1]) if len(found) > size else "",
    )


async def get_rating(call: Call, request: pb.GetRatingRequest) -> pb.GetRatingResponse:
    if not (user_id := fields.read_user_id(request.user_id)):
        raise invalid("user_id", "user_id is missing: name the user whose rating you want.")
    rows = await _current_rows(call, request.variant)
    if not (found := await rows.of(request.variant, [user_id])):
        call.node.catalogue.newest(request.variant)
        message = "This user has finished no rated game of this variant."
        raise KozyrError(Reason.RATING_NOT_FOUND, message, user_id=user_id)
    return pb.GetRatingResponse(rating=_message(found[0]), rank=await rows.rank(found[0]))


async def _current_rows(call: Call, variant: str) -> RatingRows:
    if not variant:
        raise invalid("variant", "variant is missing: each variant has its own ratings.")
    await call.service.ratings.catch_up(call.application)
    return RatingRows(call.node.store, call.application)


def _message(rating: Rating) -> table_pb2.Rating:
    return table_pb2.Rating(
        user_id=rating.user_id,
        rating=rating.rating,
        uncertainty=rating.uncertainty,
        games=rating.games,
        wins=rating.wins,
        losses=rating.losses,
    )


def _page_token(last: Rating) -> str:
    return urlsafe_b64encode(_DOUBLE.pack(last.rating) + last.user_id.encode()).decode()


def _read_page_token(token: str) -> tuple[float, str]:
    try:
        packed = urlsafe_b64decode(token)
        below = _DOUBLE.unpack_from(packed)[0], packed[_DOUBLE.size :].decode()
    except (ValueError, struct.error):
        below = None
    if not below or not below[1] or not abs(below[0]) < 1e9:
        raise invalid("page_token", "page_token did not come from ListRatings.")
    return below
