"""Later statements can remove, pause or change a database's job."""
# ruff: noqa: E501

import pytest

from explainer import check_text

TIDY = "select cron.schedule('tidy', '0 1 * * *', 'VACUUM');\n"
UNTIDY = "select cron.unschedule('tidy');\n"


@pytest.mark.parametrize(
    ("files", "wanted"),
    [
        ({"a.sql": TIDY + UNTIDY}, ["off"]),
        ({"a.sql": UNTIDY + TIDY}, ["UTC"]),
        ({"a.sql": f"{TIDY}-- {UNTIDY}"}, ["UTC"]),
        ({"a.sql": f"{TIDY}-- migrate:down\n{UNTIDY}"}, ["UTC"]),
        ({"a.sql": f"{TIDY}create function stop() returns void as $$ {UNTIDY} $$;"}, ["UTC"]),
        ({"V9__a.sql": TIDY, "V10__b.sql": f"do $$ begin {UNTIDY} end $$;"}, ["off"]),
        ({"1_a.sql": TIDY, "2_b.sql": TIDY}, ["off", "UTC"]),
        ({"1_a.up.sql": TIDY, "2_b.down.sql": UNTIDY, "remove.sql": UNTIDY}, ["UTC"]),
    ],
)
def test_a_later_statement_can_remove_a_database_job(states_in, files, wanted):
    assert states_in(files) == wanted


def test_every_row_of_an_insert_is_a_job(found_in):
    insert = "insert into cron.job (schedule, command) "
    sql = f"{insert} values ('0 1 * * *', 'a'),\n('0 2 * * *', 'b');\n{insert} select a, b from c;"
    assert found_in({"a.sql": sql}) == [
        "0 1 * * * | pg-cron | UTC",
        "0 2 * * * | pg-cron | UTC",
        "None | pg-cron | placeholder",
    ]


ITS_ID = "(select jobid from cron.job where jobname = 'tidy')"
UNKNOWN = "may-be-changed"


@pytest.mark.parametrize(
    ("later", "wanted"),
    [
        ("select cron.unschedule(42);", [UNKNOWN]),
        ("SELECT cron.unschedule(job_id => 42::bigint);", [UNKNOWN]),
        ("select cron.unschedule('42');", ["UTC"]),
        (f"select cron.unschedule({ITS_ID});", ["off"]),
        (f"select cron.unschedule({ITS_ID.replace('tidy', 'b')});", ["UTC"]),
        ("SELECT cron.unschedule(j.jobid)\nFROM cron.job j\nWHERE j.jobname IN ('a', 'tidy');", ["off"]),
        ("select cron.unschedule(jobname) from cron.job where jobname = 'a' or jobname = 'b';", ["UTC"]),
        ("select cron.unschedule(jobid) from cron.job;", ["off"]),
        ("select cron.unschedule(jobid) from cron.job order by jobid limit 1;", [UNKNOWN]),
        ("select cron.unschedule(jobid) from cron.job where command like '%VAC%';", [UNKNOWN]),
        ("select cron.unschedule(jobid) from cron.job where jobname = 'tidy' and not active;", [UNKNOWN]),
        ("select cron.unschedule('b') where exists (select 1 from cron.job where jobname = 'b');", ["UTC"]),
        ("do $$ declare v bigint; begin select jobid into v from cron.job where jobname = 'tidy' limit 1; if v is not null then perform cron.unschedule(v); end if; end $$;", ["off"]),
        ("do $$ begin for r in select jobid from cron.job where jobname = 'b' loop perform cron.unschedule(r.jobid); end loop; end $$;", ["UTC"]),
        ("do $$ begin perform cron.unschedule(wanted); end $$;", [UNKNOWN]),
        ("select cron.alter_job(42, '0 2 * * *');", [UNKNOWN, "UTC"]),
        ("select cron.alter_job(1, '0 2 * * *'); select cron.alter_job(2, '0 3 * * *'); select cron.unschedule(2);", [UNKNOWN, "UTC", "off"]),
        (f"select cron.alter_job(job_id := {ITS_ID}, schedule := '0 2 * * *');", ["off", "UTC"]),
        (f"select cron.alter_job({ITS_ID}, '0 2 * * *'); {UNTIDY}", ["off", "off"]),
        ("select cron.alter_job(42, command := 'ANALYZE');", ["UTC"]),
        ("select cron.alter_job(42, active := false);", [UNKNOWN]),
        ("select cron.alter_job(42, active := true);", ["UTC"]),
        (f"select cron.alter_job({ITS_ID}, active := false);", ["off"]),
        (f"select cron.alter_job({ITS_ID}, active := false); select cron.alter_job({ITS_ID}, active := true);", ["UTC"]),
        (f"select cron.alter_job({ITS_ID}, active := false); select cron.alter_job(42, active := true);", [UNKNOWN]),
        ("delete from cron.job where jobname = 'tidy';", ["off"]),
        ("DELETE FROM cron.job WHERE jobid = 42;", [UNKNOWN]),
        ("delete from cron.job_run_details;", ["UTC"]),
        ("update cron.job set active = false, nodename = '' where jobname = 'tidy';", ["off"]),
        ("update cron.job set schedule = '0 2 * * *' where jobname = 'tidy';", [UNKNOWN]),
        ("update cron.job set nodename = '';", ["UTC"]),
        ("-- select cron.unschedule(42);\ncomment on table a is 'delete from cron.job';", ["UTC"]),
    ],
)  # fmt: skip
@pytest.mark.parametrize("is_same_file", [True, False])
def test_a_job_is_followed_by_its_id_where_that_is_known(states_in, is_same_file, later, wanted):
    files = {"a.sql": TIDY + later} if is_same_file else {"1_a.sql": TIDY, "2_b.sql": later}
    assert states_in(files) == wanted


def test_an_earlier_removal_does_not_count(states_in):
    assert states_in({"a.sql": "select cron.unschedule(42);\n" + TIDY}) == ["UTC"]


def test_a_job_that_may_be_gone_has_no_next_run(checked):
    sql = "select cron.schedule('0 1 * * *', 'VACUUM');\nselect cron.unschedule(1);"
    (found,) = checked({"a.sql": sql}).findings
    assert (found.status, found.expression, found.next_run) == ("unchecked", "0 1 * * *", None)


def test_any_removal_may_mean_a_job_whose_name_is_computed(states_in):
    computed = "select cron.schedule('ti' || kind(), '0 1 * * *', 'VACUUM');\n"
    assert states_in({"a.sql": computed + UNTIDY}) == [UNKNOWN]
    assert states_in({"a.sql": UNTIDY + computed}) == ["UTC"]
    assert states_in({"a.sql": "select cron.schedule('0 1 * * *', 'VACUUM');" + UNTIDY}) == ["UTC"]


@pytest.mark.parametrize(
    ("suffix", "migration"),
    [
        ("py", 'def upgrade():\n    op.execute("{}")\n\ndef downgrade():\n    op.execute("{}")\n'),
        ("rb", 'def up\n  execute "{}"\nend\ndef down\n  execute "{}"\nend\n'),
    ],
)
def test_a_later_migration_in_another_language(states_in, suffix, migration):
    adds, removes = TIDY.strip(), UNTIDY.strip()
    files = {f"0001_a.{suffix}": migration.format(adds, removes)}
    assert states_in(files) == ["UTC"]
    assert states_in(files | {f"0002_b.{suffix}": migration.format(removes, adds)}) == ["off"]


def test_a_pasted_comment_is_a_job_that_is_switched_off():
    (found,) = check_text(f"-- {TIDY}").schedules
    assert (found.dialect, found.disabled) == ("pg-cron", True)
