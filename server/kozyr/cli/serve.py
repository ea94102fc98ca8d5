"""`kozyr serve`: the flags. Each is also a variable, so `--http-port` is `KOZYR_HTTP_PORT`."""

import re
from enum import StrEnum
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any

import typer

from kozyr.api.calls.fields import MAX_RIGGED_MOVES
from kozyr.api.config import Config, Limits, Periods, Tls
from kozyr.api.logs import configure_logs
from kozyr.api.serving import CannotStartError, serve
from kozyr.cli.common import DEFAULT_DB, Database, PluginFiles, fail, new_command
from kozyr.cli.table_flags import RuleTimeoutFlag
from kozyr.plugins.watchdog import DEFAULT_SECONDS
from kozyr.text import Languages, TranslationError

app = new_command()

_PERIOD = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?) ?(ms|s|m|h|d)")
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/?#*]+|\*|null")
_MILLISECONDS = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


def _flag(name: str, help: str, panel: str | None = None, **more: Any) -> Any:
    variable = "KOZYR_" + name.upper().replace("-", "_")
    return typer.Option(f"--{name}", envvar=variable, help=help, rich_help_panel=panel, **more)


def _limit(name: str, help: str, min: int = 1) -> Any:
    return _flag(name, help, "Limits", min=min)


def _rate(name: str, help: str, usual: int) -> Any:
    shown = f"{usual}; none under --testing"
    return _flag(name, f"{help} 0 is no limit.", "Limits", min=0, show_default=shown)


def _period(name: str, help: str) -> Any:
    return _flag(name, help, "Tables", parser=_read_period, metavar="PERIOD")


def _read_period(text: str) -> int:
    parts = _PERIOD.fullmatch(text.strip().lower())
    if parts and text.strip().endswith("M"):
        raise typer.BadParameter("M could mean minutes or months. Write 1m for a minute, or 30d")
    if not parts or not (period := round(float(parts[1]) * _MILLISECONDS[parts[2]])):
        raise typer.BadParameter("write a period such as 30s, 15m, 12h or 90d")
    return period


_CALLS, _TABLES, _WRONG_INVITES, _MESSAGES = 1000, 10, 30, 30
_JSON_VALUES = 8192
_PORT = {"min": 0, "max": 65535}
_FILE: dict[str, Any] = {"exists": True, "dir_okay": False}


