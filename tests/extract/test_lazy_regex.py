import re
from importlib import import_module
from pkgutil import walk_packages

import pytest

from explainer import extract
from explainer.extract.lazy_regex import lazy_regex


def test_a_pattern_is_compiled_only_when_it_is_used():
    broken = lazy_regex("(")
    with pytest.raises(re.error):
        broken.search("")
    assert lazy_regex("a+", re.I).search("bAa")[0] == "Aa"


def test_every_pattern_of_the_reader_compiles():
    modules = (
        import_module(each.name) for each in walk_packages(extract.__path__, "explainer.extract.")
    )
    values = (value for module in modules for value in vars(module).values())
    patterns = [value for value in values if isinstance(value, type(lazy_regex("")))]
    assert len([each.search for each in patterns]) > 100
