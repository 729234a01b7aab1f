from tests.check.conftest import checked, found_in, listed, states_in  # noqa: F401
