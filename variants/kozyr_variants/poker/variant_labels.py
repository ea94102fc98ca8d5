"""Each game's title, rules and own labels. Its rules are put together from what is true of it."""

from typing import Any, NamedTuple

from kozyr_variants.poker.english import ENGLISH
from kozyr_variants.poker.passages import passages
from kozyr_variants.poker.russian import RUSSIAN


class Text(NamedTuple):
    english: str
    russian: str


_AIM = Text(
    "Say how many tricks you will take, then take exactly that many.",
    "Закажите, сколько взяток возьмёте, и возьмите ровно столько.",
)
_TURNED_TRUMP = Text(
    "Once the hands are dealt, a card is turned for trump; a joker means no trump.",
    "После раздачи открывают карту: её масть — козырь, а если это джокер, играют без козыря.",
)
_TURNED_OR_CALLED_TRUMP = Text(
    "If cards are left after the deal, one is turned for trump; a joker means no trump. In a full "
    "deal the player left of the dealer names the trump from his first three cards.",
    "Если после раздачи остаются карты, одну открывают: её масть — козырь, а если это джокер, "
    "играют без козыря. Когда роздана вся колода, козырь по первым трём картам назначает игрок "
    "слева от сдающего.",
)
_CALLED_TRUMP = Text(
    "The player left of the dealer names the trump, or no trump, from his first three cards.",
    "Игрок слева от сдающего по первым трём картам назначает козырь или игру без козыря.",
)
_FIXED_TRUMP = Text(
    "Hearts are trump, or the suit that the table chose.",
    "Козырь всегда один: червы или другая масть, выбранная для стола.",
)
_CHANGING_TRUMP = Text(
    "The first trick of a deal has no trump. After that the trump is the suit after the one just "
    "led, in the order spades, clubs, diamonds, hearts, and round again.",
    "Первую взятку разыгрывают без козыря. Затем козырем становится масть, следующая за мастью "
    "прошлого захода, по кругу: пики, трефы, бубны, червы.",
)
_BIDS = Text(
    "Bids go clockwise from the dealer's left, and a pass is a bid of 0. The dealer bids last, and "
    "may not make the bids add up to the number of tricks.",
    "Заказывают по часовой стрелке, начиная слева от сдающего; пас — это заказ 0. Сдающий "
    "заказывает последним, и сумма заказов не должна совпасть с числом взяток.",
)
_TRICKS = Text(
    "The player left of the dealer leads, and then the winner of each trick. Follow suit if you "
    "can, trump if you cannot, and otherwise play anything. The highest trump wins, or else the "
    "highest card of the suit led.",
    "Первым заходит игрок слева от сдающего, потом — тот, кто взял взятку. Нужно ходить в масть, "
    "без масти — козырем, а без козыря можно класть любую карту. Взятку берёт старший козырь, а "
    "если козырей в ней нет — старшая карта в масти захода.",
)
_ONE_JOKER = Text("The seven of spades is the joker.", "Джокером служит семёрка пик.")
_TWO_JOKERS = Text("The two black sixes are the jokers.", "Джокерами служат две чёрные шестёрки.")
_JOKER = Text(
    "A joker has no suit and may be played at any time: high to take the trick, or low to lose it. "
    "Whoever leads one also names a suit, and a high lead draws everyone's highest card of that "
    "suit.",
    "У джокера нет масти, и класть его можно когда угодно: как старшую карту, чтобы взять взятку, "
    "или как младшую, чтобы отдать. Кто заходит джокером, называет и масть. На заход по старшей "
    "каждый кладёт свою старшую карту этой масти.",
)
_TRUMPED_JOKER = Text(
    "A trump beats a joker led high in a plain suit.",
    "Заход джокером по старшей в некозырной масти можно перебить козырем.",
)
_SCORING = Text(
    "Hands grow from one card to a full deal, stay there for a round of the table, and shrink "
    "again. An exact bid scores 10 a trick, and a pass that takes nothing scores 5. Too many "
    "tricks score 1 each; too few cost 10 for each one missing. The highest total wins.",
    "Сначала сдают по одной карте, потом всё больше; полную раздачу играют целый круг, а затем "
    "карт снова становится меньше. Точный заказ даёт по 10 очков за взятку, пас без взяток — 5. "
    "За перебор пишут по 1 очку за взятку, за недобор снимают по 10 за каждую недостающую. "
    "Побеждает тот, у кого больше очков.",
)
_SPECIALS = Text(
    "A table may add special full deals. In a dark deal you bid before you see a card. A no-trump "
    "deal has no trump, and in a called deal the player left of the dealer names it. Golden and "
    "misère deals have no bids: each trick gains 10, or costs 10.",
    "Можно добавить особые игры. В тёмной заказывают, не видя карт. В бескозырке нет козыря, а в "
    "игре с заказным козырем его назначает игрок слева от сдающего. В золотой и в мизере заказов "
    "нет: каждая взятка в золотой даёт 10 очков, а в мизере отнимает 10.",
)
_GEORGIAN_SCORING = Text(
    "An exact bid scores 50 and 50 more a trick, or 100 a trick if you bid and take them all. A "
    "miss scores 10 a trick. Make every bid of a set and you earn the premium: your best deal of "
    "that set counts again. The highest total wins.",
    "Точный заказ даёт 50 очков и ещё по 50 за взятку, а если заказать и взять все — по 100 за "
    "взятку. За промах пишут по 10 за взятку. Кто выполнил все заказы пульки, получает премию: его "
    "лучшая раздача в ней считается ещё раз. Побеждает тот, у кого больше очков.",
)
_KHISHT = Text(
    "Bidding and taking nothing is a khisht: it costs 200, or 500 in the sets of full deals.",
    "Заказ без единой взятки — это хишт: за него снимают 200, а в пульках полных раздач — 500.",
)
_NINES_KHISHT = Text(
    "Bidding and taking nothing is a khisht, and costs 500.",
    "Заказ без единой взятки — это хишт: за него снимают 500.",
)
_ERASING = Text(
    "When anyone earns a premium, those who did not lose their best deal of the set.",
    "Когда кто-то получает премию, у оставшихся без неё стирают лучшую раздачу пульки.",
)
_FOUR_SETS = Text(
    "There are four sets: hands growing from one card, a round of full deals, hands shrinking to "
    "one card, and full deals again.",
    "В игре четыре пульки: с растущим числом карт, круг полных раздач, с убывающим числом карт и "
    "снова полные раздачи.",
)
_NINES_SETS = Text(
    "There are four sets, each of four deals of nine cards.",
    "В игре четыре пульки, в каждой четыре раздачи по девять карт.",
)


