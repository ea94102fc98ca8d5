"""Why a move is not legal, in a form that a frontend can translate."""

from kozyr.game.cards import Card, Cards, Suit, write_cards
from kozyr.game.errors import IllegalMoveError


class Refusal:
    """`Refusal("must_follow", "You hold {suit}, so you must play one.", suit=Suit.HEARTS)`.

    `rule` is a stable code. The referee withholds a refusal that names a card the seat cannot see,
    whether as a `Card` or in its text.
    """

    def __init__(self, rule: str, template: str, /, **values: str | int | Card | Cards) -> None:
        self.rule = rule
        self.template = template
        self.values = values

    @property
    def cards(self) -> set[Card]:
        groups = [value if isinstance(value, tuple) else (value,) for value in self.values.values()]
        return {card for group in groups for card in group if isinstance(card, Card)}

    def as_error(self) -> IllegalMoveError:
        written = {
            name: write_cards(value) if isinstance(value, tuple) else value
            for name, value in self.values.items()
        }
        spoken = {
            name: value.name.lower() if isinstance(value, Suit) else value
            for name, value in written.items()
        }
        values = {**written, "rule": self.rule, "template": self.template}
        return IllegalMoveError(self.template.format_map(spoken), **values)


NOT_LISTED = Refusal("not_listed", "That is not one of your legal moves.")
