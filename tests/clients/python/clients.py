"""Both Python clients behind one interface."""

import asyncio
import inspect
import threading
from contextlib import ExitStack, contextmanager

from kozyr_client import AsyncClient, Client

KINDS = ["blocking", "asyncio"]


class Awaited:
    """An AsyncClient behind Client's interface, so that each test runs against both."""

    def __init__(self, loop, client):
        self._loop = loop
        self._client = client

    def with_language(self, language):
        return Awaited(self._loop, self._client.with_language(language))

    def play(self, requests, who=None):
        async def awaited(requests):
            while (request := await asyncio.to_thread(next, requests, None)) is not None:
                yield request

        given = requests if isinstance(requests, list) else awaited(requests)
        return self._each(self._client.play(given, who))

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


@contextmanager
def clients_of_kind(kind):
    """Gives a function that makes clients, and closes them afterwards."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    with ExitStack() as stack:

        def connect(*args, **kwargs):
            if kind == "blocking":
                client = Client(*args, **kwargs)
            else:
                client = Awaited(loop, AsyncClient(*args, **kwargs))
            stack.callback(client.close)
            return client

        yield connect
    asyncio.run_coroutine_threadsafe(loop.shutdown_asyncgens(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