def _words(title: Text, paragraphs: list[list[Text]], labels: dict[str, Text]) -> dict[str, Any]:
    """The `title`, `rules_text` and `labels` of a Variant."""
    english, russian = (
        "\n\n".join(" ".join(text[language] for text in texts) for texts in paragraphs)
        for language in (0, 1)
    )
    labels = {"title": title, **labels}
    passages_en, passages_ru = passages(english)
    return {
        "title": title.english,
        "rules_text": english,
        "labels": {
            "en": ENGLISH | passages_en | {key: text.english for key, text in labels.items()},
            "ru": RUSSIAN
            | passages_ru
            | {key: text.russian for key, text in labels.items()}
            | {"rules_text": russian},
        },
    }


def _raspisnoy(trump: Text) -> list[list[Text]]:
    return [[_AIM, trump, _BIDS], [_TRICKS], [_ONE_JOKER, _JOKER], [_SCORING], [_SPECIALS]]


def _georgian_joker(trump: Text, khisht: Text, sets: Text) -> list[list[Text]]:
    jokers = [_TWO_JOKERS, _JOKER, _TRUMPED_JOKER]
    return [
        [_AIM, trump, _BIDS],
        [_TRICKS],
        jokers,
        [_GEORGIAN_SCORING],
        [khisht, _ERASING],
        [sets],
    ]


RASPISNOY_WORDS = _words(Text("Raspisnoy poker", "Расписной покер"), _raspisnoy(_TURNED_TRUMP), {})

FIXED_TRUMP_WORDS = _words(
    Text("Fixed-trump poker", "Покер с постоянным козырем"),
    _raspisnoy(_FIXED_TRUMP),
    {
        "option.trump_suit": Text("Trump suit", "Козырная масть"),
        "description.trump_suit": Text(
            "The suit that is always trump.", "Масть, которая всегда будет козырем."
        ),
    },
)

PER_MOVE_TRUMP_WORDS = _words(
    Text("Per-move-trump poker", "Покер со сменой козыря"),
    _raspisnoy(_CHANGING_TRUMP),
    {
        "option.rotation": Text("Next trump", "Следующий козырь"),
        "option.rotation.after_lead": Text(
            "The suit after the one led", "Масть после масти захода"
        ),
        "option.rotation.step": Text(
            "The suit after the last trump", "Масть после прошлого козыря"
        ),
        "description.rotation": Text(
            "The next trump follows the suit just led, or the trump before it.",
            "Новый козырь следует за мастью прошлого захода или за прошлым козырем.",
        ),
    },
)

GEORGIAN_POKER_WORDS = _words(
    Text("Georgian poker", "Грузинский покер"),
    [*_raspisnoy(_TURNED_TRUMP)[:3], [_GEORGIAN_SCORING], [_FOUR_SETS]],
    {},
)

GEORGIAN_JOKER_WORDS = _words(
    Text("Georgian joker", "Грузинский джокер"),
    _georgian_joker(_TURNED_OR_CALLED_TRUMP, _KHISHT, _FOUR_SETS),
    {},
)

GEORGIAN_NINES_WORDS = _words(
    Text("Georgian nines", "Грузинские девятки"),
    _georgian_joker(_CALLED_TRUMP, _NINES_KHISHT, _NINES_SETS),
    {},
)
