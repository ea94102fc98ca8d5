"""What rules are handed while they start a game or apply a move."""

from collections.abc import Iterable, Mapping

from kozyr.game.cards import Card
from kozyr.game.chance import Chance
from kozyr.game.scene import NOBODY, Audience, Event, Fact, Place, write_facts


class Step:
    """One start or move: gives the rules their chance, and collects their events."""

    __slots__ = ("chance", "disclosures", "events")

    def __init__(self, chance: Chance) -> None:
        self.chance = chance
        self.events: list[Event] = []
        self.disclosures: list[tuple[str, Fact]] = []

    def announce(
        self,
        kind: str,
        /,
        seat: int | None = None,
        cards: Iterable[Card] = (),
        *,
        seen_by: Audience = NOBODY,
        shown: Mapping[Card, Audience] | None = None,
        source: Place | None = None,
        destination: Place | None = None,
        fleeting: bool = False,
        **values: Fact,
    ) -> None:
        """Tell the table that something happened. Only its audience learns which cards.

        `fleeting` declares cards that are shown on purpose and lie open in no zone before or
        after this step, as in a draw for the deal.
        """
        facts = write_facts(values)
        self.events.append(
            Event(kind, seat, tuple(cards), seen_by, shown, source, destination, facts, fleeting)
        )

    def disclose(self, name: str, value: Fact) -> None:
        """Declare that the rules let everyone infer `value`, though it depends on hidden cards.

        Nothing is sent. The secrecy check excuses what follows from it, such as who attacks first
        because he holds the lowest trump.
        """
        self.disclosures.append((name, value))
