"""One watch of a table, on WatchTable or Play: its whole state, and where it resumes. No I/O."""

from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import Patch, State
from kozyr_client._defaults import SeenStates

_REPLACED_LISTS = ("waiting_for", "may_act", "legal_moves", "barred_moves")


class Watching:
    """Keeps `request` and `token` fit for opening the watch again."""

    def __init__(self, request: pb.WatchTableRequest, token: str, seen: SeenStates) -> None:
        request.patches = True
        self._request, self._seen = request, seen
        self.token = self._first_token = token
        self._state = State()  # never handed out, since a caller may change what he is given

    def advance(self, message: pb.WatchTableResponse | pb.Update) -> None:
        """Move past a message, and put a whole state in place of its patch."""
        request, state = self._request, State()  # a new one, since protobuf frees only whole ones
        if message.HasField("patch"):
            _merge(self._state, message.patch)
            message.ClearField("patch")
            message.state.CopyFrom(self._state)
        state.CopyFrom(message.state)
        self._state = state
        request.table_id, request.after_seq = state.table_id, state.seq
        if message.token and not request.user_id:  # a key goes on acting for its user
            self.token = message.token
        for token in {self._first_token, self.token}:  # a regrouped player may move with either
            self._seen.remember(token, request.user_id, state)


def _merge(state: State, patch: Patch) -> None:
    state.seq = patch.seq
    for name in (*_REPLACED_LISTS, "scores") if patch.scores else _REPLACED_LISTS:
        state.ClearField(name)
        getattr(state, name).extend(getattr(patch, name))
    state.ClearField("clock")
    if patch.HasField("clock"):
        state.clock.CopyFrom(patch.clock)
    if patch.HasField("prompt"):
        state.prompt = patch.prompt
    if patch.HasField("notice"):
        state.notice = patch.notice
    for changed in patch.players:
        next(each for each in state.players if each.seat == changed.seat).CopyFrom(changed)
    for name in patch.dropped_facts:
        state.facts.pop(name, None)
    state.facts.update(patch.facts)
    for position in patch.dropped_zones:
        del state.zones[position]
    for position, zone in zip(patch.zone_positions, patch.zones, strict=True):
        state.zones.insert(position, zone)
