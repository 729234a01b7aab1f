"""Ignore files, held against git itself."""

import subprocess

from explainer.check.walk import files_under

PATTERNS = [
    *("[a-Z]*.log", "*.yml\n!b.yml", "/a.yml", "x/", "x/y", "x/*", "**/y", "x/**", "x/**/a.yml"),
    *(
        "?.yml",
        "[!a].yml",
        "[^a].yml",
        "a.yml  ",
        "\\#c",
        "#c",
        "!",
        "[",
        "*\n!*/\n!a.yml",
        "y/\n!x/y",
    ),
    *("*/a.yml", "**", "a.yml/", "x**", "\\*"),
]


def test_a_walk_leaves_out_just_what_git_does(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    for folder in (".", "x", "x/y", "z/x/y"):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        for name in ("a.yml", "b.yml", "#c", "d.log"):
            (tmp_path / folder / name).touch()
    for pattern in PATTERNS:
        (tmp_path / ".gitignore").write_text(pattern)
        command = [
            "git",
            "-C",
            tmp_path,
            "ls-files",
            "--others",
            "--exclude-per-directory=.gitignore",
        ]
        kept = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
        found = [path.removeprefix(f"{tmp_path}/") for path in files_under(str(tmp_path), bool)]
        assert sorted(found) == kept, pattern


def test_many_stars_do_not_hang_it(tmp_path):
    folder = tmp_path.joinpath(*"a" * 40)
    folder.mkdir(parents=True)
    (folder / ("a" * 200)).touch()
    (tmp_path / ".gitignore").write_text("*a" * 40 + "b\n" + "**/a/" * 20 + "b\n")
    assert len(list(files_under(str(tmp_path), bool))) == 2
