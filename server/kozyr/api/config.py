"""What an operator can set. The flags of `kozyr serve` say what each means."""

from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from msgspec import Struct

from kozyr.text import Languages


class Periods(Struct, frozen=True, kw_only=True):
    """In milliseconds. None is for ever."""

    heartbeat: int
    keep_abandoned: int | None
    keep_finished: int | None
    keep_changes: int


class Limits(Struct, frozen=True, kw_only=True):
    message_bytes: int
    json_values: int
    name_length: int
    option_bytes: int
    option_depth: int
    option_items: int
    streams: int
    stream_backlog: int
    calls_per_second: float  # 0 is no limit, here and below
    tables_per_second: float
    wrong_invites_per_minute: float
    messages_per_minute: float


class Tls(Struct, frozen=True):
    certificate: Path
    key: Path


class Config(Struct, frozen=True, kw_only=True):
    host: str
    port: int
    http_port: int
    db: str
    testing: bool
    test_key: bool
    open: bool
    tls: Tls | None
    cors_origins: list[str]
    trusted_proxies: list[IPv4Network | IPv6Network]
    plugin_files: list[Path]
    variants: list[str]
    languages: Languages
    rule_timeout: float  # seconds
    bot_workers: int
    think_ms: int
    cached_tables: int
    periods: Periods
    limits: Limits
