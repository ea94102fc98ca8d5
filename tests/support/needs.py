import os

import pytest


def need(present, what):
    """Skip, naming what is missing. CI installs everything, so there it is a failure."""
    if not present:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"needs {what}")
