"""How a game of Durak lies on the table, and who may see what."""

from kozyr.game import EVERYONE, Cards, Fact, Layout, Scene, Zone
from kozyr_variants.durak.dealing import DealingRules
from kozyr_variants.durak.state import NONE, Bout, OptionsT, StateT
from kozyr_variants.durak.turns import team_of


class SceneRules(DealingRules[StateT, OptionsT]):
    """The part of `DurakRules` that describes the table."""

    def scene(self, state: StateT) -> Scene:
        seen_by, fan = self.hand_seen_by, Layout.FAN
        zones = (
            *[
                Zone("hand", tuple(sorted(hand)), seat, seen_by=seen_by(state, seat), layout=fan)
                for seat, hand in enumerate(state.hands)
            ],
            Zone("stock", state.stock[::-1], layout=Layout.PILE),
            Zone("trump", self._on_show(state), seen_by=EVERYONE, mirror=True),
            *[
                Zone("bout", pair, index=index, seen_by=EVERYONE, layout=Layout.OVERLAP)
                for index, pair in enumerate(state.bout.pairs)
            ],
            Zone("discard", state.discard, layout=Layout.PILE),
        )
        players = tuple([self.player_facts(state, seat) for seat in range(self.seats)])
        return Scene(zones, self.table_facts(state), players)

    def table_facts(self, state: StateT) -> dict[str, Fact]:
        """What everyone knows about the game."""
        if state.ending:
            return {"trump": state.trump or NONE, "dealer": state.dealer}
        bout = state.bout
        return {
            "trump": state.trump or NONE,
            "dealer": state.dealer,
            "attacker": bout.attacker,
            "defender": bout.defender,
            "bout": state.bouts + 1,
            "limit": bout.limit,
            "phase": _phase(bout),
        }

    def player_facts(self, state: StateT, seat: int) -> dict[str, Fact]:
        """What everyone knows about a seat."""
        return {
            "team": team_of(seat) if self.options.teams else None,
            "passed": seat in state.bout.passed or None,
            "out": state.places[seat] is not None or None,
        }

    def _on_show(self, state: StateT) -> Cards:
        """If the deal left no stock, the turned card is on show while the dealer holds it."""
        if not (turned := state.turned):
            return ()
        if state.stock:
            return (turned,) if turned in state.stock else ()
        deck = self.deck()
        if len(deck) != self.seats * self.hand_size or turned not in state.hands[state.dealer]:
            return ()
        # Once cards are played, the one that he holds may be its hidden twin.
        return () if deck.count(turned) > 1 and (state.bouts or state.bout.attacks) else (turned,)


def _phase(bout: Bout) -> str:
    if not bout.attacks:
        return "opening"
    if bout.closing:
        return "closing"
    if bout.taken:
        return "taking"
    return "defending" if bout.awaits_defence else "throwing"
