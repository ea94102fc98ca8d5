import datetime

from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from kozyr.v1 import table_pb2 as _table_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ListVariantsRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ListVariantsResponse(_message.Message):
    __slots__ = ("variants",)
    VARIANTS_FIELD_NUMBER: _ClassVar[int]
    variants: _containers.RepeatedCompositeFieldContainer[_table_pb2.Variant]
    def __init__(self, variants: _Optional[_Iterable[_Union[_table_pb2.Variant, _Mapping]]] = ...) -> None: ...

class CreateTableRequest(_message.Message):
    __slots__ = ("variant", "seats", "options", "request_id", "rig", "settings", "house_rules", "match", "metadata", "stake")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    HOUSE_RULES_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    STAKE_FIELD_NUMBER: _ClassVar[int]
    variant: str
    seats: int
    options: _struct_pb2.Struct
    request_id: str
    rig: _table_pb2.Rig
    settings: _table_pb2.TableSettings
    house_rules: _struct_pb2.Struct
    match: _table_pb2.MatchSettings
    metadata: _containers.ScalarMap[str, str]
    stake: _table_pb2.Stake
    def __init__(self, variant: _Optional[str] = ..., seats: _Optional[int] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., request_id: _Optional[str] = ..., rig: _Optional[_Union[_table_pb2.Rig, _Mapping]] = ..., settings: _Optional[_Union[_table_pb2.TableSettings, _Mapping]] = ..., house_rules: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., match: _Optional[_Union[_table_pb2.MatchSettings, _Mapping]] = ..., metadata: _Optional[_Mapping[str, str]] = ..., stake: _Optional[_Union[_table_pb2.Stake, _Mapping]] = ...) -> None: ...

class CreateTableResponse(_message.Message):
    __slots__ = ("table_id", "invite_code", "host_token", "watch_token", "seed_commitment")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    HOST_TOKEN_FIELD_NUMBER: _ClassVar[int]
    WATCH_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SEED_COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    invite_code: str
    host_token: str
    watch_token: str
    seed_commitment: str
    def __init__(self, table_id: _Optional[str] = ..., invite_code: _Optional[str] = ..., host_token: _Optional[str] = ..., watch_token: _Optional[str] = ..., seed_commitment: _Optional[str] = ...) -> None: ...

class JoinTableRequest(_message.Message):
    __slots__ = ("invite_code", "name", "seat", "request_id", "table_id", "user_id", "entropy", "default_entropy")
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    ENTROPY_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_ENTROPY_FIELD_NUMBER: _ClassVar[int]
    invite_code: str
    name: str
    seat: int
    request_id: str
    table_id: str
    user_id: str
    entropy: str
    default_entropy: str
    def __init__(self, invite_code: _Optional[str] = ..., name: _Optional[str] = ..., seat: _Optional[int] = ..., request_id: _Optional[str] = ..., table_id: _Optional[str] = ..., user_id: _Optional[str] = ..., entropy: _Optional[str] = ..., default_entropy: _Optional[str] = ...) -> None: ...

class JoinTableResponse(_message.Message):
    __slots__ = ("table_id", "seat", "seat_token", "state")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    SEAT_TOKEN_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    seat: int
    seat_token: str
    state: _table_pb2.State
    def __init__(self, table_id: _Optional[str] = ..., seat: _Optional[int] = ..., seat_token: _Optional[str] = ..., state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class MakeMoveRequest(_message.Message):
    __slots__ = ("table_id", "move", "request_id", "seen_seq", "user_id", "language")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SEEN_SEQ_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    move: str
    request_id: str
    seen_seq: int
    user_id: str
    language: str
    def __init__(self, table_id: _Optional[str] = ..., move: _Optional[str] = ..., request_id: _Optional[str] = ..., seen_seq: _Optional[int] = ..., user_id: _Optional[str] = ..., language: _Optional[str] = ...) -> None: ...

class MakeMoveResponse(_message.Message):
    __slots__ = ("state", "events")
    STATE_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    events: _containers.RepeatedCompositeFieldContainer[_table_pb2.Event]
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ..., events: _Optional[_Iterable[_Union[_table_pb2.Event, _Mapping]]] = ...) -> None: ...

