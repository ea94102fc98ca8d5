"""A bout, from the opening attack to the last pass."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, groupby
from operator import attrgetter

from msgspec.structs import replace

from kozyr.game import (
    EVERYONE,
    Card,
    Cards,
    EventView,
    Move,
    Place,
    Rank,
    Refusal,
    Step,
    Suit,
    without,
)
from kozyr_variants.durak.labels import refusal
from kozyr_variants.durak.state import OptionsT, StateT
from kozyr_variants.durak.turns import TurnRules

TAKE = Move("take")
PASS = Move("pass")

# In free order, the events that a move may miss and still mean what its player meant.
_SURVIVES = {
    "attack": {"attacked", "defended", "took", "passed"},
    "defend": {"attacked", "defended", "took", "passed"},
    "pass": {"attacked", "passed"},
    "take": {"defended", "passed"},
}


class BoutRules(TurnRules[StateT, OptionsT]):
    """The part of `DurakRules` that is about one bout."""

    def beats(self, card: Card, attack: Card, trump: Suit | None) -> bool:
        """Whether `card` beats `attack`: a higher card of its suit, or a trump on a plain card.

        Of two cards that `is_trump`, the higher rank wins, and then the one of the trump suit.
        """
        if not self.is_trump(card, trump):
            higher = card.suit is attack.suit and card.rank > attack.rank
            return higher and not self.is_trump(attack, trump)
        if not self.is_trump(attack, trump):
            return True
        return (card.rank, card.suit is trump) > (attack.rank, attack.suit is trump)

    def limit(self, state: StateT, defender: int) -> int:
        """The most attack cards that a seat can face if it becomes the defender now."""
        first = self.options.first_bout_limit if self.first_limit_holds(state) else None
        limits = (self.options.bout_limit, first, len(state.hands[defender]))
        return min([limit for limit in limits if limit is not None])

    def first_limit_holds(self, state: StateT) -> bool:
        """Whether `first_bout_limit` applies to this bout."""
        if self.options.first_limit_until == "first_discard":
            return not state.discard
        return state.bouts == 0

    def ranks_to_throw(self, state: StateT) -> set[Rank]:
        """The ranks that may be thrown in: those of every card on the table."""
        return {card.rank for card in state.bout.cards}

    def may_throw(self, state: StateT, seat: int) -> set[Rank]:
        """The ranks that one seat may throw in: `ranks_to_throw`."""
        return self.ranks_to_throw(state)

    def may_beat(self, state: StateT, card: Card, attack: Card) -> bool:
        """Whether the defender may lay `card` on `attack` now: if it `beats` it."""
        return self.beats(card, attack, state.trump)

    def owed_a_turn(self, state: StateT) -> set[int]:
        """The seats that must still pass before a bout that is over is cleared away: none."""
        return set()

    def bout_is_over(self, state: StateT) -> bool:
        """Whether the defender has answered and nothing more can or will be thrown in."""
        bout = state.bout
        if bout.awaits_defence:
            return False
        if bout.taken and not self.options.throw_after_take:
            return True
        return not bout.room or not self.asked_to_throw(state)

    # Who acts

    def waiting_for(self, state: StateT) -> tuple[int, ...]:
        bout = state.bout
        if bout.closing:
            return bout.closing
        if bout.awaits_defence:
            return (bout.defender,)
        return self.asked_to_throw(state) if bout.attacks else (bout.attacker,)

    def may_act(self, state: StateT) -> tuple[int, ...]:
        if self.options.throw_order == "free" and state.bout.awaits_defence:
            return self.asked_to_throw(state)
        return ()

    def asked_to_throw(self, state: StateT) -> tuple[int, ...]:
        """The throwers who have not passed: in turns the first of them, in free order all."""
        if state.bout.still_asked is not None:
            return state.bout.still_asked
        asked: tuple[int, ...] = ()
        for seat in self.throwers(state):
            if seat in state.bout.passed:
                continue
            if self.options.auto_pass and not self.throws(state, seat):
                continue
            asked += (seat,)
            if self.options.throw_order == "turns":
                break
        return asked

    def keep_turn(self, before: StateT, after: StateT) -> StateT:
        # With auto_pass, who is asked depends on the hands, and a side move may change one.
        if not self.options.auto_pass or not before.bout.attacks:
            return after
        return replace(after, bout=replace(after.bout, still_asked=self.asked_to_throw(before)))

    # What they can do

    def legal_moves(self, state: StateT, seat: int) -> Sequence[Move]:
        bout = state.bout
        if not bout.attacks:
            return self.openings(state)
        if bout.closing:
            return [PASS]
        if seat == bout.defender:
            return self.answers(state)
        throws = self.throws(state, seat)
        return throws if bout.awaits_defence else [*throws, PASS]

    def openings(self, state: StateT) -> list[Move]:
        """The attacker's first move: one or more cards of any one rank."""
        return plays_of_one_rank("attack", state.hands[state.bout.attacker], state.bout.room)

    def answers(self, state: StateT) -> list[Move]:
        """The defender's moves: beat any one unbeaten card, or take."""
        hand = sorted(set(state.hands[state.bout.defender]))
        defences = [
            Move("defend", (card,), attack)
            for attack in dict.fromkeys(state.bout.unbeaten)
            for card in hand
            if self.may_beat(state, card, attack)
        ]
        return [*defences, TAKE]

    def throws(self, state: StateT, seat: int) -> list[Move]:
        """What a thrower can add: one or more cards of one rank that is on the table."""
        ranks = self.may_throw(state, seat)
        matching = [card for card in state.hands[seat] if card.rank in ranks]
        return plays_of_one_rank("attack", matching, state.bout.room) if matching else []

    # What their moves do

    def make_move(self, state: StateT, seat: int, move: Move, step: Step) -> StateT:
        """The state after a legal move, before the bout is cleared away. Add a verb here."""
        match move.verb:
            case "attack":
                return self.lay_attack(state, seat, move.cards, step)
            case "defend" if move.target:
                return self.defend(state, move.cards[0], move.target, step)
            case "take":
                return self.take(state, step)
            case "pass":
                return self.pass_by(state, seat, step)
        raise NotImplementedError(f"{move.verb} is listed, but make_move does not play it")

    def lay_attack(
        self, state: StateT, seat: int, cards: Cards, step: Step, event: str = "attacked"
    ) -> StateT:
        """Put cards from a hand on the table, each starting a pair."""
        bout = state.bout
        step.announce(
            event,
            seat,
            cards,
            seen_by=EVERYONE,
            source=Place("hand", seat),
            destination=Place("bout", index=len(bout.attacks)),
        )
        defences = bout.defences + (None,) * len(cards)
        last = cards if event == "attacked" else bout.last_attack
        bout = replace(bout, attacks=bout.attacks + cards, defences=defences, last_attack=last)
        return replace(state, hands=state.hands_without(seat, cards), bout=bout)

    def defend(self, state: StateT, card: Card, attack: Card, step: Step) -> StateT:
        """Beat one card, the first unbeaten of any twins. That cancels every pass."""
        bout = state.bout
        pair = bout.attacks.index(attack)
        while bout.defences[pair]:
            pair = bout.attacks.index(attack, pair + 1)
        defences = (*bout.defences[:pair], card, *bout.defences[pair + 1 :])
        step.announce(
            "defended",
            bout.defender,
            (card,),
            seen_by=EVERYONE,
            source=Place("hand", bout.defender),
            destination=Place("bout", index=pair),
        )
        hands = state.hands_without(bout.defender, (card,))
        return replace(state, hands=hands, bout=replace(bout, defences=defences, passed=()))

    def take(self, state: StateT, step: Step) -> StateT:
        """Give up the bout. That cancels every pass; the cards are picked up when it ends."""
        step.announce("took", state.bout.defender)
        return replace(state, bout=replace(state.bout, taken=True, passed=()))

    def pass_by(self, state: StateT, seat: int, step: Step) -> StateT:
        """Decline to throw, until the defender next beats a card or takes."""
        step.announce("passed", seat)
        return replace(state, bout=replace(state.bout, passed=(*state.bout.passed, seat)))

    def still_stands(self, move: Move, missed: Sequence[EventView]) -> bool:
        if self.options.throw_order != "free" or move.verb not in _SURVIVES:
            return False
        return {event.kind for event in missed} <= _SURVIVES[move.verb]

    # Why other moves are refused

    def barred_moves(self, state: StateT, seat: int) -> Sequence[Move]:
        bout, hand = state.bout, sorted(state.hands[seat])
        if bout.closing:
            return []
        if seat == bout.defender:
            return [Move("defend", (card,), attack) for attack in bout.unbeaten for card in hand]
        return [Move("attack", (card,)) for card in hand]

    def explain(self, state: StateT, seat: int, move: Move) -> Refusal | None:
        bout = state.bout
        if bout.closing:
            return refusal("only_pass")
        if not bout.attacks and move.verb != "attack":
            return refusal("must_open")
        if seat == bout.defender and move.verb in ("attack", "pass"):
            return refusal("must_answer")
        if seat != bout.defender and move.verb in ("defend", "take"):
            return refusal("not_defender")
        match move.verb:
            case "attack":
                cause = explain_cards(state.hands[seat], move)
                return cause or self.explain_attack(_sole_holder(state, seat, move.cards[0]), move)
            case "defend":
                return self.explain_defence(state, move)
            case "take" | "pass" if move != Move(move.verb):
                return refusal("wrong_form", form=move.verb)
            case "pass" if bout.awaits_defence:
                return refusal("too_early_to_pass")
        return None

    def explain_attack(self, state: StateT, move: Move) -> Refusal | None:
        """Why these cards, held and of one rank, cannot be added to the bout."""
        bout = state.bout
        seat = next((at for at, hand in enumerate(state.hands) if move.cards[0] in hand), 0)
        if bout.attacks and move.cards[0].rank not in self.may_throw(state, seat):
            return refusal("rank_not_on_table", cards=move.cards)
        if len(move.cards) > bout.room:
            return refusal("over_limit", limit=bout.limit, room=bout.room)
        return None

    def explain_defence(self, state: StateT, move: Move) -> Refusal | None:
        """Why the defender cannot make this `defend`."""
        bout = state.bout
        if len(move.cards) != 1 or move.target is None or move.words:
            return refusal("wrong_form", form="defend CARD on CARD")
        card, attack = move.cards[0], move.target
        if card not in state.hands[bout.defender]:
            return refusal("not_held", cards=card)
        if attack not in bout.attacks:
            return refusal("not_an_attack", attack=attack)
        if attack not in bout.unbeaten:
            return refusal("already_beaten", attack=attack)
        if not self.may_beat(state, card, attack):
            return refusal("does_not_beat", card=card, attack=attack)
        return None


