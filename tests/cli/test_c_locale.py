from tests.support.server import run_kozyr

ASCII_ONLY = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_a_shootout_with_russian_names_finishes_in_the_c_locale(tmp_path):
    (file := tmp_path / "кубок.csv").write_text("name,bot\nДаша,basic\nBob,basic\n", "utf-8")
    done = run_kozyr("shootout", file, "--variant=durak", "--table-size=2", **ASCII_ONLY)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Prize" in done.stdout
