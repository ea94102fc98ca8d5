import pytest

from tests.release import interface


def test_every_released_name_still_works():
    assert interface.broken(interface.pinned(), interface.current(inherited=True)) == []


@pytest.mark.parametrize(
    ("now", "works"),
    [
        ("f(a, b=, .c=)", True),
        ("f(a=, b=, d=, c=, .e=)", True),
        ("g(a, b=, .c=)", False),
        ("f(b=, a=, .c=)", False),
        ("f(a, b, .c=)", False),
        ("f(a, .b=, .c=)", False),
        ("f(a, b=)", False),
        ("f(a, b=, .c=, .d)", False),
    ],
)
def test_only_a_change_that_breaks_a_caller_counts(now, works):
    assert (interface.broken(["f(a, b=, .c=)"], [now]) == []) == works
