"""All that one viewer is sent in one position, and how two such differ."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import cast
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import asdict

from kozyr.api.render.patches import patch_between
from kozyr.game import Card, Cards, EventView, Game, Move, Scene, SceneView, write_cards
from kozyr.game.views import view_event, view_scene, view_zone
from kozyr.testing.conformance.labels import texts_for
from kozyr.testing.conformance.refusals import explainer

Part = tuple[
    str, str | Move, object
]  # the way out, its name or the move refused, and what was sent

_KNOWN = WeakKeyDictionary[Game, dict[int | None, tuple[list[Part], list[Part]]]]()
_MOST_NAMED = 4  # of the items that only one of two lists has


def difference(
    game: Game,
    twin: Game,
    viewer: int | None,
    wrong_moves: Sequence[Move] | None,
    *,
    with_texts: bool = False,
) -> str | None:
    """The first thing by which the viewer could tell two positions apart, in words.

    Refusals are slow to make, and are compared only if `wrong_moves` is not None.
    """
    # Many twins are compared with one position. Texts may hang on what was called before them.
    known = {} if with_texts else _KNOWN.setdefault(game, {})
    if viewer not in known:
        known[viewer] = [*_turn(game)], [*_scores_and_moves(game, viewer)]
    ours, theirs = [*known[viewer][0]], [*_turn(twin)]
    for parts, one, other in (ours, game, twin), (theirs, twin, game):
        parts += _table(one, other, viewer)
        parts += known[viewer][1] if one is game else _scores_and_moves(one, viewer)
        if viewer is not None and wrong_moves is not None:
            parts += _refusals(one, viewer, wrong_moves)
        if with_texts:
            parts.append(("a text", "what is said", texts_for(one, viewer)))
    if ours == theirs:
        return None
    way, name, mine, its = next(
        (*mine, its[2]) for mine, its in zip(ours, theirs, strict=True) if mine != its
    )
    if isinstance(name, Move):
        name = f"the answer to '{name}'"
    if way == "the scene":
        way, name, mine, its = _within_views(game.view(viewer), twin.view(viewer))
    return f"{way}: {_what_differs(name, mine, its)}"


def patch_difference(
    before: tuple[Game, Game], after: tuple[Game, Game], viewer: int | None
) -> str | None:
    """Whether the viewer could tell two games apart by the patch from one position to the next."""
    ours, theirs = (
        patch_between(was.scene, now.scene, now.rules.seats, viewer)
        for was, now in zip(before, after, strict=True)
    )
    return None if ours == theirs else "a patch: it sends other zones or facts in the other game"


def _turn(game: Game) -> Iterator[Part]:
    yield "who is waited for", "waiting_for()", game.waiting_for
    yield "who is waited for", "may_act()", () if game.result else game.rules.may_act(game.state)
    for verb, side in () if game.result else game.rules.house_setup.side_moves.items():
        yield "who may make a side move", f"seats() of {verb}", list(side.seats(game.state))
    yield "the clock", "that a side move left the turn as it was", game.same_turn


def _table(game: Game, twin: Game, viewer: int | None) -> Iterator[Part]:
    if game.events != twin.events:
        yield "an event", "what is announced", [view_event(event, viewer) for event in game.events]
    yield "the scene", "the view", _view_beside(game.scene, twin.scene, viewer)


def _scores_and_moves(game: Game, viewer: int | None) -> Iterator[Part]:
    yield "the result", "result()", game.result
    yield "the result", "ends_match()", game.result and game.rules.ends_match(game.state)
    yield "the score sheet", "score_sheet()", game.rules.score_sheet(game.state)
    if viewer is not None:
        yield from _moves(game, viewer)


def _view_beside(scene: Scene, other: Scene, viewer: int | None) -> object:
    """The view, less the parts that are the same in both scenes, as most are."""
    if scene.facts != other.facts or scene.players != other.players:
        return view_scene(scene, viewer)
    pairs = zip_longest(scene.zones, other.zones)
    return scene.scores, [zone and view_zone(zone, viewer) for zone, its in pairs if zone != its]


def _moves(game: Game, seat: int) -> Iterator[Part]:
    yield "a legal move", "legal_moves()", list(legal := game.legal_moves(seat))
    yield "a legal move", "risky_moves", sorted(map(str, game.risky_moves(seat)))
    yield "a bot's move", "SideMove.is_sensible()", game.bot_side_move(seat)
    if seat in game.waiting_for:
        moves = [move for move in legal if not game.is_side_move(move)]
        sensible = moves and game.rules.sensible_moves(game.state, seat, moves)
        yield "a bot's move", "sensible_moves()", list(sensible)
        yield "a timeout", "fallback()", game.rules.fallback(game.state, seat)


def _refusals(game: Game, seat: int, wrong_moves: Sequence[Move]) -> Iterator[Part]:
    legal, explain = set(game.legal_moves(seat)), explainer(game, seat)
    for move in wrong_moves:
        refusal = None if move in legal else explain(move)
        told = refusal and (refusal.rule, refusal.template, refusal.values)
        yield "a refusal", move, told
    yield "a barred move", "barred_moves()", [move for move, _ in game.barred_moves(seat)]


def _what_differs(name: object, one: object, other: object) -> str:
    """Goes down to the smallest part that differs."""
    if isinstance(one, Struct) and type(one) is type(other) and not isinstance(one, Move):
        assert isinstance(other, Struct)
        if not (isinstance(one, EventView) and one.kind != getattr(other, "kind", None)):
            name = one.kind if isinstance(one, EventView) else name
            one, other = asdict(one), asdict(other)
    if isinstance(one, dict) and isinstance(other, dict):
        key = next(key for key in one | other if one.get(key, ...) != other.get(key, ...))
        return _what_differs(f"{name}.{key}", one.get(key), other.get(key))
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        items = (*one, *other)
        if all(isinstance(item, Move) for item in items) and set(one) != set(other):
            ours, theirs = [m for m in one if m not in other], [m for m in other if m not in one]
            return f"{name} has {_some(ours)} only in one game, {_some(theirs)} only in the other"
        if all(isinstance(item, Struct | str) for item in items):
            for at, (mine, its) in enumerate(zip_longest(one, other)):
                if mine != its:
                    return _what_differs(f"{name}[{at}]", mine, its)
    return f"{name} is {_in_words(one)} in one game, {_in_words(other)} in the other"


def _some(moves: Sequence[Move]) -> str:
    more = len(moves) - _MOST_NAMED
    named = ", ".join([f"'{move}'" for move in moves[:_MOST_NAMED]]) or "nothing"
    return f"{named} and {more} more" if more > 0 else named


def _within_views(one: SceneView, other: SceneView) -> tuple[str, str, object, object]:
    ours, theirs = _take_apart(one), _take_apart(other)
    for way, name in {**ours, **theirs}:
        if ours.get((way, name)) != theirs.get((way, name)):
            return way, name, ours.get((way, name)), theirs.get((way, name))
    first, second = next(pair for pair in zip_longest(one.zones, other.zones) if pair[0] != pair[1])
    return "a zone", "the order or layout of the zones", first, second


def _take_apart(view: SceneView) -> dict[tuple[str, str], object]:
    parts: dict[tuple[str, str], object] = {("the scores", "Scene.scores"): view.scores}
    owners = {"": view.facts} | {f" of seat {seat}": own for seat, own in enumerate(view.players)}
    for zone in view.zones:
        name = zone.name + (f"[{zone.index}]" if zone.index else "")
        name += "" if zone.seat is None else f" of seat {zone.seat}"
        parts["a zone", name] = f"{zone.count} cards, showing [{write_cards(zone.cards)}]"
        owners[f" of the zone {name}"] = zone.facts
    for owner, facts in owners.items():
        parts |= {("a fact", name + owner): repr(fact) for name, fact in facts.items()}
    return parts


def _in_words(sent: object) -> str:
    match sent:
        case None:
            return "absent"
        case list():
            return f"[{', '.join(map(_in_words, sent))}]"
        case (Card(), *_):
            return f"[{write_cards(cast(Cards, sent))}]"
        case EventView():
            details = {"seat": sent.seat, "count": sent.count, "cards": write_cards(sent.cards)}
            details |= sent.values
            told = [f"{name}={value}" for name, value in details.items() if value not in (None, "")]
            return f"{sent.kind}({', '.join(told)})"
    return str(sent)
