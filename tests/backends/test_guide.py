"""The programs of the backend guide, run as they are printed."""

import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

from google.protobuf.json_format import MessageToJson
from standardwebhooks import Webhook

from tests.support.party import PATIENCE
from tests.support.server import clean_environment

PAGE = (Path(__file__).parents[2] / "docs/building/backend.md").read_text("utf-8")
*PROGRAM, HANDLER = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


def start(program, site, folder):
    env = clean_environment(ADDRESS=site.node.address, KEY=site.key)
    command = [sys.executable, "-c", program]
    return subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True)


def lines_of(process):
    try:
        printed, _ = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    assert process.returncode == 0
    return printed.splitlines()


def test_the_guides_program_holds_pays_and_refunds(site, tmp_path):
    printed = lines_of(start("\n".join(PROGRAM), site, tmp_path))

    # Anna searches first, so she has seat 0. The last game is the one that erasure ends.
    game, *match, _ = (
        {(): 0, (0,): -1, (1,): 1}[tuple(change.table.result.losers)]
        for change in site.changes(kinds=["finished"])
    )
    first = 10 * game
    both = first + 10 * max(-1, min(sum(match), 1))
    assert printed == [
        f"[('anna', {100 + first}), ('boris', {100 - first})] held: 0",
        f"[('anna', {100 + both}), ('boris', {100 - both})] held: 0",
        f"[('anna', {100 + both}), ('boris', {100 - both})] held: 50",
        f"[('anna', {100 + both}), ('boris', {100 - both})] held: 0",
        f"0 0 {len(match) + 2}",
        f"[('anna', {110 + both})] held: 0",
    ]


def test_the_webhook_handler_pays_once_for_changes_that_come_twice(site, tmp_path):
    site("Resign", table_id=site.table("anna", "boris", stake={"amount": 10}), user_id="anna")
    secret, now, deliveries = "whsec_c2VjcmV0", datetime.now(UTC), []
    for change in site.changes():
        body = MessageToJson(change)
        headers = {
            "webhook-id": change.cursor,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(secret).sign(change.cursor, now, body),
        }
        deliveries.append((secret, body.encode(), headers))
    program = [
        PROGRAM[0],
        HANDLER,
        "ledger.execute(\"INSERT INTO accounts VALUES (1, 'anna', 100), (2, 'boris', 100)\")",
        f"for delivery in {deliveries!r} * 2: receive(*delivery)",
        "print(ledger.execute('SELECT coins FROM accounts ORDER BY id').fetchall())",
    ]
    assert lines_of(start("\n".join(program), site, tmp_path)) == ["[(90,), (110,), (0,)]"]
