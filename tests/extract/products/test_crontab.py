def test_a_crontab_that_debian_ignores(listed):
    files = {"cron.d/a.cron": "1 1 * * * root /a\n", "cron.d/b": "2 1 * * * root /a"} | {
        "cron.d/c.j2": "3 1 * * * root /a\n# end"
    }
    assert listed(files) == [
        "Unix cron | 1 1 * * * | dot-in-name",
        "Unix cron | 2 1 * * * | no-final-newline",
        "Unix cron | 3 1 * * *",
    ]


def test_a_crontabs_template(listed):
    files = {
        "a.cron.j2": "{# Two\n   lines #}\n{{ ansible_managed | comment }}\n"
        "{% if a\n  and b %}\n"
        "1 1 * * * {{ a\n  | b }}\n{{ at }} /a\n{% endif %}"
    }
    assert listed(files) == ["Unix cron | 1 1 * * *", "Unix cron | placeholder"]


def test_names_that_only_hint_at_a_crontab(listed):
    files = {"a-cron": "1 1 * * * /a\n", "b-cron": "#!/bin/sh\nrm *\n", "cron": "\0ELF *"} | {
        "crontab.prod": "2 1 * * * /a\n"
    }
    assert listed(files) == ["Unix cron | 1 1 * * *", "Unix cron | 2 1 * * *"]


def test_debians_rules_for_a_file_do_not_hold_for_another_daemon(checked):
    files = {"cron.d/a.b": "1 1 * * * root /a"}
    assert checked(files, dialect="busybox").findings[0].warnings == []
    assert len(checked(files, dialect="unix").findings[0].warnings) == 2
