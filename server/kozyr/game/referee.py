"""A game in progress: accepts the moves that the rules list, and refuses all others."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from msgspec import Struct

from kozyr.errors import KozyrError, Reason
from kozyr.game.bots import Sight
from kozyr.game.cards import Card
from kozyr.game.chance import Chance, Deal
from kozyr.game.errors import OutOfTurnError, RigError
from kozyr.game.history import History
from kozyr.game.mentions import cards_named
from kozyr.game.moves import Move, is_common_word, unreadable
from kozyr.game.options import write_options
from kozyr.game.positions import read_position
from kozyr.game.refusals import NOT_LISTED
from kozyr.game.results import Result
from kozyr.game.rules import Rules
from kozyr.game.scene import Event, Scene
from kozyr.game.seed import Seed
from kozyr.game.side_moves import all_moves, apply_move, has_turn, may_act, sensible_side_moves
from kozyr.game.step import Step
from kozyr.game.variant import ByRule, Variant
from kozyr.game.views import SceneView, view_scene, visible_cards


class Setup(Struct, frozen=True):
    """What stays the same throughout a game."""

    variant: Variant
    rules: Rules[Any, Any]
    seed: Seed
    rig: Sequence[Deal] = ()
    position: Struct | None = None

    def first_state(self, step: Step) -> Any:
        if self.position is None:
            return self.rules.start(step)
        return self.rules.start_at(self.position, step)


class Game:
    """One position. `play` returns the next and leaves this one as it is."""

    rules: Rules[Any, Any]
    state: Any
    result: Result | None
    waiting_for: tuple[int, ...]
    may_act: tuple[int, ...]
    settled_places: Mapping[int, int]

    def __init__(self, setup: Setup, state: Any, step: Step) -> None:
        self.setup = setup
        self.rules = rules = setup.rules
        self.state = state
        self.step = step  # the one that led here, with its events
        self.result = rules.result(state)
        self.waiting_for = () if self.result else rules.waiting_for(state)
        self.may_act = () if self.result else may_act(rules, state, self.waiting_for)
        self.settled_places = {} if self.result else rules.settled_places(state)
        self._asides: tuple[tuple[int, Move], ...] = ()  # side moves since the turn began
        self._legal: dict[int, Sequence[Move]] = {}
        self._risky: dict[int, frozenset[Move]] = {}
        self._scene: Scene | None = None

    @classmethod
    def start(
        cls,
        variant: Variant,
        seats: int,
        options: Mapping[str, object],
        seed: Seed,
        rig: Sequence[Deal] = (),
        *,
        house_rules: ByRule | None = None,
        carry: Sequence[ByRule] = (),
        position: Mapping[str, object] | None = None,
    ) -> "Game":
        """The first position. `house_rules` and `carry` are as for `Variant.set_up`."""
        rules = variant.set_up(seats, options, house_rules, carry)
        described = None if position is None else read_position(variant, position)
        setup = Setup(variant, rules, seed, rig, described)
        step = Step(Chance(seed, rig, {}))
        try:
            return cls(setup, setup.first_state(step), step)
        except KozyrError as error:
            raise _as_fault(error, rigged=bool(rig or described)) from error.__cause__

    @property
    def same_turn(self) -> bool:
        """Whether the last step was a side move that left the others' decisions as they were."""
        return bool(self._asides)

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
            if not acts:
                moves = ()
            elif self.rules.house_setup.side_moves:
                moves = all_moves(self.rules, self.state, seat)
            else:
                moves = self.rules.legal_moves(self.state, seat)
            self._legal[seat] = moves
        return moves

    def risky_moves(self, seat: int) -> frozenset[Move]:
        """The legal moves that the variant or a house rule marks as risky."""
        variant = self.setup.variant
        if not (variant.risky_moves or variant.house_rules):
            return frozenset()
        if seat not in self._risky:
            marks = [variant.risky_moves, *[rule.risky_moves for rule in variant.house_rules]]
            asked = filter(None, marks) if any(marks) and self._has_turn(seat) else ()
            marked = [move for mark in asked for move in mark(self.rules, self.state, seat)]
            self._risky[seat] = frozenset(marked)
        return self._risky[seat]

    def is_side_move(self, move: Move) -> bool:
        """Whether its verb is one for in or out of turn. Such a move is never stale."""
        return move.verb in self.rules.house_setup.side_moves

    def barred_moves(self, seat: int) -> list[tuple[Move, KozyrError]]:
        """Moves that the seat might expect to have, each with the refusal that it would get."""
        if not self._has_turn(seat):
            return []
        legal = set(self.legal_moves(seat))
        expected = dict.fromkeys(self.rules.barred_moves(self.state, seat))  # twins repeat a move
        moves = [move for move in expected if move not in legal]
        seen = {None, *self._cards_seen(seat)} if moves else set()
        moves = [move for move in moves if seen >= {*move.cards, move.target}]
        refusals = [(move, self._explain(seat, move)) for move in moves]
        return [pair for pair in refusals if pair[1].values["rule"] != NOT_LISTED.rule]

    def refusal(self, seat: int, move: Move) -> KozyrError | None:
        """Why this move cannot be made, or None if it can. Whatever is raised is a plugin's."""
        if move in self.legal_moves(seat):
            return None
        if error := _unknown_word(self.setup.variant, move) or _repeated_card(self.rules, move):
            return error
        if self.result:
            return KozyrError(Reason.GAME_OVER, "The game is over.")
        if not self._has_turn(seat) and not self.is_side_move(move):
            waiting_for = ",".join(map(str, self.waiting_for))
            return OutOfTurnError("It is not your turn.", waiting_for=waiting_for)
        return self._explain(seat, move)

    def play(self, seat: int, move: Move) -> "Game":
        """The game after this move, or a `KozyrError` that says why it cannot be made."""
        try:
            legal = self.legal_moves(seat)
            try:
                # The rules get back their own move, so a word that they listed as a Suit is one.
                listed = legal[legal.index(move)]
            except ValueError:
                refusal = self.refusal(seat, move)
            else:
                return self._after(seat, listed)
        except KozyrError as error:
            raise _as_fault(error, rigged=bool(self.setup.rig)) from error.__cause__
        assert refusal
        raise refusal

    def sight(self, seat: int, history: Iterable[Event], random: Random) -> Sight:
        """What a bot in this seat is told, given every event so far. Side moves are left out."""
        moves = [move for move in self.legal_moves(seat) if not self.is_side_move(move)]
        return Sight(
            rules=self.rules,
            seat=seat,
            view=self.view(seat),
            legal_moves=tuple(moves and self.rules.sensible_moves(self.state, seat, moves)),
            history=History(history if isinstance(history, Sequence) else [*history], seat),
            random=random,
        )

    def bot_side_move(self, seat: int) -> Move | None:
        """The side move that a bot in this seat makes now, before any other. Never twice a turn."""
        if self.result or not self.rules.house_setup.side_moves:
            return None
        moves = sensible_side_moves(self.rules, self.state, seat)
        return next((move for move in moves if (seat, move) not in self._asides), None)

    def next_carry(self) -> list[dict[str, Any]]:
        """By seat, then by house rule: what each player takes from this finished game, as JSON."""
        return [
            {
                rule.id: write_options(rule.next_carry(self.rules, self.state, seat))
                for rule in self.setup.variant.house_rules
                if rule.next_carry
            }
            for seat in range(self.rules.seats)
        ]

    def _has_turn(self, seat: int) -> bool:
        return seat in self.waiting_for or (
            seat in self.may_act and has_turn(self.rules, self.state, seat)
        )

    def _after(self, seat: int, move: Move) -> "Game":
        setup = self.setup
        step = Step(Chance(setup.seed, setup.rig, self.step.chance.draws))
        game = Game(setup, apply_move(self.rules, self.state, seat, move, step), step)
        side = self.rules.house_setup.side_moves.get(move.verb)
        if side is None or game.result or side.interrupts(self.state, game.state):
            return game
        if set(game.waiting_for) <= set(self.waiting_for):
            game._asides = (*self._asides, (seat, move))
        return game

    def _explain(self, seat: int, move: Move) -> KozyrError:
        """The rules' own explanation, unless it names a card that the seat cannot see."""
        judge = self.rules.house_setup.side_moves.get(move.verb) or self.rules
        refusal = judge.explain(self.state, seat, move) or NOT_LISTED
        error = refusal.as_error()
        text = "\n".join([error.message, *error.values, *error.values.values()])
        named = refusal.cards | cards_named(text, tuple(self.rules.deck()))
        if hidden := named - {*move.cards, move.target}:
            hidden -= self._cards_seen(seat)
        return NOT_LISTED.as_error() if hidden else error

    def _cards_seen(self, seat: int) -> set[Card]:
        return {card for zone in self.scene.zones for card in visible_cards(zone, seat)}


