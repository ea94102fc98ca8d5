"""Every call of the service, with who may make it."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from typing import Any, cast

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from kozyr.api.access import waste
from kozyr.api.access.credentials import ANYONE, APPLICATIONS, HOSTS, PLAYERS, VIEWERS, Access
from kozyr.api.calls import (
    applications,
    changes,
    creating,
    faults,
    finding,
    hosting,
    joining,
    listing,
    moving,
    play,
    ratings,
    reading,
    rematching,
    seats,
    watching,
)
from kozyr.api.calls.call import Call
from kozyr.api.calls.reporting import reported
from kozyr.errors import KozyrError, Reason
from kozyr.table.commands import MovedError, TokenHolder
from kozyr.v1 import game_service_pb2

SERVICE = game_service_pb2.DESCRIPTOR.services_by_name["GameService"]

Answer = Message | bytes
"""A response, or one that is serialised already."""

Decode = Callable[[type[Message], bytes], Message]

_SMALL_REQUEST = 1024  # bytes
_HELD = Reason.RATE_LIMITED, Reason.INVALID_REQUEST, Reason.TOO_LARGE
_REQUESTS = {method.name: GetMessageClass(method.input_type) for method in SERVICE.methods}
_UNARY: dict[str, tuple[Access, Callable[[Call, Any], Awaitable[Answer]]]] = {
    "ListVariants": (ANYONE, creating.list_variants),
    "CreateTable": (ANYONE, creating.create_table),
    "CheckOptions": (ANYONE, creating.check_options),
    "GetInvite": (ANYONE, joining.get_invite),
    "JoinTable": (ANYONE, joining.join_table),
    "FindTable": (ANYONE, finding.find_table),
    "ListOpenTables": (ANYONE, finding.list_open_tables),
    "Rematch": (VIEWERS, rematching.rematch),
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
    "CutStreams": (HOSTS, faults.cut_streams),
    "LoseNextAnswer": (ANYONE, faults.lose_next_answer),  # at a table, it admits hosts only
    "ListTables": (APPLICATIONS, listing.list_tables),
    "ListChanges": (APPLICATIONS, changes.list_changes),
    "EraseUser": (APPLICATIONS, applications.erase_user),
    "ListRatings": (APPLICATIONS, ratings.list_ratings),
    "GetRating": (APPLICATIONS, ratings.get_rating),
    "GetKey": (APPLICATIONS, applications.get_key),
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


async def answer(call: Call, body: bytes, decode: Decode) -> Answer:
    """Raises nothing but `KozyrError`."""
    access, handle = _UNARY[call.method]
    try:
        with reported(call):
            request = await _admit_and_read(call, access, body, decode)
            while True:
                try:
                    response = await handle(call, request)
                    break
                except MovedError as moved:
                    call.go_to(moved.table_id, TokenHolder(moved.player_id))
            if call.service.answers_to_lose:
                faults.lose_if_asked(call, request)
            return response
    except KozyrError as error:
        await _hold_if_wasted(call, error)
        raise


async def stream(
    call: Call, body: bytes | AsyncIterator[Message], decode: Decode
) -> AsyncGenerator[bytes]:
    """Raises nothing but `KozyrError`."""
    access, handle = _STREAMING[call.method]
    try:
        with reported(call, timed=False):
            if isinstance(body, bytes):
                request: object = await _admit_and_read(call, access, body, decode)
            else:
                request = body
                await play.admit(call)
            async with aclosing(handle(call, request)) as messages:
                async for message in messages:
                    yield message
    except KozyrError as error:
        await _hold_if_wasted(call, error)
        raise


async def _admit_and_read(call: Call, access: Access, body: bytes, decode: Decode) -> Message:
    """A small request is read first, so that every refusal is in the language that it names."""
    if len(body) <= _SMALL_REQUEST:
        request = _read(call, body, decode)
        await call.admit(access)
        return request
    try:
        await call.admit(access)
        with call.metered():
            return _read(call, body, decode)
    except KozyrError:
        call.service.waste.charge(call.origin.address, len(body) * waste.BYTE * call.cost)
        raise


async def _hold_if_wasted(call: Call, error: KozyrError) -> None:
    """A bad credential is answered at once, until its address is past the limit."""
    if error.reason in _HELD:
        await waste.hold(call.service.waste, call.origin)


def _read(call: Call, body: bytes, decode: Decode) -> Message:
    request: Any = decode(_REQUESTS[call.method], body)
    if call.method in _WITH_LANGUAGE:
        call.language = request.language or call.language
    return cast(Message, request)
