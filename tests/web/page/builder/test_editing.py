"""From controls to an expression, and back."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from werkzeug.datastructures import MultiDict

from explainer import explain
from explainer.dialects import DIALECTS
from explainer.syntax import parse_as
from explainer.web.page.builder.controls import field_builders
from explainer.web.page.builder.editing import edit, hourly, in_dialect
from explainer.web.page.builder.posted import posted_builder
from tests.dialects.test_made_up import METRONOME


def built(dialect, start, **controls):
    """The expression after one field's controls are set; `hour_mode` is the form's `hour-mode`."""
    form = MultiDict({name.replace("_", "-"): value for name, value in controls.items()})
    form["builder-dialect"] = dialect
    for name in list(form):
        if name.endswith("-mode"):
            form[name.replace("-mode", "-was")] = ""
    parsed, refused = edit(
        parse_as(start, DIALECTS[dialect]), posted_builder(form.to_dict(), form).touched, None
    )
    return parsed.expression, list(refused)


def weekdays(mode, **controls):
    return {f"day_of_week_{name}": value for name, value in {"mode": mode, **controls}.items()}


def dates(mode, **controls):
    return {f"day_of_month_{name}": value for name, value in {"mode": mode, **controls}.items()}


def minutes(mode, **controls):
    return {f"minute_{name}": value for name, value in {"mode": mode, **controls}.items()}


@pytest.mark.parametrize(
    ("dialect", "start", "controls", "expected"),
    [
        ("unix", "0 9 * * *", minutes("step", step="10", first="5", last="59"), "5-55/10 9 * * *"),
        (
            "quartz",
            "0 0 9 * * ?",
            minutes("step", step="10", first="5", last="59"),
            "0 5/10 9 * * ?",
        ),
        ("quartz", "0 0 9 * * ?", minutes("step", step="60", first="0", last="59"), "0 0 9 * * ?"),
        ("unix", "0 9 * * *", minutes("step", step="45", first="0", last="59"), "0,45 9 * * *"),
        ("unix", "0 9 * * *", minutes("range", first="58", last="2"), "0-2,58,59 9 * * *"),
        ("unix", "@daily", weekdays("range", first="0", last="4"), "0 0 * * 1-5"),
        ("quartz", "0 0 9 1 * ?", weekdays("range", first="0", last="4"), "0 0 9 ? * MON-FRI"),
        ("quartz", "0 0 9 ? * 2", weekdays("every"), "0 0 9 ? * *"),
        ("quartz", "0 0 9 ? * 2", weekdays("nth", nth="46"), "0 0 9 ? * FRIL"),
        ("quartz", "0 0 9 ? * 2", dates("every"), "0 0 9 ? * 2"),
        ("quartz", "0 0 9 ? * 2", dates("nearest", nearest="15"), "0 0 9 15W * ?"),
        ("spring", "0 0 9 * * *", weekdays("nth", nth="42"), "0 0 9 * * FRI#2"),
        (
            "jenkins",
            "TZ=UTC\nH H * * *",
            {"minute_mode": "values", "minute": "5"},
            "TZ=UTC\n5 H * * *",
        ),
        ("systemd", "9:30 UTC", weekdays("range", first="0", last="4"), "Mon..Fri 09:30 UTC"),
        ("systemd", "Mon 9:30", dates("before", before="2"), "Mon *-*~03 09:30"),
        ("systemd", "daily", minutes("step", step="15", first="0", last="59"), "*-*-* 00:00/15:00"),
    ],
)
def test_controls_are_written_as_the_dialect_needs(dialect, start, controls, expected):
    assert built(dialect, start, **controls) == (expected, [])


@pytest.mark.parametrize(
    ("dialect", "start", "text"),
    [("unix", "0 9 * * *", "61"), ("jenkins", "0 9 * * *", "#"), ("systemd", "9:30", "1:2")],
)
def test_typed_text_that_does_not_fit_its_field_changes_nothing(dialect, start, text):
    assert built(dialect, start, **minutes("text", text=text)) == (start, ["minute"])


@pytest.mark.parametrize(
    ("dialect", "expression", "modes"),
    [
        ("unix", "*/15 9-17 1,15 * 5-7", "step range values every range"),
        ("unix", "*/90 22-2 1,*/5 JAN */2", "text text text values text"),
        ("quartz", "0 5/10 22-2 L-3 * ? 1999", "values step values before every every text"),
        ("eventbridge", "0 0 L * ? 2030-2040", "values values last every every range"),
        ("jenkins", "H H(0-5) * * 1", "text text every every values"),
    ],
)
def test_a_paste_fills_the_controls(dialect, expression, modes):
    parsed = parse_as(expression, DIALECTS[dialect])
    pairs = zip(field_builders(parsed.dialect), parsed.fields, strict=True)
    assert " ".join(builder.read(field).mode for builder, field in pairs) == modes


@st.composite
def forms(draw, dialect):
    builder = draw(st.sampled_from(field_builders(dialect)))
    name = builder.name
    form = MultiDict({"builder-dialect": dialect.name, f"{name}-was": ""})
    form[f"{name}-mode"] = draw(st.sampled_from(builder.modes[:-1]))
    for control, limits in builder.limits.items():
        form[f"{name}-{control}"] = str(draw(st.sampled_from(limits)))
    form[f"{name}-nth"] = str(draw(st.integers(0, 70)))
    form.update([(name, str(value)) for value in draw(st.lists(st.sampled_from(builder.grid)))])
    return builder, form


# These are about the schedule that the user asked for, however it is written.
ABOUT_THE_SCHEDULE = {
    *("stray-star", "every-second", "either-day", "both-days", "skips-months", "leap-years-only"),
    *("never-runs", "has-ended", "too-far-ahead", "too-frequent", "zone-not-set"),
    *("undocumented-rule", "defect-nearest-weekday", "seconds-last"),
}


@pytest.mark.parametrize("name", DIALECTS)
@settings(max_examples=30)
@given(data=st.data())
def test_any_controls_give_what_they_show_in_notation_that_is_not_warned_of(name, data):
    dialect = DIALECTS[name]
    builder, form = data.draw(forms(dialect))
    posted = posted_builder(form.to_dict(), form)
    parsed, refused = edit(hourly(dialect), posted.touched, None)
    if refused:  # the builder says so, and leaves the expression alone
        assert (form[f"{builder.name}-mode"], refused[builder.name].code) == (
            "nearest",
            "not-supported",
        )
    warnings = explain(parsed.as_pasted, name).warnings
    assert {warning.code for warning in warnings} <= ABOUT_THE_SCHEDULE, parsed.expression
    controls = posted.fields[builder.name].controls
    for field in parsed.fields:
        if field.name == builder.name:
            shown = builder.read(field)
            assert shown.mode != "text" or field.name == "year"
            again, _ = edit(parsed, {field.name: builder.write(shown)}, None)
            assert again.timing == parsed.timing
            if controls.mode == "values" and controls.values:
                assert set(field.values) & set(builder.numbers) == controls.values


def test_a_made_up_scheduler_with_monday_as_0_and_seconds_last_can_be_built(live, request):
    DIALECTS.add(METRONOME)
    request.addfinalizer(lambda: DIALECTS.remove(METRONOME.name))
    form = {"builder-dialect": METRONOME.name, "dialect": METRONOME.name, "timezone": "Asia/Tokyo"}
    for name, value in {"day-of-week": "0", "second": "30", "hour": "9"}.items():
        form |= {f"{name}-was": "every *", f"{name}-mode": "values", name: value}
    reply = live(**form)
    assert 'data-expression="0 9 * * MON 30"' in reply
    assert "At 9:00:30 AM every Monday" in reply
    assert f"{METRONOME.title} runs only in UTC." in reply


@pytest.mark.parametrize(
    ("dialect", "before", "after"),
    [("croner", "0 9 13 * +5", "0 9 13 * +MON"), ("fugit", "0 9 13 * 5&", "0 9 13 * MON&")],
)
def test_a_new_weekday_keeps_the_mark_for_both_day_fields(dialect, before, after):
    edited, _ = edit(parse_as(before, DIALECTS[dialect]), {"day-of-week": "MON"}, None)
    assert edited.expression == after


@pytest.mark.parametrize(
    ("source", "expression", "target", "expected"),
    [
        ("apscheduler", "15 10 * * 5", "quartz", "0 15 10 ? * SAT"),
        ("quartz", "30 15 10 ? * 2", "unix", "15 10 * * 1"),
        ("quartz", "0 15 10 L * ?", "unix", "15 10 * * *"),
    ],
)
def test_another_dialect_gets_every_field_that_it_can_take(source, expression, target, expected):
    parsed = parse_as(expression, DIALECTS[source])
    assert in_dialect(parsed, DIALECTS[target], None).expression == expected
