"""What only an application's key can do."""

from kozyr.api import fields
from kozyr.api.call import Call
from kozyr.tables.actions import RevokeTokens, SetMetadata
from kozyr.tables.table import Table
from kozyr.v1 import game_service_pb2 as pb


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
