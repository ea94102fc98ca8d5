"""The plugin for `durak`: throw-in (podkidnoy) Durak."""

from kozyr.game import Variant, hookimpl
from kozyr_variants.durak import passages
from kozyr_variants.durak.bot import basic
from kozyr_variants.durak.labels import ENGLISH, RULES_TEXT, RUSSIAN
from kozyr_variants.durak.options import DurakOptions
from kozyr_variants.durak.playout import playout
from kozyr_variants.durak.rules import DurakRules
from kozyr_variants.durak.text_values import text_values

DURAK = Variant(
    id="durak",
    title=ENGLISH["title"],
    rules=DurakRules,
    options=DurakOptions,
    min_seats=2,
    max_seats=8,
    rules_text=RULES_TEXT,
    labels={"en": ENGLISH | passages.ENGLISH, "ru": RUSSIAN | passages.RUSSIAN},
    bots={"basic": basic},
    playout=playout,
    text_values=text_values,
    seat_facts=("dealer", "attacker", "defender"),
)


@hookimpl
def register_variants() -> list[Variant]:
    return [DURAK]
