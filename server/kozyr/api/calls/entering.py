"""Making a table, and getting a seat at one."""

from kozyr.api import fields
from kozyr.api.call import Call
from kozyr.api.credentials import Who, revoked
from kozyr.errors import KozyrError, Reason
from kozyr.game.seed import commitment_to
from kozyr.tables import creation, lobby
from kozyr.tables.actions import Join
from kozyr.tables.live_table import LiveTable
from kozyr.tables.registry import request_id_reused
from kozyr.tables.table import Header
from kozyr.v1 import game_service_pb2 as pb


async def create_table(call: Call, request: pb.CreateTableRequest) -> pb.CreateTableResponse:
    node = call.node
    if not call.by_application:
        await _check_may_create(call, None)
    receipt = call.receipt(request, yields_token=True)
    content = receipt.content if receipt else b""
    id = creation.table_id_for(node.store, receipt.request if receipt else None)

    def draft() -> Header:
        rigged = request.HasField("rig")
        if rigged:
            call.require_testing("A rig")
        variant = node.catalogue.newest(request.variant)
        node.new_tables.take(call.rate_limit_key, call.cost)
        return creation.new_header(
            id,
            variant,
            request.seats or variant.min_seats,
            fields.read_options(request.options, node.limits),
            fields.read_settings(request.settings),
            application=call.credential.application,
            content=content,
            seed=request.rig.seed,
            rig=fields.read_rig(request.rig) if rigged else None,
        )

    header = (await creation.open_table(node.registry, id, draft)).table.header
    if header.content != content:
        raise request_id_reused()
    call.table_id = id
    return pb.CreateTableResponse(
        table_id=id,
        invite_code=header.invite_code,
        host_token=node.credentials.host_token(id),
        watch_token=node.credentials.watch_token(id),
        seed_commitment=commitment_to(header.seed),
    )


async def join_table(call: Call, request: pb.JoinTableRequest) -> pb.JoinTableResponse:
    node = call.node
    name = fields.read_name(request.name, node.limits)
    user_id = fields.read_user_id(request.user_id)
    entropy = fields.read_text(request.entropy, "entropy", fields.MAX_SEED_BYTES)
    wanted = request.seat if request.HasField("seat") else None
    receipt = call.receipt(request, yields_token=True)
    if user_id and not call.by_application:
        raise KozyrError(Reason.NOT_ALLOWED, "Only an application's key may name a user_id.")
    if call.by_application and not user_id:
        raise fields.invalid("user_id", "user_id is missing: name the user to seat.")

    if call.by_application and request.table_id:
        live = await call.enter(request.table_id)
    else:
        live = await _invited(call, request.invite_code)
    update = await node.registry.act(
        live, lambda table: lobby.join(table, wanted, name, user_id, entropy), receipt
    )

    join = update.entries[0].action
    assert isinstance(join, Join) and join.id
    player = live.table.player_with(join.id)
    if not player or player.generation:
        raise revoked("seat's token")
    return pb.JoinTableResponse(
        table_id=live.id,
        seat=join.seat,
        seat_token=node.credentials.seat_token(live.id, join.id),
        state=call.state(update, join.seat),
    )


async def rematch(call: Call, request: pb.RematchRequest) -> pb.RematchResponse:
    node, tokens = call.node, call.node.credentials
    entropy = fields.read_text(request.entropy, "entropy", fields.MAX_SEED_BYTES)
    old = await call.read(request.table_id)
    player = call.viewer(old.table, request.user_id)
    spectator = call.credential.who is Who.WATCH
    if not old.table.rematch_id:
        if spectator:
            raise KozyrError(Reason.NO_REMATCH, "Nobody has called for a rematch.")
        await _check_may_create(call, old.table.header.application)
        node.new_tables.take(call.rate_limit_key, call.cost)

    live = await creation.rematch(node.registry, old)
    answer = pb.RematchResponse(table_id=live.id, watch_token=tokens.watch_token(live.id))
    await node.registry.refresh(live)
    node.turns.schedule(live)  # a table of bots starts as it is made
    seat = None
    if player and player.id:
        await creation.arrive(node.registry, live, player.id, entropy)
        arrived = live.table.player_with(player.id)
        # An old token must not outlive a revocation at the new table.
        if not arrived or (arrived.generation and not call.by_application):
            raise revoked("seat")
        seat = arrived.seat
        answer.seat_token = tokens.seat_token(live.id, player.id, arrived.generation)
    elif not spectator:
        answer.host_token = tokens.host_token(live.id)
    answer.state.CopyFrom(call.state(live.update(live.table), seat))
    return answer


async def _check_may_create(call: Call, application: str | None) -> None:
    """Whether a table may be made for this application, or for none."""
    config, credentials = call.node.config, call.node.credentials
    if application is not None:
        if not await credentials.has_live_key(application):
            raise KozyrError(Reason.KEY_REQUIRED, "This table's application has no key any more.")
    elif not config.open and (not config.on_loopback or await credentials.has_had_keys()):
        message = "This server runs without --open, so making a table needs an application's key."
        raise KozyrError(Reason.KEY_REQUIRED, message)


async def _invited(call: Call, typed: str) -> LiveTable:
    if not typed:
        raise fields.invalid("invite_code", "invite_code is missing.")
    node, guesser = call.node, call.rate_limit_key
    # Checked first, or a guesser could tell the right code from the refusals. Checked again after
    # the look-up, or guesses sent all at once would all pass.
    node.wrong_invites.check(guesser)
    code = creation.read_invite_code(typed)
    table_id = await node.store.find_invite(code) if code else None
    node.wrong_invites.check(guesser)
    if table_id:
        live = await node.registry.get(table_id)
        if call.credential.application in (None, live.table.header.application):
            call.table_id = table_id
            return live
    node.wrong_invites.charge(guesser, call.cost)
    raise KozyrError(Reason.INVITE_NOT_FOUND, "No table has this invite code.")
