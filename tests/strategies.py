"""Valid expressions for each dialect, drawn from its record."""

from hypothesis import strategies as st

from explainer import ScheduleError
from explainer.dialects import DETECTED, DIALECTS
from explainer.engine.days import LastDay, LastWeekday, NearestWeekday, NthWeekday
from explainer.syntax import parse_as
from explainer.syntax.writer import form_name, form_text


@st.composite
def _item(draw, field, syntax):
    low, high = (2025, 2045) if field.name == "year" else (field.low, field.high)
    first, last = sorted((draw(st.integers(low, high)), draw(st.integers(low, high))))
    step = draw(st.integers(1, min(high - low, 30)))
    shapes = [f"{first}", f"{last}", f"{first}-{last}", f"{first}-{last}/{step}", f"*/{step}"]
    if syntax.step_from_value:
        shapes.append(f"{first}/{step}")
    if syntax.backwards_range != "error" and field.name != "year":
        shapes.append(f"{last}-{first}")
    return draw(st.sampled_from(shapes + list(field.names)[:1]))


@st.composite
def _form(draw, field, dialect):
    date, weekday = draw(st.integers(1, 31)), draw(st.integers(0, 6))
    before, nth = LastDay(draw(st.integers(1, 30))), draw(st.integers(1, 5))
    if field.name == "day-of-week":
        forms = [LastWeekday(weekday), NthWeekday(weekday, nth)]
    else:
        forms = [LastDay(), before, *map(NearestWeekday, (LastDay(), date, before))]
    texts = [form_text(form, dialect) for form in forms if form_name(form) in dialect.syntax.forms]
    return draw(st.sampled_from(texts or ["*"]))


def _field(field, dialect):
    syntax = dialect.syntax
    item = _item(field, syntax)
    choices = [st.just("*"), item]
    if syntax.forms and field.name in ("day-of-month", "day-of-week"):
        choices.append(_form(field, dialect))
        if field.name == "day-of-month" or not syntax.weekday_forms_alone:
            item |= _form(field, dialect)
    if field.name in ("second", "minute"):
        choices.append(st.just("0"))
    return st.one_of(*choices, st.lists(item, min_size=2, max_size=3).map(",".join))


@st.composite
def _line(draw, name):
    dialect = DIALECTS[name]
    texts = {field.name: draw(_field(field, dialect)) for field in dialect.fields}
    if dialect.syntax.question_mark == "one-day":
        texts[draw(st.sampled_from(["day-of-month", "day-of-week"]))] = "?"
    if dialect.day_rule == "one-field":
        texts[draw(st.sampled_from(["day-of-month", "day-of-week"]))] = "*"
    for name in dialect.optional[: draw(st.integers(0, len(dialect.optional)))]:
        del texts[name]
    return " ".join(texts.values())


@st.composite
def _on_calendar(draw):
    def part(low, high):
        first, last = sorted(draw(st.lists(st.integers(low, high), min_size=2, max_size=2)))
        last += first == last < high
        shapes = ["*", f"{first}", f"{first},{last}", f"{first}..{last}/2", f"{low}/{high % 7 + 1}"]
        return draw(st.sampled_from(shapes))

    weekdays = draw(st.sampled_from(["", "", "Mon ", "Sat,Sun ", "Tue..Fri "]))
    date = draw(st.sampled_from([f"-{part(1, 31)}", "-*", "~1", "~1..7", "~3"]))
    year = draw(st.sampled_from(["*", "*", "2028", "2027..2031"]))
    return f"{weekdays}{year}-{part(1, 12)}{date} {part(0, 23)}:{part(0, 59)}:{part(0, 59)}"


def _is_accepted(text, dialect):
    try:
        return bool(parse_as(text, dialect))
    except ScheduleError:
        return False


def expressions(dialect_name):
    dialect = DIALECTS[dialect_name]
    if not dialect.is_cron:
        return _on_calendar()
    # The frameworks refuse much that is well formed, such as a value given twice.
    return _line(dialect_name).filter(
        lambda text: dialect_name in DETECTED or _is_accepted(text, dialect)
    )


def dialects_and_expressions():
    return st.one_of(st.tuples(st.just(name), expressions(name)) for name in DIALECTS)
