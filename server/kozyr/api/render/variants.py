"""The variants on offer and their house rules, as ListVariants gives them in each language."""

from functools import lru_cache

from kozyr.api.render.messages import struct
from kozyr.bots import bot_names
from kozyr.game import AnyHouseRule, Variant
from kozyr.game.positions import position_schema
from kozyr.plugins import Catalogue
from kozyr.plugins.gateway import PluginCall, PluginFailedError
from kozyr.text import Description, Languages, Wording, describe, plain_labels
from kozyr.v1 import table_pb2 as pb
from kozyr.v1.game_service_pb2 import ListVariantsResponse


class VariantList:
    def __init__(self, catalogue: Catalogue, languages: Languages) -> None:
        self._catalogue = catalogue
        self._languages = languages
        self._offered = list(catalogue.offered().values())
        self._seat_counts = {variant.id: _seat_counts(variant) for variant in self._offered}
        self._serialised: dict[tuple[str, str], bytes] = {}
        self.response = lru_cache(maxsize=16)(self._response)

    def _response(self, asked: str) -> bytes:
        """`asked` is the caller's `accept-language`."""
        return b"".join([self._one(variant, asked) for variant in self._offered])

    def _one(self, variant: Variant, asked: str) -> bytes:
        rules = tuple(self._catalogue.house_rules(variant).values())
        wording = self._languages.wording(asked, variant, rules)
        key = variant.id, wording.language if wording else ""
        if key not in self._serialised:
            message = self._variant(variant, wording)
            message.house_rules.extend(self._house_rule(variant, rule, wording) for rule in rules)
            self._serialised[key] = ListVariantsResponse(variants=[message]).SerializeToString()
        return self._serialised[key]

    def _variant(self, variant: Variant, wording: Wording | None) -> pb.Variant:
        described, labels = _described(variant, wording)
        bots, position = bot_names(variant), position_schema(variant)
        rules = self._catalogue.house_rules(variant).values()
        rules_seat_facts = [name for rule in rules for name in rule.seat_facts]
        return pb.Variant(
            id=variant.id,
            title=described.title,
            min_seats=variant.min_seats,
            max_seats=variant.max_seats,
            options_schema=struct(described.options_schema),
            rules_text=described.rules_text,
            rules_version=variant.version,
            labels=labels,
            bots=bots,
            position_schema=struct(position) if position else None,
            seat_counts=self._seat_counts[variant.id],
            seat_facts=dict.fromkeys([*variant.seat_facts, *rules_seat_facts]),
            bot_titles={bot: wording.label(f"bot.{bot}") for bot in bots} if wording else None,
        )

    def _house_rule(
        self, variant: Variant, rule: AnyHouseRule, wording: Wording | None
    ) -> pb.HouseRule:
        described, labels = _described(rule, wording)
        return pb.HouseRule(
            id=rule.id,
            title=described.title,
            rules_text=described.rules_text,
            options_schema=struct(described.options_schema),
            labels=labels,
            conflicts=self._catalogue.conflicts(variant, rule),
            rules_version=rule.version,
        )


def _described(
    source: Variant | AnyHouseRule, wording: Wording | None
) -> tuple[Description, dict[str, pb.Labels]]:
    labels = plain_labels(source.labels)
    if wording:
        described = describe(wording, source)
        labels[wording.language] = dict(described.labels)
    else:
        described = Description(source.title, source.rules_text, source.options_schema(), {})
    return described, {language: pb.Labels(texts=texts) for language, texts in labels.items()}


def _seat_counts(variant: Variant) -> list[int]:
    try:
        with PluginCall(variant.id):
            return variant.seat_counts()
    except PluginFailedError:  # one variant must not take the list with it
        return []
