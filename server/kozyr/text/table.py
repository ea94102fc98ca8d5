"""The text of a table at one moment."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

from kozyr.game import Cards, EventView, Move, Place, Result, SceneView, Suit, write_cards
from kozyr.game.cards import Card
from kozyr.game.scene import write_facts
from kozyr.text.templates import Template
from kozyr.text.wording import MARKS, Names, Value, Values, Verbatim, Wording, sentences

_NO_VIEW = SceneView((), {}, (), ())
_SUITS = frozenset(Suit)
_USERS_TEXT = ("name", "text")


class TableText:
    """Shared by all the viewers of one language, so it is given only what a spectator sees.

    What is a viewer's own, his copy of an event and his legal moves, comes with each question.
    """

    def __init__(
        self,
        wording: Wording,
        names: Names,
        view: SceneView = _NO_VIEW,
        options: Mapping[str, Any] = {},
        waiting_for: Sequence[int] = (),
        house_rules: Mapping[str, Mapping[str, Any]] = {},
    ) -> None:
        self.wording = wording
        self.names = names
        self._view = view
        self._options = {**_by_name(house_rules), **options} if house_rules else options
        self._waiting_for = tuple(waiting_for)
        self._values: Values | None = None  # not cached_property, which takes a lock on 3.11

    @property
    def values(self) -> Values:
        """What prompts and notices may mention. This calls the variant's `text_values`."""
        if self._values is not None:
            return self._values
        hook = self.wording.variant.text_values if self.wording.variant else None
        extra = hook(self._view, self._options) if hook and self._view.zones else {}
        waiting = {"waiting": self._waiting_for} if self._waiting_for else {}
        mentioned = self.wording.mentioned("")
        options = {name: self._options[name] for name in mentioned.intersection(self._options)}
        self._values = {**_written(options), **self._view.facts, **waiting, **_written(extra)}
        return self._values

    def event(self, event: EventView) -> str:
        if event.kind.startswith("table_"):
            return self._event(event)
        place, items = event.destination, event.values.items()
        marked = _event(
            self.wording, event.kind, event.seat, event.count, event.cards, place, *items
        )
        return self.wording.with_names(marked, self.names)

    def _event(self, event: EventView) -> str:
        wording, key = self.wording, f"event.{event.kind}"
        values = self._event_values(event)
        template = wording.find(key, values) or _unfitted(wording, key)
        if template is None:
            return self._unlabelled(event, values)
        text = wording.fill(template, values, self.names)
        # A player wants to know what he was dealt, even if the label gives only a number.
        to_hand = event.destination and event.destination.name == "hand"
        if to_hand and event.cards and "cards" not in template.names:
            return f"{text} ({wording.cards(write_cards(event.cards))})"
        return text

    def move(self, move: Move) -> str:
        wording = self.wording
        facts = map(self._view.facts.get, wording.mentioned(f"verb.{move.verb}"))
        return wording.with_names(_label(wording, move, *facts), self.names)

    def prompt(self, seat: int | None, legal: Sequence[Move], own: SceneView | None = None) -> str:
        """What is wanted of a viewer, or a spectator as None. `own` is a view with his secrets."""
        recall = self.wording.recall
        waiting = (
            []
            if legal and seat in self._waiting_for
            else recall("waiting", self.values, self.names)
        )
        if not legal:
            return sentences(waiting)
        values = {**self.values, **{f"can.{move.verb}": "true" for move in legal}}
        if own:
            values = {**own.facts, **values}
        if seat is not None and seat < len(players := (own or self._view).players):
            values |= {f"my_{name}": fact for name, fact in players[seat].items()}
        if seat in self._waiting_for:
            values["waited"] = "true"
        return sentences(waiting + recall("prompt", values, self.names))

    def lobby_prompt(self, free_seats: int, expected: Sequence[int] = ()) -> str:
        """What a table that has not started waits for: players, or those `expected` back."""
        values: dict[str, Value] = {"free": str(free_seats)}
        if expected:
            values["waiting"] = tuple(expected)
        return self.wording.say("status.lobby", values, self.names)

    def status_prompt(self, status: str) -> str:
        """For `finished`, `aborted` or `suspended`, or a viewer who is `away` or has `resigned`."""
        return self.wording.say(f"status.{status}")

    @property
    def notice(self) -> str:
        """What is special just now, or nothing."""
        return sentences(self.wording.recall("notice.", self.values, self.names))

    def result(
        self, result: Result, forfeited: Collection[int] = (), places: Sequence[int] = ()
    ) -> str:
        """How it ended. `places`, by seat, are those that count once forfeits are ranked last."""
        wording, key, places = self.wording, f"result.{result.reason}", places or result.places
        seats = [seat for seat in range(len(places)) if seat not in forfeited]
        best = min([places[seat] for seat in seats], default=0)
        winners = [seat for seat in seats if places[seat] == best]
        groups = {
            "winners": winners if len(winners) < len(places) else (),
            "losers": result.losers,
            "forfeited": sorted(forfeited),
        }
        values: dict[str, Value] = {**write_facts(result.facts)}
        values |= {name: tuple(group) for name, group in groups.items() if group}
        if result.scores and len(scores := {result.scores[seat] for seat in winners}) == 1:
            values["score"] = str(*scores)
        drawn = len(set(result.places)) == 1
        if forfeited and (drawn or not set(result.losers) <= set(forfeited)):
            key = "result.forfeit"  # the forfeit overturns the draw, or the rules' loser
            values.pop("losers", None)
        template = wording.find(key, values)
        texts = [wording.fill(template, values, self.names) if template else ""]
        names_nobody = not template or template.names.isdisjoint(("winners", "losers"))
        if names_nobody and (not template or "winners" in values or "losers" in values):
            texts.append(wording.say("standing", values, self.names))
        return sentences([*texts, *wording.recall("outcome.", values, self.names)])

    def match_result(self, outcomes: Sequence[tuple[bool, bool]]) -> str:
        """For each of `names`, whether he won and whether he forfeited. Empty for a void match."""
        groups = {
            "winners": tuple(n for n, (won, _) in enumerate(outcomes) if won),
            "forfeited": tuple(n for n, (_, forfeited) in enumerate(outcomes) if forfeited),
            "played": tuple(n for n, (_, forfeited) in enumerate(outcomes) if not forfeited),
        }
        values: dict[str, Value] = {name: group for name, group in groups.items() if group}
        keys = ["match_result", "match_forfeit"] if groups["forfeited"] else ["match_result"]
        return sentences([self.wording.say(key, values, self.names) for key in keys])

    def _event_values(self, event: EventView) -> dict[str, Value]:
        values: dict[str, Value] = {"count": str(event.count), "cards": self._cards(event)}
        if event.seat is not None:
            values["seat"] = str(event.seat)
        if event.cards:
            values["seen"] = "true"
        if event.destination:
            values["to_index"] = str(event.destination.index)
        values |= event.values
        if event.kind.startswith("table_"):
            values |= {n: Verbatim(event.values[n]) for n in _USERS_TEXT if n in event.values}
        return values

    def _cards(self, event: EventView) -> str:
        cards, hidden = write_cards(event.cards), event.count - len(event.cards)
        if not hidden:
            return cards
        seen = {"cards": cards} if cards else {}
        return Verbatim(self.wording.say("hidden_cards", {**seen, "count": str(hidden)}))

    def _unlabelled(self, event: EventView, values: Values) -> str:
        wording = self.wording
        what = [event.kind.replace("_", " "), wording.write("cards", values["cards"])]
        details = [
            wording.label(f"fact.{name}")
            + ": "
            + wording.write(name, values[name], None, self.names)
            for name in event.values
        ]
        text = ", ".join([" ".join(filter(None, what)), *details])
        return text if event.seat is None else f"{wording.name(event.seat, self.names)}: {text}"


