"""Broken connections on request, under `--testing`, so that a client's retries can be tested."""

from google.protobuf.message import Message

from kozyr.api.access.credentials import HOSTS
from kozyr.api.calls.call import Call
from kozyr.errors import KozyrError, Reason, invalid, quoted
from kozyr.v1 import game_service_pb2 as pb

_FAULTS = "LoseNextAnswer", "CutStreams"
_NAMES_A_TABLE = {
    method.name: "table_id" in method.input_type.fields_by_name
    for method in pb.DESCRIPTOR.services_by_name["GameService"].methods
    if not method.server_streaming and method.name not in _FAULTS
}


class ConnectionCutError(KozyrError):
    """Transports send it with no reason, as a broken connection has none."""

    def __init__(self) -> None:
        super().__init__(Reason.SHUTTING_DOWN, "The connection was cut, as a test asked.")


async def lose_next_answer(
    call: Call, request: pb.LoseNextAnswerRequest
) -> pb.LoseNextAnswerResponse:
    call.require_testing("LoseNextAnswer")
    method = request.method
    if method and method not in _NAMES_A_TABLE:
        message = f"{quoted(method)} is no call whose answer can be lost. Name one as `MakeMove`."
        raise invalid("method", message)
    if _NAMES_A_TABLE.get(method, True):
        await call.admit(HOSTS)
        owner: str | None = (await call.read(request.table_id)).id
    elif request.table_id or call.credential.table_id:
        raise invalid("table_id", f"{method} names no table, so give no table_id or table's token.")
    else:
        owner = call.credential.application
    call.service.answers_to_lose.append((owner, method))
    return pb.LoseNextAnswerResponse()


def lose_if_asked(call: Call, request: Message) -> None:
    """Raises if a test has asked for the answer of this call, which has succeeded, to be lost."""
    method = "MakeMove" if call.method == "Play.move" else call.method
    if method not in _NAMES_A_TABLE:
        return
    # ForkTable ends at another table than the one that its request names.
    named = getattr(request, "table_id", "") or call.credential.table_id
    tables = [id for id in (named, call.table_id) if id]
    owners = tables if _NAMES_A_TABLE[method] else [call.credential.application]
    for wanted in [(owner, method) for owner in owners] + [(id, "") for id in tables]:
        if wanted in call.service.answers_to_lose:
            call.service.answers_to_lose.remove(wanted)
            raise ConnectionCutError


async def cut_streams(call: Call, request: pb.CutStreamsRequest) -> pb.CutStreamsResponse:
    call.require_testing("CutStreams")
    live = await call.read(request.table_id)
    streams = {watch.stream for watch in live.watchers.watches}
    for stream in streams:
        stream.close(ConnectionCutError())
    return pb.CutStreamsResponse(stream_count=len(streams))
