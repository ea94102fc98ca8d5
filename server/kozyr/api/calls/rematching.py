"""Going on from a game that has ended to the next."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from kozyr.api.access.credentials import Who
from kozyr.api.calls import fields
from kozyr.api.calls.call import Call, Retriable
from kozyr.api.calls.creating import check_may_create
from kozyr.errors import KozyrError, Reason, revoked
from kozyr.features import rematches
from kozyr.node.live_table import LiveTable
from kozyr.node.rounds import Source
from kozyr.node.streams import Update
from kozyr.storage.interface import Status
from kozyr.table import commands
from kozyr.table.actions import LAPSED
from kozyr.table.commands import Command, Successor
from kozyr.table.match_outcomes import is_between_games
from kozyr.table.matches import AcceptSeat, DeclineSeat
from kozyr.table.model import Table
from kozyr.v1 import game_service_pb2 as pb


async def rematch(call: Call, request: pb.RematchRequest) -> pb.RematchResponse:
    node, tokens = call.node, call.service.credentials
    entropy = fields.read_text(request.entropy, "entropy", fields.MAX_SEED_BYTES)
    live = await call.read(request.table_id)
    player = call.viewer(live.table, request.user_id)
    who: commands.Who | None = call.who(request.user_id) if player else None
    if request.decline and not who:
        raise KozyrError(Reason.NOT_ALLOWED, "Only a player can decline a rematch.")

    # A caller who follows his table has a token for the rematch before he has accepted it.
    is_offer = live.table.status is Status.WAITING or (player and player.expected)
    if live.table.ending or not (live.table.header.previous_id and is_offer):
        while True:
            may_open = not (call.credential.who is Who.WATCH or request.decline)
            live = await _next_table(call, live, may_open=may_open)
            who = Successor(player.id, call.by_application) if player and player.id else None
            # An offer that has lapsed is made again.
            if live.table.abort_reason != LAPSED or not (may_open or live.table.rematch_id):
                break
            player = who.at(live.table) if who else None

    call.variant = live.variant
    answer = pb.RematchResponse(table_id=live.id, watch_token=tokens.watch_token(live.id))
    seat = None
    if who:
        command = DeclineSeat(who) if request.decline else AcceptSeat(who, entropy)
        player = who.at((await node.rounds.run(live, command)).table)
        if not player.id:
            raise revoked("seat")
        seat = player.seat
        answer.seat_token = tokens.seat_token(live.id, player.id, player.generation)
    elif call.credential.who is not Who.WATCH:
        answer.host_token = tokens.host_token(live.id)
    answer.state.CopyFrom(call.state(live.update(live.table), seat))
    return answer


class _FollowedError(KozyrError):
    """The next table was named after the call had looked for one."""


async def act_at_latest(
    call: Call, live: LiveTable, request: Retriable, source_at: Callable[[LiveTable], Source]
) -> tuple[LiveTable, Update]:
    """A call for an ended table acts at the next one, while that waits to start."""

    def unless_followed(table: Table) -> Command | Awaitable[Command | None] | None:
        if table.rematch_id:
            raise _FollowedError(Reason.GAME_OVER, "The game is over.")
        source = source_at(live)
        return source(table) if callable(source) else source

    if not live.table.rematch_id:
        with suppress(_FollowedError):
            return live, await call.act(live, unless_followed, request)
    latest = await _next_lobby(call, live, request)
    return latest, await call.act(latest, source_at(latest), request)


async def _next_lobby(call: Call, live: LiveTable, request: Retriable) -> LiveTable:
    if not (await call.node.refresh(live)).rematch_id:
        return live
    receipt = call.receipt(request)
    if receipt and live.log.requests.seq_of(receipt):
        return live
    following = await _next_table(call, live, may_open=False)
    is_retry = receipt and following.log.requests.seq_of(receipt)
    return following if is_retry or following.table.status is Status.WAITING else live


async def _next_table(call: Call, old: LiveTable, *, may_open: bool) -> LiveTable:
    def check_key_only(ended: Table) -> None:
        if not is_between_games(ended):  # the application has called for the whole match
            call.check_key_only(ended, "call a rematch")

    if not old.table.rematch_id:
        if not may_open:
            raise KozyrError(Reason.NO_REMATCH, "Nobody has called for a rematch.")
        check_key_only(old.table)
        await check_may_create(call, old.table.header.application)
        call.service.new_tables.take(call.rate_limit_key, call.cost)
        await rematches.rematch(call.node, old, check=check_key_only)
    live = await call.node.get(old.table.rematch_id)
    await call.node.refresh(live)
    return live
