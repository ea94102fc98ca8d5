"""The flags of `kozyr serve`."""

import pytest

from tests.support.server import run_kozyr


@pytest.mark.parametrize("origin", ["your.site", "https://your.site/play", "https://*.your.site"])
def test_an_origin_that_could_never_match_is_refused(tmp_path, origin):
    done = run_kozyr("serve", "--port", 0, "--cors-origin", origin, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith("kozyr: --cors-origin takes a scheme and a host")
    assert not list(tmp_path.iterdir())


def test_an_origin_may_have_a_port_or_an_apps_scheme(start_server):
    start_server("--cors-origin", "http://localhost:5173 http://[::1]:3000 capacitor://localhost *")
