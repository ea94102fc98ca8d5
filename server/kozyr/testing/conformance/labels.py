"""A variant's words: English for all that a frontend will meet, and what each language lacks."""

from collections.abc import Iterable, Iterator, Mapping

from kozyr.game import Event, Game, Variant
from kozyr.game.labels import CONDITION
from kozyr.game.moves import is_common_word
from kozyr.game.options import write_options, write_rule_options
from kozyr.game.views import revealed, view_event
from kozyr.testing.conformance.faults import FaultError
from kozyr.testing.conformance.playouts import able_seats
from kozyr.text import Languages, TableText
from kozyr.text.languages import COMMON, Worded, english_labels
from kozyr.text.templates import Template

_KINDS = ("verb.", "word.", "zone.", "event.")
_EVENT_VALUES = ("seat", "cards", "count", "seen", "to_index")
_OPTIONAL = ("typed.", "prompt", "waiting")
_LANGUAGES = Languages()


class LabelCheck:
    """A variant that labels anything in English must label every verb, word, zone and event."""

    def __init__(self, variant: Variant) -> None:
        self._labels = variant.labels
        self._english = _keys_of(self._labels.get("en", {}))
        self._wanted = any(key.startswith(_KINDS) for key in self._english)
        self._fitted: set[tuple[str, ...]] = set()
        self.met: set[str] = set()  # the keys of all that the game has shown

    def check(self, game: Game) -> None:
        required = set(_required_keys(game))
        if self._wanted and (missing := required - self._english):
            raise FaultError(f"There is no English label for {', '.join(sorted(missing))}.")
        self.met.update(required, _other_keys(game))
        for event in map(revealed, game.events):
            if (shape := (event.kind, *event.values)) not in self._fitted:
                self._check_templates(event)
                self._fitted.add(shape)

    def _check_templates(self, event: Event) -> None:
        key = f"event.{event.kind}"
        for language, texts in self._labels.items():
            names = Template(key, texts.get(key, "")).names
            if unknown := sorted(names.difference(_EVENT_VALUES, event.values)):
                raise FaultError(
                    f"The {language} label {key} uses {{{unknown[0]}}}, which the event lacks."
                )


def texts_for(game: Game, viewer: int | None) -> list[str]:
    """Every sentence that a viewer would be sent in this position, in each language."""
    variant, texts = game.setup.variant, []
    view, options = game.view(None), write_options(game.rules.options)
    legal = () if viewer is None else game.legal_moves(viewer)
    for language in _languages_of(variant):
        wording = _LANGUAGES.wording(language, variant)
        assert wording
        table = TableText(
            wording, {}, view, options, game.waiting_for, write_rule_options(game.rules)
        )
        texts += [table.event(view_event(event, viewer)) for event in game.events]
        if game.result:
            texts.append(table.result(game.result))
        else:
            texts += [table.prompt(viewer, legal, game.view(viewer)), table.notice]
            texts += [*map(table.move, legal)]
    return texts


def lacking_labels(variant: Variant, met: Iterable[str] = ()) -> dict[str, list[str]]:
    """By language, the keys that have no text of their own. A house rule's are `RULE:KEY`.

    `met` is the keys of what games have shown, such as `fact.trump` and `rule.must_follow`.
    """
    lacking = {}
    for language in _languages_of(variant):
        keys = _lacking(variant.base or variant, language)
        for rule in variant.house_rules:
            keys |= {f"{rule.id}:{key}" for key in _lacking(rule, language)}
        labelled = _keys_of({**COMMON.get(language, {}), **variant.labels.get(language, {})})
        named = {key.rpartition(":")[2] for key in keys}
        if keys := keys | (set(met) - labelled - named):
            lacking[language] = sorted(keys)
    return lacking


def _lacking(source: Worded, language: str) -> set[str]:
    english = english_labels(source)
    own = _LANGUAGES.own_labels(language, source)
    wanted = {key for key in _keys_of(english) if not key.startswith(_OPTIONAL)}
    wanted |= {f"option.{name}" for name in source.options_schema()["properties"]}
    if language != "en" and own.get("title") == source.title:  # as `derive` leaves it
        del own["title"]
    return wanted - _keys_of({**COMMON.get(language, {}), **own})


def _languages_of(variant: Variant) -> list[str]:
    return list(dict.fromkeys([*COMMON, *variant.labels]))


def _keys_of(labels: Mapping[str, str]) -> set[str]:
    return {key.partition(CONDITION)[0] for key in labels}


def _required_keys(game: Game) -> Iterator[str]:
    yield from (f"zone.{zone.name}" for zone in game.scene.zones)
    yield from (f"event.{event.kind}" for event in game.events)
    moves = [move for seat in able_seats(game) for move in game.legal_moves(seat)]
    yield from {f"verb.{move.verb}" for move in moves}
    words = {word for move in moves for word in move.words}
    yield from (f"word.{word}" for word in words if not is_common_word(word))


def _other_keys(game: Game) -> Iterator[str]:
    for facts in (game.scene.facts, *game.scene.players, game.result.facts if game.result else {}):
        yield from (f"fact.{name}" for name, fact in facts.items() if fact is not None)
    if game.result:
        yield f"result.{game.result.reason}"
