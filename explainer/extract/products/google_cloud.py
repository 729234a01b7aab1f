"""Finds the schedules of Google's Cloud Scheduler, Compute Engine instances and App Engine."""

import re
from collections.abc import Iterator

from explainer.extract.config_jobs import (
    job_from_node,
    known_text,
    possible_values,
    warn_of_ignored_zone,
)
from explainer.extract.file import File
from explainer.extract.formats import SCRIPTS, YAML, Node, mappings
from explainer.extract.job import Job, Product, dialect_variant, disabled_by, mark_unsupported
from explainer.extract.lazy_regex import lazy_regex

_OWN_SYNTAX = lazy_regex(r"every |\w[\w,]*+ \w[\w,]*+ (?:of |\d\d?:\d\d)")
_MARKS = ("google_cloud_scheduler", "CloudSchedulerJob", "vm_st", "vmSt", "url:", "gcloud")


def read(file: File) -> Iterator[Job]:
    for owner in mappings(file, *_MARKS):
        for schedule in possible_values(node) if (node := owner["schedule"]) else ():
            if job := _job(schedule, owner):
                yield mark_unsupported(job) if _OWN_SYNTAX.match(job.text or "") else job


def _job(schedule: Node, owner: Node) -> Job | None:
    outer = owner.outer
    is_command = re.search(r"\bgcloud\b.*\bscheduler\b", owner.key)
    if (
        is_command
        or outer.key == "google_cloud_scheduler_job"
        or outer["kind"].text == "CloudSchedulerJob"
    ):
        zone, name = owner.loosely("timezone"), known_text(owner["name"])
        is_off, reason = owner["paused"].is_true, disabled_by("paused = true")
        return job_from_node(
            schedule, "cloud-scheduler", zone, is_off, off_reason=reason, name=name
        )
    if re.fullmatch("(?i)vm_?st(?:art|op)_?schedule", owner.key):
        zone, dialect = (
            outer.loosely("timezone"),
            dialect_variant("cloud-scheduler", "Compute Engine"),
        )
        setting = "instance_schedule_policy.time_zone"
        remarks = () if zone else warn_of_ignored_zone(setting, outer, owner, outer.outer)
        return job_from_node(schedule, dialect, zone, name=owner.key, remarks=remarks)
    if owner.key == "cron" and owner["url"] and _OWN_SYNTAX.match(schedule.word):
        return job_from_node(schedule, dialect_variant("cloud-scheduler", "App Engine"))
    return None


PRODUCT = Product((*YAML, *SCRIPTS, "*.tf", "*.tf.json"), ("schedul",), read)
