"""The server's memory over many requests, in every language, dialect and zone.

Any reply but 200 stops it. `--regions` also asks for each regional variant, such as de-AT.
"""

import random
import sys
from collections.abc import Sequence
from urllib.parse import urlencode

import psutil
import pytz
from babel.localedata import locale_identifiers

from benchmarks.schedules import EVERYDAY
from benchmarks.serving import connections_to, exchange, served
from explainer.describe import available_tags
from explainer.dialects import DIALECTS

CONNECTIONS = 20
THOUSANDS = 14
_LANGUAGES = {tag.partition("_")[0] for tag in available_tags()}
_REGIONAL_TAGS = sorted(tag for tag in locale_identifiers() if tag.split("_")[0] in _LANGUAGES)


def random_request(chance: random.Random, tags: Sequence[str]) -> bytes:
    """Return an API call, a live update or a whole page, each as likely as the others."""
    options = {
        "expression": chance.choice(EVERYDAY),
        "locale": chance.choice(tags),
        "clock": chance.choice(("", "12", "24")),
        "timezone": chance.choice(pytz.common_timezones),
        "view_timezone": chance.choice(pytz.common_timezones),
        "after": f"{chance.randrange(2000, 2100)}-{chance.randint(1, 12):02}-01T00:00Z",
    }
    form = urlencode(options | {"dialect": chance.choice(list(DIALECTS))})
    live = "HX-Request: true\r\nContent-Type: application/x-www-form-urlencoded\r\n"
    requests = (
        f"GET /api/explain?{urlencode(options)} HTTP/1.1\r\nHost: x\r\n\r\n",
        f"POST / HTTP/1.1\r\nHost: x\r\n{live}Content-Length: {len(form)}\r\n\r\n{form}",
        f"GET /?{form} HTTP/1.1\r\nHost: x\r\nAccept-Encoding: gzip\r\n\r\n",
    )
    return chance.choice(requests).encode()


def main(tags: Sequence[str]) -> None:
    chance = random.Random(0)
    with served("explainer", "serve") as (port, pid), connections_to(port, CONNECTIONS) as links:
        for thousand in range(1, THOUSANDS + 1):
            for _ in range(1000 // CONNECTIONS):
                exchange(links, [random_request(chance, tags) for _ in links])
            memory = psutil.Process(pid).memory_info().rss
            print(f"{thousand},000 requests: {memory / 1e6:.0f} MB", flush=True)


if __name__ == "__main__":
    main(_REGIONAL_TAGS if "--regions" in sys.argv else available_tags())
