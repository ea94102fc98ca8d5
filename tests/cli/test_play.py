import os
import re
import select
import subprocess

import pytest

from kozyr_client import Access, Client
from tests.clients.python.games import RIG, eventually
from tests.support.server import KOZYR, clean_environment


@pytest.fixture
def environment(tmp_path):
    home = {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    screen = {"TERM": "xterm-256color", "COLUMNS": "100", "LINES": "30", "LC_ALL": "C.UTF-8"}
    return clean_environment(**home, **screen)


@pytest.fixture
def play(environment):
    def play(*args, typed=""):
        command = [*KOZYR, "play", *args]
        return subprocess.run(command, input=typed, capture_output=True, text=True, env=environment)

    return play


@pytest.fixture
def client(server):
    with Client(server.address) as client:
        yield client


def test_a_private_game_is_left_resumed_and_finished(play, tmp_path):
    left = play("--name=[red]x", "--bot-delay=0", typed="1\n")
    assert left.returncode == 0, left.stderr
    dealt = re.search(r"\[red\]x is dealt (\w+[♠♣♦♥] ?){6}", left.stdout)[0]
    seat_id = re.search(r"kozyr play --resume (\w+)", left.stdout)[1]

    resumed = play("--resume", seat_id, typed="log\nresign\n")
    assert dealt in resumed.stdout
    assert re.search(r"\[red\]x resigns.*The game is over.*Place", resumed.stdout, re.DOTALL)
    assert not list(tmp_path.rglob("kozyr.db"))
    assert "No game is unfinished" in play("--resume=last").stderr


def test_a_whole_game_by_numbers_on_a_remote_server(play, server):
    schedule = 'schedule=[[{"cards": 1}, {"cards": 1}]]'
    flags = ["--server", server.address, "--bot-delay=0", "-o", schedule, "--lang=ru"]
    done = play("raspisnoy", *flags, typed="0\n1\n" * 10)
    assert done.returncode == 0, done.stderr
    assert re.search(r"Ваш ход.*Игра окончена.*Раздача.*Расчёт", done.stdout, re.DOTALL)


def test_typed_moves_hints_and_refusals_by_a_link(play, server, client):
    host = client.create_table("durak", 2, {"first_dealer": 1}, rig=RIG, hints=True)
    anna = client.join_table(host.invite_code, "Anna")
    client.add_bot(host)
    link = Access(anna.table_id, anna.seat_token).link(server.http_url)
    typed = "as\n99\nfold\nsheet\nhint\n10s\nquit\n"
    said = play("--server", server.address, "--link", link, typed=typed).stdout
    for part in (
        "not hold A♠",
        "no move 99",
        "“fold” is not clear",
        "no score sheet",
        "Hint: Att",
    ):
        assert part in said
    assert [list(e.cards) for e in client.list_events(host) if e.kind == "attacked"] == [["TS"]]


def test_a_house_rule_played_in_russian_words(play, server, client):
    rig = {"deals": [{"hands": ["6H 7S 8S 9S TS JS", "7H 6C 7C 8C 9C AS"], "stock": "AH"}]}
    rules = {"trump-swap": {}}
    host = client.create_table("durak", 2, {"first_dealer": 1}, rig=rig, house_rules=rules)
    anna = client.join_table(host.invite_code, "Аня")
    client.add_bot(host)
    link = Access(anna.table_id, anna.seat_token).link(server.http_url)
    typed = "правила\nбито\nменяю\nвалет пик\nвыход\n"
    said = play("--server", server.address, "--link", link, "--lang=ru", typed=typed).stdout
    for part in (
        "Подкидной дурак · Обмен козыря",
        "Избавьтесь от карт",
        "нужно сходить",
        "Аня забирает открытую карту Т♥",
        "Аня ходит с В♠",
    ):
        assert part in said


@pytest.mark.parametrize(
    ("args", "says"),
    [
        (["--join=ABCD2345"], "invite code"),
        (["--link=http://x/"], "#table="),
        (["--bot=x"], "no bot"),
        (["--rule=trump-swop"], "Did you mean trump-swap"),
        (["--lang=по-русски"], "language code"),
    ],
)
def test_mistakes_get_a_sentence_and_keep_no_seat(play, server, tmp_path, args, says):
    done = play("--server", server.address, *args)
    assert done.returncode == 1
    assert says in done.stderr and "Traceback" not in done.stderr
    assert not list(tmp_path.rglob("seat.json"))


def test_hosting_a_friend_on_the_full_screen(server, client, environment):
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    settings = termios.tcgetattr(theirs)
    command = [*KOZYR, "play", "--server", server.address, "--friends=2", "--bot-delay=0"]
    game = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    raw = bytearray()

    def expect(pattern, after_typing=""):
        start = len(raw)
        os.write(ours, after_typing.encode())

        def look():
            ended = game.poll() is not None
            while select.select([ours], [], [], 0)[0]:
                raw.extend(os.read(ours, 65536))
            text = raw[start:].decode(errors="replace")
            found = re.search(pattern, re.sub(r"\x1b\[[0-9;]*m", "", text))
            assert found or not ended, text
            return found

        return eventually(look)

    try:
        code = expect(r"--join (\w{8})")[1]
        friend = client.join_table(code, "\x1b]0;x\x07<b>")
        expect(re.escape("]0;x<b> sits down"))
        expect("Stock", after_typing="bots\n")
        expect("leave, keeping your seat", after_typing="helq\x7fp\n")
        client.resign(friend)
        expect("Type rematch", after_typing="resign\n")
        client.rematch(friend)
        expect(r"(?s)<b>[^\n]* rematch.*Place.*Type rematch")  # his offer, above the result
        expect(r"(?s)\x1b\[\?1049h.*Stock", after_typing="rematch\n")  # a new screen, and its deal
        game.terminate()
        expect("kozyr play --resume")
        game.wait(60)
        assert b"\x1b]0;" not in raw
        assert termios.tcgetattr(theirs) == settings
    finally:
        game.kill()
        game.wait()
        os.close(ours)
        os.close(theirs)
