"""What one seat remembers of a game. Only this module of the strong bot reads the real cards."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from kozyr.game import Card, Cards, Chance, Deal, EventView, Fact, Move, Rules, SceneView, Step
from kozyr.game.referee import Setup
from kozyr.game.views import view_event, view_scene

Order = tuple[Card | None, ...]
"""A shuffled deck, a deal's hands first. None stands for a card that the seat has not seen."""


class SecretMove(Struct, frozen=True):
    """Another seat's move with some cards face down."""

    verb: str
    words: tuple[str, ...]
    count: int  # of its cards, the target included
    including: frozenset[Card]  # those that have been seen since
    excluding: frozenset[Card]  # every other card that has


class Turn(Struct, frozen=True):
    """One step of the game, as the seat saw it."""

    seat: int
    move: Move | SecretMove | None  # None starts the game
    draws: tuple[Order | int, ...]  # each deal, shuffle or lot
    events: list[EventView]
    disclosures: list[tuple[str, Fact]]
    waiting_for: tuple[int, ...]


class Memory(Struct, frozen=True, kw_only=True):
    """The game since the whole deck was last shuffled."""

    rules: Rules[Any, Any]
    seat: int
    before: Any  # the state before the first turn, whose cards have all been gathered in since
    turns: list[Turn]
    view: SceneView
    legal_moves: tuple[Move, ...]  # none if it is not the seat's turn


def remember(setup: Setup, moves: Sequence[tuple[int, Move]], seat: int) -> Memory:
    """What `seat` knows after these moves."""
    rules = setup.rules
    records = _replay(setup, moves)
    sightings = _Sightings(rules, seat)
    for record in records:
        sightings.watch(record)

    turns, drawn = [], 0
    for index, record in enumerate(records):
        draws: list[Order | int] = []
        # What was drawn before the last full shuffle no longer matters, and is replayed as it was.
        settled = record.full_shuffle or 0
        for number, draw in enumerate(record.draws):
            drawn += 1
            outcome = draw.outcome
            if isinstance(outcome, int) or number < settled:
                draws.append(outcome)
            else:
                draws.append(sightings.blank(outcome, drawn))
        move: Move | SecretMove | None = record.move
        if record.move and index and record.seat != seat:
            move = sightings.blank_move(record.move, index)
        events = [view_event(event, seat) for event in record.step.events]
        waiting_for = rules.waiting_for(record.after)
        turns.append(
            Turn(record.seat, move, tuple(draws), events, record.step.disclosures, waiting_for)
        )

    now = records[-1].after
    acts = seat in rules.waiting_for(now) or seat in rules.may_act(now)
    return Memory(
        rules=rules,
        seat=seat,
        before=records[0].before,
        turns=turns,
        view=view_scene(rules.scene(now), seat),
        legal_moves=tuple(rules.legal_moves(now, seat)) if acts else (),
    )


def cards_of(move: Move) -> Cards:
    return (*move.cards, move.target) if move.target else move.cards


class _Draw(Struct, frozen=True):
    outcome: Cards | int
    events_before: int  # in its step


class _Record(Struct, frozen=True):
    """One step as it really was."""

    before: Any
    seat: int
    move: Move | None
    step: Step
    draws: list[_Draw]
    full_shuffle: int | None  # the last of its draws that took the whole deck
    after: Any


class _RecordedChance(Chance):
    def __init__(self, setup: Setup, draws: dict[str, int]) -> None:
        super().__init__(setup.seed, setup.rig, draws)
        self.step = Step(self)
        self.made: list[_Draw] = []

    def deal(self, deck: Iterable[Card], *, seats: int, dealer: int, each: int) -> Deal:
        deal = super().deal(deck, seats=seats, dealer=dealer, each=each)
        self._note(tuple(card for cards in (*deal.hands, deal.stock) for card in cards))
        return deal

    def shuffle(self, cards: Iterable[Card], purpose: str = "shuffle") -> Cards:
        self._note(shuffled := super().shuffle(cards, purpose))
        return shuffled

    def lot(self, among: int, purpose: str = "lot") -> int:
        self._note(number := super().lot(among, purpose))
        return number

    def _note(self, outcome: Cards | int) -> None:
        self.made.append(_Draw(outcome, len(self.step.events)))


def _replay(setup: Setup, moves: Sequence[tuple[int, Move]]) -> list[_Record]:
    """The steps from the last one that shuffled the whole deck."""
    rules = setup.rules
    deck = rules.deck()
    if len(set(deck)) < len(deck):
        raise ValueError("a deck with two of one card cannot be redealt")
    records: list[_Record] = []
    state, counts = None, dict[str, int]()
    for seat, move in ((0, None), *moves):
        chance = _RecordedChance(setup, counts)
        if move is None:
            after = rules.start(chance.step)
        else:
            if move.words:  # the rules expect their own words back, which may be suits
                legal = rules.legal_moves(state, seat)
                move = legal[legal.index(move)]
            after = rules.apply(state, seat, move, chance.step)
        full = None
        for number, draw in enumerate(chance.made):
            if isinstance(draw.outcome, tuple) and len(draw.outcome) == len(deck):
                full, records = number, []
        records.append(_Record(state, seat, move, chance.step, chance.made, full, after))
        state, counts = after, chance.draws
    return records


class _Sightings:
    """When a seat last saw each card, counted in draws of chance and in turns."""

    def __init__(self, rules: Rules[Any, Any], seat: int) -> None:
        self._rules = rules
        self._seat = seat
        self._turn = self._drawn = 0
        self._last_draw: dict[Card, int] = {}
        self._last_turn: dict[Card, int] = {}
        self._stale: set[Card] = set()  # still mirrored, as a last trick is, though shuffled since

    def watch(self, record: _Record) -> None:
        events = [view_event(event, self._seat).cards for event in record.step.events]
        watched = 0
        for draw in record.draws:
            for cards in events[watched : draw.events_before]:
                self._see(cards)
                self._stale.update(cards)
            watched = draw.events_before
            self._drawn += 1
            if isinstance(draw.outcome, tuple) and record.before is not None:
                shuffled = set(draw.outcome)
                zones = view_scene(self._rules.scene(record.before), self._seat).zones
                self._stale.update(shuffled & {card for zone in zones for card in zone.cards})
                # Showing which cards were shuffled does not show their order.
                events = [() if shuffled.issubset(cards) else cards for cards in events]
        for cards in events[watched:]:
            self._see(cards)

        mirrored: set[Card] = set()
        for zone in view_scene(self._rules.scene(record.after), self._seat).zones:
            if zone.mirror:
                mirrored.update(zone.cards)
            else:
                self._see(zone.cards)
        self._stale &= mirrored
        self._see(mirrored - self._stale)
        self._turn += 1

    def blank(self, cards: Cards, draw: int) -> Order:
        return tuple([card if self._last_draw.get(card, 0) >= draw else None for card in cards])

    def blank_move(self, move: Move, turn: int) -> Move | SecretMove:
        cards = cards_of(move)
        if all(self._last_turn.get(card, -1) >= turn for card in cards):
            return move
        seen = frozenset(card for card, last in self._last_turn.items() if last >= turn)
        return SecretMove(
            move.verb, move.words, len(cards), seen.intersection(cards), seen.difference(cards)
        )

    def _see(self, cards: Iterable[Card]) -> None:
        for card in cards:
            self._last_draw[card] = self._drawn
            self._last_turn[card] = self._turn
