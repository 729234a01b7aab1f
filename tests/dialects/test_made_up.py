"""One record is all that a scheduler needs, however odd it is."""

import json

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from explainer import ScheduleError, check_text, compare, convert, explain
from explainer.cli import main
from explainer.dialects import DIALECTS
from explainer.dialects.defects import Defect
from explainer.syntax import Dialect, fields
from explainer.syntax.grammar import Syntax
from explainer.syntax.parts import Field

# Monday is 0, the seconds come last, and it runs only in UTC.
METRONOME = Dialect(
    name="metronome",
    title="Metronome",
    basis="documented",
    engine="its manual",
    fields=(*fields.BEFORE_WEEKDAY, fields.weekday_field(0, 6, sunday=6), fields.SECOND),
    zone_place="none",
    utc_by_default=True,
)
NEW_YEAR = "2027-01-01T00:00:00Z"


@pytest.fixture(autouse=True)
def registered():
    DIALECTS.add(METRONOME)
    yield
    DIALECTS.remove("metronome")


def test_it_is_explained_in_utc_whatever_zone_is_asked_for():
    explanation = explain("0 9 * * 0 30", "metronome", "Asia/Tokyo", after=NEW_YEAR)
    assert explanation.description == "At 9:00:30 AM every Monday (UTC)"
    assert explanation.timezone == "UTC"
    assert explanation.runs[0].utc.isoformat() == "2027-01-04T09:00:30+00:00"


def test_it_adds_nothing_to_a_bare_expression():
    explanation = explain("0 9 * * 1-5")
    assert (explanation.warnings, explanation.other_readings) == ([], [])


def test_it_converts_both_ways():
    assert convert("0 9 * * 5-6 30", "quartz", "metronome").expressions == ["30 0 9 ? * SAT,SUN"]
    conversion = convert("0 8 * * 0-2", "metronome", timezone="Asia/Tokyo")
    assert conversion.expressions == ["0 23 * * MON,SAT,SUN 0"]
    assert compare("0 9 * * 0 0", "0 9 * * 1", "metronome").same


def test_the_api_lists_it(client):
    assert "metronome" in [dialect["name"] for dialect in client.get("/api/dialects").json]
    assert "metronome" in client.get("/api/openapi.json").text


def test_check_reads_a_file_with_it(tmp_path):
    (tmp_path / "jobs.yml").write_text("schedule: 0 9 * * 0 30\n")
    arguments = ["check", str(tmp_path), "--dialect", "metronome", "--json"]
    (found,) = json.loads(CliRunner().invoke(main, arguments).stdout)["schedules"]
    assert (found["dialect"], found["description"]) == (
        "metronome",
        "At 9:00:30 AM every Monday (UTC)",
    )


def borrow_the_traits_of(name, **differences):
    DIALECTS.add(replace(DIALECTS[name], name="metronome", title="Metronome", **differences))


def test_with_hashed_values_it_is_not_called_jenkins():
    borrow_the_traits_of("jenkins")
    notes = " ".join(convert("H 9 * * *", "unix", "metronome").notes)
    assert "because Metronome works out H" in notes
    assert "Jenkins" not in notes
    assert "because Jenkins" in " ".join(convert("H 9 * * *", "unix", "jenkins").notes)


def test_in_a_cloud_it_hears_nothing_of_eventbridges_rules():
    borrow_the_traits_of("eventbridge", rules_are_utc=False, checks_rate_unit=False)
    (warning,) = explain("cron(0 9 * * ? *)", "metronome", "Asia/Tokyo").warnings
    assert warning.message.startswith("Metronome uses UTC unless told otherwise.")
    assert explain("rate(1 minutes)", "metronome").warnings == []


def test_in_a_crontab_it_is_not_taken_for_debians_cron():
    borrow_the_traits_of("busybox", cron_tz_ignored_by=None)
    assert explain("CRON_TZ=Asia/Tokyo\n0 9 * * * backup", "metronome").warnings == []
    (warning,) = explain("TZ=Asia/Tokyo\n0 9 * * * backup", "metronome").warnings
    assert warning.message.endswith("not the schedules'.")


