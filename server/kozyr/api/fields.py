"""Reading a request's fields, within their limits."""

from google.protobuf.duration_pb2 import Duration
from google.protobuf.struct_pb2 import Struct, Value

from kozyr.api.config import Limits
from kozyr.errors import KozyrError, Reason
from kozyr.game import Deal, read_deal
from kozyr.tables.table import Settings
from kozyr.v1 import table_pb2 as pb

MAX_ID_BYTES = 128
MIN_SECRET_ID_BYTES = 16
MAX_SEED_BYTES = 256
_DAY = 86_400_000


def invalid(field: str, message: str) -> KozyrError:
    return KozyrError(Reason.INVALID_REQUEST, message, field=field)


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


def read_user_id(user_id: str) -> str:
    if "\0" in user_id:
        raise invalid("user_id", "user_id may not hold a NUL character.")
    return read_text(user_id, "user_id", MAX_ID_BYTES)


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


def read_settings(settings: pb.TableSettings) -> Settings:
    usual = Settings()
    return Settings(
        read_duration(settings.move_time, "settings.move_time"),
        settings.max_timeouts if settings.HasField("max_timeouts") else usual.max_timeouts,
        read_duration(settings.bot_delay, "settings.bot_delay", _DAY),
        settings.hints,
    )


def read_rig(rig: pb.Rig) -> tuple[Deal, ...]:
    read_text(rig.seed, "rig.seed", MAX_SEED_BYTES)
    return tuple(read_deal(deal.hands, deal.stock) for deal in rig.deals)


def read_options(options: Struct, limits: Limits) -> dict[str, object]:
    if options.ByteSize() > limits.option_bytes:
        raise too_large("options", limits.option_bytes, "bytes")
    return {name: _read_value(value, 1, limits) for name, value in sorted(options.fields.items())}


def _read_value(value: Value, depth: int, limits: Limits) -> object:
    if depth > limits.option_depth:
        raise too_large("options", limits.option_depth, "levels of nesting")
    match value.WhichOneof("kind"):
        case "struct_value":
            fields = value.struct_value.fields
            return {name: _read_value(item, depth + 1, limits) for name, item in fields.items()}
        case "list_value":
            if len(items := value.list_value.values) > limits.option_items:
                raise too_large("options", limits.option_items, "items in a list")
            return [_read_value(item, depth + 1, limits) for item in items]
        case "null_value" | None:
            return None
        case scalar:
            return getattr(value, scalar)
