"""One person at one table: what he has seen, and what becomes of what he types."""

from collections import deque
from dataclasses import dataclass

from rich.console import Group, RenderableType
from rich.text import Text

from kozyr.cli.terminal.choices import meanings, numbered
from kozyr.cli.terminal.sheet import draw_sheet
from kozyr.cli.terminal.text import escaped, inert
from kozyr.cli.terminal.words import Words
from kozyr.v1.game_service_pb2 import WatchTableResponse
from kozyr.v1.table_pb2 import (
    TABLE_STATUS_ABORTED,
    TABLE_STATUS_FINISHED,
    TABLE_STATUS_WAITING,
    Player,
    Row,
    State,
)
from kozyr_client import Access, CallError, Client, UnavailableError

_LOG_LINES = 500


@dataclass(frozen=True)
class Page:
    """More than a line, shown in place of the table."""

    body: RenderableType
    from_end: bool = False


Reply = Text | Page | None


class Sitting:
    def __init__(
        self, client: Client, seat: Access, host: Access | None, words: Words, invitation: str
    ) -> None:
        self.client = client
        self.seat = seat
        self.words = words
        self.state = State()
        self.log: deque[Text] = deque(maxlen=_LOG_LINES)
        self.final_sheet: list[Row] = []
        self.done_with = -1  # the last seq that the player need not be asked about
        self.leaving = False
        self.gave_up_seat = False
        self.rematch: Access | None = None
        self._host = host
        self._invitation = invitation

    @property
    def over(self) -> bool:
        return self.state.status in (TABLE_STATUS_FINISHED, TABLE_STATUS_ABORTED)

    @property
    def me(self) -> Player | None:
        seat = self.state.seat if self.state.HasField("seat") else None
        return next((player for player in self.state.players if player.seat == seat), None)

    @property
    def my_turn(self) -> bool:
        me = self.me
        return me is not None and not me.resigned and me.seat in self.state.waiting_for

    def see(self, update: WatchTableResponse) -> list[Text]:
        self.state = update.state
        self.words.meet(update.state)
        if self.over:  # now, since a friend's private server stops when he quits
            self.final_sheet = self.client.get_score_sheet(self.seat)
        news = [self.words.event(event) for event in update.events[-_LOG_LINES:]]
        self.log += news
        return news

    def status(self, can_type: bool = True) -> Text:
        """What the table is waiting for."""
        state, say = self.state, self.words.say
        if state.suspension:
            return inert(state.suspension)
        if self.over:
            return say("over")
        if state.status == TABLE_STATUS_WAITING and len(state.players) < state.seats:
            lines = [say("invite", command=self._invitation)] if self._invitation else []
            return Text("\n").join(lines + ([say("fill")] if self._host and can_type else []))
        if self.me and self.me.away:
            return say("standing_in")
        if state.legal_moves:
            return say("your_move" if self.my_turn else "may_move")
        seats = state.waiting_for or [player.seat for player in state.players if player.expected]
        return say("waiting", names=Text(", ").join(map(self.words.name, seats)))

    def obey(self, typed: str, seen: State, width: int) -> Reply:
        """Act on a line that the player began to type while looking at `seen`."""
        typed = typed.strip()
        word = typed.casefold()
        try:
            if word and all(word != move.verb for move in seen.legal_moves):
                known, reply = self._command(word.removeprefix("/"), width)
                if known:
                    return reply
            return self._move(typed, seen) if typed else None
        except UnavailableError:
            raise
        except CallError as error:
            if error.reason in ("STALE_MOVE", "NOT_YOUR_TURN", "GAME_OVER"):
                self.done_with = seen.seq
            return self.words.refusal(error)

    def _command(self, word: str, width: int) -> tuple[bool, Reply]:
        client, words = self.client, self.words
        reply: Reply = None
        match word:
            case "help" | "?":
                reply = Page(_lines(words.labels["help"]))
            case "rules":
                reply = Page(_lines(words.variant.rules_text or words.variant.title))
            case "log":
                reply = Page(Group(*self.log), from_end=True)
            case "sheet":
                rows = self.final_sheet if self.over else client.get_score_sheet(self.seat)
                reply = (
                    Page(draw_sheet(words, rows, width), True) if rows else words.say("no_sheet")
                )
            case "hint":
                reply = words.say("hint", move=words.move(client.get_hint(self.seat).move))
            case "bots" if self._host:
                for _ in range(self.state.seats - len(self.state.players)):
                    client.add_bot(self._host)
            case "bots":
                reply = words.say("host_only")
            case "back":
                client.reclaim_seat(self.seat)
            case "resign" if self.state.status == TABLE_STATUS_WAITING:
                client.leave_table(self.seat)
                self.leaving = self.gave_up_seat = True
            case "resign":
                self.done_with = client.resign(self.seat).seq
            case "rematch":
                answer = client.rematch(self.seat)
                self.rematch = Access(answer.table_id, answer.seat_token or answer.watch_token)
                self.leaving = True
            case "quit" | "q" | "exit":
                self.leaving = True
            case _:
                return False, None
        return True, reply

    def _move(self, typed: str, seen: State) -> Reply:
        if typed.isdecimal():
            if not seen.legal_moves:
                return self.words.say("error.NOT_YOUR_TURN")
            if (chosen := numbered(seen).get(typed)) is None:
                return self.words.say("no_number", number=typed[:10])
            texts = [chosen.text]
        else:
            texts = meanings(self.words, seen, typed)
        if len(texts) > 1:
            numbers = [number for number, move in numbered(seen).items() if move.text in texts]
            return self.words.say("which", moves=", ".join(numbers))
        self.done_with = self.client.make_move(self.seat, texts[0], seen=seen).state.seq - 1
        return None


def _lines(text: str) -> Text:
    return Text("\n".join(map(escaped, text.splitlines())))