def _as_fault(error: KozyrError, *, rigged: bool) -> Exception:
    """What a plugin raises may name hidden cards, so it must not pass for a refusal."""
    if isinstance(error, RigError) and rigged:
        return error
    fault = RuntimeError(
        f"the rules raised {type(error).__name__}: {error} To refuse a move, leave it out of "
        "legal_moves() and say why in explain()."
    )
    return fault.with_traceback(error.__traceback__)


def _repeated_card(rules: Rules[Any, Any], move: Move) -> KozyrError | None:
    """A card may be named as often as the deck has it."""
    for card in move.cards:
        if (times := move.cards.count(card)) > 1 and times > rules.deck().count(card):
            often = "twice" if times == 2 else f"{times} times"
            return unreadable(card.text, f"is listed {often}")
    return None


def _unknown_word(variant: Variant, move: Move) -> KozyrError | None:
    """A verb or word with no English label is unreadable, if any verb has one."""
    known = variant.labels.get("en", {})
    if not any(key.startswith("verb.") for key in (variant.base or variant).labels.get("en", ())):
        return None
    if f"verb.{move.verb}" not in known and move.verb not in [s.verb for s in variant.side_moves]:
        return unreadable(move.verb, f"is not a move in {variant.title}")
    for word in move.words:
        if not is_common_word(word) and f"word.{word}" not in known:
            return unreadable(word, f"is not a card or a word of {variant.title}")
    return None
