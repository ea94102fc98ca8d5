import datetime

from google.protobuf import duration_pb2 as _duration_pb2
from google.protobuf import struct_pb2 as _struct_pb2
from google.protobuf import timestamp_pb2 as _timestamp_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class TableStatus(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    TABLE_STATUS_UNSPECIFIED: _ClassVar[TableStatus]
    TABLE_STATUS_WAITING: _ClassVar[TableStatus]
    TABLE_STATUS_PLAYING: _ClassVar[TableStatus]
    TABLE_STATUS_FINISHED: _ClassVar[TableStatus]
    TABLE_STATUS_ABORTED: _ClassVar[TableStatus]
    TABLE_STATUS_SUSPENDED: _ClassVar[TableStatus]

class Layout(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    LAYOUT_UNSPECIFIED: _ClassVar[Layout]
    LAYOUT_ROW: _ClassVar[Layout]
    LAYOUT_FAN: _ClassVar[Layout]
    LAYOUT_PILE: _ClassVar[Layout]
    LAYOUT_OVERLAP: _ClassVar[Layout]
TABLE_STATUS_UNSPECIFIED: TableStatus
TABLE_STATUS_WAITING: TableStatus
TABLE_STATUS_PLAYING: TableStatus
TABLE_STATUS_FINISHED: TableStatus
TABLE_STATUS_ABORTED: TableStatus
TABLE_STATUS_SUSPENDED: TableStatus
LAYOUT_UNSPECIFIED: Layout
LAYOUT_ROW: Layout
LAYOUT_FAN: Layout
LAYOUT_PILE: Layout
LAYOUT_OVERLAP: Layout

class Variant(_message.Message):
    __slots__ = ("id", "title", "min_seats", "max_seats", "options_schema", "rules_text", "rules_version", "labels", "bots", "house_rules", "position_schema", "seat_counts", "seat_facts", "bot_titles")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Labels
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Labels, _Mapping]] = ...) -> None: ...
    class BotTitlesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    MIN_SEATS_FIELD_NUMBER: _ClassVar[int]
    MAX_SEATS_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_SCHEMA_FIELD_NUMBER: _ClassVar[int]
    RULES_TEXT_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    BOTS_FIELD_NUMBER: _ClassVar[int]
    HOUSE_RULES_FIELD_NUMBER: _ClassVar[int]
    POSITION_SCHEMA_FIELD_NUMBER: _ClassVar[int]
    SEAT_COUNTS_FIELD_NUMBER: _ClassVar[int]
    SEAT_FACTS_FIELD_NUMBER: _ClassVar[int]
    BOT_TITLES_FIELD_NUMBER: _ClassVar[int]
    id: str
    title: str
    min_seats: int
    max_seats: int
    options_schema: _struct_pb2.Struct
    rules_text: str
    rules_version: int
    labels: _containers.MessageMap[str, Labels]
    bots: _containers.RepeatedScalarFieldContainer[str]
    house_rules: _containers.RepeatedCompositeFieldContainer[HouseRule]
    position_schema: _struct_pb2.Struct
    seat_counts: _containers.RepeatedScalarFieldContainer[int]
    seat_facts: _containers.RepeatedScalarFieldContainer[str]
    bot_titles: _containers.ScalarMap[str, str]
    def __init__(self, id: _Optional[str] = ..., title: _Optional[str] = ..., min_seats: _Optional[int] = ..., max_seats: _Optional[int] = ..., options_schema: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., rules_text: _Optional[str] = ..., rules_version: _Optional[int] = ..., labels: _Optional[_Mapping[str, Labels]] = ..., bots: _Optional[_Iterable[str]] = ..., house_rules: _Optional[_Iterable[_Union[HouseRule, _Mapping]]] = ..., position_schema: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., seat_counts: _Optional[_Iterable[int]] = ..., seat_facts: _Optional[_Iterable[str]] = ..., bot_titles: _Optional[_Mapping[str, str]] = ...) -> None: ...

class Labels(_message.Message):
    __slots__ = ("texts",)
    class TextsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TEXTS_FIELD_NUMBER: _ClassVar[int]
    texts: _containers.ScalarMap[str, str]
    def __init__(self, texts: _Optional[_Mapping[str, str]] = ...) -> None: ...

