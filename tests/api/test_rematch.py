import json

from tests.support.party import (
    FINISHED,
    PLAYING,
    WAITING,
    Party,
    add_key,
    at_once,
    call,
    refused,
)


def game_with_a_fool(server, **request):
    games = (Party(server, seats=3, rig={"seed": str(seed)}, **request) for seed in range(20))
    return next(party for party in games if party.play_out().result.losers)


def test_a_rematch_keeps_seats_and_options_and_the_fool_deals(server):
    party = game_with_a_fool(server, options={"deck": 24}, settings={"hints": True})
    (fool,) = party.state().result.losers
    promised = party.ask("GetTable", 0).table.rematch_seed_commitment
    with refused("NO_REMATCH"):
        party.ask("Rematch", party.spectator)

    first, twin, second = at_once(*[lambda s=seat: party.ask("Rematch", s) for seat in (0, 0, 1)])
    assert first.table_id == second.table_id == party.state().rematch_table_id != party.id
    assert first.seat_token == twin.seat_token != party.tokens[0]
    assert not first.host_token
    waiting = call(server, "GetState", first.seat_token).state
    assert waiting.status == WAITING
    assert [player.expected for player in waiting.players] == [False, False, True]

    state = party.ask("Rematch", 2).state
    assert (state.status, state.seat, state.rigged) == (PLAYING, 2, False)
    assert state.facts["dealer"] == str(fool)
    table = call(server, "GetTable", party.ask("Rematch", party.host).host_token).table
    assert (table.options["deck"], table.settings.hints) == (24, True)
    assert table.seed_commitment == promised != party.made.seed_commitment
    following = party.ask("Rematch", party.spectator)
    assert following.watch_token and not following.host_token and not following.seat_token
    with refused("WRONG_TABLE"):
        call(server, "GetState", party.tokens[0], table_id=first.table_id)


def test_a_rematch_waits_for_the_end(server):
    with refused("NOT_FINISHED"):
        Party(server).ask("Rematch", 0)


def test_the_host_can_give_an_absent_players_seat_to_a_bot(server):
    party = Party(server)
    party.ask("AbortTable", party.host)
    party.ask("Rematch", 0)
    host = party.ask("Rematch", party.host).host_token

    call(server, "RemovePlayer", host, seat=1)
    assert call(server, "AddBot", host).state.status == PLAYING
    with refused("TOKEN_REVOKED"):
        party.ask("Rematch", 1)


def test_bots_come_along(server):
    party = Party(server, join=0)
    for bot in "random", "basic":
        party.ask("AddBot", party.host, bot=bot)
    list(party.watch())

    last = list(call(server, "WatchTable", party.ask("Rematch", party.host).watch_token))[-1].state
    assert (last.status, [player.bot for player in last.players]) == (FINISHED, ["random", "basic"])


def test_entropy_sent_after_the_deal_has_no_part_in_the_shuffle(server):
    party = Party(server)
    party.ask("AbortTable", party.host)
    party.ask("Rematch", 0, entropy="in time")
    host = party.ask("Rematch", party.host).host_token
    call(server, "StartTable", host)
    late = party.ask("Rematch", 1, entropy="too late")

    call(server, "Resign", late.seat_token)
    exported = json.loads(call(server, "ExportGame", host).scenario)
    assert exported["proof"]["entropy"] == ["in time", ""]


def test_an_old_token_does_not_outlive_a_revocation_at_the_new_table(start_server):
    server = start_server()
    key = add_key(server, "club")
    old = call(server, "CreateTable", key, variant="durak").table_id
    token = call(server, "JoinTable", key, table_id=old, user_id="anna").seat_token
    call(server, "JoinTable", key, table_id=old, user_id="boris")
    call(server, "AbortTable", key, table_id=old)
    new = call(server, "Rematch", token).table_id

    call(server, "RevokeSeatTokens", key, table_id=new, user_id="anna")
    with refused("TOKEN_REVOKED"):
        call(server, "Rematch", token)
    fresh = call(server, "Rematch", key, table_id=old, user_id="anna").seat_token
    assert call(server, "GetState", fresh).state.seat == 0

    call(server, "LeaveTable", fresh)
    call(server, "JoinTable", key, table_id=new, user_id="anna")
    with refused("TOKEN_REVOKED"):
        call(server, "Rematch", token)


PLUGIN = """
from kozyr.game import hookimpl
from kozyr_variants.durak import DURAK, DurakOptions

class WithSix(DurakOptions, frozen=True):
    trump_six: bool = False

@hookimpl
def register_variants():
    first = DURAK.derive(id="mine", title="Mine", options=WithSix)
    return [first, DURAK.derive(id="mine", title="Mine", version=2)][:{versions}]
"""


def test_a_rematch_takes_the_newest_rules_and_a_match_keeps_its_own(start_server, tmp_path):
    plugin = tmp_path / "mine.py"
    plugin.write_text(PLUGIN.format(versions=1))
    server = start_server("--plugin", plugin)
    request = {"options": {"trump_six": True, "deck": 24}, "settings": {"end_on_forfeit": True}}
    plain, match = [
        Party(server, "mine", **request, **more) for more in ({}, {"match": {"games": 2}})
    ]
    plugin.write_text(PLUGIN.format(versions=2))
    server.restart()

    def next_table(party):
        party.ask("Resign", 0)
        table = call(server, "GetTable", party.ask("Rematch", 0).seat_token).table
        return table.rules_version, table.options["deck"], "trump_six" in table.options

    assert next_table(plain) == (2, 24, False)
    assert next_table(match) == (1, 24, True)
