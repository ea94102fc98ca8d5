"""The scenario format. Its docstrings are the descriptions in docs/scenario.schema.json."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from kozyr.game.cards import write_cards
from kozyr.game.chance import Deal

Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Seat = Count
Text = Annotated[str, Meta(min_length=1)]
CardList = Annotated[str, Meta(description="Cards in one string, such as `6S 10♦ X1`.")]
ExpectedFacts = Annotated[
    dict[str, str | int | float | bool | None],
    Meta(description="Only the names given are checked. Null means absent."),
]
ByRule = Annotated[dict[str, dict[str, Any]], Meta(description="An object for each house rule.")]
Column = Annotated[Sequence[int | None], Meta(description="By seat. Null is a blank.")]
SeatEvent = Literal["resigned", "removed", "away", "back", "handed_over", "handed_back"]


class ScenarioError(Exception):
    """A scenario that cannot be read, or that went otherwise than it says."""


class Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class RiggedDeal(Part, frozen=True, omit_defaults=False):
    """Hands by seat, in the order dealt, and the stock from the top. The seed fills the rest."""

    hands: Sequence[CardList] = ()
    stock: CardList = ""

    @classmethod
    def of(cls, deal: Deal) -> "RiggedDeal":
        return cls(list(map(write_cards, deal.hands)), write_cards(deal.stock))


class RiggedMove(Part, frozen=True, kw_only=True):
    """A move played as the game starts. With no `seat`, the first seat waited for makes it."""

    seat: Seat | None = None
    move: str


class Rig(Part, frozen=True):
    """How the game starts: a seed, the first deals or a position, the carry by seat, and moves."""

    seed: Text = "scenario"
    deals: Sequence[RiggedDeal] = ()
    position: dict[str, Any] | None = None
    carry: Sequence[ByRule] = ()
    moves: Sequence[RiggedMove] = ()


class Proof(Part, frozen=True):
    """What an export adds: the commitment, entropy by seat, and the seats of forfeits and bots."""

    commitment: str
    entropy: Sequence[str] = ()
    forfeited: Sequence[Seat] = ()
    bots: Sequence[Seat] = ()
    end_on_forfeit: bool = False
    aborted: bool = False


class ExpectedZone(Part, frozen=True, kw_only=True):
    """The zones with this name, seat and index, taken together, as `viewer` or a spectator sees."""

    name: Text
    seat: Seat | None = None
    index: Count | None = None
    viewer: Seat | None = None
    count: Count | None = None
    cards: CardList | None = None
    facts: ExpectedFacts = {}


class ExpectedEvent(Part, frozen=True, kw_only=True):
    """An event as a spectator sees it."""

    kind: Text
    seat: Seat | None = None
    cards: CardList | None = None
    count: Count | None = None
    values: ExpectedFacts = {}


class ExpectedRow(Part, frozen=True, kw_only=True):
    """A row of the score sheet. `values` has the game's own columns by name, each by seat."""

    facts: ExpectedFacts = {}
    bids: Column | None = None
    tricks: Column | None = None
    points: Column | None = None
    totals: Column | None = None
    values: dict[str, Sequence[str | int | None]] = {}


class ExpectedResult(Part, frozen=True, kw_only=True):
    """How the game ended. Places, scores and settlement are by seat."""

    places: Sequence[Count] | None = None
    scores: Sequence[int] | None = None
    settlement: Sequence[int] | None = None
    losers: Sequence[Seat] | None = None
    reason: str | None = None
    facts: ExpectedFacts | UnsetType = UNSET  # so that an export has the key even with no facts


class Expect(Part, frozen=True, kw_only=True):
    """What must hold after a step. Only the keys given are checked; a null result is "not over"."""

    waiting_for: Sequence[Seat] | None = None
    may_act: Sequence[Seat] | None = None
    legal_moves: dict[Seat, Sequence[str]] = {}
    hands: dict[Seat, CardList] = {}
    zones: Sequence[ExpectedZone] = ()
    facts: ExpectedFacts = {}
    players: dict[Seat, ExpectedFacts] = {}
    scores: Sequence[int] | None = None
    events: Sequence[ExpectedEvent] = ()
    sheet: Sequence[ExpectedRow] | None = None
    result: ExpectedResult | UnsetType | None = UNSET


class Step(Part, frozen=True, kw_only=True):
    """A seat's move or event, what to expect, or both. `refused` names a reason or a rule."""

    seat: Seat | None = None
    move: str | None = None
    by: Literal["bot", "clock"] | None = None
    event: SeatEvent | None = None
    missed: Count = 0
    refused: Text | None = None
    says: Text | None = None
    note: str = ""
    expect: Expect | None = None

    def __post_init__(self) -> None:
        if self.event and self.seat is None:
            raise ValueError("An `event` needs a `seat`")
        if not self.event and (self.seat is None) != (self.move is None):
            raise ValueError("`seat` and `move` go together")
        if self.by and self.move is None:
            raise ValueError("`by` needs a `move`")
        if self.event and self.move is not None and (self.event, self.by) != ("away", "clock"):
            raise ValueError("The only `event` with a `move` is `away`, with one `by` the `clock`")
        if self.move is None and (self.missed or self.refused):
            raise ValueError("`missed` and `refused` need a `move`")
        if self.seat is None and self.expect is None and not self.note:
            raise ValueError("A step needs a `move` or an `expect`")
        _check_says(self)

    def seats_named(self) -> Iterator[int | None]:
        yield self.seat
        if expect := self.expect:
            yield from (*expect.legal_moves, *expect.hands, *expect.players)
            yield from (seat for zone in expect.zones for seat in (zone.seat, zone.viewer))


class Scenario(Part, frozen=True, kw_only=True):
    """A scripted game. With `refused` and no steps, it expects the table itself to be refused."""

    schema: str = field(default="", name="$schema")
    title: str = ""
    note: str = ""
    variant: Text
    rules_version: Count | None = None
    seats: Annotated[int, Meta(ge=1, le=1_000_000)]
    options: dict[str, Any] = {}
    house_rules: ByRule = {}
    house_rule_versions: dict[str, Count] = {}
    rig: Rig = Rig()
    proof: Proof | None = None
    refused: Text | None = None
    says: Text | None = None
    steps: Sequence[Step] = ()

    def __post_init__(self) -> None:
        _check_says(self)
        if self.refused and self.steps:
            raise ValueError("A table that is `refused` can have no `steps`")
        if len(self.entropy) > self.seats:
            raise ValueError(f"The proof has entropy for more than {self.seats} seats")
        if stray := sorted(self.house_rule_versions.keys() - self.house_rules.keys()):
            raise ValueError(f"`house_rule_versions` has {stray[0]}, and `house_rules` does not")
        accepted = 0
        for number, step in enumerate(self.steps, 1):
            for seat in step.seats_named():
                if seat is not None and seat >= self.seats:
                    seats = f"the seats are 0 to {self.seats - 1}"
                    raise ValueError(f"Step {number} names seat {seat}, but {seats}")
            if step.missed > accepted:
                raise ValueError(f"Step {number} has missed more than the {accepted} moves made")
            accepted += step.move is not None and not step.refused

    @property
    def entropy(self) -> Sequence[str]:
        return self.proof.entropy if self.proof else ()


def _check_says(part: Step | Scenario) -> None:
    if part.says and not part.refused:
        raise ValueError("`says` needs a `refused`")
