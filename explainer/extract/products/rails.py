"""The YAML of sidekiq-cron, sidekiq-scheduler and Solid Queue, which all read it with fugit."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from explainer.extract.configs import find_off_switch, in_own_syntax, schedule_at
from explainer.extract.file import File
from explainer.extract.formats import YAML, Node, mappings
from explainer.extract.job import Job, Product, Zone
from explainer.extract.products import ruby
from explainer.extract.products.fugit_words import cron_for, names_zone
from explainer.extract.products.rails_zones import rails_setting, rails_zone
from explainer.extract.source.files import source_of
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
    for job in mappings(file):
        node = job.loosely("cron", "every") or job["schedule"]
        text = node.items[0].text if node.items else None
        if (
            text
            and (node.line, job.key, text) not in seen
            and _is_job(job, node, bool(is_own), not file.path)
        ):
            seen.add((node.line, job.key, text))
            yield _found(file, job, node)


def _is_job(job: Node, node: Node, is_own_file: bool, is_paste: bool) -> bool:
    if re.fullmatch(r"[A-Z]\w*+(?:::\w++)*+", job.loosely("class", "klass").text or ""):
        return is_own_file or is_paste or "cron" in node.key
    is_named_as_class = "cron" in node.key or "every" in node.key
    return is_own_file and bool(job["command"] or is_named_as_class)


def _found(file: File, job: Node, node: Node) -> Job:
    reason = find_off_switch(job, "status", "enabled")
    found = schedule_at(
        node.items[0],
        "fugit",
        disabled=bool(reason),
        off_reason=reason,
        name=job["name"].text or job.key,
    )
    if "every" in node.key:
        return in_own_syntax(found)
    found = in_fugits_words(found)
    if names_zone(found.text):
        return found
    source = file.parsed(_as_ruby)
    of_rails, of_container = rails_zone(source, "time_zone"), process_zone(source)
    if node.key == "schedule" and rails_setting(source, "solid_queue.time_zone"):
        # Solid Queue's own setting wins, and `nil` leaves the zone to the process.
        zone = rails_zone(source, "solid_queue.time_zone") or of_container
        return replace(found, zone=zone and Zone(zone.name))
    # fugit takes TZ before Rails's zone. Newer versions of Solid Queue hand it Rails's instead.
    if not (zone := of_container or of_rails):
        return found
    if node.key == "schedule" and zone.name != (of_rails.name if of_rails else "UTC"):
        return replace(found, zone=Zone(None))
    return replace(found, zone=Zone(zone.name))


def _as_ruby(file: File) -> Source:
    """An empty Ruby file in the same folder, through which to look up the project's zone."""
    empty = File(f"{file.folder}/empty.rb", "", file.project)
    return source_of(empty)


def in_fugits_words(found: Job) -> Job:
    if not re.match(r"[A-Za-z]", found.text or ""):
        return found
    text = cron_for(found.text or "")
    return replace(found, text=text) if text else in_own_syntax(found)


PRODUCT = Product(YAML, ("cron", "schedul", "every:"), read)
