"""`/openapi.json` and `ErrorReason`, as someone with no library uses them."""

import importlib
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from kozyr.errors import Reason
from kozyr.v1.error_reason_pb2 import ErrorReason
from kozyr.v1.game_service_pb2 import DESCRIPTOR
from scripts import error_reasons
from tests.support.needs import need
from tests.support.party import PATIENCE


@pytest.fixture
def described(server):
    answer = httpx.get(f"{server.http_url}/openapi.json", trust_env=False, timeout=PATIENCE)
    assert answer.headers["content-type"] == "application/json"
    return answer


def test_it_has_every_unary_call_and_each_field_of_its_request(described):
    document, service = described.json(), DESCRIPTOR.services_by_name["GameService"]
    calls = [method for method in service.methods if not method.server_streaming]
    assert list(document["paths"]) == [f"/{service.full_name}/{call.name}" for call in calls]
    for call in calls:
        request = document["components"]["schemas"][call.input_type.name]
        assert set(request.get("properties", ())) == set(call.input_type.fields_by_camelcase_name)


def test_the_reasons_are_named_as_they_are_sent(described):
    names = [reason.name for reason in Reason]
    assert ErrorReason.keys()[1:] == names
    assert described.json()["components"]["schemas"]["ErrorReason"]["enum"] == names


def test_a_released_reason_keeps_its_number_when_others_come_before_it():
    proto = error_reasons.proto({"TOO_LARGE": 1, "INTERNAL": 2})
    for line in "INVALID_REQUEST = 3;", "TOO_LARGE = 1;", "UNKNOWN_VARIANT = 4;", "INTERNAL = 2;":
        assert f"  {line}\n" in proto


@pytest.fixture
def generated(described, tmp_path, monkeypatch):
    """The package that openapi-generator makes, once it has validated the description."""
    need(shutil.which("java"), "Java")
    (tmp_path / "openapi.json").write_bytes(described.content)
    command = [
        *(Path(sys.executable).with_name("openapi-generator-cli"), "generate", "-g", "python"),
        *("-i", "openapi.json", "--package-name", "cards", "-p", "generateSourceCodeOnly=true"),
        *("--global-property", "apiTests=false,modelTests=false,apiDocs=false,modelDocs=false"),
    ]
    monkeypatch.setenv("JAVA_OPTS", "-XX:TieredStopAtLevel=1")  # a short run needs no optimiser
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    monkeypatch.syspath_prepend(tmp_path)
    return importlib.import_module("cards")


@pytest.mark.toolchain
def test_a_generated_client_plays_a_game(server, generated):
    cards = generated

    def client(token=None):
        configuration = cards.Configuration(server.http_url, access_token=token)
        configuration.proxy = None
        return cards.GameServiceApi(cards.ApiClient(configuration))

    assert "durak" in [variant.id for variant in client().list_variants({}).variants]
    table = client().create_table(
        cards.CreateTableRequest(
            variant="durak",
            options={"first_attacker": 1},
            settings=cards.TableSettings(move_time="600s"),
            rig=cards.Rig(seed="openapi"),
        )
    )
    join = cards.JoinTableRequest(invite_code=table.invite_code)
    seats = [client(client().join_table(join).seat_token) for _ in range(2)]

    with pytest.raises(cards.ApiException) as refused:
        seats[0].make_move(cards.MakeMoveRequest(move="take"), accept_language="ru")
    reason, translation = cards.Refusal.from_json(refused.value.body).details
    assert reason.debug.reason == cards.ErrorReason.NOT_YOUR_TURN
    assert translation.debug.locale == "ru"

    state = seats[0].get_state(cards.GetStateRequest()).state
    assert (state.clock.deadline - state.clock.server_time).total_seconds() <= 600
    while state.status == cards.TableStatus.TABLE_STATUS_PLAYING:
        player = seats[state.waiting_for[0]]
        own = player.get_state(cards.GetStateRequest()).state
        move = cards.MakeMoveRequest(move=own.legal_moves[0].text, seen_seq=own.seq)
        state = player.make_move(move).state
    assert state.status == cards.TableStatus.TABLE_STATUS_FINISHED
    assert sorted(state.result.places) in ([1, 2], [1, 1])
    events = seats[0].list_events(cards.ListEventsRequest(page_size=2000)).events
    assert events[-1].kind == "table_finished"
