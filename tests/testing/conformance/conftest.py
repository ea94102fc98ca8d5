import tempfile

import pytest


@pytest.fixture(autouse=True)
def scenarios_in_tmp_path(tmp_path, monkeypatch):
    """A failed check leaves its scenario in the temporary folder."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
