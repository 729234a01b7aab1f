"""Finds the jobs in a file or a paste.

Each product (Kubernetes, Celery...) finds its own jobs, and the fallback then guesses at other
values that look like schedules. A file's name decides which products are asked. A paste has no
name, so all are asked. If they find nothing it is searched more leniently, since it was pasted for
a schedule.
"""

import re
from collections.abc import Callable

from msgspec.structs import replace

from explainer.errors import ScheduleError, Span
from explainer.extract import loose_text
from explainer.extract.assumptions import CONDITION, unique_assumptions
from explainer.extract.comments import comment_beside, silencers
from explainer.extract.conditions import is_line_conditional
from explainer.extract.crontabs.programs import line_program_name
from explainer.extract.excerpts import document_within, without_line_marks
from explainer.extract.fallback import values as fallback
from explainer.extract.file import MAX_FILE, MAX_PASTE, File, Project
from explainer.extract.formats import is_whole_document, syntax_error
from explainer.extract.job import Job, Product, Remark
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.line_shapes import WRAPPED, WRAPPING, split_line
from explainer.extract.products.fugit_phrases import phrase_as_job
from explainer.extract.registry import known_products, products_mentioned
from explainer.extract.shell import looks_like_date_test, may_test_date
from explainer.extract.source.files import is_compiled, open_source
from explainer.extract.zones import zone_in_prose
from explainer.syntax import Dialect

_WHOLE_YAML_FILE = lazy_regex(r"(?m)^(?:apiVersion|kind|on):")
_ZONE_WORD = lazy_regex(r"(?:CRON_)?TZ=|[A-Z][a-z]++/[A-Z]|UTC$")
_LARGE = 1_000_000
_MINIFIED_LINE = 500  # the average length of a line, from which a file counts as minified
_BARE_STAR = lazy_regex(r"[:-] ++\*")


def read_file(
    content: bytes, path: str, project: Project | None, was_named: bool = False
) -> tuple[File | None, list[Job]]:
    """Find the jobs in a file, or in standard input if `path` is empty.

    A file of unknown type is read like a paste if the user named it (`was_named`), and otherwise
    only searched for cron-like values. Also returns the decoded file, or None if it was skipped.
    Raises ScheduleError if it cannot be read.
    """
    if len(content) > MAX_FILE:
        raise ScheduleError("file-too-large", limit=MAX_FILE)
    if _is_build_output(content, path, was_named):
        return None, []
    products = known_products().matching_path(path)
    if (products or (path and not was_named)) and fallback.FALLBACK not in products:
        products = [*products, fallback.FALLBACK]
    # A template such as `cron_tidy.j2` may have the word only in its name.
    by_name = [fallback.FALLBACK] if "cron" in path.rpartition("/")[2] else []
    if products and not (products := products_mentioned(content, products) or by_name):
        return None, []
    file = File(path, content.decode(errors="replace"), project)
    if "\0" in file.text[:8000]:  # git's test for a binary file
        raise ScheduleError("not-text")
    if not products:
        return file, jobs_in_paste(File("", file.text) if path else file)
    if not was_named and is_compiled(file):
        return file, []
    try:
        return file, [_with_comments(job, file) for job in _jobs_in_file(file, products)]
    finally:
        file.forget()


def _is_build_output(content: bytes, path: str, was_named: bool) -> bool:
    """Return True for a generated file: a `.d.ts`, minified JavaScript or huge minified JSON."""
    is_huge_json = path.endswith(".json") and len(content) > _LARGE and not was_named
    if not (is_huge_json or path.endswith("js")):
        return path.endswith(".d.ts")
    lines = len(content) // _MINIFIED_LINE - 20
    return lines > 0 and all(content.count(line_end) < lines for line_end in (b"\n", b"\r"))


