def test_a_jobs_name_is_never_its_arguments_and_stays_out_of_the_report(checked):
    text = (
        "# Nightly dump\n1 1 * * * /bin/dump --key=hush\n"
        "#1 1 * * * old hush\n2 1 * * * KEY=hush python3 /opt/tidy.py hush\n"
        "3 1 * * * curl https://a:hush@b\n"
    )
    checker = checked({"crontab": text})
    assert [job.name for job in checker.entries] == ["Nightly dump", "tidy.py", "curl"]
    assert not any(word in repr(checker.report()) for word in ("hush", "Nightly", "tidy", "curl"))
