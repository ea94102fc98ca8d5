"""Tables with known cards, set up over gRPC so that a test can start at the moment it is about."""

from google.protobuf.json_format import ParseDict

from kozyr.v1 import game_service_pb2 as api


def bearer(token):
    return [("authorization", f"Bearer {token}")]


class RiggedTable:
    """The last seat deals, so seat 0 moves first."""

    def __init__(self, server, variant, hands, stock, settings=None, **options):
        self.server = server
        request = {
            "variant": variant,
            "seats": len(hands),
            "options": {"first_dealer": len(hands) - 1, **options},
            "settings": settings or {},
            "rig": {"seed": "web", "deals": [{"hands": hands, "stock": stock}]},
        }
        self.made = server.stub.CreateTable(ParseDict(request, api.CreateTableRequest()))
        self.id = self.made.table_id
        self.tokens = [
            server.stub.JoinTable(
                api.JoinTableRequest(invite_code=self.made.invite_code, name=name)
            ).seat_token
            for name in ["Anna", "Boris", "Clara", "Dato"][: len(hands)]
        ]

    def seat(self, visitor, seat):
        return visitor.sit(self.id, self.tokens[seat])

    def move(self, seat, text):
        request = api.MakeMoveRequest(table_id=self.id, move=text)
        self.server.stub.MakeMove(request, metadata=bearer(self.tokens[seat]))

    def advance_clock(self, seconds):
        request = api.AdvanceClockRequest(table_id=self.id, duration={"seconds": seconds})
        self.server.stub.AdvanceClock(request, metadata=bearer(self.made.host_token))


def durak(server, **options):
    """Hearts are trump. Anna attacks, and Boris defends."""
    hands = ["7S 7C 7D 9C KD 6H", "8S 9S TC QC 6D AH"]
    return RiggedTable(server, "durak", hands, "TH", first_attacker=0, **options)


def poker(server):
    """Two deals of two cards. Diamonds are trump, and Anna holds the joker."""
    schedule = [[{"cards": 2}, {"cards": 2}]]
    return RiggedTable(server, "raspisnoy", ["7S 9C", "AH KC"], "6D", schedule=schedule)
