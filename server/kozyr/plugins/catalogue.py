"""The variants that are loaded, where each came from, and the plugins that failed."""

from collections.abc import Collection
from difflib import get_close_matches

from msgspec import Struct

from kozyr.errors import KozyrError, Reason, quoted
from kozyr.game import Variant


class Listing(Struct, frozen=True):
    variant: Variant
    origin: str  # a package and its entry point, or a file


class Failure(Struct, frozen=True):
    origin: str
    problem: str


class Catalogue:
    """Variants by id and rules version. `offer` narrows those that new tables may use."""

    def __init__(self, offer: Collection[str] = ()) -> None:
        self._offer = offer
        self.listings: dict[tuple[str, int], Listing] = {}
        self.failures: list[Failure] = []

    def add(self, variant: Variant, origin: str) -> None:
        listing = Listing(variant, origin)
        first = self.listings.setdefault((variant.id, variant.version), listing)
        if first is not listing:
            problem = f"{variant.id} version {variant.version} is already given by {first.origin}"
            self.failures.append(Failure(origin, problem))

    def offered(self) -> dict[str, Variant]:
        """The newest version of each variant on offer, by id."""
        return {
            id: self.listings[id, version].variant
            for id, version in sorted(self.listings)
            if not self._offer or id in self._offer
        }

    def newest(self, id: str) -> Variant:
        offered = self.offered()
        if id in offered:
            return offered[id]
        close = get_close_matches(id[:40].lower(), offered, n=1)
        advice = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(offered)}."
        message = f"There is no variant {quoted(id)}. {advice}"
        raise KozyrError(Reason.UNKNOWN_VARIANT, message, variant=id[:40])

    def find(self, id: str, version: int) -> Variant | None:
        """The exact rules that a stored table needs, whether or not they are still on offer."""
        listing = self.listings.get((id, version))
        return listing.variant if listing else None
