"""What only an application's key can do."""

import re

from kozyr.api import fields, messages
from kozyr.api.call import Call
from kozyr.tables.actions import RevokeTokens, SetMetadata
from kozyr.tables.table import Table
from kozyr.v1 import game_service_pb2 as pb

_STORED_STATUSES = {wire: status for status, wire in messages.STATUSES.items()}
_PAGE_TOKEN = re.compile(r"([0-9]{1,15})\.([0-9a-f]{24})")


async def list_tables(call: Call, request: pb.ListTablesRequest) -> pb.ListTablesResponse:
    size = fields.read_page_size(request.page_size, usual=50, most=500)
    if request.status and request.status not in _STORED_STATUSES:
        raise fields.invalid("status", "status must be waiting, playing, finished or aborted.")
    before = None
    if request.page_token:
        if not (parts := _PAGE_TOKEN.fullmatch(request.page_token)):
            raise fields.invalid("page_token", "page_token did not come from ListTables.")
        before = int(parts[1]), parts[2]

    assert call.credential.application is not None
    found = await call.node.store.list_tables(
        call.credential.application,
        user_id=fields.read_user_id(request.user_id) or None,
        status=_STORED_STATUSES.get(request.status),
        before=before,
        limit=size + 1,
    )
    page = found[:size]
    token = f"{page[-1].created}.{page[-1].table_id}" if len(found) > size else ""
    return pb.ListTablesResponse(tables=map(messages.summary, page), next_page_token=token)


async def mint_seat_token(call: Call, request: pb.MintSeatTokenRequest) -> pb.MintSeatTokenResponse:
    live = await call.read(request.table_id)
    player = call.player(live.table, request.user_id)
    assert player.id
    token = call.node.credentials.seat_token(live.id, player.id, player.generation)
    return pb.MintSeatTokenResponse(seat_token=token)


async def revoke_seat_tokens(
    call: Call, request: pb.RevokeSeatTokensRequest
) -> pb.RevokeSeatTokensResponse:
    def revoke(table: Table) -> RevokeTokens:
        player = call.player(table, request.user_id)
        return RevokeTokens(player.seat, player.generation + 1)

    await call.act(await call.enter(request.table_id), revoke, request)
    return pb.RevokeSeatTokensResponse()


async def update_metadata(
    call: Call, request: pb.UpdateMetadataRequest
) -> pb.UpdateMetadataResponse:
    def merge(table: Table) -> SetMetadata:
        return SetMetadata(fields.read_metadata({**table.metadata, **request.metadata}))

    update = await call.act(await call.enter(request.table_id), merge, request)
    return pb.UpdateMetadataResponse(metadata=update.table.metadata)