def test_its_record_can_list_a_defect():
    defect = Defect("new-year", lambda search: search.calendar.hours == (9,))
    DIALECTS.add(replace(METRONOME, defects={"Metronome 2": (defect,)}))
    explanation = explain("0 9 * * * 0", "metronome")
    assert explanation.warnings[0].message.startswith("Metronome 2 has a defect")
    assert explanation.runs[0].doubtful
    assert explain("0 8 * * * 0", "metronome").warnings == []


# The largest unit comes first, and Monday is 1, with no names.
NUMBERED = fields.define(Field("day-of-week", 1, 7, sunday=7))
YEAR_FIRST = (fields.YEAR, fields.MONTH, fields.DAY_OF_MONTH, NUMBERED, fields.HOUR, fields.MINUTE)


def give_it(**traits):
    DIALECTS.add(replace(METRONOME, **traits))


def test_a_zone_that_goes_last_is_in_the_snippet():
    give_it(fields=YEAR_FIRST, zone_place="last-word")
    conversion = convert("30 9 * * 0", "metronome", timezone="Asia/Tokyo")
    assert conversion.snippet == "* * * 7 9 30 Asia/Tokyo"
    assert explain(conversion.snippet, "metronome").timezone == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("last", "text"),
    [(fields.MONTH, "JAN"), (fields.DAY_OF_MONTH, "L"), (fields.DAY_OF_MONTH, "LW")],
)
def test_letters_in_its_last_field_are_no_zone(last, text):
    give_it(
        fields=(*(field for field in YEAR_FIRST if field is not last), last),
        optional=("year",),
        zone_place="last-word",
        syntax=Syntax(forms=fields.ALL_FORMS),
    )
    assert explain(f"* * * 9 0 {text}", "metronome").runs


def test_without_names_its_weekday_forms_have_numbers():
    give_it(fields=YEAR_FIRST, syntax=Syntax(forms=fields.ALL_FORMS))
    assert convert("0 0 9 ? * FRIL", "metronome").expressions == ["* * * 5L 9 0"]
    assert convert("0 0 9 ? * SUN#2", "metronome").expressions == ["* * * 7#2 9 0"]


def test_without_names_nobody_is_told_to_use_them():
    give_it(fields=(*fields.BEFORE_WEEKDAY, fields.define(Field("day-of-week", 0, 6, sunday=6))))
    for weekdays, fix in (("1-5", "0 9 * * 0-4"), ("0-4", None)):
        (warning,) = explain(f"0 9 * * {weekdays}", "metronome").warnings
        assert (warning.message[:21], warning.fix) == ("In Metronome it means", fix)


def test_fields_in_another_order_are_not_said_to_start_with_the_minute():
    give_it(fields=(fields.HOUR, fields.MINUTE, *METRONOME.fields[2:]))
    assert explain("0 0 9 * * 5", "metronome").warnings == []


@pytest.mark.parametrize(
    "line", ["* * * 7 9 30 * backup", "* * * 7 9 30 *.sh", "* * 9 /bin/backup"]
)
def test_with_a_command_it_counts_its_own_fields(line):
    give_it(fields=YEAR_FIRST, takes_command=True)
    assert explain("* * * 7 9 30 backup 5", "metronome").expression == "* * * 7 9 30"
    with pytest.raises(ScheduleError) as refusal:
        explain(line, "metronome")
    assert "but Metronome needs 6" in refusal.value.message


@pytest.mark.parametrize("name", ["metronome", "busybox"])
def test_a_refused_line_of_a_crontab_has_the_chosen_scheduler(name):
    (found,) = check_text("61 9 * * * backup\n", "crontab", dialect=name).schedules
    assert (found.status, found.dialect, found.scheduler) == ("error", name, DIALECTS[name].title)


def test_a_record_without_one_of_the_five_fields_is_refused():
    with pytest.raises(ValueError, match="day-of-month, month"):
        Dialect(name="a", title="A", basis="own", engine="", fields=YEAR_FIRST[3:])
