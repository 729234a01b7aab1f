"""The slowest inputs known for each endpoint, and the refusals past each limit.

It runs under a cap of 1 GB of address space and 120 s of CPU, so it needs a Unix.
"""

import resource
import time
from collections.abc import Iterator
from itertools import count
from typing import Any

from werkzeug.test import EnvironBuilder, run_wsgi_app

from explainer.web import create_app

Request = tuple[str, str, dict[str, Any]]  # name, path, arguments
# A new century each time, so that no zone's clock changes have been looked up before.
_CENTURIES = count(2100, 300)
_LIVE = {"HX-Request": "true"}  # without it, the page answers a POST with a redirect
_TIMELESS = ("/api/convert", "/api/compose")
_FAR = {"count": 1000, "timezone": "Australia/Lord_Howe", "view_timezone": "Africa/Casablanca"}
_IN_BERLINS_GAP = "\n".join(f"{minute} 2 25-31 3 0" for minute in range(30))
_SCHEDULES = {
    "1,000 runs, each second": "* * * * * ?",
    "1,000 yearly runs": "30 2 1-7 4,10 */7",
    "1,000 leap days": "0 0 29 2 *",
    "always in a gap": "0 15 2 ? 10 SUN#1",
    "never, by many forms": "0 0 0 " + ",".join(f"L-{n}" for n in range(40, 200)) + " * *",
    "thousands of years": "0 0 0 1 1 ? " + ",".join(f"3-9997/{n}" for n in range(2, 90)),
    "30 Jenkins lines": "\n".join(f"H/{n} * * * *" for n in range(2, 32)),
    "a full paste": "'\"(" * 3333,
}


def below_the_limits() -> Iterator[Request]:
    for name, expression in _SCHEDULES.items():
        for path in ("/api/explain", "/"):
            yield name, path, {"expression": expression, **_FAR}
        yield name, "/api/convert", {"expression": expression, "to": "systemd"}
        yield name, "/api/why", {"expression": expression, "at": "2027-10-03 02:15", **_FAR}
        pair = {"first": expression, "second": "30 2 * * *", "timezone": _FAR["timezone"]}
        yield name, "/api/compare", pair | {"second_timezone": _FAR["view_timezone"]}
    yield "either day, by years", "/api/convert", {"expression": "0 0 1,2 * 1-5", "to": "quartz"}
    in_gap = {"expression": _IN_BERLINS_GAP, "dialect": "jenkins", "timezone": "Europe/Berlin"}
    name, santiago = "30 lines that a clock change always skips", "America/Santiago"
    yield name, "/api/convert", in_gap | {"to": "quartz", "to_timezone": santiago}
    for path in ("/api/explain", "/"):
        yield name, path, in_gap | {"count": 1000, "view_timezone": santiago}
    clauses = " and ".join(f"every {n} minutes on day {n}" for n in (2, 3, 4, 5, 6, 10, 12, 15, 20))
    yield "many clauses", "/api/compose", {"text": clauses, "dialect": "quartz"}
    yield "a long list", "/api/compose", {"text": "at " + "1, " * 160 + "2pm"}
    for lines in (100, 2000):
        crontab = "".join(f"{n % 60} */{n % 7 + 1} * * * job\n" for n in range(lines))
        yield f"{lines:,} schedules", "/api/check", {"text": crontab}


def past_the_limits() -> Iterator[Request]:
    yield "a body of 50 MB", "/api/explain", {"expression": "*" * 50_000_000}
    yield "a paste of 900 KB", "/api/explain", {"expression": "* " * 450_000}
    yield "a paste of 900 KB", "/", {"expression": "1 " * 450_000}
    yield "a billion runs", "/api/explain", {"expression": "* * * * *", "count": 10**9}
    yield "words of 900 KB", "/api/compose", {"text": "every " * 150_000}
    yield "50,000 schedules", "/api/check", {"text": "* * * * * job\n" * 50_000}


def main() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
    app = create_app()
    print("| Endpoint | Input | Status | CPU |\n|---|---|---|---|")
    for name, path, arguments in (*below_the_limits(), *past_the_limits()):
        # The first round loads code and templates, which a running server has already.
        for year in (2027, next(_CENTURIES) % 6000 + 2100):
            moment = {"after": f"{year}-01-01T00:00Z"} if path not in _TIMELESS else {}
            sent = {"data" if path == "/" else "json": arguments | moment}
            request = EnvironBuilder(path, method="POST", headers=_LIVE, **sent).get_environ()
            start = time.process_time()
            _, status, _ = run_wsgi_app(app, request, buffered=True)
            spent = time.process_time() - start
        print(f"| `{path}` | {name} | {status[:3]} | {spent * 1e3:.0f} ms |", flush=True)


if __name__ == "__main__":
    main()
