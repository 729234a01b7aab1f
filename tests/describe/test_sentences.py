"""Each language's table of sentences. `python -m tools.sentences TAG` writes one anew."""

import pytest
from hypothesis import given, settings

from explainer import explain, parse
from explainer.describe import Translator, available_tags, get_translator
from explainer.describe.locales import _make_translator
from explainer.engine.timing import same_wall_times
from tests.strategies import dialects_and_expressions
from tools.messages import forms, source_messages
from tools.sentences import described, read_table


@pytest.mark.parametrize("tag", available_tags())
def test_the_sentences_are_those_of_the_table(tag):
    assert described(tag) == read_table(tag)


def test_the_table_has_every_kind_of_phrase(monkeypatch):
    used = set()
    for name in ("say", "count"):
        original = getattr(Translator, name)

        def noting(self, context, text, /, *rest, original=original, **values):
            used.add((context, text))
            return original(self, context, text, *rest, **values)

        monkeypatch.setattr(Translator, name, noting)
    for cached in (
        get_translator,
        _make_translator,
    ):  # so that names and clock times are worded anew
        cached.cache_clear()
    described("en")
    said_elsewhere = ("field", "run label", "last item", "capital")
    messages = {
        (entry.context, forms(entry.id)[0])
        for entry in source_messages(describing_only=True)
        if entry.id and not entry.context.startswith(said_elsewhere)
    }
    assert messages - used == set()


@pytest.mark.parametrize("tag", available_tags())
def test_every_field_line_can_be_said(tag):
    for line in ("H H(8-18)/4 H * *", "* 5 9-17 ? * 2#1 *", "0 22-2 1 1 *"):
        assert all(field.description for field in explain(line, locale=tag).fields)


@pytest.mark.parametrize("tag", available_tags())
def test_the_table_has_every_plural_form(tag):
    form_of = get_translator(tag).for_descriptions.locale.plural_form
    in_table = (1, 2, 3, 5, 21, 22, 100)
    assert set(map(form_of, in_table)) == set(map(form_of, range(1, 200)))


def test_two_different_schedules_never_share_a_sentence():
    lines = [
        (dialect, expression.replace(r"\n", "\n"))
        for dialect, expression, _ in read_table("en")
        if "date +" not in expression
    ]
    # Near neighbours, which a slip in one list of names would make alike.
    lines += [("quartz", f"0 0 {hour} * * ?") for hour in range(24)]
    lines += [("quartz", f"0 0 0 {day}{form} * ?") for day in range(1, 32) for form in ("", "W")]
    lines += [("quartz", f"0 0 0 L-{n}{form} * ?") for n in range(13) for form in ("", "W")]
    weekday_forms = ("", "L", "#1", "#2", "#3", "#4", "#5", "-1", "-4")
    lines += [("quartz", f"0 0 0 ? * {day}{form}") for day in range(1, 8) for form in weekday_forms]
    lines += [
        ("quartz", f"0 0 0 {day} {month}{until} ?")
        for day in ("*", "1", "L")
        for month in range(1, 13)
        for until in ("", "-2", "-8")
    ]
    lines += [(dialect, "0 0 13 * 5") for dialect in ("unix", "jenkins")]
    lines += [("kubernetes", f"@every {n}{unit}") for n in range(1, 50) for unit in "smh"]

    @settings(max_examples=150)
    @given(dialects_and_expressions())
    def add_generated(written):
        lines.append(written)

    add_generated()
    schedules = [parse(expression, dialect) for dialect, expression in lines]
    for tag in available_tags():
        seen = {}
        for schedule in schedules:
            other = seen.setdefault(schedule.describe(tag), schedule)
            assert same_wall_times(other.parsed.timing, schedule.parsed.timing), (
                tag,
                other,
                schedule,
            )
