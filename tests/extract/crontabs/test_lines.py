def test_a_crontab_as_cronie_takes_it(listed):
    files = {"crontab": "MY-VAR=x\n-5 1 * * * /a\n0~30 1 * * * /a\n~ 2 * * * /a\n"}
    assert listed(files) == [
        "Unix cron | 5 1 * * *",
        "Unix cron | random-value",
        "Unix cron | random-value",
    ]


def test_a_crontabs_zone_in_the_wrong_case(listed):
    files = {"crontab": "CRON_TZ=asia/seoul\n1 1 * * * /a\n"}
    assert listed(files) == ["Unix cron | 1 1 * * * | unknown-timezone"]


def test_a_line_that_is_quoted_whole_sets_no_variable(listed):
    files = {"crontab": '"CRON_TZ=Asia/Seoul"\n"A" = "b"\n1 1 * * * /a\n'}
    assert listed(files) == ["Unix cron | unreadable-line", "Unix cron | 1 1 * * *"]


def test_a_line_that_cannot_be_read_has_the_chosen_scheduler(checked):
    found = checked({"crontab": "hello world\n0 25 * * * a\n"}, dialect="busybox").findings
    assert [(each.scheduler, each.error.code) for each in found] == [
        ("BusyBox", "unreadable-line"),
        ("BusyBox", "out-of-range"),
    ]
