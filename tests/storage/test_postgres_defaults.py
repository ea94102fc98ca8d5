"""What a URL leaves out comes from its service, and then from the environment, as in libpq."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from kozyr.storage.interface import CannotOpenError
from kozyr.storage.postgres_url import read_url

SERVICES = """
[cards]
host=db.example
password=100%
options=-c search_path=cards

[bare]
dbname=games

[strict]
channel_binding=require
"""


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    (file := tmp_path / "services").write_text(SERVICES)
    monkeypatch.setenv("PGSERVICEFILE", str(file))
    monkeypatch.setenv("PGOPTIONS", "-c search_path=mine")


def parameters(query):
    return dict(parse_qsl(urlsplit(read_url(f"postgresql://?{query}").dsn).query))


@pytest.mark.parametrize(
    ("query", "schema"),
    [
        ("", "mine"),
        ("service=bare", "mine"),
        ("service=cards", "cards"),
        ("service=cards&options=-c+search_path=own", "own"),
    ],
)
def test_options_come_from_the_url_then_the_service_then_pgoptions(query, schema):
    assert parameters(query)["options"] == f"-c search_path={schema}"


def test_pgservice_names_the_service(monkeypatch):
    monkeypatch.setenv("PGSERVICE", "cards")
    assert read_url("postgresql://").hosts[0].name == "db.example"
    assert parameters("")["password"] == "100%"


@pytest.mark.parametrize(
    ("service", "says"), [("crads", "crads is not in"), ("strict", "cannot honour channel_binding")]
)
def test_a_service_that_is_unknown_or_cannot_be_honoured_is_refused(service, says):
    with pytest.raises(CannotOpenError, match=says):
        parameters(f"service={service}")
