from tests.support.postgres import location, postgres  # noqa: F401
