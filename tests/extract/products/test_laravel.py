"""A task's filters decide at run time whether it runs."""

import pytest

from explainer import check_text, explain
from explainer.extract import read_paste

TASK = "$schedule->command('a')->daily()"


@pytest.mark.parametrize(
    ("code", "is_conditional"),
    [
        (f"{TASK}->when(fn () => now()->isLastOfMonth());", True),
        (f"{TASK}\n  ->skip(function () {{ return closed(); }})\n  ->onOneServer();", True),
        ("Schedule::job(new A)->when($ready)->cron('0 0 * * *');", True),
        (f"$schedule->when($ready)->group(function () {{ {TASK}; }});", True),
        (f"$task = {TASK};\n$task->name('a')->skip($closed);", True),
        (f"{TASK}->environments(['staging', 'local']);", True),
        (f"{TASK}->environments($wanted);", True),
        (f"{TASK}->environments('staging', 'production');", False),
        (f"{TASK}->withoutOverlapping(); // ->when($ready)", False),
        ("$schedule->call(fn () => User::query()->when($a, $b)->skip(5))->daily();", False),
        (f"$task = {TASK};\n$users->skip(5);", False),
    ],
)
def test_a_filter_puts_the_runs_in_doubt(code, is_conditional):
    reading = read_paste(code)
    assert reading.parsed.expression == "0 0 * * *"
    assert reading.job.is_conditional == is_conditional


@pytest.mark.parametrize("later", ["unlessBetween('0:00', '1:00')", "name('a')->weekdays()"])
def test_times_from_a_later_statement_are_unknown(states_in, later):
    assert states_in({"a.php": f"<?php $task = {TASK};\n$task->{later};"}) == ["placeholder"]


def test_a_paste_and_a_file_both_warn():
    code = f"<?php {TASK}->when($ready);"
    for answer in explain(code), *check_text(code, "a.php").schedules:
        assert [each.code for each in answer.warnings] == ["conditional-runs"]
