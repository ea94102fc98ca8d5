"""Which house rules go together, and the rules and labels that they make together."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from types import new_class
from typing import Any, Protocol

from kozyr.errors import KozyrError, Reason
from kozyr.game.house_rules import AnyHouseRule
from kozyr.game.labels import CONDITION, Labels
from kozyr.game.rules import Rules, SideMove

_RulesClass = type[Rules[Any, Any]]


class _Variant(Protocol):
    """The fields of `Variant` that are read here. Importing it would make an import cycle."""

    @property
    def id(self) -> str: ...
    @property
    def rules(self) -> _RulesClass: ...
    @property
    def labels(self) -> Labels: ...
    @property
    def side_moves(self) -> Sequence[type[SideMove[Any, Any]]]: ...


def misfit(variant: _Variant, rule: AnyHouseRule) -> str | None:
    """Why a rule cannot be added to a variant, or None if it can."""
    if not issubclass(variant.rules, rule.family) or variant.id in rule.conflicts:
        return "it is for other games"
    if rule.rules and issubclass(variant.rules, rule.rules):
        return "the variant has it already"
    if shared := {side.verb for side in rule.side_moves} & _verbs(variant):
        return f"both have the verb {min(shared)}"
    return None


def conflict(variant: _Variant, one: AnyHouseRule, other: AnyHouseRule) -> str | None:
    """Why two rules that each fit a variant cannot both be added to it, or None if they can."""
    if one.id in other.conflicts or other.id in one.conflicts:
        return "they contradict each other"
    if shared := (_verbs(one) & _verbs(other)) - _verbs(variant):
        return f"both add the verb {min(shared)}"
    if shared := {phase.verb for phase in one.phases} & {phase.verb for phase in other.phases}:
        return f"both add a phase for the verb {min(shared)}"
    if choices := _choices(one) & _choices(other):
        return f"both add the choice {min(choices)[1]}"
    # Both rules become one class, in which two helpers of one name would override each other.
    if shared := _new_names(variant, one, other) & _new_names(variant, other, one):
        return f"the code of both defines {min(shared)}"
    return None


def check_combination(variant: _Variant, rules: Sequence[AnyHouseRule]) -> None:
    for rule in rules:
        if cause := misfit(variant, rule):
            message = f"The house rule {rule.id} does not fit {variant.id}: {cause}."
            raise KozyrError(Reason.HOUSE_RULE_CONFLICT, message, rules=rule.id, variant=variant.id)
    for one, other in combinations(rules, 2):
        if cause := conflict(variant, one, other):
            message = f"The house rules {one.id} and {other.id} cannot be combined: {cause}."
            raise KozyrError(Reason.HOUSE_RULE_CONFLICT, message, rules=f"{one.id},{other.id}")


def combined_rules(base: _RulesClass, rules: Sequence[AnyHouseRule]) -> _RulesClass:
    """One class, in which each rule's `super()` is the rule before it, and the first's `base`."""
    mixins = dict.fromkeys([rule.rules for rule in reversed(rules) if rule.rules])
    return _subclass(*mixins, base) if mixins else base


def table_labels(rule: AnyHouseRule) -> Labels:
    """A rule's labels, less those that name the rule itself or its own options."""
    options = rule.options.__struct_fields__

    def is_its_own(key: str) -> bool:
        kind, *names = key.partition(CONDITION)[0].split(".")
        return names[0] in options if kind in ("option", "description") else kind in _ITS_OWN

    return {
        language: {key: text for key, text in labels.items() if not is_its_own(key)}
        for language, labels in rule.labels.items()
    }


_ITS_OWN = ("title", "rules_text")


@cache
def _subclass(*bases: Any) -> _RulesClass:
    # A rule that extends another's class must come before it, whatever their order.
    ordered: list[type] = []
    for base in bases:
        parents = [at for at, placed in enumerate(ordered) if issubclass(base, placed)]
        ordered.insert(min(parents, default=len(ordered)), base)
    return new_class("+".join([base.__name__ for base in reversed(ordered)]), tuple(ordered))


def _verbs(owner: _Variant | AnyHouseRule) -> set[str]:
    keys = [key.partition(CONDITION)[0] for key in owner.labels.get("en", {})]
    labelled = {key.removeprefix("verb.") for key in keys if key.startswith("verb.")}
    return labelled | {side.verb for side in owner.side_moves}


def _choices(rule: AnyHouseRule) -> set[tuple[str, str]]:
    return {(name, value) for name, values in rule.choices.items() for value in values}


def _new_names(variant: _Variant, rule: AnyHouseRule, other: AnyHouseRule) -> set[str]:
    """What a rule's classes define that overrides nothing of the variant's."""
    shared = (other.rules or other.family).__mro__
    own = [kind for kind in (rule.rules or rule.family).__mro__ if kind not in shared]
    names = {name for kind in own for name in vars(kind) if not name.startswith("__")}
    return {name for name in names if not hasattr(variant.rules, name)}
