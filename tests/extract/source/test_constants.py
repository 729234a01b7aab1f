"""A value in code is stated only if it is certain. Defaults and conditions are named."""
# ruff: noqa: E501

import pytest

from explainer import check_text, explain

PY = "from celery.schedules import crontab\n"
JS = "const cron = require('node-cron');\n"
USE, RUN = "crontab(minute=0, hour=h)", "cron.schedule(at, f)"
AT = "let at = '0 3 * * *';\n"
PHP = "<?php\n$at = '0 3 * * *';\n{}\nSchedule::command('a')->cron($at);"
JAVA = 'import org.quartz.*;\nclass A {{ String at = "0 0 3 * * ?";\n{} }}'
CS = 'using Hangfire;\nclass A {{ string at = "0 3 * * *";\n{} }}'
HANGFIRE = 'RecurringJob.AddOrUpdate("a", () => Run(), at);'
RUBY = "Sidekiq::Cron::Job.create(name: 'a', cron: at, class: 'A')"
GO = 'package a\nimport "github.com/robfig/cron/v3"\nvar s = cron.New()\nvar at = "0 3 * * *"\n'
CONDITION = "This schedule applies only under a condition, which is assumed to hold."


def only(name, code):
    (finding,) = check_text(code, name).schedules
    return finding


def programs(name, head, *codes):
    return [pytest.param(name, head + code, id=code[-60:]) for code in codes]


REBOUND = [
    *programs(
        "a.py",
        f"{PY}h = 3\n",
        *(f"h {sign}= 2\n{USE}" for sign in ("*", "-", "//", "%", "**", "|")),
        f"def f(a=g(1), h=4):\n    return {USE}",
        f"def f(*, h: int):\n    return {USE}",
        f"f = lambda h: {USE}",
        f"f = lambda a, h=5: {USE}",
        f"for h in (4, 5):\n    {USE}",
        f"for i, (h, m) in enumerate(x):\n    {USE}",
        f"a = [{USE} for a, h in x]",
        f"h, m = 4, 5\n{USE}",
        f"(m, h) = pair\n{USE}",
        f"[m, *h] = pair\n{USE}",
        f"from other import h\n{USE}",
        f"from other import (\n  a,\n  h,\n)\n{USE}",
        f"from other import a as h\n{USE}",
        f"from other import *\n{USE}",
        f"with open(p) as h:\n    {USE}",
        f"if (h := 4):\n    {USE}",
        f"def f():\n    global h\n    h = 4\n{USE}",
        f"match x:\n    case [h]:\n        {USE}",
        f"g = h = 4\n{USE}",
        f"h: int = 4\n{USE}",
        f"def h(): ...\n{USE}",
        f"globals().update(x)\n{USE}",
    ),
    *programs(
        "a.py",
        PY,
        "@dataclass\nclass A:\n    h: int = 3\n    def f(self):\n        crontab(0, self.h)",
        f"h = 3, 4\n{USE}",
        f"h = [3]\nh.insert(0, 4)\n{USE}",
        f"h = [3]\nh[0] = 4\n{USE}",
        f"class A:\n    h = 3\n    def f(self):\n        return {USE}",
        "class A:\n    h = 3\nA.h = 4\ncrontab(0, A.h)",
        "class A:\n    def f(self):\n        h = 3\ncrontab(0, A.h)",
        "class A:\n    h = 3\nclass B(C):\n    def f(self):\n        crontab(0, self.h)",
        "class A:\n    h = 3\n    def f(self):\n        self.h += 1\n        crontab(0, self.h)",
        "c = {'h': 3}\nc['h'] += 1\ncrontab(0, c['h'])",
        "c = {'h': 3}\nc.update(other)\ncrontab(0, c['h'])",
        "c = {'h': 3, **other}\ncrontab(0, c['h'])",
        "c = {'a': {'h': 3}}\nc['a']['h'] = 4\ncrontab(0, c['a']['h'])",
    ),
    *programs(
        "a.ts",
        JS + AT,
        f"at += ' *';\n{RUN}",
        f"at ??= other;\n{RUN}",
        f"all.forEach(at => {RUN})",
        f"all.forEach(({{ name, at }}) => {{ {RUN} }})",
        f"function f({{ at = '0 4 * * *' }}) {{ {RUN} }}",
        f"class A {{ run(a: B, at: string): void {{ {RUN} }} }}",
        f"for (const at of all) {RUN}",
        f"for (const [name, at] of all) {{ {RUN} }}",
        f"function f() {{ const {{ when: at }} = require('a'); {RUN} }}",
        f"[at] = all;\n{RUN}",
        f"({{ at }} = all);\n{RUN}",
        f"function f() {{ let a = 1, at; {RUN} }}",
        f"try {{}} catch (at) {{ {RUN} }}",
    ),
    *programs(
        "a.js",
        JS,
        "const c = { at: '0 3 * * *', ...other };\ncron.schedule(c.at, f)",
        "const c = { at: '0 3 * * *' };\nObject.assign(c, other);\ncron.schedule(c.at, f)",
        "const m = 010;\ncron.schedule(`${m} 3 * * *`, f)",
    ),
    *programs(
        "routes/console.php",
        "",
        *map(PHP.format, ("$at .= '1';", "foreach ($all as $at)", "foreach ($all as $k => $at)")),
        *map(PHP.format, ("[$a, $at] = $b;", "list($at) = $b;", "extract($b);", "$b = &$at;")),
    ),
    *programs(
        "A.java",
        "",
        JAVA.format("A(String other) { this.at = other; } void a() { cronSchedule(at); }"),
        JAVA.format("void a() { all.forEach(at -> cronSchedule(at)); }"),
        JAVA.format("void a() { all.forEach((name, at) -> cronSchedule(at)); }"),
        JAVA.format("void a() { for (String at : all) cronSchedule(at); }"),
    ),
    *programs(
        "A.cs",
        "",
        CS.format(f"void B() {{ all.TryGetValue(1, out at); {HANGFIRE} }}"),
        CS.format(f"void B() {{ foreach (var at in all) {HANGFIRE} }}"),
        CS.format(f"void B() {{ var (a, at) = pair; {HANGFIRE} }}"),
    ),
    *programs(
        "a.go",
        GO,
        "func b(a int, at string) error { s.AddFunc(at, f) }",
        "func (a *A) b(at, c string) error { s.AddFunc(at, f) }",
        "func b() { for _, at := range all { s.AddFunc(at, f) } }",
        "func b() { at, ok := all[1]; s.AddFunc(at, f) }",
    ),
    *programs("a.rb", "at = '0 3 * * *'\n", f"all.each do |a, at|\n{RUBY}\nend", f"at << '1'\n{RUBY}"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "code"), REBOUND)
