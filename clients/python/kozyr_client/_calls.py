"""Every unary call of GameService, under its own name in snake case."""

from collections.abc import Mapping, Sequence
from copy import copy
from datetime import UTC, datetime, timedelta
from typing import Any, TypedDict, Unpack

from google.protobuf.message import Message
from google.protobuf.struct_pb2 import Struct

from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import (
    TABLE_STATUS_UNSPECIFIED,
    Event,
    MatchSettings,
    Move,
    OpenTable,
    Rig,
    Row,
    Stake,
    State,
    Table,
    TableSettings,
    TableStatus,
    Variant,
)
from kozyr_client._access import Who, access_of
from kozyr_client._core import Core, Plan, call


class TableKeywords(TypedDict, total=False):
    """What `create_table` takes besides its own parameters."""

    house_rules: Mapping[str, Any] | None
    match: MatchSettings | Mapping[str, Any] | None
    stake: Stake | Mapping[str, Any] | None
    metadata: Mapping[str, str] | None
    end_on_forfeit: bool
    key_only: bool
    public: bool
    rated: bool
    chat: bool
    manual_start: bool
    bot: str


class FindKeywords(TableKeywords, total=False):
    """What `find_table` takes as `create_table` does."""

    move_time: float | None
    max_timeouts: int | None
    bot_delay: float | None
    hints: bool
    rig: Rig | Mapping[str, Any] | None


