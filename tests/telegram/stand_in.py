"""A stand-in for Telegram's Bot API on loopback, with the limits that its documentation gives."""

import json
import threading
import time
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl

from tests.clients.python.games import eventually

TOKEN = "123456:stand-in"
BOT = {"id": 123456, "is_bot": True, "first_name": "Cards", "username": "cards_bot"}


class RefusedError(Exception):
    def __init__(self, code, description, **parameters):
        self.body = {"ok": False, "error_code": code, "description": description}
        self.body |= {"parameters": parameters} if parameters else {}


class Telegram:
    def __init__(self):
        self.changed = threading.Condition()
        self.chats = defaultdict(dict)  # each one's messages by id
        self.alerts = {}  # the answer to each press
        self.blocked_by = set()
        self.missing_chats = set()
        self.refused = []  # the chat and code of each refusal
        self.violations = []  # what a correct bot never does
        self.after_storing = lambda message: None  # runs before the bot gets its answer
        self._flooded = {}  # chat: seconds to demand at the next call
        self._quiet_until = defaultdict(float)
        self._updates = []
        self._ids = count(1)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler_for(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def user(self, name, language):
        return User(self, {"id": next(self._ids), "first_name": name, "language_code": language})

    def flood(self, user, seconds):
        self._flooded[user.id] = seconds

    def deliver(self, **update):
        with self.changed:
            self._updates.append({"update_id": next(self._ids), **update})
            self.changed.notify_all()

    def message(self, chat, sender, text, **more):
        place = {"id": chat, "type": "private"}
        return {
            "message_id": next(self._ids),
            "date": 1,
            "chat": place,
            "from": sender,
            "text": text,
            **more,
        }

    def call(self, method, fields):
        with self.changed:
            chat = int(fields.get("chat_id", 0))
            try:
                self._admit(chat, fields)
                result = getattr(self, f"_{method}")(chat, fields)
            except RefusedError as error:
                self.refused.append((chat, error.body["error_code"]))
                return error.body
        if method in ("sendMessage", "editMessageText"):
            self.after_storing(result)
        return {"ok": True, "result": result}

    def _admit(self, chat, fields):
        buttons = [b for row in _markup(fields).get("inline_keyboard", ()) for b in row]
        if any(not 1 <= len(button["callback_data"].encode()) <= 64 for button in buttons):
            self._violate("BUTTON_DATA_INVALID")
        if chat and "text" in fields and not 1 <= len(fields["text"]) <= 4096:
            self._violate("message text is empty or too long")
        if "parse_mode" in fields:
            self._violate("names would be read as markup")
        if chat in self.blocked_by:
            raise RefusedError(403, "Forbidden: bot was blocked by the user")
        if chat in self.missing_chats:
            raise RefusedError(400, "Bad Request: chat not found")
        if seconds := self._flooded.pop(chat, 0):
            self._quiet_until[chat] = time.monotonic() + seconds
            raise RefusedError(
                429, f"Too Many Requests: retry after {seconds}", retry_after=seconds
            )
        if time.monotonic() < self._quiet_until[chat]:
            self._violate("retry_after was not honoured")

    def _violate(self, what):
        self.violations.append(what)
        raise RefusedError(400, f"Bad Request: {what}")

    def _getMe(self, chat, fields):
        return BOT

    def _getUpdates(self, chat, fields):
        offset = int(fields.get("offset", 0))
        self._updates = [update for update in self._updates if update["update_id"] >= offset]
        self.changed.wait_for(lambda: self._updates, int(fields.get("timeout", 0)))
        return self._updates[:100]

    def _sendMessage(self, chat, fields):
        message = self.message(chat, BOT, fields["text"], reply_markup=_markup(fields) or None)
        self.chats[chat][message["message_id"]] = message
        return message

    def _editMessageText(self, chat, fields):
        if not (old := self.chats[chat].get(int(fields["message_id"]))):
            raise RefusedError(400, "Bad Request: message to edit not found")
        new = {
            **old,
            "text": fields["text"],
            "reply_markup": _markup(fields) or None,
        }
        if new == old:
            raise RefusedError(400, "Bad Request: message is not modified")
        self.chats[chat][new["message_id"]] = new
        return new

    def _deleteMessage(self, chat, fields):
        if not self.chats[chat].pop(int(fields["message_id"]), None):
            raise RefusedError(400, "Bad Request: message to delete not found")
        return True

    def _answerCallbackQuery(self, chat, fields):
        if len(fields.get("text", "")) > 200:
            self._violate("MESSAGE_TOO_LONG")
        self.alerts[fields["callback_query_id"]] = fields.get("text", "")
        return True


class User:
    """A person with a phone."""

    def __init__(self, telegram, profile):
        self._telegram, self._profile = telegram, {**profile, "is_bot": False}
        self.id = profile["id"]

    @property
    def messages(self):
        with self._telegram.changed:
            return list(self._telegram.chats[self.id].values())

    def types(self, text):
        self._telegram.deliver(message=self._telegram.message(self.id, self._profile, text))

    def sees(self, part):
        """Waits for a message with this in its text or on a button, and gives the latest."""
        return eventually(
            lambda: [m for m in self.messages if part in m["text"] or part in buttons_of(m)]
        )[-1]

    def presses(self, label, message=None):
        """Gives the alert that the bot answers with."""
        message = message or self.sees(label)
        id = f"press-{next(self._telegram._ids)}"
        press = {"id": id, "from": self._profile, "chat_instance": "1", "message": message}
        self._telegram.deliver(callback_query={**press, "data": buttons_of(message)[label]})
        eventually(lambda: id in self._telegram.alerts)
        return self._telegram.alerts[id]


def buttons_of(message):
    rows = (message["reply_markup"] or {}).get("inline_keyboard", ())
    return {button["text"]: button["callback_data"] for row in rows for button in row}


def _markup(fields):
    return json.loads(fields.get("reply_markup", "{}"))


def _handler_for(telegram):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            fields = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
            answer = telegram.call(self.path.removeprefix(f"/bot{TOKEN}/"), fields)
            body = json.dumps(answer).encode()
            with suppress(OSError):  # the bot was killed
                self.send_response(answer.get("error_code", 200))
                self.send_header("content-length", len(body))
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    return Handler
