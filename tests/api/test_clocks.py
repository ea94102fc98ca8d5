import time
from urllib.request import urlopen

from tests.support.party import FINISHED, Party, at_once, eventually, refused

HOUR = {"move_time": {"seconds": 3600}}


def advance(party, seconds):
    return party.ask("AdvanceClock", party.host, duration={"seconds": seconds}).state


def left(state):
    return (state.clock.deadline.ToMilliseconds() - state.clock.server_time.ToMilliseconds()) / 1000


def timeouts(party):
    return [event.seat for event in party.events() if event.kind == "table_timeout"]


def test_each_move_has_its_time_and_then_the_fallback_is_played(server):
    party = Party.rigged(server, settings=HOUR)
    assert 3000 < left(party.state()) <= 3600
    assert left(advance(party, 1800)) <= 1800
    assert timeouts(party) == []

    assert left(party.move(0, "attack 7S").state) == 3600
    state = advance(party, 3600)

    assert timeouts(party) == [1]
    assert state.waiting_for == [0]


def away_at_the_second_timeout(server):
    settings = {**HOUR, "max_timeouts": 2, "bot_delay": {"seconds": 600}}
    options = {"first_dealer": 1, "schedule": [[{"cards": 6}]]}
    party = Party(server, "raspisnoy", options=options, settings=settings)
    assert not advance(party, 3600).players[0].away
    party.move(1, party.state(1).legal_moves[0].text)
    player = advance(party, 3600).players[0]
    assert (player.away, player.bot) == (True, "basic")
    while party.state().waiting_for == [1]:
        party.move(1, party.state(1).legal_moves[0].text)
    return party


def test_a_player_can_reclaim_his_seat_without_moving(server):
    party = away_at_the_second_timeout(server)
    state = party.ask("ReclaimSeat", 0).state

    assert (state.players[0].away, state.players[0].bot, left(state)) == (False, "", 3600)
    with refused("NOT_AWAY"):
        party.ask("ReclaimSeat", 0)


def test_when_a_move_races_its_deadline_exactly_one_counts(server):
    for lead in range(30):
        party = Party.rigged(server, settings=HOUR)

        def move(party=party, lead=lead):
            time.sleep(lead / 10_000)
            return party.move(0, "attack TD", seen_seq=2)

        answer, _ = at_once(move, lambda party=party: advance(party, 3600))

        on_table = [card for z in party.state().zones if z.name == "bout" for card in z.cards]
        if hasattr(answer, "reason"):
            assert (timeouts(party), len(on_table)) == ([0], 1)
            assert on_table != ["TD"]
        else:
            # The advance may have come after the move, and used up the defender's time.
            assert on_table[0] == "TD" and 0 not in timeouts(party)


def test_deadlines_fire_with_nobody_connected_and_after_a_restart(start_server):
    server = start_server()
    party = Party(server, settings={"move_time": {"seconds": 1}, "max_timeouts": 0})
    server.restart()

    # A metric is the witness, since asking for the table would load it.
    def stored_timeouts():
        return b'by="clock"' in urlopen(f"{server.http_url}/metrics").read()

    eventually(stored_timeouts)
    assert timeouts(party)


def test_downtime_is_not_charged_to_the_player(start_server):
    server = start_server("--testing")
    party = Party.rigged(server, settings=HOUR)
    advance(party, 3590)
    server.restart()

    assert left(party.state()) > 3000
    assert left(advance(party, 1800)) > 1000
    assert timeouts(party) == []
    advance(party, 1800)
    assert timeouts(party) == [0]


def test_a_game_that_everyone_has_left_ends_by_itself(server):
    settings = {"move_time": {"nanos": 2_000_000}, "max_timeouts": 1}
    assert list(Party(server, settings=settings).watch())[-1].state.status == FINISHED
