import pytest

from kozyr.features.upkeep.expiry import Expiry
from kozyr.node.uptime import now
from kozyr.table.actions import Abort
from tests.node.tables import ID, playing, record

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("reason", ["abandoned", "regrouped", "host"])
async def test_a_table_that_the_server_aborted_expires_as_abandoned(nodes, reason):
    node, _ = nodes
    await record(node, await playing(node), Abort(reason))
    for at in now(), now() + 2000:
        await node.store.heartbeat(at, gap=60_000)

    await Expiry(node, abandoned=1000, finished=None)._expire()
    assert await node.store.was_deleted(ID) == (reason != "host")