def jobs_in_embedded_file(file: File, path: str, is_wanted: Callable[[Product], bool]) -> list[Job]:
    """Find the jobs in a file embedded in another, such as a crontab inside a ConfigMap.

    `path` is the embedded file's name, which decides the scheduling tools (`Product`s) that it is
    read for. `is_wanted` filters those tools.
    """
    products = list(filter(is_wanted, known_products().matching_path(path)))
    return _jobs_in_file(file, products_mentioned(file.text.encode(), products))


def jobs_in_paste(paste: File, chosen: Dialect | None = None, is_link: bool = False) -> list[Job]:
    """Find the jobs in pasted text, looking in comments and prose only if there are no others.

    `chosen` is the dialect that the user picked. It only helps to decide whether a few bare words
    are a schedule. `is_link` says that the paste was a URL.
    """
    if (unmarked := without_line_marks(paste.text)) != paste.text:
        paste = File("", unmarked)
    if not chosen:
        paste = _without_punctuation(paste)
    jobs = (
        (loose_text.jobs_in_link(paste) if is_link else [])
        or loose_text.whole_paste_as_job(paste, chosen)
        or phrase_as_job(paste.text, chosen)
        or _search_paste(paste)
        or loose_text.short_paste_as_job(paste, chosen)
        or _commented_out_jobs(paste)
        or loose_text.jobs_in_prose(paste, chosen)
    )
    return [
        _with_offsets(_with_comments(job, paste), paste, is_alone=len(jobs) == 1) for job in jobs
    ]


def _jobs_in_file(file: File, products: list[Product]) -> list[Job]:
    """Find a file's jobs for the scheduling tools in `products`, and handle a syntax error in it.

    If a broken file has a known scheduler's job, the error is listed among the jobs. Otherwise it
    is raised, unless jobs were found and the error may come from our own filling in of a template.
    """
    is_settings = fallback.FALLBACK in products and fallback.may_hold_settings(file)
    if not (is_settings and (error := syntax_error(file))):
        return _collect_jobs(file, products)
    jobs, line = _collect_jobs(file.as_fragment(), products), error.values.get("line")
    if line and any(job.dialect for job in jobs):
        return _with_syntax_error(jobs, file, error)
    if jobs and not line:  # the error may be our own, in filling in a template
        return jobs
    raise error


def _with_syntax_error(jobs: list[Job], file: File, error: ScheduleError) -> list[Job]:
    line = min(error.values["line"], len(file.lines))
    if _is_at_bare_star(file, error):
        error = ScheduleError("star-in-yaml")
    others = (job for job in jobs if job.line != line)
    return sorted([Job(line, error=error), *others], key=lambda job: job.line)


def _is_at_bare_star(file: File, error: ScheduleError) -> bool:
    """Return True if the line of a syntax error has a value that starts with an unquoted `*`."""
    return bool(_BARE_STAR.search(file.lines[min(error.values["line"], len(file.lines)) - 1]))


def _search_paste(paste: File) -> list[Job]:
    """Find the jobs in a paste, reading it first as a complete file and then as a snippet.

    The second pass is skipped if the first one finds a known scheduler.
    """
    candidates = products_mentioned(paste.text.encode(errors="replace"), known_products().all)
    products = [each for each in candidates if not each.looks_like or each.looks_like(paste.text)]
    is_program = not open_source(paste).is_fragment
    whole = _collect_jobs(paste, products) if is_program or is_whole_document(paste) else []
    is_claimed = is_program and not all(job.drop_if_used_elsewhere for job in whole)
    if is_claimed or any(job.dialect for job in whole) or (whole and len(paste.text) > MAX_PASTE):
        return whole
    fragment = paste.as_fragment()
    pieces = _collect_jobs(fragment, products)
    # A strict parser sees more than the tolerant one, such as the script in a YAML block.
    inner = File("", document_within(paste.text))
    if inner.text != paste.text and is_whole_document(inner):
        jobs = _collect_jobs(inner, products)
        if any(job.dialect for job in jobs) and len(jobs) >= len(pieces):
            return jobs
    if any(job.dialect for job in pieces):
        return _with_lost_details(pieces, paste)
    return _guess_jobs(whole or pieces, paste, fragment, is_document=bool(whole))


