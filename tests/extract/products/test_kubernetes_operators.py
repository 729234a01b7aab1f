def test_products_on_kubernetes(listed):
    files = {
        "a.yml": """apiVersion: velero.io/v1
kind: Schedule
spec: {schedule: CRON_TZ=Asia/Seoul 1 1 * * *}
---
{kind: ScheduledBackup, spec: {schedule: 0 2 * * *}}
---
{kind: ScheduledBackup, spec: {schedule: "@daily"}}
---
{kind: CronWorkflow, spec: {schedules: [3 1 * * *, 3 1 * * 7], timezone: Asia/Seoul}}
---
triggers: [{type: cron, metadata: {timezone: Asia/Seoul, start: 4 1 * * *}}]
"""
    }
    assert listed(files) == [
        "Velero | 1 1 * * * | Asia/Seoul",
        "CloudNativePG | 0 2 * * * | seconds-come-first",
        "CloudNativePG | @daily",
        "Argo Workflows | 3 1 * * * | Asia/Seoul",
        "Argo Workflows | 3 1 * * 7 | out-of-range",
        "? | 4 1 * * * | Asia/Seoul",
    ]