class GetStateRequest(_message.Message):
    __slots__ = ("table_id", "user_id", "at_seq", "reveal", "as_text")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    AT_SEQ_FIELD_NUMBER: _ClassVar[int]
    REVEAL_FIELD_NUMBER: _ClassVar[int]
    AS_TEXT_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    user_id: str
    at_seq: int
    reveal: bool
    as_text: bool
    def __init__(self, table_id: _Optional[str] = ..., user_id: _Optional[str] = ..., at_seq: _Optional[int] = ..., reveal: _Optional[bool] = ..., as_text: _Optional[bool] = ...) -> None: ...

class GetStateResponse(_message.Message):
    __slots__ = ("state", "events", "text", "faces")
    class FacesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    STATE_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    FACES_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    events: _containers.RepeatedCompositeFieldContainer[_table_pb2.Event]
    text: str
    faces: _containers.ScalarMap[str, str]
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ..., events: _Optional[_Iterable[_Union[_table_pb2.Event, _Mapping]]] = ..., text: _Optional[str] = ..., faces: _Optional[_Mapping[str, str]] = ...) -> None: ...

class GetScoreSheetRequest(_message.Message):
    __slots__ = ("table_id",)
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    def __init__(self, table_id: _Optional[str] = ...) -> None: ...

class GetScoreSheetResponse(_message.Message):
    __slots__ = ("rows", "columns", "low_scores_win")
    ROWS_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    LOW_SCORES_WIN_FIELD_NUMBER: _ClassVar[int]
    rows: _containers.RepeatedCompositeFieldContainer[_table_pb2.Row]
    columns: _containers.RepeatedCompositeFieldContainer[_table_pb2.Column]
    low_scores_win: bool
    def __init__(self, rows: _Optional[_Iterable[_Union[_table_pb2.Row, _Mapping]]] = ..., columns: _Optional[_Iterable[_Union[_table_pb2.Column, _Mapping]]] = ..., low_scores_win: _Optional[bool] = ...) -> None: ...

class ListEventsRequest(_message.Message):
    __slots__ = ("table_id", "after_seq", "page_size", "page_token", "user_id", "reveal")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    AFTER_SEQ_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    REVEAL_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    after_seq: int
    page_size: int
    page_token: str
    user_id: str
    reveal: bool
    def __init__(self, table_id: _Optional[str] = ..., after_seq: _Optional[int] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., user_id: _Optional[str] = ..., reveal: _Optional[bool] = ...) -> None: ...

class ListEventsResponse(_message.Message):
    __slots__ = ("events", "next_page_token", "bot_move_seqs")
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    BOT_MOVE_SEQS_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[_table_pb2.Event]
    next_page_token: str
    bot_move_seqs: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, events: _Optional[_Iterable[_Union[_table_pb2.Event, _Mapping]]] = ..., next_page_token: _Optional[str] = ..., bot_move_seqs: _Optional[_Iterable[int]] = ...) -> None: ...

class WatchTableRequest(_message.Message):
    __slots__ = ("table_id", "after_seq", "user_id", "language", "follow", "patches")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    AFTER_SEQ_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    FOLLOW_FIELD_NUMBER: _ClassVar[int]
    PATCHES_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    after_seq: int
    user_id: str
    language: str
    follow: bool
    patches: bool
    def __init__(self, table_id: _Optional[str] = ..., after_seq: _Optional[int] = ..., user_id: _Optional[str] = ..., language: _Optional[str] = ..., follow: _Optional[bool] = ..., patches: _Optional[bool] = ...) -> None: ...

class WatchTableResponse(_message.Message):
    __slots__ = ("state", "events", "token", "patch")
    STATE_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    PATCH_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    events: _containers.RepeatedCompositeFieldContainer[_table_pb2.Event]
    token: str
    patch: _table_pb2.Patch
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ..., events: _Optional[_Iterable[_Union[_table_pb2.Event, _Mapping]]] = ..., token: _Optional[str] = ..., patch: _Optional[_Union[_table_pb2.Patch, _Mapping]] = ...) -> None: ...

