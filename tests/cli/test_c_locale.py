from tests.support.server import run_kozyr

ASCII_ONLY = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_a_shootout_with_russian_names_finishes_in_the_c_locale(tmp_path):
    (file := tmp_path / "кубок.csv").write_text("name,bot\nДаша,basic\nBob,basic\n", "utf-8")
    done = run_kozyr("shootout", file, "--variant=durak", "--table-size=2", **ASCII_ONLY)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Prize" in done.stdout


def test_a_database_with_a_russian_path_is_served_logged_and_backed_up(tmp_path, start_server):
    (folder := tmp_path / "клуб").mkdir()
    server = start_server(db=folder / "кубок.db", env=ASCII_ONLY)
    assert "клуб/кубок.db" in server.log()
    done = run_kozyr("db", "backup", folder / "копия.db", "--db", server.db, **ASCII_ONLY)
    assert (done.returncode, done.stderr) == (0, "")
    assert (folder / "копия.db").stat().st_size
