from kozyr.node.creation import open_table
from kozyr.table.actions import Join
from kozyr.table.commands import Record
from kozyr.table.creation import new_header
from kozyr.table.header import Settings

ID = "0" * 24


async def playing(node, number=0, settings=None, **header):
    """Durak for the users zina and bob."""
    durak, settings = node.catalogue.newest("durak"), Settings(chat=True, **settings or {})
    joins = Record([Join(0, "zina the bold", 1, "zina"), Join(1, "Bob", 2, "bob")])

    def draft(identity):
        return new_header(identity, durak, 2, {}, settings, application="app", **header), joins

    return await open_table(node, f"{number:024}", draft)


def record(node, live, *actions):
    return node.rounds.run(live, Record(list(actions)))
