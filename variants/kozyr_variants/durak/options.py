"""What the host of a Durak table can choose."""

from typing import Annotated, Literal

from msgspec import Meta

from kozyr.game import Options, Seat

Limit = Annotated[int, Meta(ge=1, le=52)]


class DurakOptions(Options, frozen=True):
    deck: Annotated[
        Literal[24, 32, 36, 52],
        Meta(description="Cards in the deck. There must be six for every seat."),
    ] = 36
    first_attacker: Annotated[
        Seat | None,
        Meta(description="The seat that attacks first; null means the holder of the lowest trump."),
    ] = None
    throwers: Annotated[
        Literal["all", "neighbours", "attacker"],
        Meta(description="Who may throw in: everyone, the defender's neighbours, or the attacker."),
    ] = "all"
    throw_order: Annotated[
        Literal["turns", "free"],
        Meta(description="Whether throwers are asked one at a time, or throw whenever they like."),
    ] = "turns"
    throw_after_take: Annotated[
        bool, Meta(description="Cards may still be thrown in once the defender has said he takes.")
    ] = True
    bout_limit: Annotated[
        Limit | None,
        Meta(description="The most attack cards in a bout; null lets the defender's hand decide."),
    ] = 6
    first_bout_limit: Annotated[
        Limit | None,
        Meta(description="A further limit on the first bout, if it is smaller; null for none."),
    ] = 5
    first_limit_until: Annotated[
        Literal["first_bout", "first_discard"],
        Meta(description="Whether that limit lasts one bout, or until a bout is beaten off."),
    ] = "first_bout"
    auto_pass: Annotated[
        bool,
        Meta(description="Skip a thrower who has nothing to throw. The others will notice."),
    ] = False
    teams: Annotated[
        bool, Meta(description="Even seats play against odd seats. Needs 4 or 6 seats.")
    ] = False
    stall_bouts: Annotated[
        int,
        Meta(
            ge=1,
            le=1000,
            description="The game stops after this many bouts in a row with no draw or discard.",
        ),
    ] = 50
