import subprocess
import sys

from kozyr.plugins import watchdog

AS_ON_WINDOWS = """
import runpy, signal, sys

signal.SIGBREAK, sys.platform = signal.SIGUSR1, "win32"
watchdog = runpy.run_path(sys.argv[1])
watchdog["set_time_limit"](0.05)
try:
    with watchdog["TimeLimit"]():
        while True:
            pass
except watchdog["RuleTimeout"]:
    print(signal.getsignal(signal.SIGBREAK) is signal.SIG_DFL)
"""


def test_on_windows_a_loop_is_stopped_and_ctrl_break_is_left_alone():
    command = [sys.executable, "-c", AS_ON_WINDOWS, watchdog.__file__]
    assert subprocess.check_output(command, text=True, timeout=60) == "True\n"
