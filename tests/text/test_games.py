"""What players read of a game."""

import re
from random import Random

import pytest

from kozyr.game import EventView, Game, Move, Place, Result, Seed, read_cards
from kozyr.plugins import load_catalogue
from kozyr.testing.conformance.labels import lacking_labels, texts_for
from kozyr.text import TableText, plain_labels, read_typed
from kozyr.text.templates import SLOT
from kozyr_variants.durak import DURAK
from kozyr_variants.poker import GEORGIAN_NINES, PER_MOVE_TRUMP_POKER, RASPISNOY
from tests.text.tables import LANGUAGES, NAMES, Reader

CATALOGUE = load_catalogue()
SHIPPED = [
    v for v in CATALOGUE.offered().values() if v.rules.__module__.startswith("kozyr_variants")
]
WITH_A_RULE = [
    CATALOGUE.newest(id, [rule])
    for id in ("transfer-durak", "raspisnoy")
    for rule in CATALOGUE.house_rules(CATALOGUE.newest(id))
]
HANDS = ["7S 7D 6H TC AC JD", "9S 9D QH AH TH 7H"]


def name_of(variant):
    return "+".join([variant.id, *[rule.id for rule in variant.house_rules]])


def test_a_bout_in_both_languages():
    english, russian = (
        Reader.rigged(DURAK, language, HANDS, "8H", ["attack 7S"], first_attacker=0)
        for language in ("en", "ru")
    )
    assert english.prompt == "Beat 7♠ or take"
    assert english.labels["defend 7H on 7S"] == "Beat 7♠ with 7♥"
    assert english.table.prompt(0, ()) == "Waiting for Миша to defend"
    assert russian.prompt == "Побейте 7♠ или берите"
    assert russian.labels["defend QH on 7S"] == "Побить 7♠ картой Д♥"
    assert russian.events() == ["Даша ходит с 7♠"]


def test_a_player_who_may_move_out_of_turn_is_told_both_things():
    options = {"first_attacker": 0, "throw_order": "free"}
    reader = Reader.rigged(DURAK, "ru", HANDS, "8H", ["attack 7S"], **options)
    prompt = reader.table.prompt(0, reader.game.legal_moves(0))
    assert prompt == "Отбивается Миша. Можно подкинуть"


def test_a_deal_names_only_the_viewers_own_cards():
    reader = Reader.rigged(DURAK, "ru", HANDS, "8H")
    assert reader.events(0)[:2] == ["Даша получает 7♠ 7♦ 6♥ 10♣ Т♣ В♦", "Миша получает 6 карт"]
    assert reader.events()[:2] == ["Даша получает 6 карт", "Миша получает 6 карт"]


@pytest.mark.parametrize(
    ("points", "costs"),
    [(-1, "1 очко"), (-3, "3 очка"), (-11, "11 очков"), (-21, "21 очко"), (-112, "112 очков")],
)
def test_a_notice_has_the_tables_own_number_in_its_plural(points, costs):
    options = {"schedule": [[{"cards": 1, "kind": "misere"}]], "misere_points": points}
    english, russian = (
        Reader.rigged(RASPISNOY, each, ["", ""], **options) for each in ("en", "ru")
    )
    assert english.table.notice == f"Misère: no bids, each trick costs {-points}"
    assert russian.table.notice == f"Мизер: без заказов, каждая взятка отнимает {costs}"


def test_a_led_joker():
    moves = ["bid 0", "bid 0", "play 7S high H"]
    reader = Reader.rigged(RASPISNOY, "ru", ["7S", "AH"], "8D", moves, schedule=[[{"cards": 1}]])
    assert reader.events() == ["Даша заходит джокером 7♠ и требует старшие червы"]
    assert reader.table.notice == ""


@pytest.mark.parametrize(
    "name", ["{seat}", "{cards:#|#}", "{", "{0.__class__}", "7S", "H", "#", "1"]
)
def test_a_name_stays_a_name(name):
    table = TableText(LANGUAGES.wording("en", DURAK), {0: name, 1: name})
    opened = EventView("bout_opened", 0, 0, (), None, None, {"bout": "1", "defender": "1"})
    said = EventView("table_message", 0, 0, (), None, None, {"text": name})
    assert table.event(opened) == f"Bout 1: {name} attacks {name}"
    assert table.event(said) == f"{name}: {name}"
    assert table.result(Result(places=(1, 2), reason="fool", losers=(1,))) == f"{name} is the fool"


