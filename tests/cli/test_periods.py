import pytest
import typer

from kozyr.cli.serve import app

SERVE = typer.main.get_command(app)
FLAGS = [flag for flag in SERVE.params if flag.metavar == "PERIOD"]


def read(flag, text):
    return SERVE.make_context("serve", [flag.opts[0], text]).params[flag.name]


@pytest.mark.parametrize("flag", FLAGS, ids=lambda flag: flag.name)
def test_a_period_that_could_be_months_is_refused(flag):
    for text in "1M", "6 M ", "1.5M":
        with pytest.raises(typer.BadParameter, match="minutes or months"):
            read(flag, text)
    for text in "1mo", "1 month", "1y", "30", "0s":
        with pytest.raises(typer.BadParameter, match="such as 30s"):
            read(flag, text)
    periods = [read(flag, text) for text in ("1m", "2H", "30d")]
    assert periods == [60_000, 7_200_000, 2_592_000_000]
