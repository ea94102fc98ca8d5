"""Every unary call of GameService, under its own name in snake case."""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import (
    TABLE_STATUS_UNSPECIFIED,
    Event,
    Move,
    Rig,
    Row,
    State,
    Table,
    TableSettings,
    TableStatus,
    Variant,
)
from kozyr_client._access import Who, access_of
from kozyr_client._core import Core, Plan, call


class Calls(Core):
    """A call that changes something gets a random `request_id` unless it is given one."""

    @call
    def list_variants(self) -> Plan[dict[str, Variant]]:
        """The games on offer, by id."""
        answer = yield from self._ask(pb.ListVariantsResponse, pb.ListVariantsRequest())
        return {variant.id: variant for variant in answer.variants}

    @call
    def create_table(
        self,
        variant: str,
        seats: int = 0,
        options: Mapping[str, Any] | None = None,
        *,
        move_time: float | None = None,
        max_timeouts: int | None = None,
        bot_delay: float | None = None,
        hints: bool = False,
        rig: Rig | Mapping[str, Any] | None = None,
        request_id: str = "",
    ) -> Plan[pb.CreateTableResponse]:
        """Make a table. Times are in seconds. The answer stands for the host in other calls."""
        settings = TableSettings(
            move_time=_duration(move_time),
            max_timeouts=max_timeouts,
            bot_delay=_duration(bot_delay),
            hints=hints,
        )
        request = pb.CreateTableRequest(
            variant=variant, seats=seats, settings=settings, rig=rig, request_id=_id(request_id)
        )
        request.options.update(options or {})
        return self._ask(pb.CreateTableResponse, request)

    @call
    def join_table(
        self,
        invite_code: str = "",
        name: str = "",
        *,
        seat: int | None = None,
        entropy: str = "",
        table_id: str = "",
        user_id: str = "",
        request_id: str = "",
    ) -> Plan[pb.JoinTableResponse]:
        """Take a seat. The answer stands for the player in other calls."""
        request = pb.JoinTableRequest(
            invite_code=invite_code,
            name=name,
            seat=seat,
            entropy=entropy,
            table_id=table_id,
            user_id=user_id,
            request_id=_id(request_id),
        )
        # With no user, the invite code is the credential, and the server would refuse a key.
        return self._ask(pb.JoinTableResponse, request, anonymous=not (user_id or table_id))

    @call
    def make_move(
        self, who: Who, move: str | Move, *, seen: State | int | None = None, request_id: str = ""
    ) -> Plan[pb.MakeMoveResponse]:
        """Play a move. Given the state that the player saw, a late one is refused as STALE_MOVE."""
        request = pb.MakeMoveRequest(
            **_user(who),
            move=move if isinstance(move, str) else move.text,
            seen_seq=_seq(seen),
            request_id=_id(request_id),
        )
        return self._ask(pb.MakeMoveResponse, request, who)

    @call
    def get_state(self, who: Who) -> Plan[State]:
        """The table as `who` sees it."""
        request = pb.GetStateRequest(**_user(who))
        return (yield from self._ask(pb.GetStateResponse, request, who)).state

    @call
    def get_score_sheet(self, who: Who) -> Plan[list[Row]]:
        """The sheet so far. It is empty in a game that keeps none."""
        request = pb.GetScoreSheetRequest(table_id=who.table_id)
        return list((yield from self._ask(pb.GetScoreSheetResponse, request, who)).rows)

    @call
    def list_events(self, who: Who, after_seq: int = 0) -> Plan[list[Event]]:
        """The history as `who` saw it, however many pages it takes."""
        request = pb.ListEventsRequest(**_user(who), after_seq=after_seq)
        events: list[Event] = []
        while True:
            page = yield from self._ask(pb.ListEventsResponse, request, who)
            events += page.events
            if not page.next_page_token:
                return events
            request.page_token = page.next_page_token

    @call
    def get_table(self, who: Who) -> Plan[Table]:
        """The table's options, settings, invite code and seed commitment."""
        request = pb.GetTableRequest(table_id=who.table_id)
        return (yield from self._ask(pb.GetTableResponse, request, who)).table

    @call
    def get_hint(self, who: Who) -> Plan[pb.GetHintResponse]:
        """The move that the best bot would make, if the table allows hints."""
        return self._ask(pb.GetHintResponse, pb.GetHintRequest(**_user(who)), who)

    @call
    def change_seat(self, who: Who, seat: int, *, request_id: str = "") -> Plan[State]:
        """Move to a free seat, before the start."""
        request = pb.ChangeSeatRequest(**_user(who), seat=seat, request_id=_id(request_id))
        return (yield from self._ask(pb.ChangeSeatResponse, request, who)).state

    @call
    def leave_table(self, who: Who, *, request_id: str = "") -> Plan[None]:
        """Give up the seat, before the start."""
        request = pb.LeaveTableRequest(**_user(who), request_id=_id(request_id))
        gone = ("TOKEN_REVOKED", "USER_NOT_SEATED")
        yield from self._ask(pb.LeaveTableResponse, request, who, done_if=gone)

    @call
    def resign(self, who: Who, *, request_id: str = "") -> Plan[State]:
        """Hand the seat to a bot for the rest of the game."""
        request = pb.ResignRequest(**_user(who), request_id=_id(request_id))
        return (yield from self._ask(pb.ResignResponse, request, who)).state

    @call
    def reclaim_seat(self, who: Who, *, request_id: str = "") -> Plan[State]:
        """Take the seat back from the bot that stands in after timeouts."""
        request = pb.ReclaimSeatRequest(**_user(who), request_id=_id(request_id))
        return (yield from self._ask(pb.ReclaimSeatResponse, request, who)).state

    @call
    def add_bot(
        self,
        host: Who,
        bot: str = "",
        *,
        seat: int | None = None,
        name: str = "",
        request_id: str = "",
    ) -> Plan[pb.AddBotResponse]:
        """Seat one of the variant's `bots`."""
        request = pb.AddBotRequest(
            table_id=host.table_id, bot=bot, seat=seat, name=name, request_id=_id(request_id)
        )
        return self._ask(pb.AddBotResponse, request, host)

    @call
    def remove_player(
        self, host: Who, seat: int, *, seen: State | int | None = None, request_id: str = ""
    ) -> Plan[State]:
        """Free a seat, or after the start hand it to a bot. `seen` guards against a newcomer."""
        request = pb.RemovePlayerRequest(
            table_id=host.table_id, seat=seat, seen_seq=_seq(seen), request_id=_id(request_id)
        )
        return (yield from self._ask(pb.RemovePlayerResponse, request, host)).state

    @call
    def start_table(self, host: Who, *, request_id: str = "") -> Plan[State]:
        """Start with the seats taken so far."""
        request = pb.StartTableRequest(table_id=host.table_id, request_id=_id(request_id))
        return (yield from self._ask(pb.StartTableResponse, request, host)).state

    @call
    def abort_table(self, host: Who, *, request_id: str = "") -> Plan[State]:
        """End the table without a result."""
        request = pb.AbortTableRequest(table_id=host.table_id, request_id=_id(request_id))
        return (yield from self._ask(pb.AbortTableResponse, request, host)).state

    @call
    def delete_table(self, host: Who) -> Plan[None]:
        """Erase the table and its history."""
        request = pb.DeleteTableRequest(table_id=host.table_id)
        yield from self._ask(pb.DeleteTableResponse, request, host, done_if=("TABLE_NOT_FOUND",))

    @call
    def rematch(self, who: Who, *, entropy: str = "") -> Plan[pb.RematchResponse]:
        """Make or find the next table. The answer stands for `who` at that table."""
        return self._ask(pb.RematchResponse, pb.RematchRequest(**_user(who), entropy=entropy), who)

    @call
    def export_game(self, who: Who) -> Plan[str]:
        """A finished game as the JSON text of a scenario file."""
        request = pb.ExportGameRequest(table_id=who.table_id)
        return (yield from self._ask(pb.ExportGameResponse, request, who)).scenario

    @call
    def list_tables(
        self,
        *,
        user_id: str = "",
        status: TableStatus = TABLE_STATUS_UNSPECIFIED,
        page_size: int = 0,
        page_token: str = "",
    ) -> Plan[pb.ListTablesResponse]:
        """One page of the application's tables, newest first."""
        request = pb.ListTablesRequest(
            user_id=user_id, status=status, page_size=page_size, page_token=page_token
        )
        return self._ask(pb.ListTablesResponse, request)

    @call
    def mint_seat_token(self, table_id: str, user_id: str) -> Plan[str]:
        """A seat token for the application's user, to hand to a browser."""
        request = pb.MintSeatTokenRequest(table_id=table_id, user_id=user_id)
        return (yield from self._ask(pb.MintSeatTokenResponse, request)).seat_token

    @call
    def revoke_seat_tokens(
        self, table_id: str, user_id: str, *, request_id: str = ""
    ) -> Plan[None]:
        """Kill every token minted so far for the user's seat."""
        request = pb.RevokeSeatTokensRequest(
            table_id=table_id, user_id=user_id, request_id=_id(request_id)
        )
        yield from self._ask(pb.RevokeSeatTokensResponse, request)

    @call
    def advance_clock(self, host: Who, seconds: float, *, request_id: str = "") -> Plan[State]:
        """Move the table's clock on. The server must run with `--testing`."""
        request = pb.AdvanceClockRequest(
            table_id=host.table_id, duration=_duration(seconds), request_id=_id(request_id)
        )
        return (yield from self._ask(pb.AdvanceClockResponse, request, host)).state


def _user(who: Who) -> dict[str, Any]:
    access = access_of(who)
    return {"table_id": access.table_id, "user_id": access.user_id}


def _id(given: str) -> str:
    return given or secrets.token_urlsafe(24)


def _duration(seconds: float | None) -> timedelta | None:
    return None if seconds is None else timedelta(seconds=seconds)


def _seq(seen: State | int | None) -> int | None:
    return seen.seq if isinstance(seen, State) else seen
