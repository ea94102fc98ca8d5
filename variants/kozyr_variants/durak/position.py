"""A game of Durak that a test starts between two bouts."""

from itertools import islice
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from kozyr.game import Card, Cards, Deal, RigError, Seat, Step, Suit, UnreadableError, read_deal
from kozyr_variants.durak.dealing import NOTHING_TURNED, DealingRules, announce_trump, lay_out
from kozyr_variants.durak.state import NONE, StateT


class DurakPosition(Struct, frozen=True, forbid_unknown_fields=True):
    """The table before a bout. Cards that are left out have been discarded."""

    hands: Annotated[
        tuple[str, ...], Meta(description="By seat, such as '6H AS'. A seat with none is out.")
    ]
    stock: Annotated[str, Meta(description="Top card first, so the turned card is last.")] = ""
    trump: Annotated[
        str | None,
        Meta(description="S, C, D, H or none; null takes the trump from the turned card."),
    ] = None
    attacker: Annotated[
        Seat | None, Meta(description="Who attacks; null decides it as after a deal.")
    ] = None
    bouts: Annotated[
        Annotated[int, Meta(ge=0, le=10_000)] | None,
        Meta(description="The bouts played so far; null means 1 if a card is left out, or else 0."),
    ] = None


def lay_out_position(
    rules: DealingRules[StateT, Any], position: DurakPosition, attacker: int | None, step: Step
) -> StateT:
    """The state before the position's first bout."""
    given = read_deal(position.hands, position.stock)
    step.chance.arrange(given)
    cards = iter(step.chance.shuffle(rules.deck(), "position"))
    _check_seats(given, attacker, rules.seats)
    turned, trump = _trump(rules, position.trump, given.stock)

    hands = tuple([tuple(islice(cards, len(hand))) for hand in given.hands])
    stock, discard = tuple(islice(cards, len(given.stock))), tuple(cards)
    dealer = rules.options.first_dealer or 0
    state = lay_out(rules, hands, stock, turned, trump, dealer, step)
    announce_trump(state, step)
    bouts = min(len(discard), 1) if position.bouts is None else position.bouts
    return replace(state, discard=discard, bouts=bouts)


def _check_seats(given: Deal, attacker: int | None, seats: int) -> None:
    if len(given.hands) != seats:
        raise RigError(
            f"The position needs a hand for each of {seats} seats, not {len(given.hands)}."
        )
    if given.stock and not all(given.hands):
        seat = given.hands.index(())
        raise RigError(f"In the position, seat {seat} cannot be out while the stock has cards.")
    if attacker is not None and attacker >= seats:
        raise RigError(
            f"The position's attacker is {attacker}, but the seats are 0 to {seats - 1}."
        )
    if attacker is not None and not given.hands[attacker]:
        raise RigError(f"The position's attacker, seat {attacker}, has no cards.")


def _read_suit(text: str) -> Suit | None:
    try:
        return None if text.strip().lower() == NONE else Card(f"A{text.strip()}").suit
    except UnreadableError:
        raise RigError("The position's trump must be S, C, D or H.") from None


def _trump(
    rules: DealingRules[Any, Any], text: str | None, stock: Cards
) -> tuple[Card | None, Suit | None]:
    """The turned card, if any, and the trump."""
    named = None if text is None else _read_suit(text)
    turnable = [card for card in rules.deck() if rules.may_be_turned(card)]
    if not stock or not turnable:
        if text is None and turnable:
            raise RigError("A position with no stock must name the trump.")
        possible = [rules.trump_suit(card) for card in turnable or [NOTHING_TURNED]]
        if text is not None and named not in possible:
            name = named.name.lower() if named else NONE
            raise RigError(f"At this table, {name} cannot be the position's trump.")
        return None, possible[0] if text is None else named
    turned = stock[-1]
    if not rules.may_be_turned(turned):
        raise RigError(
            f"At this table, the stock's last card, {turned}, cannot be turned for trump."
        )
    trump = rules.trump_suit(turned)
    if text is not None and named is not trump:
        raise RigError(
            f"The position's trump is {named or NONE}, but the stock's last card, {turned}, is the "
            f"turned one and makes it {trump or NONE}."
        )
    return turned, trump
