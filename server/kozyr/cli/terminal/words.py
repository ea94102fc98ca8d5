"""Puts cards, facts, moves, events and refusals into words, from a variant's labels."""

import re
from collections.abc import Iterable, Mapping

from rich.console import Console
from rich.text import Text

from kozyr.cli.terminal.phrases import Language, phrases_in
from kozyr.cli.terminal.text import can_print, escaped, inert
from kozyr.v1.table_pb2 import Event, Move, State, Variant
from kozyr_client import CallError

SEAT_FACTS = ("dealer", "attacker", "defender")
SUIT_SYMBOLS = dict(zip("SCDH", "♠♣♦♥", strict=True))

_CARD = r"(?:[2-9TJQKA][SCDH]|X[1-3])"
_CARDS = re.compile(f"{_CARD}( {_CARD})*")
_SLOT = re.compile(r"\{(\w+)\}")


class Words:
    def __init__(self, variant: Variant, console: Console, language: Language) -> None:
        self.variant = variant
        self.fancy = can_print(console, "♠♣♦♥▒►·")
        self.coloured = console.color_system is not None and not console.no_color
        self.names: dict[int, str] = {}
        self.labels = {"title": variant.title, **phrases_in(Language.ENGLISH)}
        self.labels |= self._own(Language.ENGLISH)
        if language is not Language.ENGLISH:
            self.labels |= phrases_in(language) | self._own(language)

    def _own(self, language: Language) -> dict[str, str]:
        return dict(self.variant.labels[language].texts) if language in self.variant.labels else {}

    def meet(self, state: State) -> None:
        """Learn the players' names."""
        self.names |= {player.seat: player.name for player in state.players}

    def label(self, key: str) -> str:
        """The label, or else the key's last word made readable."""
        return escaped(self.labels.get(key) or key.rpartition(".")[2].replace("_", " "))

    def say(self, key: str, /, **values: Text | str | int) -> Text:
        texts = {name: v if isinstance(v, Text) else inert(str(v)) for name, v in values.items()}
        return _fill(self.label(key), texts)

    def name(self, seat: int) -> Text:
        if seat in self.names:
            return inert(self.names[seat], "bold")
        return self.say("seat", number=seat + 1)

    def suit(self, suit: str) -> str:
        return SUIT_SYMBOLS.get(suit, suit) if self.fancy else suit

    def face(self, card: str) -> tuple[str, str]:
        """A card's rank and suit as they are shown. A picture joker is all rank."""
        if card[1:] in SUIT_SYMBOLS:
            return escaped(card[0].replace("T", "10")), self.suit(card[1])
        return escaped(card), ""

    def cards(self, cards: Iterable[str]) -> Text:
        return Text(" ").join(inert("".join(self.face(card)), _ink(card)) for card in cards)

    def value(self, name: str, value: str) -> Text:
        """The value of a fact, or one that fills a template."""
        if value in SUIT_SYMBOLS:
            return inert(self.suit(value), _ink(value))
        if _CARDS.fullmatch(value):
            return self.cards(value.split())
        if name in SEAT_FACTS and value.isdecimal():
            return self.name(int(value))
        label = self.labels.get(f"fact.{name}.{value}") or self.labels.get(f"word.{value}")
        return inert(label or value)

    def facts(self, facts: Mapping[str, str]) -> list[Text]:
        return [
            Text(self.label(f"fact.{name}"))
            + (Text(": ") + self.value(name, facts[name]) if facts[name] != "true" else "")
            for name in self.in_order(facts)
            if facts[name] != "false"
        ]

    def in_order(self, facts: Iterable[str]) -> list[str]:
        """A map has no order, so the well-known facts go first and the rest by name."""
        usual = ("trump", "deal", "deals", "set", "cards", "kind")
        return sorted(facts, key=lambda n: (usual.index(n) if n in usual else len(usual), n))

    def move(self, move: Move) -> Text:
        parts = [Text(self.label(f"verb.{move.verb}")), self.cards(move.cards)]
        if move.target:
            parts += [self.say("on"), self.cards([move.target])]
        parts += [self.value("", word) for word in move.words]
        return Text(" ").join(part for part in parts if part)

    def event(self, event: Event) -> Text:
        values = {name: self.value(name, value) for name, value in event.values.items()}
        seat = self.name(event.seat) if event.HasField("seat") else Text()
        if event.kind == "table_joined" and "name" in event.values:
            seat = inert(event.values["name"], "bold")  # the seat may since have changed hands
        seen = self.cards(event.cards)
        cards = Text(" ").join(filter(None, [seen, self.backs(event.count - len(event.cards))]))
        template = self.labels.get(f"event.{event.kind}")
        if template is None:
            parts = [seat, Text(self.label(f"event.{event.kind}")), cards]
            return Text(" ").join([*filter(None, parts), *self.facts(event.values)])
        values |= {"seat": seat, "cards": cards, "count": Text(str(event.count))}
        sentence = _fill(escaped(template), values)
        # Cards that were dealt or drawn are news to their owner, though the label leaves them out.
        if event.cards and "{cards}" not in template and event.destination.name == "hand":
            return Text.assemble(sentence, " (", seen, ")")
        return sentence

    def backs(self, count: int) -> Text:
        back = "▒" if self.fancy else "#"
        return Text(back * count if count <= 12 else f"{back}x{count}")

    def refusal(self, error: CallError) -> Text:
        key = f"rule.{error.values['rule']}" if "rule" in error.values else f"error.{error.reason}"
        template = self.labels.get(key) or error.values.get("template")
        if not template:
            return inert(error.message)
        return _fill(escaped(template), {n: self.value(n, v) for n, v in error.values.items()})

    def listed(self, parts: Iterable[Text]) -> Text:
        return Text(" · " if self.fancy else ", ").join(parts)


def is_red(card: str) -> bool:
    return card.endswith(("D", "H"))


def _ink(card: str) -> str:
    return "bold red" if is_red(card) else "bold"


def _fill(template: str, values: Mapping[str, Text]) -> Text:
    """Not `str.format`, which would let a server's template reach into objects."""
    pieces = _SLOT.split(template)
    return Text.assemble(
        *[values.get(piece, "?") if at % 2 else piece for at, piece in enumerate(pieces)]
    )
