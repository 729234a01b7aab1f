def test_a_comment_above_a_workflows_only_schedule(listed):
    files = {"a.yml": "on:\n  # Every day at 11am UTC\n  schedule:\n  - cron: 11 0 * * *\n"}
    assert listed(files) == ["GitHub Actions | 11 0 * * * | comment-disagrees"]


def test_a_workflows_misplaced_settings(listed):
    files = {
        "a.yml": "on:\n  schedule:\n  - cron: 1 1 * * *\n    timeZone: Asia/Seoul\n",
        "b.yml": "on: push\nschedule:\n- cron: 2 1 * * *\njobs: {}\n",
    }
    assert listed(files) == [
        "GitHub Actions | 1 1 * * * | zone-not-read",
        "GitHub Actions | 2 1 * * * | misplaced-setting",
    ]
