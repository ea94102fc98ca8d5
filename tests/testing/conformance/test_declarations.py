"""What Durak and poker tell on purpose fails the check once it is no longer declared."""

import pytest
from msgspec.structs import replace

from kozyr.testing import CheckError, check_variant
from kozyr_variants.durak import DURAK, DurakRules
from kozyr_variants.poker import RASPISNOY, RaspisnoyRules


class SilentLowestTrump(DurakRules):
    def start(self, step):
        state = super().start(step)
        step.disclosures.clear()
        return state


class SilentAutoPass(DurakRules):
    def apply(self, state, seat, move, step):
        state = super().apply(state, seat, move, step)
        step.disclosures.clear()
        return state


class SilentAceDraw(RaspisnoyRules):
    def start(self, step):
        state = super().start(step)
        step.events[:] = [replace(event, fleeting=False) for event in step.events]
        return state


class DarkDealNamesItsTrump(RaspisnoyRules):
    def table_facts(self, state):
        return {**super().table_facts(state), "trump": state.stock[0].suit}


@pytest.mark.parametrize(
    ("base", "rules", "options", "says"),
    [
        (DURAK, SilentLowestTrump, {}, "A leak through who is waited for"),
        (DURAK, SilentAutoPass, {"auto_pass": True}, "A leak through (who is waited for|an event)"),
        (RASPISNOY, SilentAceDraw, {}, "A leak through an event: ace_drawn shows"),
        (
            RASPISNOY,
            DarkDealNamesItsTrump,
            {"schedule": [[{"cards": 2, "kind": "dark"}, {"cards": 2}]]},
            "A leak through a fact: trump is",
        ),
    ],
    ids=["lowest trump", "auto_pass", "ace draw", "dark deal"],
)
def test_it_is_a_leak_unless_declared(base, rules, options, says):
    with pytest.raises(CheckError, match=says):
        check_variant(base.derive(id="silent", title="Silent", rules=rules), options=[options])
