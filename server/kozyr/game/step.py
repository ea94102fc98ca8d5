"""What rules are handed while they start a game or apply a move."""

from collections.abc import Iterable, Mapping

from kozyr.game.cards import Card
from kozyr.game.chance import Chance
from kozyr.game.scene import NOBODY, Audience, Event, Fact, Place, Secret, write_fact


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

        A value is public unless it is a `Secret`.
        `fleeting` declares cards that are shown on purpose and lie open in no zone before or
        after this step, as in a draw for the deal.
        """
        public, secrets = {}, None
        for name, value in values.items():
            if type(value) is not Secret:
                if value is not None:
                    public[name] = write_fact(name, value)
            elif value.value is not None:
                secrets = secrets or {}
                secrets[name] = Secret(write_fact(name, value.value), value.seen_by)
        cards = tuple(cards)
        self.events.append(
            Event(kind, seat, cards, seen_by, shown, source, destination, public, fleeting, secrets)
        )

    def disclose(self, name: str, value: Fact) -> None:
        """Declare that the rules let everyone infer `value`, though it depends on hidden cards.

        Nothing is sent. The secrecy check excuses what follows from it, such as who attacks first
        by holding the lowest trump.
        """
        self.disclosures.append((name, value))