def _by_name(house_rules: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """Each rule's options, also as `RULE_OPTION`, since another's may have the same name."""
    return {
        prefix + name: value
        for id, options in sorted(house_rules.items())
        for name, value in options.items()
        for prefix in ("", id.replace("-", "_") + "_")
    }


def _unfitted(wording: Wording, key: str) -> Template | None:
    """The plain label of an event that lacks one of its values, which is shown as `?`."""
    return Template(key, wording.labels[key]) if key in wording.labels else None


@lru_cache(maxsize=16_384)
def _event(
    wording: Wording,
    kind: str,
    seat: int | None,
    count: int,
    cards: Cards,
    destination: Place | None,
    *values: tuple[str, str],
) -> str:
    event = EventView(kind, seat, count, cards, None, destination, dict(values))
    return TableText(wording, MARKS)._event(event)


@lru_cache(maxsize=16_384)
def _label(wording: Wording, move: Move, *facts: str | None) -> str:
    """`facts` are the values of those that the verb's labels mention."""
    key = f"verb.{move.verb}"
    named = zip(wording.mentioned(key), facts, strict=True)
    values = {name: fact for name, fact in named if fact is not None} | _move_values(move)
    template = wording.find(key, values)
    if template and (template.conditions or template.slots):
        return wording.fill(template, values, MARKS)
    parts = [template.text if template else wording.label(key).capitalize()]
    parts.append(wording.cards(write_cards(move.cards)))
    parts.append(wording.say("on_target", values) if move.target else "")
    parts += [wording.write("", word) for word in move.words]
    return " ".join(filter(None, parts))


def _move_values(move: Move) -> dict[str, str]:
    values = {"count": str(len(move.cards)), "cards": write_cards(move.cards)}
    if move.target:
        values["target"] = move.target.text
    for word in move.words:
        name = "suit" if word in _SUITS else "number" if word.isdecimal() else word
        values[name] = word
    return values


def _written(values: Mapping[str, Any]) -> dict[str, str]:
    """Values as facts are written. Lists and objects, other than of cards, are left out."""
    written = {}
    for name, value in values.items():
        if isinstance(value, bool):
            written[name] = "true" if value else "false"
        elif isinstance(value, str | int):
            written[name] = str(value)
        elif isinstance(value, tuple) and value and isinstance(value[0], Card):
            written[name] = write_cards(value)
    return written
