"""Who was declared to see what, in words, for a person to read and pin in a golden file."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from kozyr.game import Audience, Game, Zone
from kozyr.game.views import view_facts
from kozyr.testing.conformance.failures import CheckError

_Shown = tuple[str, str]  # a zone's name, and its audience in words

_PRIVATE = ("nobody", "its owner")


class Visibility:
    """A zone that is private at some times is listed with the phases in which it is not."""

    def __init__(self) -> None:
        self._in_play: dict[_Shown, set[str]] = defaultdict(set)  # when, in words
        self._at_the_end: set[_Shown] = set()
        self.declared: set[str] = set()

    def note(self, game: Game) -> None:
        seats, zones = game.rules.seats, game.scene.zones
        shown = {(zone.name, words) for zone in zones for words in _audiences(zone, seats)}
        if game.result:
            self._at_the_end |= shown
        else:
            phase = view_facts({"phase": game.scene.facts.get("phase")}, None).get("phase")
            opened = {zone.name for zone in zones if zone.seat is not None}
            opened -= {zone.name for zone in zones if _is_private(zone)}
            for name, words in shown:
                when = f", in phase {phase}" + ", for all seats" * (name in opened)
                self._in_play[name, words].add(when if phase else "")
        self.declared.update(f"fleeting {event.kind}" for event in game.events if event.fleeting)
        self.declared.update(f"disclosed {name}" for name, _ in game.step.disclosures)

    def add(self, other: "Visibility") -> None:
        for shown, times in other._in_play.items():
            self._in_play[shown] |= times
        self._at_the_end |= other._at_the_end
        self.declared |= other.declared

    def lines(self, pinned: Collection[str] = ()) -> list[str]:
        """Those that `pinned` lacks. A zone is private at times if `pinned` says so, too."""
        known = {*pinned, *map(_line, self._in_play)}
        lines = [f"{_line(shown)}, at the end" for shown in self._at_the_end - {*self._in_play}]
        for (name, words), times in self._in_play.items():
            is_private = words.partition(",")[0] in _PRIVATE
            is_tied = not is_private and any(_line((name, w)) in known for w in _PRIVATE)
            lines += [_line((name, words)) + when for when in (times if is_tied else [""])]
        return [line for line in [*sorted(lines), *sorted(self.declared)] if line not in pinned]

    def __str__(self) -> str:
        return "".join(f"{line}\n" for line in self.lines())


def check_golden(name: str, visibility: Visibility, golden: Path | str | None) -> None:
    """Fails on any line of `visibility` that the file lacks."""
    if golden is None:
        return
    file = Path(golden)
    if not file.exists():
        file.write_text(str(visibility), encoding="utf-8")
        raise CheckError(
            f"{file} was missing, and has been written. If this is who should see the cards of "
            f"{name}, keep it and run the check again.\n{visibility}"
        )
    # A pinned line may go unused, since a short run does not meet every option.
    try:
        pinned = {line.strip() for line in file.read_text(encoding="utf-8-sig").splitlines()}
    except UnicodeDecodeError:
        raise CheckError(f"{file} is not in UTF-8. Save it so.") from None
    if new := visibility.lines(pinned):
        raise CheckError(
            f"{name} failed the check. It shows its cards in ways that {file} does not "
            "list. If you meant them, add these lines to it:\n" + "\n".join(new)
        )


def _line(shown: _Shown) -> str:
    return "zone {}: {}".format(*shown)


def _audiences(zone: Zone, seats: int) -> Iterator[str]:
    shown = {card: seen for card, seen in (zone.shown or {}).items() if card in zone.cards}
    if any(card not in shown for card in zone.cards):
        yield _in_words(zone.seen_by, zone.seat, seats)
    for audience in shown.values():
        yield f"{_in_words(audience, zone.seat, seats)}, some cards"


def _is_private(zone: Zone) -> bool:
    return not zone.seen_by.public and zone.seen_by.seats in ((), (zone.seat,))


def _in_words(audience: Audience, owner: int | None, seats: int) -> str:
    if audience.public:
        return "everyone"
    seeing = set(audience.seats)
    if not seeing:
        return "nobody"
    if seeing == {owner}:
        return "its owner"
    if len(seeing) == seats:
        return "every seat"
    if owner is None:
        return "some seats"
    return "its owner and other seats" if owner in seeing else "other seats"
