"""The languages that a server speaks, and the choice of one for a caller."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from babel.core import get_global, parse_locale

from kozyr.game import Labels, Variant
from kozyr.game.house_rules import AnyHouseRule
from kozyr.text.english import ENGLISH
from kozyr.text.russian import RUSSIAN
from kozyr.text.translations import Translation, read_translation, translated
from kozyr.text.wording import Wording

COMMON: Labels = {"en": ENGLISH, "ru": RUSSIAN}
"""What every game shares. A variant's own labels may replace any of it."""

_LONGEST_HEADER = 256
_MOST_WORDINGS = 1024
_RANGE = re.compile(r"([a-z]{2,8}(?:-[a-z0-9]{1,8})*)(?:;q=([01](?:\.[0-9]*)?))?")

Worded = Variant | AnyHouseRule


class Languages:
    """English, Russian, those of each variant's labels, and those of the operator's `files`."""

    def __init__(self, files: Iterable[Path] = ()) -> None:
        self._translations: dict[str, Translation] = {}
        for language, translation in map(read_translation, files):
            self._translations.setdefault(language, {}).update(translation)
        # A variant has no hash. Its wording refers to it, so its id is not reused meanwhile.
        self._wordings: dict[tuple[object, ...], Wording] = {}

    def negotiate(self, asked: str, variant: Worded | None = None) -> str | None:
        """The language for an `accept-language` value or a bare code. None if it names none."""
        if not asked:
            return None
        return _negotiate(asked[:_LONGEST_HEADER], self._spoken(variant))

    def wording(
        self, asked: str, variant: Variant | None = None, house_rules: Iterable[AnyHouseRule] = ()
    ) -> Wording | None:
        """The words for a caller. `house_rules` are all that it may describe or name."""
        language = self.negotiate(asked, variant)
        if language is None:
            return None
        house_rules = (*house_rules, *(variant.house_rules if variant else ()))
        key = language, id(variant), *[rule.id for rule in house_rules]
        if key not in self._wordings:
            if len(self._wordings) >= _MOST_WORDINGS:
                self._wordings.clear()
            rules = {r.id: Wording(language, self._layers(language, r), r) for r in house_rules}
            self._wordings[key] = Wording(language, self._layers(language, variant), variant, rules)
        return self._wordings[key]

    def own_labels(self, language: str, source: Worded | None) -> dict[str, str]:
        """What a variant or house rule has in this language, or with None what all games share."""
        english = english_labels(source) if source else ENGLISH
        own = (
            english if language == "en" else (source.labels if source else COMMON).get(language, {})
        )
        return {**own, **translated(english, self._translations.get(language, {}))}

    def _spoken(self, source: Worded | None) -> tuple[str, ...]:
        return (*COMMON, *self._translations, *(source.labels if source else ()))

    def _layers(self, language: str, source: Worded | None) -> list[Mapping[str, str]]:
        fallbacks = dict.fromkeys([language, *_nearest(language, self._spoken(source)), "en"])
        sources = (source, None) if source else (None,)
        return [self.own_labels(fallback, each) for fallback in fallbacks for each in sources]


def english_labels(source: Worded) -> dict[str, str]:
    """Its English labels, with the English that it declares in other ways."""
    options = source.options_schema()["properties"]
    declared = {
        "title": source.title,
        **{f"description.{name}": option.get("description") for name, option in options.items()},
        **source.labels.get("en", {}),
        "rules_text": source.rules_text,
    }
    declared.pop("description.first_dealer", None)  # every game has it, so it is a common label
    return {key: text for key, text in declared.items() if text}


@lru_cache(maxsize=1024)
def _negotiate(asked: str, spoken: tuple[str, ...]) -> str | None:
    parts = "".join(asked.lower().replace("_", "-").split()).split(",")
    if set(parts) <= {"", "*"}:  # Node's fetch sends `*` unasked
        return None
    ranges = [(found[1], float(found[2] or 1)) for found in map(_RANGE.fullmatch, parts) if found]
    preferred = [tag for tag, weight in sorted(ranges, key=lambda each: -each[1]) if weight]
    return next((language for tag in preferred for language in _nearest(tag, spoken)), "en")


def _nearest(tag: str, spoken: Iterable[str]) -> list[str]:
    """The spoken languages that a reader of `tag` can read, the closest first."""
    language, script, region = _subtags(tag)
    ranked = []
    for each in spoken:
        its_language, its_script, its_region = _subtags(each)
        if its_language == language and (its_script == script or each.lower() == language):
            is_exact = each.lower().replace("_", "-") == tag.lower()
            closeness = is_exact, its_script == script, its_region == region, not its_region
            ranked.append((closeness, each))
    return [each for _, each in sorted(ranked, key=lambda pair: pair[0], reverse=True)]


def _subtags(tag: str) -> tuple[str, str | None, str | None]:
    """A tag's language, script and region. A script that is left out is the usual one there."""
    parts = re.split("[-_]", tag.lower())
    language, script, region = parts[0], None, None
    for size in 2, 3:
        with suppress(ValueError):
            _, region, script, *_ = parse_locale("_".join(parts[:size]))
    likely = get_global("likely_subtags")
    usual = likely.get(f"{language}_{region}") or likely.get(language)
    return language, script or (usual and parse_locale(usual)[2]), region
