"""Races that calls over the wire are too coarse to arrange."""

from contextlib import suppress

import pytest

from kozyr.applications.erasing import erase_user
from kozyr.applications.upgrading import Upgrade
from kozyr.errors import KozyrError
from kozyr.storage import amending, erasing
from kozyr.storage.interface import UnavailableError
from kozyr.tables.actions import Join, Resign, Say, SetMetadata
from kozyr.tables.creation import new_header, open_table
from kozyr.tables.header import MatchSettings, Settings
from kozyr.tables.rematches import rematch

pytestmark = pytest.mark.anyio

ID = "0" * 24


async def playing(writer):
    durak, match = writer.registry.catalogue.newest("durak"), MatchSettings(3, auto_advance=0)
    settings = Settings(end_on_forfeit=True, chat=True)
    header = new_header(ID, durak, 2, {}, settings, application="app", match=match)
    joins = [Join(0, "zina the bold", 1, "zina"), Join(1, "Bob", 2, "bob")]
    return await open_table(writer, ID, lambda: header, joins)


async def pausing(writer):
    """A match whose second game is due."""
    live = await playing(writer)
    await writer.act(live, lambda _: Resign(0, "random"))
    return live


async def stored_text(store):
    await store.number_changes()
    return repr([chunk async for chunk in store.dump()])


async def test_the_next_game_follows_from_what_another_node_did_in_the_pause(writers):
    here, there = writers
    old = await pausing(here)
    await there.act(await there.registry.get(ID), lambda _: SetMetadata({"stake": "5"}))
    await erase_user(there, "app", "zina")

    table = (await rematch(here, old)).table
    assert [player.user_id for player in table.players] == ["", "bob"]
    assert table.metadata == {"stake": "5"}
    assert "zina" not in await stored_text(here.store)


async def test_a_user_erased_while_the_next_game_is_made_does_not_stay_in_it(writers, monkeypatch):
    here, there = writers
    old, create = await pausing(here), here.store.create

    async def erase_and_create(table):
        await erase_user(there, "app", "zina")
        await create(table)

    monkeypatch.setattr(here.store, "create", erase_and_create)
    table = (await rematch(here, old)).table
    assert [player.user_id for player in table.players] == ["", "bob"]
    assert "zina" not in await stored_text(here.store)


async def test_a_table_deleted_in_the_pause_has_no_next_game(writers):
    here, there = writers
    old = await pausing(here)
    await there.delete(ID)

    with pytest.raises(KozyrError, match="no such table"):
        await rematch(here, old)
    assert [row[0] for row in await here.store.fetch("SELECT id FROM tables")] == [ID]


async def test_a_look_back_in_the_middle_of_an_erasure_keeps_no_name(writers, monkeypatch):
    here, there = writers
    live, replace_entries = await playing(here), erasing.replace_entries
    await here.act(live, lambda _: [Say(1, "Hello")] * 40)

    async def look_back_and_replace(*arguments):
        await here.refresh(live)
        await live.table_at(35)
        await replace_entries(*arguments)

    monkeypatch.setattr(erasing, "replace_entries", look_back_and_replace)
    await erase_user(there, "app", "zina")
    assert [player.name for player in (await live.table_at(35)).players] == ["Player 1", "Bob"]
    assert live.entries_to_replay(35) == 3


async def test_an_upgrade_that_could_not_list_a_table_comes_back_to_it(writers, monkeypatch):
    writer, _ = writers
    await playing(writer)
    await writer.store.transact(("UPDATE tables SET checksum = NULL, summary = NULL",))
    upgrade = Upgrade(writer.store, writer.registry.catalogue)

    async def fail(*_):
        raise UnavailableError

    with monkeypatch.context() as patch, suppress(UnavailableError):
        patch.setattr(amending, "relist", fail)
        await upgrade.run()
    await upgrade.run()
    assert (await writer.store.describe(ID)).summary
