"""Finds the jobs in the YAML of sidekiq-cron, sidekiq-scheduler and Solid Queue."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.config_jobs import find_off_switch, job_from_node
from explainer.extract.file import File
from explainer.extract.formats import YAML, Node, mappings
from explainer.extract.job import Job, Product, Zone, mark_unsupported
from explainer.extract.products import ruby
from explainer.extract.products.fugit_phrases import names_zone, phrase_to_cron
from explainer.extract.products.rails_zones import rails_setting, rails_zone
from explainer.extract.source.files import open_source
from explainer.extract.source.process_zone import process_zone
from explainer.extract.source.source import Source


def read(file: File) -> Iterator[Job]:
    is_own = re.search(r"sidekiq|resque|config/recurring", file.own_path) or (
        re.search("schedule|recurring", file.name) and next(file.beside("../Gemfile"), None)
    )
    if not is_own and not file.has("class:", "klass:"):
        return
    if not file.path and ruby.PRODUCT.read(file):
        return  # a Ruby hash can pass for YAML
    seen = set()  # environments share their jobs through aliases
    for entry in mappings(file):
        node = entry.loosely("cron", "every") or entry["schedule"]
        text = node.items[0].text if node.items else None
        if (
            text
            and (node.line, entry.key, text) not in seen
            and _is_job(entry, node, bool(is_own), not file.path)
        ):
            seen.add((node.line, entry.key, text))
            yield _job(file, entry, node)


def _is_job(entry: Node, node: Node, is_own_file: bool, is_paste: bool) -> bool:
    if re.fullmatch(r"[A-Z]\w*+(?:::\w++)*+", entry.loosely("class", "klass").text or ""):
        return is_own_file or is_paste or "cron" in node.key
    is_named_as_class = "cron" in node.key or "every" in node.key
    return is_own_file and bool(entry["command"] or is_named_as_class)


def _job(file: File, entry: Node, node: Node) -> Job:
    reason = find_off_switch(entry, "status", "enabled")
    job = job_from_node(
        node.items[0],
        "fugit",
        disabled=bool(reason),
        off_reason=reason,
        name=entry["name"].text or entry.key,
    )
    if "every" in node.key:
        return mark_unsupported(job)
    job = convert_fugit_phrase(job)
    if names_zone(job.text):
        return job
    source = file.parsed(_empty_ruby_source)
    of_rails, of_container = rails_zone(source, "time_zone"), process_zone(source)
    if node.key == "schedule" and rails_setting(source, "solid_queue.time_zone"):
        # Solid Queue's own setting wins, and `nil` leaves the zone to the process.
        zone = rails_zone(source, "solid_queue.time_zone") or of_container
        return replace(job, zone=zone and Zone(zone.name))
    # fugit takes TZ before Rails's zone. Newer versions of Solid Queue hand it Rails's instead.
    if not (zone := of_container or of_rails):
        return job
    if node.key == "schedule" and zone.name != (of_rails.name if of_rails else "UTC"):
        return replace(job, zone=Zone(None))
    return replace(job, zone=Zone(zone.name))


def _empty_ruby_source(file: File) -> Source:
    """Make an empty Ruby source next to this file, for functions that look up Rails settings."""
    empty = File(f"{file.folder}/empty.rb", "", file.project)
    return open_source(empty)


def convert_fugit_phrase(job: Job) -> Job:
    """Convert a job's English schedule ("every day at 9am") to cron, or mark it unsupported."""
    if not re.match(r"[A-Za-z]", job.text or ""):
        return job
    text = phrase_to_cron(job.text or "")
    return replace(job, text=text) if text else mark_unsupported(job)


PRODUCT = Product(YAML, ("cron", "schedul", "every:"), read)
