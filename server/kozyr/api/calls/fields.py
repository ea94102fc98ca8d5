"""Reading a request's fields, within their limits."""

from collections.abc import Mapping
from typing import Any

from google.protobuf.duration_pb2 import Duration
from google.protobuf.struct_pb2 import Struct, Value
from google.protobuf.timestamp_pb2 import Timestamp

from kozyr.api.config import Limits
from kozyr.errors import KozyrError, Reason, invalid
from kozyr.game import read_deal
from kozyr.table.header import Json, MatchSettings, RiggedMove, Settings, Stake
from kozyr.table.names import visible
from kozyr.v1 import table_pb2 as pb

MAX_ID_BYTES = 128
MIN_SECRET_ID_BYTES = 16
MAX_SEED_BYTES = 256
MAX_MESSAGE_LENGTH = 300
MAX_GAMES = 1000
MAX_STAKE = 10**12
MAX_RIGGED_MOVES = 5000
MAX_METADATA_PAIRS, MAX_METADATA_KEY_BYTES, MAX_METADATA_VALUE_BYTES = 32, 64, 512
_DAY = 86_400_000


def too_large(field: str, limit: int, unit: str) -> KozyrError:
    message = f"{field} may have at most {limit} {unit}."
    return KozyrError(Reason.TOO_LARGE, message, field=field, limit=limit)


def read_text(text: str, field: str, most_bytes: int) -> str:
    if len(text.encode()) > most_bytes:
        raise too_large(field, most_bytes, "bytes")
    return text


def read_name(name: str, limits: Limits) -> str:
    if len(name) > limits.name_length:
        raise too_large("name", limits.name_length, "characters")
    return name


def read_user_id(user_id: str, field: str = "user_id") -> str:
    if "\0" in user_id:
        raise invalid(field, f"{field} may not hold a NUL character.")
    return read_text(user_id, field, MAX_ID_BYTES)


def read_page_size(wanted: int, *, usual: int, most: int) -> int:
    if wanted < 0:
        raise invalid("page_size", "page_size may not be negative.")
    return min(wanted or usual, most)


def read_duration(duration: Duration, field: str, most: int = 365 * _DAY) -> int:
    """In milliseconds, rounded up so that a short time does not become none."""
    nanos = duration.seconds * 10**9 + duration.nanos
    if nanos < 0:
        raise invalid(field, f"{field} may not be negative.")
    if nanos > most * 10**6:
        raise too_large(field, most // 1000, "seconds")
    return -(-nanos // 10**6)


def read_time(time: Timestamp, field: str) -> int:
    """In milliseconds since 1970, rounded up."""
    try:
        return -(-time.ToNanoseconds() // 10**6)
    except ValueError:
        raise invalid(field, f"{field} must be a time in the years 1 to 9999.") from None


def read_settings(settings: pb.TableSettings) -> Settings:
    usual = Settings()
    return Settings(
        read_duration(settings.move_time, "settings.move_time"),
        settings.max_timeouts if settings.HasField("max_timeouts") else usual.max_timeouts,
        read_duration(settings.bot_delay, "settings.bot_delay", _DAY),
        hints=settings.hints,
        end_on_forfeit=settings.end_on_forfeit,
        key_only=settings.key_only,
        public=settings.public,
        rated=settings.rated,
        chat=settings.chat,
        manual_start=settings.manual_start,
        bot=settings.bot,
    )


def read_match(match: pb.MatchSettings) -> MatchSettings:
    if not match.games:
        raise invalid("match.games", "match.games is missing: say how many games the match has.")
    if match.games > MAX_GAMES:
        raise too_large("match.games", MAX_GAMES, "games")
    pause = read_duration(match.auto_advance, "match.auto_advance")
    auto_advance = pause if match.HasField("auto_advance") else None
    return MatchSettings(match.games, match.wins, match.losses, auto_advance)


def read_stake(stake: pb.Stake) -> Stake:
    shares = tuple(stake.shares)
    for name, value, least in ("amount", stake.amount, 1), ("per_point", stake.per_point, 0):
        if value < least:
            raise invalid(f"stake.{name}", f"stake.{name} must be at least {least}.")
        if value > MAX_STAKE:
            raise too_large(f"stake.{name}", MAX_STAKE, "units")
    if shares and stake.per_point:
        raise invalid("stake.shares", "A stake has either shares or per_point, and not both.")
    if shares and (not shares[0] or list(shares) != sorted(shares, reverse=True)):
        message = "stake.shares must begin above 0, and give no place more than the one before."
        raise invalid("stake.shares", message)
    return Stake(stake.amount, shares, stake.per_point)


def read_metadata(metadata: Mapping[str, str]) -> dict[str, str]:
    """A pair with an empty value is left out."""
    pairs = {key: value for key, value in sorted(metadata.items()) if value}
    if len(pairs) > MAX_METADATA_PAIRS:
        raise too_large("metadata", MAX_METADATA_PAIRS, "pairs")
    for key, value in pairs.items():
        if not key or "\0" in key + value:
            raise invalid("metadata", "metadata may not have an empty key or a NUL character.")
        if len(key.encode()) > MAX_METADATA_KEY_BYTES:
            raise too_large("metadata", MAX_METADATA_KEY_BYTES, "bytes in a key")
        if len(value.encode()) > MAX_METADATA_VALUE_BYTES:
            raise too_large("metadata", MAX_METADATA_VALUE_BYTES, "bytes in a value")
    return pairs


def read_message(text: str) -> str:
    if len(text) > MAX_MESSAGE_LENGTH:
        raise too_large("text", MAX_MESSAGE_LENGTH, "characters")
    if not visible(text):
        raise invalid("text", "The message is empty.")
    return text


def read_rig(rig: pb.Rig, limits: Limits) -> dict[str, Any]:
    """As fields of a table's header."""
    if len(rig.moves) > MAX_RIGGED_MOVES:
        raise too_large("rig.moves", MAX_RIGGED_MOVES, "moves")
    position = read_struct(rig.position, "rig.position", limits)
    return {
        "seed": read_text(rig.seed, "rig.seed", MAX_SEED_BYTES),
        "rig": tuple(read_deal(deal.hands, deal.stock) for deal in rig.deals),
        "first_moves": tuple(
            RiggedMove(move.seat if move.HasField("seat") else None, move.move)
            for move in rig.moves
        ),
        "position": position if rig.HasField("position") else None,
        "carry": tuple(read_struct(own, "rig.carry", limits) for own in rig.carry),
        "frozen_clock": rig.frozen_clock,
    }


def read_struct(struct: Struct, field: str, limits: Limits) -> Json:
    if struct.ByteSize() > limits.option_bytes:
        raise too_large(field, limits.option_bytes, "bytes")
    items = sorted(struct.fields.items())
    return {name: _read_value(value, field, 1, limits) for name, value in items}


def _read_value(value: Value, field: str, depth: int, limits: Limits) -> object:
    if depth > limits.option_depth:
        raise too_large(field, limits.option_depth, "levels of nesting")
    match value.WhichOneof("kind"):
        case "struct_value":
            items = value.struct_value.fields.items()
            return {name: _read_value(item, field, depth + 1, limits) for name, item in items}
        case "list_value":
            if len(values := value.list_value.values) > limits.option_items:
                raise too_large(field, limits.option_items, "items in a list")
            return [_read_value(item, field, depth + 1, limits) for item in values]
        case "null_value" | None:
            return None
        case scalar:
            return getattr(value, scalar)
