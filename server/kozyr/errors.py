"""Every way a call can be refused. The names are part of the wire contract."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from enum import Enum, unique
from typing import ClassVar

__all__ = ["KozyrError", "Reason"]

# Control characters, line separators, and the marks that reverse the direction of what follows.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]+")


@unique
class Reason(Enum):
    """A refusal's name, with its gRPC status and what it means."""

    INVALID_REQUEST = "INVALID_ARGUMENT", "The request's `field` is missing or malformed."
    TOO_LARGE = "INVALID_ARGUMENT", "The request's `field` is past its `limit`."
    UNKNOWN_VARIANT = "NOT_FOUND", "This server has no such `variant`."
    UNKNOWN_OPTION = "INVALID_ARGUMENT", "The variant has no such `option`."
    INVALID_OPTION = "INVALID_ARGUMENT", "The `options` named have bad or contradictory values."
    INVALID_SEATS = "INVALID_ARGUMENT", "The variant cannot be played with this many seats."
    UNKNOWN_HOUSE_RULE = "INVALID_ARGUMENT", "This server has no such house `rule`."
    HOUSE_RULE_CONFLICT = (
        "INVALID_ARGUMENT",
        "The house `rules` named do not go together, or do not fit the `variant`.",
    )
    INVALID_RIG = "INVALID_ARGUMENT", "A rigged deal, position or move cannot be played."
    UNKNOWN_BOT = "INVALID_ARGUMENT", "The variant has no such `bot`."
    UNREADABLE_MOVE = "INVALID_ARGUMENT", "The move's text cannot be read, because of `word`."
    AMBIGUOUS_MOVE = "INVALID_ARGUMENT", "The typed move could mean any of several `choices`."
    REQUEST_ID_REUSED = "INVALID_ARGUMENT", "The request id was used before, with other content."

    ILLEGAL_MOVE = (
        "FAILED_PRECONDITION",
        "The move breaks `rule`. The other values fill `template`, or the label `rule.RULE`.",
    )
    NOT_YOUR_TURN = "FAILED_PRECONDITION", "The seat is in neither `waiting_for` nor `may_act`."
    STALE_MOVE = "ABORTED", "The decision seen at `seen_seq` has passed; the table is at `seq`."
    NOT_STARTED = "FAILED_PRECONDITION", "The game has not started."
    ALREADY_STARTED = "FAILED_PRECONDITION", "The game has started, so the seats are settled."
    GAME_OVER = "FAILED_PRECONDITION", "The game has finished or was aborted."
    NOT_FINISHED = "FAILED_PRECONDITION", "The call is for a game that has ended."
    TABLE_SUSPENDED = "FAILED_PRECONDITION", "The table's plugin is missing or plays differently."
    TABLE_FULL = "FAILED_PRECONDITION", "Every seat is taken."
    SEAT_TAKEN = "FAILED_PRECONDITION", "Someone has the `seat` asked for."
    SEAT_EMPTY = "FAILED_PRECONDITION", "Nobody has the `seat` named."
    ALREADY_SEATED = "ALREADY_EXISTS", "The user has a `seat` at this table already."
    RESIGNED = "FAILED_PRECONDITION", "The player has resigned, and a bot plays the seat."
    NOT_AWAY = "FAILED_PRECONDITION", "No bot is standing in for the player."
    HINTS_OFF = "FAILED_PRECONDITION", "The table does not allow hints."
    NO_REMATCH = "FAILED_PRECONDITION", "A spectator can only follow a rematch that was called."
    CHAT_OFF = "FAILED_PRECONDITION", "The table does not allow messages."
    SEEN_ANOTHER_HAND = "FAILED_PRECONDITION", "The user has held another `seat` in this game."
    CURSOR_EXPIRED = "OUT_OF_RANGE", "Changes after the cursor are no longer kept."
    TESTING_ONLY = "FAILED_PRECONDITION", "Rigs, clocks and faults need `kozyr serve --testing`."

    TABLE_NOT_FOUND = "NOT_FOUND", "The table does not exist, or is another application's."
    INVITE_NOT_FOUND = "NOT_FOUND", "No table has this invite code."
    USER_NOT_SEATED = "NOT_FOUND", "The `user_id` has no seat at this table."
    RATING_NOT_FOUND = "NOT_FOUND", "The `user_id` has played no rated game of the variant."

    MISSING_TOKEN = "UNAUTHENTICATED", "The call needs `authorization: Bearer TOKEN`."
    INVALID_TOKEN = "UNAUTHENTICATED", "This server did not issue the token or key."
    TOKEN_REVOKED = (
        "UNAUTHENTICATED",
        (
            "The token or key was revoked, or its seat was lost, by the `cause` `removed`, `left`, "
            "`away` or `handed_over`."
        ),
    )
    KEY_REQUIRED = "UNAUTHENTICATED", "Making this table needs a live application key."
    WRONG_TABLE = "PERMISSION_DENIED", "The token belongs to another table."
    NOT_ALLOWED = "PERMISSION_DENIED", "This kind of credential may not make the call."
    KEY_ONLY = "PERMISSION_DENIED", "At this table only the application's key may do that."

    RATE_LIMITED = "RESOURCE_EXHAUSTED", "Too many calls. Try again in `retry_after_ms`."
    TOO_MANY_STREAMS = "RESOURCE_EXHAUSTED", "The streams open on the table are at their `limit`."
    TOO_MANY_CHANGES = "RESOURCE_EXHAUSTED", "The table has had its `limit` of such entries."
    SLOW_READER = "UNAVAILABLE", "The stream fell too far behind. Resume it with `after_seq`."
    SHUTTING_DOWN = "UNAVAILABLE", "The node is stopping. Retry, or resume with `after_seq`."
    STORAGE_UNAVAILABLE = "UNAVAILABLE", "The outcome is unknown. Retry with the same request id."
    HISTORY_LOST = "UNAVAILABLE", "The database lost the table's last entries. Resume the stream."
    TABLE_DAMAGED = "DATA_LOSS", "What is stored of the table is damaged. It can only be deleted."
    PLUGIN_FAILED = "INTERNAL", "The variant's code raised or hung. The table is as it was."
    INTERNAL = "INTERNAL", "A fault in the server. Its log has the `call_id`."

    def __init__(self, status: str, meaning: str) -> None:
        self.status = status
        self.meaning = meaning


