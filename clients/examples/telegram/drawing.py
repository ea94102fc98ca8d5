"""A table as a message. Every word about a game is the server's."""

import hashlib
from collections.abc import Sequence

from aiogram.filters.callback_data import CallbackData
from aiogram.types import InlineKeyboardMarkup, User
from aiogram.utils.keyboard import InlineKeyboardBuilder

from kozyr.v1.game_service_pb2 import GetStateResponse
from kozyr.v1.table_pb2 import Event, State

_WORDS = {
    "welcome": ("Choose a game. /resign leaves one.", "Выберите игру. Выйти из партии: /resign"),
    "now": ("Play now", "Найти соперника"),
    "bots": ("Play against bots", "Сыграть с ботами"),
    "invite": ("Invite a friend", "Позвать друга"),
    "ratings": ("Ratings", "Рейтинг"),
    "link": ("Send your friend this link:", "Отправьте другу эту ссылку:"),
    "no_ratings": ("Nobody has a rating yet.", "Рейтинга пока ни у кого нет."),
    "gone": ("That game is no longer offered.", "Этой игры больше нет."),
    "bot": ("Bot", "Бот"),
    "turn": ("Your turn!", "Ваша очередь!"),
    "back": ("I am back", "Я снова здесь"),
    "again": ("Play again", "Сыграть ещё"),
}
_MOST_EVENTS = 12


class Choice(CallbackData, prefix="c"):
    what: str
    variant: str  # its `short_id`


class Press(CallbackData, prefix="p"):
    """A move goes by its number in the state at `seq`, since a button holds only 64 bytes."""

    table: str
    seq: int
    what: str  # a move's number, a card, or `back`


Button = tuple[str, CallbackData]


def short_id(variant: str) -> str:
    """A button holds only 64 bytes, so a long id is replaced by its digest."""
    return variant if len(variant) <= 40 else hashlib.sha256(variant.encode()).hexdigest()[:40]


def say(user: User | str, key: str) -> str:
    language = user if isinstance(user, str) else user.language_code or ""
    return _WORDS[key][language.startswith("ru")]


def keyboard(others: Sequence[Button], cards: Sequence[Button] = ()) -> InlineKeyboardMarkup:
    rows = InlineKeyboardBuilder()
    short = all(len(text) < 12 for text, _ in others)
    for buttons, width in ((cards, 6), (others, 3 if short else 1)):
        group = InlineKeyboardBuilder()
        for text, data in buttons:
            group.button(text=text, callback_data=data)
        rows.attach(group.adjust(width))
    return rows.as_markup()


def draw(
    language: str, table: GetStateResponse, events: Sequence[Event]
) -> tuple[str, InlineKeyboardMarkup]:
    state = table.state
    turn = say(language, "turn") if state.seat in state.waiting_for else ""
    parts = [
        [table.text],
        [event.text for event in events if event.seq <= state.seq][-_MOST_EVENTS:],
        [state.notice, turn, state.result.text or state.prompt],
    ]
    text = "\n\n".join(filter(None, ["\n".join(filter(None, lines)) for lines in parts]))[-4000:]
    if not state.waiting_for:
        again = say(language, "again"), Choice(what="game", variant=short_id(state.variant))
        return text, keyboard([again] if state.HasField("result") or state.abort_reason else [])
    hand = [c for z in state.zones if (z.name, z.seat) == ("hand", state.seat) for c in z.cards]
    # A card's own button plays it, unless that could mean several moves.
    played = [" ".join(move.cards) for move in state.legal_moves]
    others: list[Button] = [
        (move.label, _press(state, str(number)))
        for number, move in enumerate(state.legal_moves)
        if played[number] not in hand or played.count(played[number]) > 1
    ]
    if state.players[state.seat].away:
        others.append((say(language, "back"), _press(state, "back")))
    return text, keyboard(others, [(table.faces[card], _press(state, card)) for card in hand])


def _press(state: State, what: str) -> Press:
    return Press(table=state.table_id, seq=state.seq, what=what)
