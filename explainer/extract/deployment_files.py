"""Finds the `TZ` variable that Docker Compose or Kubernetes sets for a program's container."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from explainer.extract.config_jobs import known_text, listed_variables
from explainer.extract.file import File, Project
from explainer.extract.formats import ABSENT, UNKNOWN, Node, documents, mappings
from explainer.extract.lazy_regex import lazy_regex

_YAML, _WORDS = (".yml", ".yaml"), ("tz", "env_file")
_LAUNCH_FILES = (*_YAML, ".env", ".sh", ".service", ".tf", "Dockerfile", "Procfile")
_MANIFEST = lazy_regex(r".*(?:compose|deploy|stack|k8s).*\.ya?ml")
_FOLDER = lazy_regex(r"\.?(?:docker|k8s|kube\w*|deploy\w*|manifests|helm|charts?|infra\w*|ops)")
# Paths whose containers are for CI, tests or examples, not for production.
_NOT_PRODUCTION = lazy_regex(
    r"(?i)/(?:\.|(?:tests?|e2e|examples?|samples?|docs?|fixtures|testdata|node_modules|vendor|ci)/)"
    r"|(?:pipelines?|buildspec|cloudbuild|[.-](?:test|ci))\.ya?ml$"
)
_BUILD_FILES = (
    *("package.json", "pyproject.toml", "requirements.txt", "Gemfile", "composer.json"),
    *("pom.xml", "build.gradle*", "*.csproj", "go.mod", "Cargo.toml"),
)
# Well-known images, which run none of the project's code.
_STOCK_IMAGE = lazy_regex(
    r"(?:postg|pg|timescale|mysql|maria|mssql|mongo|redis|valkey|memcached|rabbit|kafka|zookeeper"
    r"|elastic|nginx|traefik|caddy|minio|mailhog|mailpit|adminer|grafana|prometheus|db$|database$)"
)
_IN_ENV_FILE = lazy_regex(r"""(?m)^TZ=["']?([^\s"']++)""")
_Container = tuple[str, list[str], str | None]  # its name, the folders it is built from, its zone


def deployed_zone(file: File) -> str | None:
    """Return the `TZ` of the container that runs this source file, or None if none is set.

    Returns UNKNOWN if its containers disagree, or if a container sets a zone but may run another
    program.
    """
    if not file.project:
        return None
    names = [posixpath.basename(file.project.root), *file.own_path.split("/")[1:-1]]
    own, possible = set(), set()
    near = (
        each
        for other in _nearby_manifests(file.project, file.folder)
        for each in other.parsed(_containers)
    )
    far = (each for home, each in _all_containers(file.project) if file.path.startswith(f"{home}/"))
    for name, folders, zone in (*near, *far):
        is_built = any(file.path.startswith(f"{folder}/") for folder in folders)
        if is_built or (not folders and name in names):
            own.add(zone)
        elif zone and not folders:
            possible.add(zone)
    if any(own):
        return own.pop() if len(own) == 1 else UNKNOWN
    return UNKNOWN if possible - {"UTC", "Etc/UTC"} else None


def program_folder(file: File) -> str:
    """Return the nearest folder above a file with a build file such as `package.json`.

    Without one, return the project's root.
    """
    program = next(file.nearest(*_BUILD_FILES), None)
    return program.folder if program else file.project.root if file.project else ""


def deployment_files_containing(file: File, word: str) -> list[File]:
    """List the deployment files of the program that `file` belongs to, if they contain `word`.

    These are its manifests, Dockerfiles, scripts and `.env` files, except those not for production.
    """
    if not (project := file.project):
        return []
    files = map(project.file, project.files_containing(_LAUNCH_FILES, (word,), project.root or "/"))
    return [
        each
        for each in files
        if each
        and not _NOT_PRODUCTION.search(each.own_path.removesuffix("/.env"))
        and file.path.startswith(f"{program_folder(each)}/")
    ]


@lru_cache(16)
def _nearby_manifests(project: Project, folder: str) -> list[File]:
    """List the deployment files that may set `TZ`, from `folder` up to the project's root.

    Hidden and git-ignored files are included.
    """
    paths = []
    for name in project.list_folder(folder):
        if _MANIFEST.fullmatch(name):
            paths.append(f"{folder}/{name}")
        elif _FOLDER.fullmatch(name) and not os.path.islink(f"{folder}/{name}"):
            paths += project.files_containing(_YAML, _WORDS, f"{folder}/{name}")
    files = [each for each in map(project.file, paths) if each and each.has("TZ", "env_file")]
    is_top = len(folder) <= len(project.root) + 1
    return files if is_top else files + _nearby_manifests(project, posixpath.dirname(folder))


@lru_cache(4)
def _all_containers(project: Project) -> list[tuple[str, _Container]]:
    """List every container that the project defines, with the root folder of its program."""
    containers = []
    for manifest in map(project.file, project.files_containing(_YAML, _WORDS, project.root or "/")):
        if (
            manifest
            and manifest.has("TZ", "env_file")
            and not _NOT_PRODUCTION.search(manifest.own_path)
        ):
            home = program_folder(manifest)
            containers += [(home, each) for each in manifest.parsed(_containers)]
    return containers


def _containers(manifest: File) -> list[_Container]:
    containers: list[_Container] = []
    for each in mappings(manifest):
        if each["kind"].text == "ConfigMap":
            containers.append((UNKNOWN, [], each["data"]["TZ"].text))
        elif each["image"] or each.outer.key == "services":
            image = each["image"].word or each["image"]["repository"].word or each.key
            name = re.split("[:@]", image.rpartition("/")[2])[0]
            zone = next(_zone_settings(each, manifest), None)
            build = each["build"] or (_build_beside(each, manifest) if zone else ABSENT)
            if build or not _STOCK_IMAGE.match(name):
                context = build["context"].text or build.text or "."
                folders = [posixpath.normpath(f"{manifest.folder}/{context}")]
                containers.append((name, folders if build else [], zone))
    return containers


def _build_beside(service: Node, manifest: File) -> Node:
    """Find a Compose service's `build` in a neighbouring file that it overrides or extends."""
    name = service["extends"]["service"].text or service.key
    others = manifest.beside("*compose*.y*ml") if service.outer.key == "services" else ()
    builds = (top["services"][name]["build"] for other in others for top in documents(other))
    return next(filter(None, builds), ABSENT)


def _zone_settings(container: Node, manifest: File) -> Iterator[str]:
    """Yield the values that a container's settings give to `TZ`, highest precedence first."""
    variables = container.loosely("environment", "env", "extraenv", "extraenvvars")
    variables = variables["clear"] or variables  # Kamal keeps secrets apart
    values = [variables["TZ"]] if variables["TZ"].value else []
    values += (Node(text) for name, text in listed_variables(variables) if name == "TZ")
    for each in reversed(container["env_file"].items):
        for other in manifest.beside(each.text or each["path"].text or "."):
            values += map(Node, _IN_ENV_FILE.findall(other.text))
    for value in values:
        name = known_text(value, is_zone=True) or ""
        yield name if re.fullmatch(r"[A-Z]\w++/[\w/+-]++|UTC", name) else UNKNOWN
