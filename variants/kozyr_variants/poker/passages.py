"""The passages of the poker rules that options change, each with what then stands in its place."""

Pair = tuple[str, str]
"""English and Russian."""

_SOME_JOKERS = {
    "jokers": ("These serve as jokers: {jokers}.", "Джокерами служат: {jokers}."),
    "!jokers": ("This table has no jokers.", "За этим столом джокеров нет."),
}
_OWN_SCHEDULE = "This table has its own schedule of deals.", "За этим столом свой порядок раздач."
_FULL_DEAL = {
    "full_deal_trump=last_card": (
        "In a full deal the dealer's last card is turned.",
        "Когда роздана вся колода, открывают последнюю карту сдающего.",
    ),
    "full_deal_trump=none": (
        "A full deal has no trump.",
        "Когда роздана вся колода, играют без козыря.",
    ),
}
_CALLED = (
    "In a full deal the player left of the dealer names the trump from his first three cards.",
    "Когда роздана вся колода, козырь по первым трём картам назначает игрок слева от сдающего.",
)
_TURNED = (
    "Once the hands are dealt, a card is turned for trump; a joker means no trump.",
    "После раздачи открывают карту: её масть — козырь, а если это джокер, играют без козыря.",
)
_TRUMPED = (
    "A trump beats a joker led high in a plain suit.",
    "Заход джокером по старшей в некозырной масти можно перебить козырем.",
)
_DRAWS = "everyone's highest card of that suit.", "каждый кладёт свою старшую карту этой масти."
_ERASING = (
    "When anyone earns a premium, those who did not lose their best deal of the set.",
    "Когда кто-то получает премию, у оставшихся без неё стирают лучшую раздачу пульки.",
)
_PREMIUM = (
    ("Make every bid of a set and you earn the premium: your best deal of that set counts again."),
    (
        "Кто выполнил все заказы пульки, получает премию: его лучшая раздача в ней считается ещё "
        "раз."
    ),
)
_KHISHT = (
    "Bidding and taking nothing is a khisht. Set by set, the last repeating, it costs {khisht}.",
    "Заказ без единой взятки — это хишт. Штраф по пулькам (последний повторяется): {khisht}.",
)
_MISS = "A miss scores 10 a trick.", "За промах пишут по 10 за взятку."


def _both(*pairs: Pair) -> Pair:
    return " ".join(pair[0] for pair in pairs), " ".join(pair[1] for pair in pairs)


