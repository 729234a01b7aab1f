"""A crontab line is named after its program, and never after an argument."""

import pytest

from explainer import check_text, explain


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("/bin/dump --key=hush", "dump"),
        ("/opt/週次 hush", "週次"),
        ("KEY=hush python3 /opt/tidy.py hush", "tidy.py"),
        ("KEY='a hush' B=$(cat /hush | tr a b) tidy", "tidy"),
        ("curl https://a:hush@b/hush", "curl"),
        ("cd /srv/hush && nice -n 10 ionice -c3 bin/sync hush", "sync"),
        ("cd /srv >/dev/null 2>&1 && ./sync", "sync"),
        ("/usr/bin/flock -n /tmp/hush.lock /usr/bin/php artisan hush", "artisan"),
        ("flock -w 5 /tmp/hush -c '/opt/sync hush'", "sync"),
        ("test -x /usr/sbin/hush || ( cd / && run-parts --report /etc/hush )", "run-parts"),
        ("[ -x /opt/hush ] && if [ ! -d /run/hush ]; then /opt/clean; fi", "clean"),
        ("command -v hush > /dev/null && debian-sa1 1 1", "debian-sa1"),
        ("/bin/bash -l -c 'cd /app && bundle exec hush'", "bundle"),
        ("timeout 5m sudo -u hush $HOME/bin/sync", "sync"),
        ("python3 -m shop.tidy hush", "shop.tidy"),
        ("python3 -c 'hush'", "python3"),
        ("php -d hush a.php", "php"),
        ("sudo -p hush sync", "sudo"),
        ("backup /srv/hush", "backup"),
        ("rm /usr/local/bin/hush", "rm"),
        ("mail%hush", "mail"),
        (r"echo a\\%b; hush", "echo"),
        (r"echo a\%b; /opt/sync hush", "sync"),
        ("root /usr/sbin/logrotate hush", "logrotate"),
        ("deploy cd /app && ./sync", "sync"),
        ("$BACKUP hush", None),
        ("mytool /srv/bin/hush", "mytool"),
        ("backup /home/hush.sh", "backup"),
        ("deploy /usr/bin/php /srv/artisan hush", "artisan"),
        (r"case $(date +\%u) in 6|hush) ;; *) /opt/sync hush;; esac", "sync"),
        (r"{ [ $(date +\%u) = 1 ] && /opt/sync; } >> /var/log/hush 2>&1", "sync"),
        (r"(( $(date +\%s) / 86400 \% 14 )) || /opt/sync", "sync"),
        (r"[ $(( ($(date +\%-d) - 1) / 7 )) = 1 ] && /opt/sync", "sync"),
        (r"if [ $(date +\%u) != 1 ]; then echo hush; else /opt/sync; fi", "sync"),
        ("[[ -f a && hush = a ]] && ./sync", "sync"),
        (r"test \( hush = a \) -o ';' hush && ./sync", "sync"),
        ("cd /srv &> hush && ./sync", "sync"),
        ('cd /srv && tar cf "hush-$(date +%F)" .', "tar"),
        ("echo hush | /opt/sync", "echo"),
        ("for each in hush; do ./sync; done", None),
    ],
)
def test_the_name_is_the_program(command, name):
    line = f"1 2 * * * {command}\n"
    report = check_text(line, "crontab")
    assert [each.name for each in report.schedules] == [name]
    assert explain(line).name == name
    assert "hush" not in repr(report)


def test_a_system_crontab_has_users_unless_one_is_left_out():
    text = "1 2 * * * alice sync hush\n2 2 * * * /opt/dump hush\n3 2 * * backup hush x\n"
    report = check_text(text, "/etc/cron.d/jobs")
    assert [each.name for each in report.schedules] == ["sync", "dump", None]


def test_a_comment_is_no_name():
    assert explain("# hush\n1 2 * * * /opt/dump").name == "dump"
    assert explain("1 2 * * * Every night").name is None
