"""The table as it lies: its zones and its facts."""

from kozyr.game import EVERYONE, Fact, Layout, Scene, Zone
from kozyr.game.tricks import trick_zone, won_zones
from kozyr_variants.poker.dealing import DealingRules
from kozyr_variants.poker.options import OptionsT
from kozyr_variants.poker.state import NONE, StateT, Trick


class SceneRules(DealingRules[StateT, OptionsT]):
    def scene(self, state: StateT) -> Scene:
        seats = range(self.seats)
        turned = (state.turned,) if state.turned else ()
        zones = (
            *[self._hand(state, seat) for seat in seats],
            Zone("stock", state.stock[::-1], layout=Layout.PILE),
            Zone("trump", turned, seen_by=EVERYONE, mirror=True),
            *_trick(state.trick, last=False),
            *_trick(state.last_trick, last=True),
            *won_zones(state.won),
        )
        players = tuple([self.player_facts(state, seat) for seat in seats])
        return Scene(zones, self.table_facts(state), players, state.totals)

    def table_facts(self, state: StateT) -> dict[str, Fact]:
        """What everyone knows about the deal."""
        return {
            "deal": state.deal,
            "deals": len(self.deals),
            "set": state.set,
            "cards": state.hand_size,
            "kind": state.kind,
            "phase": state.phase,
            "dealer": state.dealer,
            "trump": (state.trump or NONE) if state.opening_trump else None,
        }

    def player_facts(self, state: StateT, seat: int) -> dict[str, Fact]:
        """What everyone knows about a seat."""
        return {"bid": state.bids[seat], "tricks": state.tricks[seat]}

    def _hand(self, state: StateT, seat: int) -> Zone:
        cards, seen = self.arranged(state.hands[seat]), self.cards_seen(state, seat)
        seen_by = self.hand_seen_by(state, seat)
        if len(seen) == len(cards):
            return Zone("hand", cards, seat, seen_by=seen_by, layout=Layout.FAN)
        return Zone("hand", cards, seat, shown=dict.fromkeys(seen, seen_by), layout=Layout.FAN)


def _trick(trick: Trick, *, last: bool) -> list[Zone]:
    return [
        trick_zone(play, order, last, {"call": play.call, "suit": play.suit} if play.call else None)
        for order, play in enumerate(trick)
    ]
