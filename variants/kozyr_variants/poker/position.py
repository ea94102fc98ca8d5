"""A game of poker that a test starts at a later deal."""

from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from kozyr.game import RigError, Step, read_deal
from kozyr_variants.poker.dealing import blank_deal
from kozyr_variants.poker.options import MAX_DEALS
from kozyr_variants.poker.state import StateT, put

if TYPE_CHECKING:
    from kozyr_variants.poker.rules import PokerRules

_BySeat = tuple[Annotated[int, Meta(ge=0)], ...]


class PlayedDeal(Struct, frozen=True, forbid_unknown_fields=True):
    """A line of the sheet. The table's rules give its points."""

    tricks: Annotated[_BySeat, Meta(description="The tricks taken, by seat.")]
    bids: Annotated[_BySeat, Meta(description="By seat; empty in a deal that has no bids.")] = ()


class PokerPosition(Struct, frozen=True, forbid_unknown_fields=True):
    """The start of a deal. The first was dealt by the option first_dealer, or else by seat 0."""

    deal: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        Meta(description="The deal's number, from 1; null means the one after the sheet's last."),
    ] = None
    sheet: Annotated[
        tuple[PlayedDeal, ...],
        Meta(max_length=MAX_DEALS, description="Every earlier deal, or none to start from zero."),
    ] = ()
    hands: Annotated[
        tuple[str, ...],
        Meta(description="Each seat's whole hand, such as '6H AS', or none to deal at random."),
    ] = ()
    stock: Annotated[
        str, Meta(description="The top of the stock, whose first card is turned for trump.")
    ] = ""


def deal_position(
    rules: "PokerRules[StateT, Any]", state: StateT, position: PokerPosition, step: Step
) -> StateT:
    """Score the position's sheet onto a blank `state`, and deal its hands."""
    sheet, deals = position.sheet, len(rules.deals)
    number = position.deal or len(sheet) + 1
    if number > deals:
        raise RigError(f"The position is at deal {number}, but the game ends with deal {deals}.")
    if sheet and len(sheet) != number - 1:
        raise RigError(f"Deal {number} needs a sheet of {number - 1} deals, not {len(sheet)}.")

    dealer = rules.options.first_dealer or 0
    for played in sheet:
        state = blank_deal(rules, state, dealer)
        state = rules.score_deal(_played(rules, state, played), Step(step.chance))
        dealer = rules.next_dealer(state)
    if not sheet:
        state, dealer = replace(state, deal=number - 1), (dealer + number - 1) % rules.seats

    given, each = read_deal(position.hands, position.stock), rules.deals[number - 1][1].cards
    if given.hands and [len(hand) for hand in given.hands] != [each] * rules.seats:
        sizes = ", ".join([str(len(hand)) for hand in given.hands])
        raise RigError(
            f"Deal {number} needs {rules.seats} hands of {each}, but the position's hold {sizes}."
        )
    step.chance.arrange(given)
    return rules.deal_cards(state, dealer, step)


def _played(rules: "PokerRules[StateT, Any]", state: StateT, played: PlayedDeal) -> StateT:
    name, seats = f"Deal {state.deal} of the position's sheet", rules.seats
    if len(played.tricks) != seats or sum(played.tricks) != state.hand_size:
        raise RigError(f"{name} needs the tricks of {seats} seats, adding up to {state.hand_size}.")
    if len(played.bids) != (needed := seats if rules.has_bids(state) else 0):
        raise RigError(f"{name} needs {needed} bids, not {len(played.bids)}.")
    for seat in rules.clockwise_from(state.turn) if played.bids else ():
        if (bid := played.bids[seat]) not in rules.allowed_bids(state, seat):
            raise RigError(f"{name} has a bid of {bid}, which seat {seat} could not make.")
        state = replace(state, bids=put(state.bids, seat, bid))
    return replace(state, tricks=played.tricks)
