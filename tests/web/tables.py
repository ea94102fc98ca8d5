"""Tables with known cards, set up over gRPC so that a test can start at the moment it is about."""

from google.protobuf.json_format import ParseDict

from kozyr.v1 import game_service_pb2 as api

NAMES = ["Anna", "Boris", "Clara", "Dato"]


def bearer(token):
    return [("authorization", f"Bearer {token}")]


class RiggedTable:
    """The last seat deals, so seat 0 moves first. `request` has any more of CreateTable."""

    def __init__(self, server, variant, rig, names=NAMES[:2], request=None, **options):
        self.server = server
        request = {
            "variant": variant,
            "seats": len(names),
            "options": {"first_dealer": len(names) - 1, **options},
            "rig": {"seed": "web", **rig},
            **(request or {}),
        }
        self.made = server.stub.CreateTable(ParseDict(request, api.CreateTableRequest()))
        self.id, self.host_token = self.made.table_id, self.made.host_token
        self.tokens = [self.join(name) for name in names]

    def join(self, name):
        request = api.JoinTableRequest(invite_code=self.made.invite_code, name=name)
        return self.server.stub.JoinTable(request).seat_token

    def seat(self, visitor, seat):
        return visitor.sit(self.id, self.tokens[seat])

    def call(self, method, seat=None, /, **fields):
        """As the player in that seat, or else as the host."""
        token = self.host_token if seat is None else self.tokens[seat]
        request = getattr(api, f"{method}Request")(table_id=self.id, **fields)
        return getattr(self.server.stub, method)(request, metadata=bearer(token))

    def go_on(self):
        """From now on this is the table that followed. Its players accept it, if it has begun."""
        answer = self.call("Rematch")
        if answer.state.waiting_for:
            self.tokens = [self.call("Rematch", at).seat_token for at in range(len(self.tokens))]
        self.id, self.host_token = answer.table_id, answer.host_token
        return self

    def state(self, seat=None):
        return self.call("GetState", seat).state

    def move(self, seat, text):
        self.call("MakeMove", seat, move=text)

    def moves(self, *texts):
        """Each by the seat that is waited for."""
        for text in texts:
            self.move(self.state().waiting_for[0], text)

    def play_until(self, done):
        """Plays the first legal move each time."""
        while not done(state := self.state()):
            seat = state.waiting_for[0]
            self.move(seat, self.state(seat).legal_moves[0].text)

    def advance_clock(self, seconds):
        self.call("AdvanceClock", duration={"seconds": seconds})


def dealt(hands, stock=""):
    return {"deals": [{"hands": hands, "stock": stock}]}


def durak(server, request=None, variant="durak", **options):
    """Hearts are trump. Anna attacks, and Boris defends."""
    rig = dealt(["7S 7C 7D 9C KD 6H", "8S 9S TC QC 6D AH"], "TH")
    return RiggedTable(server, variant, rig, request=request, first_attacker=0, **options)


def endgame(server, hands=("6H", "7S 8S"), request=None):
    """Anna attacks with her last card, which Boris cannot beat."""
    position = {"hands": list(hands), "stock": "", "trump": "D", "attacker": 0}
    return RiggedTable(server, "durak", {"position": position}, request=request)


def poker(server, kind="normal"):
    """Two deals of two cards. Diamonds are trump, and Anna holds the joker."""
    schedule = [[{"cards": 2, "kind": kind}, {"cards": 2}]]
    return RiggedTable(server, "raspisnoy", dealt(["7S 9C", "AH KC"], "6D"), schedule=schedule)
