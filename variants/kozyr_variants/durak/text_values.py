"""What Durak's prompts mention, beside the table's facts."""

from collections.abc import Mapping
from typing import Any

from kozyr.game import Cards, SceneView


def text_values(view: SceneView, options: Mapping[str, Any]) -> dict[str, str | Cards]:
    pairs = [zone.cards for zone in view.zones if zone.name == "bout"]
    unbeaten = tuple([pair[0] for pair in pairs if len(pair) == 1])
    if view.facts.get("phase") != "defending":
        return {"card_verb": "attack"}
    return {"unbeaten": unbeaten, "card_verb": "defend", "card_targets": unbeaten}
