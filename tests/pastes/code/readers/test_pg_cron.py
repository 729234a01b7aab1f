"""Later statements can remove, pause or change a database's job."""

import pytest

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
