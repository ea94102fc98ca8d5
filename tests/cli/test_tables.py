import json

from tests.backends.site import Site, in_store
from tests.support.party import ABORTED, Party, call
from tests.support.postgres import location, postgres  # noqa: F401
from tests.support.server import run_kozyr


def test_an_operator_finds_any_table_beside_a_server_and_ends_it(start_server, location):  # noqa: F811
    server = start_server("--testing", "--open", db=location)
    site = Site(server)
    keyed = site.table("ann", "bob")
    site("RemovePlayer", table_id=keyed, user_id="bob")
    party = Party.rigged(server, join=1)
    party.join(name="Ева \x1b[2J")

    def tables(*args):
        return run_kozyr("tables", *args, "--db", location)

    def listed(*args):
        return [t["tableId"] for t in json.loads(tables("list", "--json", *args).stdout)["tables"]]

    _, anonymous, own = (line.split() for line in tables("list").stdout.splitlines())
    assert [anonymous[0], *anonymous[2:5]] == [party.id, "-", "durak", "playing"]
    assert [own[0], *own[2:6]] == [keyed, site.application, "durak", "finished", "ann,"]
    assert listed("--anonymous", "--status", "playing") == [party.id]
    assert listed("--user", "bob") == [keyed]
    assert "no application 'nobody'" in tables("list", "--application", "nobody").stderr
    assert "no table 'nothing'" in tables("show", "nothing").stderr

    shown = tables("show", party.id).stdout
    assert "Waiting for  seat 0" in shown and "Ева" in shown
    assert "\x1b" not in shown and "7S" not in shown and party.host not in shown
    linked = json.loads(
        tables("show", party.id, "--json", "--link", "--web", "https://a.test/").stdout
    )
    assert linked["hostLink"] == f"https://a.test/#table={party.id}&token={party.host}"
    assert call(server, "AbortTable", linked["hostToken"]).state.status == ABORTED

    damage = "UPDATE entries SET checksum = checksum + 1 WHERE table_id = $1"
    in_store(location, lambda store: store.transact((damage, party.id)))
    shown = tables("show", party.id, "--link").stdout
    assert "aborted (damaged)" in shown and party.host in shown
