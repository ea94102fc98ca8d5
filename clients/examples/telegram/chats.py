"""Keeps one message true for each player's table, by following the change feed."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from aiogram import Bot
from aiogram.exceptions import TelegramBadRequest, TelegramForbiddenError, TelegramRetryAfter
from aiogram.types import InlineKeyboardMarkup
from drawing import draw

from kozyr.v1.table_pb2 import (
    TABLE_STATUS_ABORTED,
    TABLE_STATUS_FINISHED,
    TABLE_STATUS_PLAYING,
    TABLE_STATUS_WAITING,
    State,
)
from kozyr_client import Access, AsyncClient, CallError

_SCHEMA = """
CREATE TABLE IF NOT EXISTS feed AS SELECT '' AS cursor;
CREATE TABLE IF NOT EXISTS users (id INTEGER PRIMARY KEY, name, language);
-- A row lasts until its player has been told how the game ended.
CREATE TABLE IF NOT EXISTS seats (
    user INTEGER, table_id, message, sent_at, seq DEFAULT 0, UNIQUE (table_id, user)
);
CREATE INDEX IF NOT EXISTS seats_of_user ON seats (user);
"""
_KINDS = ("joined", "left", "started", "turn", "finished", "aborted", "deleted")
_SEAT = "user = :user_id AND table_id = :table_id"
_ADD_SEAT = "INSERT OR IGNORE INTO seats (user, table_id) SELECT id, ? FROM users WHERE id = ?"
_GONE = ("TABLE_NOT_FOUND", "USER_NOT_SEATED", "TABLE_DAMAGED")
_MESSAGE_GONE = ("message to edit not found", "message can't be edited", "MESSAGE_ID_INVALID")
_RECENT_ENTRIES = 6
_RETRY_SECONDS = 3

Next = Callable[..., Awaitable[Any]]


async def wait_when_told(make_request: Any, bot: Bot, method: Any) -> Any:
    while True:
        try:
            return await make_request(bot, method)
        except TelegramRetryAfter as flood:
            await asyncio.sleep(flood.retry_after)


class Chats:
    def __init__(self, path: str, client: AsyncClient, bot: Bot) -> None:
        self._client, self._bot = client, bot
        self._db = sqlite3.connect(path, isolation_level=None)
        self._db.executescript(_SCHEMA)
        self._stale: set[Access] = set()
        self._drawing: dict[Access, asyncio.Task[None]] = {}

    async def remember_user(self, handle: Next, update: Any, data: dict[str, Any]) -> Any:
        if user := data.get("event_from_user"):
            row = user.id, user.first_name, user.language_code or "en"
            self._db.execute("REPLACE INTO users VALUES (?, ?, ?)", row)
        return await handle(update, {**data, "user": user})

    def name(self, user: int) -> str:
        return self._user(user)[0]

    def client(self, user: int) -> AsyncClient:
        return self._client.with_language(self._user(user)[1])

    def latest_table(self, user: int) -> tuple[Access, int]:
        """The seat whose message is lowest in the chat, and the `seq` that it shows."""
        query = "SELECT table_id, seq FROM seats WHERE user = ? ORDER BY message DESC"
        table_id, seq = self._db.execute(query, [user]).fetchone() or ("none", 0)
        return Access(table_id, user_id=str(user)), seq

    async def follow_changes(self) -> None:
        while True:
            try:
                await self._read_feed()
            except CallError as error:
                if error.reason != "CURSOR_EXPIRED":
                    raise
                await self._skip_to_now()

    async def _skip_to_now(self) -> None:
        """The feed has dropped changes that we never read, so find the seats from the tables."""
        cursor = (await self._client.list_changes("now")).next_cursor
        for status in TABLE_STATUS_WAITING, TABLE_STATUS_PLAYING:
            token = None
            while token != "":
                page = await self._client.list_tables(status=status, page_token=token or "")
                seats = [(t.table_id, player.user_id) for t in page.tables for player in t.players]
                self._db.executemany(_ADD_SEAT, seats)
                token = page.next_page_token
        self._db.execute("UPDATE feed SET cursor = ?", [cursor])

    async def _read_feed(self) -> None:
        """Only a `joined` is stored. Any other change says to look again, as a start does."""
        self.redraw_where("TRUE")
        [(cursor,)] = self._db.execute("SELECT cursor FROM feed")
        async for change in self._client.watch_changes(cursor, kinds=_KINDS):
            table_id = change.table.table_id
            with self._db:
                self._db.execute("BEGIN")
                if change.kind == "joined":
                    self._db.execute(_ADD_SEAT, [table_id, change.user_id])
                self._db.execute("UPDATE feed SET cursor = ?", [change.cursor])
            self.redraw_where("table_id = ?", table_id)

    def redraw_where(self, condition: str, *values: object) -> None:
        query = f"SELECT user, table_id FROM seats WHERE {condition}"
        for user, table_id in self._db.execute(query, values).fetchall():
            self.redraw(Access(table_id, user_id=str(user)))

    def redraw(self, player: Access) -> None:
        """Each seat has a task of its own, so that one slow chat holds up no other."""
        self._stale.add(player)
        if player not in self._drawing:
            self._drawing[player] = asyncio.create_task(self._keep_drawing(player))

    async def _keep_drawing(self, player: Access) -> None:
        while player in self._stale:
            self._stale.remove(player)
            try:
                await self._draw(player)
            except TelegramForbiddenError:
                pass  # he has blocked us, and is told when he writes again
            except TelegramBadRequest as error:  # a repeat would be refused too
                logging.error("Telegram refused the table %s: %s", player.table_id, error.message)
            except Exception:
                logging.exception("Could not show the table %s", player.table_id)
                self._stale.add(player)
                await asyncio.sleep(_RETRY_SECONDS)
        del self._drawing[player]

    async def _draw(self, player: Access) -> None:
        if not (row := self._on_seat("SELECT message, sent_at, seq FROM seats", player).fetchone()):
            return
        (message, sent_at, shown), user = row, int(player.user_id)
        state, text, buttons = await self._look(player)
        if state.table_id not in ("", player.table_id):  # regrouped: the new seat has its own row
            await self._delete(user, message)
            self._on_seat("DELETE FROM seats", player)
            return
        over = state.status in (TABLE_STATUS_FINISHED, TABLE_STATUS_ABORTED)
        rings = (over or state.seat in state.waiting_for) and state.seq != sent_at
        if rings or not message:  # only a new message makes a phone ring
            # A crash just here sends it twice, so a result is left to the edit below.
            sent = await self._bot.send_message(
                user, state.prompt if over else text, reply_markup=None if over else buttons
            )
            old, message, shown = message, sent.message_id, state.seq
            change = "UPDATE seats SET message = :id, sent_at = :seq, seq = :seq"
            self._on_seat(change, player, id=message, seq=state.seq)
            await self._delete(user, old)
        if over or state.seq != shown:
            await self._edit(player, message, text, buttons)
            self._on_seat("UPDATE seats SET seq = :seq", player, seq=state.seq)
        if over and player not in self._stale:
            self._on_seat("DELETE FROM seats", player)

    async def _look(self, player: Access) -> tuple[State, str, InlineKeyboardMarkup | None]:
        client, (_, language) = self.client(int(player.user_id)), self._user(int(player.user_id))
        try:
            table = await client.get_state_as_text(player)
            events = await client.list_events(player, max(table.state.seq - _RECENT_ENTRIES, 0))
        except CallError as error:
            if error.reason not in _GONE:
                raise
            why = error.localized_message
            return State(status=TABLE_STATUS_ABORTED, prompt=why), why, None
        return table.state, *draw(language, table, events)

    async def _delete(self, user: int, message: int | None) -> None:
        if message:
            with suppress(TelegramBadRequest):  # it is too old, or he has deleted it
                await self._bot.delete_message(user, message)

    async def _edit(
        self, player: Access, message: int, text: str, buttons: InlineKeyboardMarkup | None
    ) -> None:
        try:
            await self._bot.edit_message_text(
                text, chat_id=player.user_id, message_id=message, reply_markup=buttons
            )
        except TelegramBadRequest as error:
            if any(cause in error.message for cause in _MESSAGE_GONE):
                self._on_seat("UPDATE seats SET message = NULL", player)
                self._stale.add(player)  # so that another is sent
            elif "not modified" not in error.message:
                raise

    def _on_seat(self, statement: str, player: Access, **values: int) -> sqlite3.Cursor:
        return self._db.execute(f"{statement} WHERE {_SEAT}", vars(player) | values)

    def _user(self, user: int) -> tuple[str, str]:
        query = "SELECT name, language FROM users WHERE id = ?"
        return self._db.execute(query, [user]).fetchone() or ("?", "en")