def test_a_name_that_something_else_could_bind_is_unknown(name, code):
    finding = only(name, code)
    assert (finding.status, finding.expression) == ("unchecked", None)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        *programs(
            "a.py",
            f"{PY}h = 3\n",
            f"log(h, h + 1, h=h, d={{'h': h}})\nif h > 2 and h == 3:\n    x[h] = a.h = h\n{USE}",
            f"def f(a=h):\n    return {USE}",
            "crontab(minute=0, hour=h or 4)",
            "c = {'a': 4, **{'a': h}}\ncrontab(0, c.get('a', 5))",
            f"if __name__ == '__main__':\n    {USE}",
            f"if a:\n    b()\n{USE}",
            f"def f():\n    if a:\n        return\n    b()\n{USE}",
        ),
        *programs(
            "a.ts",
            JS + AT,
            f"log({{ at }}, {{ at: at }}, [at, at]);\nif (valid(at)) {{ b() }}\n{RUN}",
            f"if (a) b(); else c();\n{RUN};\nmodule.exports = {{ at }};",
        ),
        *programs("routes/console.php", "", PHP.format("if ($a) { log('a' . $at, $at); }")),
        *programs("a.go", GO, "func b() { if _, err := s.AddFunc(at, f); err != nil { log(at) } }"),
        *programs("A.cs", "", CS.format(f"void B() {{ Log(at); {HANGFIRE} }}")),
        *programs("a.rb", "at = '0 3 * * *'\n", f"log at: at, b: 1\n{RUBY}"),
    ],
)
def test_a_name_that_is_only_read_is_a_constant(name, code):
    finding = only(name, code)
    assert (finding.expression, finding.assumed) == ("0 3 * * *", [])


