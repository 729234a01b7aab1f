"""Finds the time zone of a program's whole process, which most scheduling libraries use."""

import re

from explainer.extract.assumptions import default_assumption
from explainer.extract.deployment_files import deployed_zone, deployment_files_containing
from explainer.extract.job import Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.files import sources_near
from explainer.extract.source.languages import GO, JAVA, JAVASCRIPT, KOTLIN
from explainer.extract.source.source import Source, once_per_source
from explainer.extract.source.zones import UNKNOWN_ZONE, agreed_zone, evaluate_zone

_ON_THE_JVM = ("*Application.java", "*Application.kt")
_ENTRY_POINTS = {
    JAVA: _ON_THE_JVM,
    KOTLIN: _ON_THE_JVM,
    GO: ("main.go", "cmd/*/main.go"),
    JAVASCRIPT: ("main.ts", "main.js", "server.ts", "server.js", "app.js", "index.ts", "index.js"),
}
_SETTER = (
    r'\b(?:process\.env\.TZ|(?:environ|ENV|env)\["TZ"\]|time\.Local)\s*+(?:\|\||\?\?)?=(?!=)'
    r'|\bTimeZone\.setDefault\(|\bos\.Setenv\("TZ",'
)
_SIGNS = (r"env\.TZ", "setDefault", r"""TZ["'][\],]""", r"time\.Local =")
_ZONE_NAME = lazy_regex(r"[A-Z]\w++/[\w/+-]++|UTC")
# Where a command that starts the program may set `TZ`, and what stands before it.
_LAUNCHERS = {
    "package.json": r'"(?:start|serve|prod|worker|cron)(?::(?!dev|debug|test)[\w:-]++)?": ?"[^"]*?',
    "Dockerfile": "^(?:CMD|ENTRYPOINT) .*?",
    **dict.fromkeys(
        ("Procfile", "ecosystem.config.*", "*entrypoint.sh", "start.sh", "*.service"), r"^[^#\n]*?"
    ),
}
_TZ_IN_LINE = r"""\bTZ["']?(?:=|: ?)\\?["']?([^\s"'\\,;]++)"""
_JVM_OPTION = lazy_regex(r"""(?m)^[^#\n]{0,1000}?-Duser\.timezone=\\?["']?([^\s"'\\,;]++)""")
# A setter may have no effect if it is inside an `if`, or comes after the application starts.
_MAY_NOT_COUNT = lazy_regex(r"\bif\s*+\([^{};]*+(?:\{[^}]*+)?\Z|(?:\.run\(|runApplication)[^}]*+\Z")
_IN_IMAGE = lazy_regex(r"""(?m)^(?:FROM |ENV (?:[^\n\\]|\\\n){0,1000}?\bTZ[= ]["']?([^\s"']++))""")


@once_per_source
def process_zone(source: Source) -> Zone | None:
    """Find a program's default time zone: from its code, its start command or its container.

    Return None if none of them sets one. If one is set but cannot be worked out, the result's
    `name` is None.
    """
    homes = (source, *sources_near(source, *_ENTRY_POINTS.get(source.language, ())))
    own = next(filter(None, map(_zone_set_by_code, homes)), None)
    return own or _zone_of_command(source) or _zone_of_container(source)


@once_per_source
def _zone_set_by_code(source: Source) -> Zone | None:
    values = source.values_after(_SETTER) if source.has(*_SIGNS) else ()
    return agreed_zone(
        UNKNOWN_ZONE if _MAY_NOT_COUNT.search(v.before(300)) else evaluate_zone(v) for v in values
    )


def _zone_of_command(source: Source) -> Zone | None:
    """Return the zone set in the program's start command, as by `TZ=UTC node app.js`.

    It is marked as assumed, since the program may be started in other ways too. Return None if no
    command sets one, and `UNKNOWN_ZONE` if commands disagree or give no valid name.
    """
    file, variable, names = source.file, "user.timezone", []
    if source.language in (JAVA, KOTLIN):
        homes = deployment_files_containing(file, variable)
        names = [name for home in homes for name in _JVM_OPTION.findall(home.text)]
    if not names:
        variable = "TZ"
        for glob, start in _LAUNCHERS.items():
            if (home := next(file.nearest(glob), None)) and variable in home.text:
                names += re.findall(start + _TZ_IN_LINE, home.text, re.M)
    return agreed_zone(
        Zone(name, assumed=(default_assumption(variable, name),))
        if _ZONE_NAME.fullmatch(name)
        else UNKNOWN_ZONE
        for name in names
    )


def _zone_of_container(source: Source) -> Zone | None:
    """Return the `TZ` from Compose or Kubernetes, or else from the Dockerfile's `ENV TZ`.

    Return None if neither names a zone, and `UNKNOWN_ZONE` if the deployment's value is unclear.
    """
    if deployed := deployed_zone(source.file):
        if deployed.startswith("$"):
            return UNKNOWN_ZONE
        with_default = re.compile(rf"\$\{{(\w++):?-{re.escape(deployed)}\}}")
        texts = (each.text for each in source.file.nearest("*compose*.y*ml"))
        names = [name for text in texts for name in with_default.findall(text)]
        return Zone(
            deployed, assumed=tuple(default_assumption(name, deployed) for name in names[:1])
        )
    dockerfile = next(sources_near(source, "Dockerfile"), None)
    name = ["", *_IN_IMAGE.findall(dockerfile.text)][-1] if dockerfile else ""
    return Zone(name) if _ZONE_NAME.fullmatch(name) else None
