"""Getting a seat at a table: by invite code, from an application, or from a bot in mid-game."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from kozyr.api.calls import fields
from kozyr.api.calls.call import Call
from kozyr.api.render import messages
from kozyr.errors import KozyrError, Reason, invalid
from kozyr.node import creation
from kozyr.node.live_table import LiveTable
from kozyr.node.streams import Update
from kozyr.table import lobby, midgame
from kozyr.table.actions import HandOver, Join
from kozyr.table.commands import MovedError, TokenHolder
from kozyr.v1 import game_service_pb2 as pb


async def get_invite(call: Call, request: pb.GetInviteRequest) -> pb.GetInviteResponse:
    table = await call.node.refresh(await _invited(call, request.invite_code))
    return pb.GetInviteResponse(
        table=messages.open_table(table, call.wording, user_ids=call.by_application)
    )


async def join_table(call: Call, request: pb.JoinTableRequest) -> pb.JoinTableResponse:
    wanted = request.seat if request.HasField("seat") else None
    join = replace(read_join(call, request), seat=wanted)
    receipt = call.receipt(request, yields_token=True)
    if call.by_application and request.table_id:
        live = await call.enter(request.table_id)
    else:
        live = await _invited(call, request.invite_code)
    call.check_key_only(live.table, "seat a player")
    expect_watch = partial(call.service.presence.expect_watch, join=join)
    update = await call.node.rounds.run(
        live, expect_watch if live.table.header.is_for_strangers else join, receipt, call.charge_for
    )
    seat, token = _seat_taken(call, live, update)
    state = call.state(update, seat)
    return pb.JoinTableResponse(table_id=live.id, seat=seat, seat_token=token, state=state)


async def hand_over_seat(call: Call, request: pb.HandOverSeatRequest) -> pb.HandOverSeatResponse:
    live = await call.enter(request.table_id)
    name, user_id = read_newcomer(call, request)
    call.check_key_only(live.table, "seat a player")
    replaced = call.who(request.replaced_user_id) if request.replaced_user_id else None
    command = midgame.HandOverSeat(request.seat, name, user_id, call.by_application, replaced)
    update = await call.act(live, command, request)
    seat, token = _seat_taken(call, live, update)
    return pb.HandOverSeatResponse(seat_token=token, state=call.state(update, seat))


def read_join(call: Call, request: pb.JoinTableRequest | pb.FindTableRequest) -> lobby.JoinTable:
    name, user_id = read_newcomer(call, request)
    entropy = fields.read_text(request.entropy, "entropy", fields.MAX_SEED_BYTES)
    default = fields.read_text(request.default_entropy, "default_entropy", fields.MAX_SEED_BYTES)
    request.ClearField("default_entropy")  # it must not tell a retry from the first try
    return lobby.JoinTable(name, user_id, entropy, default_entropy=default)


def read_newcomer(
    call: Call, request: pb.JoinTableRequest | pb.HandOverSeatRequest | pb.FindTableRequest
) -> tuple[str, str]:
    """The name and user id. An application must give the id, and nobody else may."""
    name = fields.read_name(request.name, call.service.limits)
    user_id = fields.read_user_id(request.user_id)
    if user_id and not call.by_application:
        raise KozyrError(Reason.NOT_ALLOWED, "Only an application's key may name a user_id.")
    if call.by_application and not user_id:
        raise invalid("user_id", "user_id is missing: name the user to seat.")
    return name, user_id


def _seat_taken(call: Call, live: LiveTable, update: Update) -> tuple[int, str]:
    """The seat and its token. A retry gets none that has died since."""
    action = update.entries[0].action
    assert isinstance(action, Join | HandOver) and action.id
    with suppress(MovedError):  # the token leads on to the new seat
        TokenHolder(action.id).at(live.table)
    return action.seat, call.service.credentials.seat_token(live.id, action.id)


async def _invited(call: Call, typed: str) -> LiveTable:
    if not typed:
        raise invalid("invite_code", "invite_code is missing.")
    node, guesser = call.node, call.rate_limit_key
    # Checked first, or a guesser could tell the right code from the refusals. Checked again after
    # the look-up, or guesses sent all at once would all pass.
    call.service.wrong_invites.check(guesser)
    codes = creation.read_invite_codes(typed)
    found = [await node.store.find_invite(code) for code in codes]
    call.service.wrong_invites.check(guesser)
    for table_id in filter(None, found):
        live = await node.get(table_id)
        if call.credential.application in (None, live.table.header.application):
            call.table_id, call.variant = table_id, live.variant
            return live
    call.service.wrong_invites.charge(guesser, call.cost * max(len(codes), 1))
    raise KozyrError(Reason.INVITE_NOT_FOUND, "No table has this invite code.")
