"""How a game of Durak lies on the table, and who may see what."""

from kozyr.game import EVERYONE, Facts, Layout, Zone, only
from kozyr_variants.durak.state import Bout, DurakState
from kozyr_variants.durak.turns import team_of


def zones(state: DurakState, stockless: bool) -> tuple[Zone, ...]:
    """With a `stockless` deal the turned card is the dealer's, and is on show while he has it."""
    on_show = state.turned in (state.hands[state.dealer] if stockless else state.stock)
    return (
        *[
            Zone("hand", tuple(sorted(hand)), seat, seen_by=only(seat), layout=Layout.FAN)
            for seat, hand in enumerate(state.hands)
        ],
        Zone("stock", state.stock[::-1], layout=Layout.PILE),
        Zone("trump", (state.turned,) if on_show else (), seen_by=EVERYONE, mirror=True),
        *[
            Zone("bout", pair, index=index, seen_by=EVERYONE, layout=Layout.OVERLAP)
            for index, pair in enumerate(state.bout.pairs)
        ],
        Zone("discard", state.discard, layout=Layout.PILE),
    )


def table_facts(state: DurakState) -> Facts:
    if state.ending:
        return {"trump": state.trump, "dealer": state.dealer}
    bout = state.bout
    return {
        "trump": state.trump,
        "dealer": state.dealer,
        "attacker": bout.attacker,
        "defender": bout.defender,
        "bout": state.bouts + 1,
        "limit": bout.limit,
        "phase": _phase(bout),
    }


def player_facts(state: DurakState, seat: int, teams: bool) -> Facts:
    return {
        "team": team_of(seat) if teams else None,
        "passed": seat in state.bout.passed or None,
        "out": state.places[seat] is not None or None,
    }


def _phase(bout: Bout) -> str:
    if not bout.attacks:
        return "opening"
    if bout.taken:
        return "taking"
    return "defending" if bout.awaits_defence else "throwing"
