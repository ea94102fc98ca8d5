"""What one seat remembers of a game. Only this module of the strong bot reads the real cards."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from msgspec import Struct

from kozyr.bots.doubts import Doubts, Played
from kozyr.bots.shuffling import CardKey, exchanged, filled
from kozyr.bots.twins import as_copies, has_twins, plain, with_held_copies
from kozyr.game import (
    Card,
    Cards,
    Chance,
    Deal,
    Event,
    EventView,
    Fact,
    Move,
    Rules,
    SceneView,
    Step,
    Zone,
)
from kozyr.game.moves import cards_of
from kozyr.game.referee import Setup
from kozyr.game.side_moves import all_moves, apply_move, has_turn
from kozyr.game.views import view_event, view_scene, visible_cards
from kozyr.plugins.watchdog import TimeLimit

Order = tuple[Card | None, ...]
"""A shuffled deck, a deal's hands first. None stands for a card that the seat has not seen."""

UNKNOWN_LOT = -1


class SecretMove(Struct, frozen=True):
    """Another seat's move with some cards face down, or whose verb and words are not known."""

    said: tuple[str, tuple[str, ...]] | None  # its verb and words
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

    @property
    def has_secret_choice(self) -> bool:
        """Whether a lot, or what its move said, is unknown."""
        unheard = isinstance(self.move, SecretMove) and self.move.said is None
        return unheard or UNKNOWN_LOT in self.draws


class Shuffle(Struct, frozen=True):
    """One that came before the remembered turns, and some of whose cards are still unseen."""

    order: Order
    cards: Cards  # the same order, with the placeholders that `Memory.before` has in its blanks


class Memory(Struct, frozen=True, kw_only=True):
    """The latest turns since the whole deck was last shuffled."""

    rules: Rules[Any, Any]
    seat: int
    position: Struct | None  # what a test's game started from
    shuffles: list[Shuffle]
    before: Any  # the state before the first turn, with placeholders for the unseen cards
    turns: list[Turn]
    view: SceneView
    legal_moves: tuple[Move, ...]  # side moves aside; none if it is not the seat's turn


