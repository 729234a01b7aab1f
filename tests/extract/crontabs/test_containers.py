def test_a_crontab_that_its_image_mends(listed):
    files = {
        "Dockerfile": "FROM debian\nCOPY crontab /etc/cron.d/a\nRUN echo >> /etc/cron.d/a\n",
        "crontab": "1 1 * * * root /a",
    }
    assert listed(files) == ["Unix cron | 1 1 * * *"]


def test_a_dockerfile_on_debian(listed):
    files = {
        "Dockerfile": "FROM node:22-alpine AS build\nFROM debian\nCOPY jobs /etc/cron.d/jobs\n"
        "COPY mine.cron /etc/cron.d/mine\nRUN crontab /etc/cron.d/mine\n"
        "RUN ln -sf /usr/share/zoneinfo/Asia/Seoul /etc/localtime && \\\n"
        "  (crontab -l; echo '3 1 * * * /c') | crontab -\n",
        "jobs": "1 1 * * * /no-user\n",
        "mine.cron": "2 1 * * * /b\n",
    }
    assert listed(files) == [
        "Unix cron | 3 1 * * * | Asia/Seoul",
        "Unix cron | 1 1 * * * | missing-user",
        "Unix cron | 2 1 * * * | Asia/Seoul",
    ]


def test_a_dockerfile_on_alpine(listed):
    files = {
        "Dockerfile": "ARG BASE=alpine:3\nFROM ${BASE}\nCOPY . .\nCOPY start.sh /\n"
        'RUN printf "%s\\n" "1 1 * * * a" \\\n  "2 1 * * * b" > /var/spool/cron/crontabs/root\n'
        "RUN printf 'TZ=Asia/Seoul\\n3 1 * * * c\\n' | crontab -\nRUN crontab /app/jobs.txt\n",
        "jobs.txt": "4 1 * * * d",
        "start.sh": 'AT="${AT:-5 1 * * *}"\necho "Using $AT"\necho "$AT e" | crontab -\n',
    }
    assert listed(files) == [
        "BusyBox | 1 1 * * *",
        "BusyBox | 2 1 * * *",
        "BusyBox | 3 1 * * * | zone-not-read",
        "BusyBox | 4 1 * * *",
        "BusyBox | 5 1 * * *",
    ]


def test_alpine_with_another_daemon(listed):
    files = {
        "a/Dockerfile": "FROM alpine\nRUN apk add cronie\nRUN echo '1 1 * * * a' | crontab -\n",
        "b/Dockerfile": 'FROM alpine\nCOPY crontab /c\nCMD ["supercronic", "/c"]\n',
        "b/crontab": "*/5 * * * * * * /a\n",
    }
    assert listed(files) == ["Unix cron | 1 1 * * *", "? | */5 * * * * * * | own-syntax"]


def test_a_crontab_that_compose_mounts(listed):
    files = {
        "compose.yml": "a: {image: a, volumes: [./crontab:/etc/crontabs/root:ro]}",
        "crontab": "1 1 * * * a\n",
    }
    assert listed(files) == ["BusyBox | 1 1 * * *"]
