import pytest

from tests.files.conftest import checked as checked


@pytest.fixture
def found_in(checked):
    """Each finding as `expression | dialect | zone`, or with its state in place of the zone."""
    return lambda files: [
        f"{each.expression} | {'guessed' if each.guessed else each.dialect} | "
        + ("off" if each.disabled else each.error.code if each.error else each.timezone)
        for each in checked(files).findings
    ]


@pytest.fixture
def states_in(found_in):
    return lambda files: [each.split(" | ")[2] for each in found_in(files)]