@pytest.mark.parametrize(
    ("variant", "result", "forfeits", "english", "russian"),
    [
        (
            DURAK,
            Result(places=(2, 1, 2, 1), reason="team_out", losers=(0, 2)),
            {},
            "Даша and Оля are the fools",
            "Даша и Оля остаются в дураках",
        ),
        (
            DURAK,
            Result(places=(1, 1), reason="draw"),
            {},
            "A draw: the last players went out together",
            "Ничья: последние игроки вышли вместе",
        ),
        (
            RASPISNOY,
            Result(places=(1, 2), reason="all_deals_played", scores=(40, 22)),
            {"forfeited": [0], "places": [2, 1]},
            "Миша wins with 22 points. Даша forfeits",
            "Миша побеждает: 22 очка. Даша получает техническое поражение",
        ),
        (
            DURAK,
            Result(places=(1, 2), reason="fool", losers=(1,)),
            {"forfeited": [0], "places": [2, 1]},
            "The game ends by forfeit. Миша wins. Даша forfeits",
            "Игра решена технически. Миша побеждает. Даша получает техническое поражение",
        ),
    ],
)
def test_how_it_ended(variant, result, forfeits, english, russian):
    for language, text in (("en", english), ("ru", russian)):
        table = TableText(LANGUAGES.wording(language, variant), NAMES)
        assert table.result(result, **forfeits) == text


def test_a_plugins_plain_label_replaces_every_inherited_form():
    labels = {"en": {"event.drew": "{seat} grabs {count}", "verb.defend": "Parry"}}
    table = TableText(LANGUAGES.wording("en", DURAK.derive(id="x", title="X", labels=labels)), {})
    seven, nine = read_cards("7S 9S")
    drew = EventView("drew", 1, 2, (seven,), None, Place("hand", 1), {})
    assert table.event(drew) == "Seat 2 grabs 2 (7♠)"
    assert table.move(Move("defend", (nine,), seven)) == "Parry 9♠ on 7♠"


def test_a_game_with_no_labels_is_still_put_into_words():
    table = TableText(LANGUAGES.wording("ru"), NAMES)
    snap = EventView("called_snap", 0, 3, read_cards("QH"), None, None, {"suit": "S"})
    move = Move("knock", words=("twice",))
    assert table.event(snap) == "Даша: called snap Д♥ и ещё 2 карты, suit: пики"
    assert table.move(move) == "Knock twice"
    assert read_typed(table, "twice", [move, Move("fold")]) == move
    assert table.result(Result(places=(2, 1), reason="snapped")) == "Миша побеждает"


@pytest.mark.parametrize("variant", SHIPPED + WITH_A_RULE, ids=name_of)
def test_a_whole_game_is_finished_text_and_each_label_reads_back(variant):
    options = {"max_hand": 3} if variant.id in ("raspisnoy", "georgian-joker") else {}
    game = Game.start(variant, max(variant.min_seats, 3), options, Seed("whole"))
    random = Random(1)
    for _ in range(150):
        seat = game.waiting_for[0] if game.waiting_for else None
        for text in texts_for(game, seat):
            assert not re.search(r"[{}#|?_]|\b[2-9TJQKA][SCDH]\b", text), text
        russian = Reader(game, "ru")
        said = russian.events(seat) + (
            [] if game.result else [russian.prompt, *russian.labels.values()]
        )
        assert all(said) and not re.search("[A-Za-z]", " ".join(said)), said
        if game.result:
            break
        move = random.choice(game.legal_moves(seat))
        for reader in (russian, Reader(game, "en")):
            assert len(set(reader.labels.values())) == len(reader.legal)
            assert reader.answer(reader.labels[move.text]) == move.text
        game = game.play(seat, move)


@pytest.mark.parametrize("variant", SHIPPED + WITH_A_RULE, ids=name_of)
def test_nothing_lacks_russian(variant):
    assert lacking_labels(variant) == {}


@pytest.mark.parametrize("variant", SHIPPED, ids=name_of)
def test_the_labels_of_the_first_release_are_still_plain_templates(variant):
    for language, labels in plain_labels(variant.labels).items():
        for key, text in labels.items():
            assert text == variant.labels[language][key]
            assert all(form == "" for _, form in SLOT.findall(text))


def test_what_a_language_lacks_is_listed():
    labels = {"en": {"event.sighed": "{seat} sighs"}}
    variant = DURAK.derive(id="sad", title="Sad", rules_text="Sigh.", labels=labels)
    assert lacking_labels(variant, ["fact.mood", "fact.trump"]) == {
        "en": ["fact.mood"],
        "ru": ["event.sighed", "fact.mood", "rules_text", "title"],
    }


def test_rules_say_nothing_that_is_untrue_of_their_game():
    assert "turn" not in PER_MOVE_TRUMP_POKER.rules_text
    assert "открыва" not in PER_MOVE_TRUMP_POKER.labels["ru"]["rules_text"]
    assert not re.search("seven of spades|growing|turned", GEORGIAN_NINES.rules_text)