class Calls(Core):
    """A call that changes something gets a random `request_id` unless it is given one."""

    @call
    def send(self, request: Message, who: Who | None = None) -> Plan[Any]:
        """Any unary call, chosen by its request message. It gives the whole response."""
        name = request.DESCRIPTOR.name.removesuffix("Request")
        method = pb.DESCRIPTOR.services_by_name["GameService"].methods_by_name.get(name)
        if method is None or method.server_streaming:
            raise TypeError(f"A {request.DESCRIPTOR.name} is not the request of a unary call.")
        return self._ask(getattr(pb, f"{name}Response"), copy(request), who)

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
        **more: Unpack[TableKeywords],
    ) -> Plan[pb.CreateTableResponse]:
        """Make a table. Times are in seconds. The answer stands for the host in other calls."""
        fields = _table_fields(
            options, move_time, bot_delay, rig, max_timeouts=max_timeouts, hints=hints, **more
        )
        request = pb.CreateTableRequest(
            variant=variant, seats=seats, request_id=request_id, **fields
        )
        return self._ask(pb.CreateTableResponse, request)

    @call
    def find_table(
        self,
        variant: str,
        seats: int = 0,
        options: Mapping[str, Any] | None = None,
        *,
        name: str = "",
        user_id: str = "",
        pool: str = "",
        bots_after: float | None = None,
        another_game: bool = False,
        avoid_user_ids: Sequence[str] = (),
        player_key: str = "",
        entropy: str = "",
        request_id: str = "",
        **more: Unpack[FindKeywords],
    ) -> Plan[pb.FindTableResponse]:
        """Sit at a waiting table of this kind, or a new one. The answer stands for the player."""
        if isinstance(avoid_user_ids, str):  # protobuf would take each letter for an id
            raise TypeError("avoid_user_ids takes a list of ids, not one.")
        request = pb.FindTableRequest(
            variant=variant,
            seats=seats,
            name=name,
            user_id=user_id,
            pool=pool,
            bots_after=_duration(bots_after),
            another_game=another_game,
            avoid_user_ids=avoid_user_ids,
            player_key=player_key,
            entropy=entropy,
            request_id=request_id,
            **_table_fields(options, **more),
        )
        return self._ask(pb.FindTableResponse, request)

    @call
    def check_options(
        self,
        variant: str,
        seats: int = 0,
        options: Mapping[str, Any] | None = None,
        *,
        house_rules: Mapping[str, Any] | None = None,
    ) -> Plan[list[int]]:
        """The numbers of seats that can be played so. It refuses what `create_table` would."""
        request = pb.CheckOptionsRequest(
            variant=variant, seats=seats, options=_struct(options), house_rules=_struct(house_rules)
        )
        return list((yield from self._ask(pb.CheckOptionsResponse, request)).seat_counts)

    @call
    def get_invite(self, invite_code: str) -> Plan[OpenTable]:
        """The table behind an invite code, without taking a seat."""
        request = pb.GetInviteRequest(invite_code=invite_code)
        return (yield from self._ask(pb.GetInviteResponse, request)).table

    @call
    def list_open_tables(
        self, variant: str = "", *, page_size: int = 0, page_token: str = ""
    ) -> Plan[pb.ListOpenTablesResponse]:
        """One page of the public tables that have a free seat, newest first."""
        request = pb.ListOpenTablesRequest(
            variant=variant, page_size=page_size, page_token=page_token
        )
        return self._ask(pb.ListOpenTablesResponse, request)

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
            request_id=request_id,
        )
        # With no user, the invite code is the credential, and the server would refuse a key.
        return self._ask(pb.JoinTableResponse, request, anonymous=not (user_id or table_id))

    @call
    def make_move(
        self, who: Who, move: str | Move, *, seen: State | int | None = None, request_id: str = ""
    ) -> Plan[pb.MakeMoveResponse]:
        """Play a move, unless it is late. `seen` is by default his last state, if that lists it."""
        request = pb.MakeMoveRequest(
            **_user(who),
            move=_text(move),
            seen_seq=_seq(seen),
            request_id=request_id,
        )
        return self._ask(pb.MakeMoveResponse, request, who)

    @call
    def check_move(
        self, who: Who, move: str | Move, *, seen: State | int | None = None
    ) -> Plan[pb.CheckMoveResponse]:
        """The legal move that a text means. It refuses what `make_move` would, and never plays."""
        request = pb.CheckMoveRequest(**_user(who), move=_text(move), seen_seq=_seq(seen))
        return self._ask(pb.CheckMoveResponse, request, who)

    @call
    def get_state(
        self, who: Who, *, at_seq: int | None = None, reveal: bool = False
    ) -> Plan[State]:
        """The table as `who` sees it, or saw it at `at_seq`. `reveal` shows every card."""
        request = pb.GetStateRequest(**_user(who), at_seq=at_seq, reveal=reveal)
        return (yield from self._ask(pb.GetStateResponse, request, who)).state

    @call
    def get_state_as_text(self, who: Who) -> Plan[pb.GetStateResponse]:
        """The `state`, with the table as plain `text`, and the `faces` of its cards."""
        request = pb.GetStateRequest(**_user(who), as_text=True)
        return (yield from self._ask(pb.GetStateResponse, request, who))

    @call
    def get_score_sheet(self, who: Who) -> Plan[list[Row]]:
        """The sheet so far. It is empty in a game that keeps none."""
        request = pb.GetScoreSheetRequest(**_table(who))
        return list((yield from self._ask(pb.GetScoreSheetResponse, request, who)).rows)

    @call
    def list_events(
        self, who: Who, after_seq: int = 0, *, reveal: bool = False
    ) -> Plan[list[Event]]:
        """The history as `who` saw it, however many pages it takes. `reveal` shows every card."""
        request = pb.ListEventsRequest(**_user(who), after_seq=after_seq, reveal=reveal)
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
        request = pb.GetTableRequest(**_table(who))
        return (yield from self._ask(pb.GetTableResponse, request, who)).table

    @call
    def get_hint(self, who: Who) -> Plan[pb.GetHintResponse]:
        """The move that the best bot would make, if the table allows hints."""
        return self._ask(pb.GetHintResponse, pb.GetHintRequest(**_user(who)), who)

    @call
    def change_seat(self, who: Who, seat: int, *, request_id: str = "") -> Plan[State]:
        """Move to a free seat, before the start."""
        request = pb.ChangeSeatRequest(**_user(who), seat=seat, request_id=request_id)
        return (yield from self._ask(pb.ChangeSeatResponse, request, who)).state

    @call
    def rename_player(self, who: Who, name: str, *, request_id: str = "") -> Plan[State]:
        """Take another name, before the start."""
        request = pb.RenamePlayerRequest(**_user(who), name=name, request_id=request_id)
        return (yield from self._ask(pb.RenamePlayerResponse, request, who)).state

    @call
    def send_message(self, who: Who, text: str, *, request_id: str = "") -> Plan[int]:
        """Say something at a table that has `chat`. It gives the message's `seq`."""
        request = pb.SendMessageRequest(**_user(who), text=text, request_id=request_id)
        return (yield from self._ask(pb.SendMessageResponse, request, who)).seq

    @call
    def leave_table(self, who: Who, *, request_id: str = "") -> Plan[None]:
        """Give up the seat, before the start."""
        request = pb.LeaveTableRequest(**_user(who), request_id=request_id)
        yield from self._ask(pb.LeaveTableResponse, request, who)

    @call
    def resign(self, who: Who, *, request_id: str = "") -> Plan[State]:
        """Hand the seat to a bot for the rest of the game."""
        request = pb.ResignRequest(**_user(who), request_id=request_id)
        return (yield from self._ask(pb.ResignResponse, request, who)).state

    @call
    def reclaim_seat(self, who: Who, *, request_id: str = "") -> Plan[State]:
        """Take the seat back from the bot that stands in after timeouts."""
        request = pb.ReclaimSeatRequest(**_user(who), request_id=request_id)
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
            **_table(host), bot=bot, seat=seat, name=name, request_id=request_id
        )
        return self._ask(pb.AddBotResponse, request, host)

    @call
    def remove_player(
        self,
        host: Who,
        seat: int | None = None,
        *,
        user_id: str = "",
        seen: State | int | None = None,
        request_id: str = "",
    ) -> Plan[State]:
        """Free a seat, or after the start hand it to a bot. `seen` guards against a newcomer."""
        if seat is None and not user_id:  # the wire would take that for seat 0
            raise TypeError("remove_player needs a seat or a user_id.")
        request = pb.RemovePlayerRequest(
            **_table(host), seat=seat, user_id=user_id, seen_seq=_seq(seen), request_id=request_id
        )
        return (yield from self._ask(pb.RemovePlayerResponse, request, host)).state

    @call
    def hand_over_seat(
        self,
        host: Who,
        seat: int | None = None,
        name: str = "",
        *,
        user_id: str = "",
        replaced_user_id: str = "",
        request_id: str = "",
    ) -> Plan[pb.HandOverSeatResponse]:
        """Give a bot's seat to a person in mid-game. The answer stands for that player."""
        if seat is None and not replaced_user_id:
            raise TypeError("hand_over_seat needs a seat or a replaced_user_id.")
        request = pb.HandOverSeatRequest(
            **_table(host),
            seat=seat,
            name=name,
            user_id=user_id,
            replaced_user_id=replaced_user_id,
            request_id=request_id,
        )
        return self._ask(pb.HandOverSeatResponse, request, host)

    @call
    def start_table(self, host: Who, *, request_id: str = "") -> Plan[State]:
        """Start with the seats taken so far."""
        request = pb.StartTableRequest(**_table(host), request_id=request_id)
        return (yield from self._ask(pb.StartTableResponse, request, host)).state

    @call
    def abort_table(self, host: Who, *, request_id: str = "") -> Plan[State]:
        """End the table without a result."""
        request = pb.AbortTableRequest(**_table(host), request_id=request_id)
        return (yield from self._ask(pb.AbortTableResponse, request, host)).state

    @call
    def delete_table(self, host: Who) -> Plan[None]:
        """Erase the table and its history."""
        request = pb.DeleteTableRequest(**_table(host))
        yield from self._ask(pb.DeleteTableResponse, request, host)

    @call
    def rematch(
        self, who: Who, *, entropy: str = "", decline: bool = False
    ) -> Plan[pb.RematchResponse]:
        """Offer, accept or `decline` the next table. The answer stands for `who` at that table."""
        request = pb.RematchRequest(**_user(who), entropy=entropy, decline=decline)
        return self._ask(pb.RematchResponse, request, who)

    @call
    def fork_table(self, who: Who, seq: int, *, request_id: str = "") -> Plan[pb.ForkTableResponse]:
        """Repeat a finished game up to `seq` at a new table. The answer stands for its host."""
        request = pb.ForkTableRequest(**_table(who), seq=seq, request_id=request_id)
        return self._ask(pb.ForkTableResponse, request, who)

    @call
    def export_game(self, who: Who) -> Plan[str]:
        """A finished game as the JSON text of a scenario file."""
        request = pb.ExportGameRequest(**_table(who))
        return (yield from self._ask(pb.ExportGameResponse, request, who)).scenario

    @call
    def list_tables(
        self,
        *,
        user_id: str = "",
        status: TableStatus = TABLE_STATUS_UNSPECIFIED,
        variant: str = "",
        metadata: Mapping[str, str] | None = None,
        has_free_seat: bool = False,
        waiting_for_user: str = "",
        other_user_id: str = "",
        start_time: datetime | None = None,
        end_time: datetime | None = None,
        page_size: int = 0,
        page_token: str = "",
    ) -> Plan[pb.ListTablesResponse]:
        """One page of the application's tables, newest first."""
        request = pb.ListTablesRequest(
            user_id=user_id,
            status=status,
            variant=variant,
            metadata=metadata,
            has_free_seat=has_free_seat,
            waiting_for_user=waiting_for_user,
            other_user_id=other_user_id,
            # protobuf takes a naive time for UTC, and Python for local time.
            start_time=start_time and start_time.astimezone(UTC),
            end_time=end_time and end_time.astimezone(UTC),
            page_size=page_size,
            page_token=page_token,
        )
        return self._ask(pb.ListTablesResponse, request)

    @call
    def update_metadata(
        self, table_id: str, metadata: Mapping[str, str], *, request_id: str = ""
    ) -> Plan[dict[str, str]]:
        """Set the application's notes on a table, and give them all. An empty value removes one."""
        request = pb.UpdateMetadataRequest(
            table_id=table_id, metadata=metadata, request_id=request_id
        )
        return dict((yield from self._ask(pb.UpdateMetadataResponse, request)).metadata)

    @call
    def list_changes(
        self, cursor: str = "", *, kinds: Sequence[str] = (), page_size: int = 0
    ) -> Plan[pb.ListChangesResponse]:
        """One page of the application's changes after `cursor`, which may be empty or `now`."""
        request = pb.ListChangesRequest(cursor=cursor, kinds=kinds, page_size=page_size)
        return self._ask(pb.ListChangesResponse, request)

    @call
    def list_ratings(
        self, variant: str, *, page_size: int = 0, page_token: str = ""
    ) -> Plan[pb.ListRatingsResponse]:
        """One page of the application's users, best first."""
        request = pb.ListRatingsRequest(variant=variant, page_size=page_size, page_token=page_token)
        return self._ask(pb.ListRatingsResponse, request)

    @call
    def get_rating(self, variant: str, user_id: str) -> Plan[pb.GetRatingResponse]:
        """One user's rating and rank."""
        request = pb.GetRatingRequest(variant=variant, user_id=user_id)
        return self._ask(pb.GetRatingResponse, request)

    @call
    def get_key(self) -> Plan[pb.GetKeyResponse]:
        """Whose the client's key is, and whether it is read-only."""
        return self._ask(pb.GetKeyResponse, pb.GetKeyRequest())

    @call
    def erase_user(self, user_id: str, *, replacement_id: str = "") -> Plan[int]:
        """Put `replacement_id`, or a random id, in a user's place. Gives the number of tables."""
        request = pb.EraseUserRequest(user_id=user_id, replacement_id=replacement_id)
        return (yield from self._ask(pb.EraseUserResponse, request)).table_count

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
            table_id=table_id, user_id=user_id, request_id=request_id
        )
        yield from self._ask(pb.RevokeSeatTokensResponse, request)

    @call
    def advance_clock(self, host: Who, seconds: float, *, request_id: str = "") -> Plan[State]:
        """Move the table's clock on. The server must run with `--testing`."""
        request = pb.AdvanceClockRequest(
            **_table(host), duration=_duration(seconds), request_id=request_id
        )
        return (yield from self._ask(pb.AdvanceClockResponse, request, host)).state

    @call
    def lose_next_answer(self, host: Who | None = None, method: str = "") -> Plan[None]:
        """Have the next call at the table, or the next `method`, act and lose its answer.

        A method that names no table, such as `CreateTable`, takes no `host`. Needs `--testing`.
        """
        request = pb.LoseNextAnswerRequest(**_table(host) if host else {}, method=method)
        yield from self._ask(pb.LoseNextAnswerResponse, request, host)

    @call
    def cut_streams(self, host: Who) -> Plan[int]:
        """Break the streams that watch the table, and say how many. Needs `--testing`."""
        request = pb.CutStreamsRequest(**_table(host))
        return (yield from self._ask(pb.CutStreamsResponse, request, host)).stream_count


