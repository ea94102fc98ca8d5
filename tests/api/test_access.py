"""Every call in the service descriptor, with every kind of credential."""

import grpc

from kozyr.v1 import game_service_pb2 as pb
from tests.support.party import PlayStream, add_key, call, refusal_of

VIEWERS = {"seat", "host", "watch", "key"}
PLAYERS = {"seat", "key"}
HOSTS = {"host", "key"}
NO_TABLE = "any credential that this server issued, or none"
ANY_KEY = "any application's key"

RULES = {
    "ListVariants": NO_TABLE,
    "CreateTable": NO_TABLE,
    "JoinTable": NO_TABLE,
    "CheckOptions": NO_TABLE,
    "GetInvite": NO_TABLE,
    "FindTable": NO_TABLE,
    "ListOpenTables": NO_TABLE,
    "ListTables": ANY_KEY,
    "ListChanges": ANY_KEY,
    "WatchChanges": ANY_KEY,
    "EraseUser": ANY_KEY,
    "ListRatings": ANY_KEY,
    "GetRating": ANY_KEY,
    "GetKey": ANY_KEY,
    "ForkTable": VIEWERS - {"watch"},  # at an application's table
    "CheckMove": PLAYERS,
    "RenamePlayer": PLAYERS,
    "SendMessage": PLAYERS,
    "HandOverSeat": HOSTS,
    "UpdateMetadata": {"key"},
    "GetState": VIEWERS,
    "GetTable": VIEWERS,
    "GetScoreSheet": VIEWERS,
    "ListEvents": VIEWERS,
    "WatchTable": VIEWERS,
    "ExportGame": VIEWERS,
    "Rematch": VIEWERS,
    "MakeMove": PLAYERS,
    "GetHint": PLAYERS,
    "ChangeSeat": PLAYERS,
    "LeaveTable": PLAYERS,
    "Resign": PLAYERS,
    "ReclaimSeat": PLAYERS,
    "AddBot": HOSTS,
    "RemovePlayer": HOSTS,
    "StartTable": HOSTS,
    "AbortTable": HOSTS,
    "DeleteTable": HOSTS,
    "AdvanceClock": HOSTS,
    "LoseNextAnswer": HOSTS,
    "CutStreams": HOSTS,
    "MintSeatToken": {"key"},
    "RevokeSeatTokens": {"key"},
    "Play": {"watch": VIEWERS, "move": PLAYERS},
}
DENIALS = {
    "MISSING_TOKEN",
    "INVALID_TOKEN",
    "TOKEN_REVOKED",
    "WRONG_TABLE",
    "NOT_ALLOWED",
    "TABLE_NOT_FOUND",
}
KINDS = [*VIEWERS, *(f"other {kind}" for kind in VIEWERS), "none", "forged", "removed"]


def new_table(server, key):
    made = call(server, "CreateTable", key, variant="durak", seats=3)
    seats = [
        call(server, "JoinTable", key, table_id=made.table_id, user_id=user).seat_token
        for user in "abc"
    ]
    call(server, "RemovePlayer", made.host_token, seat=2)
    tokens = {"seat": seats[0], "host": made.host_token, "watch": made.watch_token, "key": key}
    return made.table_id, tokens, seats[2]


def expected(rule, kind):
    if rule == NO_TABLE:
        return kind != "forged"
    return kind in ({"key", "other key"} if rule == ANY_KEY else rule)


def outcome(server, method, command, token, table_id):
    if command:
        with PlayStream(server) as stream:
            (answer,) = stream.ask({"id": 1, "token": token, command: {"table_id": table_id}})
            return answer.error.reason
    has_table = "table_id" in method.input_type.fields_by_name and method.name != "JoinTable"
    try:
        answer = call(server, method.name, token, **({"table_id": table_id} if has_table else {}))
        if method.server_streaming:
            next(answer)
            answer.cancel()
    except grpc.RpcError as error:
        return refusal_of(error).reason
    return ""


def test_every_call_admits_exactly_the_credentials_of_its_rule(start_server):
    server = start_server("--testing", "--open")
    ours, theirs = add_key(server, "ours"), add_key(server, "theirs")
    others = {f"other {kind}": token for kind, token in new_table(server, theirs)[1].items()}
    methods = pb.DESCRIPTOR.services_by_name["GameService"].methods
    assert {method.name for method in methods} == set(RULES), "every call needs an access rule"

    wrong = []
    for method in methods:
        rules = RULES[method.name]
        for command, rule in rules.items() if isinstance(rules, dict) else [(None, rules)]:
            reason = ""
            for kind in KINDS:
                if reason not in DENIALS:  # a call that was denied has left the table as it was
                    table_id, tokens, removed = new_table(server, ours)
                forged = tokens["host"][:-32] + "0" * 32
                token = {**tokens, **others, "forged": forged, "removed": removed}.get(kind)
                reason = outcome(server, method, command, token, table_id)
                if (reason not in DENIALS) != expected(rule, kind) or reason == "INTERNAL":
                    wrong.append((method.name, command, kind, reason))
    assert wrong == []
