"""A game of throw-in Durak: the start, what follows each bout, and the end."""

from collections.abc import Mapping

from msgspec.structs import replace

from kozyr.game import (
    EVERYONE,
    Audience,
    Card,
    Cards,
    Facts,
    Move,
    OptionError,
    Place,
    Result,
    RigError,
    Step,
    check_seat,
)
from kozyr_variants.durak.bout import PASS, TAKE
from kozyr_variants.durak.dealing import STOCK
from kozyr_variants.durak.position import DurakPosition, lay_out_position
from kozyr_variants.durak.scene import SceneRules
from kozyr_variants.durak.state import Bout, DurakState, OptionsT, StateT, turned_index
from kozyr_variants.durak.tactics import Appraiser
from kozyr_variants.durak.turns import team_of

_BOUT = Place("bout")


class DurakRules(SceneRules[StateT, OptionsT]):
    """Throw-in Durak. Subclass it, as `DurakRules[MyState, MyOptions]` if you extend those."""

    position_type = DurakPosition
    skipped_by_position = ("start", "deal")
    _most_overridden = (  # a new package's README leads with these
        *("beats", "is_trump", "may_beat", "may_throw", "limit", "deck", "trump_suit"),
        *("hand_seen_by", "picks_up", "next_turn", "table_facts", "sensible_moves"),
    )

    def check_options(self) -> None:
        seats, cards = self.seats, len(self.deck())
        if seats > (most := cards // self.hand_size):
            message = f"A deck of {cards} cards serves at most {most} seats, not {seats}."
            values = {"cards": cards, "most": most, "seats": seats}
            raise OptionError(message, "deck", "seats", problem="deck_too_small", **values)
        if self.options.teams and seats not in (4, 6):
            message = f"teams needs 4 or 6 seats, not {seats}."
            raise OptionError(message, "teams", "seats", problem="teams_seats", seats=seats)
        check_seat("first_attacker", self.options.first_attacker, seats)

    # The start

    def start(self, step: Step) -> StateT:
        return self._open_first_bout(self.deal(step), self.options.first_attacker, step)

    def start_at(self, position: DurakPosition, step: Step) -> StateT:
        attacker = self.options.first_attacker if position.attacker is None else position.attacker
        state = self.go_out(lay_out_position(self, position, attacker, step), step)
        if self.ending(state):
            raise RigError("In the position the game is over: two opponents must hold cards.")
        return self._open_first_bout(state, attacker, step)

    def _open_first_bout(self, state: StateT, attacker: int | None, step: Step) -> StateT:
        if attacker is None:
            attacker = self.first_attacker(state)
            step.disclose("first_attacker", attacker)
        return self.open_bout(state, attacker, step)

    # From bout to bout

    def open_bout(self, state: StateT, turn: int, step: Step) -> StateT:
        """Begin a bout, given whose turn it is to attack."""
        attacker = self.player_of(state, turn)
        assert attacker is not None
        defender = self.defender_against(state, turn, attacker)
        assert defender is not None
        limit = self.limit(state, defender)
        step.announce("bout_opened", attacker, bout=state.bouts + 1, defender=defender, limit=limit)
        return replace(state, bout=Bout(turn, attacker, defender, limit))

    def apply(self, state: StateT, seat: int, move: Move, step: Step) -> StateT:
        return self.settle_bout(self.make_move(state, seat, move, step), step)

    def settle_bout(self, state: StateT, step: Step) -> StateT:
        """After the table has changed: end the bout if it is over and nobody is owed a turn."""
        if state.bout.closing or state.bout.still_asked is not None:
            state = replace(state, bout=replace(state.bout, closing=(), still_asked=None))
        over = self.bout_is_over(state)
        if over and (owed := self.owed_a_turn(state)):
            seats = tuple([at for at in self.clockwise_from(state.bout.attacker) if at in owed])
            closing = seats if self.options.throw_order == "free" else seats[:1]
            state, over = replace(state, bout=replace(state.bout, closing=closing)), False
        if self.options.auto_pass:
            asked = () if over else (*self.waiting_for(state), *self.may_act(state))
            why = " to close" if state.bout.closing else ""
            step.disclose("auto_pass", ",".join(map(str, asked)) + why)
        return self.end_bout(state, step) if over else state

    def end_bout(self, state: StateT, step: Step) -> StateT:
        """Clear the table, fill the hands, see who is out, then end the game or play on."""
        bout, stock = state.bout, state.stock
        state = self.pick_up(state, step) if bout.taken else self.discard(state, step)
        state = self.go_out(self.refill(state, step), step)
        idle = bout.taken and len(state.stock) == len(stock)
        state = replace(
            state,
            bout=replace(bout, attacks=(), defences=(), passed=()),
            bouts=state.bouts + 1,
            idle_bouts=state.idle_bouts + 1 if idle else 0,
        )
        if ending := self.ending(state):
            return replace(state, ending=ending)
        return self.open_bout(state, self.next_turn(state), step)

    def picks_up(self, state: StateT) -> int:
        """The seat, still in the game, that gets the cards of a taken bout: the defender."""
        return state.bout.defender

    def pick_up(self, state: StateT, step: Step) -> StateT:
        """After a taken bout, whoever `picks_up` gets every card on the table."""
        return self.give_from_bout(state, self.picks_up(state), state.bout.cards, step, "picked_up")

    def give_from_bout(
        self, state: StateT, seat: int, cards: Cards, step: Step, event: str
    ) -> StateT:
        """Put cards of the bout in a hand, for all to see. The caller takes them off the table."""
        hand = Place("hand", seat)
        step.announce(event, seat, cards, seen_by=EVERYONE, source=_BOUT, destination=hand)
        return replace(state, hands=state.hands_with(seat, cards))

    def rewind_bout(self, state: StateT, earlier: Bout) -> StateT:
        """Put the bout back as it was, with what a variant remembers of it. Hands stay."""
        return replace(state, bout=earlier)

    def discard(self, state: StateT, step: Step) -> StateT:
        """After a beaten bout, its cards leave the game face down."""
        seat, cards = state.bout.defender, state.bout.cards
        pile = Place("discard")
        step.announce("discarded", seat, cards, seen_by=EVERYONE, source=_BOUT, destination=pile)
        return replace(state, discard=state.discard + cards)

    def refill(self, state: StateT, step: Step) -> StateT:
        """Fill each hand to six while the stock lasts, one seat at a time."""
        if not state.stock:
            return state
        for seat in self.drawing_order(state):
            lacking = self.hand_size - len(state.hands[seat])
            if lacking > 0 and (drawn := state.stock[:lacking]):
                step.announce(
                    "drew",
                    seat,
                    drawn,
                    seen_by=self.hand_seen_by(state, seat),
                    shown=_turned_among(drawn, state),
                    source=STOCK,
                    destination=Place("hand", seat),
                )
                hands = state.hands_with(seat, drawn)
                state = replace(state, hands=hands, stock=state.stock[lacking:])
        return state

    def go_out(self, state: StateT, step: Step) -> StateT:
        """Every seat left without cards is out. Those that go out together share a place."""
        if all(state.hands):
            return state
        in_game, places = state.in_game, list(state.places)
        for seat in in_game:
            if not state.hands[seat]:
                places[seat] = self.seats - len(in_game) + 1
                step.announce("went_out", seat)
        return replace(state, places=tuple(places))

    # The end

    def ending(self, state: StateT) -> str | None:
        """Why the game ends after this bout, or None if it goes on."""
        in_game = state.in_game
        if not in_game:
            return "draw"
        if self.options.teams and len({team_of(seat) for seat in in_game}) == 1:
            return "team_out"
        if len(in_game) == 1:
            return "fool"
        return "stall" if state.idle_bouts >= self.options.stall_bouts else None

    def result(self, state: StateT) -> Result | None:
        if state.ending is None:
            return None
        return Result(
            places=self.places(state),
            losers=self.losers(state),
            reason=state.ending,
            facts=self.result_facts(state),
        )

    def settled_places(self, state: StateT) -> Mapping[int, int]:
        return {seat: place for seat, place in enumerate(state.places) if place}

    def losers(self, state: StateT) -> tuple[int, ...]:
        """The fool, or every seat of the team that is left. A draw or a stall has none."""
        if state.ending == "team_out":
            return tuple(range(team_of(state.in_game[0]), self.seats, 2))
        return tuple(state.in_game) if state.ending == "fool" else ()

    def places(self, state: StateT) -> tuple[int, ...]:
        """By seat: the order of going out, or with teams 2 for the losers and 1 for the rest."""
        if self.options.teams:
            losers = self.losers(state)
            return tuple([2 if seat in losers else 1 for seat in range(self.seats)])
        last = self.seats - len(state.in_game) + 1
        return tuple([place or last for place in state.places])

    def result_facts(self, state: StateT) -> Facts:
        """What else the result records."""
        return {"bouts": state.bouts}

    def rematch_options(self, result: Result) -> OptionsT:
        fool = result.losers[0] if len(result.losers) == 1 else None
        return replace(self.options, first_dealer=fool, first_attacker=None)

    # When time runs out

    def fallback(self, state: StateT, seat: int) -> Move:
        """Pass; or beat the attack cheaply if all of it can be beaten; or lead the worst card."""
        moves = self.sensible_moves(state, seat, self.legal_moves(state, seat))
        if PASS in moves:
            return PASS
        appraiser = Appraiser(self, state.trump)
        if TAKE in moves:
            plan = appraiser.plan_defence(moves, state.bout.unbeaten)
            return plan[0] if plan else TAKE
        return min(moves, key=lambda move: (len(move.cards), appraiser.cost(move)))


def _turned_among(drawn: Cards, state: DurakState) -> dict[Card, Audience] | None:
    """Everyone sees the turned card drawn, but not its twin."""
    if not state.turned or state.turned not in drawn or (turned_index(state) or 0) >= len(drawn):
        return None
    return {state.turned: EVERYONE}
