def test_other_ci_services(listed):
    files = {
        "a.yml": "schedules:\n- cron: 1 1 * * Monday\n  branches: {include: [main]}\n",
        "b.yml": """updates:
- {package-ecosystem: npm, schedule: {interval: weekly}}
- {package-ecosystem: npm, schedule: {interval: daily, time: "01:02", timezone: Asia/Seoul}}
- {package-ecosystem: npm, schedule: {interval: cron, cronjob: every day at 5pm}}
""",
        "renovate.json5": "{\n // a\n schedule: ['* 1-3 * * *', '0 1 * * *', 'before 5am'],\n}",
    }
    assert listed(files) == [
        "Azure Pipelines | 1 1 * * Monday",
        "Dependabot | 2 1 * * MON-FRI | Asia/Seoul",
        "Dependabot | 0 17 * * *",
        "Renovate | * 1-3 * * *",
        "Renovate | 0 1 * * * | window-minute",
    ]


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
