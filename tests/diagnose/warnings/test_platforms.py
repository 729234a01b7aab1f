import pytest

from tests.diagnose.warnings.asking import AMSTERDAM, warnings


@pytest.mark.parametrize(
    ("command", "is_cut"),
    [
        ("dump hunter2 > $(date +%F).sql", True),
        ("dump hunter2 'a # 100%'", True),
        (r"dump hunter2 \\%", True),
        (r"dump hunter2 > $(date +\%F).sql", False),
        ("dump hunter2 # 100% safe", False),
    ],
)
def test_a_bare_percent_sign_cuts_the_command_which_is_never_quoted(command, is_cut):
    found = warnings(f"0 6 * * * {command}")
    assert set(found) == ({"unescaped-percent"} if is_cut else set())
    assert "hunter2" not in repr(found)


@pytest.mark.parametrize(
    ("expression", "codes"),
    [
        ("H H * * *", set()),
        ("H H(0-3) * * *", set()),
        ("H 9 H(29-31) 2 *", set()),
        ("H 2 * * *", {"run-skipped", "run-twice"}),
        ("H/7 * * * *", {"step-restarts"}),
    ],
)
def test_without_a_job_name_only_what_holds_for_every_job_is_told(expression, codes):
    assert set(warnings(expression, "jenkins", AMSTERDAM)) == {"example-runs", *codes}
    assert "example-runs" not in warnings(expression, "jenkins", AMSTERDAM, seed="deploy")


def test_a_condition_in_the_code_is_named():
    task = "$schedule->command('a')->daily()"
    assert set(warnings(f"{task}->when($ready);")) == {"conditional-runs"}
    assert not warnings(f"{task};")
