"""Text from a real server, over gRPC and over Connect."""

import base64
import re

import httpx
import pytest
from google.rpc.error_details_pb2 import LocalizedMessage

from kozyr_client import CallError, Client
from tests.clients.python.games import RIG, durak_for_two, make_moves
from tests.support.server import run_kozyr
from tests.text.test_languages import UKRAINIAN


@pytest.fixture
def client(server):
    with Client(server.address) as client:
        yield client


def post(server, method, language, token="", /, **fields):
    headers = {"accept-language": language} | (
        {"authorization": f"Bearer {token}"} if token else {}
    )
    url = f"{server.http_url}/kozyr.v1.GameService/{method}"
    return httpx.post(url, json=fields, headers=headers, timeout=60, trust_env=False).json()


def localized(error):
    [detail] = [each for each in error["details"] if each["type"] == "google.rpc.LocalizedMessage"]
    message = LocalizedMessage.FromString(base64.b64decode(detail["value"] + "=="))
    return message.locale, message.message


def test_each_caller_at_a_table_reads_his_own_language_and_cards(server, client):
    host, (anna, boris) = durak_for_two(client)
    russian, english = client.with_language("ru"), client.with_language("en")
    moved = russian.make_move(anna, "7 пик")
    assert [event.text for event in moved.events] == ["Anna ходит с 7♠"]
    assert moved.state.prompt == "Отбивается Boris"

    state = english.get_state(boris)
    assert state.prompt == "Beat 7♠ or take"
    assert {move.label for move in state.legal_moves} == {
        "Beat 7♠ with 7♥",
        "Beat 7♠ with A♠",
        "Take",
    }
    as_json = post(server, "GetState", "ru-RU,ru;q=0.9", boris.seat_token)["state"]
    assert as_json["prompt"] == "Побейте 7♠ или берите"
    answer = post(server, "MakeMove", "ru", boris.seat_token, move="туз пик")
    assert answer["events"][0]["text"] == "Boris бьёт картой Т♠"

    history = " ".join(event.text for event in russian.list_events(boris))
    assert "Anna получает 6 карт" in history and "6♣" in history and "6♥" not in history
    assert "6♣" not in " ".join(event.text for event in russian.list_events(host))


def test_a_caller_who_does_not_ask_gets_no_text(server, client):
    _, (anna, _) = durak_for_two(client)
    state = client.get_state(anna)
    assert not state.prompt and not any(move.label for move in state.legal_moves)
    assert not any(event.text for event in client.list_events(anna))
    with pytest.raises(CallError) as caught:
        client.make_move(anna, "7 пик")
    assert caught.value.reason == "UNREADABLE_MOVE"
    refused = post(server, "MakeMove", "*", anna.seat_token, move="take")
    assert "google.rpc.LocalizedMessage" not in [each["type"] for each in refused["details"]]


def test_a_typed_move_is_retried_safely_though_it_no_longer_fits(client):
    _, (anna, _) = durak_for_two(client)
    russian = client.with_language("ru")
    first, again = (russian.make_move(anna, "семёрка пик", request_id="once") for _ in "12")
    assert [event.text for event in again.events] == ["Anna ходит с 7♠"]
    assert again.state.seq == first.state.seq


def test_refusals_are_in_the_callers_language(server, client):
    _, (anna, boris) = durak_for_two(client)
    russian = client.with_language("ru")
    for who, typed, reason, said in [
        (boris, "беру", "NOT_YOUR_TURN", "Сейчас не ваш ход."),
        (anna, "туз червей", "ILLEGAL_MOVE", "Этого нет у вас на руках: Т♥."),
        (anna, "хожу", "AMBIGUOUS_MOVE", "Какой именно ход? Пойти с 6♥; Пойти с 7♠; "),
    ]:
        with pytest.raises(CallError) as caught:
            russian.check_move(who, typed)
        assert caught.value.reason == reason
        assert caught.value.localized_message.startswith(said)
        locale, message = localized(post(server, "MakeMove", "ru", who.seat_token, move=typed))
        assert (locale, message) == ("ru", caught.value.localized_message)

    refused = post(server, "CreateTable", "ru", variant="durak", options={"first_attacker": 2})
    assert localized(refused)[1] == "«Кто ходит первым»: места 3 нет. Выберите место от 1 до 2."
    refused = post(server, "CreateTable", "ru", variant="durak", houseRules={"forehead": {}})
    assert localized(refused)[1] == "Правило «Лобовая» не подходит для игры «Подкидной дурак»."
    assert localized(post(server, "GetState", "de", "nonsense"))[0] == "en"


@pytest.mark.parametrize("method", ["MakeMove", "CheckMove"])
def test_a_requests_language_replaces_the_header_even_for_a_bad_token(server, method):
    refused = post(server, method, "en", "nonsense", move="take", language="ru")
    assert localized(refused)[0] == "ru"


