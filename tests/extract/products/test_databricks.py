def test_databricks(listed):
    files = {
        "databricks.yml": "variables: {at: {default: 0 1 1 * * ?}}\nschedule:\n"
        "  quartz_cron_expression: ${var.at}\n  timezone_id: GMT+05:30\n"
        "  pause_status: PAUSED\n"
    }
    assert listed(files) == ["Databricks | 0 1 1 * * ? | UTC+05:30 | off"]
