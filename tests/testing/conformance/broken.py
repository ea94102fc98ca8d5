"""Crazy Eights, spoilt in one way at a time. The classes marked `fails` say how they must fail."""

import random
from typing import Annotated

from msgspec import Meta
from msgspec.structs import force_setattr, replace

from kozyr.game import EVERYONE, Card, Cell, Column, Move, Place, Rank, Refusal, Row, Zone, only
from tests.plugins.examples import CRAZY_EIGHTS

Eights = CRAZY_EIGHTS.rules
BROKEN = {}


def variant_of(rules, **changes):
    return CRAZY_EIGHTS.derive(id="spoilt", title="Spoilt", rules=rules, **changes)


def fails(message):
    def register(rules):
        BROKEN[rules.__name__] = variant_of(rules), message
        return rules

    return register


def holds_an_eight(state, seat):
    return any(card.rank is Rank.EIGHT for card in state.hands[seat])


def with_facts(scene, **facts):
    return replace(scene, facts={**scene.facts, **facts})


# Leaks


@fails(r"A leak through a fact: next is '\w\w' in one game, '\w\w' in the other")
class FactNamesTheTopOfTheStock(Eights):
    def scene(self, state):
        return with_facts(super().scene(state), next=str(state.stock[0]) if state.stock else None)


@fails(r"A leak through a fact: wild of seat \d is")
class FactTellsWhoHoldsAnEight(Eights):
    def scene(self, state):
        players = tuple({"wild": holds_an_eight(state, seat)} for seat in range(self.seats))
        return replace(super().scene(state), players=players)


@fails(r"A leak through an event: drew shows seat \d the card")
class EventShowsADrawnCard(Eights):
    def apply(self, state, seat, move, step):
        state = super().apply(state, seat, move, step)
        step.events[:] = [
            replace(event, seen_by=EVERYONE) if event.kind == "drew" else event
            for event in step.events
        ]
        return state


@fails(r"A leak through an event: named.values.suit is \w in one game, \w in the other,")
class EventTellsTheSuitOfADrawnCard(Eights):
    def apply(self, state, seat, move, step):
        state = super().apply(state, seat, move, step)
        if move.verb == "draw":
            step.announce("named", seat, suit=state.hands[seat][-1].suit)
        return state


@fails(r"A leak through a legal move: legal_moves\(\) has .* only in one game")
class MoveDependsOnTheNextHand(Eights):
    def legal_moves(self, state, seat):
        moves = super().legal_moves(state, seat)
        if holds_an_eight(state, self.left_of(seat)) and Move("pass") not in moves:
            moves.append(Move("pass"))
        return moves

    def _is_over(self, state):
        return not all(state.hands) or state.idle_turns >= self.seats


@fails(r"A leak through who is waited for: waiting_for\(\) is")
class SkipsWhoeverCannotPlay(Eights):
    def waiting_for(self, state):
        seats = self.clockwise_from(state.turn)
        able = [seat for seat in seats if len(self.legal_moves(state, seat)) > 1]
        return (able[0] if able and not state.has_drawn else state.turn,)

    def apply(self, state, seat, move, step):
        return super().apply(replace(state, turn=seat), seat, move, step)


@fails(r"A leak through who is waited for: may_act\(\) is")
class OnlyHoldersOfAnEightMayAct(Eights):
    def may_act(self, state):
        return tuple(s for s in range(self.seats) if s != state.turn and holds_an_eight(state, s))

    def legal_moves(self, state, seat):
        return super().legal_moves(state, seat) if seat == state.turn else []


@fails(r"A leak through a refusal: the answer to 'play \w\w.*' is .*in_stock")
class RefusalTellsWhereACardIs(Eights):
    def explain(self, state, seat, move):
        if move.cards and move.cards[0] in state.stock:
            return Refusal("in_stock", "That card is still in the stock.")
        return super().explain(state, seat, move)


@fails(r"A leak through the scores")
class ScoresCountTheHands(Eights):
    def scene(self, state):
        scores = tuple(sum(map(self.penalty, hand)) for hand in state.hands)
        return replace(super().scene(state), scores=scores)


@fails(r"A leak through the score sheet")
class SheetCountsTheHands(Eights):
    def score_sheet(self, state):
        return [Row(tuple(Cell(points=sum(map(self.penalty, h))) for h in state.hands))]