def _with_lost_details(jobs: list[Job], paste: File) -> list[Job]:
    """Add what the tolerant parser passes over: an unquoted `*` in YAML, or an unread date test."""
    error = syntax_error(paste) if _WHOLE_YAML_FILE.search(paste.text) else None
    # Partial copying can cause other syntax errors, but an unquoted `*` is a real one.
    if error and "line" in error.values and _is_at_bare_star(paste, error):
        return _with_syntax_error(jobs, paste, error)
    is_unread = not any(job.command or job.script for job in jobs)
    if is_unread and may_test_date(paste.text) and looks_like_date_test(paste.text):
        return [replace(job, is_conditional=True) for job in jobs]
    return jobs


def _guess_jobs(jobs: list[Job], paste: File, fragment: File, is_document: bool) -> list[Job]:
    """Complete the guessed `jobs` of a paste in which no product found a scheduler of its own.

    Lines that start like a schedule are added and, if there is still no job, any cron-like value.
    `fragment` is the paste as the tolerant parser reads it, and `is_document` says that `jobs`
    came from a strict parser instead.
    """
    texts = {normalize_schedule(job.text) for job in jobs}
    jobs += [
        line
        for line in loose_text.schedule_lines(paste)
        if normalize_schedule(line.text) not in texts
    ]
    is_code = not jobs or (not is_document and "(" in paste.text)
    jobs = jobs or fallback.read_leniently(fragment)
    if len(jobs) == 1 and is_code and not (jobs[0].is_line or (jobs[0].zone and jobs[0].zone.name)):
        return [replace(jobs[0], zone=fallback.only_zone(fragment) or jobs[0].zone)]
    return sorted(jobs, key=lambda job: job.line)


def _commented_out_jobs(paste: File) -> list[Job]:
    comments = File("", loose_text.keep_only_comments(paste.text))
    jobs = _search_paste(comments) if comments.text.strip() else []
    return [
        replace(job, disabled=True, off_reason=Remark("commented-out"), comment="") for job in jobs
    ]


def _collect_jobs(file: File, products: list[Product]) -> list[Job]:
    """Collect a file's jobs for the scheduling tools in `products`, without duplicates, by line.

    If `products` includes `FALLBACK`, cron-like values that no tool accounts for are added as
    guesses.
    """

    def place(job: Job) -> tuple[str, int]:
        return "" if not job.file or job.file.path == file.path else job.file.path, job.line

    def claim(job: Job) -> object:
        return (place(job), normalize_schedule(job.text)) if file.path else place(job)

    # All of a JSON file may be on one line, and there only the text tells values apart.
    is_one_line = file.text.startswith(("{", "[")) and "\n" not in file.text.rstrip()
    try:
        named = [product for product in products if product is not fallback.FALLBACK]
        claims = [(job, product, claim(job)) for product in named for job in product.read(file)]
        # Where several products claim a value, the first that knows its scheduler wins.
        owners: dict[object, Product] = {}
        for _, product, value in sorted(claims, key=lambda each: not each[0].dialect):
            owners.setdefault(value, product)
        jobs = [job for job, product, value in claims if owners[value] is product]
        places = {place(job) for job in jobs if not is_one_line or job.error}
        file.claimed_lines |= {line for path, line in places if not path}
        guesses = list(fallback.read(file)) if fallback.FALLBACK in products else []
    except RecursionError:
        raise ScheduleError("too-deep") from None
    texts = {normalize_schedule(job.text) for job in jobs} if guesses else set()
    jobs += [
        replace(
            job,
            drop_if_used_elsewhere=True,
            is_input=job.line in file.input_lines,
            dialect=_implied_dialect(job),
        )
        for job in guesses
        if place(job) not in places
        and normalize_schedule(job.text or "?") not in texts
        and not (jobs and job.line in file.input_lines)
    ]
    return [_with_assumptions(job, file) for job in sorted(jobs, key=place)]


