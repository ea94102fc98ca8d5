import pytest

from kozyr.tables.actions import Abort
from kozyr.tables.clock import now
from kozyr.tables.expiry import Expiry
from tests.tables.test_races import ID, playing

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("reason", ["abandoned", "regrouped", "host"])
async def test_a_table_that_the_server_aborted_expires_as_abandoned(writers, reason):
    writer, _ = writers
    await writer.act(await playing(writer), lambda _: Abort(reason))
    for at in now(), now() + 2000:
        await writer.store.heartbeat(at, gap=60_000)

    await Expiry(writer, abandoned=1000, finished=None)._expire()
    assert await writer.store.was_deleted(ID) == (reason != "host")
