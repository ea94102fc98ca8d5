import asyncio

from kozyr.storage.interface import Append, NewTable, Status

HEADER = b'{"seed":"secret"}'


def entry(number):
    return b'{"move":%d}' % number


def change(table_id, after, entries=None, *, at=100, status=Status.PLAYING, due=None, users=None):
    entries = [entry(after + 1)] if entries is None else entries
    return Append(table_id, after, entries, at, status, due, users)


def table(table_id, entries=(), *, invite=None, application=None, header=HEADER, **rest):
    start = change(table_id, 0, entries, **{"status": Status.WAITING, **rest})
    return NewTable(invite or f"invite-{table_id}", application, "durak", header, start)


async def outcomes(*calls):
    """For calls made at once: None, or the type of the error."""
    results = await asyncio.gather(*calls, return_exceptions=True)
    return [result and type(result) for result in results]


async def listed(store, application="app", *, user_id=None, status=None, before=None, limit=100):
    summaries = await store.list_tables(
        application, user_id=user_id, status=status, before=before, limit=limit
    )
    return [summary.table_id for summary in summaries]
