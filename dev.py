"""Set up this checkout and run something in it. Needs nothing but Python 3.11 or later.

python3 dev.py serve              the page, or any other `cron-explainer` command
python3 dev.py test [ARGS]        all tests; `--install` also gets PostgreSQL, Redis and more
python3 dev.py lint               ruff, mypy and import-linter
python3 dev.py bench [NAME]       the table of speed ratios, or one module of benchmarks/
python3 dev.py catalogs [TAG]     bring locales/ up to date, or start a new language
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
BIN = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def call(tool: str, *arguments: str) -> None:
    if status := subprocess.call([str(BIN / tool), *arguments], cwd=ROOT):
        sys.exit(status)


def install(*selection: str) -> None:
    """Install the locked versions, and leave whatever else is there."""
    if not shutil.which("uv", path=BIN):
        print(f"Setting up {ENVIRONMENT}", file=sys.stderr)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        call("python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "uv")
    os.environ["UV_PROJECT_ENVIRONMENT"] = str(ENVIRONMENT)
    os.environ.pop("VIRTUAL_ENV", None)
    call("uv", "sync", "--quiet", "--frozen", "--inexact", *selection)


def install_test_programs(servers: bool) -> None:
    has_apt = bool(shutil.which("apt-get"))
    packages = []
    if not (shutil.which("chromium") or shutil.which("chromium-browser")):
        if IS_ROOT and has_apt:
            packages.append("chromium")
        else:
            call("playwright", "install", "chromium")
    if servers and has_apt:
        if not (shutil.which("initdb") or any(Path("/usr/lib/postgresql").glob("*/bin/initdb"))):
            packages.append("postgresql")
        if not (shutil.which("redis-server") or shutil.which("valkey-server")):
            packages.append("redis-server")
        packages += [
            name
            for name in ("curl", "git", "openssl", "dash", "busybox", "faketime")
            if not shutil.which(name)
        ]
        if not shutil.which("systemd-analyze"):
            packages.append("systemd")
    if packages:
        apt = [*(() if IS_ROOT else ("sudo",)), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
        subprocess.run([*apt, "update", "-qq"], check=True)
        subprocess.run([*apt, "install", "-qq", "--no-install-recommends", *packages], check=True)


def main(command: str = "--help", *arguments: str) -> None:
    if command in ("-h", "--help"):
        print(__doc__)
    elif command == "test":
        install("--all-extras", "--compile-bytecode")
        install_test_programs(servers="--install" in arguments or bool(os.environ.get("CI")))
        call("pytest", "-n", "3", "-rs", *(word for word in arguments if word != "--install"))
    elif command == "lint":
        install("--all-extras")
        call("ruff", "check")
        call("ruff", "format", "--check")
        call("mypy")
        call("lint-imports")
    elif command == "bench":
        install("--all-extras", "--group", "bench")
        call("python", "-m", ".".join(("benchmarks", *arguments[:1])), *arguments[1:])
    elif command == "catalogs":
        install()
        call("python", "-m", "tools.catalogs", *arguments)
    else:
        install("--no-dev")
        program = [str(BIN / "cron-explainer"), command, *arguments]
        if os.name == "nt":
            sys.exit(subprocess.call(program))
        os.execv(program[0], program)  # so that signals reach the server itself


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Cron Explainer needs Python 3.11 or later.")
    main(*sys.argv[1:])
