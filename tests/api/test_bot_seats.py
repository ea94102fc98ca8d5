from tests.support.party import FINISHED, PLAYING, Party, refused


def test_a_table_of_bots_finishes_across_a_restart(start_server):
    server = start_server()
    options = {"schedule": [[{"cards": 9}] * 3]}
    settings = {"bot_delay": {"nanos": 20_000_000}}
    party = Party(server, "georgian-poker", 4, join=0, options=options, settings=settings)
    stream = party.watch()
    for bot in "random", "basic", "", "random":
        party.ask("AddBot", party.host, bot=bot)
    seen = next(message.state for message in stream if message.state.seq > 10)
    server.restart()

    assert seen.status == PLAYING
    last = list(party.watch())[-1].state
    assert (last.status, last.seq) == (FINISHED, 4 + 3 * (4 + 36))


def test_a_bot_waits_for_its_delay(server):
    party = Party.rigged(server, join=1, settings={"bot_delay": {"seconds": 600}})
    party.ask("AddBot", party.host)
    party.move(0, "attack 7S")

    assert party.ask("AdvanceClock", party.host, duration={"seconds": 300}).state.waiting_for == [1]
    assert party.ask("AdvanceClock", party.host, duration={"seconds": 300}).state.waiting_for == [0]


def test_an_unknown_bot_is_refused_with_the_choices(server):
    party = Party(server, join=0)
    with refused("UNKNOWN_BOT") as refusal:
        party.ask("AddBot", party.host, bot="genius")
    assert "basic" in refusal.says


def test_a_hint_is_a_legal_move_and_changes_nothing(server):
    party = Party.rigged(server, settings={"hints": True})
    before = party.state(0)

    hint = party.ask("GetHint", 0)

    assert hint.move in before.legal_moves and hint.seq == before.seq
    assert party.state(0) == before
    with refused("NOT_YOUR_TURN"):
        party.ask("GetHint", 1)
    with refused("HINTS_OFF"):
        Party.rigged(server).ask("GetHint", 0)
