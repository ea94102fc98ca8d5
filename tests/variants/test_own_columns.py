"""A house rule's own columns reach a frontend, also once the game is over and the rule is gone."""

from tests.support.party import Party

RULE = """
from msgspec.structs import replace

from kozyr.game import Column, HouseRule, hookimpl
from kozyr_variants.poker import PokerRules


class Verdicts(PokerRules):
    low_scores_win = True

    def sheet_columns(self):
        return [Column("total"), Column("verdict", numeric=False)]

    def score_sheet(self, state):
        rows = super().score_sheet(state)
        return [replace(row, cells=tuple(map(judged, row.cells))) for row in rows]


def judged(cell):
    return replace(cell, values={"verdict": "made" if cell.bid == cell.tricks else "missed"})


@hookimpl
def register_house_rules():
    return [HouseRule(id="verdicts", title="Verdicts", family=PokerRules, rules=Verdicts)]
"""


def test_own_columns_and_low_scores(start_server, tmp_path):
    (file := tmp_path / "verdicts.py").write_text(RULE)
    server = start_server("--testing", "--plugin", str(file))
    party = Party(
        server,
        "raspisnoy",
        options={"first_dealer": 1, "schedule": [[{"cards": 1}]]},
        house_rules={"verdicts": {}},
        rig={"position": {"hands": ["AH", "6H"], "stock": "8D"}},
    )
    for seat, move in [(0, "bid 1"), (1, "bid 1"), (0, "play AH"), (1, "play 6H")]:
        party.move(seat, move)
    server.stop()
    party.server = start_server("--testing", db=server.db)

    sheet = party.ask("GetScoreSheet", 0)
    columns = [(column.name, column.numeric) for column in sheet.columns]
    assert columns == [("total", True), ("verdict", False)]
    cells = [(cell.total, cell.values["verdict"]) for cell in sheet.rows[0].cells]
    assert cells == [(10, "made"), (-10, "missed")]
    assert sheet.low_scores_win
    assert list(party.state().result.places) == [2, 1]
