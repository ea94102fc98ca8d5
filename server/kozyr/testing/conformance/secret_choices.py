"""If a viewer is not told a move's words or a lot, nothing that he gets may depend on them."""

from collections.abc import Iterator
from random import Random

from msgspec import Struct

from kozyr.bots.memory import Observer
from kozyr.game import Game, Seed
from kozyr.game.views import view_event
from kozyr.plugins.watchdog import TimeLimit
from kozyr.testing.conformance.exchanges import redo
from kozyr.testing.conformance.faults import FaultError, Turn, after, who
from kozyr.testing.conformance.playouts import Playout
from kozyr.testing.conformance.received import difference
from kozyr.testing.conformance.refusals import WrongMoves, seats_answered

_TRIALS_A_VERB = 4
_LONGEST = 60  # positions that one trial follows


class _Rival(Struct, frozen=True):
    """A position of the game, had one choice on the way to it been another."""

    at: int
    game: Game
    turn: Turn | None
    change: str  # in words


class _OtherLot(Seed):
    """Notes the lots drawn, and gives the next number for one of them."""

    def __init__(self, secret: str, changed: tuple[str, int] | None = None) -> None:
        super().__init__(secret)
        self._changed = changed
        self.lots: list[tuple[str, int]] = []

    def below(self, bound: int, purpose: str, counter: int) -> int:
        self.lots.append((purpose, counter))
        number = super().below(bound, purpose, counter)
        return (number + ((purpose, counter) == self._changed)) % bound


def check_secret_choices(playout: Playout) -> None:
    random = playout.case.random("secret choices")
    wrong_moves, hints_checked = WrongMoves(playout, random), False
    for rival in (*_other_moves(playout, random), *_other_lots(playout, random)):
        mover = rival.turn[0] if rival.turn and rival.turn != playout.turns[rival.at - 1] else -1
        for viewer in (*range(playout.case.seats), None):
            if viewer == mover or (until := _follow(playout, rival, viewer, wrong_moves)) is None:
                continue
            if viewer is not None and not hints_checked:  # once, since it replays the game twice
                _check_hint(playout, rival, viewer, until)
                hints_checked = True


def _other_moves(playout: Playout, random: Random) -> Iterator[_Rival]:
    """For each verb, a few moves that could have said something else with the same cards."""
    tried: dict[str, int] = {}
    for at in random.sample(range(len(playout.turns)), len(playout.turns)):
        game, (seat, move) = playout.positions[at], playout.turns[at]
        if tried.get(move.verb, 0) == _TRIALS_A_VERB:
            continue
        same_cards = [m for m in game.legal_moves(seat) if m.cards == move.cards]
        if rivals := [m for m in same_cards if m.target == move.target and m != move]:
            tried[move.verb] = tried.get(move.verb, 0) + 1
            other = random.choice(rivals)
            with after([*playout.turns[:at], (seat, other)]), TimeLimit():
                played = game.play(seat, other)
            change = f"seat {seat} makes '{other}' in place of '{move}' as move {at + 1}"
            yield _Rival(at + 1, played, (seat, other), change)


def _other_lots(playout: Playout, random: Random) -> Iterator[_Rival]:
    draws = [{}, *[game.step.chance.draws for game in playout.positions]]
    steps = [at for at in range(len(playout.positions)) if draws[at] != draws[at + 1]]
    for at in {*steps[:1], *random.sample(steps, min(len(steps), 2))}:
        redo(playout, at, noting := _OtherLot(playout.case.seed))
        for lot in noting.lots:
            game = redo(playout, at, _OtherLot(playout.case.seed, lot))
            turn = playout.turns[at - 1] if at else None
            yield _Rival(at, game, turn, f"the lot '{lot[0]}' falls otherwise")


def _follow(playout: Playout, rival: _Rival, viewer: int | None, wrong: WrongMoves) -> int | None:
    """The last position at which the viewer has not been told the choice, if there is one."""
    other, until = rival.game, None
    for at in range(rival.at, min(rival.at + _LONGEST, len(playout.positions))):
        game = playout.positions[at]
        with after(playout.turns[:at]), TimeLimit():
            if at > rival.at:
                seat, move = playout.turns[at - 1]
                if move not in other.legal_moves(seat):
                    break
                other = other.play(seat, move)
            if game.result or _told(game, viewer) != _told(other, viewer):
                break
            # What an event has just declared secret cannot be on show. Other choices may be.
            is_declared = at == rival.at and _secrets(game) != _secrets(other)
            if not is_declared and _on_show(game, viewer) != _on_show(other, viewer):
                break
            named = game.rules.deck()[:1]
            is_asked = viewer is not None and viewer in seats_answered(game)
            tried = wrong.for_seat(game, viewer, named) if viewer is not None and is_asked else []
            if leak := difference(game, other, viewer, tried, with_texts=True):
                raise _leak(leak, rival, viewer)
        until = at
        if game.state == other.state:
            break
    return until


def _told(game: Game, viewer: int | None) -> object:
    return [view_event(event, viewer) for event in game.events], game.step.disclosures


def _secrets(game: Game) -> object:
    return [event.secrets for event in game.events if event.secrets]


def _on_show(game: Game, viewer: int | None) -> object:
    return game.view(viewer), game.waiting_for, game.result


def _check_hint(playout: Playout, rival: _Rival, viewer: int, until: int) -> None:
    """A hint follows from what the strong bot remembers."""
    turns = playout.turns[:until]
    others = [*turns[: rival.at - 1], rival.turn, *turns[rival.at :]] if rival.turn else turns
    with after(turns):
        ours = Observer(playout.positions[0].setup, viewer).remember(turns)
        theirs = Observer(rival.game.setup, viewer).remember(others)
        if (ours.before, ours.turns) != (theirs.before, theirs.turns):
            raise _leak("a hint: what the strong bot remembers differs", rival, viewer)


def _leak(leak: str, rival: _Rival, viewer: int | None) -> FaultError:
    return FaultError(
        f"A leak through {leak}, though {who(viewer)} has not been told what makes the two games "
        "differ. Judge it by what that viewer can see, or if the rules mean to tell it, announce "
        f"it or declare that with step.disclose().\nIn the other game {rival.change}."
    )
