def test_echo_without_quotes(listed):
    files = {
        "a.sh": "echo 1 1 \\* \\* \\* root /a >> /etc/crontab\n"
        "echo 2 1 '*' '*' 1 /a | crontab\n"
        "echo 3 1 * * * /a | crontab -\necho 4 jobs are in the crontab\n"
    }
    assert listed(files) == [
        "Unix cron | 1 1 * * *",
        "Unix cron | 2 1 * * 1",
        "Unix cron | placeholder",
    ]


def test_a_here_document_whose_line_has_more_angle_brackets(listed):
    files = {"a.sh": "cat <<END >> /etc/crontab # <<\n1 1 * * * root /a\nEND\n"}
    assert listed(files) == ["Unix cron | 1 1 * * *"]


def test_commands_that_make_a_schedule(listed):
    files = {
        "a.sh": "kubectl create cronjob a --schedule='1 1 * * *'\n"
        "gcloud scheduler jobs create \\\n --schedule '2 1 * * *' --time-zone Asia/Seoul\n"
        "train --schedule '1 2 3 4 5'\n# kubectl create cronjob a --schedule='9 1 * * *'\n"
        "cat > a.timer <<END\n[Timer]\nOnCalendar=01:03\nEND\n",
    }
    assert listed(files) == [
        "Kubernetes | 1 1 * * *",
        "Cloud Scheduler | 2 1 * * * | Asia/Seoul",
        "systemd | 01:03",
    ]


def test_a_schedule_from_a_variables_default_is_listed_once_as_assumed(checked):
    files = {
        "a.sh": 'CRON=${CRON:-"1 1 * * *"}\necho "$CRON /opt/a" | crontab -\n',
        "b.sh": 'echo "2 ${HOUR:-1} * * * /opt/a" | crontab -\n',
        "c.sh": 'echo "3 1 * * * /opt/a ${DAYS:-7}" | crontab -\n',
    }
    assert [(each.expression, bool(each.assumed)) for each in checked(files).findings] == [
        ("1 1 * * *", True),
        ("2 1 * * *", True),
        ("3 1 * * *", False),
    ]