def _with_assumptions(job: Job, file: File) -> Job:
    """Add to `job.assumed` the defaults used for its zone, and a note if it is inside an `if`."""
    assumed = (*job.assumed, *job.zone.assumed) if job.zone else job.assumed
    if not job.disabled and (job.is_input or is_line_conditional(job.file or file, job.line)):
        assumed += (CONDITION,)
    if job.text is None and not (job.disabled or job.error):
        return replace(job, assumed=()) if job.assumed else job  # no runs are shown
    return replace(job, assumed=unique_assumptions(assumed)) if assumed else job


def normalize_schedule(text: str | None) -> str:
    """Strip `cron(...)`, a time zone and extra spaces, so that two schedules can be compared."""
    words = (text or "").removeprefix("cron(").removesuffix(")").split()
    return " ".join(word for word in words if not _ZONE_WORD.match(word))


def _implied_dialect(job: Job) -> str | Dialect | None:
    """Return the job's dialect or, for `cron(...)` or `rate(...)` without one, AWS's."""
    return job.dialect or (WRAPPING if WRAPPED.match(job.text or "") else None)


def _without_punctuation(paste: File) -> File:
    """Remove a full stop or semicolon after a pasted schedule, or Markdown's `**` around it."""
    text = paste.text.rstrip()
    if text.endswith(("*.", "*;", "?.", "?;")):
        return File("", text[:-1])
    bold = re.fullmatch(r"\*\*(\S++ .*)\*\*", text)
    return File("", f"  {bold[1]}") if bold else paste


def _with_comments(job: Job, file: File) -> Job:
    """Return the job with its nearby comment, and the warnings `cron-explainer: ignore` hides."""
    home = job.file or file
    comment = comment_beside(home, job.line) or "" if job.comment is None else job.comment
    codes = home.parsed(silencers).get(job.line)
    silenced = job.silenced if codes is None else (*job.silenced, *(codes or ["*"]))
    return replace(job, comment=comment, silenced=silenced)


def _with_offsets(job: Job, paste: File, is_alone: bool) -> Job:
    """Return the job with the offsets of its schedule and zone in the paste, for errors and fixes.

    It also fills in a name from the command after a bare schedule. If the job is the paste's only
    one (`is_alone`) and names no scheduler, the words after it may give its zone too.
    """
    span, zone = job.span or paste.find(job.text or "", job.line), job.zone
    if zone and zone.at is None and (found := paste.find(zone.name or "", job.line)):
        zone = replace(zone, at=found[0])
    is_bare = job.is_bare
    if span and is_alone and job.guessed:
        if not job.command and may_test_date(command := _command_after(paste, span)):
            job = replace(job, command=command)
        zone = zone or zone_in_prose(paste.text, span[1])
        around = paste.text[: span[0]] + paste.text[span[1] :]
        is_bare = not re.search(r"\w", re.sub(r"```\w*", "", around))  # only quotes or a bullet
    name = job.name
    if job.is_bare and job.text and not job.command:
        name = line_program_name(split_line(job.text.strip())) or name
    return replace(
        job, span=span, zone=zone, name=name, is_bare=is_bare, dialect=_implied_dialect(job)
    )


def _command_after(paste: File, span: Span) -> str:
    """Return the command of a crontab line that is quoted, or that stands within a sentence.

    `span` is the line's schedule. Return "" if no command follows it.
    """
    quote = paste.text[span[0] - 1 : span[0]]
    rest = paste.text[span[1] : paste.end_of_line(paste.line_at(span[1]))]
    if quote and quote in "`'\"" and quote in rest:
        rest = rest.rpartition(quote)[0]
    return rest.strip() if rest.startswith((" ", "\t")) else ""