class Observer:
    """Follows one game for one seat. Each move is replayed once, however often it is asked."""

    def __init__(self, setup: Setup, seat: int) -> None:
        self.setup = setup
        self.seat = seat
        # Enough turns for a whole deal of any trick-taking game, bids included.
        self._turns_kept = len(setup.rules.deck()) + 2 * setup.rules.seats
        self._moves: list[tuple[int, Move]] = []
        self._draw_counts: dict[str, int] = {}
        self._state: Any = None
        self._twins = has_twins(setup.rules)
        self._doubts = Doubts(setup, seat)
        self._steps = 0
        self._forget()
        self._replay(0, None)

    def has_followed(self, moves: Sequence[tuple[int, Move]]) -> bool:
        """Whether these moves continue the game that it has followed so far."""
        return list(moves[: len(self._moves)]) == self._moves

    def remember(self, moves: Sequence[tuple[int, Move]]) -> Memory:
        """What the seat knows after these moves, which are all those of the game."""
        for seat, move in moves[len(self._moves) :]:
            self._replay(seat, move)
            self._moves.append((seat, move))
        self._watch_all()
        with TimeLimit():
            return self._memory()

    def _watch_all(self) -> None:
        while self._unwatched:
            with TimeLimit():
                self._watch(self._unwatched.popleft())

    def _forget(self) -> None:
        self._sightings = _Sightings(self.setup.rules, self.seat)
        self._unwatched: deque[_Record] = deque()
        self._records: deque[tuple[int, int, _Record]] = deque()  # with turns and draws before it
        self._old_shuffles: dict[int, Cards] = {}  # by the number of the draw

    def _replay(self, seat: int, move: Move | None) -> None:
        rules, before, counts = self.setup.rules, self._state, self._draw_counts
        chance = _RecordedChance(self.setup, counts, self._twins)
        step, number, rivals = chance.step, self._steps, list[Move]()
        with TimeLimit():
            if move is None:
                after = self.setup.first_state(step)
            else:
                legal = all_moves(rules, before, seat)
                move = legal[legal.index(move)]  # the rules expect their own words back
                if seat != self.seat:
                    rivals = [m for m in legal if m.cards == move.cards and m.target == move.target]
                    rivals.remove(move)
                if self._twins:
                    before, move = self._with_copies(seat, plain(move))
                after = apply_move(rules, before, seat, move, step)
            self._doubts.follow(
                Played(number, before, seat, move, rivals, counts, chance.lots, step, after)
            )
            full = None
            # A state that holds an old secret cannot be the start of a redeal.
            for at, draw in () if self._doubts.reach_before(number) else enumerate(chance.made):
                if isinstance(draw.outcome, tuple) and len(draw.outcome) == len(rules.deck()):
                    full = at
                    self._forget()
        self._unwatched.append(_Record(number, before, seat, move, step, chance.made, full, after))
        self._state, self._draw_counts, self._steps = after, chance.draws, number + 1
        if self._twins:
            self._watch_all()

    def _with_copies(self, seat: int, move: Move) -> tuple[Any, Move]:
        rules, before = self.setup.rules, self._state
        step = Step(Chance(self.setup.seed, self.setup.rig, self._draw_counts))
        after = apply_move(rules, before, seat, move, step)
        return with_held_copies(rules, before, after, seat, move, self._sightings.has_seen)

    def _watch(self, record: "_Record") -> None:
        """Note what the step showed, and drop the oldest so that a redeal stays short."""
        self._records.append((self._sightings.turn, self._sightings.drawn, record))
        self._sightings.watch(record)
        # Placeholders go by a card's face, so they cannot stand for one twin alone.
        while len(self._records) > self._turns_kept and not self._twins:
            turn, drawn, oldest = self._records[0]
            if isinstance(self._move_as_seen(oldest, turn), SecretMove):
                return  # the state after it would tell which cards were played face down
            if any((oldest.number, at) in self._doubts.unknown for at in range(len(oldest.draws))):
                return
            self._records.popleft()
            for number, draw in enumerate(oldest.draws):
                if isinstance(draw.outcome, tuple) and number >= (oldest.full_shuffle or 0):
                    self._old_shuffles[drawn + number + 1] = draw.outcome

    def _memory(self) -> Memory:
        rules, seat, now = self.setup.rules, self.seat, self._state
        shuffles, placeholders = [], dict[Card, Card]()
        for number, real in list(self._old_shuffles.items()):
            order = self._sightings.blank(real, number)
            if None not in order:
                del self._old_shuffles[number]
                continue
            spare = {placeholders.get(card, card) for card in real}.difference(order)
            shuffles.append(Shuffle(order, filled(order, sorted(spare))))
            placeholders.update(zip(real, shuffles[-1].cards, strict=True))
        before = self._records[0][2].before
        return Memory(
            rules=rules,
            seat=seat,
            position=self.setup.position,
            shuffles=shuffles,
            before=exchanged(before, placeholders) if placeholders else before,
            turns=[self._turn_as_seen(*each) for each in self._records],
            view=view_scene(rules.scene(now), seat),
            legal_moves=tuple(rules.legal_moves(now, seat)) if has_turn(rules, now, seat) else (),
        )

    def _turn_as_seen(self, turn: int, drawn: int, record: "_Record") -> Turn:
        draws: list[Order | int] = []
        lots = count()
        for number, draw in enumerate(record.draws):
            if isinstance(draw.outcome, int):
                is_unknown = (record.number, next(lots)) in self._doubts.unknown
                draws.append(UNKNOWN_LOT if is_unknown else draw.outcome)
            elif number < (record.full_shuffle or 0):  # it no longer matters, and is kept as it was
                draws.append(draw.outcome)
            else:
                draws.append(self._sightings.blank(draw.outcome, drawn + number + 1))
        return Turn(
            record.seat,
            self._move_as_seen(record, turn),
            tuple(draws),
            [view_event(event, self.seat) for event in record.step.events],
            record.step.disclosures,
            self.setup.rules.waiting_for(record.after),
        )

    def _move_as_seen(self, record: "_Record", turn: int) -> Move | SecretMove | None:
        is_heard = (record.number, None) not in self._doubts.unknown
        if record.move and (turn or not is_heard) and record.seat != self.seat:
            return self._sightings.blank_move(record.move, turn, is_heard)
        return record.move


class _Draw(Struct, frozen=True):
    outcome: Cards | int
    events_before: int  # in its step


class _Record(Struct, frozen=True):
    """One step as it really was."""

    number: int
    before: Any
    seat: int
    move: Move | None
    step: Step
    draws: list[_Draw]
    full_shuffle: int | None  # the last of its draws that took the whole deck
    after: Any


