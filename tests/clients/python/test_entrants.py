import pytest

from kozyr_client.shootout import Entrant, ShootoutError, read_entrants

PEOPLE = [Entrant("Zoë"), Entrant("Вера Ли")]
MIXED = [*PEOPLE, Entrant("Six", "strong")]
TABLE = "name,bot\nZoë,\nВера Ли,\nSix,strong\n"


def read(tmp_path, content, **how):
    file = tmp_path / "entrants.csv"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_entrants(file, **how)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Zoë\nВера Ли", PEOPLE),
        ("# Friday\n\n  Zoe\u0308 \r\nВера\u00a0 Ли\r\n\r\n", PEOPLE),
        ("Zoë,,\nВера Ли,,\n,,\n", PEOPLE),
        ("Имя\rZoë\rВера Ли\r", PEOPLE),
        ('"Lee, Vera"\n#1 fan\n', [Entrant("Lee, Vera"), Entrant("#1 fan")]),
        (TABLE, MIXED),
        (f"```csv\n{TABLE}```\n", MIXED),
        (TABLE.encode("utf-8-sig"), MIXED),
        (TABLE.replace(",", "\t").encode("utf-16"), MIXED),
        ("sep=;\nCup;;\n;;\nFee;Bot;Player\n5;no;Zoë\n5;-;Вера Ли\n0;Strong;Six\nTotal;;\n", MIXED),
        ("name,bot\nZoë\nSix,yes\n", [Entrant("Zoë"), Entrant("Six", "")]),
        ("Full name\nZoë\nВера Ли\nTotal\n", PEOPLE),
        ("ФИО\n---\nZoë\nВера Ли\nИтого: 2\n", PEOPLE),
        ("1. Zoë\n2. Вера Ли\n", PEOPLE),
        ("name,paid\nZoë,yes\nВера Ли,no\n", PEOPLE),
        ("Player A\nPlayer B\n", [Entrant("Player A"), Entrant("Player B")]),
        ("| Name | Bot? |\n|:--|---|\n| Zoë | |\n| Вера Ли | N |\n| Six | strong |\n", MIXED),
        ("#,name,bot\n1,Zoë,ЛОЖЬ\n2,Вера Ли,n\n3,Six,strong\n,Total,1\n", MIXED),
        ("имя;бот\nSix;ИСТИНА\nSeven;Y\n", [Entrant("Six", ""), Entrant("Seven", "")]),
    ],
)
def test_files_as_people_save_them(tmp_path, content, expected):
    assert read(tmp_path, content) == expected


def test_an_old_encoding_is_named_and_never_guessed(tmp_path):
    content = "Anna\nВера\n".encode("cp1251")
    with pytest.raises(ShootoutError, match="line 2 is not utf-8"):
        read(tmp_path, content)
    assert read(tmp_path, content, encoding="cp1251") == [Entrant("Anna"), Entrant("Вера")]
    assert read(tmp_path, TABLE.encode("utf-8-sig"), encoding="cp1251") == MIXED


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("Anna\nBoris\nanna\n", "lines 1 and 3 both enter"),
        ("Anna\nSix,strong\n", "line 2 has several columns"),
        ("name,bot\n,basic\n", "line 2 has no name"),
        ("name,bot\nLee, Vera,basic\n", "line 2 has more columns"),
        ('Anna\n"Boris\nVera\n', "line 2 runs on"),
        ("Anna\nPlayer\nVera\n", "line 2 looks like a header"),
        ("bot\nbasic\n", "'bot' on line 1 could be a header"),
        ("Nickname\nAnna\nBoris\n", "'Nickname' on line 1 could be a header"),
        ("Список участников\nАнна\nБорис\n", "line 1 could be a header"),
        ("Ф.И.О.\nАнна\nБорис\n", "line 1 could be a header"),
        ("Friday\n---\nAnna\nBoris\n", "line 2 has '---' where a name"),
        ("Anna\nBoris\nTotal: 2 players\n", "line 3 could be a total"),
        ("name\nAnna\nSubtotal\nBoris\n", "line 3 could be a total"),
        ("Name,Is bot?\nAnna,no\nSix,yes\n", "column 'Is bot.' could say who is a bot"),
        ("Name,Type\nAnna,\nSix,strong\n", "column 'Type' could say who is a bot"),
        ("Player,Name\n1,Anna\n2,Boris\n", "'Player' and 'Name' could each be the name"),
        ("Player,Nom\n1,Anna\n2,Boris\n", "line 2 has '1' where a name"),
        ("Anna,no\nname,bot\nVera,no\n", "line 2 looks like a header"),
        (b"PK\x03\x04", "Save it as CSV"),
        ("Вера\n".encode("utf-16-le"), "not utf-8 text"),
        pytest.param("a\n" * 600_000, "at most 1 MiB", id="huge"),
    ],
)
def test_a_doubtful_file_is_refused_with_the_cause(tmp_path, content, says):
    with pytest.raises(ShootoutError, match=says):
        read(tmp_path, content)
