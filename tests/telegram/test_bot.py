"""The example bot as a process, between a real server and a stand-in for Telegram."""

import re
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest

from kozyr_client import Access, Client
from tests.clients.python.games import RIG, eventually, make_moves, rate_far_apart
from tests.support.needs import need
from tests.support.party import add_key
from tests.support.server import Server, clean_environment
from tests.telegram.stand_in import TOKEN, Telegram, buttons_of

BOT = Path(__file__).parents[2] / "clients/examples/telegram/bot.py"
ENDINGS = re.compile("в дураках|Ничья|побежда|the fool|A draw|wins")
LONG_ID_PLUGIN = """
from kozyr.game import hookimpl
from kozyr_variants.durak import DURAK

@hookimpl
def register_variants():
    return [DURAK.derive(id="x" * 60, title="Long id")]
"""


class BotProcess:
    def __init__(self, folder, **env):
        need(find_spec("aiogram"), "aiogram")
        self._env = clean_environment(BOT_DB=str(folder / "bot.db"), BOT_DELAY="0", **env)
        self.log = folder / "bot.log"
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen([sys.executable, BOT], env=self._env, stderr=log)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Not the shared one, which a key would close to everyone without one."""
    folder = tmp_path_factory.mktemp("server")
    (plugin := folder / "long_id.py").write_text(LONG_ID_PLUGIN)
    server = Server(folder, "--testing", "--plugin", plugin)
    yield server
    server.kill()


@pytest.fixture(scope="module")
def key(server):
    return add_key(server, "telegram")


@pytest.fixture(scope="module")
def client(server, key):
    with Client(server.address, key=key) as client:
        yield client


@pytest.fixture(scope="module")
def telegram():
    telegram = Telegram()
    yield telegram
    telegram.close()


@pytest.fixture(scope="module")
def bot(server, key, telegram, tmp_path_factory):
    addresses = {"KOZYR_SERVER": server.address, "TELEGRAM_API": telegram.url}
    bot = BotProcess(
        tmp_path_factory.mktemp("bot"), TELEGRAM_TOKEN=TOKEN, KOZYR_KEY=key, **addresses
    )
    yield bot
    bot.kill()


@pytest.fixture(autouse=True)
def no_faults(telegram, bot):
    yield
    assert telegram.violations == []
    assert "Traceback" not in bot.log.read_text()


def choose(user, game, way):
    user.types("/start")
    user.presses(game)
    user.presses(way)


def rigged_table(client, telegram, rig=RIG):
    """Anya attacks, holding 6♥ 7♠ 8♠ 9♠ 10♠ J♠. Hearts are trump."""
    table = client.create_table(
        "durak", 2, {"first_dealer": 1, "first_attacker": 0}, rig=rig, end_on_forfeit=True
    )
    anya, bob = telegram.user("<b>Аня", "ru"), telegram.user("Bob", "en-GB")
    anya.types(f"/start {table.invite_code}")
    anya.sees("Ждём ещё 1 игрока")
    bob.types(f"/start {table.invite_code}")
    anya.sees("Ваша очередь!")
    bob.sees("Waiting for <b>Аня to attack")
    return [Access(table.table_id, user_id=str(user.id)) for user in (anya, bob)], anya, bob


def endings(user):
    return [m["text"] for m in user.messages if ENDINGS.search(m["text"].splitlines()[-1])]


def test_a_whole_game_against_bots_by_its_buttons(client, telegram):
    olya = telegram.user("Оля", "ru")
    choose(olya, "Подкидной дурак", "Сыграть с ботами")
    [table] = client.list_tables(user_id=str(olya.id)).tables
    player, russian = Access(table.table_id, user_id=str(olya.id)), client.with_language("ru")

    def her_turn_or_the_end():
        state = russian.get_state(player)
        return (state.seat in state.waiting_for or state.HasField("result")) and state

    while (state := eventually(her_turn_or_the_end)).legal_moves:
        [message] = eventually(lambda: [m for m in olya.messages if f":{state.seq}:" in str(m)])
        assert "Ваша очередь!" in message["text"] and not re.search("[A-Za-z]", message["text"])
        move, buttons = state.legal_moves[0], buttons_of(message)
        by_card = [label for label, data in buttons.items() if data[-2:] in move.cards]
        assert olya.presses(move.label if move.label in buttons else by_card[0], message) == ""
    olya.sees("Сыграть ещё")
    assert len(endings(olya)) == 1
    assert len(olya.messages) == 3  # the menu, the rules and the table


def test_two_languages_typed_moves_and_refusals(client, telegram):
    _, anya, bob = rigged_table(client, telegram)
    first = anya.sees("Ваша очередь!")
    assert list(buttons_of(first)) == ["6♥", "7♠", "8♠", "9♠", "10♠", "В♠"]
    anya.types("семь пик")
    assert "Your turn!\nBeat 7♠ or take" in bob.sees("<b>Аня attacks with 7♠")["text"]
    assert bob.presses("6♣") == "6♣ does not beat 7♠."
    assert anya.presses("8♠", first) == "На столе всё изменилось. Выберите ход заново."
    assert bob.presses("A♠") == ""
    anya.sees("Bob бьёт картой Т♠")
    anya.types("туз пик")
    anya.sees("Этого нет у вас на руках: Т♠.")
    assert "6♣" not in str(anya.messages) and "6♥" not in str(bob.messages)


def test_a_card_that_beats_two_has_a_button_for_each(client, telegram):
    deal = {"hands": ["7S 7D 8S 9S TS JS", "QH 6C 7C 8C 9C AC"], "stock": "AH"}
    _, anya, bob = rigged_table(client, telegram, {"deals": [deal]})
    assert anya.presses("Пойти с 7♠ 7♦") == ""
    message = bob.sees("Beat 7♦ with Q♥")
    assert bob.presses("Q♥", message).startswith("Which move do you mean? Beat 7♠ with Q♥;")
    assert bob.presses("Beat 7♦ with Q♥", message) == ""
    assert "Bout: 7♠, 7♦/Q♥" in bob.sees("You cannot beat 7♠: take")["text"]


def test_an_invite_link_seats_a_friend(telegram):
    host, friend, late = (telegram.user(name, "en") for name in ("Ann", "Ben", "Cy"))
    choose(host, "Raspisnoy poker", "Invite a friend")
    code = re.search(r"https://t.me/cards_bot\?start=(\w+)", host.sees("this link")["text"])[1]
    friend.types(f"/start {code}")
    bidder = eventually(lambda: [u for u in (host, friend) if "Your turn!" in str(u.messages)])[0]
    assert list(buttons_of(bidder.sees("Your turn!")))[1:] == ["Pass", "Bid 1"]
    late.types(f"/start {code}")
    late.sees("Every seat is taken.")
    late.types("pass")
    late.sees("There is no such table.")


def test_strangers_are_paired_and_rated(telegram):
    dasha, misha = telegram.user("Даша", "ru"), telegram.user("Миша", "ru")
    choose(dasha, "Переводной дурак", "Рейтинг")
    dasha.sees("Рейтинга пока ни у кого нет.")
    dasha.presses("Найти соперника")
    dasha.sees("Ждём ещё 1 игрока")
    choose(misha, "Переводной дурак", "Найти соперника")
    misha.sees("Заход 1")
    misha.types("/resign")
    dasha.sees("Даша побеждает. Миша получает техническое поражение")
    misha.presses("Рейтинг")
    assert re.search(r"1\. Даша: \d+ \(1/1\)\n2\. Миша: \d+ \(0/1\)", misha.sees("1. Даша")["text"])


def test_a_player_who_is_regrouped_has_one_message_for_his_seat(client, telegram):
    ace, six = telegram.user("Туз", "ru"), telegram.user("Шестёрка", "ru")
    rate_far_apart(client, str(ace.id), str(six.id))
    for user in ace, six:
        choose(user, "Подкидной дурак", "Найти соперника")
        user.sees("Ждём ещё 1 игрока")
    six.sees("Заход 1")
    # The menu, the rules and the new table.
    eventually(lambda: ["Заход 1" in each["text"] for each in six.messages] == [False, False, True])


def test_a_flooded_chat_waits_and_a_blocked_one_holds_up_nobody(client, telegram):
    players, anya, bob = rigged_table(client, telegram)
    telegram.blocked_by.add(anya.id)
    telegram.flood(bob, 2)
    client.resign(players[0])
    bob.sees("Bob wins")
    eventually(lambda: (anya.id, 403) in telegram.refused)
    assert (bob.id, 429) in telegram.refused and not endings(anya)

    telegram.blocked_by.clear()
    anya.types("/start")
    anya.sees("Bob побеждает")


def test_a_result_is_told_once_however_the_bot_is_killed(client, telegram, bot):
    """It is down when the game ends, and dies again as each of its messages about that arrives."""
    players, anya, bob = rigged_table(client, telegram)
    bot.kill()
    make_moves(client, players)
    for fatal in (re.compile("^Игра окончена$"), ENDINGS):

        def kill_on(message, fatal=fatal):
            if message["chat"]["id"] == anya.id and fatal.search(message["text"]):
                bot.kill()

        telegram.after_storing = kill_on
        bot.start()
        bot.process.wait(120)
    telegram.after_storing = lambda message: None
    bot.start()
    eventually(lambda: endings(bob))
    # Her last edit, whose answer never came, is repeated and changes nothing.
    eventually(lambda: (anya.id, 400) in telegram.refused)
    anya.types("/start")
    anya.sees("Выберите игру")
    assert (len(endings(anya)), len(endings(bob))) == (1, 1)


def test_a_variant_whose_id_is_too_long_for_a_button_is_played(client, telegram):
    ann = telegram.user("Ann", "en")
    choose(ann, "Long id", "Play against bots")
    ann.sees("Your turn!")
    ann.types("/resign")
    assert ann.presses("Play again") == ""
    assert [table.variant for table in client.list_tables(user_id=str(ann.id)).tables] == ["x" * 60]


def test_a_message_that_telegram_will_never_take_is_given_up(client, telegram, bot):
    players, anya, bob = rigged_table(client, telegram)
    telegram.missing_chats.add(anya.id)
    client.resign(players[0])
    bob.sees("Bob wins")
    eventually(lambda: "refused the table" in bot.log.read_text())
    assert "Could not show" not in bot.log.read_text()  # which a retry would follow


def test_seats_are_found_after_the_cursor_has_expired(start_server, tmp_path):
    server, telegram = start_server("--keep-changes", "1s"), Telegram()
    key, ann = add_key(server, "telegram"), telegram.user("Ann", "en")
    env = {"KOZYR_SERVER": server.address, "TELEGRAM_API": telegram.url, "KOZYR_KEY": key}
    with ExitStack() as stack:
        stack.callback(telegram.close)
        client = stack.enter_context(Client(server.address, key=key))
        bot = BotProcess(tmp_path, TELEGRAM_TOKEN=TOKEN, **env)
        stack.callback(bot.kill)
        choose(ann, "Raspisnoy poker", "Invite a friend")
        ann.sees("Waiting for 1 more player")
        bot.kill()
        table = client.create_table("durak", 4)
        client.join_table(table_id=table.table_id, user_id=str(ann.id))
        eventually(lambda: not client.list_changes().changes)
        bot.start()
        ann.sees("Waiting for 3 more players")
        client.add_bot(table)
        ann.sees("Waiting for 2 more players")
