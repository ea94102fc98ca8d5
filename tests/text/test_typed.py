import pytest

from kozyr_variants.durak import DURAK, TRANSFER_DURAK
from kozyr_variants.house_rules import CHEATING
from kozyr_variants.poker import GEORGIAN_JOKER, RASPISNOY
from tests.text.tables import Reader

# Hearts are trump, and Dasha attacks.
HANDS = ["7S 7D 6H TC AC JD", "9S 9D QH AH TH 7C"]


def durak(language, *moves, variant=DURAK):
    return Reader.rigged(variant, language, HANDS, "8H", moves, first_attacker=0)


def poker(language, *moves):
    schedule = [[{"cards": 2}]]
    hands = ["7S QH", "AH 9C"]
    return Reader.rigged(RASPISNOY, language, hands, "8D", moves, schedule=schedule)


@pytest.mark.parametrize(
    ("language", "before", "typed", "meant"),
    [
        ("ru", [], "7 пик", "attack 7S"),
        ("ru", [], "  СЕМЁРКА   ПИК! ", "attack 7S"),
        ("ru", [], "семерка пик", "attack 7S"),
        ("ru", [], "пиковая семёрка", "attack 7S"),
        ("ru", [], "7п, 7б", "attack 7S 7D"),
        ("ru", [], "хожу 7♦️ и 7♠️", "attack 7S 7D"),
        ("ru", [], "вб", "attack JD"),
        ("ru", [], "10 крестей", "attack TC"),
        ("ru", [], "Т♣", "attack AC"),
        ("ru", [], "T♣", "attack TC"),  # a Latin T is the ten, as it is on the wire
        ("ru", [], "attack 7s", "attack 7S"),
        ("ru", ["attack 7S"], "беру", "take"),
        ("ru", ["attack 7S"], "Д♥", "defend QH on 7S"),
        ("ru", ["attack 7S"], "бью дамой червей", "defend QH on 7S"),
        ("ru", ["attack 7S 7D"], "9 бубен", "defend 9D on 7D"),
        ("ru", ["attack 7S 7D"], "Д♥ на 7♦", "defend QH on 7D"),
        ("ru", ["attack 7S 7D"], "побить 7♦ Д♥", "defend QH on 7D"),
        ("ru", ["attack 7S", "defend 9S on 7S"], "бито", "pass"),
        ("ru", ["attack 7S", "take"], "пас", "pass"),
        ("en", [], "jack of diamonds", "attack JD"),
        ("en", [], "10c", "attack TC"),
        ("en", ["attack 7S 7D"], "beat 7d with qh", "defend QH on 7D"),
        ("en", ["attack 7S 7D"], "qh on 7s", "defend QH on 7S"),
        ("en", ["attack 7S"], "I take", "take"),
    ],
)
def test_durak_as_it_is_typed(language, before, typed, meant):
    assert durak(language, *before).answer(typed) == meant


@pytest.mark.parametrize(
    ("before", "typed", "meant"),
    [
        ([], "пас", "bid 0"),
        ([], "2", "bid 2"),
        ([], "беру две взятки", "bid 2"),
        (["bid 0", "bid 0"], "дама червей", "play QH"),
        (["bid 0", "bid 0"], "джокер по старшим червам", "play 7S high H"),
        (["bid 0", "bid 0"], "джокер старшие червы", "play 7S high H"),
        (["bid 0", "bid 0"], "7 пик младшая трефа", "play 7S low C"),
    ],
)
def test_poker_as_it_is_typed(before, typed, meant):
    answer = poker("ru", *before).answer(typed)
    assert answer == meant


@pytest.mark.parametrize(("typed", "meant"), [("червы", "trump H"), ("без козыря", "trump none")])
def test_a_trump_is_named_by_its_suit(typed, meant):
    assert (
        Reader.rigged(GEORGIAN_JOKER, "ru", [""] * 4, schedule=[[{"cards": 9}]]).answer(typed)
        == meant
    )


