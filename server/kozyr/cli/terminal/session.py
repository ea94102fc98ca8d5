"""One person at one table: what he has seen, and what becomes of what he types."""

from collections import deque
from dataclasses import dataclass

from rich.console import Group, RenderableType
from rich.text import Text

from kozyr.cli.terminal.board import numbered
from kozyr.cli.terminal.captions import RUSSIAN_COMMANDS
from kozyr.cli.terminal.display import Display
from kozyr.cli.terminal.score_sheet import draw_sheet
from kozyr.cli.terminal.text import inert
from kozyr.v1.game_service_pb2 import (
    GetScoreSheetRequest,
    GetScoreSheetResponse,
    WatchTableResponse,
)
from kozyr.v1.table_pb2 import (
    TABLE_STATUS_ABORTED,
    TABLE_STATUS_FINISHED,
    TABLE_STATUS_PLAYING,
    TABLE_STATUS_WAITING,
    Player,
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


class Session:
    def __init__(
        self, client: Client, seat: Access, host: Access | None, display: Display, invitation: str
    ) -> None:
        self.client = client
        self.seat = seat
        self.display = display
        self.state = State()
        self.log: deque[Text] = deque(maxlen=_LOG_LINES)
        self.final_sheet = GetScoreSheetResponse()
        self.done_with = -1  # the last seq that the player need not be asked about
        self.leaving = False
        self.gave_up_seat = False
        self.stops_at_faults = False  # a private server's log says more than its error
        self.rematch: Access | None = None
        self._followed = seat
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
        if self.over and update.state.table_id != self.state.table_id:
            if not self._see_next_table(update):
                return []
        else:
            self.state = update.state
            self.display.learn_names(update.state)
            if self.over:  # now, since a friend's private server stops when he quits
                self.final_sheet = self._sheet()
        news = [self.display.event(event) for event in update.events[-_LOG_LINES:]]
        self.log += news
        return news

    def _see_next_table(self, update: WatchTableResponse) -> bool:
        """Go there if it has begun. Until then the result stays up, and its news is to be told."""
        self._followed = Access.after(self._followed, update)
        if update.state.status == TABLE_STATUS_PLAYING:
            self.rematch, self.leaving = self._followed, True
        return update.state.status == TABLE_STATUS_WAITING

    def status(self, can_type: bool = True) -> Text:
        """The server's prompt, with what can be typed about it."""
        state, say = self.state, self.display.say
        prompt = self.display.sentence(state.prompt)
        if state.suspension:
            return Text.assemble(prompt, ". ", inert(state.suspension))
        if self.over:
            return say("over")
        if state.status == TABLE_STATUS_WAITING and len(state.players) < state.seats:
            lines = [say("invite", command=self._invitation)] if self._invitation else []
            return Text("\n").join([prompt, *lines, *[say("fill")] * bool(self._host and can_type)])
        if self.me and self.me.away:
            return Text.assemble(prompt, ". ", say("come_back"))
        return prompt

    def handle(self, typed: str, seen: State, width: int) -> Reply:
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
            if error.reason == "PLUGIN_FAILED" and self.stops_at_faults:
                raise
            if error.reason in ("STALE_MOVE", "NOT_YOUR_TURN", "GAME_OVER"):
                self.done_with = seen.seq
            return self.display.sentence(error.localized_message or error.message)

    def _command(self, word: str, width: int) -> tuple[bool, Reply]:
        client, display = self.client, self.display
        reply: Reply = None
        match RUSSIAN_COMMANDS.get(word, word):
            case "help" | "?":
                reply = Page(display.say("help"))
            case "rules":
                reply = Page(display.rules())
            case "log":
                reply = Page(Group(*self.log), from_end=True)
            case "sheet":
                sheet = self.final_sheet if self.over else self._sheet()
                reply = (
                    Page(draw_sheet(display, sheet, width), True)
                    if sheet.rows
                    else display.say("no_sheet")
                )
            case "hint":
                reply = display.say(
                    "hint", move=display.move(client.get_hint(self.seat).move).plain
                )
            case "bots" if self._host:
                for _ in range(self.state.seats - len(self.state.players)):
                    client.add_bot(self._host)
            case "bots":
                reply = display.say("host_only")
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
        """The server reads anything but a move's number, and explains a bid that is not listed."""
        moves = numbered(seen)
        barred = {word for each in seen.barred_moves for word in each.move.words}
        if typed.isdecimal() and moves and typed not in {*moves, *barred}:
            return self.display.say("no_number", number=typed[:10])
        move = moves.get(typed, typed)
        self.done_with = self.client.make_move(self.seat, move, seen=seen).state.seq - 1
        return None

    def _sheet(self) -> GetScoreSheetResponse:
        sheet: GetScoreSheetResponse = self.client.send(GetScoreSheetRequest(), self.seat)
        return sheet
