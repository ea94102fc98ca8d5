"""Races that calls over the wire are too coarse to arrange."""

from contextlib import suppress

import pytest

from kozyr.errors import KozyrError
from kozyr.features.erasure import sql
from kozyr.features.erasure.eraser import erase_user
from kozyr.features.finding.finder import Request, TableFinder
from kozyr.features.finding.pools import Pools
from kozyr.features.ratings.updater import Ratings
from kozyr.features.rematches import rematch
from kozyr.features.upkeep.upgrading import Upgrade
from kozyr.node.creation import new_identity
from kozyr.storage import amending
from kozyr.storage.interface import UnavailableError
from kozyr.table.actions import Resign, Say, SetMetadata
from kozyr.table.creation import new_header
from kozyr.table.header import Settings
from kozyr.table.lobby import JoinTable
from kozyr.table.users import EraseUser
from tests.node.tables import ID, playing, record

pytestmark = pytest.mark.anyio


async def pausing(node):
    """A game that has ended."""
    live = await playing(node)
    await record(node, live, Resign(0, "random"))
    return live


async def next_table(node, old):
    await rematch(node, old)
    return (await node.get(old.table.rematch_id)).table


async def stored_text(store):
    await store.number_changes()
    return repr([chunk async for chunk in store.dump()])


async def test_the_next_game_follows_from_what_another_node_did_in_the_pause(nodes):
    here, there = nodes
    old = await pausing(here)
    await record(there, await there.get(ID), SetMetadata({"stake": "5"}))
    await erase_user(there, "app", EraseUser("zina", "gone"))

    table = await next_table(here, old)
    assert [player.user_id for player in table.players] == ["bob"]
    assert table.metadata == {"stake": "5"}
    assert "zina" not in await stored_text(here.store)


async def test_a_user_erased_while_the_next_game_is_made_does_not_stay_in_it(nodes, monkeypatch):
    here, there = nodes
    old, create = await pausing(here), here.rounds.together

    async def erase_and_create(*arguments):
        await erase_user(there, "app", EraseUser("zina", "gone"))
        return await create(*arguments)

    monkeypatch.setattr(here.rounds, "together", erase_and_create)
    table = await next_table(here, old)
    assert [player.user_id for player in table.players] == ["bob"]
    assert "zina" not in await stored_text(here.store)


async def test_a_table_deleted_in_the_pause_has_no_next_game(nodes):
    here, there = nodes
    old = await pausing(here)
    await there.delete(ID)

    with pytest.raises(KozyrError, match="no such table"):
        await rematch(here, old)
    assert [row[0] for row in await here.store.fetch("SELECT id FROM tables")] == [ID]


async def test_a_look_back_in_the_middle_of_an_erasure_keeps_no_name(nodes, monkeypatch):
    here, there = nodes
    live, replace_entries = await playing(here), sql.replace_entries
    await record(here, live, *[Say(1, "Hello")] * 40)

    async def look_back_and_replace(*arguments):
        await here.refresh(live)
        await live.table_at(35)
        await replace_entries(*arguments)

    monkeypatch.setattr(sql, "replace_entries", look_back_and_replace)
    await erase_user(there, "app", EraseUser("zina", "gone"))
    assert [player.name for player in (await live.table_at(35)).players] == ["Player 1", "Bob"]
    assert live.entries_to_replay(35) == 3


async def test_an_upgrade_that_could_not_list_a_table_comes_back_to_it(nodes, monkeypatch):
    node, _ = nodes
    await playing(node)
    await node.store.transact(("UPDATE tables SET checksum = NULL, summary = NULL",))
    upgrade = Upgrade(node.store, node.catalogue)

    async def fail(*_):
        raise UnavailableError

    with monkeypatch.context() as patch, suppress(UnavailableError):
        patch.setattr(amending, "relist", fail)
        await upgrade.run()
    await upgrade.run()
    assert (await node.store.describe(ID)).summary


async def test_a_search_that_the_database_failed_does_not_block_its_pool(nodes, monkeypatch):
    node, _ = nodes
    finder, durak = TableFinder(node, Pools(node, Ratings(node))), node.catalogue.newest("durak")

    def draft(id):
        return new_header(new_identity(id), durak, 2, {}, Settings(), application=None, pool="p")

    def find():
        return finder.find(Request(draft(""), draft, JoinTable(), None, another_game=False))

    async def fail(*_):
        raise UnavailableError

    waiting, _ = await find()
    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        patch.setattr(node.store, "write_together", fail)
        await find()
    assert (await find())[0] is waiting
    assert waiting.table.game