@pytest.mark.parametrize(
    ("name", "code"),
    [
        *programs(
            "a.py",
            f"{PY}h = 3\n",
            f"if a:\n    b()\n    s = {{\n'a': {USE}}}",
            f"if a:\n    b()\nelse:\n    {USE}",
            f"if a: {USE}",
            f"def f():\n    if a:\n        return\n    b()\n    {USE}",
            f"s = {USE} if a else None",
            f"s = None if a else {USE}",
        ),
        *programs(
            "a.js",
            JS + AT,
            f"if (a(b)) {{ b(); {RUN} }}",
            f"if (a) {RUN}",
            f"if (a) {{}} else if (b)\n  {RUN}",
            f"switch (a) {{ case 1: {RUN} }}",
            f"a && {RUN}",
            f"a ? {RUN} : null",
            f"function a() {{ if (!b) return; {RUN} }}",
            "cron.schedule(at, f, { scheduled: isLive })",
            "cron.schedule(a ? at : null, f)",
        ),
        *programs("routes/console.php", "", PHP.format("if ($a):") + "endif;"),
        *programs("A.cs", "", CS.format(f"void B() {{\n#if DEBUG\n{HANGFIRE}\n#endif\n}}")),
        *programs("A.java", '@Profile("a")\n', 'class A { @Scheduled(cron = "0 0 3 * * *") a() {} }'),
        *programs("a.rb", "at = '0 3 * * *'\n", f"unless a\n  {RUBY}\nend", f"{RUBY} if a"),
        *programs("a.rb", "", "if a\n  cron 'a' do\n    minute '1'\n    command 'b'\n  end\nend\n"),
        *programs("a.pp", "", "if $a == 'b' {\n  cron { 'a':\n minute => 1 }\n}\n"),
        *programs("a.go", GO, 'func b() { if a && c { s.AddFunc(at, f) } }'),
        *programs("a.sh", "", "if a; then\n  echo '0 3 * * * /a' | crontab -\nfi\n"),
        *programs("crontab.j2", "", "{% if a %}\n0 3 * * * /a\n{% endif %}\n"),
        *programs(
            "a.sql",
            "",
            "DO $$ BEGIN IF a THEN PERFORM cron.schedule('a', '0 3 * * *', 'b'); END IF; END $$;",
        ),
    ],
)  # fmt: skip
def test_a_job_under_a_condition_is_assumed_to_run(name, code):
    finding = only(name, code)
    assert finding.next_run
    assert finding.assumed == [CONDITION]


@pytest.mark.parametrize(
    ("name", "code", "variable", "value"),
    [
        ("a.py", f"{PY}h = int(os.getenv('HOUR', '3'))\n{USE}", "HOUR", "3"),
        ("a.py", f"{PY}h = os.environ.get('H') or 3\ncrontab.from_string(f'0 {{h}} * * *')", "H", "3"),
        ("a.py", f"{PY}class S(Base):\n    h: int = 3\ns = S()\ncrontab(0, s.h)", "h", "3"),
        ("a.py", "s.add_job(f, 'cron', hour=env('H', 3), args=[env('PIN', '1234')])", "H", "3"),
        ("a.js", f"{JS}const at = process.env.AT || '0 3 * * *';\n{RUN}", "AT", "0 3 * * *"),
        ("a.js", f"{JS}cron.schedule('0 3 * * *', f, {{timezone: process.env.Z ?? 'UTC'}})", "Z", "UTC"),
        ("routes/console.php", "<?php\nSchedule::command('a')->dailyAt(env('AT', '3:00'));", "AT", "3:00"),
        ("A.java", '@Scheduled(cron = "${a.b:0 0 3 * * *}") void a() {}', "a.b", "0 0 3 * * *"),
    ],
)  # fmt: skip
def test_a_default_is_named(name, code, variable, value):
    wanted = [
        f"This assumes the default of “{variable}”, which is “{value}”. "
        "A deployment can override it."
    ]
    assert only(name, code).assumed == explain(code).assumed == wanted


@pytest.mark.parametrize(
    ("name", "code", "message"),
    [
        ("a.py", f"{PY}h = os.environ['HOUR']\n{USE}", "“HOUR” is needed."),
        ("a.py", f"{PY}def f(h):\n    {USE}", "“h” is needed."),
        ("a.js", f"{JS}cron.schedule(process.env.AT, f)", "“AT” is needed."),
        ("a.js", f"{JS}cron.schedule(`0 ${{hour}} * * *`, f)", "“hour” is needed."),
        ("a.js", f"{JS}cron.schedule('@daily', f, {{timezone: z}})", "“z” is needed for the time zone."),
        ("A.java", '@Scheduled(cron = "${a.b}") void a() {}', "“a.b” is needed."),
    ],
)  # fmt: skip
def test_an_unknown_value_names_its_variable(name, code, message):
    assert only(name, code).error.message == f"The value of {message}"


def test_a_setting_that_another_profile_changes_is_assumed(checked):
    files = {
        "A.java": '@Scheduled(cron = "${at}") void a() {}',
        "application.properties": "at=0 0 3 * * *",
    }
    assert checked(files).findings[0].assumed == []
    (assumed,) = checked(files | {"application-live.properties": "at=-"}).findings[0].assumed
    assert "“at”, which is “0 0 3 * * *”" in assumed


def test_an_imported_name_that_is_bound_again_is_unknown(states_in):
    files = {"times.py": "h = 3", "a.py": f"{PY}from times import h\n{USE}"}
    assert states_in(files) == ["UTC"]
    assert states_in(files | {"times.py": "h = 3\nh *= 2"}) == ["placeholder"]
    assert states_in(files | {"a.py": files["a.py"] + "\nfor h in x: ..."}) == ["placeholder"]
