"""What poker's prompts and notices mention, beside the table's facts and options."""

from collections.abc import Mapping
from typing import Any

from kozyr.game import Fact, SceneView


def text_values(view: SceneView, options: Mapping[str, Any]) -> dict[str, Fact]:
    bids = [int(player["bid"]) for player in view.players if "bid" in player]
    values: dict[str, Fact] = {"bids": sum(bids) if bids else None, "card_verb": "play"}
    if "misere_points" in options:
        values["misere_cost"] = -int(options["misere_points"])
    if khisht := options.get("khisht"):
        values["khisht"] = int(khisht[min(int(view.facts["set"]), len(khisht)) - 1]) or None
    for zone in view.zones:
        if zone.name == "trick" and zone.index == 0 and zone.cards:
            values["led"] = zone.facts.get("suit") or zone.cards[0].suit
            values["led_call"] = zone.facts.get("call")
    return values
