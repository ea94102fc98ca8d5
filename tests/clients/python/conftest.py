import asyncio
import inspect
import threading
from contextlib import ExitStack

import pytest

from kozyr_client import AsyncClient, Client


class Awaited:
    """An AsyncClient behind Client's interface, so that each test runs against both."""

    def __init__(self, loop, *args, **kwargs):
        self._loop = loop
        self._client = AsyncClient(*args, **kwargs)

    def __getattr__(self, name):
        def method(*args, **kwargs):
            started = getattr(self._client, name)(*args, **kwargs)
            return self._each(started) if inspect.isasyncgen(started) else self._wait(started)

        return method

    def _wait(self, awaitable):
        async def wait():
            return await awaitable

        return asyncio.run_coroutine_threadsafe(wait(), self._loop).result()

    def _each(self, stream):
        while (item := self._wait(anext(stream, None))) is not None:
            yield item


@pytest.fixture(params=["blocking", "asyncio"])
def connect(request):
    """Makes clients of one kind, and closes them."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    with ExitStack() as stack:

        def connect(*args, **kwargs):
            blocking = request.param == "blocking"
            client = Client(*args, **kwargs) if blocking else Awaited(loop, *args, **kwargs)
            stack.callback(client.close)
            return client

        yield connect
    asyncio.run_coroutine_threadsafe(loop.shutdown_asyncgens(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
