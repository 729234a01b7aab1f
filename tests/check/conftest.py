import pytest

from explainer.usecases.check import Checker
from explainer.usecases.check_paths import check_paths
from explainer.usecases.findings import CheckOptions


@pytest.fixture
def checked(tmp_path):
    """Writes a project, and checks its folder."""

    def check(files, **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, newline="")
        checker = Checker(CheckOptions(after="2027-01-04T00:00:00Z", **options))
        list(check_paths(checker, [str(tmp_path)]))
        return checker

    return check


def _line_of(finding):
    codes = [each.code for each in (finding.error, *finding.concerns) if each]
    zone = finding.timezone if finding.timezone != "UTC" else None
    parts = finding.expression, zone, finding.disabled and "off", *codes
    return " | ".join([finding.scheduler or "?", *filter(None, parts)])


@pytest.fixture
def listed(checked):
    """One line for each schedule of a project that has no skipped file.

    A line has the scheduler (`?` if guessed), the expression, a zone other than UTC, `off` for a
    job that is switched off, and the codes of its error or warnings.
    """

    def lines(files):
        checker = checked(files)
        assert checker.skipped == []
        assert not any(each.next_run for each in checker.findings if each.disabled or each.error)
        return [_line_of(each) for each in checker.findings]

    return lines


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
