"""The server's texts, labels and cards, as this terminal can show them."""

from collections.abc import Collection, Iterable, Mapping

from rich.console import Console
from rich.text import Text

from kozyr.cli.terminal.captions import captions_in
from kozyr.cli.terminal.text import can_print, escaped, inert
from kozyr.v1.table_pb2 import Event, Labels, Move, State, Variant

SUIT_SYMBOLS = dict(zip("SCDH", "♠♣♦♥", strict=True))

_ASCII = str.maketrans("♠♣♦♥“”è—", 'SCDH""e-')


class Display:
    def __init__(
        self, variant: Variant, console: Console, language: str, house_rules: Collection[str] = ()
    ) -> None:
        self.variant = variant
        self.house_rules = [rule for rule in variant.house_rules if rule.id in house_rules]
        self.fancy = can_print(console, "♠♣♦♥▒►·")
        self.coloured = console.color_system is not None and not console.no_color
        self.names: dict[int, str] = {}
        self._captions = captions_in(language)
        self.labels = _labels_in(language, variant.labels)
        for rule in self.house_rules:
            self.labels |= _labels_in(language, rule.labels)

    def learn_names(self, state: State) -> None:
        self.names |= {p.seat: p.display_name or p.name for p in state.players}

    def label(self, key: str) -> str:
        """The label, or else the key's last word made readable."""
        found = self._captions.get(key) or self.labels.get(key)
        return escaped(found or key.rpartition(".")[2].replace("_", " "))

    def say(self, key: str, /, **values: object) -> Text:
        """One of the terminal's own captions."""
        return self.lines(self._captions[key].format_map(values))

    def lines(self, text: str) -> Text:
        return Text("\n").join(map(self.sentence, text.splitlines()))

    def sentence(self, text: str) -> Text:
        """A text of the server's, with its cards in their colours."""
        shown = inert(text if self.fancy else text.translate(_ASCII))
        shown.highlight_regex(r"\w+[♠♣]", "bold")
        shown.highlight_regex(r"\w+[♦♥]", "bold red")
        return shown

    def event(self, event: Event) -> Text:
        return self.sentence(event.text or event.kind)

    def move(self, move: Move) -> Text:
        return self.sentence(move.label or move.text)

    def name(self, seat: int) -> Text:
        if seat in self.names:
            return inert(self.names[seat], "bold")
        return self.say("seat", number=seat + 1)

    def suit(self, suit: str) -> str:
        return SUIT_SYMBOLS.get(suit, suit) if self.fancy else suit

    def face(self, card: str) -> tuple[str, str]:
        """A card's rank and suit as they are shown. A picture joker is all rank."""
        if card[1:] not in SUIT_SYMBOLS:
            return escaped(card), ""
        rank = self.labels.get(f"rank.{card[0]}", card[0].replace("T", "10"))
        return escaped(rank), self.suit(card[1])

    def value(self, name: str, value: str) -> Text:
        """The value of a fact."""
        if value in SUIT_SYMBOLS:
            return inert(self.suit(value), "bold red" if is_red(value) else "bold")
        if name in self.variant.seat_facts and value.isdecimal():
            return self.name(int(value))
        label = self.labels.get(f"fact.{name}.{value}") or self.labels.get(f"word.{value}")
        return self.sentence(label or value)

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

    def backs(self, count: int) -> Text:
        return Text(("▒" if self.fancy else "#") * count)

    def listed(self, parts: Iterable[Text]) -> Text:
        return Text(" · " if self.fancy else ", ").join(parts)

    def title(self) -> Text:
        titles = [self.variant.title, *[rule.title for rule in self.house_rules]]
        return self.listed(map(self.sentence, titles))

    def rules(self) -> Text:
        added = [f"{rule.title}. {rule.rules_text}" for rule in self.house_rules]
        return self.lines("\n\n".join([self.variant.rules_text or self.variant.title, *added]))


def is_red(card: str) -> bool:
    return card.endswith(("D", "H", "X1"))


def _labels_in(language: str, labels: Mapping[str, Labels]) -> dict[str, str]:
    spoken = [tag for tag in ("en", language.partition("-")[0], language) if tag in labels]
    return {key: text for tag in spoken for key, text in labels[tag].texts.items()}
