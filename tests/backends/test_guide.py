import re
import subprocess
import sys
from ast import literal_eval
from pathlib import Path

from tests.support.server import clean_environment

PAGE = Path(__file__).parents[2] / "docs/backends.md"


def test_the_guides_program_pays_the_winner(site, tmp_path):
    program = "\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    env = clean_environment(ADDRESS=site.node.address, KEY=site.key)
    command = [sys.executable, "-c", program]
    ran = subprocess.run(
        command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=240
    )
    assert ran.returncode == 0, ran.stderr

    payments, listings, erased = ran.stdout.splitlines()
    [finished] = site.changes(kinds=["finished"])
    anna = {(): 0, (0,): -10, (1,): 10}[tuple(finished.table.result.losers)]
    assert literal_eval(payments) == [("anna", anna), ("boris", -anna)]
    assert (listings, erased) == ("0 0 1", "1")