def test_a_watched_game_is_told_from_the_lobby_to_the_fool(client):
    russian = client.with_language("ru")
    host = client.create_table("durak", 2, {"first_dealer": 1}, rig=RIG)
    players = [russian.join_table(host.invite_code, "{cards}")]
    assert russian.get_state(host).prompt == "Ждём ещё 1 игрока"
    players.append(client.join_table(host.invite_code, "Даша"))
    make_moves(client, players)

    updates = list(russian.watch_table(host, after_seq=0))
    texts = [event.text for update in updates for event in update.events]
    assert texts[:3] == ["{cards} садится за стол", "Даша садится за стол", "Игра начинается"]
    assert all(texts) and not re.search("[A-Za-z]", "".join(texts).replace("{cards}", ""))
    result = updates[-1].state.result
    [fool] = result.losers
    assert result.text == f"{['{cards}', 'Даша'][fool]} остаётся в дураках"


def test_the_dealers_barred_bid_has_its_reason(client):
    options = {"first_dealer": 1, "schedule": [[{"cards": 2, "kind": "no_trump"}]]}
    host = client.create_table("raspisnoy", 2, options)
    first, dealer = (client.join_table(host.invite_code, name) for name in ("Оля", "Лев"))
    russian = client.with_language("ru")
    russian.make_move(first, "одна")
    state = russian.get_state(dealer)
    assert (state.prompt, state.notice) == (
        "Закажите взятки. Пока заказано 1 из 2",
        "Бескозырка: играют без козыря",
    )
    assert [(barred.move.label, barred.reason) for barred in state.barred_moves] == [
        ("Заказать 1", "Сумма заказов не может равняться 2, поэтому заказать 1 нельзя.")
    ]


WORDED_RULES = """
from msgspec import Struct
from kozyr.game import HouseRule, hookimpl
from kozyr_variants.durak import DurakRules

class Stake(Struct, frozen=True):
    coins: int = 1
    deck: int = 2

@hookimpl
def register_house_rules():
    labels = {"en": {"notice.stake": "{coins} coins, {high_stake_deck} decks of {deck}"}}
    return [HouseRule(id="high-stake", title="S", family=DurakRules, options=Stake, labels=labels)]
"""


def test_a_house_rules_texts_get_its_options(start_server, tmp_path):
    (file := tmp_path / "stake.py").write_text(WORDED_RULES)
    server = start_server("--testing", "--bot-workers=0", "--plugin", file)
    with Client(server.address, language="en") as client:
        host = client.create_table("durak", 2, house_rules={"high-stake": {"coins": 5}})
        for name in ("Anna", "Boris"):
            client.join_table(host.invite_code, name)
        assert client.get_state(host).notice == "5 coins, 2 decks of 36"


def test_the_catalogue_is_all_in_russian(server):
    variants = post(server, "ListVariants", "ru")["variants"]
    durak = next(variant for variant in variants if variant["id"] == "durak")
    assert len(durak["houseRules"]) >= 5
    for variant in variants:
        texts = [*variant["botTitles"].values()]
        for each in (variant, *variant.get("houseRules", ())):
            texts += [each["title"], each["rulesText"]]
            options = each["optionsSchema"]["properties"].values()
            texts += [option[part] for option in options for part in ("title", "description")]
        assert [text for text in texts if re.search("[a-z]", text) or not text] == []


def test_an_operator_adds_a_language(start_server, tmp_path):
    (file := tmp_path / "uk.po").write_text(UKRAINIAN, "utf-8")
    server = start_server("--testing", "--bot-workers=0", "--translation", file)
    with Client(server.address, language="uk") as client:
        _, (anna, boris) = durak_for_two(client)
        client.make_move(anna, "7s")
        assert client.check_move(boris, "забираю").move.label == "Забираю"

    file.write_text(UKRAINIAN.replace("отримує {cards}", "{x}"), "utf-8")
    done = run_kozyr("serve", "--db", tmp_path / "kozyr.db", "--port=0", "--translation", file)
    assert done.returncode == 1
    assert "uk.po, line 13" in done.stderr and "Traceback" not in done.stderr


def test_a_table_as_text_shows_each_viewer_his_own_cards(server, client):
    host, (anna, boris) = durak_for_two(client)
    client.make_move(anna, "attack 7S")
    his = client.with_language("ru").get_state_as_text(boris)
    assert his.faces["AS"] == "Т♠" and "6H" not in his.faces
    assert "Т♠" in his.text and "6♥" not in his.text

    watched = post(server, "GetState", "", host.host_token, asText=True)
    assert watched["state"]["prompt"] == "Waiting for Boris to defend"
    assert "Anna · Hand: 5 cards\nBoris · Hand: 6 cards" in watched["text"]
    assert "Bout: 7♠" in watched["text"] and "A♠" not in watched["text"]