class State(_message.Message):
    __slots__ = ("table_id", "seq", "status", "seat", "players", "waiting_for", "may_act", "legal_moves", "zones", "facts", "scores", "result", "variant", "seats", "clock", "rigged", "suspension", "rematch_table_id", "match", "teams", "prompt", "notice", "barred_moves", "fork", "abort_reason", "start_time")
    class FactsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    WAITING_FOR_FIELD_NUMBER: _ClassVar[int]
    MAY_ACT_FIELD_NUMBER: _ClassVar[int]
    LEGAL_MOVES_FIELD_NUMBER: _ClassVar[int]
    ZONES_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    CLOCK_FIELD_NUMBER: _ClassVar[int]
    RIGGED_FIELD_NUMBER: _ClassVar[int]
    SUSPENSION_FIELD_NUMBER: _ClassVar[int]
    REMATCH_TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    NOTICE_FIELD_NUMBER: _ClassVar[int]
    BARRED_MOVES_FIELD_NUMBER: _ClassVar[int]
    FORK_FIELD_NUMBER: _ClassVar[int]
    ABORT_REASON_FIELD_NUMBER: _ClassVar[int]
    START_TIME_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    seq: int
    status: TableStatus
    seat: int
    players: _containers.RepeatedCompositeFieldContainer[Player]
    waiting_for: _containers.RepeatedScalarFieldContainer[int]
    may_act: _containers.RepeatedScalarFieldContainer[int]
    legal_moves: _containers.RepeatedCompositeFieldContainer[Move]
    zones: _containers.RepeatedCompositeFieldContainer[Zone]
    facts: _containers.ScalarMap[str, str]
    scores: _containers.RepeatedScalarFieldContainer[int]
    result: Result
    variant: str
    seats: int
    clock: Clock
    rigged: bool
    suspension: str
    rematch_table_id: str
    match: Match
    teams: _containers.RepeatedCompositeFieldContainer[Team]
    prompt: str
    notice: str
    barred_moves: _containers.RepeatedCompositeFieldContainer[BarredMove]
    fork: Fork
    abort_reason: str
    start_time: _timestamp_pb2.Timestamp
    def __init__(self, table_id: _Optional[str] = ..., seq: _Optional[int] = ..., status: _Optional[_Union[TableStatus, str]] = ..., seat: _Optional[int] = ..., players: _Optional[_Iterable[_Union[Player, _Mapping]]] = ..., waiting_for: _Optional[_Iterable[int]] = ..., may_act: _Optional[_Iterable[int]] = ..., legal_moves: _Optional[_Iterable[_Union[Move, _Mapping]]] = ..., zones: _Optional[_Iterable[_Union[Zone, _Mapping]]] = ..., facts: _Optional[_Mapping[str, str]] = ..., scores: _Optional[_Iterable[int]] = ..., result: _Optional[_Union[Result, _Mapping]] = ..., variant: _Optional[str] = ..., seats: _Optional[int] = ..., clock: _Optional[_Union[Clock, _Mapping]] = ..., rigged: _Optional[bool] = ..., suspension: _Optional[str] = ..., rematch_table_id: _Optional[str] = ..., match: _Optional[_Union[Match, _Mapping]] = ..., teams: _Optional[_Iterable[_Union[Team, _Mapping]]] = ..., prompt: _Optional[str] = ..., notice: _Optional[str] = ..., barred_moves: _Optional[_Iterable[_Union[BarredMove, _Mapping]]] = ..., fork: _Optional[_Union[Fork, _Mapping]] = ..., abort_reason: _Optional[str] = ..., start_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Player(_message.Message):
    __slots__ = ("seat", "name", "facts", "bot", "connected", "resigned", "away", "expected", "user_id", "display_name", "declined")
    class FactsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    SEAT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    CONNECTED_FIELD_NUMBER: _ClassVar[int]
    RESIGNED_FIELD_NUMBER: _ClassVar[int]
    AWAY_FIELD_NUMBER: _ClassVar[int]
    EXPECTED_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_NAME_FIELD_NUMBER: _ClassVar[int]
    DECLINED_FIELD_NUMBER: _ClassVar[int]
    seat: int
    name: str
    facts: _containers.ScalarMap[str, str]
    bot: str
    connected: bool
    resigned: bool
    away: bool
    expected: bool
    user_id: str
    display_name: str
    declined: bool
    def __init__(self, seat: _Optional[int] = ..., name: _Optional[str] = ..., facts: _Optional[_Mapping[str, str]] = ..., bot: _Optional[str] = ..., connected: _Optional[bool] = ..., resigned: _Optional[bool] = ..., away: _Optional[bool] = ..., expected: _Optional[bool] = ..., user_id: _Optional[str] = ..., display_name: _Optional[str] = ..., declined: _Optional[bool] = ...) -> None: ...

class Move(_message.Message):
    __slots__ = ("text", "verb", "cards", "target", "words", "label", "side", "risky")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VERB_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    WORDS_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    SIDE_FIELD_NUMBER: _ClassVar[int]
    RISKY_FIELD_NUMBER: _ClassVar[int]
    text: str
    verb: str
    cards: _containers.RepeatedScalarFieldContainer[str]
    target: str
    words: _containers.RepeatedScalarFieldContainer[str]
    label: str
    side: bool
    risky: bool
    def __init__(self, text: _Optional[str] = ..., verb: _Optional[str] = ..., cards: _Optional[_Iterable[str]] = ..., target: _Optional[str] = ..., words: _Optional[_Iterable[str]] = ..., label: _Optional[str] = ..., side: _Optional[bool] = ..., risky: _Optional[bool] = ...) -> None: ...

class Zone(_message.Message):
    __slots__ = ("name", "seat", "index", "count", "cards", "facts", "layout", "mirror")
    class FactsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    MIRROR_FIELD_NUMBER: _ClassVar[int]
    name: str
    seat: int
    index: int
    count: int
    cards: _containers.RepeatedScalarFieldContainer[str]
    facts: _containers.ScalarMap[str, str]
    layout: Layout
    mirror: bool
    def __init__(self, name: _Optional[str] = ..., seat: _Optional[int] = ..., index: _Optional[int] = ..., count: _Optional[int] = ..., cards: _Optional[_Iterable[str]] = ..., facts: _Optional[_Mapping[str, str]] = ..., layout: _Optional[_Union[Layout, str]] = ..., mirror: _Optional[bool] = ...) -> None: ...

class Place(_message.Message):
    __slots__ = ("name", "seat", "index")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    name: str
    seat: int
    index: int
    def __init__(self, name: _Optional[str] = ..., seat: _Optional[int] = ..., index: _Optional[int] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("seq", "kind", "seat", "cards", "count", "source", "destination", "values", "time", "text")
    class ValuesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    SEQ_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    DESTINATION_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    seq: int
    kind: str
    seat: int
    cards: _containers.RepeatedScalarFieldContainer[str]
    count: int
    source: Place
    destination: Place
    values: _containers.ScalarMap[str, str]
    time: _timestamp_pb2.Timestamp
    text: str
    def __init__(self, seq: _Optional[int] = ..., kind: _Optional[str] = ..., seat: _Optional[int] = ..., cards: _Optional[_Iterable[str]] = ..., count: _Optional[int] = ..., source: _Optional[_Union[Place, _Mapping]] = ..., destination: _Optional[_Union[Place, _Mapping]] = ..., values: _Optional[_Mapping[str, str]] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., text: _Optional[str] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("places", "scores", "settlement", "losers", "reason", "facts", "participants", "text")
    class FactsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    PLACES_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    SETTLEMENT_FIELD_NUMBER: _ClassVar[int]
    LOSERS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    PARTICIPANTS_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    places: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.RepeatedScalarFieldContainer[int]
    settlement: _containers.RepeatedScalarFieldContainer[int]
    losers: _containers.RepeatedScalarFieldContainer[int]
    reason: str
    facts: _containers.ScalarMap[str, str]
    participants: _containers.RepeatedCompositeFieldContainer[Participant]
    text: str
    def __init__(self, places: _Optional[_Iterable[int]] = ..., scores: _Optional[_Iterable[int]] = ..., settlement: _Optional[_Iterable[int]] = ..., losers: _Optional[_Iterable[int]] = ..., reason: _Optional[str] = ..., facts: _Optional[_Mapping[str, str]] = ..., participants: _Optional[_Iterable[_Union[Participant, _Mapping]]] = ..., text: _Optional[str] = ...) -> None: ...

class Row(_message.Message):
    __slots__ = ("cells", "facts")
    class FactsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    CELLS_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    cells: _containers.RepeatedCompositeFieldContainer[Cell]
    facts: _containers.ScalarMap[str, str]
    def __init__(self, cells: _Optional[_Iterable[_Union[Cell, _Mapping]]] = ..., facts: _Optional[_Mapping[str, str]] = ...) -> None: ...

class Cell(_message.Message):
    __slots__ = ("bid", "tricks", "points", "total", "values")
    class ValuesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    BID_FIELD_NUMBER: _ClassVar[int]
    TRICKS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    bid: int
    tricks: int
    points: int
    total: int
    values: _containers.ScalarMap[str, str]
    def __init__(self, bid: _Optional[int] = ..., tricks: _Optional[int] = ..., points: _Optional[int] = ..., total: _Optional[int] = ..., values: _Optional[_Mapping[str, str]] = ...) -> None: ...

class Clock(_message.Message):
    __slots__ = ("deadline", "server_time")
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    SERVER_TIME_FIELD_NUMBER: _ClassVar[int]
    deadline: _timestamp_pb2.Timestamp
    server_time: _timestamp_pb2.Timestamp
    def __init__(self, deadline: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., server_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class TableSettings(_message.Message):
    __slots__ = ("move_time", "max_timeouts", "bot_delay", "hints", "end_on_forfeit", "key_only", "public", "rated", "chat", "manual_start", "bot")
    MOVE_TIME_FIELD_NUMBER: _ClassVar[int]
    MAX_TIMEOUTS_FIELD_NUMBER: _ClassVar[int]
    BOT_DELAY_FIELD_NUMBER: _ClassVar[int]
    HINTS_FIELD_NUMBER: _ClassVar[int]
    END_ON_FORFEIT_FIELD_NUMBER: _ClassVar[int]
    KEY_ONLY_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_FIELD_NUMBER: _ClassVar[int]
    RATED_FIELD_NUMBER: _ClassVar[int]
    CHAT_FIELD_NUMBER: _ClassVar[int]
    MANUAL_START_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    move_time: _duration_pb2.Duration
    max_timeouts: int
    bot_delay: _duration_pb2.Duration
    hints: bool
    end_on_forfeit: bool
    key_only: bool
    public: bool
    rated: bool
    chat: bool
    manual_start: bool
    bot: str
    def __init__(self, move_time: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., max_timeouts: _Optional[int] = ..., bot_delay: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ..., hints: _Optional[bool] = ..., end_on_forfeit: _Optional[bool] = ..., key_only: _Optional[bool] = ..., public: _Optional[bool] = ..., rated: _Optional[bool] = ..., chat: _Optional[bool] = ..., manual_start: _Optional[bool] = ..., bot: _Optional[str] = ...) -> None: ...

class Rig(_message.Message):
    __slots__ = ("seed", "deals", "moves", "position", "frozen_clock", "carry")
    SEED_FIELD_NUMBER: _ClassVar[int]
    DEALS_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    FROZEN_CLOCK_FIELD_NUMBER: _ClassVar[int]
    CARRY_FIELD_NUMBER: _ClassVar[int]
    seed: str
    deals: _containers.RepeatedCompositeFieldContainer[RiggedDeal]
    moves: _containers.RepeatedCompositeFieldContainer[RiggedMove]
    position: _struct_pb2.Struct
    frozen_clock: bool
    carry: _containers.RepeatedCompositeFieldContainer[_struct_pb2.Struct]
    def __init__(self, seed: _Optional[str] = ..., deals: _Optional[_Iterable[_Union[RiggedDeal, _Mapping]]] = ..., moves: _Optional[_Iterable[_Union[RiggedMove, _Mapping]]] = ..., position: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., frozen_clock: _Optional[bool] = ..., carry: _Optional[_Iterable[_Union[_struct_pb2.Struct, _Mapping]]] = ...) -> None: ...

class RiggedDeal(_message.Message):
    __slots__ = ("hands", "stock")
    HANDS_FIELD_NUMBER: _ClassVar[int]
    STOCK_FIELD_NUMBER: _ClassVar[int]
    hands: _containers.RepeatedScalarFieldContainer[str]
    stock: str
    def __init__(self, hands: _Optional[_Iterable[str]] = ..., stock: _Optional[str] = ...) -> None: ...

class Table(_message.Message):
    __slots__ = ("table_id", "variant", "rules_version", "options", "settings", "create_time", "invite_code", "watch_token", "seed_commitment", "seed", "rematch_seed_commitment", "house_rules", "house_rule_versions", "match", "metadata", "stake", "rules_text")
    class HouseRuleVersionsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: int
        def __init__(self, key: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    WATCH_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SEED_COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    REMATCH_SEED_COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    HOUSE_RULES_FIELD_NUMBER: _ClassVar[int]
    HOUSE_RULE_VERSIONS_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    STAKE_FIELD_NUMBER: _ClassVar[int]
    RULES_TEXT_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    variant: str
    rules_version: int
    options: _struct_pb2.Struct
    settings: TableSettings
    create_time: _timestamp_pb2.Timestamp
    invite_code: str
    watch_token: str
    seed_commitment: str
    seed: str
    rematch_seed_commitment: str
    house_rules: _struct_pb2.Struct
    house_rule_versions: _containers.ScalarMap[str, int]
    match: MatchSettings
    metadata: _containers.ScalarMap[str, str]
    stake: Stake
    rules_text: str
    def __init__(self, table_id: _Optional[str] = ..., variant: _Optional[str] = ..., rules_version: _Optional[int] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., settings: _Optional[_Union[TableSettings, _Mapping]] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., invite_code: _Optional[str] = ..., watch_token: _Optional[str] = ..., seed_commitment: _Optional[str] = ..., seed: _Optional[str] = ..., rematch_seed_commitment: _Optional[str] = ..., house_rules: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., house_rule_versions: _Optional[_Mapping[str, int]] = ..., match: _Optional[_Union[MatchSettings, _Mapping]] = ..., metadata: _Optional[_Mapping[str, str]] = ..., stake: _Optional[_Union[Stake, _Mapping]] = ..., rules_text: _Optional[str] = ...) -> None: ...

class TableSummary(_message.Message):
    __slots__ = ("table_id", "variant", "status", "seq", "create_time", "update_time", "seats", "players", "metadata", "waiting_for", "waiting_for_users", "deadline", "match", "result", "abort_reason", "fork", "teams", "settings", "stake", "payouts")
    class MetadataEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TIME_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    METADATA_FIELD_NUMBER: _ClassVar[int]
    WAITING_FOR_FIELD_NUMBER: _ClassVar[int]
    WAITING_FOR_USERS_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    ABORT_REASON_FIELD_NUMBER: _ClassVar[int]
    FORK_FIELD_NUMBER: _ClassVar[int]
    TEAMS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    STAKE_FIELD_NUMBER: _ClassVar[int]
    PAYOUTS_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    variant: str
    status: TableStatus
    seq: int
    create_time: _timestamp_pb2.Timestamp
    update_time: _timestamp_pb2.Timestamp
    seats: int
    players: _containers.RepeatedCompositeFieldContainer[Player]
    metadata: _containers.ScalarMap[str, str]
    waiting_for: _containers.RepeatedScalarFieldContainer[int]
    waiting_for_users: _containers.RepeatedScalarFieldContainer[str]
    deadline: _timestamp_pb2.Timestamp
    match: Match
    result: Result
    abort_reason: str
    fork: Fork
    teams: _containers.RepeatedCompositeFieldContainer[Team]
    settings: TableSettings
    stake: Stake
    payouts: _containers.RepeatedCompositeFieldContainer[Payout]
    def __init__(self, table_id: _Optional[str] = ..., variant: _Optional[str] = ..., status: _Optional[_Union[TableStatus, str]] = ..., seq: _Optional[int] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., update_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., seats: _Optional[int] = ..., players: _Optional[_Iterable[_Union[Player, _Mapping]]] = ..., metadata: _Optional[_Mapping[str, str]] = ..., waiting_for: _Optional[_Iterable[int]] = ..., waiting_for_users: _Optional[_Iterable[str]] = ..., deadline: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., match: _Optional[_Union[Match, _Mapping]] = ..., result: _Optional[_Union[Result, _Mapping]] = ..., abort_reason: _Optional[str] = ..., fork: _Optional[_Union[Fork, _Mapping]] = ..., teams: _Optional[_Iterable[_Union[Team, _Mapping]]] = ..., settings: _Optional[_Union[TableSettings, _Mapping]] = ..., stake: _Optional[_Union[Stake, _Mapping]] = ..., payouts: _Optional[_Iterable[_Union[Payout, _Mapping]]] = ...) -> None: ...

class HouseRule(_message.Message):
    __slots__ = ("id", "title", "rules_text", "options_schema", "labels", "conflicts", "rules_version")
    class LabelsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: Labels
        def __init__(self, key: _Optional[str] = ..., value: _Optional[_Union[Labels, _Mapping]] = ...) -> None: ...
    ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    RULES_TEXT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_SCHEMA_FIELD_NUMBER: _ClassVar[int]
    LABELS_FIELD_NUMBER: _ClassVar[int]
    CONFLICTS_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    id: str
    title: str
    rules_text: str
    options_schema: _struct_pb2.Struct
    labels: _containers.MessageMap[str, Labels]
    conflicts: _containers.RepeatedScalarFieldContainer[str]
    rules_version: int
    def __init__(self, id: _Optional[str] = ..., title: _Optional[str] = ..., rules_text: _Optional[str] = ..., options_schema: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., labels: _Optional[_Mapping[str, Labels]] = ..., conflicts: _Optional[_Iterable[str]] = ..., rules_version: _Optional[int] = ...) -> None: ...

class Team(_message.Message):
    __slots__ = ("seats",)
    SEATS_FIELD_NUMBER: _ClassVar[int]
    seats: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, seats: _Optional[_Iterable[int]] = ...) -> None: ...

class BarredMove(_message.Message):
    __slots__ = ("move", "rule", "values", "reason")
    class ValuesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    MOVE_FIELD_NUMBER: _ClassVar[int]
    RULE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    move: Move
    rule: str
    values: _containers.ScalarMap[str, str]
    reason: str
    def __init__(self, move: _Optional[_Union[Move, _Mapping]] = ..., rule: _Optional[str] = ..., values: _Optional[_Mapping[str, str]] = ..., reason: _Optional[str] = ...) -> None: ...

class Column(_message.Message):
    __slots__ = ("name", "numeric", "title")
    NAME_FIELD_NUMBER: _ClassVar[int]
    NUMERIC_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    name: str
    numeric: bool
    title: str
    def __init__(self, name: _Optional[str] = ..., numeric: _Optional[bool] = ..., title: _Optional[str] = ...) -> None: ...

class Participant(_message.Message):
    __slots__ = ("seat", "user_id", "name", "bot", "place", "forfeited", "display_name", "score", "settlement", "won", "lost")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    PLACE_FIELD_NUMBER: _ClassVar[int]
    FORFEITED_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_NAME_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SETTLEMENT_FIELD_NUMBER: _ClassVar[int]
    WON_FIELD_NUMBER: _ClassVar[int]
    LOST_FIELD_NUMBER: _ClassVar[int]
    seat: int
    user_id: str
    name: str
    bot: str
    place: int
    forfeited: bool
    display_name: str
    score: int
    settlement: int
    won: bool
    lost: bool
    def __init__(self, seat: _Optional[int] = ..., user_id: _Optional[str] = ..., name: _Optional[str] = ..., bot: _Optional[str] = ..., place: _Optional[int] = ..., forfeited: _Optional[bool] = ..., display_name: _Optional[str] = ..., score: _Optional[int] = ..., settlement: _Optional[int] = ..., won: _Optional[bool] = ..., lost: _Optional[bool] = ...) -> None: ...

class MatchSettings(_message.Message):
    __slots__ = ("games", "wins", "losses", "auto_advance")
    GAMES_FIELD_NUMBER: _ClassVar[int]
    WINS_FIELD_NUMBER: _ClassVar[int]
    LOSSES_FIELD_NUMBER: _ClassVar[int]
    AUTO_ADVANCE_FIELD_NUMBER: _ClassVar[int]
    games: int
    wins: int
    losses: int
    auto_advance: _duration_pb2.Duration
    def __init__(self, games: _Optional[int] = ..., wins: _Optional[int] = ..., losses: _Optional[int] = ..., auto_advance: _Optional[_Union[datetime.timedelta, _duration_pb2.Duration, _Mapping]] = ...) -> None: ...

class Match(_message.Message):
    __slots__ = ("id", "game", "games", "standings", "over", "previous_table_id", "next_game_time", "participants", "text", "deadline")
    ID_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    OVER_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    NEXT_GAME_TIME_FIELD_NUMBER: _ClassVar[int]
    PARTICIPANTS_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    id: str
    game: int
    games: int
    standings: _containers.RepeatedCompositeFieldContainer[Standing]
    over: bool
    previous_table_id: str
    next_game_time: _timestamp_pb2.Timestamp
    participants: _containers.RepeatedCompositeFieldContainer[Participant]
    text: str
    deadline: _timestamp_pb2.Timestamp
    def __init__(self, id: _Optional[str] = ..., game: _Optional[int] = ..., games: _Optional[int] = ..., standings: _Optional[_Iterable[_Union[Standing, _Mapping]]] = ..., over: _Optional[bool] = ..., previous_table_id: _Optional[str] = ..., next_game_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., participants: _Optional[_Iterable[_Union[Participant, _Mapping]]] = ..., text: _Optional[str] = ..., deadline: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ...) -> None: ...

class Standing(_message.Message):
    __slots__ = ("seat", "display_name", "user_id", "wins", "losses", "score")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    DISPLAY_NAME_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    WINS_FIELD_NUMBER: _ClassVar[int]
    LOSSES_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    seat: int
    display_name: str
    user_id: str
    wins: int
    losses: int
    score: int
    def __init__(self, seat: _Optional[int] = ..., display_name: _Optional[str] = ..., user_id: _Optional[str] = ..., wins: _Optional[int] = ..., losses: _Optional[int] = ..., score: _Optional[int] = ...) -> None: ...

class Fork(_message.Message):
    __slots__ = ("table_id", "seq")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    SEQ_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    seq: int
    def __init__(self, table_id: _Optional[str] = ..., seq: _Optional[int] = ...) -> None: ...

class RiggedMove(_message.Message):
    __slots__ = ("seat", "move")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    seat: int
    move: str
    def __init__(self, seat: _Optional[int] = ..., move: _Optional[str] = ...) -> None: ...

class OpenTable(_message.Message):
    __slots__ = ("table_id", "invite_code", "variant", "options", "house_rules", "settings", "match", "seats", "players", "status", "full", "create_time", "stake")
    TABLE_ID_FIELD_NUMBER: _ClassVar[int]
    INVITE_CODE_FIELD_NUMBER: _ClassVar[int]
    VARIANT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    HOUSE_RULES_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    FULL_FIELD_NUMBER: _ClassVar[int]
    CREATE_TIME_FIELD_NUMBER: _ClassVar[int]
    STAKE_FIELD_NUMBER: _ClassVar[int]
    table_id: str
    invite_code: str
    variant: str
    options: _struct_pb2.Struct
    house_rules: _struct_pb2.Struct
    settings: TableSettings
    match: MatchSettings
    seats: int
    players: _containers.RepeatedCompositeFieldContainer[Player]
    status: TableStatus
    full: bool
    create_time: _timestamp_pb2.Timestamp
    stake: Stake
    def __init__(self, table_id: _Optional[str] = ..., invite_code: _Optional[str] = ..., variant: _Optional[str] = ..., options: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., house_rules: _Optional[_Union[_struct_pb2.Struct, _Mapping]] = ..., settings: _Optional[_Union[TableSettings, _Mapping]] = ..., match: _Optional[_Union[MatchSettings, _Mapping]] = ..., seats: _Optional[int] = ..., players: _Optional[_Iterable[_Union[Player, _Mapping]]] = ..., status: _Optional[_Union[TableStatus, str]] = ..., full: _Optional[bool] = ..., create_time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., stake: _Optional[_Union[Stake, _Mapping]] = ...) -> None: ...

class Change(_message.Message):
    __slots__ = ("cursor", "time", "kind", "table", "user_id", "payouts")
    CURSOR_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    PAYOUTS_FIELD_NUMBER: _ClassVar[int]
    cursor: str
    time: _timestamp_pb2.Timestamp
    kind: str
    table: TableSummary
    user_id: str
    payouts: _containers.RepeatedCompositeFieldContainer[Payout]
    def __init__(self, cursor: _Optional[str] = ..., time: _Optional[_Union[datetime.datetime, _timestamp_pb2.Timestamp, _Mapping]] = ..., kind: _Optional[str] = ..., table: _Optional[_Union[TableSummary, _Mapping]] = ..., user_id: _Optional[str] = ..., payouts: _Optional[_Iterable[_Union[Payout, _Mapping]]] = ...) -> None: ...

class Rating(_message.Message):
    __slots__ = ("user_id", "rating", "uncertainty", "games", "wins", "losses")
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    RATING_FIELD_NUMBER: _ClassVar[int]
    UNCERTAINTY_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    WINS_FIELD_NUMBER: _ClassVar[int]
    LOSSES_FIELD_NUMBER: _ClassVar[int]
    user_id: str
    rating: float
    uncertainty: float
    games: int
    wins: int
    losses: int
    def __init__(self, user_id: _Optional[str] = ..., rating: _Optional[float] = ..., uncertainty: _Optional[float] = ..., games: _Optional[int] = ..., wins: _Optional[int] = ..., losses: _Optional[int] = ...) -> None: ...

class Stake(_message.Message):
    __slots__ = ("amount", "shares", "per_point")
    AMOUNT_FIELD_NUMBER: _ClassVar[int]
    SHARES_FIELD_NUMBER: _ClassVar[int]
    PER_POINT_FIELD_NUMBER: _ClassVar[int]
    amount: int
    shares: _containers.RepeatedScalarFieldContainer[int]
    per_point: int
    def __init__(self, amount: _Optional[int] = ..., shares: _Optional[_Iterable[int]] = ..., per_point: _Optional[int] = ...) -> None: ...

class Payout(_message.Message):
    __slots__ = ("user_id", "amount", "seat")
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    AMOUNT_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    user_id: str
    amount: int
    seat: int
    def __init__(self, user_id: _Optional[str] = ..., amount: _Optional[int] = ..., seat: _Optional[int] = ...) -> None: ...

class Patch(_message.Message):
    __slots__ = ("seq", "dropped_zones", "zone_positions", "players", "waiting_for", "may_act", "legal_moves", "zones", "facts", "scores", "dropped_facts", "clock", "prompt", "notice", "barred_moves")
    class FactsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    SEQ_FIELD_NUMBER: _ClassVar[int]
    DROPPED_ZONES_FIELD_NUMBER: _ClassVar[int]
    ZONE_POSITIONS_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    WAITING_FOR_FIELD_NUMBER: _ClassVar[int]
    MAY_ACT_FIELD_NUMBER: _ClassVar[int]
    LEGAL_MOVES_FIELD_NUMBER: _ClassVar[int]
    ZONES_FIELD_NUMBER: _ClassVar[int]
    FACTS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    DROPPED_FACTS_FIELD_NUMBER: _ClassVar[int]
    CLOCK_FIELD_NUMBER: _ClassVar[int]
    PROMPT_FIELD_NUMBER: _ClassVar[int]
    NOTICE_FIELD_NUMBER: _ClassVar[int]
    BARRED_MOVES_FIELD_NUMBER: _ClassVar[int]
    seq: int
    dropped_zones: _containers.RepeatedScalarFieldContainer[int]
    zone_positions: _containers.RepeatedScalarFieldContainer[int]
    players: _containers.RepeatedCompositeFieldContainer[Player]
    waiting_for: _containers.RepeatedScalarFieldContainer[int]
    may_act: _containers.RepeatedScalarFieldContainer[int]
    legal_moves: _containers.RepeatedCompositeFieldContainer[Move]
    zones: _containers.RepeatedCompositeFieldContainer[Zone]
    facts: _containers.ScalarMap[str, str]
    scores: _containers.RepeatedScalarFieldContainer[int]
    dropped_facts: _containers.RepeatedScalarFieldContainer[str]
    clock: Clock
    prompt: str
    notice: str
    barred_moves: _containers.RepeatedCompositeFieldContainer[BarredMove]
    def __init__(self, seq: _Optional[int] = ..., dropped_zones: _Optional[_Iterable[int]] = ..., zone_positions: _Optional[_Iterable[int]] = ..., players: _Optional[_Iterable[_Union[Player, _Mapping]]] = ..., waiting_for: _Optional[_Iterable[int]] = ..., may_act: _Optional[_Iterable[int]] = ..., legal_moves: _Optional[_Iterable[_Union[Move, _Mapping]]] = ..., zones: _Optional[_Iterable[_Union[Zone, _Mapping]]] = ..., facts: _Optional[_Mapping[str, str]] = ..., scores: _Optional[_Iterable[int]] = ..., dropped_facts: _Optional[_Iterable[str]] = ..., clock: _Optional[_Union[Clock, _Mapping]] = ..., prompt: _Optional[str] = ..., notice: _Optional[str] = ..., barred_moves: _Optional[_Iterable[_Union[BarredMove, _Mapping]]] = ...) -> None: ...
