from explainer.extract.file import File
from explainer.extract.formats import syntax_error


def test_ansible(listed):
    files = {
        "defaults/main.yml": "hours: {a: 1}\n",
        "tasks/main.yml": """
- cron: {job: a, minute: 1, hour: "{{ hours.a }}", day: "{{ d | default(omit) }}"}
- cron: {job: a, special_time: weekly}
- cron: {job: a, state: absent}
- cron: {name: PATH, job: /bin, env: yes}
- cron: job="a b=c" minute={{ item.m }} hour=1
  with_items: [{m: 2}, {m: 3}]
- cron: {job: a, minute: "{{ 59 | random }}"}
- cron: {name: CRON_TZ, value: Asia/Seoul, env: yes}
- cron: {job: a, minute: 4}
""",
    }
    assert listed(files) == [
        "Unix cron | 1 1 * * *",
        "Unix cron | @weekly",
        "Unix cron | 2 1 * * *",
        "Unix cron | 3 1 * * *",
        "Unix cron | placeholder",
        "Unix cron | 4 * * * * | Asia/Seoul | zone-variable",
    ]


def test_loops_and_keys_that_would_take_too_long_are_not_followed(checked):
    task = '  - cron: {job: b, minute: "{{ item }}"}\n    loop: "{{ l }}"\n'
    play = f"- vars:\n    l: [{'1,' * 5001}]\n  tasks:\n{task}"
    assert [each.status for each in checked({"a.yml": play}).findings] == ["unchecked"]
    assert syntax_error(File("a.toml", "a." * 60 + "b = 1")).code == "too-deep"


def test_a_number_that_jinja_cannot_parse_is_unknown(listed):
    task = '- cron: {job: a, minute: "{{ 1.\u0665 }}"}\n'
    assert listed({"tasks/main.yml": task}) == ["Unix cron | placeholder"]