def _sole_holder(state: StateT, seat: int, card: Card) -> StateT:
    """`explain_attack` finds the thrower by his card, and must not find the holder of its twin."""
    hands = [without(hand, [card] * hand.count(card)) for hand in state.hands]
    hands[seat] = state.hands[seat]
    return replace(state, hands=tuple(hands))


def explain_cards(hand: Cards, move: Move) -> Refusal | None:
    """Why a move is not a verb with one or more cards of one rank from this hand."""
    if not move.cards or move.target or move.words:
        return refusal("wrong_form", form=f"{move.verb} CARD")
    if missing := without(move.cards, hand):
        return refusal("not_held", cards=missing)
    if len({card.rank for card in move.cards}) > 1:
        return refusal("mixed_ranks")
    return None


def plays_of_one_rank(verb: str, cards: Iterable[Card], most: int) -> list[Move]:
    """Every way to play from one to `most` of these cards, all of one rank."""
    moves: list[Move] = []
    for _, alike in groupby(sorted(cards), attrgetter("rank")):
        moves += _plays(verb, tuple(alike), most)
    return moves


@cache
def _plays(verb: str, cards: Cards, most: int) -> tuple[Move, ...]:
    sizes = range(1, min(most, len(cards)) + 1)
    choices = dict.fromkeys([chosen for size in sizes for chosen in combinations(cards, size)])
    return tuple([Move(verb, chosen) for chosen in choices])
