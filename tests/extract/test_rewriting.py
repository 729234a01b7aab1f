"""A fix takes the expression's place in the paste, and all else stays."""

import pytest

from explainer import explain
from explainer.dialects import DIALECTS
from explainer.extract import Surroundings, read_paste, read_surroundings, rewrite

CRON_JOB = "kind: CronJob\nspec:\n  schedule: {}\n  suspend: false\n"


@pytest.mark.parametrize(
    ("paste", "new", "wanted"),
    [
        ("0 24 * * 5", "0 0 * * 6", "0 0 * * 6"),
        ("0\t9  * * *\troot\t/opt/a", "5 9 * * 1", "5\t9  * * 1\troot\t/opt/a"),
        ("# 0 9 * * *\n0 9 * * * /a", "0 8 * * *", "# 0 9 * * *\n0 8 * * * /a"),
        ("0 0 12 * * ? /opt/a", "0 12 * * *", "0 12 * * * /opt/a"),
        ("0 9 * * 1, 3 /opt/a", "0 9 * * 1,3", "0 9 * * 1,3 /opt/a"),
        ("\ufeff“0\u200b ９９ \\* \\* \\*”", "0 9 * * *", "\ufeff“0 9 * * *”"),
        ("TZ=Asia/Seoul 0 99 * * *", "0 9 * * *", "TZ=Asia/Seoul 0 9 * * *"),
        ("0 99 * * * (UTC)", "0 9 * * *", "0 9 * * * (UTC)"),
        ("- cron: '0 9 * * * tidy'", "0 9 * * *", "- cron: '0 9 * * *'"),
        ("- cron: 5 9 * * *", "*/5 9 * * *", '- cron: "*/5 9 * * *"'),
        ("rate: cron(0 9 * * 1 *)", "0 9 ? * MON *", "rate: cron(0 9 ? * MON *)"),
        ("cron(0 9 * * 1 *)", "0 9 ? * MON *", "cron(0 9 ? * MON *)"),
        ("rate: rate(1 days)", "rate(1 day)", "rate: rate(1 day)"),
        ("a.cron=${A:0 0 99 * * *}", "0 0 9 * * *", "a.cron=${A:0 0 9 * * *}"),
        (
            CRON_JOB.format('"CRON_TZ=Asia/Seoul 0 9 * * *"'),
            "0 9 * * *",
            CRON_JOB.format('"0 9 * * *"\n  timeZone: "Asia/Seoul"'),
        ),
        (
            '{"kind": "CronJob", "spec": {"schedule": "TZ=Asia/Seoul 0 9 * * *"}}',
            "0 9 * * *",
            '{"kind": "CronJob", "spec": {"schedule": "0 9 * * *", "timeZone": "Asia/Seoul"}}',
        ),
        (
            "- cron: TZ=Asia/Seoul 0 9 * * *",
            "0 9 * * *",
            '- cron: 0 9 * * *\n  timezone: "Asia/Seoul"',
        ),
        (
            'gcloud scheduler jobs create http a --schedule="TZ=Asia/Seoul 0 9 * * *" --uri=a',
            "0 9 * * *",
            'gcloud scheduler jobs create http a --schedule="0 9 * * *" --time-zone="Asia/Seoul"'
            " --uri=a",
        ),
        ("*/45 * * * *", "0 1 * * *\n0 2 * * *", "0 1 * * *\n0 2 * * *"),
        ("0 1 * * *\n0 2 * * *", "0 1,2 * * *", "0 1,2 * * *"),
        (
            "A=b\r\n*/45 * * * * /a\r\n",
            "0 1 * * *\n0 2 * * *",
            "A=b\r\n0 1 * * * /a\r\n0 2 * * * /a\r\n",
        ),
        (
            "- cron: '*/45 * * * *'\n  timezone: UTC",
            "0 1 * * *\n0 2 * * *",
            "- cron: '0 1 * * *'\n  timezone: UTC\n- cron: '0 2 * * *'\n  timezone: UTC",
        ),
        (
            "[Timer]\nOnCalendar=*:0/45\nUnit=a",
            "01:00\n02:30",
            "[Timer]\nOnCalendar=01:00\nOnCalendar=02:30\nUnit=a",
        ),
        ("OnCalendar=01:00\nOnCalendar=02:00\nUnit=a", "01,02:00", "OnCalendar=01,02:00\nUnit=a"),
        ("cron('*/45 * * * *')", "0 1 * * *\n0 2 * * *", "cron('0 1 * * *\\n0 2 * * *')"),
        (
            "cron('''H 1 * * *\n# late\nH 24 * * *''')",
            "H 1 * * *\nH 0 * * *",
            "cron('''H 1 * * *\n# late\nH 0 * * *''')",
        ),
    ],
)
def test_the_expression_alone_is_replaced(paste, new, wanted):
    assert rewrite(paste, new) == wanted
    before, after = read_surroundings(paste), read_surroundings(wanted)
    assert before.dialect in (None, after.dialect)
    assert before.timezone in (None, after.timezone)