@fails(r"A leak through the result")
class ResultTellsOfHiddenHands(Eights):
    def scene(self, state):
        scene = super().scene(state)
        zones = [replace(z, seen_by=only(z.seat)) if z.name == "hand" else z for z in scene.zones]
        return replace(scene, zones=tuple(zones))


@fails(r"Too few replays remain to judge its secrecy")
class DisclosesEverything(Eights):
    def start(self, step):
        state = super().start(step)
        step.disclose("everything", repr(state))
        return state

    def apply(self, state, seat, move, step):
        state = super().apply(state, seat, move, step)
        step.disclose("everything", repr(state))
        return state


# Cards


@fails(r"The card \w\w is duplicated: it lies in stock and in hand of seat \d")
class DrawnCardStaysInTheStock(Eights):
    def apply(self, state, seat, move, step):
        after = super().apply(state, seat, move, step)
        return replace(after, stock=state.stock) if state.stock else after


@fails(r"Cards are lost: no zone holds \w\w")
class PileKeepsOnlyItsTop(Eights):
    def apply(self, state, seat, move, step):
        state = super().apply(state, seat, move, step)
        return replace(state, pile=state.pile[-1:])


@fails(r"Two zones named stock have the same seat and index")
class TwoStocks(Eights):
    def scene(self, state):
        scene = super().scene(state)
        return replace(scene, zones=(*scene.zones, Zone("stock")))


@fails(r"the fact 'top' is a Card")
class CardAsAFact(Eights):
    def scene(self, state):
        return with_facts(super().scene(state), top=state.pile[-1])


# Determinism


@fails(r"The rules use the `random` module.*step.chance")
class ShufflesWithRandom(Eights):
    def start(self, step):
        state = super().start(step)
        return replace(state, stock=tuple(random.sample(state.stock, len(state.stock))))


@fails(r"not deterministic: the same seed and moves gave another state")
class ShufflesWithItsOwnGenerator(Eights):
    def start(self, step):
        state = super().start(step)
        return replace(state, stock=tuple(random.Random().sample(state.stock, len(state.stock))))


@fails(r"not deterministic: .* keep all that changes in the state")
class CountsOnItself(Eights):
    passes = 0

    def apply(self, state, seat, move, step):
        self.passes += 1
        step.announce("passed", seat, number=self.passes)
        return super().apply(state, seat, move, step)


@fails(r"the legal moves differ in a second process.*order of a set")
class ListsMovesInSetOrder(Eights):
    def legal_moves(self, state, seat):
        return list(set(super().legal_moves(state, seat)))


@fails(r"The state can be mutated: state.hands\[0\] is a list")
class HandsAreLists(Eights):
    def start(self, step):
        state = super().start(step)
        return replace(state, hands=tuple(map(list, state.hands)))


@fails(r"The rules mutated a state")
class ForcesAFrozenField(Eights):
    def apply(self, state, seat, move, step):
        force_setattr(state, "dealer", seat)
        return super().apply(state, seat, move, step)


# Turns and endings


@fails(r"A dead end: the table waits for seat \d, who has no legal move")
class CannotPass(Eights):
    def legal_moves(self, state, seat):
        return [move for move in super().legal_moves(state, seat) if move.verb != "pass"]


@fails(r"A dead end: result\(\) is None, yet waiting_for\(\) names no seat")
class WaitsForNobody(Eights):
    def waiting_for(self, state):
        return () if state.has_drawn else (state.turn,)


@fails(r"An endless game: result\(\) is still None after 2000 random moves")
class NeverEnds(Eights):
    def _is_over(self, state):
        return False


@fails(r"they must not overlap")
class WaitsForASeatThatMerelyMayAct(Eights):
    def may_act(self, state):
        return tuple(range(self.seats))


@fails(r"The result is malformed: places must count from 1")
class PlacesFromZero(Eights):
    def result(self, state):
        result = super().result(state)
        return result and replace(result, places=tuple(place - 1 for place in result.places))


@fails(r"The result is malformed: the settlement must sum to zero")
class SettlesNothingBack(Eights):
    def result(self, state):
        result = super().result(state)
        return result and replace(result, settlement=result.scores)


@fails(r"The sheet has a value for mood, which sheet_columns\(\) lacks")
class WritesInAColumnThatItLacks(Eights):
    def score_sheet(self, state):
        return [Row((Cell(values={"mood": "calm"}),) * self.seats)]


