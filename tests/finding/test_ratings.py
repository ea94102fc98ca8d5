"""Ratings over the wire. Expected numbers come from calling openskill directly."""

import random
from collections import Counter, defaultdict
from functools import partial

import pytest
from openskill.models import BradleyTerryFull

from tests.support.party import FINISHED, at_once, eventually, refused

MODEL = BradleyTerryFull()


def expected(games):
    """Each user's `(rating, uncertainty)` after these `(winner, loser)` games, in order."""
    ratings, met = defaultdict(MODEL.rating), Counter()
    for game in games:
        weight = 0.5 ** met[frozenset(game)]
        met[frozenset(game)] += 1
        before = [(ratings[user].mu, ratings[user].sigma) for user in game]
        after = MODEL.rate([[ratings[user]] for user in game])
        for user, (mu, sigma), [new] in zip(game, before, after, strict=True):
            moved = mu + weight * (new.mu - mu), sigma + weight * (new.sigma - sigma)
            ratings[user] = MODEL.rating(*moved)
    return {user: pytest.approx((each.mu, each.sigma)) for user, each in ratings.items()}


def numbers(site):
    return {each.user_id: (each.rating, each.uncertainty) for each in site.ratings()}


def records(site):
    return {each.user_id: (each.games, each.wins, each.losses) for each in site.ratings()}


def test_a_game_played_out_is_rated_by_its_result(site):
    users = ["anna", "boris"]
    table = site.seat(*users, options={"deck": 24}, rig={"seed": "rated"})
    while (state := site.state(table)).status != FINISHED:
        who = {"table_id": table.table_id, "user_id": users[state.waiting_for[0]]}
        move = site.call("GetState", site.key, **who).state.legal_moves[0].text
        site.call("MakeMove", site.key, move=move, **who)
    [fool] = state.result.losers
    assert numbers(site) == expected([(users[1 - fool], users[fool])])
    assert records(site) == {users[1 - fool]: (1, 1, 0), users[fool]: (1, 0, 1)}


def test_only_finished_rated_games_of_people_count_and_each_for_its_own(site):
    site.play("anna", "boris", settings={"end_on_forfeit": True})
    site.call("AbortTable", site.key, table_id=site.seat("anna", "boris").table_id)
    with_bot = site.seat("anna", "boris", bots=1)
    for user in "anna", "boris":
        site.resign(with_bot, user)
    eventually(lambda: site.state(with_bot).status == FINISHED)
    site.play("vera", "anna", variant="transfer-durak")
    assert site.ratings() == []
    with refused("RATING_NOT_FOUND"):
        site.call("GetRating", site.key, variant="durak", user_id="anna")

    assert [each.user_id for each in site.ratings("transfer-durak")] == ["vera", "anna"]
    site.key = site.new_application()
    assert site.ratings("transfer-durak") == []


def test_partners_are_rated_together(site):
    table = site.seat("north", "east", "south", "west", options={"teams": True})
    for user in "east", "west":
        site.resign(table, user)
    [[won, _], [lost, _]] = MODEL.rate([[MODEL.rating(), MODEL.rating()] for _ in range(2)])
    winner, loser = (won.mu, won.sigma), (lost.mu, lost.sigma)
    assert numbers(site) == {"north": winner, "south": winner, "east": loser, "west": loser}


def test_pages_and_ranks_agree_even_among_equals(site):
    for n in range(4):
        site.play(f"победитель {n}", f"loser.{n}")
    site.play("победитель 2", "loser.1")
    users, token = [], ""
    while True:
        page = site.call("ListRatings", site.key, variant="durak", page_size=3, page_token=token)
        users += [each.user_id for each in page.ratings]
        if not (token := page.next_page_token):
            break
    assert (len(set(users)), users[0], users[-1]) == (8, "победитель 2", "loser.1")
    ranks = [site.call("GetRating", site.key, variant="durak", user_id=user).rank for user in users]
    assert ranks == list(range(1, 9))


@pytest.mark.parametrize(
    ("method", "fields", "reason"),
    [
        ("ListRatings", {}, "INVALID_REQUEST"),
        ("ListRatings", {"variant": "chess"}, "UNKNOWN_VARIANT"),
        ("ListRatings", {"variant": "durak", "page_token": "ерунда"}, "INVALID_REQUEST"),
        ("ListRatings", {"variant": "durak", "page_token": "nonsense"}, "INVALID_REQUEST"),
        ("GetRating", {"variant": "durak"}, "INVALID_REQUEST"),
        ("GetRating", {"variant": "du\0rak", "user_id": "anna"}, "UNKNOWN_VARIANT"),
    ],
)
def test_a_bad_request_is_refused(site, method, fields, reason):
    with refused(reason):
        site.call(method, site.key, **fields)
    with refused("MISSING_TOKEN"):
        site.call(method, **fields)


def test_erasing_a_user_removes_his_ratings_and_leaves_the_others_theirs(site):
    site.play("anna", "boris")
    site.play("boris", "vera", variant="transfer-durak")
    running = site.seat("boris", "vera")
    site.call("EraseUser", site.key, user_id="boris")
    assert site.state(running).status == FINISHED
    assert records(site) == {"anna": (1, 1, 0), "vera": (1, 1, 0)}
    assert [each.user_id for each in site.ratings("transfer-durak")] == ["vera"]


def test_repeated_games_count_for_less_and_erasure_forgets_who_met(site):
    anna, boris, vera = (f"{name} {site.pool}" for name in ("anna", "boris", "vera"))
    games = [(anna, boris)] * 3 + [(boris, anna), (vera, boris), (anna, vera)]
    for game in games:
        site.play(*game)
    assert numbers(site) == expected(games)

    site.call("EraseUser", site.key, user_id=boris)
    pairs = site.on_store(lambda store: store.fetch("SELECT user_id, rival_id FROM meetings"))
    assert [tuple(pair) for pair in pairs if site.pool in str(tuple(pair))] == [(anna, vera)]


def test_kills_and_nodes_make_no_difference(site):
    rng = random.Random("kills")
    games = [tuple(rng.sample("abcdefgh", 2)) for _ in range(60)]
    for number, game in enumerate(games):
        site.play(*game)
        if number in (19, 40):  # at once, so that its rating is under way
            site.nodes[number % len(site.nodes)].restart()
    assert numbers(site) == expected(games)

    # The same again from the feed alone, with every node reading it at once.
    site.on_store(
        lambda store: store.transact(
            *[(f"DELETE FROM {name}",) for name in ("ratings", "meetings", "rating_cursors")]
        )
    )
    assert at_once(*[partial(numbers, site)] * 4) == [expected(games)] * 4
    assert sum(games for games, _, _ in records(site).values()) == 120
