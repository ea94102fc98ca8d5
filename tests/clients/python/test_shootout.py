"""Shoot-outs on a real server."""

import json
import re
import subprocess
import sys
from contextlib import closing, suppress
from itertools import islice

import pytest

from kozyr_client import Access, CallError, Client
from kozyr_client.shootout import Entrant, Format, ShootoutError, run_shootout
from tests.clients.python.games import eventually
from tests.support.server import run_kozyr

SHORT_POKER = {"schedule": [[{"cards": 1}, {"cards": 2}]]}  # short, and so full of ties
LINK = re.compile(r"^  (.+?)  (http://\S+)$", re.MULTILINE)


@pytest.fixture
def client(server):
    with Client(server.address) as client:
        yield client


def to_the_end(client, file, format, entrants):
    *_, bracket = run_shootout(client, file, format, entrants)
    return bracket


def until_seated(shootout, replays=0):
    for bracket in shootout:
        heat = bracket.rounds[-1][0]
        if heat.table_id and heat.replays == replays:
            return heat
    raise AssertionError("the table was never seated")


class Organiser:
    """Runs the command, and plays for the people from the links that it prints."""

    def __init__(self, command, output, client):
        self.command, self.output, self.client = command, output, client
        self.process = None

    def start(self):
        with self.output.open("a") as output:
            self.process = subprocess.Popen(self.command, stdout=output, stderr=output)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def links(self, spectators):
        said = self.output.read_text().rpartition("\n")[0]
        links = [url for name, url in LINK.findall(said) if (name == "Spectators") == spectators]
        return [Access.from_link(url) for url in dict.fromkeys(links)]

    def play_until(self, condition):
        def step():
            ended = self.process.poll() is not None
            assert condition() or not ended, self.output.read_text()
            for seat in self.links(spectators=False) if not condition() else ():
                state = self.client.get_state(seat)
                if state.legal_moves:
                    self.client.make_move(seat, state.legal_moves[0], seen=state)
            return condition()

        eventually(step)


def places_from_tables(states, names, tables_by_round, advance):
    """The manual's rules, applied to nothing but what spectators saw."""
    left, out = set(names), []
    for count in tables_by_round:
        tables, states = states[:count], states[count:]
        rankings = []
        for state in tables:
            seats = sorted(range(state.seats), key=lambda seat: -state.result.scores[seat])
            rankings.append([n for seat in seats if (n := state.players[seat].name) in names])
        assert sorted(name for ranking in rankings for name in ranking) == sorted(left)
        going_on = advance if count > 1 else 0
        left = {name for ranking in rankings for name in ranking[:going_on]}
        out[:0] = [[r[rank] for r in rankings if rank < len(r)] for rank in range(going_on, 4)]
    assert not states, "there were more tables than the rules give"
    return {name: 1 + sum(map(len, out[:at])) for at, group in enumerate(out) for name in group}


