"""`kozyr serve` as a process: its settings, its log and its metrics."""

import json
import re
import resource
import subprocess
from contextlib import contextmanager
from itertools import islice
from types import SimpleNamespace

import grpc
import httpx
import pytest

from kozyr.api.process import allow_many_connections
from kozyr.v1.game_service_pb2_grpc import GameServiceStub
from tests.support.party import PATIENCE, PlayStream, add_key, call, refused
from tests.support.postgres import location, postgres  # noqa: F401
from tests.support.server import KOZYR, READY, clean_environment, run_kozyr


@pytest.mark.parametrize("origin", ["your.site", "https://your.site/play", "https://*.your.site"])
def test_an_origin_that_could_never_match_is_refused(tmp_path, origin):
    done = run_kozyr("serve", "--port", 0, "--cors-origin", origin, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith("kozyr: --cors-origin takes a scheme and a host")
    assert not list(tmp_path.iterdir())


def test_an_origin_may_have_a_port_or_an_apps_scheme(start_server):
    start_server("--cors-origin", "http://localhost:5173 http://[::1]:3000 capacitor://localhost *")


@contextmanager
def serving(folder, *flags, **env):
    """A server with only these settings, whose standard error is a pipe."""
    command, pipe = [*KOZYR, "serve", *flags], subprocess.PIPE
    with subprocess.Popen(
        command, stdout=pipe, stderr=pipe, cwd=folder, env=clean_environment(**env)
    ) as process:
        try:
            ready = READY.fullmatch(process.stdout.readline().decode())
            assert ready, process.stderr.read()
            with grpc.insecure_channel(ready[1]) as channel:
                stub, url = GameServiceStub(channel), f"http://{ready[3]}"
                yield SimpleNamespace(process=process, stub=stub, http_url=url)
        finally:
            process.kill()


def metric(server, series):
    text = httpx.get(f"{server.http_url}/metrics", trust_env=False, timeout=PATIENCE).text
    (value,) = [line.split()[-1] for line in text.splitlines() if line.startswith(series + " ")]
    return float(value)


def test_settings_from_a_file_with_windows_line_ends_mean_the_same(tmp_path):
    run_kozyr("keys", "add", "site", "--db", "cards.db\r", cwd=tmp_path)
    settings = {
        "DB": " cards.db",
        "HOST": "127.0.0.1",
        "PORT": "0",
        "TESTING": "true",
        "LOG_LEVEL": "info",
        "TLS_CERT": "",
        "VARIANT": "durak",
    }
    env = {f"KOZYR_{name}": f"{value}\r" for name, value in settings.items()}
    with serving(tmp_path, "--heartbeat=5s\r", **env) as server, refused("KEY_REQUIRED"):
        call(server, "CreateTable", variant="durak")
    assert {file.name.partition(".db")[0] for file in tmp_path.iterdir()} == {"cards"}
    assert not list(tmp_path.glob("*\r*"))


def test_the_log_says_which_database_was_opened_and_who_may_make_tables(start_server, location):  # noqa: F811
    server = start_server(db=location)
    add_key(server, "site")
    server.restart()
    server.restart("--open")
    lines = [json.loads(line) for line in server.log().splitlines() if "database opened" in line]
    told = [(line["new"], line["anonymous_tables"]) for line in lines]
    assert told == [(True, True), (False, False), (False, True)]
    assert lines[0]["database"] == re.sub(r":[^:/]+(?=@)|\?.*", "", location), "with no password"


def test_log_lines_that_nobody_reads_are_dropped_and_counted(tmp_path):
    calls = 5000
    with serving(tmp_path, "--port=0", "--log-level=debug", "--calls-per-second=0") as server:
        with PlayStream(server) as stream:
            stream.ask(*[{"id": number, "unwatch": 0} for number in range(calls)])
            dropped = metric(server, "kozyr_log_lines_dropped_total")
            assert dropped > 0
            lines = map(json.loads, server.process.stderr)
            kept = (line for line in lines if line.get("method") == "Play.unwatch")
            assert len(list(islice(kept, calls - int(dropped)))) == calls - dropped

        server.process.terminate()
        assert [line["event"] for line in lines if "method" not in line] == ["stopping"]


def test_a_server_whose_log_is_stuck_still_stops(tmp_path):
    with serving(tmp_path, "--port=0", "--log-level=debug", "--calls-per-second=0") as server:
        with PlayStream(server) as stream:
            stream.ask(*[{"id": number, "unwatch": 0} for number in range(1000)])
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("method", ["MakeMove", "Play.move", "CreateTable"])
def test_the_series_to_alert_on_exist_before_any_failure(server, method):
    for outcome in "INTERNAL", "PLUGIN_FAILED", "TABLE_DAMAGED", "HISTORY_LOST":
        assert metric(server, f'kozyr_calls_total{{method="{method}",outcome="{outcome}"}}') == 0


def test_an_infinite_limit_on_open_files_is_raised_as_far_as_the_system_allows(monkeypatch):
    limits, system_maximum = [256, resource.RLIM_INFINITY], 24_576

    def as_on_macos(_, wanted):
        if not 0 <= wanted[0] <= system_maximum:
            raise ValueError("current limit exceeds maximum limit")
        limits[:] = wanted

    monkeypatch.setattr(resource, "getrlimit", lambda _: tuple(limits))
    monkeypatch.setattr(resource, "setrlimit", as_on_macos)
    allow_many_connections()
    assert system_maximum / 2 < limits[0] <= system_maximum
    assert limits[1] == resource.RLIM_INFINITY
