def test_a_property_that_spring_uses_is_listed_once(listed):
    files = {
        "src/A.java": '@Scheduled(cron = "${a.cron}", zone = "GMT+05:30") void a() {}',
        "src/main/resources/application.properties": "a.cron=0 1 1 * * *\nb.cron=0 2 1 * * *\n",
    }
    assert listed(files) == ["Spring | 0 1 1 * * * | UTC+05:30", "? | 0 2 1 * * *"]
