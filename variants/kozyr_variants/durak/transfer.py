"""The plugin for `transfer-durak` (perevodnoy): the defender may pass the attack on."""

from functools import partial
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import replace
from typing_extensions import TypeVar

from kozyr.game import EVERYONE, Card, Move, Place, Refusal, Step, Variant, hookimpl
from kozyr_variants.durak.bout import explain_cards, plays_of_one_rank
from kozyr_variants.durak.labels import refusal_in
from kozyr_variants.durak.options import DurakOptions
from kozyr_variants.durak.rules import DurakRules
from kozyr_variants.durak.state import Bout, DurakState
from kozyr_variants.durak.throw_in import DURAK
from kozyr_variants.durak.transfer_labels import ENGLISH, RUSSIAN, WHOLE_RULES_TEXT

refusal = partial(refusal_in, {**DURAK.labels["en"], **ENGLISH})


class TransferOptions(DurakOptions, frozen=True):
    show_trump: Annotated[
        bool,
        Meta(description="Once a bout, showing the trump of the attack's rank transfers it."),
    ] = False
    first_bout_transfer: Annotated[
        bool, Meta(description="Transfers are allowed in the first bout too.")
    ] = True


class TransferState(DurakState, frozen=True):
    """A game of transfer Durak."""

    trump_shown: bool = False  # in this bout
    shown_at: int = 0  # how many cards were on the table when it was shown


StateT = TypeVar("StateT", bound=TransferState, default=TransferState)
OptionsT = TypeVar("OptionsT", bound=TransferOptions, default=TransferOptions)


class TransferRules(DurakRules[StateT, OptionsT]):
    """Throw-in Durak with two more answers for the defender: `transfer` and `show`."""

    state_type: ClassVar[type[DurakState]] = TransferState

    def may_transfer(self, state: StateT) -> bool:
        """Whether this bout allows transfers, and the defender has not yet beaten a card."""
        allowed = self.options.first_bout_transfer or state.bouts > 0
        return allowed and not any(state.bout.defences)

    def may_show(self, state: StateT, card: Card) -> bool:
        """Whether a card of the attack's rank can transfer without being played."""
        allowed = self.options.show_trump and not state.trump_shown
        return allowed and self.is_trump(card, state.trump)

    def transfer_target(self, state: StateT) -> int | None:
        """Who would defend after a transfer. None if no opponent holds a card."""
        bout = state.bout
        return self.defender_against(state, self.left_of(bout.turn), bout.defender)

    def transfers(self, state: StateT) -> list[Move]:
        """Every `transfer` and `show` that keeps the attack within the new defender's limit."""
        bout = state.bout
        rank = bout.attacks[0].rank
        matching = [card for card in state.hands[bout.defender] if card.rank is rank]
        if not matching or not self.may_transfer(state):
            return []
        if (target := self.transfer_target(state)) is None:
            return []
        if (room := self.limit(state, target) - len(bout.attacks)) < 0:
            return []
        shown = dict.fromkeys([card for card in matching if self.may_show(state, card)])
        shows = [Move("show", (card,)) for card in shown]
        return [*shows, *plays_of_one_rank("transfer", matching, room)]

    def answers(self, state: StateT) -> list[Move]:
        return [*self.transfers(state), *super().answers(state)]

    def make_move(self, state: StateT, seat: int, move: Move, step: Step) -> StateT:
        if move.verb == "transfer":
            state = self.lay_attack(state, seat, move.cards, step, "transferred")
        elif move.verb == "show":
            hand = Place("hand", seat)
            step.announce("showed", seat, move.cards, seen_by=EVERYONE, source=hand, fleeting=True)
            state = replace(state, trump_shown=True, shown_at=len(state.bout.cards))
        else:
            return super().make_move(state, seat, move, step)
        return self.pass_attack_on(state, step)

    def pass_attack_on(self, state: StateT, step: Step) -> StateT:
        """The defender becomes the attacker, and the bout takes the new defender's limit."""
        bout, target = state.bout, self.transfer_target(state)
        assert target is not None
        limit, turn = self.limit(state, target), self.left_of(bout.turn)
        step.announce("defender_changed", target, attacker=bout.defender, limit=limit)
        bout = replace(bout, turn=turn, attacker=bout.defender, defender=target, limit=limit)
        return replace(state, bout=bout)

    def open_bout(self, state: StateT, turn: int, step: Step) -> StateT:
        return super().open_bout(replace(state, trump_shown=False, shown_at=0), turn, step)

    def rewind_bout(self, state: StateT, earlier: Bout) -> StateT:
        if state.shown_at > len(earlier.cards):
            state = replace(state, trump_shown=False, shown_at=0)
        return super().rewind_bout(state, earlier)

    def explain(self, state: StateT, seat: int, move: Move) -> Refusal | None:
        bout = state.bout
        if move.verb not in ("transfer", "show") or not bout.attacks or bout.closing:
            return super().explain(state, seat, move)
        if seat != bout.defender:
            return refusal("not_defender")
        if move.verb == "show" and not self.options.show_trump:
            return refusal("no_showing")
        if not self.may_transfer(state):
            return refusal("too_late_to_transfer" if any(bout.defences) else "no_first_transfer")
        return explain_cards(state.hands[seat], move) or self.explain_transfer(state, move)

    def explain_defence(self, state: StateT, move: Move) -> Refusal | None:
        cause = super().explain_defence(state, move)
        if not cause or cause.rule != "does_not_beat" or not self.may_transfer(state):
            return cause
        could = any(other.cards == move.cards for other in self.transfers(state))
        ending = "but can transfer it" if could else "and cannot transfer it"
        template = f"{cause.template.removesuffix('.')}, {ending}."
        return Refusal(cause.rule, template, **cause.values, transfer="yes" if could else "no")

    def explain_transfer(self, state: StateT, move: Move) -> Refusal | None:
        """Why these cards, held and of one rank, cannot pass the attack on."""
        attacks, showing = state.bout.attacks, move.verb == "show"
        if move.cards[0].rank is not attacks[0].rank:
            return refusal("wrong_rank", attack=attacks[0])
        if showing and state.trump_shown:
            return refusal("already_shown")
        if showing and not all(self.may_show(state, card) for card in move.cards):
            return refusal("not_a_trump")
        if (target := self.transfer_target(state)) is None:
            return refusal("nobody_to_transfer_to")
        count = len(attacks) + (0 if showing else len(move.cards))
        if count > (limit := self.limit(state, target)):
            return refusal("transfer_over_limit", count=count, limit=limit)
        return None


TRANSFER_DURAK = DURAK.derive(
    id="transfer-durak",
    title=ENGLISH["title"],
    rules=TransferRules,
    options=TransferOptions,
    rules_text=WHOLE_RULES_TEXT,
    labels={"en": ENGLISH, "ru": RUSSIAN},
)


@hookimpl
def register_variants() -> list[Variant]:
    return [TRANSFER_DURAK]