@pytest.mark.parametrize(("count", "advance", "tables"), [(16, 1, [4, 1]), (11, 2, [3, 2, 1])])
def test_it_finishes_across_kills_of_the_server_and_the_command(
    start_server, tmp_path, count, advance, tables
):
    server = start_server("--testing")
    names = [f"Entrant {number}" for number in range(count)]
    rows = [f"{name},{'basic' * (number % 4 == 0)}" for number, name in enumerate(names)]
    (file := tmp_path / "cup.csv").write_text("\n".join(["name,bot", *rows]))
    command = [sys.executable, "-m", "kozyr", "shootout", file, f"--server={server.address}"]
    command += [f"--advance={advance}", "--prize=1000", "--second-share=30", "--move-time=0"]
    command += ["-o", f"schedule={json.dumps(SHORT_POKER['schedule'])}"]
    with Client(server.address) as client:
        organiser = Organiser(command, tmp_path / "output", client)
        organiser.start()
        try:
            eventually((tmp_path / "cup.shootout.json").exists)
            organiser.kill()  # as the first tables are being made
            organiser.start()
            eventually(lambda: len(organiser.links(spectators=True)) >= tables[0])
            first = organiser.links(spectators=False)[0]
            seq = client.get_state(first).seq
            organiser.play_until(lambda: client.get_state(first).seq > seq)
            server.kill()  # in the middle of the first round
            server.restart()
            organiser.play_until(lambda: len(organiser.links(spectators=True)) > tables[0])
            organiser.kill()  # as the second round opens
            organiser.start()
            organiser.play_until(lambda: organiser.process.poll() == 0)
        finally:
            organiser.kill()
        # A rerun does not print the links of tables that have finished, so take them from the file.
        rounds = json.loads((tmp_path / "cup.shootout.json").read_text())["rounds"]
        watched = [Access(h["table_id"], h["watch_token"]) for heats in rounds for h in heats]
        assert set(organiser.links(spectators=True)) <= set(watched)
        expected = places_from_tables(list(map(client.get_state, watched)), names, tables, advance)

    shown = re.findall(r"│ (\d+) +│ (Entrant \d+) +│ (\d*) +│", organiser.output.read_text())
    assert {name: int(place) for place, name, _ in shown} == expected
    assert [prize for *_, prize in shown[:3]] == ["700", "300", ""]


class KilledError(BaseException):
    pass


class Mortal(Client):
    """Dies just after the server has answered its first new call, before anything is saved."""

    def __init__(self, address, made, tables):
        super().__init__(address)
        self.made, self.tables = made, tables

    def _take(self, step):
        answer = super()._take(step)
        if request_id := getattr(getattr(step, "request", None), "request_id", ""):
            if step.rpc == "CreateTable":
                self.tables.add(answer.table_id)
            if request_id not in self.made:
                self.made.add(request_id)
                raise KilledError
        return answer


def test_dying_after_each_call_makes_no_table_or_seat_twice(server, client, tmp_path):
    format = Format(variant="raspisnoy", table_size=3, options=SHORT_POKER, move_time=0)
    entrants = [Entrant("Anna"), *[Entrant(f"B{number}", "basic") for number in range(4)]]
    asked = (tmp_path / "cup.json", format, entrants)
    shootout = run_shootout(client, *asked)
    next(shootout)
    shootout.close()

    made, tables, bracket = set(), set(), None
    while not (bracket and bracket.finished):
        with suppress(KilledError), Mortal(server.address, made, tables) as mortal:
            for bracket in run_shootout(mortal, *asked):
                for heat in bracket.rounds[-1]:
                    if heat.seat_tokens and not heat.ranking:
                        client.resign(Access(heat.table_id, heat.seat_tokens[0]), request_id="once")
    assert tables == {heat.table_id for heats in bracket.rounds for heat in heats}
    assert (len(tables), len(made)) == (3, 3 * 4)


def test_an_aborted_or_deleted_table_is_played_again_and_a_no_show_forfeits(client, tmp_path):
    format = Format(variant="durak", table_size=2, move_time=600)
    entrants = [Entrant("Anna"), Entrant("Six", "random")]
    shootout = run_shootout(client, tmp_path / "cup.json", format, entrants)
    heats = []
    for replays, spoil in enumerate([client.abort_table, client.delete_table, None]):
        heats.append(heat := until_seated(shootout, replays))
        host = Access(heat.table_id, heat.host_token)
        if spoil:
            spoil(host)
    assert len({heat.table_id for heat in heats}) == 3
    assert heats[0].seats == heats[2].seats

    def timed_out():
        with suppress(CallError):  # the game may end at any moment
            client.advance_clock(host, 601)
        return client.get_state(host).HasField("result")

    eventually(timed_out)
    *_, bracket = shootout
    assert bracket.rounds[0][0].forfeits == [0]
    assert [place.entrant.name for place in bracket.places()] == ["Six", "Anna"]


