from kozyr.table import clock, forks, history
from kozyr.table.commands import Record
from tests.table.room import Room, catalogue, identity


def replayed(room, seq):
    return history.replay(history.beginning(room.table.header, catalogue()), room.log[:seq])


def test_a_fork_that_was_stopped_between_stretches_is_due_and_goes_on():
    origin = Room.open(2, "raspisnoy", options={"schedule": [[{"cards": 9}] * 4]})
    origin.play_out()
    then = replayed(origin, 72)  # two joins and seventy moves
    header = forks.fork_header(identity("f", origin.now), origin.table, then, origin.log[:72], b"")
    fork = Room(header, Record())
    fork.join("anna")
    fork.join("boris")

    for left in 38, 6:
        fork.table = replayed(fork, len(fork.log))
        assert (fork.table.moves_to_repeat, clock.next_due(fork.table)) == (left, fork.now)
        fork.do(Record())

    assert (fork.table.seq, fork.table.moves_to_repeat, fork.wake_at) == (72, 0, None)
    assert fork.table.game.state == then.game.state
    assert fork.move(then.game.waiting_for[0]).seq == 73
