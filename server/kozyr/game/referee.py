"""A game in progress: accepts the moves that the rules list, and refuses all others."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from msgspec import Struct

from kozyr.errors import KozyrError, Reason
from kozyr.game.bots import Sight
from kozyr.game.chance import Chance, Deal
from kozyr.game.errors import OutOfTurnError, RigError
from kozyr.game.history import History
from kozyr.game.mentions import cards_named
from kozyr.game.moves import Move, is_common_word, unreadable
from kozyr.game.refusals import NOT_LISTED
from kozyr.game.results import Result
from kozyr.game.rules import Rules
from kozyr.game.scene import Event, Scene
from kozyr.game.seed import Seed
from kozyr.game.step import Step
from kozyr.game.variant import Variant
from kozyr.game.views import SceneView, view_scene


class Setup(Struct, frozen=True):
    """What stays the same throughout a game."""

    variant: Variant
    rules: Rules[Any, Any]
    seed: Seed
    rig: Sequence[Deal] = ()


class Game:
    """One position. `play` returns the next and leaves this one as it is."""

    rules: Rules[Any, Any]
    state: Any
    result: Result | None
    waiting_for: tuple[int, ...]
    may_act: tuple[int, ...]

    def __init__(self, setup: Setup, state: Any, step: Step) -> None:
        self.setup = setup
        self.rules = rules = setup.rules
        self.state = state
        self.step = step  # the one that led here, with its events
        self.result = rules.result(state)
        self.waiting_for = () if self.result else rules.waiting_for(state)
        self.may_act = () if self.result else rules.may_act(state)
        self._legal: dict[int, Sequence[Move]] = {}
        self._scene: Scene | None = None

    @classmethod
    def start(
        cls,
        variant: Variant,
        seats: int,
        options: Mapping[str, object],
        seed: Seed,
        rig: Sequence[Deal] = (),
    ) -> "Game":
        setup = Setup(variant, variant.set_up(seats, options), seed, rig)
        step = Step(Chance(seed, rig, {}))
        try:
            return cls(setup, setup.rules.start(step), step)
        except KozyrError as error:
            raise _as_fault(error, setup) from error.__cause__

    @property
    def events(self) -> Sequence[Event]:
        """What happened in the last step, unfiltered."""
        return self.step.events

    @property
    def scene(self) -> Scene:
        """The whole table, unfiltered."""
        if self._scene is None:  # not cached_property, which takes a lock on Python 3.11
            self._scene = self.rules.scene(self.state)
        return self._scene

    def view(self, viewer: int | None) -> SceneView:
        """The table as a seat sees it. A spectator is None."""
        return view_scene(self.scene, viewer)

    def legal_moves(self, seat: int) -> Sequence[Move]:
        moves = self._legal.get(seat)
        if moves is None:
            acts = seat in self.waiting_for or seat in self.may_act
            moves = self._legal[seat] = self.rules.legal_moves(self.state, seat) if acts else ()
        return moves

    def refusal(self, seat: int, move: Move) -> KozyrError | None:
        """Why this move cannot be made, or None if it can. Whatever is raised is a plugin's."""
        if move in self.legal_moves(seat):
            return None
        if error := _unknown_word(self.setup.variant, move):
            return error
        if self.result:
            return KozyrError(Reason.GAME_OVER, "The game is over.")
        if seat not in self.waiting_for and seat not in self.may_act:
            waiting_for = ",".join(map(str, self.waiting_for))
            return OutOfTurnError("It is not your turn.", waiting_for=waiting_for)
        return self._explain(seat, move)

    def play(self, seat: int, move: Move) -> "Game":
        """The game after this move, or a `KozyrError` that says why it cannot be made."""
        setup = self.setup
        try:
            legal = self.legal_moves(seat)
            try:
                # The rules get back their own move, so a word that they listed as a Suit is one.
                listed = legal[legal.index(move)]
            except ValueError:
                refusal = self.refusal(seat, move)
            else:
                step = Step(Chance(setup.seed, setup.rig, self.step.chance.draws))
                return Game(setup, self.rules.apply(self.state, seat, listed, step), step)
        except KozyrError as error:
            raise _as_fault(error, setup) from error.__cause__
        assert refusal
        raise refusal

    def sight(self, seat: int, history: Iterable[Event], random: Random) -> Sight:
        """What a bot in this seat is told, given every event so far."""
        return Sight(
            rules=self.rules,
            seat=seat,
            view=self.view(seat),
            legal_moves=tuple(self.legal_moves(seat)),
            history=History(history if isinstance(history, Sequence) else [*history], seat),
            random=random,
        )

    def _explain(self, seat: int, move: Move) -> KozyrError:
        """The rules' own explanation, unless it names a card that the seat cannot see."""
        refusal = self.rules.explain(self.state, seat, move) or NOT_LISTED
        error = refusal.as_error()
        text = "\n".join([error.message, *error.values, *error.values.values()])
        named = refusal.cards | cards_named(text, self.rules.deck())
        seen = {card for zone in self.view(seat).zones for card in zone.cards}
        return error if named <= {*seen, *move.cards, move.target} else NOT_LISTED.as_error()


def _as_fault(error: KozyrError, setup: Setup) -> Exception:
    """What a plugin raises may name hidden cards, so it must not pass for a refusal."""
    if isinstance(error, RigError) and setup.rig:
        return error
    fault = RuntimeError(
        f"the rules raised {type(error).__name__}: {error} To refuse a move, leave it out of "
        "legal_moves() and say why in explain()."
    )
    return fault.with_traceback(error.__traceback__)


def _unknown_word(variant: Variant, move: Move) -> KozyrError | None:
    """A verb or word with no English label is unreadable, if any verb has one."""
    known = variant.labels.get("en", {})
    if not any(key.startswith("verb.") for key in known):
        return None
    if f"verb.{move.verb}" not in known:
        return unreadable(move.verb, f"is not a move in {variant.title}")
    for word in move.words:
        if not is_common_word(word) and f"word.{word}" not in known:
            return unreadable(word, f"is not a card or a word of {variant.title}")
    return None
