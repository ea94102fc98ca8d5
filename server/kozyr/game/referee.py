"""A game in progress: holds the rules to their word, and the seats to the rules."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, NoReturn

from msgspec import Struct

from kozyr.errors import KozyrError, Reason
from kozyr.game.bots import Sight
from kozyr.game.chance import Chance, Deal
from kozyr.game.errors import OutOfTurnError
from kozyr.game.moves import Move, is_common_word, unreadable
from kozyr.game.refusals import NOT_LISTED
from kozyr.game.results import Result
from kozyr.game.rules import Rules
from kozyr.game.scene import Event, Scene
from kozyr.game.seed import Seed
from kozyr.game.step import Step
from kozyr.game.variant import Variant
from kozyr.game.views import SceneView, view_event, view_scene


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
        return cls(setup, setup.rules.start(step), step)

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

    def play(self, seat: int, move: Move) -> "Game":
        """The game after this move, or a `KozyrError` that says why it cannot be made."""
        legal = self.legal_moves(seat)
        try:
            # The rules get back their own move, so a word that they listed as a Suit is one.
            listed = legal[legal.index(move)]
        except ValueError:
            listed = None
        if listed is None:
            self._refuse(seat, move)
        setup = self.setup
        step = Step(Chance(setup.seed, setup.rig, self.step.chance.draws))
        return Game(setup, self.rules.apply(self.state, seat, listed, step), step)

    def sight(self, seat: int, history: Iterable[Event], random: Random) -> Sight:
        """What a bot in this seat is told, given every event so far."""
        return Sight(
            rules=self.rules,
            seat=seat,
            view=self.view(seat),
            legal_moves=self.legal_moves(seat),
            history=[view_event(event, seat) for event in history],
            random=random,
        )

    def _refuse(self, seat: int, move: Move) -> NoReturn:
        _check_words(self.setup.variant, move)
        if self.result:
            raise KozyrError(Reason.GAME_OVER, "The game is over.")
        if seat not in self.waiting_for and seat not in self.may_act:
            waiting_for = ",".join(map(str, self.waiting_for))
            raise OutOfTurnError("It is not your turn.", waiting_for=waiting_for)
        refusal = self.rules.explain(self.state, seat, move) or NOT_LISTED
        seen = {card for zone in self.view(seat).zones for card in zone.cards}
        if not refusal.cards <= {*seen, *move.cards, move.target}:
            refusal = NOT_LISTED
        raise refusal.as_error()


def _check_words(variant: Variant, move: Move) -> None:
    """Refuse as unreadable a verb or word that has no English label, if any verb has one."""
    known = variant.labels.get("en", {})
    if not any(key.startswith("verb.") for key in known):
        return
    if f"verb.{move.verb}" not in known:
        raise unreadable(move.verb, f"is not a move in {variant.title}")
    for word in move.words:
        if not is_common_word(word) and f"word.{word}" not in known:
            raise unreadable(word, f"is not a card or a word of {variant.title}")
