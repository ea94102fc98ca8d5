"""How a call ends: counted, logged, and any failure turned into a refusal that is safe to send."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from logging import DEBUG

import grpc
import structlog

from kozyr.api import metrics
from kozyr.api.access import waste
from kozyr.api.calls.call import Call
from kozyr.api.calls.faults import ConnectionCutError
from kozyr.api.logs import current_call, log_repeated
from kozyr.errors import KozyrError, Reason
from kozyr.storage.interface import UnavailableError
from kozyr.text import error_text
from kozyr.v1.game_service_pb2 import Error

log = structlog.get_logger()

_LONGEST_TEXT = 500  # gRPC drops a status whose details pass about 8 KB
# Most calls are moves, and one that is made is in its table's log.
_ROUTINE = "MakeMove", "Play.move", "Play.unwatch"


@contextmanager
def reported(call: Call, *, timed: bool = True) -> Iterator[None]:
    """Around the whole of a call. It raises nothing but `KozyrError`, or a cancellation."""
    current_call.set(call)
    started = time.perf_counter()
    try:
        yield
    except BaseException as error:
        if refusal := report(call, error, time.perf_counter() - started, timed=timed):
            raise refusal from None
        raise
    report(call, None, time.perf_counter() - started, timed=timed)


def report(
    call: Call, error: BaseException | None, seconds: float, *, timed: bool = True
) -> KozyrError | None:
    """Count and log a call that has ended, and give the refusal that its caller is to get."""
    refusal = refusal_for(call, error) if isinstance(error, Exception) else None
    is_refused = refusal and not isinstance(refusal, ConnectionCutError)
    outcome = refusal.reason.name if refusal and is_refused else "CANCELLED" if error else "OK"
    metrics.count_call(call.method, outcome, seconds if timed else None)
    if error or call.method not in _ROUTINE or log.is_enabled_for(DEBUG):
        # Never the refusal's sentence or values: they may quote a move, and so a hand.
        kind = {"method": call.method, "outcome": outcome}
        details = {"call_id": call.id, "table": call.table_id, "ms": round(seconds * 1000, 1)}
        if call.by_application:
            details |= {"application": call.application, "key_id": call.credential.key_id}
        if refusal:
            log_repeated("call", kind, "info", **details)
        else:
            (log.info if error or call.method not in _ROUTINE else log.debug)(
                "call", **kind, **details
            )
    if refusal and refusal.reason in waste.REFUSALS and not call.method.startswith("Play."):
        call.service.waste.charge(call.origin.address, call.cost)  # a stream paces its own commands
    return refusal


def refusal_for(call: Call, error: Exception) -> KozyrError:
    if isinstance(error, KozyrError):
        return error
    if isinstance(error, UnavailableError):
        message = "The database did not answer. Try again, with the same request id."
        return KozyrError(Reason.STORAGE_UNAVAILABLE, message)
    log.error("call failed", call_id=call.id, table=call.table_id, exc_info=error)
    return KozyrError(Reason.INTERNAL, "The server failed.", call_id=call.id)


def status_code(error: KozyrError) -> grpc.StatusCode:
    return grpc.StatusCode[error.reason.status]


def as_message(error: KozyrError, call: Call | None = None) -> Error:
    """With the call, also in the language that it asked for."""
    wording = call.wording if call else None
    return Error(
        localized_message=error_text(wording, error)[:_LONGEST_TEXT] if wording else "",
        locale=wording.language if wording else "",
        code=status_code(error).value[0],
        reason=error.reason.name,
        message=error.message[:_LONGEST_TEXT],
        values={name: value[:_LONGEST_TEXT] for name, value in error.values.items()},
    )
