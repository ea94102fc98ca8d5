"""A game of throw-in Durak: the start, what follows each bout, and the end."""

from typing import ClassVar, cast

from msgspec.structs import replace

from kozyr.game import (
    EVERYONE,
    Card,
    Cards,
    Facts,
    Move,
    OptionError,
    Place,
    Result,
    Scene,
    Step,
    Suit,
    deck_of,
    only,
)
from kozyr_variants.durak.bout import PASS, TAKE, BoutRules
from kozyr_variants.durak.scene import player_facts, table_facts, zones
from kozyr_variants.durak.state import Bout, DurakState, OptionsT, StateT
from kozyr_variants.durak.tactics import Appraiser
from kozyr_variants.durak.turns import team_of

_STOCK = Place("stock")
_BOUT = Place("bout")


class DurakRules(BoutRules[StateT, OptionsT]):
    """Throw-in Durak. Subclass it, as `DurakRules[MyState, MyOptions]` if you extend those."""

    state_type: ClassVar[type[DurakState]] = DurakState
    hand_size: ClassVar[int] = 6

    def check_options(self) -> None:
        options, seats, cards = self.options, self.seats, len(self.deck())
        if seats > (most := cards // self.hand_size):
            message = f"A deck of {cards} cards serves at most {most} seats, not {seats}."
            raise OptionError(message, "deck", "seats")
        if options.teams and seats not in (4, 6):
            raise OptionError(f"teams needs 4 or 6 seats, not {seats}.", "teams", "seats")
        if (first := options.first_attacker) is not None and first >= seats:
            message = f"first_attacker is {first}, but the seats are 0 to {seats - 1}."
            raise OptionError(message, "first_attacker", "seats")

    # The start

    def deck(self) -> Cards:
        return deck_of(self.options.deck)

    def start(self, step: Step) -> StateT:
        state = self.deal(step)
        attacker = self.options.first_attacker
        if attacker is None:
            attacker = self.first_attacker(state)
            step.disclose("first_attacker", attacker)
        return self.open_bout(state, attacker, step)

    def deal(self, step: Step) -> StateT:
        """Deal the hands, and turn the top of the stock or else the dealer's last card."""
        dealer = self.options.first_dealer
        if dealer is None:
            dealer = step.chance.lot(self.seats, "dealer")
        deal = step.chance.deal(self.deck(), seats=self.seats, dealer=dealer, each=self.hand_size)
        for seat in self.clockwise_from(self.left_of(dealer)):
            hand, held = Place("hand", seat), deal.hands[seat]
            step.announce("dealt", seat, held, seen_by=only(seat), source=_STOCK, destination=hand)

        turned = deal.stock[0] if deal.stock else deal.hands[dealer][-1]
        trump = self.trump_suit(turned)
        step.announce(
            "trump_turned",
            dealer,
            (turned,),
            seen_by=EVERYONE,
            source=_STOCK if deal.stock else Place("hand", dealer),
            destination=Place("trump"),
            trump=trump,
        )
        state = self.state_type(
            hands=deal.hands,
            stock=deal.stock[1:] + deal.stock[:1],
            turned=turned,
            trump=trump,
            dealer=dealer,
            bout=Bout(dealer, dealer, dealer),  # a blank, until the first attacker is known
            places=(None,) * self.seats,
        )
        return cast(StateT, state)

    def trump_suit(self, turned: Card) -> Suit:
        """The trump for the whole game: the suit of the turned card."""
        assert turned.suit is not None
        return turned.suit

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
        state = self.make_move(state, seat, move, step)
        over = self.bout_is_over(state)
        if self.options.auto_pass:
            asked = () if over else (*self.waiting_for(state), *self.may_act(state))
            step.disclose("auto_pass", ",".join(map(str, asked)))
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

    def pick_up(self, state: StateT, step: Step) -> StateT:
        """After a taken bout, the defender gets every card on the table."""
        seat, cards = state.bout.defender, state.bout.cards
        hand = Place("hand", seat)
        step.announce("picked_up", seat, cards, seen_by=EVERYONE, source=_BOUT, destination=hand)
        return replace(state, hands=state.hands_with(seat, cards))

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
                    seen_by=only(seat),
                    shown={state.turned: EVERYONE} if state.turned in drawn else None,
                    source=_STOCK,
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

    # For the table

    def scene(self, state: StateT) -> Scene:
        stockless = len(self.deck()) == self.seats * self.hand_size
        players = [player_facts(state, seat, self.options.teams) for seat in range(self.seats)]
        return Scene(zones(state, stockless), table_facts(state), tuple(players))

    def fallback(self, state: StateT, seat: int) -> Move:
        """Pass; or beat the attack cheaply if all of it can be beaten; or lead the worst card."""
        moves = self.legal_moves(state, seat)
        if PASS in moves:
            return PASS
        appraiser = Appraiser(self, state.trump)
        if TAKE in moves:
            plan = appraiser.plan_defence(moves, state.bout.unbeaten)
            return plan[0] if plan else TAKE
        return min(moves, key=lambda move: (len(move.cards), appraiser.cost(move)))
