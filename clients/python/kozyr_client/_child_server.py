"""`python -m kozyr` that stops when its parent dies, even by `kill -9`, and removes its folder.

The parent holds the other end of standard input, so the end of input means that it has gone.
"""

import os
import runpy
import shutil
import signal
import sys
import threading


def main() -> None:
    folder = sys.argv.pop(1)

    def follow_parent() -> None:
        os.read(0, 1)
        shutil.rmtree(folder, ignore_errors=True)
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=follow_parent, daemon=True).start()
    runpy.run_module("kozyr", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
