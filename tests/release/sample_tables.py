"""Fills a server with one of everything that it stores, and notes what its clients were told."""

from itertools import islice
from types import SimpleNamespace

from google.protobuf.json_format import MessageToDict

from tests.backends.site import Site
from tests.support.party import Party, add_key, call, new_id
from tests.support.server import run_kozyr

SHORT_GAME = {"schedule": [[{"cards": 1}], [{"cards": 2}]]}


def seen_by(server, token):
    """Clocks are left out, since a restart winds them up again."""
    state = call(server, "GetState", token).state
    state.ClearField("clock")
    if state.HasField("match"):
        state.match.ClearField("deadline")
    events = call(server, "ListEvents", token, page_size=2000).events
    return {
        "state": MessageToDict(state),
        "events": [" ".join([str(event.seq), event.kind, *event.cards]) for event in events],
        "values": [dict(event.values) for event in events],  # secret ones too
        "sheet": MessageToDict(call(server, "GetScoreSheet", token)),
    }


def fill(server):
    tables = []
    for variant in call(server, "ListVariants").variants:
        seats = max(variant.min_seats, 2)
        short = SHORT_GAME if "schedule" in variant.options_schema["properties"] else {"deck": 24}
        waiting = Party(server, variant.id, seats, join=1, options=short)
        running = Party(server, variant.id, seats, join=0, options=short)
        running.tokens = [running.join(entropy=f"from {n}").seat_token for n in range(seats)]
        finished = Party(server, variant.id, seats, options=short)
        finished.play_out()
        tables += [_note(waiting), _note(running, _some_moves(running)), _note(finished)]
        for rule in variant.house_rules if variant.id in ("durak", "raspisnoy") else ():
            ruled = Party(server, variant.id, seats, options=short, house_rules={rule.id: {}})
            tables.append(_note(ruled, _some_moves(ruled)))
    tables += map(_note, [_eventful(server), _sociable(server), *_match_and_fork(server)])
    tables.append(_note(_from_a_position(server)))

    key = add_key(server, "site")
    table_id = call(server, "CreateTable", key, variant="durak", request_id="1").table_id
    revoked = call(server, "JoinTable", key, table_id=table_id, user_id="u1").seat_token
    call(server, "RevokeSeatTokens", key, table_id=table_id, user_id="u1")
    keyed = {"key": key, "keyed_table": table_id, "revoked_token": revoked}
    rooms = {"room": _card_room(server), "stakes": _staked_room(server)}
    return {**keyed, **rooms, "webhook": _webhook(server), "tables": tables}


def _some_moves(party):
    made = []
    for seat, text in islice(party.turns(), 5):
        request_id = new_id()
        seq = party.move(seat, text, request_id=request_id).state.seq
        made.append({"seat": seat, "move": text, "request_id": request_id, "seq": seq})
    return made


def _eventful(server):
    """The kinds of entry that the plain games do not have."""
    settings = {"move_time": {"seconds": 60}, "max_timeouts": 1, "bot_delay": {"seconds": 600}}
    rig = {"seed": "kept", "deals": [{"hands": ["6H 7S"], "stock": "AH"}]}
    party = Party(server, seats=5, join=3, settings=settings, rig=rig)
    party.ask("LeaveTable", party.join(name="Ёжик 🃏").seat_token)
    party.ask("ChangeSeat", 2, seat=4)
    party.ask("AddBot", party.host)
    party.ask("StartTable", party.host)
    party.ask("AdvanceClock", party.host, duration={"seconds": 60})
    party.ask("ReclaimSeat", 0)
    party.ask("Resign", 1)
    party.ask("RemovePlayer", party.host, seat=3)
    party.ask("AdvanceClock", party.host, duration={"seconds": 600})
    party.ask("AbortTable", party.host)
    party.ask("Rematch", 0)
    return party


