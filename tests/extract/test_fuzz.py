"""Any text gives an answer or a clear error, as a paste and as each kind of file."""

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from explainer import ScheduleError, check_text, explain, parse
from explainer.dialects import DIALECTS
from explainer.extract import holds_several

PIECES = [
    *"()[]{}<>\"'`#=:,;/\\-+*?@$%&|! \t\n\r\0",
    *("0 9 * * *", "0 0 9 ? * 2", "H ", "* ", "1-5", "MON", "L", "@daily", "@every ", "9:30"),
    *("cron", "cron(", "rate(", "at(", "- cron: ", "schedule: ", "schedule = ", "--schedule "),
    *("@Scheduled(cron = ", "kind: CronJob\nspec:\n  ", "OnCalendar=", "ScheduleExpression: "),
    *("TZ=", "CRON_TZ=", "timezone: ", "Asia/Seoul", "{{ ", " }}", "${a:", "default ", "!Ref "),
    *("&a ", "*a", "'''", "```", "/* ", "<!--", "https://a/?", "%0A", "&#10;", "Fn::If", "---\n"),
    *(
        "٥",
        "²",
        "９",
        "–",
        "\u200b",
        "\x85",
        "\x1c",
        "\ud800",
        "\U0001f552",
        "9" * 5000,
        "[" * 1200,
    ),
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=14).map("".join)
DIALECT_NAMES = st.none() | st.sampled_from(list(DIALECTS))
FILES = [None, "-", "crontab", "cron.d/a", "a.yml", "_a.json", "a.tf", "A.java", "a.timer"]
MOMENTS = [None, "0003-01-01T00:00:00Z", "9997-12-31T23:59:59Z"]


@settings(max_examples=500)
@given(TEXTS, DIALECT_NAMES)
def test_a_paste_gives_an_answer_or_a_clear_error(text, dialect):
    holds_several(text)
    try:
        answer, refusal = explain(text, dialect=dialect, count=1), None
    except ScheduleError as error:
        answer, refusal = None, error
    if answer:
        assert parse(answer.expression or "#", answer.dialect).expression == answer.expression
        return
    assert refusal.message.encode()
    start, end = refusal.span or (0, 0)
    assert 0 <= start <= end <= len(text)
    if refusal.fix:
        parse(refusal.fix, refusal.dialect)


@settings(max_examples=400)
@given(TEXTS, st.sampled_from(FILES), st.sampled_from(MOMENTS))
def test_a_file_gives_findings_that_can_be_written_out(text, filename, after):
    report = check_text(text, filename, timezone="Europe/Dublin", after=after)
    msgspec.json.encode(report)
    for finding in report.schedules:
        assert (
            1
            <= finding.line
            <= 1 + text.count("\n") + text.count("\r") + len(text) * (not filename)
        )
        is_ok = finding.status == "ok"  # a job may be switched off in place of its schedule
        assert (finding.description or finding.disabled) if is_ok else finding.error.message


FIELD = st.sampled_from(
    ["*", "?", "0", "5", "99", "1-5", "*/5", "5/", "MON", "L", "H", "2#1", "2027", "x", "abc", ","]
)


@settings(max_examples=500)
@given(st.lists(FIELD, min_size=1, max_size=8).map(" ".join), st.sampled_from(list(DIALECTS)))
def test_a_bare_expression_gets_its_schedulers_verdict(text, dialect):
    def verdict(read):
        try:
            return read(text, dialect).expression
        except ScheduleError:
            return None

    explained = verdict(explain)
    # Only a word that is no field can start a command.
    if explained is None or not text.removeprefix(explained).startswith((" x", " abc", " ,")):
        assert explained == verdict(parse)
