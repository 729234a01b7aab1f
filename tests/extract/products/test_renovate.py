def test_renovate_in_a_package_and_the_job_that_starts_renovate(listed):
    files = {
        "package.json": '{"renovate":{"timezone":"Asia/Seoul","schedule":["* 1 * * *"]}}',
        "renovate/a.json": '{"kind":"CronJob","spec":{"schedule":"1 1 * * *"}}',
    }
    assert listed(files) == ["Renovate | * 1 * * * | Asia/Seoul", "Kubernetes | 1 1 * * *"]