def _sociable(server):
    party = Party(server, join=1, settings={"chat": True, "bot_delay": {"seconds": 600}})
    party.ask("RenamePlayer", 0, name="Оля")
    party.ask("AddBot", party.host)
    party.ask("SendMessage", 0, text="Удачи!")
    party.tokens.append(party.ask("HandOverSeat", party.host, seat=1, name="Боря").seat_token)
    return party


def _match_and_fork(server):
    """A match's first game, its second with what a house rule carries, and a fork of the first."""
    rules = {"epaulettes": {}, "jokers": {}}
    first = Party(server, options={"deck": 24}, house_rules=rules, match={"games": 3})
    first.play_out()
    tokens = [first.ask("Rematch", seat).seat_token for seat in range(2)]
    second = _party_at(server, first.ask("Rematch", first.host), tokens)
    made = first.ask("ForkTable", 0, seq=6)
    tokens = [call(server, "JoinTable", invite_code=made.invite_code).seat_token for _ in range(2)]
    return first, second, _party_at(server, made, tokens)


def _party_at(server, made, tokens):
    return SimpleNamespace(server=server, made=made, tokens=tokens)


def _from_a_position(server):
    position = {"hands": ["6H AS", "7H 8S"], "stock": "", "trump": "S", "attacker": 0}
    rig = {"position": position, "moves": [{"move": "attack 6H"}], "frozen_clock": True}
    return Party(server, rig=rig, settings={"move_time": {"seconds": 30}})


def _card_room(server):
    """An application's key, and its answers to calls that change nothing."""
    site = Site(server, key=add_key(server, "room"))
    for users in ("anna", "boris"), ("anna", "erased"):
        table_id = site.table(*users, settings={"rated": True}, metadata={"stake": "5"})
        site.play_out(table_id)
    site("UpdateMetadata", table_id=table_id, metadata={"stake": "10"})
    site("ListRatings", variant="durak")
    site("EraseUser", user_id="erased")
    site.table("boris", seats=3, settings={"public": True})
    site("FindTable", variant="durak", user_id="vera", pool="evening", request_id="1")
    reads = [
        ("ListChanges", {}),
        ("ListTables", {}),
        ("ListTables", {"metadata": {"stake": "10"}}),
        ("ListOpenTables", {}),
        ("ListRatings", {"variant": "durak"}),
        ("GetState", {"table_id": table_id}),
        ("FindTable", {"variant": "durak", "user_id": "vera", "pool": "evening"}),
    ]
    answers = [(name, fields, MessageToDict(site(name, **fields))) for name, fields in reads]
    return {"key": site.key, "answers": answers}


def _staked_room(server):
    """Stakes of 10 that are settled, held between the games of a match, and held in a pool."""
    site = Site(server, application="stakes")
    staked = {"variant": "raspisnoy", "options": SHORT_GAME, "stake": {"amount": 10}}
    by_point = {**staked, "stake": {"amount": 10, "per_point": 1}}
    settled = site.table("anna", "boris", **by_point)
    between = site.table("anna", "boris", match={"games": 2}, **staked)
    for table_id in settled, between:
        site.play_out(table_id)
    search = {**staked, "seats": 2, "user_id": "vera", "avoid_user_ids": ["boris"]}
    waiting = site("FindTable", **search).table_id
    return {
        "key": site.key,
        "read_only_key": site.reader().key,
        "between_games": between,
        "search": search,
        "waiting": waiting,
        "changes": [MessageToDict(change) for change in site.changes()],
    }


def _webhook(server):
    """Its application makes no change, so it is never called."""
    add_key(server, "idle")
    url = "https://kozyr.invalid/changes"
    assert run_kozyr("webhooks", "add", "idle", url, "--db", server.db).returncode == 0
    return url


def _note(party, moves=()):
    return {
        "id": party.made.table_id,
        "invite_code": getattr(party.made, "invite_code", ""),
        "watch_token": party.made.watch_token,
        "tokens": party.tokens,
        "moves": moves,
        "seen": seen_by(party.server, party.tokens[0]),
    }
