"""`kozyr webhooks`: where applications' changes are sent. It works beside a running server."""

import re
import secrets
import sys
from typing import Annotated

import httpx
import typer

from kozyr.cli.common import DEFAULT_DB, Database, fail, new_command
from kozyr.cli.db import with_store
from kozyr.cli.terminal.text import print_columns
from kozyr.errors import quoted
from kozyr.features.feed.changes import ChangeFeed, CursorExpiredError
from kozyr.features.feed.webhook_delivery import new_secret
from kozyr.features.feed.webhook_sql import StoredWebhooks, Webhook
from kozyr.node.uptime import now
from kozyr.storage.interface import Store

app = new_command()

_LONGEST_URL = 2000


@app.callback(no_args_is_help=True)
def webhooks() -> None:
    """Add, list, resume and remove the URLs that get an application's changes."""


@app.command()
def add(
    application: Annotated[str, typer.Argument(help="Its name in `kozyr keys list`.")],
    url: Annotated[str, typer.Argument(help="Where to POST each change.")],
    db: Database = DEFAULT_DB,
) -> None:
    """Send the application's changes from now on, and print the signing secret this once."""
    if not _is_http_url(url):
        fail(
            "A webhook needs an http:// or https:// URL with a host, no spaces and at most "
            f"{_LONGEST_URL} characters, such as https://your.site/kozyr."
        )

    async def add_to(store: Store) -> Webhook | str:
        stored = StoredWebhooks(store)
        if application not in {key.application for key in await store.keys()}:
            return f"There is no application {quoted(application, 64)}. See `kozyr keys list`."
        for hook in await stored.all():
            if (hook.application, hook.url) == (application, url):
                return f"Webhook {hook.id} already sends {application}'s changes to this URL."
        position = await ChangeFeed(store, application).head()
        hook = Webhook(secrets.token_hex(4), application, url, new_secret(), now(), position)
        await stored.add(hook)
        return hook

    hook = with_store(db, add_to)
    if isinstance(hook, str):
        fail(hook)
    print(hook.secret)
    print(f"Webhook {hook.id} for {application}. Verify with this secret.", file=sys.stderr)


@app.command("list")
def list_webhooks(db: Database = DEFAULT_DB) -> None:
    """Show every webhook's id, application and URL, and how far behind it is."""

    async def describe(store: Store) -> list[list[str]]:
        lines = [["ID", "APPLICATION", "BEHIND", "URL"]]
        for hook in await StoredWebhooks(store).all():
            url = re.sub(r"(://[^/?#:]*:)[^/?#]*@", r"\1***@", hook.url, count=1)
            lines.append([hook.id, hook.application, await _behind(store, hook), url])
        return lines

    print_columns(with_store(db, describe))


@app.command()
def resume(
    webhook: Annotated[str, typer.Argument(help="Its id.")], db: Database = DEFAULT_DB
) -> None:
    """Go on sending to an endpoint that answered 410, from the change that it refused."""

    async def resume_in(store: Store) -> bool:
        stored = StoredWebhooks(store)
        if is_gone := await stored.is_gone(webhook):
            await stored.set_gone(webhook, 0)
        return is_gone

    if not with_store(db, resume_in):
        fail("No webhook with this id is gone. See `kozyr webhooks list`.")
    print(f"Resumed {webhook}.")


@app.command()
def remove(
    webhook: Annotated[str, typer.Argument(help="Its id, or an application to remove all of.")],
    url: Annotated[str | None, typer.Argument(help="Only the one with this URL.")] = None,
    db: Database = DEFAULT_DB,
) -> None:
    """Stop sending. What was not delivered stays in the change feed."""

    async def remove_matching(store: Store) -> list[str]:
        stored = StoredWebhooks(store)
        named = [hook for hook in await stored.all() if webhook in (hook.id, hook.application)]
        ids = [hook.id for hook in named if url in (None, hook.url)]
        for id in ids:
            await stored.remove(id)
        return ids

    if not (ids := with_store(db, remove_matching)):
        fail("There is no such webhook. See `kozyr webhooks list`.")
    print(f"Removed {', '.join(ids)}.")


def _is_http_url(text: str) -> bool:
    if len(text) > _LONGEST_URL or " " in text or not text.isprintable():
        return False
    try:
        url = httpx.URL(text)
        return url.scheme in ("http", "https") and bool(url.host) and 0 < (url.port or 1) < 65_536
    except (httpx.InvalidURL, UnicodeError):
        return False


async def _behind(store: Store, hook: Webhook) -> str:
    if hook.gone:
        return "gone"
    try:
        page = await ChangeFeed(store, hook.application).read(hook.position, limit=1)
    except CursorExpiredError:
        return "expired"
    return f"{max(now() - page.changes[0].at, 0) // 1000 if page.changes else 0} s"
