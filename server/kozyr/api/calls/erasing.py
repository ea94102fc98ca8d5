"""Forgetting a user."""

from kozyr.api import fields
from kozyr.api.call import Call
from kozyr.applications import erasing
from kozyr.v1 import game_service_pb2 as pb


async def erase_user(call: Call, request: pb.EraseUserRequest) -> pb.EraseUserResponse:
    node, application = call.node, call.application
    if not (user_id := fields.read_user_id(request.user_id)):
        raise fields.invalid("user_id", "user_id is missing: name the user to erase.")
    await node.applications.upgrade.wait(open_tables_only=False)
    await node.ratings.catch_up(application)  # while his opponents can still be rated against him
    try:
        count = await erasing.erase_user(node.writer, application, user_id)
    finally:  # a damaged table must not keep his ratings
        await node.ratings.erase(application, user_id)
    return pb.EraseUserResponse(table_count=count)
