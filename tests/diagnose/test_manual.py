"""The manual has an entry for each code, and each warning's example gets that warning."""

import re
import shlex

import pytest
from click.testing import CliRunner

from explainer.cli import main
from explainer.describe.errors import MESSAGES as SYNTAX_ERRORS
from explainer.diagnose.manual import help_by_code, read_page
from explainer.diagnose.warnings.registry import CODES
from explainer.extract.messages import MESSAGES as READING_ERRORS

# These depend on a file's name or bytes, which a command's argument cannot show.
ONLY_IN_FILES = {"windows-line-ends", "no-final-newline", "dot-in-name", "drop-in-adds"}


def test_each_warning_has_one_section():
    assert sorted(re.findall(r"(?m)^### (.*)", read_page("warnings.md"))) == sorted(CODES)


def test_the_manual_describes_exactly_the_codes_that_check_can_give():
    # The two `ambiguous-` keys are other messages for `unknown-timezone` and `bad-moment`.
    errors = {code for code in SYNTAX_ERRORS | READING_ERRORS if not code.startswith("ambiguous-")}
    changes = {"schedule-added", "schedule-changed", "schedule-removed"}
    assert set(help_by_code()) == {*CODES, *errors, *changes}


@pytest.mark.parametrize("code", sorted(set(CODES) - ONLY_IN_FILES))
def test_a_warnings_example_gets_that_warning(code):
    (example,) = re.findall(r"(?s)```sh\n(.*?)```", help_by_code()[code].advice)
    _, command, *arguments = shlex.split(example)
    result = CliRunner().invoke(main, [command, "--after", "2027-01-01", *arguments])
    assert f"! [{code}] " in result.output