class PlayRequest(_message.Message):
    __slots__ = ("commands", "small_heartbeats")
    COMMANDS_FIELD_NUMBER: _ClassVar[int]
    SMALL_HEARTBEATS_FIELD_NUMBER: _ClassVar[int]
    commands: _containers.RepeatedCompositeFieldContainer[Command]
    small_heartbeats: bool
    def __init__(self, commands: _Optional[_Iterable[_Union[Command, _Mapping]]] = ..., small_heartbeats: _Optional[bool] = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ("answers", "updates", "error")
    ANSWERS_FIELD_NUMBER: _ClassVar[int]
    UPDATES_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    answers: _containers.RepeatedCompositeFieldContainer[Answer]
    updates: _containers.RepeatedCompositeFieldContainer[Update]
    error: Error
    def __init__(self, answers: _Optional[_Iterable[_Union[Answer, _Mapping]]] = ..., updates: _Optional[_Iterable[_Union[Update, _Mapping]]] = ..., error: _Optional[_Union[Error, _Mapping]] = ...) -> None: ...

class GetTableRequest(_message.Message):
    __slots__ = ("table_id",)
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    def __init__(self, table_id: _Optional[str] = ...) -> None: ...

class GetTableResponse(_message.Message):
    __slots__ = ("table",)
    TABLE_FIELD_NUMBER: _ClassVar[int]
    table: _table_pb2.Table
    def __init__(self, table: _Optional[_Union[_table_pb2.Table, _Mapping]] = ...) -> None: ...

class GetHintRequest(_message.Message):
    __slots__ = ("table_id", "user_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    user_id: str
    def __init__(self, table_id: _Optional[str] = ..., user_id: _Optional[str] = ...) -> None: ...

class GetHintResponse(_message.Message):
    __slots__ = ("move", "seq")
    MOVE_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    move: _table_pb2.Move
    seq: int
    def __init__(self, move: _Optional[_Union[_table_pb2.Move, _Mapping]] = ..., seq: _Optional[int] = ...) -> None: ...

class ChangeSeatRequest(_message.Message):
    __slots__ = ("table_id", "seat", "request_id", "user_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    seat: int
    request_id: str
    user_id: str
    def __init__(self, table_id: _Optional[str] = ..., seat: _Optional[int] = ..., request_id: _Optional[str] = ..., user_id: _Optional[str] = ...) -> None: ...

class ChangeSeatResponse(_message.Message):
    __slots__ = ("state",)
    STATE_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class LeaveTableRequest(_message.Message):
    __slots__ = ("table_id", "request_id", "user_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    request_id: str
    user_id: str
    def __init__(self, table_id: _Optional[str] = ..., request_id: _Optional[str] = ..., user_id: _Optional[str] = ...) -> None: ...

class LeaveTableResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class ResignRequest(_message.Message):
    __slots__ = ("table_id", "request_id", "user_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    request_id: str
    user_id: str
    def __init__(self, table_id: _Optional[str] = ..., request_id: _Optional[str] = ..., user_id: _Optional[str] = ...) -> None: ...

class ResignResponse(_message.Message):
    __slots__ = ("state",)
    STATE_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class ReclaimSeatRequest(_message.Message):
    __slots__ = ("table_id", "request_id", "user_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    request_id: str
    user_id: str
    def __init__(self, table_id: _Optional[str] = ..., request_id: _Optional[str] = ..., user_id: _Optional[str] = ...) -> None: ...

class ReclaimSeatResponse(_message.Message):
    __slots__ = ("state",)
    STATE_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class AddBotRequest(_message.Message):
    __slots__ = ("table_id", "bot", "seat", "name", "request_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    bot: str
    seat: int
    name: str
    request_id: str
    def __init__(self, table_id: _Optional[str] = ..., bot: _Optional[str] = ..., seat: _Optional[int] = ..., name: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class AddBotResponse(_message.Message):
    __slots__ = ("seat", "state")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    seat: int
    state: _table_pb2.State
    def __init__(self, seat: _Optional[int] = ..., state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class RemovePlayerRequest(_message.Message):
    __slots__ = ("table_id", "seat", "request_id", "seen_seq", "user_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SEEN_SEQ_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    seat: int
    request_id: str
    seen_seq: int
    user_id: str
    def __init__(self, table_id: _Optional[str] = ..., seat: _Optional[int] = ..., request_id: _Optional[str] = ..., seen_seq: _Optional[int] = ..., user_id: _Optional[str] = ...) -> None: ...

class RemovePlayerResponse(_message.Message):
    __slots__ = ("state",)
    STATE_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class StartTableRequest(_message.Message):
    __slots__ = ("table_id", "request_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    request_id: str
    def __init__(self, table_id: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class StartTableResponse(_message.Message):
    __slots__ = ("state",)
    STATE_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class AbortTableRequest(_message.Message):
    __slots__ = ("table_id", "request_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    request_id: str
    def __init__(self, table_id: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class AbortTableResponse(_message.Message):
    __slots__ = ("state",)
    STATE_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class DeleteTableRequest(_message.Message):
    __slots__ = ("table_id",)
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    def __init__(self, table_id: _Optional[str] = ...) -> None: ...

class DeleteTableResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class RematchRequest(_message.Message):
    __slots__ = ("table_id", "user_id", "entropy", "decline")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    ENTROPY_FIELD_NUMBER: _ClassVar[int]
    DECLINE_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    user_id: str
    entropy: str
    decline: bool
    def __init__(self, table_id: _Optional[str] = ..., user_id: _Optional[str] = ..., entropy: _Optional[str] = ..., decline: _Optional[bool] = ...) -> None: ...

class RematchResponse(_message.Message):
    __slots__ = ("table_id", "seat_token", "host_token", "watch_token", "state")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_TOKEN_FIELD_NUMBER: _ClassVar[int]
    HOST_TOKEN_FIELD_NUMBER: _ClassVar[int]
    WATCH_TOKEN_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    seat_token: str
    host_token: str
    watch_token: str
    state: _table_pb2.State
    def __init__(self, table_id: _Optional[str] = ..., seat_token: _Optional[str] = ..., host_token: _Optional[str] = ..., watch_token: _Optional[str] = ..., state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class ExportGameRequest(_message.Message):
    __slots__ = ("table_id",)
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    def __init__(self, table_id: _Optional[str] = ...) -> None: ...

class ExportGameResponse(_message.Message):
    __slots__ = ("scenario",)
    SCENARIO_FIELD_NUMBER: _ClassVar[int]
    scenario: str
    def __init__(self, scenario: _Optional[str] = ...) -> None: ...

class ListTablesRequest(_message.Message):
    __slots__ = ("user_id", "status", "page_size", "page_token", "variant", "metadata", "has_free_seat", "waiting_for_user", "other_user_id", "start_time", "end_time")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    HAS_FREE_SEAT_FIELD_NUMBER: _ClassVar[int]
    WAITING_FOR_USER_FIELD_NUMBER: _ClassVar[int]
    OTHER_USER_ID_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    END_TIME_FIELD_NUMBER: _ClassVar[int]
    user_id: str
    status: _table_pb2.TableStatus
    page_size: int
    page_token: str
    variant: str
    metadata: _containers.ScalarMap[str, str]
    has_free_seat: bool
    waiting_for_user: str
    other_user_id: str
    start_time: _timestamp_pb2.Timestamp
    end_time: _timestamp_pb2.Timestamp
    def __init__(self, user_id: _Optional[str] = ..., status: _Optional[_Union[_table_pb2.TableStatus, str]] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., variant: _Optional[str] = ..., metadata: _Optional[_Mapping[str, str]] = ..., has_free_seat: _Optional[bool] = ..., waiting_for_user: _Optional[str] = ..., other_user_id: _Optional[str] = ..., start_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., end_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class ListTablesResponse(_message.Message):
    __slots__ = ("tables", "next_page_token")
    TABLES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    tables: _containers.RepeatedCompositeFieldContainer[_table_pb2.TableSummary]
    next_page_token: str
    def __init__(self, tables: _Optional[_Iterable[_Union[_table_pb2.TableSummary, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class MintSeatTokenRequest(_message.Message):
    __slots__ = ("table_id", "user_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    user_id: str
    def __init__(self, table_id: _Optional[str] = ..., user_id: _Optional[str] = ...) -> None: ...

class MintSeatTokenResponse(_message.Message):
    __slots__ = ("seat_token",)
    SEAT_TOKEN_FIELD_NUMBER: _ClassVar[int]
    seat_token: str
    def __init__(self, seat_token: _Optional[str] = ...) -> None: ...

class RevokeSeatTokensRequest(_message.Message):
    __slots__ = ("table_id", "user_id", "request_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    user_id: str
    request_id: str
    def __init__(self, table_id: _Optional[str] = ..., user_id: _Optional[str] = ..., request_id: _Optional[str] = ...) -> None: ...

class RevokeSeatTokensResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class AdvanceClockRequest(_message.Message):
    __slots__ = ("table_id", "duration", "request_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    DURATION_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    duration: _duration_pb2.Duration
    request_id: str
    def __init__(self, table_id: _Optional[str] = ..., duration: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., request_id: _Optional[str] = ...) -> None: ...

class AdvanceClockResponse(_message.Message):
    __slots__ = ("state",)
    STATE_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class LoseNextAnswerRequest(_message.Message):
    __slots__ = ("table_id", "method")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    METHOD_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    method: str
    def __init__(self, table_id: _Optional[str] = ..., method: _Optional[str] = ...) -> None: ...

class LoseNextAnswerResponse(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class CutStreamsRequest(_message.Message):
    __slots__ = ("table_id",)
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    def __init__(self, table_id: _Optional[str] = ...) -> None: ...

class CutStreamsResponse(_message.Message):
    __slots__ = ("stream_count",)
    STREAM_COUNT_FIELD_NUMBER: _ClassVar[int]
    stream_count: int
    def __init__(self, stream_count: _Optional[int] = ...) -> None: ...

class Command(_message.Message):
    __slots__ = ("id", "token", "watch", "move", "unwatch")
    ID_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    WATCH_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    UNWATCH_FIELD_NUMBER: _ClassVar[int]
    id: int
    token: str
    watch: WatchTableRequest
    move: MakeMoveRequest
    unwatch: int
    def __init__(self, id: _Optional[int] = ..., token: _Optional[str] = ..., watch: _Optional[_Union[WatchTableRequest, _Mapping]] = ..., move: _Optional[_Union[MakeMoveRequest, _Mapping]] = ..., unwatch: _Optional[int] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("id", "error", "seq")
    ID_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    id: int
    error: Error
    seq: int
    def __init__(self, id: _Optional[int] = ..., error: _Optional[_Union[Error, _Mapping]] = ..., seq: _Optional[int] = ...) -> None: ...

class Update(_message.Message):
    __slots__ = ("state", "events", "id", "ended", "error", "token", "patch")
    STATE_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    ENDED_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    PATCH_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    events: _containers.RepeatedCompositeFieldContainer[_table_pb2.Event]
    id: int
    ended: bool
    error: Error
    token: str
    patch: _table_pb2.Patch
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ..., events: _Optional[_Iterable[_Union[_table_pb2.Event, _Mapping]]] = ..., id: _Optional[int] = ..., ended: _Optional[bool] = ..., error: _Optional[_Union[Error, _Mapping]] = ..., token: _Optional[str] = ..., patch: _Optional[_Union[_table_pb2.Patch, _Mapping]] = ...) -> None: ...

class Error(_message.Message):
    __slots__ = ("code", "reason", "message", "values", "localized_message", "locale")
    class ValuesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    CODE_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    LOCALIZED_MESSAGE_FIELD_NUMBER: _ClassVar[int]
    LOCALE_FIELD_NUMBER: _ClassVar[int]
    code: int
    reason: str
    message: str
    values: _containers.ScalarMap[str, str]
    localized_message: str
    locale: str
    def __init__(self, code: _Optional[int] = ..., reason: _Optional[str] = ..., message: _Optional[str] = ..., values: _Optional[_Mapping[str, str]] = ..., localized_message: _Optional[str] = ..., locale: _Optional[str] = ...) -> None: ...

class CheckMoveRequest(_message.Message):
    __slots__ = ("table_id", "move", "seen_seq", "user_id", "language")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    SEEN_SEQ_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    move: str
    seen_seq: int
    user_id: str
    language: str
    def __init__(self, table_id: _Optional[str] = ..., move: _Optional[str] = ..., seen_seq: _Optional[int] = ..., user_id: _Optional[str] = ..., language: _Optional[str] = ...) -> None: ...

class CheckMoveResponse(_message.Message):
    __slots__ = ("move", "seq")
    MOVE_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    move: _table_pb2.Move
    seq: int
    def __init__(self, move: _Optional[_Union[_table_pb2.Move, _Mapping]] = ..., seq: _Optional[int] = ...) -> None: ...

class CheckOptionsRequest(_message.Message):
    __slots__ = ("variant", "seats", "options", "house_rules")
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    HOUSE_RULES_FIELD_NUMBER: _ClassVar[int]
    variant: str
    seats: int
    options: _struct_pb2.Struct
    house_rules: _struct_pb2.Struct
    def __init__(self, variant: _Optional[str] = ..., seats: _Optional[int] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., house_rules: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ...) -> None: ...

class CheckOptionsResponse(_message.Message):
    __slots__ = ("seat_counts", "options", "rules_text")
    SEAT_COUNTS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    RULES_TEXT_FIELD_NUMBER: _ClassVar[int]
    seat_counts: _containers.RepeatedScalarFieldContainer[int]
    options: _struct_pb2.Struct
    rules_text: str
    def __init__(self, seat_counts: _Optional[_Iterable[int]] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., rules_text: _Optional[str] = ...) -> None: ...

class GetInviteRequest(_message.Message):
    __slots__ = ("invite_code",)
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    invite_code: str
    def __init__(self, invite_code: _Optional[str] = ...) -> None: ...

class GetInviteResponse(_message.Message):
    __slots__ = ("table",)
    TABLE_FIELD_NUMBER: _ClassVar[int]
    table: _table_pb2.OpenTable
    def __init__(self, table: _Optional[_Union[_table_pb2.OpenTable, _Mapping]] = ...) -> None: ...

class FindTableRequest(_message.Message):
    __slots__ = ("variant", "seats", "options", "request_id", "settings", "house_rules", "match", "metadata", "user_id", "name", "pool", "bots_after", "entropy", "rig", "stake", "another_game", "avoid_user_ids", "player_key", "default_entropy")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    HOUSE_RULES_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    POOL_FIELD_NUMBER: _ClassVar[int]
    BOTS_AFTER_FIELD_NUMBER: _ClassVar[int]
    ENTROPY_FIELD_NUMBER: _ClassVar[int]
    RIG_FIELD_NUMBER: _ClassVar[int]
    STAKE_FIELD_NUMBER: _ClassVar[int]
    ANOTHER_GAME_FIELD_NUMBER: _ClassVar[int]
    AVOID_USER_IDS_FIELD_NUMBER: _ClassVar[int]
    PLAYER_KEY_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_ENTROPY_FIELD_NUMBER: _ClassVar[int]
    variant: str
    seats: int
    options: _struct_pb2.Struct
    request_id: str
    settings: _table_pb2.TableSettings
    house_rules: _struct_pb2.Struct
    match: _table_pb2.MatchSettings
    metadata: _containers.ScalarMap[str, str]
    user_id: str
    name: str
    pool: str
    bots_after: _duration_pb2.Duration
    entropy: str
    rig: _table_pb2.Rig
    stake: _table_pb2.Stake
    another_game: bool
    avoid_user_ids: _containers.RepeatedScalarFieldContainer[str]
    player_key: str
    default_entropy: str
    def __init__(self, variant: _Optional[str] = ..., seats: _Optional[int] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., request_id: _Optional[str] = ..., settings: _Optional[_Union[_table_pb2.TableSettings, _Mapping]] = ..., house_rules: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., match: _Optional[_Union[_table_pb2.MatchSettings, _Mapping]] = ..., metadata: _Optional[_Mapping[str, str]] = ..., user_id: _Optional[str] = ..., name: _Optional[str] = ..., pool: _Optional[str] = ..., bots_after: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., entropy: _Optional[str] = ..., rig: _Optional[_Union[_table_pb2.Rig, _Mapping]] = ..., stake: _Optional[_Union[_table_pb2.Stake, _Mapping]] = ..., another_game: _Optional[bool] = ..., avoid_user_ids: _Optional[_Iterable[str]] = ..., player_key: _Optional[str] = ..., default_entropy: _Optional[str] = ...) -> None: ...

class FindTableResponse(_message.Message):
    __slots__ = ("table_id", "seat", "seat_token", "state")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    SEAT_TOKEN_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    seat: int
    seat_token: str
    state: _table_pb2.State
    def __init__(self, table_id: _Optional[str] = ..., seat: _Optional[int] = ..., seat_token: _Optional[str] = ..., state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class ListOpenTablesRequest(_message.Message):
    __slots__ = ("variant", "page_size", "page_token")
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    variant: str
    page_size: int
    page_token: str
    def __init__(self, variant: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListOpenTablesResponse(_message.Message):
    __slots__ = ("tables", "next_page_token")
    TABLES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    tables: _containers.RepeatedCompositeFieldContainer[_table_pb2.OpenTable]
    next_page_token: str
    def __init__(self, tables: _Optional[_Iterable[_Union[_table_pb2.OpenTable, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class RenamePlayerRequest(_message.Message):
    __slots__ = ("table_id", "name", "request_id", "user_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    name: str
    request_id: str
    user_id: str
    def __init__(self, table_id: _Optional[str] = ..., name: _Optional[str] = ..., request_id: _Optional[str] = ..., user_id: _Optional[str] = ...) -> None: ...

class RenamePlayerResponse(_message.Message):
    __slots__ = ("state",)
    STATE_FIELD_NUMBER: _ClassVar[int]
    state: _table_pb2.State
    def __init__(self, state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class SendMessageRequest(_message.Message):
    __slots__ = ("table_id", "text", "request_id", "user_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    text: str
    request_id: str
    user_id: str
    def __init__(self, table_id: _Optional[str] = ..., text: _Optional[str] = ..., request_id: _Optional[str] = ..., user_id: _Optional[str] = ...) -> None: ...

class SendMessageResponse(_message.Message):
    __slots__ = ("seq",)
    SEQ_FIELD_NUMBER: _ClassVar[int]
    seq: int
    def __init__(self, seq: _Optional[int] = ...) -> None: ...

class HandOverSeatRequest(_message.Message):
    __slots__ = ("table_id", "seat", "name", "request_id", "user_id", "replaced_user_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    REPLACED_USER_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    seat: int
    name: str
    request_id: str
    user_id: str
    replaced_user_id: str
    def __init__(self, table_id: _Optional[str] = ..., seat: _Optional[int] = ..., name: _Optional[str] = ..., request_id: _Optional[str] = ..., user_id: _Optional[str] = ..., replaced_user_id: _Optional[str] = ...) -> None: ...

class HandOverSeatResponse(_message.Message):
    __slots__ = ("seat_token", "state")
    SEAT_TOKEN_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    seat_token: str
    state: _table_pb2.State
    def __init__(self, seat_token: _Optional[str] = ..., state: _Optional[_Union[_table_pb2.State, _Mapping]] = ...) -> None: ...

class ForkTableRequest(_message.Message):
    __slots__ = ("table_id", "seq", "request_id")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    seq: int
    request_id: str
    def __init__(self, table_id: _Optional[str] = ..., seq: _Optional[int] = ..., request_id: _Optional[str] = ...) -> None: ...

class ForkTableResponse(_message.Message):
    __slots__ = ("table_id", "invite_code", "host_token", "watch_token")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    HOST_TOKEN_FIELD_NUMBER: _ClassVar[int]
    WATCH_TOKEN_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    invite_code: str
    host_token: str
    watch_token: str
    def __init__(self, table_id: _Optional[str] = ..., invite_code: _Optional[str] = ..., host_token: _Optional[str] = ..., watch_token: _Optional[str] = ...) -> None: ...

class UpdateMetadataRequest(_message.Message):
    __slots__ = ("table_id", "metadata", "request_id")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    metadata: _containers.ScalarMap[str, str]
    request_id: str
    def __init__(self, table_id: _Optional[str] = ..., metadata: _Optional[_Mapping[str, str]] = ..., request_id: _Optional[str] = ...) -> None: ...

class UpdateMetadataResponse(_message.Message):
    __slots__ = ("metadata",)
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    METADATA_FIELD_NUMBER: _ClassVar[int]
    metadata: _containers.ScalarMap[str, str]
    def __init__(self, metadata: _Optional[_Mapping[str, str]] = ...) -> None: ...

class ListChangesRequest(_message.Message):
    __slots__ = ("cursor", "kinds", "page_size")
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    kinds: _containers.RepeatedScalarFieldContainer[str]
    page_size: int
    def __init__(self, cursor: _Optional[str] = ..., kinds: _Optional[_Iterable[str]] = ..., page_size: _Optional[int] = ...) -> None: ...

class ListChangesResponse(_message.Message):
    __slots__ = ("changes", "next_cursor")
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    NEXT_CURSOR_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedCompositeFieldContainer[_table_pb2.Change]
    next_cursor: str
    def __init__(self, changes: _Optional[_Iterable[_Union[_table_pb2.Change, _Mapping]]] = ..., next_cursor: _Optional[str] = ...) -> None: ...

class WatchChangesRequest(_message.Message):
    __slots__ = ("cursor", "kinds")
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    KINDS_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    kinds: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, cursor: _Optional[str] = ..., kinds: _Optional[_Iterable[str]] = ...) -> None: ...

class WatchChangesResponse(_message.Message):
    __slots__ = ("changes", "next_cursor")
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    NEXT_CURSOR_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedCompositeFieldContainer[_table_pb2.Change]
    next_cursor: str
    def __init__(self, changes: _Optional[_Iterable[_Union[_table_pb2.Change, _Mapping]]] = ..., next_cursor: _Optional[str] = ...) -> None: ...

class EraseUserRequest(_message.Message):
    __slots__ = ("user_id", "replacement_id")
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    REPLACEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    user_id: str
    replacement_id: str
    def __init__(self, user_id: _Optional[str] = ..., replacement_id: _Optional[str] = ...) -> None: ...

class EraseUserResponse(_message.Message):
    __slots__ = ("table_count", "replacement_id")
    TABLE_COUNT_FIELD_NUMBER: _ClassVar[int]
    REPLACEMENT_ID_FIELD_NUMBER: _ClassVar[int]
    table_count: int
    replacement_id: str
    def __init__(self, table_count: _Optional[int] = ..., replacement_id: _Optional[str] = ...) -> None: ...

class ListRatingsRequest(_message.Message):
    __slots__ = ("variant", "page_size", "page_token")
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    variant: str
    page_size: int
    page_token: str
    def __init__(self, variant: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListRatingsResponse(_message.Message):
    __slots__ = ("ratings", "next_page_token")
    RATINGS_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    ratings: _containers.RepeatedCompositeFieldContainer[_table_pb2.Rating]
    next_page_token: str
    def __init__(self, ratings: _Optional[_Iterable[_Union[_table_pb2.Rating, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class GetKeyRequest(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class GetKeyResponse(_message.Message):
    __slots__ = ("application", "key_id", "read_only")
    APPLICATION_FIELD_NUMBER: _ClassVar[int]
    KEY_ID_FIELD_NUMBER: _ClassVar[int]
    READ_ONLY_FIELD_NUMBER: _ClassVar[int]
    application: str
    key_id: str
    read_only: bool
    def __init__(self, application: _Optional[str] = ..., key_id: _Optional[str] = ..., read_only: _Optional[bool] = ...) -> None: ...

class GetRatingRequest(_message.Message):
    __slots__ = ("variant", "user_id")
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    variant: str
    user_id: str
    def __init__(self, variant: _Optional[str] = ..., user_id: _Optional[str] = ...) -> None: ...

class GetRatingResponse(_message.Message):
    __slots__ = ("rating", "rank")
    RATING_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    rating: _table_pb2.Rating
    rank: int
    def __init__(self, rating: _Optional[_Union[_table_pb2.Rating, _Mapping]] = ..., rank: _Optional[int] = ...) -> None: ...
