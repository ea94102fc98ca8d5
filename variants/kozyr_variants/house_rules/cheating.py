"""Any card may be played, and any may be called. An example of a rule with state of its own."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from kozyr.game import (
    EVERYONE,
    Card,
    Cards,
    EventView,
    Fact,
    HouseRule,
    Move,
    Rank,
    Refusal,
    SideMove,
    Step,
    without,
)
from kozyr_variants.durak import Bout, DurakRules, DurakState


class Play(Struct, frozen=True):
    seat: int
    cards: Cards
    honest: bool
    before: Bout
    moved_since: tuple[int, ...]  # the seats that have had a turn while it was the last


class Cheats(Struct, frozen=True):
    plays: tuple[Play, ...] = ()  # of this bout, in order
    wrong: tuple[int, ...] = ()  # seats that have called wrongly in this bout
    caught: tuple[int, ...] = ()  # seats that must play honestly from now on


def callers(state: DurakState) -> list[int]:
    own = CHEATING.state_of(state)
    seats = [seat for seat in state.in_game if seat not in own.wrong]
    return [seat for seat in seats if any(play.seat != seat for play in own.plays)]


def honest_moves(rules: DurakRules, state: DurakState, seat: int) -> Sequence[Move]:
    return rules.legal_moves(CHEATING.with_state(state, caught=(seat,)), seat)


def play_called(state: DurakState, caller: int, card: Card) -> tuple[int, Play]:
    """Another seat's play of this card, with its number. Of twins it is the first cheat."""
    plays = enumerate(CHEATING.state_of(state).plays)
    meant = [(at, play) for at, play in plays if play.seat != caller and card in play.cards]
    return min(meant, key=lambda pair: pair[1].honest)


def cheats(rules: DurakRules, state: DurakState, seat: int) -> set[Move]:
    return set(rules.legal_moves(state, seat)).difference(honest_moves(rules, state, seat))


class Cheating(DurakRules):
    def may_beat(self, state: DurakState, card: Card, attack: Card) -> bool:
        free = state.bout.defender not in CHEATING.state_of(state).caught
        return free or super().may_beat(state, card, attack)

    def may_throw(self, state: DurakState, seat: int) -> set[Rank]:
        caught = seat in CHEATING.state_of(state).caught
        return super().may_throw(state, seat) if caught else set(Rank)

    def sensible_moves(self, state: DurakState, seat: int, moves: Sequence[Move]) -> Sequence[Move]:
        honest = set(honest_moves(self, state, seat))
        return super().sensible_moves(state, seat, [move for move in moves if move in honest])

    def make_move(self, state: DurakState, seat: int, move: Move, step: Step) -> DurakState:
        plays, after = CHEATING.state_of(state).plays, super().make_move(state, seat, move, step)
        if cards := without(after.bout.cards, state.bout.cards):
            honest = move in honest_moves(self, state, seat)
            plays += (Play(seat, cards, honest, state.bout, (seat,)),)
        elif plays:
            plays = (*plays[:-1], replace(plays[-1], moved_since=(*plays[-1].moved_since, seat)))
        return CHEATING.with_state(after, plays=plays)

    def owed_a_turn(self, state: DurakState) -> set[int]:
        moved = [seat for play in CHEATING.state_of(state).plays[-1:] for seat in play.moved_since]
        return super().owed_a_turn(state) | set(callers(state)).difference(moved)

    def end_bout(self, state: DurakState, step: Step) -> DurakState:
        return super().end_bout(CHEATING.with_state(state, plays=(), wrong=()), step)

    def still_stands(self, move: Move, missed: Sequence[EventView]) -> bool:
        # To pass is to let every card stand, so the player must have seen them all.
        unseen = move.verb == "pass" and any(event.count for event in missed)
        return not unseen and super().still_stands(move, missed)

    def player_facts(self, state: DurakState, seat: int) -> dict[str, Fact]:
        caught = seat in CHEATING.state_of(state).caught
        return {**super().player_facts(state, seat), "caught": caught or None}


