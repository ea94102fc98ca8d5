"""What a request gains unless its caller says otherwise: an id, `seen_seq` and entropy.

A repeat must be the same request, and a caller may repeat one by the id in an UnavailableError.
So `seen_seq` follows from the id, and a move with the caller's own id does not gain it.
"""

import re
import secrets
import threading
from typing import Any

from kozyr.v1 import game_service_pb2 as pb
from kozyr.v1.table_pb2 import State

_OUR_ID = re.compile(r"kozyr-[0-9a-f]{32}(?:-(?P<seen_seq>[0-9]{1,9}))?")
_MOST_PLAYERS = 10_000  # deserted tables are never forgotten otherwise


class SeenStates:
    """The last state that each player was handed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._offered: dict[tuple[str, ...], tuple[int, list[str]]] = {}

    def remember(self, token: str, user_id: str, state: State) -> None:
        player = _player(token, state.table_id, user_id)
        with self._lock:
            self._offered.pop(player, None)
            if state.legal_moves:
                self._offered[player] = state.seq, [move.text for move in state.legal_moves]
            if len(self._offered) > _MOST_PLAYERS:
                del self._offered[next(iter(self._offered))]

    def seq_for(self, token: str, request: pb.MakeMoveRequest) -> int | None:
        """A move that the state did not list was not chosen from it, and gets no `seen_seq`."""
        seq, moves = self._offered.get(_player(token, request.table_id, request.user_id), (0, []))
        return seq if request.move in moves else None


def add_defaults(request: Any, token: str, seen: SeenStates) -> None:
    is_move = isinstance(request, pb.MakeMoveRequest)
    if not (id := getattr(request, "request_id", "")):
        seq = seen.seq_for(token, request) if is_move else None
        id = f"kozyr-{secrets.token_hex(16)}" + ("" if seq is None else f"-{seq}")
    if hasattr(request, "request_id"):
        request.request_id = id
    ours = _OUR_ID.fullmatch(id)
    if is_move and ours and ours["seen_seq"] and not request.HasField("seen_seq"):
        request.seen_seq = int(ours["seen_seq"])
    if isinstance(request, pb.JoinTableRequest | pb.FindTableRequest):
        request.default_entropy = request.default_entropy or secrets.token_hex(16)
    elif isinstance(request, pb.RematchRequest):
        request.entropy = request.entropy or secrets.token_hex(16)


def _player(token: str, table_id: str, user_id: str) -> tuple[str, ...]:
    return (table_id, user_id) if user_id else (token.strip(),)
