"""A program written for 1.0.0's client. It plays a game against a bot at the address given."""

import sys

import kozyr_client
from kozyr.v1 import table_pb2
from kozyr_client import CallError, Client

print(kozyr_client.__file__, table_pb2.__file__, sep="\n")
with Client(sys.argv[1], timeout=120) as client:
    assert "durak" in client.list_variants()
    rig = {"seed": "old", "deals": [{"hands": ["9H TS", "AS"], "stock": "AH"}]}
    host = client.create_table("durak", 2, {"deck": 24}, bot_delay=0, rig=rig)
    anna = client.join_table(host.invite_code, "Anna")
    client.add_bot(host, "basic")
    try:
        client.make_move(anna, "attack AS")
    except CallError as error:
        print(error.reason, error.values["rule"])

    answered, watched = 0, []
    for update in client.watch_table(anna, after_seq=0):
        state = update.state
        watched += update.events
        if anna.seat in state.waiting_for and state.seq > answered:
            client.make_move(anna, state.legal_moves[0], seen=state)
            answered = state.seq
    assert watched == client.list_events(anna)
    print(table_pb2.TableStatus.Name(state.status))
