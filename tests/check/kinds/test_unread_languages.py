def test_files_that_may_hold_schedules_and_were_not_read_are_named(checked):
    files = {
        "a.go": 'c.AddFunc("0 1 * * *", f) // cron',
        "b.go": "// cron",
        "c.toml": 'cron = "0 1 * * *',
    }
    checker = checked(files)
    assert checker.findings == []
    assert [(each.file[-4:], each.code) for each in checker.skipped] == [
        ("a.go", "no-reader"),
        ("toml", "bad-syntax"),
    ]
