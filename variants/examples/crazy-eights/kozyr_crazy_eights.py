"""Crazy Eights: a whole game, written against `kozyr.game` alone."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from kozyr import game
from kozyr.game import EVERYONE, Card, Cards, Layout, Move, Place, Rank, Refusal, Step, Suit, Zone

STOCK, PILE = Place("stock"), Place("pile")
DRAW, PASS = Move("draw"), Move("pass")


class Options(game.Options, frozen=True):
    reshuffles: Annotated[
        int, Meta(ge=0, le=10, description="How many times the pile may become a new stock.")
    ] = 3


class State(game.GameState, frozen=True, kw_only=True):
    dealer: int
    turn: int
    hands: tuple[Cards, ...]
    stock: Cards  # top card first
    pile: Cards  # top card last
    suit: Suit | None  # the one to follow
    has_drawn: bool = False
    reshuffles: int = 0
    idle_turns: int = 0  # in a row, with no card drawn or played

    def with_hand(self, seat: int, hand: Cards) -> "State":
        return replace(self, hands=(*self.hands[:seat], hand, *self.hands[seat + 1 :]))


class CrazyEights(game.Rules[State, Options]):
    def deck(self) -> Cards:
        return game.deck_of(52)

    def is_wild(self, card: Card) -> bool:
        """Whether a card goes on anything, and names the next suit."""
        return card.rank is Rank.EIGHT

    def penalty(self, card: Card) -> int:
        """What a card costs if it is left in the hand."""
        if self.is_wild(card):
            return 50
        return 1 if card.rank is Rank.ACE else min(int(card.rank), 10)

    def start(self, step: Step) -> State:
        dealer = self.options.first_dealer
        if dealer is None:
            dealer = step.chance.lot(self.seats, "dealer")
        each = 7 if self.seats == 2 else 5
        deal = step.chance.deal(self.deck(), seats=self.seats, dealer=dealer, each=each)
        for seat in self.clockwise_from(dealer + 1):
            self._announce_cards("dealt", seat, deal.hands[seat], step)
        pile, stock = deal.stock[:1], deal.stock[1:]
        step.announce("turned", dealer, pile, seen_by=EVERYONE, source=STOCK, destination=PILE)
        turn, suit = self.left_of(dealer), pile[0].suit
        return State(dealer=dealer, turn=turn, hands=deal.hands, stock=stock, pile=pile, suit=suit)

    def waiting_for(self, state: State) -> tuple[int, ...]:
        # Also a seat with nothing to play: skipping it would tell the others about its hand.
        return (state.turn,)

    def legal_moves(self, state: State, seat: int) -> list[Move]:
        moves = []
        for card in sorted(state.hands[seat]):
            if self.is_wild(card):
                moves += [Move("play", (card,), words=(suit,)) for suit in Suit]
            elif card.suit is state.suit or card.rank is state.pile[-1].rank:
                moves.append(Move("play", (card,)))
        return [*moves, DRAW if self._may_draw(state) else PASS]

    def explain(self, state: State, seat: int, move: Move) -> Refusal | None:
        if move == PASS:
            return Refusal("must_draw", "Play a card, or draw one before you pass.")
        if move == DRAW:
            return Refusal("cannot_draw", "You cannot draw now. Play a card or pass.")
        if move.verb != "play" or len(move.cards) != 1 or move.target:
            return None
        card, top = move.cards[0], state.pile[-1]
        if card not in state.hands[seat]:
            return Refusal("not_held", "You do not hold {card}.", card=card)
        if self.is_wild(card):
            return Refusal("name_a_suit", "Name a suit, as in: play {card} H", card=card)
        if move.words or state.suit is None:
            return None
        template = "Play {suit}, the rank of {top}, or an eight."
        return Refusal("must_match", template, suit=state.suit, top=top)

    def apply(self, state: State, seat: int, move: Move, step: Step) -> State:
        if move == DRAW:
            return self._draw(state, seat, step)
        if move == PASS:
            step.announce("passed", seat)
            state = replace(state, idle_turns=0 if state.has_drawn else state.idle_turns + 1)
        else:
            state = self._play(state, seat, move, step)
        return replace(state, turn=self.left_of(seat), has_drawn=False)

    def scene(self, state: State) -> game.Scene:
        # The scores tell what was left in each hand, so the hands are laid open with them.
        over = self._is_over(state)
        zones = [
            Zone("stock", state.stock, layout=Layout.PILE),
            Zone("pile", state.pile, seen_by=EVERYONE, layout=Layout.PILE),
        ]
        for seat, hand in enumerate(state.hands):
            seen_by = EVERYONE if over else game.only(seat)
            zones.append(Zone("hand", tuple(sorted(hand)), seat, 0, seen_by, layout=Layout.FAN))
        return game.Scene(tuple(zones), {"dealer": state.dealer, "suit": state.suit})

    def result(self, state: State) -> game.Result | None:
        if not self._is_over(state):
            return None
        scores = tuple(-sum(map(self.penalty, hand)) for hand in state.hands)
        reason = "blocked" if all(state.hands) else "went_out"
        return game.Result(places=game.places_by(scores), scores=scores, reason=reason)

    def _is_over(self, state: State) -> bool:
        return not all(state.hands) or state.idle_turns == self.seats

    def _may_draw(self, state: State) -> bool:
        may_reshuffle = len(state.pile) > 1 and state.reshuffles < self.options.reshuffles
        return not state.has_drawn and (bool(state.stock) or may_reshuffle)

    def _draw(self, state: State, seat: int, step: Step) -> State:
        if not state.stock:
            stock = step.chance.shuffle(state.pile[:-1], "reshuffle")
            step.announce("reshuffled", cards=stock, source=PILE, destination=STOCK)
            reshuffles = state.reshuffles + 1
            state = replace(state, stock=stock, pile=state.pile[-1:], reshuffles=reshuffles)
        drawn = state.stock[:1]
        self._announce_cards("drew", seat, drawn, step)
        state = state.with_hand(seat, state.hands[seat] + drawn)
        return replace(state, stock=state.stock[1:], has_drawn=True)

    def _play(self, state: State, seat: int, move: Move, step: Step) -> State:
        hand, suit = Place("hand", seat), move.cards[0].suit
        step.announce("played", seat, move.cards, seen_by=EVERYONE, source=hand, destination=PILE)
        if move.words:
            suit = Suit(move.words[0])
            step.announce("named", seat, suit=suit)
        state = state.with_hand(seat, game.without(state.hands[seat], move.cards))
        return replace(state, pile=state.pile + move.cards, suit=suit, idle_turns=0)

    def _announce_cards(self, kind: str, seat: int, cards: Cards, step: Step) -> None:
        hand = Place("hand", seat)
        step.announce(kind, seat, cards, seen_by=game.only(seat), source=STOCK, destination=hand)


RULES_TEXT = """\
Each player gets five cards, or seven if two play, and one card is turned to start the pile.

