import asyncio

from kozyr.storage.interface import Append, Listing, NewTable, Status

HEADER = b'{"seed":"secret"}'


def entry(number):
    return b'{"move":%d}' % number


def listing(application, users, changes=(), summary="{}"):
    terms = [f"{application} all ", *(f"{application} user {user}" for user in users)]
    return Listing(summary, "", changes, terms, users)


def change(table_id, after, entries=None, *, at=100, status=Status.PLAYING, due=None, **rest):
    entries = [entry(after + 1)] if entries is None else entries
    if "users" in rest:
        rest["listing"] = listing("app", rest.pop("users"))
    return Append(table_id, after, entries, at, status, due, **rest)


def table(table_id, entries=(), *, invite=None, application=None, header=HEADER, users=(), **rest):
    if application:
        rest.setdefault("listing", listing(application, users))
    start = change(table_id, 0, entries, **{"status": Status.WAITING, **rest})
    return NewTable(invite or f"invite-{table_id}", application, "durak", header, start)


async def outcomes(*calls):
    """For calls made at once: None, or the type of the error."""
    results = await asyncio.gather(*calls, return_exceptions=True)
    return [result and type(result) for result in results]


async def listed(store, application="app", *, user_id=None, status=None, before=None, limit=100):
    term = f"{application} all " if user_id is None else f"{application} user {user_id}"
    statuses = [status] if status else list(Status)
    rows = await store.search([term], statuses=statuses, past=before, limit=limit)
    return [row.table_id for row in rows]


async def claimed(store, due_by, again_at, limit):
    return [claim.table_id for claim in await store.claim(due_by, again_at, limit)]


async def write(store, *writes):
    """One round's writes. Raises the error of the first that fails."""
    for error in await store.write(writes):
        if error:
            raise error


async def errors(store, writes):
    """For each of one round's writes: None, or the type of its error."""
    return [error and type(error) for error in await store.write(list(writes))]
