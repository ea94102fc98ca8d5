import asyncio

import pytest

from kozyr.node.lock import FailFastLock
from kozyr.storage.interface import UnavailableError


def queue_behind(error):
    """What a holder that raises, two who wait behind it and one who comes later each get."""
    lock = FailFastLock()

    async def hold(name, failure=None):
        async with lock:
            await asyncio.sleep(0)
            if failure:
                raise failure
            return name

    async def run():
        queued = hold("first", error), hold("second"), hold("third")
        return [*await asyncio.gather(*queued, return_exceptions=True), await hold("later")]

    return asyncio.run(run())


def test_a_database_failure_fails_those_who_are_queued_and_nobody_after():
    *queued, later = queue_behind(UnavailableError("down"))
    assert [type(outcome) for outcome in queued] == [UnavailableError] * 3
    assert later == "later"


@pytest.mark.parametrize("error", [None, ValueError("refused")])
def test_any_other_outcome_lets_the_queue_through(error):
    assert queue_behind(error) == [error or "first", "second", "third", "later"]
