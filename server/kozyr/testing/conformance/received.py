"""All that one viewer is sent in one position, and how two such differ."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from random import Random

from kozyr.game import EventView, Game, Move, SceneView, write_cards
from kozyr.game.views import view_event
from kozyr.testing.conformance.labels import texts_for
from kozyr.testing.conformance.refusals import explanation

Part = tuple[str, str, object]  # the way out, its name, and what was sent

_UNUSED = Random()


def difference(
    game: Game, twin: Game, viewer: int | None, wrong_moves: Sequence[Move] | None
) -> str | None:
    """The first thing by which the viewer could tell two positions apart, in words.

    Texts and refusals are slow to make, and are compared only if `wrong_moves` is not None.
    """
    ours, theirs = (list(_parts(position, viewer, wrong_moves)) for position in (game, twin))
    for (way, name, one), (_, _, other) in zip(ours, theirs, strict=True):
        if one != other:
            if isinstance(one, SceneView) and isinstance(other, SceneView):
                way, name, one, other = _within_views(one, other)
            return f"{way}: {name} is {_in_words(one)} in one game, {_in_words(other)} in the other"
    return None


def _parts(game: Game, viewer: int | None, wrong_moves: Sequence[Move] | None) -> Iterator[Part]:
    yield "who is waited for", "waiting_for()", game.waiting_for
    yield "who is waited for", "may_act()", () if game.result else game.rules.may_act(game.state)
    for verb, side in () if game.result else game.rules.house_setup.side_moves.items():
        yield "who may make a side move", f"seats() of {verb}", list(side.seats(game.state))
    yield "the clock", "that a side move left the turn as it was", game.same_turn
    yield "an event", "what is announced", [view_event(event, viewer) for event in game.events]
    yield "the scene", "the view", game.view(viewer)
    yield "the result", "result()", game.result
    yield "the result", "ends_match()", game.result and game.rules.ends_match(game.state)
    yield "the score sheet", "score_sheet()", game.rules.score_sheet(game.state)
    if viewer is not None:
        yield from _moves(game, viewer)
    if wrong_moves is not None:
        yield from () if viewer is None else _refusals(game, viewer, wrong_moves)
        yield "a text", "what is said", texts_for(game, viewer)


def _moves(game: Game, seat: int) -> Iterator[Part]:
    yield "a legal move", "legal_moves()", list(game.legal_moves(seat))
    yield "a bot's move", "SideMove.is_sensible()", game.bot_side_move(seat)
    if seat in game.waiting_for:
        yield "a bot's move", "sensible_moves()", list(game.sight(seat, (), _UNUSED).legal_moves)
        yield "a timeout", "fallback()", game.rules.fallback(game.state, seat)


def _refusals(game: Game, seat: int, wrong_moves: Sequence[Move]) -> Iterator[Part]:
    for move in wrong_moves:
        refusal = None if move in game.legal_moves(seat) else explanation(game, seat, move)
        told = refusal and (refusal.rule, refusal.template, refusal.values)
        yield "a refusal", f"the answer to '{move}'", told
    yield "a barred move", "barred_moves()", [move for move, _ in game.barred_moves(seat)]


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
        case EventView():
            details = {"seat": sent.seat, "count": sent.count, "cards": write_cards(sent.cards)}
            details |= sent.values
            told = [f"{name}={value}" for name, value in details.items() if value not in (None, "")]
            return f"{sent.kind}({', '.join(told)})"
    return str(sent)
