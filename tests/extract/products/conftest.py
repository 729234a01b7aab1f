from tests.check.conftest import checked, found_in, states_in  # noqa: F401 (fixtures)