@pytest.mark.parametrize(
    ("paste", "dialect", "new", "wanted"),
    [
        ("cron(2-46 21 * * ? *) ", "unix", "2-46 21 * * *", "2-46 21 * * *"),
        ("when: cron(2 21 * * ? *)", "unix", "2 21 * * *", "2 21 * * *"),
        ("0\t0\t24 * * *", "spring", "0 0 0 * * *", "0 0 0 * * *"),
        ("a.cron=0\t0 24 * * *", "spring", "0 0 0 * * *", "a.cron=0 0 0 * * *"),
        (" Mon\n*-*-* 14:00:00", "cloudflare", "0 14 * * MON", "0 14 * * MON"),
        ("0 9 *9* monde9y", "bullmq", "0 9 * 9 *", "0 9 * 9 *"),
        ("- cron: '0 24 * * * tidy' # late", None, "0 0 * * *", "- cron: '0 0 * * *' # late"),
        ("0 24 * * * /opt/a", "kubernetes", "0 0 * * *", "0 0 * * * /opt/a"),
    ],
)
def test_the_paste_then_reads_as_the_fix(paste, dialect, new, wanted):
    assert rewrite(paste, new, DIALECTS.get(dialect)) == wanted
    assert explain(wanted, dialect).expression == new


def test_a_misspelled_zone_is_left_for_its_own_error():
    paste = "- cron: '{}'\n  timezone: Asia/Soul"
    assert rewrite(paste.format("0 24 * * *"), "0 0 * * *") == paste.format("0 0 * * *")


def test_what_the_new_text_cannot_hold_is_left_out():
    lines = "0 1 * * *\n0 2 * * *"
    manifest = CRON_JOB.format('"*/45 * * * *"\n  timeZone: Asia/Seoul')
    assert rewrite(manifest, lines) == lines
    command = 'kubectl create cronjob a --schedule="{}0 9 * * *"'
    assert rewrite(command.format("TZ=Asia/Seoul "), "0 9 * * *") == command.format("")


@pytest.mark.parametrize(
    ("paste", "dialect", "zone", "expression"),
    [
        (" 0 9 * * * ", None, None, "0 9 * * *"),
        ("0 99 * * * /a", "unix", None, "0 99 * * *"),
        ("cron(0 99 * * ? *)", "eventbridge", None, "cron(0 99 * * ? *)"),
        ("Mon 9:00 Asia/Seoul", None, "Asia/Seoul", "Mon 9:00 Asia/Seoul"),
        ("schedule: “0 9 * * *”", None, None, "0 9 * * *"),
        (
            CRON_JOB.format("0 99 * * *\n  timeZone: Asia/Seoul"),
            *("kubernetes", "Asia/Seoul", "0 99 * * *"),
        ),
    ],
)
def test_a_paste_says_what_it_names_even_if_refused(paste, dialect, zone, expression):
    at = paste.index(expression)
    assert read_surroundings(paste) == Surroundings(
        dialect, zone, False, (at, at + len(expression))
    )


@pytest.mark.parametrize("zone", ["{{ .Values.zone }}", '"{{ .Values.zone | quote }}"', "${ZONE}"])
def test_a_placeholder_leaves_the_zone_unknown(zone):
    paste = CRON_JOB.format(f"0 9 * * *\n  timeZone: {zone}")
    reading = read_paste(paste)
    assert (reading.timezone, reading.zone_is_unknown) == (None, True)
    assert read_surroundings(paste).zone_is_unknown
    assert paste[slice(*reading.span)] == "0 9 * * *"


@pytest.mark.parametrize(
    ("paste", "dialect"),
    [
        ("0 1 * * *\r\n30 2 * * *\r\n", "unix"),
        ("```\n0 0 1 * * ?\n0 30 2 * * ? *\n```", "quartz"),
        ("cron(0 1 * * ? *)\ncron(30 2 * * ? *)", "eventbridge"),
        ("*-*-* 01:00:00\n02:30", "systemd"),
        ("[Timer]\nOnCalendar=*-*-* 01:00\n# later\nOnCalendar=02:30\nPersistent=true", "systemd"),
    ],
)
def test_several_bare_lines_are_one_schedule(paste, dialect):
    found = explain(paste, after="2027-01-01T00:00Z", count=3)
    assert found.dialect == dialect
    assert [f"{run.utc:%d %H:%M}" for run in found.runs] == ["01 01:00", "01 02:30", "02 01:00"]
    assert explain(found.expression, dialect).description == found.description