class Call(SideMove[DurakRules, DurakState]):
    verb = "call"

    def seats(self, state: DurakState) -> list[int]:
        return callers(state)

    def moves(self, state: DurakState, seat: int) -> list[Move]:
        plays = [play for play in CHEATING.state_of(state).plays if play.seat != seat]
        cards = dict.fromkeys([card for play in plays for card in play.cards])
        return [Move("call", (card,)) for card in cards]

    def is_sensible(self, state: DurakState, seat: int, move: Move) -> bool:
        return not play_called(state, seat, move.cards[0])[1].honest

    def apply(self, state: DurakState, seat: int, move: Move, step: Step) -> DurakState:
        own = CHEATING.state_of(state)
        at, called = play_called(state, seat, move.cards[0])
        kind = "called_wrongly" if called.honest else "cheat_caught"
        step.announce(kind, seat, move.cards, seen_by=EVERYONE, accused=called.seat)
        if called.honest:
            state = CHEATING.with_state(state, wrong=(*own.wrong, seat))
            return self.rules.settle_bout(state, step) if seat in state.bout.closing else state
        for play in reversed(own.plays[at:]):
            state = self.rules.give_from_bout(state, play.seat, play.cards, step, "sent_back")
        state = CHEATING.with_state(state, plays=own.plays[:at], caught=(*own.caught, called.seat))
        return self.rules.settle_bout(self.rules.rewind_bout(state, called.before), step)

    def interrupts(self, before: DurakState, after: DurakState) -> bool:
        return after.bout.cards != before.bout.cards

    def explain(self, state: DurakState, seat: int, move: Move) -> Refusal:
        if seat in CHEATING.state_of(state).wrong:
            return CHEATING.refusal("called_wrongly")
        return CHEATING.refusal("cannot_call" if seat in state.in_game else "out_cannot_call")


CHEATING = HouseRule(
    id="cheating",
    title="Cheating",
    family=DurakRules,
    rules=Cheating,
    side_moves=(Call,),
    state=Cheats,
    risky_moves=cheats,
    order=20,  # what is honest is whatever the other rules allow
    seat_facts=("accused",),
    rules_text="You may defend with any card, and throw in any card. Anyone else who is still in "
    "the game may call a card of this bout, in or out of turn. If it was a cheat, it goes back to "
    "its owner with every card laid after it, and he must play honestly for the rest of the game. "
    "If it was honest, the caller may not call again in this bout. A bout ends only when all who "
    "could call have had a turn, and what nobody called stands.",
    labels={
        "en": {
            "verb.call": "Call a cheat",
            "verb.call if cards": "Call {cards} a cheat",
            "prompt if can.call !waited !can.attack": "You may call a card that you think a cheat",
            "prompt if can.pass can.call phase=closing": "Call a cheat, or pass to end the bout",
            "risky": "This is a cheat, and the others may call it.",
            "fact.caught": "Caught cheating",
            "event.cheat_caught": "{seat} calls {cards}: {accused} is caught cheating",
            "event.called_wrongly": "{seat} calls {cards}, but it is honest",
            "event.sent_back": "{seat} takes back {cards}",
            "rule.called_wrongly": "After a wrong call, you cannot call again in this bout.",
            "rule.cannot_call": "Call one card that another player has laid in this bout.",
            "rule.out_cannot_call": "You are out of the game, so you cannot call.",
        },
        "ru": {
            "title": "Шулерский дурак",
            "rules_text": "Отбиваться и подкидывать можно любыми картами. Любой другой игрок, не "
            "вышедший из игры, может оспорить карту этого захода — в свой ход или вне очереди. "
            "Если это обман, карта и все положенные после неё возвращаются владельцам, а пойманный "
            "до конца партии играет честно. Если карта честная, ошибившийся до конца захода больше "
            "не спорит. Заход кончается, только когда слово получили все, кто мог спорить; "
            "неоспоренное остаётся в силе.",
            "verb.call": "Оспорить",
            "verb.call if cards": "Оспорить {cards:object}",
            "typed.call": "оспариваю, не верю, обман, жульничество",
            "prompt if can.call !waited !can.attack": "Подозрительную карту можно оспорить",
            "prompt if can.pass can.call phase=closing": "Оспорьте карту или спасуйте, чтобы "
            "закончить заход",
            "risky": "Это обман, и его могут оспорить.",
            "fact.caught": "Обман раскрыт",
            "event.cheat_caught": "{seat} оспаривает {cards}: {accused} попадается на обмане",
            "event.cheat_caught if cards": (
                "{seat} оспаривает {cards:object}: {accused} попадается на обмане"
            ),
            "event.called_wrongly": "{seat} оспаривает {cards}, но карта честная",
            "event.called_wrongly if cards": "{seat} оспаривает {cards:object}, но карта честная",
            "event.sent_back": "{seat} забирает обратно {cards}",
            "event.sent_back if cards": "{seat} забирает обратно {cards:object}",
            "rule.called_wrongly": "После ошибки до конца захода спорить нельзя.",
            "rule.cannot_call": "Оспорить можно одну чужую карту из этого захода.",
            "rule.out_cannot_call": "Вы вышли из игры, поэтому спорить не можете.",
        },
    },
)
