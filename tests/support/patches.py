"""The manual's merge rule, which also refuses a patch that says more than what has changed."""

from kozyr.v1.table_pb2 import State

ALWAYS_REPLACED = "seq", "waiting_for", "may_act", "legal_moves", "barred_moves", "clock"


def merged(before, message):
    """The state after a watch's message."""
    if not message.HasField("patch"):
        return message.state
    assert not message.HasField("state")
    patch, fields = message.patch, {field.name: value for field, value in before.ListFields()}
    given = {field.name: value for field, value in patch.ListFields()}
    for name in ALWAYS_REPLACED:
        fields[name] = given.get(name)
    fields |= {name: given[name] for name in ("scores", "prompt", "notice") if name in given}

    changed = {player.seat: player for player in patch.players}
    fields["players"] = [changed.get(player.seat, player) for player in before.players]
    kept = {name: fact for name, fact in before.facts.items() if name not in patch.dropped_facts}
    fields["facts"] = {**kept, **patch.facts}
    zones = fields["zones"] = list(before.zones)
    for position in patch.dropped_zones:
        del zones[position]
    for position, zone in zip(patch.zone_positions, patch.zones, strict=True):
        zones.insert(position, zone)

    # Something sent again unchanged would tell the viewer of a change that he cannot see.
    assert not [zone for zone in patch.zones if zone in before.zones]
    assert not [at for at in patch.dropped_zones if before.zones[at] in zones]
    assert not [player for player in patch.players if player in before.players]
    assert not [name for name, fact in patch.facts.items() if before.facts.get(name) == fact]
    assert set(patch.dropped_facts) <= set(before.facts) - set(patch.facts)
    assert not patch.scores or patch.scores != before.scores
    return State(**fields)