def test_what_could_be_two_moves_is_refused_with_both():
    assert durak("ru", "attack 7S 7D").answer("Д♥") == (
        "AMBIGUOUS_MOVE",
        "Какой именно ход? Побить 7♠ картой Д♥; Побить 7♦ картой Д♥",
    )
    assert poker("en", "bid 0", "bid 0").answer("7s")[0] == "AMBIGUOUS_MOVE"


@pytest.mark.parametrize(
    ("reader", "typed", "why"),
    [
        (lambda: durak("ru"), "Т♠", "Этого нет у вас на руках: Т♠."),
        (lambda: durak("ru"), "беру", "Заход начинаете вы, поэтому нужно сходить."),
        (lambda: durak("ru", "attack 7S"), "9 бубен", "9♦ не бьёт 7♠."),
        (lambda: durak("en", "attack 7S"), "defend 7S on 9S", "You do not hold 7♠."),
        (
            lambda: durak("en", "attack 7S", variant=TRANSFER_DURAK),
            "9d",
            "9♦ does not beat 7♠, and cannot transfer it.",
        ),
        (
            lambda: poker("ru", "bid 2"),
            "пас",
            "Сумма заказов не может равняться 2, поэтому пасовать нельзя.",
        ),
        (
            lambda: poker("ru", "bid 0", "bid 0", "play QH"),
            "9 треф",
            "У вас есть червы: нужно ходить в масть.",
        ),
    ],
)
def test_an_illegal_move_is_explained_by_the_rule_that_it_breaks(reader, typed, why):
    assert reader().answer(typed) == ("ILLEGAL_MOVE", why)


@pytest.mark.parametrize(
    "typed",
    ["", "?!", "на", "не беру", "8", "пики", "7 пик 7 пик", "{seat}", "-7 пик", "7 пик " * 200],
)
def test_nothing_else_plays_a_card(typed):
    for reader in (durak("ru"), durak("ru", "attack 7S"), poker("ru", "bid 0", "bid 0")):
        assert reader.answer(typed)[0] in ("UNREADABLE_MOVE", "ILLEGAL_MOVE")


def test_a_card_is_called_a_cheat_only_with_the_verb():
    reader = durak("ru", "attack 7S", variant=DURAK.with_house_rules([CHEATING]))
    assert reader.answer("7 пик") == ("ILLEGAL_MOVE", "Этого нет у вас на руках: 7♠.")
    assert reader.answer("не верю 7 пик") == reader.answer("не верю") == "call 7S"
    assert reader.answer("9 пик") == "defend 9S on 7S"


@pytest.mark.parametrize(
    ("reader", "typed", "meant"),
    [
        (lambda: durak("ru"), "валет", "attack JD"),
        (lambda: durak("ru"), "6", "attack 6H"),
        (lambda: durak("en"), "10", "attack TC"),
        (lambda: durak("ru", "attack 7S"), "дама", "defend QH on 7S"),
        (lambda: durak("en", "attack 7S"), "Queen", "defend QH on 7S"),
        (lambda: durak("ru", "attack 7S"), "бью девяткой", "defend 9S on 7S"),  # 9♦ cannot
        (lambda: durak("ru", "attack 7S 7D"), "дамой на 7 бубен", "defend QH on 7D"),
        (lambda: poker("en", "bid 0", "bid 0"), "q", "play QH"),
        (lambda: poker("en"), "2", "bid 2"),
    ],
)
def test_a_rank_alone_plays_the_only_card_that_fits(reader, typed, meant):
    assert reader().answer(typed) == meant


def test_a_rank_that_fits_no_move_or_several_plays_nothing():
    assert durak("en").answer("seven") == (
        "AMBIGUOUS_MOVE",
        "Which move do you mean? Attack with 7♠; Attack with 7♦",
    )
    assert durak("ru", "attack 7S 7D").answer("дама")[0] == "AMBIGUOUS_MOVE"
    for typed in "king", "jack jack", "jack ace", "7s jack":
        assert durak("en").answer(typed)[0] == "UNREADABLE_MOVE"
    cheating = durak("en", "attack 6H", variant=DURAK.with_house_rules([CHEATING]))
    assert cheating.answer("six")[0] == "UNREADABLE_MOVE"  # and not `call 6H`