@fails(r"whole numbers in its numeric columns")
class WritesTextAmongNumbers(WritesInAColumnThatItLacks):
    def sheet_columns(self):
        return [Column("mood")]


@fails(r"seats_by_team\(\) gives .*: each must be a seat, and in one team")
class PlaysForBothTeams(Eights):
    def seats_by_team(self):
        return [(0, 1), (1,)]


@fails(r"first_dealer is 9")
class RematchCannotBePlayed(Eights):
    def rematch_options(self, result):
        return replace(self.options, first_dealer=9)


# Moves


@fails(r"The listed move 'play 8\w s' does not parse back")
class SuitsInLowerCase(Eights):
    def legal_moves(self, state, seat):
        moves = super().legal_moves(state, seat)
        return [replace(move, words=tuple(map(str.lower, move.words))) for move in moves]


@fails(r"lists 'draw' twice")
class ListsAMoveTwice(Eights):
    def legal_moves(self, state, seat):
        return [*super().legal_moves(state, seat), Move("draw")]


@fails(r"apply\(\) at .*broken.py:\d+ raised ZeroDivisionError")
class RaisesOnAnEight(Eights):
    def apply(self, state, seat, move, step):
        return 1 / 0 if move.words else super().apply(state, seat, move, step)


@fails(r"Refusing 'play' from seat \d, explain\(\) or its Refusal raised IndexError")
class ExplainsOnlyWellFormedMoves(Eights):
    def explain(self, state, seat, move):
        if move.verb == "play" and move.cards[0] == Card("AS"):
            return None
        return super().explain(state, seat, move)


@fails(r"fallback\(\) gives 'pass', which seat \d may not play")
class AlwaysFallsBackOnPassing(Eights):
    def fallback(self, state, seat):
        return Move("pass")


@fails(r"There is no English label for event.sighed")
class UnlabelledEvent(Eights):
    def apply(self, state, seat, move, step):
        step.announce("sighed", seat)
        return super().apply(state, seat, move, step)


@fails(r"There is no English label for verb.knock, word.twice")
class UnlabelledMove(Eights):
    def legal_moves(self, state, seat):
        return [*super().legal_moves(state, seat), Move("knock", words=("twice",))]


@fails(r"The en label event.named uses \{suit\}, which the event lacks")
class EventLacksAValue(Eights):
    def apply(self, state, seat, move, step):
        step.announce("named", seat)
        return super().apply(state, seat, move, step)


# Sound, though they come close


class SkipsOpenly(SkipsWhoeverCannotPlay):
    def start(self, step):
        return self.declared(super().start(step), step)

    def apply(self, state, seat, move, step):
        return self.declared(super().apply(state, seat, move, step), step)

    def declared(self, state, step):
        step.disclose("skipped_to", self.waiting_for(state)[0])
        return state


class FlashesADrawnCard(EventShowsADrawnCard):
    def apply(self, state, seat, move, step):
        state = super().apply(state, seat, move, step)
        step.events[:] = [replace(event, fleeting=event.kind == "drew") for event in step.events]
        return state


class BuriesCardsFaceDown(Eights):
    """Hidden cards are moved by name, and reshuffled while still hidden."""

    def legal_moves(self, state, seat):
        buries = [Move("play", (card,), words=("0",)) for card in sorted(state.hands[seat])]
        return [*(buries if len(buries) > 5 else ()), *super().legal_moves(state, seat)]

    def apply(self, state, seat, move, step):
        if move.words != ("0",):
            return super().apply(state, seat, move, step)
        step.announce("played", seat, move.cards, seen_by=only(seat), destination=Place("stock"))
        hand = tuple(card for card in state.hands[seat] if card not in move.cards)
        stock = step.chance.shuffle(state.stock + move.cards)
        return replace(state.with_hand(seat, hand), stock=stock)


class OpenHands(Eights):
    def scene(self, state):
        scene = super().scene(state)
        zones = [replace(z, seen_by=EVERYONE) if z.name == "hand" else z for z in scene.zones]
        return replace(scene, zones=tuple(zones))


# Sound until an option is set


class RareOptions(CRAZY_EIGHTS.options, frozen=True):
    cursed: Annotated[bool, Meta(description="Loses a card.")] = False


class BreaksUnderAnOption(Eights):
    def start(self, step):
        state = super().start(step)
        return replace(state, stock=state.stock[1:]) if self.options.cursed else state
