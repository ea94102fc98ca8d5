"""A first state and its patches are the state, for every variant, rule, viewer and language."""

from collections import Counter
from itertools import islice, product
from random import Random

import pytest

from kozyr.api.render.states import render
from kozyr.node.streams import Update
from kozyr.table import midgame
from kozyr.testing.conformance.cases import cases, name_of
from kozyr.text import Languages
from kozyr.v1.game_service_pb2 import WatchTableResponse
from tests.plugins.examples import CATALOGUE
from tests.support.patches import merged
from tests.table import room as rooms

MOVES = 50
LANGUAGES = Languages()


def every_variant_and_rule():
    rules = {}
    for variant in CATALOGUE.offered().values():
        yield variant
        for rule in CATALOGUE.house_rules(variant):
            rules.setdefault(rule, variant.id)
    for rule, id in rules.items():
        yield CATALOGUE.newest(id, [rule])


class Viewers:
    """Each seat and a spectator, with a token and with the key, and in each language."""

    def __init__(self, room, random):
        self.room, self.random, self.cache, self.seq = room, random, {}, 0
        wordings = [LANGUAGES.wording(each, room.table.variant) for each in ("", "en", "ru")]
        self.all = list(product([*range(room.table.seats), None], (False, True), wordings))
        self.had, self.sent = {}, Counter()

    def check(self):
        table, entries = self.room.table, self.room.log[self.seq :]
        connected = frozenset(p.id for p in table.players if self.random.random() < 0.9)
        update, self.seq = Update(table, entries, connected, self.room.now, self.cache), table.seq
        rendering = render(update)
        afresh = render(Update(table, entries, connected, self.room.now, {}))
        kinds = set()
        # Those left out have their next patch made from an older state.
        for viewer in self.random.sample(self.all, 6):
            whole = WatchTableResponse.FromString(afresh.state_and_events(*viewer))
            if viewer in self.had:
                parts, state = self.had[viewer]
                message = WatchTableResponse.FromString(rendering.patch_and_events(parts, *viewer))
                assert merged(state, message) == whole.state
                assert message.events == whole.events
                kinds.add((parts, message.HasField("patch")))
                self.sent[message.HasField("patch")] += 1
            self.had[viewer] = rendering.parts, whole.state
        # Or getting a whole state would tell a viewer something.
        assert len(kinds) == len({parts for parts, _ in kinds})


@pytest.mark.parametrize("variant", [*every_variant_and_rule()], ids=name_of)
def test_patches_give_the_state_and_say_nothing_more(variant, monkeypatch):
    monkeypatch.setattr(rooms, "catalogue", lambda: CATALOGUE)
    name = name_of(variant)
    random, [case] = Random(name), islice(cases(variant, name, [min(variant.max_seats, 4)]), 1, 2)
    settings = {"chat": True, "move_time": random.choice([0, 30 * rooms.SECOND])}
    room = rooms.Room.open(
        case.seats,
        variant.id,
        users=0,
        options=case.options,
        house_rules=case.house_rules,
        settings=settings,
    )
    viewers = Viewers(room, random)
    for user in rooms.USERS[: case.seats]:
        room.join(user)
        viewers.check()
    for _ in range(MOVES):
        if not (game := room.table.game):
            break
        seat = random.choice(game.waiting_for + game.may_act)
        if random.random() < 0.05:
            room.do(midgame.SendMessage(room.who(seat), "Hello"))
        elif game.legal_moves(seat):
            room.move(seat, random.choice(game.legal_moves(seat)).text)
        viewers.check()
    for seat in range(case.seats):
        if room.table.game:
            room.resign(seat)
            viewers.check()

    assert viewers.sent[True] > viewers.sent[False] > 0


def test_an_ending_that_was_rendered_and_never_stored_is_not_shown():
    """A round renders before its commit, which another node's last move may beat."""
    cache, results = {}, []
    for last_move in "take", "defend 8H on 7H":
        room = rooms.Room.open(**rooms.endgame("7H", "8H"))
        room.move(0, "attack 7H")
        room.move(1, last_move)
        update = Update(room.play_out(), (), frozenset(), room.now, cache)
        shown = WatchTableResponse.FromString(render(update).state_and_events(0, False, None))
        results.append(list(shown.state.result.losers))
    assert results == [[1], []]
