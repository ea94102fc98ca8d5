"""A plugin whose trick is one row of cards, with another zone beside it."""

from msgspec.structs import replace

from kozyr.game import EVERYONE, HouseRule, Zone, hookimpl
from kozyr_variants.poker import PokerRules


class SharedTrick(PokerRules):
    def scene(self, state):
        scene = super().scene(state)
        kept = [zone for zone in scene.zones if zone.name not in ("trick", "stock")]
        trick = Zone("trick", tuple(play.card for play in state.trick), seen_by=EVERYONE)
        talon = Zone("talon", state.stock[:2])
        rest = replace(next(z for z in scene.zones if z.name == "stock"), cards=state.stock[2:])
        return replace(scene, zones=(*kept, trick, talon, rest))


@hookimpl
def register_house_rules():
    return [HouseRule(id="shared-trick", title="Row", family=PokerRules, rules=SharedTrick)]
