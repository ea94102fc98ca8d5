"""Plain functions for a trick-taking game: the deal, the play, the zones, and their labels."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from kozyr.game.cards import Card, Cards, Suit
from kozyr.game.chance import Deal
from kozyr.game.moves import Move
from kozyr.game.refusals import Refusal
from kozyr.game.rules import Rules
from kozyr.game.scene import EVERYONE, Audience, Facts, Layout, Place, Zone, only
from kozyr.game.step import Step

__all__ = [
    "LABELS",
    "Played",
    "announce_dealt",
    "announce_played",
    "announce_taken",
    "deal_hands",
    "explain_play",
    "follow_suit",
    "hand_zones",
    "put",
    "takes",
    "trick_winner",
    "trick_zone",
    "trick_zones",
    "won_zones",
]

T = TypeVar("T")

_STOCK, _TRICK = Place("stock"), Place("trick")
_SUIT_ORDER = (*Suit, None)

LABELS = {
    "en": {
        "verb.play": "Play",
        "zone.hand": "Hand",
        "zone.stock": "Stock",
        "zone.trick": "Trick",
        "zone.last_trick": "Last trick",
        "zone.won": "Tricks taken",
        "event.dealt": "{seat} is dealt a hand of {count}",
        "event.dealt if cards": "{seat} is dealt {cards}",
        "event.played": "{seat} plays {cards}",
        "event.trick_taken": "{seat} takes the trick",
        "rule.must_play": "The tricks are being played, so you must play a card.",
        "rule.play_one_card": "Play exactly one card to a trick.",
        "rule.not_in_hand": "You do not hold {card}.",
        "rule.must_follow_suit": "You hold {suit}, so you must follow suit.",
        "typed.play": "lead",
    },
    "ru": {
        "verb.play": "Ход",
        "zone.hand": "Рука",
        "zone.stock": "Колода",
        "zone.trick": "Взятка",
        "zone.last_trick": "Прошлая взятка",
        "zone.won": "Взятки",
        "event.dealt": "{seat} получает карты: {count}",
        "event.dealt if cards": "{seat} получает {cards:object}",
        "event.played": "{seat} кладёт {cards}",
        "event.played if cards": "{seat} кладёт {cards:object}",
        "event.trick_taken": "{seat} берёт взятку",
        "rule.must_play": "Идёт розыгрыш, нужно положить карту.",
        "rule.play_one_card": "Во взятку кладут ровно одну карту.",
        "rule.not_in_hand": "У вас нет такой карты: {card}.",
        "rule.must_follow_suit": "У вас есть {suit}: нужно ходить в масть.",
        "typed.play": "хожу, захожу, кладу, положить, взятку",
    },
}
"""The words for all that these functions announce, show and refuse. Add the game's own to them."""


class Played(Struct, frozen=True):
    """A card in a trick. A trick is a tuple of these, from its lead."""

    seat: int  # who played it
    card: Card  # a joker too is the card that is printed on it
    suit: Suit | None  # the suit that it counts as: usually the card's own


def put(by_seat: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    """The tuple with one seat's value replaced."""
    changed = list(by_seat)
    changed[seat] = value
    return tuple(changed)


def deal_hands(rules: Rules[Any, Any], step: Step, dealer: int, each: int) -> Deal:
    """Shuffle the deck, deal from the dealer's left, and tell each seat its cards."""
    deal = step.chance.deal(rules.deck(), seats=rules.seats, dealer=dealer, each=each)
    for seat in rules.clockwise_from(dealer + 1):
        announce_dealt(step, seat, deal.hands[seat], only(seat))
    return deal


def follow_suit(hand: Cards, trick: Sequence[Played], must_trump: Suit | None = None) -> Cards:
    """The cards that may be played: those of the suit led, or else of `must_trump`, or else all."""
    for suit in (trick[0].suit, must_trump) if trick else ():
        if suit and (due := tuple([card for card in hand if card.suit is suit])):
            return due
    return hand


def takes(play: Played, best: Played, trump: Suit | None) -> bool:
    """Whether a card takes the trick from the best before it. Of twins the first keeps it."""
    if play.suit == best.suit:
        return play.card > best.card
    return play.suit == trump and trump is not None


def trick_winner(trick: Sequence[Played], trump: Suit | None = None) -> Played:
    """The highest trump so far, or else the highest card of the suit led."""
    best = trick[0]
    for play in trick[1:]:
        if takes(play, best, trump):
            best = play
    return best


def explain_play(hand: Cards, trick: Sequence[Played], move: Move) -> Refusal | None:
    """Why a move is not the play of one held card that follows suit."""
    if move.verb != "play":
        return _refusal("must_play")
    if len(move.cards) != 1 or move.target or move.words:
        return _refusal("play_one_card")
    if (card := move.cards[0]) not in hand:
        return _refusal("not_in_hand", card=card)
    if card not in follow_suit(hand, trick) and (led := trick[0].suit):
        return _refusal("must_follow_suit", suit=led)
    return None


def announce_dealt(
    step: Step,
    seat: int,
    cards: Cards,
    seen_by: Audience,
    shown: Mapping[Card, Audience] | None = None,
) -> None:
    """The event `dealt`, from the stock to a hand."""
    hand = Place("hand", seat)
    step.announce(
        "dealt", seat, cards, seen_by=seen_by, shown=shown, source=_STOCK, destination=hand
    )


def announce_played(
    step: Step, play: Played, order: int, kind: str = "played", **values: Any
) -> None:
    """The event of a card going to the trick, where `order` is 0 for the lead."""
    hand, trick = Place("hand", play.seat), Place("trick", play.seat, order)
    step.announce(
        kind, play.seat, (play.card,), seen_by=EVERYONE, source=hand, destination=trick, **values
    )


def announce_taken(step: Step, winner: int, trick: Sequence[Played]) -> Cards:
    """The event `trick_taken`. Gives the cards, for the winner's pile."""
    cards, pile = tuple([play.card for play in trick]), Place("won", winner)
    step.announce("trick_taken", winner, cards, seen_by=EVERYONE, source=_TRICK, destination=pile)
    return cards


def hand_zones(hands: Sequence[Cards]) -> list[Zone]:
    """Each seat's `hand`, by suit and then by rank, seen only by its player."""
    return [
        Zone("hand", tuple(sorted(hand, key=_held)), seat, seen_by=only(seat), layout=Layout.FAN)
        for seat, hand in enumerate(hands)
    ]


def trick_zone(play: Played, order: int, last: bool = False, facts: Facts | None = None) -> Zone:
    """One card of the `trick`, or of the `last_trick`, which mirrors cards that are won."""
    name = "last_trick" if last else "trick"
    return Zone(name, (play.card,), play.seat, order, EVERYONE, facts=facts, mirror=last)


def trick_zones(trick: Sequence[Played], last_trick: Sequence[Played] = ()) -> list[Zone]:
    """A `trick_zone` for each card of both."""
    zones = [trick_zone(play, order) for order, play in enumerate(trick)]
    return zones + [trick_zone(play, order, last=True) for order, play in enumerate(last_trick)]


def won_zones(won: Sequence[Cards]) -> list[Zone]:
    """Each seat's pile of cards `won`, face down."""
    return [Zone("won", cards, seat, layout=Layout.PILE) for seat, cards in enumerate(won)]


def _held(card: Card) -> tuple[int, Card]:
    return _SUIT_ORDER.index(card.suit), card


def _refusal(rule: str, **values: Suit | Card) -> Refusal:
    return Refusal(rule, LABELS["en"][f"rule.{rule}"], **values)