@pytest.mark.parametrize(
    ("format", "entrant", "says"),
    [
        (Format(variant="georgian-poker", table_size=5), Entrant("A"), "4 or 6"),
        (Format(variant="durak", options={"dek": 36}), Entrant("A"), "Did you mean deck"),
        (Format(variant="durak"), Entrant("A", "clever"), "A is to be the bot 'clever'"),
        (Format(variant="durak"), Entrant("A" * 5000), "cannot be seated"),
    ],
)
def test_what_the_server_would_refuse_is_found_before_the_draw(
    client, tmp_path, format, entrant, says
):
    with pytest.raises((ShootoutError, CallError), match=says):
        to_the_end(client, tmp_path / "cup.json", format, [entrant, Entrant("B")])
    assert not (tmp_path / "cup.json").exists()


@pytest.mark.parametrize(
    ("bot", "flag", "says"),
    [
        ("strong", "--table-size=2", None),
        ("falsch", "--table-size=2", "Six is to be the bot 'falsch'"),
        ("strong", "--table-size=30", "30"),
        ("strong", "--state=cup.csv/state.json", "cannot be written"),
        ("strong", "--state=cup.csv", "is not a shoot-out's state file"),
    ],
)
def test_a_dry_run_refuses_what_the_run_would(server, tmp_path, bot, flag, says):
    (tmp_path / "cup.csv").write_text(f"name,bot\nAnna,\nSix,{bot}\n")
    where = [f"--server={server.address}"] if says else []
    done = run_kozyr("shootout", "cup.csv", "--dry-run", flag, *where, cwd=tmp_path)
    if says:
        assert (done.returncode, done.stdout) == (1, "")
        assert says in done.stderr
    else:
        assert re.search(r"Anna +│ person.*Six +│ strong bot", done.stdout, re.DOTALL)
        assert [file.name for file in tmp_path.iterdir()] == ["cup.csv"]


def test_a_house_rule_holds_at_the_tables_and_on_resuming(server, client, tmp_path):
    (tmp_path / "cup.csv").write_text("name,bot\nSix,yes\nSeven,yes\n")
    command = "shootout", "cup.csv", f"--server={server.address}", "--variant=durak"
    done = run_kozyr(*command, "--rule", "trump-swap", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    [[heat]] = json.loads((tmp_path / "cup.shootout.json").read_text())["rounds"]
    table = client.get_table(Access(heat["table_id"], heat["watch_token"]))
    assert list(table.house_rules) == ["trump-swap"]
    assert "began with house_rules" in run_kozyr(*command, cwd=tmp_path).stderr


def test_seating_a_round_writes_the_state_twice_however_many_tables(client, tmp_path):
    file, entrants = tmp_path / "cup.json", [Entrant(f"P{number}") for number in range(40)]
    format, versions = Format(variant="durak", table_size=2, move_time=0), set()
    with closing(run_shootout(client, file, format, entrants)) as shootout:
        for bracket in islice(shootout, 1 + 20):
            versions.add(file.read_bytes())
            tables = [heat.table_id for heat in bracket.rounds[0]]
    assert all(tables) and len(versions) == 1
    assert [heat["table_id"] for heat in json.loads(file.read_bytes())["rounds"][0]] == tables


def test_a_state_file_serves_one_shootout_and_one_command(client, start_server, tmp_path):
    file, format = tmp_path / "cup.json", Format(variant="durak")
    entrants = [Entrant("Anna"), Entrant("Boris")]
    running = run_shootout(client, file, format, entrants)
    until_seated(running)
    with pytest.raises(ShootoutError, match="Another command"):
        to_the_end(client, file, format, entrants)
    running.close()
    saved = json.loads(file.read_bytes())
    assert file.stat().st_mode & 0o077 == 0

    with pytest.raises(ShootoutError, match="began with advance 1, other entrants"):
        to_the_end(client, file, Format(variant="durak", advance=2), [*entrants, Entrant("Vera")])
    with Client(start_server().address) as other, pytest.raises(ShootoutError, match="same server"):
        to_the_end(other, file, format, entrants)
    assert json.loads(file.read_bytes()) == saved
