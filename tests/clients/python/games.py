"""Steps that the client's tests share."""

import time

# Seat 1 deals, hearts are trump, and seat 0 has the lowest, so it attacks.
RIG = {
    "seed": "client",
    "deals": [{"hands": ["6H 7S 8S 9S TS JS", "7H 6C 7C 8C 9C AS"], "stock": "AH"}],
}


def durak_for_two(client, **settings):
    host = client.create_table("durak", 2, {"first_dealer": 1}, rig=RIG, **settings)
    return host, [client.join_table(host.invite_code, name) for name in ("Anna", "Boris")]


def make_moves(client, players, most=10_000):
    """Play first legal moves until the game ends or `most` are made, and give the last state."""
    state = client.get_state(players[0])
    for _ in range(most):
        if not state.waiting_for:
            break
        player = players[state.waiting_for[0]]
        view = client.get_state(player)
        state = client.make_move(player, view.legal_moves[0], seen=view).state
    return state


def rate_far_apart(client, ace, six):
    """Too far for FindTable to pair them at once, and near enough for its first regrouping."""
    for _ in range(2):
        table_id = client.create_table("durak", 2, rated=True).table_id
        _, loser = (client.join_table(table_id=table_id, user_id=user) for user in (ace, six))
        client.resign(loser)


def attacks(client, host):
    return [list(event.cards) for event in client.list_events(host) if event.kind == "attacked"]


def eventually(look, seconds=120):
    """The first true thing that `look` returns."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return found


def port_of(address):
    return int(address.rpartition(":")[2])
