"""The variants and house rules that are loaded, where each came from, and what failed to load."""

from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from msgspec import Struct

from kozyr.errors import KozyrError, Reason, advice, quoted
from kozyr.game import Variant
from kozyr.game.combining import conflict, misfit
from kozyr.game.house_rules import AnyHouseRule

_Key = tuple[str, int]  # an id and a version

_COMBINATIONS_KEPT = 1024


class Listing(Struct, frozen=True):
    variant: Variant
    origin: str  # a package and its entry point, or a file


class RuleListing(Struct, frozen=True):
    rule: AnyHouseRule
    origin: str


class Failure(Struct, frozen=True):
    origin: str
    problem: str


class Catalogue:
    """Variants and house rules by id and version. `offer` narrows the variants for new tables."""

    def __init__(self, offer: Collection[str] = ()) -> None:
        self._offer = offer
        self.listings: dict[_Key, Listing] = {}
        self.rule_listings: dict[_Key, RuleListing] = {}
        self.failures: list[Failure] = []
        self._combined = lru_cache(_COMBINATIONS_KEPT)(self._combine)

    def add(self, added: Variant | AnyHouseRule, origin: str) -> None:
        """The first to give an id and version keeps it."""
        key = added.id, added.version
        first = (self.listings if isinstance(added, Variant) else self.rule_listings).get(key)
        if first:
            problem = f"{added.id} version {added.version} is already given by {first.origin}"
            self.failures.append(Failure(origin, problem))
        elif isinstance(added, Variant):
            self.listings[key] = Listing(added, origin)
        else:
            self.rule_listings[key] = RuleListing(added, origin)

    def offered(self) -> dict[str, Variant]:
        """The newest version of each variant on offer, by id."""
        return {
            id: self.listings[id, version].variant
            for id, version in sorted(self.listings)
            if not self._offer or id in self._offer
        }

    def house_rules(self, variant: Variant | None = None) -> dict[str, AnyHouseRule]:
        """The newest version of each rule, or of each that fits `variant`, in their order."""
        newest = {key[0]: self.rule_listings[key].rule for key in sorted(self.rule_listings)}
        return {
            rule.id: rule
            for rule in sorted(newest.values(), key=lambda rule: rule.order)
            if not (variant and misfit(variant.base or variant, rule))
        }

    def conflicts(self, variant: Variant, rule: AnyHouseRule) -> list[str]:
        """The ids of the other rules that fit `variant`, but not together with this one."""
        return [
            id
            for id, other in self.house_rules(variant).items()
            if id != rule.id and conflict(variant.base or variant, rule, other)
        ]

    def newest(self, id: str, house_rules: Iterable[str] = ()) -> Variant:
        """What a new table plays: the newest variant, with the newest of these rules added."""
        offered = self.offered()
        if id not in offered:
            message = f"There is no variant {quoted(id)}. {advice(id, offered)}"
            raise KozyrError(Reason.UNKNOWN_VARIANT, message, variant=id[:40])
        variant = offered[id]
        if not (wanted := sorted(set(house_rules))):
            return variant
        rules = self.house_rules()
        if unknown := [rule for rule in wanted if rule not in rules]:
            fitting = self.house_rules(variant)
            hint = advice(unknown[0], fitting) if fitting else f"{id} has none."
            message = f"There is no house rule {quoted(unknown[0])}. {hint}"
            raise KozyrError(Reason.UNKNOWN_HOUSE_RULE, message, rule=unknown[0][:40])
        keys = [(rule, rules[rule].version) for rule in wanted]
        return self._combined((id, variant.version), *keys)

    def find(
        self, id: str, version: int, house_rules: Mapping[str, int] | None = None
    ) -> Variant | None:
        """The exact rules that a stored table needs, whether or not they are still on offer."""
        if self.lacks(id, version, house_rules):
            return None
        return self._combined((id, version), *sorted((house_rules or {}).items()))

    def lacks(self, id: str, version: int, house_rules: Mapping[str, int] | None = None) -> str:
        """Why `find` gives None, as a sentence. Empty if it does not."""
        if (id, version) not in self.listings:
            return f"Version {version} of the variant {id} is not installed."
        keys = sorted((house_rules or {}).items())
        for rule, needed in keys:
            if (rule, needed) not in self.rule_listings:
                return f"Version {needed} of the house rule {rule} is not installed."
        try:
            self._combined((id, version), *keys)
        except KozyrError as error:
            return error.message
        return ""

    def _combine(self, variant: _Key, *rules: _Key) -> Variant:
        added = [self.rule_listings[key].rule for key in rules]
        return self.listings[variant].variant.with_house_rules(added)
