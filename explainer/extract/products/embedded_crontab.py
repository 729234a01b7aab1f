"""Finds crontabs inside YAML: in a ConfigMap, in cloud-init's files or in a container's command."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.crontabs.containers import CRON_PATH, container_daemon
from explainer.extract.crontabs.daemons import USUAL_CRON, Daemon
from explainer.extract.crontabs.lines import crontab_jobs, is_mostly_jobs
from explainer.extract.crontabs.scripts import jobs_written_by_script
from explainer.extract.file import File
from explainer.extract.formats import YAML, Node, mappings
from explainer.extract.job import Job, Product, Remark
from explainer.extract.lazy_regex import lazy_regex

_JOB = lazy_regex(r"\*(?<=[\d*] \*)[^\"'\n]{0,60}[ \t](?:[a-z/.$]|[A-Z_]++=)")


def read(file: File) -> Iterator[Job]:
    if not _JOB.search(file.text):
        return
    for mapping in mappings(file):
        for _, value in mapping.pairs():
            for node in value.items:
                if node.text and _JOB.search(node.text):
                    place = node.place
                    line = place.line if place else node.line
                    # A template's loop can write more lines than the template has.
                    last = len((place.file if place else file).lines) if node.keeps_lines else line
                    for job in _jobs(file, mapping, node, line):
                        job = replace(job, line=min(job.line, last))
                        if place:
                            job = replace(
                                job,
                                file=place.file,
                                disabled=place.is_off,
                                off_reason=Remark("chart-values"),
                                assumed=place.assumed,
                            )
                        yield job


def _jobs(file: File, owner: Node, node: Node, first_line: int) -> Iterator[Job]:
    text = node.text or ""
    lines = text.split("\n")
    if not is_mostly_jobs(lines):
        if "cron" in text:
            yield from jobs_written_by_script(text, first_line, container_daemon(owner, text))
        return
    path = owner.loosely("path", "dest").text or ""
    if owner.outer["kind"].text == "ConfigMap":
        daemon = _config_map_daemon(file, owner.outer["metadata"]["name"].text, node.key)
        yield from crontab_jobs(enumerate(lines, first_line), daemon)
    elif "cron" in path or re.search(r"crontab|cron_?jobs?$", node.key.lower()):
        yield from crontab_jobs(enumerate(lines, first_line), USUAL_CRON.for_path(path))


def _config_map_daemon(file: File, name: str | None, key: str) -> Daemon:
    """Return the cron daemon of the container that mounts `key` of the ConfigMap `name`.

    If no container in this file or those beside it does, return the default daemon.
    """
    for other in (file, *file.parsed(_neighbours)):
        for container, mount in other.parsed(_mounts).get(name, ()):
            if mount["subPath"].text in (None, key):
                return container_daemon(container).for_path(mount["mountPath"].word)
    return USUAL_CRON


def _neighbours(file: File) -> list[File]:
    return [other for other in file.beside(*YAML) if "configMap:" in other.text]


def _mounts(file: File) -> dict[str | None, list[tuple[Node, Node]]]:
    """Map each ConfigMap's name to the (container, volume mount) pairs that use it.

    Mounts in cron's own folders, such as /etc/cron.d, come first.
    """
    mounts: dict[str | None, list[tuple[Node, Node]]] = {}
    for pod in mappings(file):
        maps = {each["name"].text: each["configMap"]["name"].text for each in pod["volumes"].items}
        for container in pod["containers"].items:
            for mount in container["volumeMounts"].items:
                if name := maps.get(mount["name"].text):
                    others = mounts.setdefault(name, [])
                    is_crons = CRON_PATH.match(mount["mountPath"].word)
                    others.insert(0 if is_crons else len(others), (container, mount))
    return mounts


PRODUCT = Product(YAML, ("cron", "kind: configmap"), read)
