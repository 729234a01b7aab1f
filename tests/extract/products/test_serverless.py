from tests.extract.manifests import FUNCTION


def test_the_serverless_framework(listed):
    files = {
        "a/serverless.yml": FUNCTION.format("aws", "{rate: rate(1 day), timezone: Asia/Seoul}"),
        "b/serverless.yml": FUNCTION.format("openwhisk", "cron(1 1 * * *)"),
        "c/serverless.yml": FUNCTION.format("aws", "${self:custom.a}\ncustom:\n  a: rate(2 days)"),
    }
    assert listed(files) == [
        "EventBridge | rate(1 day) | zone-in-rule",
        "OpenWhisk | 1 1 * * *",
        "EventBridge | rate(2 days)",
    ]
