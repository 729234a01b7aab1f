"""The zone that a program gives its whole process, which most libraries then follow."""

import re

from explainer.extract.assumptions import default_of
from explainer.extract.deployments import deployed_zone
from explainer.extract.job import Zone
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.files import sources_near
from explainer.extract.source.languages import JAVA, JAVASCRIPT, KOTLIN
from explainer.extract.source.source import Source, once_per_source
from explainer.extract.source.zones import UNKNOWN, agreed_zone, zone_of

_ON_THE_JVM = ("*Application.java", "*Application.kt")
_ENTRY_POINTS = {
    JAVA: _ON_THE_JVM,
    KOTLIN: _ON_THE_JVM,
    JAVASCRIPT: ("main.ts", "main.js", "server.ts", "server.js", "app.js", "index.ts", "index.js"),
}
_SETTER = r"\bprocess\.env\.TZ\s*+(?:\|\||\?\?)?=(?!=)|\bTimeZone\.setDefault\("
# A setter may have no effect if it is inside an `if`, or comes after the application starts.
_MAY_NOT_COUNT = lazy_regex(r"\bif\s*+\([^{};]*+(?:\{[^}]*+)?\Z|(?:\.run\(|runApplication)[^}]*+\Z")
_IN_IMAGE = lazy_regex(r"""(?m)^(?:FROM |ENV (?:[^\n\\]|\\\n){0,1000}?\bTZ[= ]["']?([^\s"']++))""")


@once_per_source
def process_zone(source: Source) -> Zone | None:
    homes = (source, *sources_near(source, *_ENTRY_POINTS.get(source.language, ())))
    return next(filter(None, map(_zone_set_in, homes)), None) or _zone_of_container(source)


@once_per_source
def _zone_set_in(source: Source) -> Zone | None:
    values = source.values_after(_SETTER) if source.has(r"env\.TZ", "setDefault") else ()
    return agreed_zone(
        UNKNOWN if _MAY_NOT_COUNT.search(v.before(300)) else zone_of(v) for v in values
    )


def _zone_of_container(source: Source) -> Zone | None:
    """Return the deployment's `TZ`, or else a literal `ENV TZ` in the Dockerfile's last stage."""
    if deployed := deployed_zone(source.file):
        if deployed.startswith("$"):
            return UNKNOWN
        with_default = re.compile(rf"\$\{{(\w++):?-{re.escape(deployed)}\}}")
        texts = (each.text for each in source.file.nearest("*compose*.y*ml"))
        names = [name for text in texts for name in with_default.findall(text)]
        return Zone(deployed, assumed=tuple(default_of(name, deployed) for name in names[:1]))
    dockerfile = next(sources_near(source, "Dockerfile"), None)
    name = ["", *_IN_IMAGE.findall(dockerfile.text)][-1] if dockerfile else ""
    return Zone(name) if re.fullmatch(r"[A-Z]\w++/[\w/+-]++|UTC", name) else None
