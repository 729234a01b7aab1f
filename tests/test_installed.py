"""Installed away from the checkout, the package brings its templates, static files and catalogs."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from explainer import parse
from tests.conftest import free_port, wait_until_served

ROOT = Path(__file__).parent.parent


def call(*command, cwd):
    subprocess.run([str(word) for word in command], cwd=cwd, check=True)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The project as it is on disk, in a repository of its own."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("explainer", "templates", "static", "locales", "docs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def wheel(source):
    call(
        sys.executable,
        "-m",
        "uv",
        "build",
        "--quiet",
        "--out-dir",
        source.parent / "dist",
        cwd=source,
    )
    return next((source.parent / "dist").glob("*.whl"))


def git_url(source):
    if not shutil.which("git"):
        pytest.skip("needs git")
    git = (
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=false",
    )
    for step in (("init", "-q"), ("add", "."), ("commit", "-qm", "Test")):
        call(*git, *step, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_serves_the_page(package, source, tmp_path):
    uv = (sys.executable, "-m", "uv", "--quiet")
    call(*uv, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    call(*uv, "pip", "install", "--python", "env", package(source), cwd=tmp_path)
    program = next((tmp_path / "env").glob("*/cron-explainer*"))
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen([program, "serve", "--port", str(port)], cwd=tmp_path) as server:
        try:
            wait_until_served(url, server)
            page = urlopen(f"{url}/?expression=@daily&locale=nl").read().decode()
            assert parse("@daily").describe("nl") in page
            assets = re.findall(r'"(/static/[^"]+)"', page)
            assert len(assets) >= 2
            assert all(urlopen(url + asset).read() for asset in assets)
            assert 'id="stray-star"' in urlopen(f"{url}/warnings").read().decode()
        finally:
            server.terminate()
    call(program, "jobs", "list", "--help", cwd=tmp_path)
