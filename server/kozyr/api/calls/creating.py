"""Making a table: a new one, a rematch or a fork."""

from typing import Any

from kozyr.api.access.addresses import is_loopback
from kozyr.api.access.credentials import Who
from kozyr.api.calls import fields
from kozyr.api.calls.call import Call
from kozyr.api.render.messages import struct
from kozyr.errors import KozyrError, Reason, invalid
from kozyr.game import Variant
from kozyr.game.options import write_options
from kozyr.game.seed import commitment_to
from kozyr.node import creation
from kozyr.node.live_table import LiveTable, request_id_reused
from kozyr.plugins.gateway import PluginCall
from kozyr.table import forks
from kozyr.table.commands import Record
from kozyr.table.creation import Identity, new_header
from kozyr.table.dealing import BAD_CHOICES, check_bot, set_up
from kozyr.table.header import Header, Json
from kozyr.table.log import Entry
from kozyr.table.moves import check_seq
from kozyr.text import rules_text
from kozyr.v1 import game_service_pb2 as pb

_ENTRIES_AT_A_TIME = 256  # others are served between the reads of a long log


async def list_variants(call: Call, request: pb.ListVariantsRequest) -> bytes:
    call.charge_for(250)  # the answer is large, even when it is kept
    with call.metered():
        return call.service.variants.response(call.language)


async def check_options(call: Call, request: pb.CheckOptionsRequest) -> pb.CheckOptionsResponse:
    with call.metered():
        variant, options, house_rules = _read_game(call, request)
        with PluginCall(variant.id, refusals=BAD_CHOICES):
            counts = variant.seat_counts(options, house_rules)
        seats = request.seats or min(counts, default=variant.min_seats)
        filled = write_options(set_up(variant, seats, options, house_rules).options)
        call.variant = variant
        text = rules_text(wording, filled) if (wording := call.wording) else ""
    return pb.CheckOptionsResponse(seat_counts=counts, options=struct(filled), rules_text=text)


async def create_table(call: Call, request: pb.CreateTableRequest) -> pb.CreateTableResponse:
    node = call.node
    if not call.by_application:
        await check_may_create(call, None)
    id, content = _id_and_content(call, request)

    def draft(identity: Identity) -> tuple[Header, Record]:
        with call.metered():
            header = read_header(call, request, identity, content=content)
        call.service.new_tables.take(call.rate_limit_key, call.cost)
        return header, Record()

    header = _made(call, await creation.open_table(node, id, draft), content)
    await call.service.presence.expect_host(header)
    return pb.CreateTableResponse(
        table_id=id,
        invite_code=header.invite_code,
        host_token=call.service.credentials.host_token(id),
        watch_token=call.service.credentials.watch_token(id),
        seed_commitment=commitment_to(header.seed),
    )


async def fork_table(call: Call, request: pb.ForkTableRequest) -> pb.ForkTableResponse:
    node = call.node
    origin = await call.read(request.table_id)
    application = origin.table.header.application
    call.check_key_only(origin.table, "fork it")
    if application and call.credential.who is Who.WATCH:
        raise KozyrError(Reason.NOT_ALLOWED, "A spectator cannot make an application's tables.")
    await check_may_create(call, application)
    id, content = _id_and_content(call, request)
    call.charge_for(origin.table.seq)
    if not origin.table.result:
        raise KozyrError(Reason.NOT_FINISHED, "Only a game that has finished can be forked.")
    check_seq(origin.table, request.seq, "seq")
    then, entries = await origin.table_at(request.seq), list[Entry]()
    for after in range(0, request.seq, _ENTRIES_AT_A_TIME):
        entries += await origin.log.entries(after, min(after + _ENTRIES_AT_A_TIME, request.seq))

    def draft(identity: Identity) -> tuple[Header, Record]:
        node.catalogue.newest(origin.table.header.variant)  # refuses one that is not on offer
        call.service.new_tables.take(call.rate_limit_key, call.cost)
        return forks.fork_header(identity, origin.table, then, entries, content), Record()

    header = _made(call, await creation.open_table(node, id, draft), content)
    if not header.fork or header.fork.table_id != origin.id:
        raise request_id_reused()
    return pb.ForkTableResponse(
        table_id=id,
        invite_code=header.invite_code,
        host_token=call.service.credentials.host_token(id),
        watch_token=call.service.credentials.watch_token(id),
    )


def read_header(
    call: Call,
    request: pb.CreateTableRequest | pb.FindTableRequest,
    identity: Identity,
    **more: Any,
) -> Header:
    """The table that the request asks for. `more` are other fields of its header."""
    if request.HasField("rig"):
        call.require_testing("A rig")
        more |= fields.read_rig(request.rig, call.service.limits)
    if request.HasField("match"):
        more["match"] = fields.read_match(request.match)
    if request.HasField("stake"):
        more["stake"] = fields.read_stake(request.stake)
    settings = fields.read_settings(request.settings)
    needs_key = {
        "metadata": request.metadata,
        "stake": "stake" in more,
        "settings.key_only": settings.key_only,
        "settings.rated": settings.rated,
    }
    for field, is_set in needs_key.items():
        if is_set and not call.by_application:
            raise invalid(field, f"{field} is for tables made with an application's key.")
    variant, options, house_rules = _read_game(call, request)
    check_bot(variant, settings.bot)
    return new_header(
        identity,
        variant,
        request.seats or variant.min_seats,
        options,
        settings,
        application=call.credential.application,
        house_rules=house_rules,
        metadata=fields.read_metadata(request.metadata),
        **more,
    )


async def check_may_create(call: Call, application: str | None) -> None:
    """Whether a table may be made for this application, or for none."""
    config, credentials = call.service.config, call.service.credentials
    if application is not None:
        if not await credentials.has_live_key(application):
            raise KozyrError(Reason.KEY_REQUIRED, "This table's application has no key any more.")
    elif not config.open and (not is_loopback(config.host) or await credentials.has_had_keys()):
        message = "This server runs without --open, so making a table needs an application's key."
        raise KozyrError(Reason.KEY_REQUIRED, message)
    elif not config.open and (call.origin.was_forwarded or not call.origin.names_loopback):
        message = (
            "This request came through a proxy, or names a Host other than localhost. To make "
            "tables that way, the operator must add a key or start the server with --open."
        )
        raise KozyrError(Reason.KEY_REQUIRED, message)


def _read_game(
    call: Call, request: pb.CreateTableRequest | pb.FindTableRequest | pb.CheckOptionsRequest
) -> tuple[Variant, Json, dict[str, Json]]:
    catalogue, limits = call.node.catalogue, call.service.limits
    call.variant = catalogue.newest(request.variant)
    call.house_rules = tuple(catalogue.house_rules().values())
    house_rules = fields.read_struct(request.house_rules, "house_rules", limits)
    variant = catalogue.newest(request.variant, house_rules)
    return variant, fields.read_struct(request.options, "options", limits), house_rules


def _id_and_content(
    call: Call, request: pb.CreateTableRequest | pb.ForkTableRequest
) -> tuple[str, bytes]:
    receipt = call.receipt(request, yields_token=True)
    id = creation.table_id_for(call.node.store, receipt.request if receipt else None)
    return id, receipt.content if receipt else b""


def _made(call: Call, live: LiveTable, content: bytes) -> Header:
    if live.table.header.content != content:
        raise request_id_reused()
    call.table_id = live.id
    return live.table.header
