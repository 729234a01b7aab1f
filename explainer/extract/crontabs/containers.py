"""Works out which cron daemon a container runs, and which files become its crontabs."""

import re
from collections.abc import Iterator
from posixpath import basename, join, normpath

from msgspec.structs import replace

from explainer.extract.config_jobs import listed_variables
from explainer.extract.crontabs.daemons import Daemon, detect_daemon
from explainer.extract.deployment_files import deployed_zone
from explainer.extract.file import File
from explainer.extract.formats import Node, mappings
from explainer.extract.lazy_regex import lazy_regex

DOCKERFILES = ("Dockerfile*", "*.dockerfile", "*.Dockerfile", "dockerfile*", "Containerfile*")
CRON_PATH = lazy_regex(r"/(?:etc/crontabs?|etc/cron\.d|var/spool/cron)(?![\w.])[^\s\"';&|)\]]*+")
_COPY = lazy_regex(r"(?im)^[ \t]*+(?:COPY|ADD)[ \t]++(?!.*<<)(.*)")
_INSTALL = lazy_regex(
    r"(?:(?<![\w/.-])|(?<=bin/))(?:crontab|supercronic)(?: +-u +\S+| +-\w\S*)*+"
    r"(?: +<)? +([\w./][^\s;&]*+)|\bcat +(\S++) *(\| *crontab|>>? *\S++)"
)


def dockerfile_daemon(dockerfile: File) -> Daemon:
    """Work out which cron daemon and time zone the image built by a Dockerfile has."""
    text = _without_comments(dockerfile)
    stages = list(re.finditer(r"(?im)^[ \t]*+FROM +(?:--\S+ +)*(\S++)(?: +AS +(\S+))?", text))
    if not stages:
        return detect_daemon("", text)
    # The last stage is the one that runs, and it may build on earlier ones.
    first = stages[-1]
    for stage in reversed(stages):
        first = stage if stage[2] == first[1] else first
    arguments = " ".join(re.findall(r"(?m)^ARG .*", text[: stages[0].start()])) * ("$" in first[1])
    setup = text[first.start() :]
    environment = " ".join(re.findall(r"(?im)^[ \t]*+(?:ENV|ARG) .*", setup))
    if zone := deployed_zone(dockerfile):
        environment = f"TZ={zone}"
    return detect_daemon(f"{first[1]} {arguments}", setup, environment)


def installed_crontabs(dockerfile: File) -> list[tuple[str, Daemon]]:
    """List the files that a Dockerfile installs as crontabs, each with the daemon that reads it."""
    text, daemon = _without_comments(dockerfile), dockerfile.parsed(dockerfile_daemon)
    if re.search(r"(?:dos2unix|sed -i|echo(?: \"\"| '')? >>)[^&|;\n]{0,200}cron", text):
        daemon = replace(daemon, is_edited=True)
    loaded = {}
    for found in _INSTALL.finditer(re.sub(r'", *"|"', " ", _COPY.sub("", text))):
        if found[1] or "crontab" in found[3] or CRON_PATH.search(found[3]):
            loaded[basename(found[1] or found[2])] = (found[3] or "").lstrip("|> ")
    copies = list(_copies(text))
    installed = []
    for source, target in copies:
        if (path := loaded.get(basename(target))) is not None:
            installed.append((source, daemon.for_path(path)))
        elif CRON_PATH.match(target):
            installed.append((source, daemon.for_path(target)))
    targets = {basename(target) for _, target in copies}
    return installed + [(n, daemon.for_path(p)) for n, p in loaded.items() if n not in targets]


def container_daemon(container: Node, script: str = "") -> Daemon:
    """Work out which cron daemon and time zone a Kubernetes container or Compose service has.

    `script` is any further shell code that the container runs.
    """
    settings = container.loosely("env", "environment")
    variables = [f"TZ={settings['TZ'].text}"] if settings["TZ"].text else []
    variables += (f"{name}={value}" for name, value in listed_variables(settings))
    words = [item.text or "" for key in ("command", "args") for item in container[key].items]
    image = container["image"].text or ""
    return detect_daemon(image, " ".join([image, *words, script]), " ".join(variables))


def find_daemon(file: File) -> Daemon | None:
    """Find the cron daemon that reads this file, from a nearby Dockerfile or Compose file.

    Returns None if none of them installs or mounts the file as a crontab.
    """
    for other in file.nearest(*DOCKERFILES, "*compose*.y*ml"):
        installs = (
            _mounted_crontabs if other.name.endswith((".yml", ".yaml")) else installed_crontabs
        )
        for source, daemon in other.parsed(installs) if "cron" in other.text else ():
            if file.path.endswith(f"/{source}") or file.folder.endswith(f"/{source}"):
                return daemon
    return None


def _mounted_crontabs(compose: File) -> list[tuple[str, Daemon]]:
    return [
        (normpath(source), container_daemon(service).for_path(path[0]))
        for service in mappings(compose)
        for source, _, target in (
            (each.text or "").partition(":") for each in service["volumes"].items
        )
        if (path := CRON_PATH.match(target.partition(":")[0]))
    ]


def _copies(text: str) -> Iterator[tuple[str, str]]:
    for copy in _COPY.finditer(text):
        words = [word for word in re.findall(r'[^\s",\[\]]+', copy[1]) if word[:2] != "--"]
        for source in words[:-1]:
            target = words[-1]
            source = normpath(source.removesuffix("*")).lstrip("/")
            is_folder = target.endswith(("/", ".", "/cron.d", "/crontabs"))
            yield source, join(target, basename(source)) if is_folder else target


def _without_comments(dockerfile: File) -> str:
    return re.sub(r"(?m)^[ \t]*+#.*\n?", "", dockerfile.text).replace("\\\n", " ")
