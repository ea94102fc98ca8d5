"""How a test describes a game of poker that starts at a later deal."""

from typing import Annotated

from msgspec import Meta, Struct

from kozyr_variants.poker.options import MAX_DEALS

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
