def test_hosted_functions(listed):
    files = {
        "a/function.json": '{"bindings": [{"type": "timerTrigger", "schedule": "%At%"}]}',
        "local.settings.json": '{"Values": {"At": "0 1 1 * * *", '
        '"WEBSITE_TIME_ZONE": "Korea Standard Time"}}',
        "vercel.json": '{"crons": [{"path": "/a", "schedule": "2 1 * * MON"}]}',
        "wrangler.toml": '# "3 1 * * *"\n[env.live.triggers]\ncrons = [\n  "3 1 * * *",\n]\n',
    }
    assert listed(files) == [
        "Vercel | 2 1 * * MON | bad-value",
        "Cloudflare Workers | 3 1 * * *",
        "Azure Functions | 0 1 1 * * * | Asia/Seoul",
    ]