# Each has its name, the passage, and by condition what replaces it. The first of a name that a
# game's rules hold is used.
_PASSAGES: list[tuple[str, Pair, dict[str, Pair]]] = [
    ("full_deal", _CALLED, _FULL_DEAL),
    (
        "full_deal",
        _TURNED,
        {
            "full_deal_trump=none": _both(_TURNED, _FULL_DEAL["full_deal_trump=none"]),
            "full_deal_trump=called": _both(_TURNED, _CALLED),
        },
    ),
    (
        "full_deal",
        (
            (
                "The player left of the dealer names the trump, or no trump, from his first three "
                "cards."
            ),
            "Игрок слева от сдающего по первым трём картам назначает козырь или игру без козыря.",
        ),
        {
            "!deck=36": _both(_TURNED, _CALLED),
            **{
                f"{when} full_deal_trump": _both(_TURNED, then) for when, then in _FULL_DEAL.items()
            },
        },
    ),
    (
        "trump",
        (
            "Hearts are trump, or the suit that the table chose.",
            "Козырь всегда один: червы или другая масть, выбранная для стола.",
        ),
        {"trump_suit": ("{trump_suit} are always trump.", "Козырь всегда один: {trump_suit}.")},
    ),
    (
        "trump",
        ("the one just led", "мастью прошлого захода"),
        {
            "rotation=step": (
                "the last trump (at first, after the one led)",
                "прошлым козырем (сначала — за мастью захода)",
            )
        },
    ),
    (
        "jokers",
        ("The seven of spades is the joker.", "Джокером служит семёрка пик."),
        {"jokers !jokers=7S": _SOME_JOKERS["jokers"], "!jokers": _SOME_JOKERS["!jokers"]},
    ),
    (
        "jokers",
        ("The two black sixes are the jokers.", "Джокерами служат две чёрные шестёрки."),
        _SOME_JOKERS,
    ),
    (
        "trumped",
        _TRUMPED,
        {
            "!trump_beats_led_joker": (
                "No trump beats a joker led high.",
                "Заход джокером по старшей козырем не перебить.",
            )
        },
    ),
    ("trumped", _DRAWS, {"trump_beats_led_joker": _both(_DRAWS, _TRUMPED)}),
    (
        "low_call",
        _DRAWS,
        {
            "low_call_forces_lowest": _both(
                _DRAWS, ("A low lead draws the lowest.", "На заход по младшей — младшую.")
            )
        },
    ),
    (
        "undertrick",
        ("10 for each one missing", "по 10 за каждую недостающую"),
        {"undertrick=hard": ("10 for each one bid", "по 10 за каждую заказанную")},
    ),
    (
        "golden",
        ("gains 10,", "в золотой даёт 10 очков"),
        {
            "!golden_points=10": (
                "gains {golden_points},",
                "в золотой даёт {golden_points:# очко|# очка|# очков}",
            )
        },
    ),
    (
        "misere",
        ("or costs 10.", "в мизере отнимает 10."),
        {"!misere_points=-10": ("or scores {misere_points}.", "в мизере — {misere_points}.")},
    ),
    (
        "dark",
        ("before you see a card.", "не видя карт."),
        {
            "!dark_multiplier=1": (
                "before you see a card, and points are multiplied by {dark_multiplier}.",
                "не видя карт, а очки умножают на {dark_multiplier}.",
            )
        },
    ),
    (
        "no_trump",
        ("deal has no trump, and in", "В бескозырке нет козыря"),
        {
            "!no_trump_multiplier=1": (
                "deal has no trump and multiplies points by {no_trump_multiplier}, and in",
                "В бескозырке нет козыря и очки умножают на {no_trump_multiplier}",
            )
        },
    ),
    (
        "schedule",
        (
            (
                "Hands grow from one card to a full deal, stay there for a round of the table, and "
                "shrink again."
            ),
            (
                "Сначала сдают по одной карте, потом всё больше; полную раздачу играют целый круг, "
                "а затем карт снова становится меньше."
            ),
        ),
        {"schedule": _OWN_SCHEDULE},
    ),
    (
        "schedule",
        (
            (
                "There are four sets: hands growing from one card, a round of full deals, hands "
                "shrinking to one card, and full deals again."
            ),
            (
                "В игре четыре пульки: с растущим числом карт, круг полных раздач, с убывающим "
                "числом карт и снова полные раздачи."
            ),
        ),
        {"schedule": _OWN_SCHEDULE},
    ),
    (
        "schedule",
        (
            "There are four sets, each of four deals of nine cards.",
            "В игре четыре пульки, в каждой четыре раздачи по девять карт.",
        ),
        {"schedule": _OWN_SCHEDULE},
    ),
    (
        "khisht",
        (
            (
                "Bidding and taking nothing is a khisht: it costs 200, or 500 in the sets of full "
                "deals."
            ),
            (
                "Заказ без единой взятки — это хишт: за него снимают 200, а в пульках полных "
                "раздач — 500."
            ),
        ),
        {"khisht": _KHISHT},
    ),
    (
        "khisht",
        (
            "Bidding and taking nothing is a khisht, and costs 500.",
            "Заказ без единой взятки — это хишт: за него снимают 500.",
        ),
        {"!khisht=500": _KHISHT},
    ),
    ("khisht", _MISS, {"!khisht=0": _both(_MISS, _KHISHT)}),
    (
        "erasing",
        _ERASING,
        {"!premium=erase": ("No deal is ever erased.", "Раздачи никому не стирают.")},
    ),
    ("erasing", _PREMIUM, {"premium=erase": _both(_PREMIUM, _ERASING)}),
    ("premium", _PREMIUM, {"premium=off": ("There is no premium.", "Премий нет.")}),
    (
        "winner",
        ("The highest total wins.", "Побеждает тот, у кого больше очков."),
        {
            "teams": (
                "Opposite seats are partners, and the pair with the higher total wins.",
                "Сидящие напротив играют в паре, и побеждает пара, у которой больше очков.",
            )
        },
    ),
]


def passages(english: str) -> tuple[dict[str, str], dict[str, str]]:
    """The English and Russian labels for a game that has these English rules."""
    labels: tuple[dict[str, str], dict[str, str]] = {}, {}
    for name, usual, forms in _PASSAGES:
        key = f"passage.{name}"
        if key in labels[0] or usual[0] not in english:
            continue
        for language, own in enumerate(labels):
            own[key] = usual[language]
            own |= {f"{key} if {when}": texts[language] for when, texts in forms.items()}
    return labels
