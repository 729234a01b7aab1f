"""Describes how cron daemons differ in reading a crontab, and detects which one is in use."""

import re

from msgspec import Struct
from msgspec.structs import replace

from explainer.extract.lazy_regex import lazy_regex

_OTHER_DAEMONS = lazy_regex(r"\b(?:supercronic|dcron|go-crond|yacron|fcron)\b")
_ZONE = lazy_regex(r"""\b(?:TZ|TIME_?ZONE)(?:=| ++)["']?([A-Z$][\w/+${}:-]*+)""")
_LOCALTIME = lazy_regex(r"""zoneinfo/([\w/+-]++)["']? ++/etc/localtime""")
_ALPINE_SETUP = lazy_regex(r"\bapk (?:\S+ ){0,3}add|busybox crond")


class Daemon(Struct, frozen=True):
    """A cron daemon (cronie, BusyBox...) and its rules for reading one crontab."""

    dialect: str | None  # None for one whose rules we do not know
    has_system_crontabs: bool = False  # /etc/crontab and cron.d, whose lines name a user
    needs_final_newline: bool = False
    takes_dash: bool = False  # a job may start with `-`, which keeps it out of the log
    ignores_zone_variables: bool = False
    is_assumed: bool = False  # a default: no file says which daemon it is

    zone: str | None = None  # the container's time zone
    path: str = ""  # where the crontab is installed
    is_edited: bool = False  # the image's build changes the crontab, for example with dos2unix

    def for_path(self, path: str) -> "Daemon":
        """Return a copy for the crontab installed at `path`.

        If the daemon was only assumed, a path in /etc/crontabs changes it to BusyBox.
        """
        if self.is_assumed and re.search(r"(?:^|/)etc/crontabs(?:/|$)", path):
            return replace(_BUSYBOX, zone=self.zone, path=path, is_edited=self.is_edited)
        return replace(self, path=path)


_CRONIE = Daemon("unix", has_system_crontabs=True, needs_final_newline=True, takes_dash=True)
_BUSYBOX = Daemon("busybox", ignores_zone_variables=True)
USUAL_CRON = replace(_CRONIE, is_assumed=True)


def guess_daemon_from_paste(text: str) -> Daemon:
    """Guess the cron daemon of a pasted crontab: BusyBox if its folders or flags appear."""
    return (
        _BUSYBOX if re.search(r"/etc/(?:crontabs|periodic)/|\bcrond +-\w*f", text) else USUAL_CRON
    )


def detect_daemon(image: str, setup: str, environment: str = "") -> Daemon:
    """Detect a container's cron daemon and time zone from its image name and set-up.

    `setup` is the commands that build or start the container, and `environment` its variables as
    `NAME=value` text.
    """
    daemon = USUAL_CRON
    if _OTHER_DAEMONS.search(setup):
        daemon = Daemon(None)
    elif "cronie" in setup:
        daemon = _CRONIE
    elif re.search("alpine|busybox", image) or _ALPINE_SETUP.search(setup):
        daemon = _BUSYBOX
    # The bare images have no zone data, so a TZ does nothing there.
    is_bare = re.match(r"(?:\S*/)?(?:alpine|busybox)(?![\w-])", image)
    zones = _LOCALTIME.findall(setup) or _ZONE.findall(environment)
    has_zone = zones and not (is_bare and "tzdata" not in setup and "zoneinfo" not in setup)
    known = [zone for zone in zones if "$" not in zone]
    return replace(daemon, zone=(known or zones)[-1]) if has_zone else daemon