def _user(who: Who) -> dict[str, Any]:
    access = access_of(who)
    return {"table_id": access.table_id, "user_id": access.user_id}


def _table(who: Who) -> dict[str, Any]:
    return {"table_id": access_of(who).table_id}


def _table_fields(
    options: Mapping[str, Any] | None,
    move_time: float | None = None,
    bot_delay: float | None = None,
    rig: Rig | Mapping[str, Any] | None = None,
    house_rules: Mapping[str, Any] | None = None,
    match: MatchSettings | Mapping[str, Any] | None = None,
    stake: Stake | Mapping[str, Any] | None = None,
    metadata: Mapping[str, str] | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """The fields that CreateTable and FindTable share."""
    if isinstance(match, Mapping):
        match = {**match, "auto_advance": _duration(match.get("auto_advance"))}
    settings |= {"move_time": _duration(move_time), "bot_delay": _duration(bot_delay)}
    return {
        "options": _struct(options),
        "house_rules": _struct(house_rules),
        "settings": TableSettings(**settings),
        "match": match,
        "stake": stake,
        "metadata": metadata,
        "rig": rig,
    }


def _struct(values: Mapping[str, Any] | None) -> Struct | None:
    if not values:  # left out, so that a request id stored by 1.0.0 still matches its request
        return None
    struct = Struct()
    struct.update(values)
    return struct


def _duration(seconds: float | None) -> timedelta | None:
    return None if seconds is None else timedelta(seconds=seconds)


def _seq(seen: State | int | None) -> int | None:
    return seen.seq if isinstance(seen, State) else seen


def _text(move: str | Move) -> str:
    return move if isinstance(move, str) else move.text
