"""Short games with known outcomes."""

from tests.support.party import Party, call

NO_BOT_MOVES = {"bot_delay": {"seconds": 3600}}


def endgame(*hands, **more):
    """A rig for Durak with no stock, where spades are trump and seat 0 attacks."""
    return {"position": {"hands": list(hands), "stock": "", "trump": "S", "attacker": 0}, **more}


class Club(Party):
    """An application's table, whose users are named by `users`."""

    def __init__(self, server, users, variant="durak", seats=None, **request):
        self.server, self.key = server, server.key
        seats = seats or len(users)
        self.made = call(server, "CreateTable", self.key, variant=variant, seats=seats, **request)
        self.id, self.host = self.made.table_id, self.made.host_token
        self.spectator = self.made.watch_token
        self.tokens = [
            self.ask("JoinTable", self.key, user_id=user, name=user.title()).seat_token
            for user in users
        ]


def follow(party, seats=None):
    """The next table, which these seats accept. The others have no token."""
    following = object.__new__(type(party))
    vars(following).update(vars(party))
    made = party.ask("Rematch", party.host)
    following.id, following.host = made.table_id, made.host_token
    following.spectator = made.watch_token
    following.tokens = [
        party.ask("Rematch", seat).seat_token if seats is None or seat in seats else None
        for seat in range(len(party.tokens))
    ]
    return following


def renumbered(party, kept):
    """After StartTable has dropped the seats that are not `kept`."""
    party.tokens = [party.tokens[seat] for seat in kept]
    return party.ask("StartTable", party.host).state


def ranking(state):
    return [(each.name, each.place, each.forfeited) for each in state.result.participants]


def standings(state):
    return [(each.display_name, each.wins, each.losses) for each in state.match.standings]
