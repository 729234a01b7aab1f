from explainer.check.project import DiskProject


def test_a_reader_looks_up_nothing_outside_the_project(checked, tmp_path_factory, tmp_path):
    outside = tmp_path_factory.mktemp("outside") / "jobs"
    outside.write_text("1 1 * * * /a\n")
    (tmp_path / "link.txt").symlink_to(outside)
    copies = f"COPY ../{outside.parent.name}/jobs /etc/crontabs/a\nCOPY link.txt /etc/crontabs/b\n"
    assert checked({"Dockerfile": copies}).findings == []


def test_each_file_of_a_large_module_is_opened_once(tmp_path):
    for number in range(200):
        (tmp_path / f"{number}.tf").write_text("locals {}\n")
    project = DiskProject(str(tmp_path))
    first, second = (list(project.glob(project.root, "*.tf")) for _ in range(2))
    assert len(first) == 200
    assert first == second  # files compare by identity


def test_opened_files_are_dropped_when_they_take_too_much_memory(tmp_path):
    for number in range(100):
        (tmp_path / f"{number}.tf").write_text(" " * 60_000)
    project = DiskProject(str(tmp_path))
    files = list(project.glob(project.root, "*.tf"))
    assert project.file(files[-1].path) is files[-1]
    assert project.file(files[0].path) is not files[0]


def test_a_glob_gives_a_file_once_however_many_ways_lead_to_it(tmp_path):
    for name in "abc":
        (tmp_path / name).touch()
    project = DiskProject(str(tmp_path))
    assert [file.name for file in project.glob(project.root, "*/../" * 40 + "a")] == ["a"]
