"""Who attacks, who defends, and who throws in."""

from collections.abc import Sequence
from functools import cache

from kozyr.game import Card, Rules, Suit
from kozyr_variants.durak.state import Bout, OptionsT, StateT


class TurnRules(Rules[StateT, OptionsT]):
    """The part of `DurakRules` that is about seats."""

    def seats_by_team(self) -> Sequence[tuple[int, ...]]:
        teams = (0, 1) if self.options.teams else ()
        return [tuple(range(team, self.seats, 2)) for team in teams]

    def is_trump(self, card: Card, trump: Suit | None) -> bool:
        """Whether a card is a trump: one of the trump suit. `beats` and the bots ask this."""
        return card.suit is trump and trump is not None

    def first_attacker(self, state: StateT) -> int:
        """The holder of the lowest trump. Of two, or with none, the first left of the dealer."""
        seats = self.clockwise_from(self.left_of(state.dealer))
        trumps = [
            (card, order)
            for order, seat in enumerate(seats)
            for card in state.hands[seat]
            if self.is_trump(card, state.trump)
        ]
        return seats[min(trumps)[1] if trumps else 0]

    def next_turn(self, state: StateT) -> int:
        """Whose turn it is to attack after this bout. A defender who took is skipped."""
        bout = state.bout
        defending_turn = self.left_of(bout.turn) if self.options.teams else bout.defender
        return self.left_of(defending_turn) if bout.taken else defending_turn

    def player_of(self, state: StateT, turn: int) -> int | None:
        """Who plays a seat's turn: the first from there, of its team if any, to hold cards."""
        seats = self.clockwise_from(turn)
        for seat in seats[::2] if self.options.teams else seats:
            if state.hands[seat]:
                return seat
        return None

    def defender_against(self, state: StateT, turn: int, attacker: int) -> int | None:
        """Who must defend when `attacker` plays this turn. None if no opponent holds a card."""
        defender = self.player_of(state, self.left_of(turn if self.options.teams else attacker))
        return None if defender == attacker else defender

    def throwers(self, state: StateT) -> Sequence[int]:
        """The seats that may add cards to this bout, clockwise from the attacker."""
        bout = state.bout
        if self.options.throwers == "all":
            seats = self.opponents(bout, starting_at=bout.attacker)
        elif self.options.throwers == "neighbours":
            following = self.opponents(bout, starting_at=bout.defender)
            neighbour = next(seat for seat in following if state.places[seat] is None)
            seats = [bout.attacker] if neighbour == bout.attacker else [bout.attacker, neighbour]
        else:
            seats = [bout.attacker]
        return [seat for seat in seats if state.hands[seat]]

    def opponents(self, bout: Bout, starting_at: int) -> Sequence[int]:
        """Every seat outside the defending side, clockwise."""
        return _opponents(self.seats, self.options.teams, bout.defender, starting_at)

    def drawing_order(self, state: StateT) -> Sequence[int]:
        """Who draws when after a bout: the attacker, the rest clockwise, the defender last."""
        bout = state.bout
        others = [seat for seat in self.clockwise_from(bout.attacker) if seat != bout.defender]
        return [*others, bout.defender]


def team_of(seat: int) -> int:
    return seat % 2


@cache
def _opponents(seats: int, teams: bool, defender: int, first: int) -> tuple[int, ...]:
    own_side = range(team_of(defender), seats, 2) if teams else (defender,)
    return tuple([seat for seat in (*range(first, seats), *range(first)) if seat not in own_side])