@app.command()
def run(
    host: Annotated[str, _flag("host", "The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, _flag("port", "For gRPC. 0 picks a free one.", None, **_PORT)] = 50051,
    http_port: Annotated[
        int | None,
        _flag(
            "http-port",
            "For Connect, gRPC-Web, the web table, health and metrics.",
            None,
            show_default="8080; a free one if --port is 0",
            **_PORT,
        ),
    ] = None,
    db: Database = DEFAULT_DB,
    testing: Annotated[
        bool, _flag("testing", "Allow rigs, AdvanceClock and faults. Log exception messages.")
    ] = False,
    test_key: Annotated[
        bool, _flag("test-key", "With --testing: print a key that lasts until the server stops.")
    ] = False,
    plugin: PluginFiles = None,
    variant: Annotated[
        list[str] | None,
        _flag("variant", "Offer only this variant for new tables. May be repeated.", metavar="ID"),
    ] = None,
    rule_timeout: RuleTimeoutFlag = DEFAULT_SECONDS,
    translation: Annotated[
        list[Path] | None,
        _flag("translation", "A translation to add. May be repeated.", metavar="FILE.po", **_FILE),
    ] = None,
    log_level: Annotated[
        LogLevel, _flag("log-level", "debug adds the moves that were made.", case_sensitive=False)
    ] = LogLevel.INFO,
    open: Annotated[
        bool, _flag("open", "Take anonymous tables beyond loopback, or beside keys.", "Access")
    ] = False,
    tls_cert: Annotated[
        Path | None,
        _flag("tls-cert", "A PEM certificate chain, for both ports.", "Access", **_FILE),
    ] = None,
    tls_key: Annotated[Path | None, _flag("tls-key", "Its PEM key.", "Access", **_FILE)] = None,
    cors_origin: Annotated[
        list[str] | None,
        _flag("cors-origin", "A site whose pages may call. May be repeated.", "Access"),
    ] = None,
    trusted_proxy: Annotated[
        list[str] | None,
        _flag(
            "trusted-proxy",
            "An address or network whose X-Forwarded-For is believed. May be repeated.",
            "Access",
        ),
    ] = None,
    expire_abandoned: Annotated[
        int | None, _period("expire-abandoned", "Abort tables that are deserted for this long.")
    ] = None,
    expire_finished: Annotated[
        int | None, _period("expire-finished", "Delete ended tables after this long.")
    ] = None,
    keep_changes: Annotated[
        int | None, _period("keep-changes", "How long the change feed goes back; 30d unless set.")
    ] = None,
    heartbeat: Annotated[
        int | None, _period("heartbeat", "The longest silence on a stream; 15s unless set.")
    ] = None,
    cached_tables: Annotated[
        int, _flag("cached-tables", "Unwatched tables kept in memory.", "Tables", min=1)
    ] = 5000,
    bot_workers: Annotated[
        int, _flag("bot-workers", "Processes for strong bots to think in.", "Tables", min=0)
    ] = 2,
    think_ms: Annotated[
        int, _flag("think-ms", "The most CPU time for a strong bot's move.", "Tables", min=1)
    ] = 200,
    max_message_bytes: Annotated[int, _limit("max-message-bytes", "Of a request.", 1024)] = 262_144,
    max_name_length: Annotated[int, _limit("max-name-length", "In characters.")] = 100,
    max_option_bytes: Annotated[int, _limit("max-option-bytes", "Of all options.")] = 32_768,
    max_option_depth: Annotated[int, _limit("max-option-depth", "Levels of nesting.")] = 8,
    max_option_items: Annotated[
        int, _limit("max-option-items", "In one list, such as a set of a schedule.")
    ] = 200,
    max_streams: Annotated[
        int, _limit("max-streams", "On a table: for each player, its host, and its spectators.")
    ] = 200,
    max_stream_backlog: Annotated[
        int, _limit("max-stream-backlog", "Unsent updates before a slow reader is cut off.")
    ] = 256,
    calls_per_second: Annotated[
        float | None, _rate("calls-per-second", "For each token or address.", _CALLS)
    ] = None,
    tables_per_second: Annotated[
        float | None, _rate("tables-per-second", "New tables, for each address.", _TABLES)
    ] = None,
    wrong_invites_per_minute: Annotated[
        float | None, _rate("wrong-invites-per-minute", "For each address.", _WRONG_INVITES)
    ] = None,
    messages_per_minute: Annotated[
        float | None, _rate("messages-per-minute", "Table talk, for each player.", _MESSAGES)
    ] = None,
) -> None:
    """Run the server."""
    if (tls_cert is None) != (tls_key is None):
        fail("--tls-cert and --tls-key go together.")
    if test_key and not testing:
        fail("--test-key needs --testing. For a real application, use `kozyr keys add`.")
    try:
        proxies = [ip_network(proxy, strict=False) for proxy in _items(trusted_proxy)]
    except ValueError as error:
        fail(f"--trusted-proxy: {error}.")
    origins = [origin.rstrip("/").lower() for origin in _items(cors_origin)]
    for origin in origins:
        if not _ORIGIN.fullmatch(origin):  # no browser would ever send it
            fail(f"--cors-origin takes a scheme and a host, as https://your.site, not {origin!r}.")
    try:
        languages = Languages(translation or ())
    except TranslationError as error:
        fail(str(error))

    def rate(chosen: float | None, usual: int) -> float:
        return (0 if testing else usual) if chosen is None else chosen

    config = Config(
        host=host.strip("[]"),
        port=port,
        http_port=(8080 if port else 0) if http_port is None else http_port,
        db=db,
        testing=testing,
        test_key=test_key,
        open=open,
        tls=Tls(tls_cert, tls_key) if tls_cert and tls_key else None,
        cors_origins=origins,
        trusted_proxies=proxies,
        plugin_files=plugin or [],
        variants=_items(variant),
        languages=languages,
        rule_timeout=rule_timeout,
        bot_workers=bot_workers,
        think_ms=think_ms,
        cached_tables=cached_tables,
        periods=Periods(
            heartbeat=heartbeat or 15_000,
            keep_abandoned=expire_abandoned,
            keep_finished=expire_finished,
            keep_changes=keep_changes or 30 * _MILLISECONDS["d"],
        ),
        limits=Limits(
            message_bytes=max_message_bytes,
            # Options take four bytes a value at the least, and a rig has three for each move.
            json_values=max(max_option_bytes // 4, _JSON_VALUES) + 3 * MAX_RIGGED_MOVES * testing,
            name_length=max_name_length,
            option_bytes=max_option_bytes,
            option_depth=max_option_depth,
            option_items=max_option_items,
            streams=max_streams,
            stream_backlog=max_stream_backlog,
            calls_per_second=rate(calls_per_second, _CALLS),
            tables_per_second=rate(tables_per_second, _TABLES),
            wrong_invites_per_minute=rate(wrong_invites_per_minute, _WRONG_INVITES),
            messages_per_minute=rate(messages_per_minute, _MESSAGES),
        ),
    )
    configure_logs(log_level, testing=testing)
    try:
        serve(config)
    except CannotStartError as error:
        fail(str(error))


def _items(repeated: list[str] | None) -> list[str]:
    """A repeated flag's values, which may also be separated by commas."""
    return [item for value in repeated or () for item in value.replace(",", " ").split()]
