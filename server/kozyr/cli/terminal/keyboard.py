"""Keys as they are pressed, on a POSIX terminal."""

import codecs
import os
import re
import select
import signal
import sys
import termios
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager

END_OF_INPUT = "\x04"

_KEY = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)?|.", re.DOTALL)


@contextmanager
def keyboard() -> Iterator[Callable[[float], list[str]]]:
    """Gives a function that waits so many seconds for keys. An arrow key is its whole sequence."""
    terminal = sys.stdin.fileno()
    decoder = codecs.getincrementaldecoder(sys.stdin.encoding)(errors="replace")

    def read(seconds: float) -> list[str]:
        if not select.select([terminal], [], [], seconds)[0]:
            return []
        data = os.read(terminal, 4096)
        return _KEY.findall(decoder.decode(data)) if data else [END_OF_INPUT]

    before = termios.tcgetattr(terminal)
    # Either signal would otherwise leave the shell with no echo and no cursor.
    handlers = {
        signal.SIGTERM: signal.signal(signal.SIGTERM, signal.default_int_handler),
        signal.SIGTSTP: signal.signal(signal.SIGTSTP, signal.SIG_IGN),
    }
    try:
        tty.setcbreak(terminal)
        yield read
    finally:
        termios.tcsetattr(terminal, termios.TCSAFLUSH, before)
        for number, handler in handlers.items():
            signal.signal(number, handler)
