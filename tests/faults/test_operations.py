"""TLS, metrics, logs, and the `kozyr db` commands, as an operator meets them."""

import json
import ssl
import urllib.request
from pathlib import Path

import pytest
import trustme
from prometheus_client.parser import text_string_to_metric_families

from kozyr_client import CallError, Client
from tests.faults.playing import Table, http_get, wait_for
from tests.support.postgres import PASSWORD
from tests.support.server import run_kozyr


def test_both_ports_speak_tls_and_nothing_else(start_server, tmp_path):
    authority, ca, cert, key = trustme.CA(), *(tmp_path / name for name in ("ca", "cert", "key"))
    issued = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(ca)
    issued.cert_chain_pems[0].write_to_path(cert)
    issued.private_key_pem.write_to_path(key)
    node = start_server("--tls-cert", cert, "--tls-key", key)

    with Client(node.address, tls=ca) as client:
        table = client.create_table("durak")
    request = urllib.request.Request(
        f"https://127.0.0.1:{node.http_port}/kozyr.v1.GameService/GetState",
        b"{}",
        {"content-type": "application/json", "authorization": f"Bearer {table.watch_token}"},
    )
    _, answer = http_get(request, context=ssl.create_default_context(cafile=ca))
    assert json.loads(answer)["state"]["tableId"] == table.table_id

    with Client(node.address, patience=0) as plain, pytest.raises(CallError, match="No answer"):
        plain.list_variants()
    with pytest.raises(OSError):
        http_get(node.http_url + "/healthz")

    mixed_up = run_kozyr("serve", "--port", 0, "--tls-cert", ca, "--tls-key", key, cwd=tmp_path)
    assert mixed_up.returncode == 1
    assert "are not a PEM certificate and its unencrypted key" in mixed_up.stderr


def samples(node):
    families = text_string_to_metric_families(http_get(node.http_url + "/metrics")[1])
    return {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in families
        for sample in family.samples
    }


def test_metrics_and_logs_tell_what_happened(start_server):
    node = start_server("--testing")
    table = Table(node)
    stream = table.watch(node)
    table.move(node, 0, "attack 6S")
    table.move(node, 0, "attack 7S")

    measured = samples(node)
    expected = {
        ("kozyr_calls_total", "JoinTable", "OK"): 2,
        ("kozyr_calls_total", "MakeMove", "OK"): 1,
        ("kozyr_calls_total", "MakeMove", "NOT_YOUR_TURN"): 1,
        ("kozyr_call_seconds_count", "MakeMove"): 2,
        ("kozyr_moves_total", "durak", "player"): 1,
        ("kozyr_commit_seconds_count",): 4,  # the table, two joins and a move
        ("kozyr_tables",): 1,
        ("kozyr_streams",): 1,
        ("kozyr_database_up",): 1,
    }
    assert {name: measured.get(name) for name in expected} == expected
    manual = (Path(__file__).parents[2] / "docs/operating/guide.md").read_text()
    for name, *_ in measured:
        if name.startswith("kozyr_") and not name.endswith(("_bucket", "_sum")):
            assert f"`{name.removesuffix('_count')}`" in manual
    stream.cancel()
    wait_for(lambda: samples(node)["kozyr_streams",] == 0)


@pytest.mark.parametrize(
    ("level", "outcomes"), [("info", ["NOT_YOUR_TURN"]), ("debug", ["OK", "NOT_YOUR_TURN"])]
)
def test_a_move_that_is_made_is_logged_only_at_debug(start_server, level, outcomes):
    node = start_server("--testing", "--log-level", level)
    table = Table(node)
    table.move(node, 0, "attack 6S")
    table.move(node, 0, "attack 7S")

    lines = [json.loads(line) for line in node.log().splitlines()]
    moves = [line for line in lines if line.get("method") == "MakeMove"]
    assert [(line["table"], line["outcome"]) for line in moves] == [(table.id, o) for o in outcomes]
    assert len({line["call_id"] for line in moves}) == len(outcomes)


def test_a_backup_of_a_live_server_can_be_served(start_server, tmp_path):
    node = start_server("--testing")
    table = Table(node)
    before = table.move(node, 0, "attack 6S").state

    assert run_kozyr("db", "backup", tmp_path / "backup.db", "--db", node.db).returncode == 0
    assert table.move(node, 1, "take").state.seq == before.seq + 1
    assert table.state(start_server(db=tmp_path / "backup.db"), 0) == before


def test_a_deployment_moves_to_postgres_with_its_tokens(start_server, postgres):
    old, url = start_server("--testing", "--open"), postgres.new_database()
    key = run_kozyr("keys", "add", "shop", "--db", old.db).stdout.strip()
    table, gone = Table(old), Table(old)
    first = table.move(old, 0, "attack 6S", "first")
    with Client(old.address, key=key) as client:
        client.delete_table(gone.host)
        owned = client.create_table("durak")
    old.stop()

    copied = run_kozyr("db", "copy", old.db, url)
    assert (copied.returncode, copied.stderr) == (0, "")
    assert "tables 3, entries 3, keys 1" in copied.stdout
    again = run_kozyr("db", "copy", old.db, url)
    assert again.returncode == 1
    assert "already holds tables or keys" in again.stderr

    new = start_server(db=url)
    assert table.move(new, 0, "attack 6S", "first") == first
    assert table.move(new, 1, "take").state.seq == first.state.seq + 1
    assert gone.move(new, 0, "attack 6S").reason == "TABLE_NOT_FOUND"
    with Client(new.address, key=key) as client:
        assert client.join_table(table_id=owned.table_id, user_id="ann").seat == 0
    assert PASSWORD not in copied.stdout + again.stderr + new.log()