In your turn, play a card of the suit or the rank on top of the pile. An eight goes on anything, \
and you name the suit to follow; a turned eight stands for its own suit. You may first draw one \
card, and then you may pass. When the stock is empty, the pile under its top card is shuffled \
into a new one, as often as the table allows. With nothing to draw, you may simply pass.

The game ends when a hand is empty, or when everyone in turn has passed with nothing to draw. \
Cards left count against you: an eight 50, a picture 10, an ace 1, any other its number."""

WORDS = {
    "title": ("Crazy Eights", "Восьмёрки"),
    "verb.play": ("Play", "Сыграть"),
    "verb.play if suit": ("Play {cards} and name {suit}", "Сыграть {cards} и заказать {suit}"),
    "verb.draw": ("Draw", "Взять карту"),
    "verb.pass": ("Pass", "Пас"),
    "zone.hand": ("Hand", "Рука"),
    "zone.stock": ("Stock", "Колода"),
    "zone.pile": ("Pile", "Сброс"),
    "fact.dealer": ("Dealer", "Сдаёт"),
    "fact.suit": ("Suit", "Масть"),
    "option.first_dealer": ("Dealer", "Кто сдаёт"),
    "option.reshuffles": ("Reshuffles", "Число перетасовок"),
    "event.dealt": ("{seat} is dealt {count} cards", "{seat} получает карты: {count}"),
    "event.dealt if cards": ("{seat} is dealt {cards}", "{seat} получает {cards}"),
    "event.turned": ("{seat} turns up {cards}", "{seat} открывает {cards}"),
    "event.played": ("{seat} plays {cards}", "{seat} кладёт {cards}"),
    "event.named": ("{seat} names {suit}", "{seat} заказывает {suit}"),
    "event.drew": ("{seat} draws a card", "{seat} берёт карту"),
    "event.passed": ("{seat} passes", "{seat} пасует"),
    "event.reshuffled": ("The pile is shuffled into a new stock", "Сброс перетасован в колоду"),
    "prompt if can.draw": (
        "Play {suit}, match the rank, or draw",
        "Нужны {suit} или то же достоинство. Можно взять карту",
    ),
    "result.went_out": ("A player has no cards left", "У игрока кончились карты"),
    "result.blocked": ("Everyone passed", "Все спасовали"),
}
RUSSIAN_ONLY = {
    "rules_text": "Избавьтесь от карт первым. Кладите карту той же масти или того же достоинства, "
    "что верхняя в сбросе. Восьмёрка кладётся на любую карту и заказывает масть. Перед ходом можно "
    "взять одну карту, а после этого — спасовать. Оставшиеся карты идут в штраф: восьмёрка — 50, "
    "картинка — 10, туз — 1, прочие — по номиналу.",
    "description.reshuffles": "Сколько раз сброс можно перетасовать в новую колоду.",
    "rule.must_draw": "Сыграйте карту или возьмите одну, прежде чем пасовать.",
    "rule.cannot_draw": "Сейчас брать нельзя. Сыграйте карту или пасуйте.",
    "rule.not_held": "У вас нет карты {card}.",
    "rule.name_a_suit": "Закажите масть, например: play {card} H",
    "rule.must_match": "Нужна масть {suit}, карта того же достоинства, что {top}, или восьмёрка.",
}

CRAZY_EIGHTS = game.Variant(
    id="crazy-eights",
    title="Crazy Eights",
    rules=CrazyEights,
    options=Options,
    min_seats=2,
    max_seats=7,
    rules_text=RULES_TEXT,
    labels={
        "en": {key: english for key, (english, _) in WORDS.items()},
        "ru": {key: russian for key, (_, russian) in WORDS.items()} | RUSSIAN_ONLY,
    },
)


@game.hookimpl
def register_variants() -> list[game.Variant]:
    return [CRAZY_EIGHTS]
