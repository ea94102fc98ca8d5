"""Hearts. An example of a whole trick-taking game, with a phase and a playout for its bots."""

from collections.abc import Sequence
from itertools import combinations
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from kozyr import game
from kozyr.game import Card, Cards, Move, Place, Refusal, Step, Suit, only, tricks, without

QUEEN, OPENING = Card("QS"), Card("2C")
GIFT_GOES = (0, 1, 3, 2)  # seats to the left, by the deal's number modulo 4


class Options(game.Options, frozen=True):
    target: Annotated[int, Meta(ge=1, le=500, description="The total that ends the game.")] = 100


class State(game.GameState, frozen=True):
    dealer: int
    hands: tuple[Cards, ...]
    sheet: tuple[tuple[int, ...], ...]  # each finished deal's points, by seat
    won: tuple[Cards, ...] = ((),) * 4
    trick: tuple[tricks.Played, ...] = ()
    last_trick: tuple[tricks.Played, ...] = ()


def points(cards: Cards) -> int:
    return sum([13 if card == QUEEN else card.suit is Suit.HEARTS for card in cards])


def totals(sheet: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    return tuple([sum([deal[seat] for deal in sheet]) for seat in range(4)])


def first_leader(state: State) -> int:
    return next(seat for seat, hand in enumerate(state.hands) if OPENING in hand)


def disclose_leader(state: State, step: Step) -> State:
    """The table waits for him, which tells everyone who holds the two of clubs."""
    step.disclose("first_leader", first_leader(state))
    return state


class Give(game.ExtraPhase["Hearts", State]):
    verb, name = "give", "giving"

    def occasion(self, state: State) -> int | None:
        deal = len(state.sheet) + 1
        return deal if GIFT_GOES[deal % 4] and any(state.hands) else None

    def moves(self, state: State, seat: int) -> list[Move]:
        return [Move("give", cards) for cards in combinations(sorted(state.hands[seat]), 3)]

    def apply(self, state: State, seat: int, move: Move, step: Step) -> State:
        to, cards = (seat + GIFT_GOES[(len(state.sheet) + 1) % 4]) % 4, move.cards
        giver, taker, both = Place("hand", seat), Place("hand", to), only(seat, to)
        step.announce("gave", seat, cards, seen_by=both, source=giver, destination=taker, to=to)
        hands = tricks.put(state.hands, seat, without(state.hands[seat], cards))
        state = replace(state, hands=tricks.put(hands, to, hands[to] + cards))
        return disclose_leader(state, step) if seat == 3 else state

    def explain(self, state: State, seat: int, move: Move) -> Refusal:
        return Refusal("give_three", ENGLISH["rule.give_three"])


class Hearts(game.Rules[State, Options]):
    low_scores_win = True

    def deck(self) -> Cards:
        return game.deck_of(52)

    def start(self, step: Step) -> State:
        dealer = self.options.first_dealer
        return self.deal(step.chance.lot(4, "dealer") if dealer is None else dealer, (), step)

    def deal(self, dealer: int, sheet: tuple[tuple[int, ...], ...], step: Step) -> State:
        state = State(dealer, tricks.deal_hands(self, step, dealer, 13).hands, sheet)
        return state if Give(self).occasion(state) else disclose_leader(state, step)

    def waiting_for(self, state: State) -> tuple[int, ...]:
        if state.trick:
            return (self.left_of(state.trick[-1].seat),)
        if state.last_trick:
            return (tricks.trick_winner(state.last_trick).seat,)
        return (first_leader(state),)

    def limit(self, state: State, cards: Cards) -> tuple[str, list[Card]]:
        """The rule that narrows the cards that follow suit, and those that it leaves."""
        if not state.last_trick and not state.trick:
            return "lead_two_of_clubs", [OPENING]
        if not state.last_trick:
            return "no_points_first", [card for card in cards if not points((card,))]
        if not state.trick and not any(map(points, state.won)):
            return "hearts_unbroken", [card for card in cards if card.suit is not Suit.HEARTS]
        return "", []

    def legal_moves(self, state: State, seat: int) -> list[Move]:
        cards = tricks.follow_suit(state.hands[seat], state.trick)
        return [Move("play", (card,)) for card in sorted(self.limit(state, cards)[1] or cards)]

    def barred_moves(self, state: State, seat: int) -> list[Move]:
        return [Move("play", (card,)) for card in sorted(state.hands[seat])]

    def explain(self, state: State, seat: int, move: Move) -> Refusal:
        hand, rule = state.hands[seat], self.limit(state, ())[0]
        cause = tricks.explain_play(hand, state.trick, move)
        return cause or Refusal(rule, ENGLISH[f"rule.{rule}"])

    def apply(self, state: State, seat: int, move: Move, step: Step) -> State:
        play = tricks.Played(seat, move.cards[0], move.cards[0].suit)
        tricks.announce_played(step, play, len(state.trick))
        hands = tricks.put(state.hands, seat, without(state.hands[seat], move.cards))
        state = replace(state, hands=hands, trick=(*state.trick, play))
        if len(state.trick) < 4:
            return state
        winner = tricks.trick_winner(state.trick).seat
        pile = state.won[winner] + tricks.announce_taken(step, winner, state.trick)
        won = tricks.put(state.won, winner, pile)
        state = replace(state, won=won, trick=(), last_trick=state.trick)
        return state if any(hands) else self.end_deal(state, step)

    def end_deal(self, state: State, step: Step) -> State:
        taken = [points(pile) for pile in state.won]
        sheet = (*state.sheet, tuple([26 - own if 26 in taken else own for own in taken]))
        for seat, total in enumerate(totals(sheet)):
            step.announce("scored", seat, points=sheet[-1][seat], total=total)
        if max(totals(sheet)) >= self.options.target:
            return replace(state, sheet=sheet)
        return self.deal(self.left_of(state.dealer), sheet, step)

    def scene(self, state: State) -> game.Scene:
        table = tricks.trick_zones(state.trick, state.last_trick)
        zones = (*tricks.hand_zones(state.hands), *table, *tricks.won_zones(state.won))
        deal = len(state.sheet) + any(state.hands)
        facts: game.Facts = {"deal": deal, "dealer": state.dealer, "gift": GIFT_GOES[deal % 4]}
        players = tuple([{"points": points(pile)} for pile in state.won])
        return game.Scene(zones, facts, players, totals(state.sheet))

    def sheet_columns(self) -> list[game.Column]:
        return [game.Column("points"), game.Column("total")]

    def score_sheet(self, state: State) -> list[game.Row]:
        rows = []
        for deal, scored in enumerate(state.sheet, 1):
            pairs = zip(scored, totals(state.sheet[:deal]), strict=True)
            cells = [game.Cell(points=own, total=total) for own, total in pairs]
            rows.append(game.Row(tuple(cells), {"deal": deal}))
        return rows

    def result(self, state: State) -> game.Result | None:
        if any(state.hands):
            return None
        scores = totals(state.sheet)
        places = game.places_by([-total for total in scores])
        return game.Result(places=places, scores=scores, reason="target_reached")


def danger(card: Card) -> int:
    high_spade = card.suit is Suit.SPADES and card.rank >= QUEEN.rank
    return card.rank + 20 * high_spade + 20 * (card == QUEEN) + 3 * (card.suit is Suit.HEARTS)


def playout(rules: Hearts, state: State, seat: int, moves: Sequence[Move]) -> Move:
    """Give away and discard the most dangerous cards, duck as high as possible, or play low."""
    if moves[0].verb == "give":
        return max(moves, key=lambda move: sum(map(danger, move.cards)))
    best = tricks.trick_winner(state.trick) if state.trick else None
    plays = {move: tricks.Played(seat, move.cards[0], move.cards[0].suit) for move in moves}
    ducks = [move for move in moves if best and not tricks.takes(plays[move], best, None)]
    return (max if ducks else min)(ducks or moves, key=lambda move: danger(move.cards[0]))


ENGLISH = {
    **tricks.LABELS["en"],
    "verb.give": "Give",
    "zone.give": "To give",
    "fact.deal": "Deal",
    "fact.dealer": "Dealer",
    "fact.points": "Points taken",
    "fact.phase": "Phase",
    "fact.phase.giving": "Giving cards",
    "fact.gift": "Cards go",
    "fact.gift.0": "nowhere",
    "fact.gift.1": "to the left",
    "fact.gift.2": "across",
    "fact.gift.3": "to the right",
    "option.target": "Play up to",
    "prompt if can.give": "Give three cards {gift}",
    "prompt if can.play": "Play a card",
    "event.give_chosen": "{seat} sets aside {cards}",
    "event.gave": "{seat} gives {cards} to {to}",
    "event.scored": "{seat} scores {points}, for a total of {total}",
    "rule.give_three": "You must give three cards from your hand.",
    "rule.lead_two_of_clubs": "The two of clubs must be led.",
    "rule.no_points_first": "No card that scores may be played to the first trick.",
    "rule.hearts_unbroken": "A heart cannot be led until a card that scores has been played.",
    "result.target_reached": "The target is reached, and the lowest total wins",
}
RUSSIAN = {
    **tricks.LABELS["ru"],
    "title": "Червы",
    "rules_text": "Каждому сдают 13 карт. Три из них отдают налево, в следующей раздаче направо, "
    "затем напротив, а в четвёртой не отдают. Первый ход — с двойки треф. Ходят в масть, козыря "
    "нет. В первую взятку нельзя класть червы и даму пик, а заходить с червей можно, только когда "
    "такая карта уже вышла, — если есть выбор. Каждая взятая черва стоит очко, дама пик — 13. Кто "
    "собрал все 26, пишет 0, а остальные по 26. Когда кто-то дошёл до предела, побеждает тот, у "
    "кого меньше очков.",
    "verb.give": "Отдать",
    "zone.give": "Отложено",
    "fact.deal": "Раздача",
    "fact.dealer": "Сдаёт",
    "fact.points": "Взято очков",
    "fact.phase": "Этап",
    "fact.phase.giving": "Передача карт",
    "fact.gift": "Передача",
    "fact.gift.0": "нет",
    "fact.gift.1": "налево",
    "fact.gift.2": "напротив",
    "fact.gift.3": "направо",
    "option.target": "Игра до",
    "description.target": "Сумма очков, на которой игра кончается.",
    "prompt if can.give": "Отдайте три карты {gift}",
    "prompt if can.play": "Положите карту",
    "event.give_chosen": "{seat} откладывает {cards}",
    "event.gave": "{seat} отдаёт {cards}, получает {to}",
    "event.scored": "{seat} записывает {points}, всего {total}",
    "rule.give_three": "Нужно отдать три свои карты.",
    "rule.lead_two_of_clubs": "Первый ход — с двойки треф.",
    "rule.no_points_first": "В первую взятку нельзя класть штрафные карты.",
    "rule.hearts_unbroken": "С червей нельзя заходить, пока не вышла штрафная карта.",
    "result.target_reached": "Предел набран: побеждает тот, у кого меньше очков",
}

HEARTS = game.Variant(
    id="hearts",
    title="Hearts",
    rules=Hearts,
    options=Options,
    min_seats=4,
    max_seats=4,
    phases=(Give,),
    playout=playout,
    seat_facts=("dealer", "to"),
    rules_text="Everyone is dealt 13 cards and gives three away: to the left, in the next deal to "
    "the right, then across, and in the fourth not at all. The two of clubs leads. Follow suit; "
    "there is no trump. If you have a choice, play no heart or queen of spades to the first trick, "
    "and lead no heart until one of those has been played. Each heart taken is a point, and the "
    "queen of spades 13. Take all 26 and you score 0, while the others score 26 each. Once "
    "someone reaches the target, the lowest total wins.",
    labels={"en": ENGLISH, "ru": RUSSIAN},
)


@game.hookimpl
def register_variants() -> list[game.Variant]:
    return [HEARTS]