class _RecordedChance(Chance):
    def __init__(self, setup: Setup, draws: dict[str, int], twins: bool) -> None:
        super().__init__(setup.seed, setup.rig, draws)
        self.step = Step(self)
        self.made: list[_Draw] = []
        self.lots: list[tuple[int, int]] = []
        self._twins = twins

    def deal(self, deck: Iterable[Card], *, seats: int, dealer: int, each: int) -> Deal:
        deal = super().deal(deck, seats=seats, dealer=dealer, each=each)
        if self._twins:
            deal = Deal(tuple(map(as_copies, deal.hands)), as_copies(deal.stock))
        self._note(tuple(card for cards in (*deal.hands, deal.stock) for card in cards))
        return deal

    def shuffle(self, cards: Iterable[Card], purpose: str = "shuffle") -> Cards:
        shuffled = super().shuffle(cards, purpose)
        self._note(shuffled := as_copies(shuffled) if self._twins else shuffled)
        return shuffled

    def lot(self, among: int, purpose: str = "lot") -> int:
        self._note(number := super().lot(among, purpose))
        self.lots.append((number, among))
        return number

    def _note(self, outcome: Cards | int) -> None:
        self.made.append(_Draw(outcome, len(self.step.events)))


class _Sightings:
    """When a seat last saw each card, counted in draws of chance and in turns."""

    def __init__(self, rules: Rules[Any, Any], seat: int) -> None:
        self._rules = rules
        self._seat = seat
        self._key: CardKey = id if has_twins(rules) else int
        self.turn = self.drawn = 0
        self._last_draw: dict[int, int] = {}
        self._last_turn: dict[int, int] = {}
        self._cards: dict[int, Card] = {}
        self._stale: set[Card] = set()  # still mirrored, as a last trick is, though shuffled since

    def watch(self, record: _Record) -> None:
        events = [self._visible(event) for event in record.step.events]
        watched = 0
        for draw in record.draws:
            for cards in events[watched : draw.events_before]:
                self._see(cards)
                self._stale.update(cards)
            watched = draw.events_before
            self.drawn += 1
            if isinstance(draw.outcome, tuple) and record.before is not None:
                shuffled = set(draw.outcome)
                zones = view_scene(self._rules.scene(record.before), self._seat).zones
                self._stale.update(shuffled & {card for zone in zones for card in zone.cards})
                # Showing which cards were shuffled does not show their order.
                events = [() if shuffled.issubset(cards) else cards for cards in events]
        for cards in events[watched:]:
            self._see(cards)

        mirrored: list[Card] = []
        for zone in self._rules.scene(record.after).zones:
            if zone.mirror:
                mirrored += self._visible(zone)
            else:
                self._see(self._visible(zone))
        self._stale.intersection_update(mirrored)
        self._see([card for card in mirrored if card not in self._stale])
        self.turn += 1

    def blank(self, cards: Cards, draw: int) -> Order:
        last = self._last_draw
        return tuple([card if last.get(self._key(card), 0) >= draw else None for card in cards])

    def has_seen(self, card: Card) -> bool:
        return self._key(card) in self._cards

    def blank_move(self, move: Move, turn: int, is_heard: bool) -> Move | SecretMove:
        cards = cards_of(move)
        own = [card for card in cards if self._last_turn.get(self._key(card), -1) >= turn]
        if len(own) < len(cards) and move.target in self._seen_since(turn):
            own = [card for card in cards if card in own or card is move.target]  # it is no copy
        if is_heard and len(own) == len(cards):
            return move
        elsewhere = self._seen_since(turn) - Counter(own)
        copies = Counter(self._rules.deck())
        excluding = frozenset(card for card in elsewhere if elsewhere[card] >= copies[card])
        said = (move.verb, move.words) if is_heard else None
        return SecretMove(said, len(cards), frozenset(own), excluding.difference(cards))

    def _seen_since(self, turn: int) -> Counter[Card]:
        return Counter([self._cards[key] for key, last in self._last_turn.items() if last >= turn])

    def _visible(self, holder: Zone | Event) -> Cards:
        cards = visible_cards(holder, self._seat)
        if not holder.shown or holder.seen_by.includes(self._seat):
            return cards
        return tuple([card for card in holder.shown if card in cards])  # the copy, not its twin

    def _see(self, cards: Iterable[Card]) -> None:
        for card in cards:
            self._cards[self._key(card)] = card
            self._last_draw[self._key(card)] = self.drawn
            self._last_turn[self._key(card)] = self.turn
