def test_a_reader_looks_up_nothing_outside_the_project(checked, tmp_path_factory, tmp_path):
    outside = tmp_path_factory.mktemp("outside") / "jobs"
    outside.write_text("1 1 * * * /a\n")
    (tmp_path / "link.txt").symlink_to(outside)
    copies = f"COPY ../{outside.parent.name}/jobs /etc/crontabs/a\nCOPY link.txt /etc/crontabs/b\n"
    assert checked({"Dockerfile": copies}).findings == []
