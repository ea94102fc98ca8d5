"""What only an application's key can do."""

from kozyr.api.calls import fields
from kozyr.api.calls.call import Call
from kozyr.errors import invalid
from kozyr.features.erasure import eraser
from kozyr.table.actions import SetMetadata
from kozyr.table.commands import Record
from kozyr.table.model import Table
from kozyr.table.users import EraseUser, RevokeSeatTokens
from kozyr.v1 import game_service_pb2 as pb


async def get_key(call: Call, request: pb.GetKeyRequest) -> pb.GetKeyResponse:
    key = call.credential
    return pb.GetKeyResponse(
        application=call.application, key_id=key.key_id, read_only=key.read_only
    )


async def mint_seat_token(call: Call, request: pb.MintSeatTokenRequest) -> pb.MintSeatTokenResponse:
    live = await call.read(request.table_id)
    player = call.who(request.user_id).at(live.table)
    assert player.id
    token = call.service.credentials.seat_token(live.id, player.id, player.generation)
    return pb.MintSeatTokenResponse(seat_token=token)


async def revoke_seat_tokens(
    call: Call, request: pb.RevokeSeatTokensRequest
) -> pb.RevokeSeatTokensResponse:
    live = await call.enter(request.table_id)
    await call.act(live, RevokeSeatTokens(call.who(request.user_id)), request)
    return pb.RevokeSeatTokensResponse()


async def update_metadata(
    call: Call, request: pb.UpdateMetadataRequest
) -> pb.UpdateMetadataResponse:
    def merge(table: Table) -> Record:
        return Record([SetMetadata(fields.read_metadata({**table.metadata, **request.metadata}))])

    update = await call.act(await call.enter(request.table_id), merge, request)
    return pb.UpdateMetadataResponse(metadata=update.table.metadata)


async def erase_user(call: Call, request: pb.EraseUserRequest) -> pb.EraseUserResponse:
    service, application = call.service, call.application
    if not (user_id := fields.read_user_id(request.user_id)):
        raise invalid("user_id", "user_id is missing: name the user to erase.")
    replacement_id = fields.read_user_id(request.replacement_id, "replacement_id")
    if replacement_id == user_id:
        raise invalid("replacement_id", "replacement_id must not be the user's own id.")
    replacement_id = replacement_id or eraser.replacement_for(call.node.store, application, user_id)
    await service.upgrade.wait(open_tables_only=False)
    await service.ratings.catch_up(application)  # opponents are rated while the user still is
    try:
        count = await eraser.erase_user(call.node, application, EraseUser(user_id, replacement_id))
    finally:  # a damaged table must not keep the user's ratings
        await service.ratings.erase(application, user_id)
    return pb.EraseUserResponse(table_count=count, replacement_id=replacement_id)
