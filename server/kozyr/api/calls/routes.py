"""Every call of the service, with who may make it."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from typing import Any

from google.protobuf.message import Message

from kozyr.api.access.credentials import ANYONE, APPLICATIONS, HOSTS, PLAYERS, VIEWERS, Access
from kozyr.api.calls import (
    applications,
    changes,
    creating,
    finding,
    hosting,
    joining,
    listing,
    moving,
    play,
    ratings,
    reading,
    seats,
    watching,
)
from kozyr.api.calls.call import Call
from kozyr.api.calls.reporting import reported
from kozyr.v1 import game_service_pb2

SERVICE = game_service_pb2.DESCRIPTOR.services_by_name["GameService"]

Answer = Message | bytes
"""A response, or one that is serialised already."""

_UNARY: dict[str, tuple[Access, Callable[[Call, Any], Awaitable[Answer]]]] = {
    "ListVariants": (ANYONE, creating.list_variants),
    "CreateTable": (ANYONE, creating.create_table),
    "CheckOptions": (ANYONE, creating.check_options),
    "GetInvite": (ANYONE, joining.get_invite),
    "JoinTable": (ANYONE, joining.join_table),
    "FindTable": (ANYONE, finding.find_table),
    "ListOpenTables": (ANYONE, finding.list_open_tables),
    "Rematch": (VIEWERS, creating.rematch),
    "ForkTable": (VIEWERS, creating.fork_table),
    "GetState": (VIEWERS, reading.get_state),
    "GetTable": (VIEWERS, reading.get_table),
    "GetScoreSheet": (VIEWERS, reading.get_score_sheet),
    "ListEvents": (VIEWERS, reading.list_events),
    "ExportGame": (VIEWERS, reading.export_game),
    "MakeMove": (PLAYERS, moving.make_move),
    "CheckMove": (PLAYERS, moving.check_move),
    "GetHint": (PLAYERS, moving.get_hint),
    "ChangeSeat": (PLAYERS, seats.change_seat),
    "RenamePlayer": (PLAYERS, seats.rename_player),
    "SendMessage": (PLAYERS, seats.send_message),
    "LeaveTable": (PLAYERS, seats.leave_table),
    "Resign": (PLAYERS, seats.resign),
    "ReclaimSeat": (PLAYERS, seats.reclaim_seat),
    "AddBot": (HOSTS, hosting.add_bot),
    "RemovePlayer": (HOSTS, hosting.remove_player),
    "HandOverSeat": (HOSTS, joining.hand_over_seat),
    "StartTable": (HOSTS, hosting.start_table),
    "AbortTable": (HOSTS, hosting.abort_table),
    "DeleteTable": (HOSTS, hosting.delete_table),
    "AdvanceClock": (HOSTS, hosting.advance_clock),
    "ListTables": (APPLICATIONS, listing.list_tables),
    "ListChanges": (APPLICATIONS, changes.list_changes),
    "EraseUser": (APPLICATIONS, applications.erase_user),
    "ListRatings": (APPLICATIONS, ratings.list_ratings),
    "GetRating": (APPLICATIONS, ratings.get_rating),
    "UpdateMetadata": (APPLICATIONS, applications.update_metadata),
    "MintSeatToken": (APPLICATIONS, applications.mint_seat_token),
    "RevokeSeatTokens": (APPLICATIONS, applications.revoke_seat_tokens),
}
_STREAMING: dict[str, tuple[Access, Callable[[Call, Any], AsyncGenerator[bytes]]]] = {
    "WatchTable": (VIEWERS, watching.watch_table),
    "WatchChanges": (APPLICATIONS, changes.watch_changes),
    "Play": (ANYONE, play.play),  # each of its commands is admitted on its own
}
_WITH_LANGUAGE = frozenset(
    method.name for method in SERVICE.methods if "language" in method.input_type.fields_by_name
)


async def answer(call: Call, request: Message) -> Answer:
    """Raises nothing but `KozyrError`."""
    access, handle = _UNARY[call.method]
    _take_language(call, request)
    with reported(call):
        await call.admit(access)
        return await handle(call, request)


async def stream(call: Call, request: object) -> AsyncGenerator[bytes]:
    """Raises nothing but `KozyrError`."""
    access, handle = _STREAMING[call.method]
    _take_language(call, request)
    with reported(call, timed=False):
        await call.admit(access)
        async with aclosing(handle(call, request)) as messages:
            async for message in messages:
                yield message


def _take_language(call: Call, request: Any) -> None:
    """Before the call is admitted, so that every refusal is in that language."""
    if call.method in _WITH_LANGUAGE:
        call.language = request.language or call.language
