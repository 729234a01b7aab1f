def test_rails_jobs_on_one_line(listed):
    files = {"a.yml": '{a: {cron: "1 1 * * *", class: A}, b: {cron: "2 1 * * *", class: B}}'}
    assert listed(files) == ["fugit | 1 1 * * *", "fugit | 2 1 * * *"]


def test_rails_job_queues(listed):
    files = {
        "config/application.rb": "config.time_zone = 'Seoul'\n",
        "config/recurring.yml": "a: &a\n  b: {command: B.run, schedule: every day at 9am}\n"
        "production:\n  <<: *a\n",
        "config/sidekiq.yml": ":scheduler:\n  :schedule:\n    A: {cron: 0 1 1 * * * UTC}\n"
        "    B: {every: [45m, {first_in: 4m}]}\n"
        "    C:\n      cron: <%= ENV.fetch('C', '2 1 * * *') %>\n      enabled: false\n",
    }
    assert listed(files) == [
        "fugit | 0 9 * * * | Asia/Seoul",
        "fugit | 0 1 1 * * * UTC",
        "fugit | own-syntax",
        "fugit | 2 1 * * * | Asia/Seoul | off",
    ]