class KozyrError(Exception):
    """A refusal: a reason for programs, a sentence for players, and the values in it."""

    reason: Reason
    message: str
    values: dict[str, str]

    def __init__(self, reason: Reason, message: str, /, **values: object) -> None:
        self.reason = reason
        self.message = one_line(message)
        super().__init__(self.message)
        self.values = {name: str(value) for name, value in values.items()}


class SpecificError(KozyrError):
    """A refusal whose class gives its reason, so that it can be caught by name."""

    _reason: ClassVar[Reason]

    def __init__(self, message: str, /, **values: object) -> None:
        super().__init__(self._reason, message, **values)


def quoted(text: str, limit: int = 40) -> str:
    """A user's text, made short and printable enough to stand in a sentence."""
    return repr(text if len(text) <= limit else text[:limit] + "…")


def advice(word: str, known: Collection[str], otherwise: str = "") -> str:
    """What to write in place of an unknown word."""
    if close := get_close_matches(word[:40].lower(), known, n=1):
        return f"Did you mean {close[0]}?"
    return otherwise or f"Choose from {', '.join(known)}."


def one_line(text: str) -> str:
    """A line break in a user's text could forge a sentence, so control characters become spaces."""
    return text if text.isprintable() else _CONTROLS.sub(" ", text)


def invalid(field: str, message: str) -> KozyrError:
    return KozyrError(Reason.INVALID_REQUEST, message, field=field)


def revoked(what: str = "token") -> KozyrError:
    return KozyrError(Reason.TOKEN_REVOKED, f"This {what} is no longer good.")
