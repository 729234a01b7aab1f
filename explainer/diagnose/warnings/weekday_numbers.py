"""Warnings for weekday numbers that mean different days in different schedulers."""

import re

from explainer.describe import Translator
from explainer.describe.fields import describe_field
from explainer.diagnose.warnings.case import Case, CaseLine
from explainer.diagnose.warnings.day_fields import other_reading_sentence
from explainer.diagnose.warnings.entries import RuleResult, warning
from explainer.dialects import DETECTED
from explainer.engine.days import SATURDAY, SUNDAY
from explainer.errors import ScheduleError
from explainer.syntax import Dialect, Parsed
from explainer.syntax.fields import WEEKDAY_0_TO_7, parse_field
from explainer.syntax.grammar import Syntax
from explainer.syntax.parts import Field, ParsedField
from explainer.syntax.writer import form_text, values_text

_WEEKDAY = "day-of-week"
_LENIENT = Syntax(backwards_range="wrap", forms=frozenset({"dL", "d#k"}))
# Numbers that only a scheduler which needs a `?` takes for other days than a crontab does.
_PLAIN_NUMBERS = re.compile(r"[0-6](?:[-,][0-6])*")
_WORKING_WEEK, _WEEKEND = (0, 1, 2, 3, 4), (SATURDAY, SUNDAY)


def parse_weekdays(text: str, spec: Field = WEEKDAY_0_TO_7) -> ParsedField | None:
    """Parse a weekday field leniently, numbered as in `spec`, or return None if it is invalid.

    By default the numbering is a crontab's, in which 0 and 7 are Sunday.
    """
    try:
        return parse_field(text, spec, _LENIENT)
    except ScheduleError:
        return None


def is_workweek_or_weekend(field: ParsedField) -> bool:
    """Return whether a weekday field is exactly Monday to Friday, or Saturday and Sunday.

    If one numbering gives such a result, it is taken to be the one that the author meant.
    """
    return field.values in (_WORKING_WEEK, _WEEKEND) and not field.forms


def as_day_names(field: ParsedField, dialect: Dialect) -> str:
    """Write a weekday field with day names, or with numbers if the dialect has no names."""
    spec = dialect.specs[_WEEKDAY]
    days = [values_text(field.values, spec, dialect)] if field.values else []
    forms = (form_text(form, None if spec.names else dialect) for form in field.forms)
    return ",".join([*days, *forms])


def same_days(one: ParsedField, other: ParsedField) -> bool:
    return (one.values, one.forms) == (other.values, other.forms)


@warning("line", "weekday-numbers")
def weekday_numbers(line: CaseLine) -> RuleResult:
    field = line.fields.get(_WEEKDAY)
    if not field or field.text in ("*", "?"):
        return None
    counts_as_crontab = line.spec(_WEEKDAY).weekday(1) == WEEKDAY_0_TO_7.weekday(1)
    if (
        counts_as_crontab
        and "?" not in line.parsed.expression
        and _PLAIN_NUMBERS.fullmatch(field.text)
    ):
        return None  # this spares the search for other readings
    if all(t.named for t in field.terms) or (counts_as_crontab and not line.case.other_readings):
        return None
    return _against_other_readings(line, field) or _against_a_crontab(line, field)


def _against_other_readings(line: CaseLine, field: ParsedField) -> RuleResult:
    others = [(each, _other_days(each, field)) for each in line.case.other_readings]
    if not (
        elsewhere := other_reading_sentence([each for each, days in others if days], line.words)
    ):
        return None
    is_open = any(days and is_workweek_or_weekend(days) for _, days in others)
    return _advice(line, field, elsewhere, None if is_open else field)


def _other_days(other: Parsed, field: ParsedField) -> ParsedField | None:
    for theirs in () if other.is_example else other.fields:
        if (theirs.name, theirs.text) == (field.name, field.text) and not same_days(theirs, field):
            return theirs
    return None


def _against_a_crontab(line: CaseLine, field: ParsedField) -> RuleResult:
    own, crontab = parse_weekdays(field.text, line.spec(_WEEKDAY)), parse_weekdays(field.text)
    if not own or not crontab or crontab.forms or same_days(own, crontab):
        return None
    if line.dialect.syntax.question_mark == "one-day":
        # The question mark shows that the author knows that this is no crontab.
        if not is_workweek_or_weekend(crontab):
            return None
        meant = None
    else:
        meant = next(filter(is_workweek_or_weekend, (own, crontab)), None)
    contrast = line.sentence(
        "In {dialect} it means: {days}. In a crontab it means: {other_days}.",
        days=describe_field(field, line.words.for_embedding, False),
        other_days=describe_field(crontab, line.words.for_embedding, False),
    )
    return _advice(line, field, contrast, meant)


def _advice(
    line: CaseLine, field: ParsedField, contrast: str, meant: ParsedField | None
) -> RuleResult:
    fix = line.fix({field.name: as_day_names(meant, line.dialect)}) if meant else None
    if not line.spec(_WEEKDAY).names:
        return contrast, fix if meant and not same_days(meant, field) else None
    sentence = line.sentence(
        "Schedulers number the days of the week differently, so names are safer than {value}.",
        field,
    )
    return line.words.joined(sentence, contrast), fix


def weekday_numbering_note(case: Case, words: Translator) -> str | None:
    """Return a note that some schedulers number weekdays differently, or None if it is not needed.

    It is needed when the scheduler is only a guess, and the expression has a crontab's weekday
    numbers and no seconds field.
    """
    parsed = case.reading.parsed
    if not case.reading.guessed or parsed.stands_for or parsed.dialect.field("second"):
        return None
    if parsed.dialect.specs[_WEEKDAY].weekday(1) != WEEKDAY_0_TO_7.weekday(1):
        return None
    terms = (term for field in parsed.fields if field.name == _WEEKDAY for term in field.terms)
    if not any(term.text[0].isdigit() for term in terms):
        return None
    # The crontab's record holds their titles, so that none of those schedulers has to be loaded.
    titles = next(iter(DETECTED.values())).weekday_numbers_differ_in
    return words.say(
        "warning",
        "In {dialects}, these weekday numbers are other days.",
        dialects=words.all_of(titles),
    )
