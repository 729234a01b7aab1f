"""Decides what the fallback searches: not tests, docs, comments, vendored or minified code."""

import re
from functools import lru_cache

from explainer.extract.file import File
from explainer.extract.formats import JSON, SCRIPTS, YAML
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.files import is_test, open_source
from explainer.extract.source.languages import BY_EXTENSION, OTHER
from explainer.extract.source.source import Source

_SETTINGS = "tf tfvars hcl nomad toml properties env ini cfg conf"
_CODE = (
    "go rs ex exs erl scala clj swift dart lua pl pm ps1 fs vb groovy gradle cls trigger c cpp r"
    " nix bicep jsonnet libsonnet cue xml config sls j2 jinja jinja2 erb epp tpl tmpl template"
)
_FRONT_END = "jsx tsx vue svelte css scss less"
_NO_PROGRAM = (
    "md mdx markdown rst adoc txt text html htm tex pod rdoc org man po pot xlf resx ipynb log out"
    " diff patch lock sum map snap csv tsv svg pyi pem png jpg jpeg gif webp ico pdf mp3 mp4 woff"
    " woff2 ttf eot otf zip gz tgz bz2 xz zst 7z tar jar war whl so a o dll exe dylib node wasm"
    " class pyc mo bin dat db sqlite parquet"
)
SETTINGS_PATHS = (
    *(*YAML, *JSON, *SCRIPTS, ".env.*", "dockerfile*"),
    *(f"*.{ending}" for ending in _SETTINGS.split()),
)
CODE_PATHS = tuple(f"*.{ending}" for ending in (*_CODE.split(), *BY_EXTENSION))
_LEFT_OUT_ENDINGS = frozenset([*_FRONT_END.split(), *_NO_PROGRAM.split(), *"123456789"])
_SETTINGS_NAME = lazy_regex(
    rf"(?i)\.(?:ya?ml|json[c5]?|(?:ba)?sh|{'|'.join(_SETTINGS.split())})"
    r"(?:\.(?!(?:[cm]?[jt]s|py|php|rb|xml)$)[\w-]++)*$|^(?:docker|make)file"
)
_LEFT_OUT_FOLDER = lazy_regex(
    r"/(?:node_modules|bower_components|vendor(?:ed)?|_vendor|third_?party|(?:site|dist)-packages"
    r"|(?:__)?(?:tests|fixtures|mocks|snapshots)(?:__)?|[^/]*\.tests?|test-?data|e2e|cypress"
    r"|dist|presets|docs?|documentation|examples|samples|locales?|i18n|lang|translations?)/"
    # `test` is also an environment that is deployed.
    r"|(?<!/envs)(?<!/env)(?<!/environments)(?<!/overlays)(?<!/config)(?<!/inventories)/test/"
)
_LEFT_OUT_NAME = lazy_regex(
    r"(?i:^(?:readme|changelog|changes|history|news|license|copying|metadata|pkg-info)(?:\.|$)"
    r"|^(?:test_|conftest\.)|[._](?:tests?|spec|stories|min|bundle|d)\.(?:[cm]?[jt]s|py|rb|go|exs)$"
    r"|\.schema\.json$|\.blade\.php$)|(?:Tests?|Spec|IT)\.\w+$"
)
_TEST_CODE = lazy_regex(r"(?m)^[ \t]*+(?:use (?:ExUnit|Test::)|@[iI]sTest|\(deftest )")
# Rust keeps its tests, and Perl its manual, at the end of the file.
_END_OF_PROGRAM = lazy_regex(r"(?m)^(?:#\[cfg\(test\)\]\s++mod \w++ \{|__END__$)")
_TEMPLATE_COMMENT = lazy_regex(r"\{#(?s:.*?)(?:#\}|\Z)|<%#(?s:.*?)(?:%>|\Z)")
_STRUCT_TAG = lazy_regex(r'`\w++:"[^`\n]*+`')  # Go's, as in `env:"CRON" default:"@daily"`
_SIGIL = lazy_regex(r"~e\[([^\]\n]{9,100}+)\]")  # Elixir's, which has no quotes
_NIX_LINE = lazy_regex(r"(?m)^([ \t]*+)''(?=[\d*@])")  # a string in two single quotes
_DIRECTIVE = lazy_regex(r"(?m)^([ \t]*+(?:cron|schedule))[ \t](?=[\d*])")  # `cron 0 3 * * *`
# PowerShell continues a line with a backtick and cmd with a caret, where sh has a backslash.
_CONTINUED_COMMAND = lazy_regex(r"(?<= )[`^](?=\n[ \t]*+--?[A-Za-z])")
_FIELD = r"(?=[\d*{<$])(?:[\w*,/-]|\{\{[^{}\n]*+\}\}|<%[^<>\n]*+>|\$\{[^{}\n]*+\})++"
CRONTAB_LINE = lazy_regex(
    rf"(?=.{{0,200}}?[ \t]\*[ \t]|@)(?:(?:{_FIELD}[ \t]++){{4}}(?:{_FIELD}|[A-Za-z,-]{{3,27}}+)"
    r"|@(?:reboot|(?:hour|dai|week|month|year)ly))[ \t]++(?:[a-z/.$~(\[{<]|[A-Z_]++=)"
)


def is_searched(path: str) -> bool:
    """Return True if a path in the project may be code or settings, not a test, doc or asset."""
    folder, _, name = path.rpartition("/")
    return not (
        name.rpartition(".")[2].lower() in _LEFT_OUT_ENDINGS
        or _is_left_out(folder)
        or _LEFT_OUT_NAME.search(name)
    )


@lru_cache(64)  # a walk asks for each file of a folder
def _is_left_out(folder: str) -> bool:
    return bool(_LEFT_OUT_FOLDER.search(f"{folder.lower()}/"))


def is_code(file: File) -> bool:
    """Return True if the file is source code or of unknown format, rather than a settings file."""
    if file.path:
        return not _SETTINGS_NAME.search(file.name)
    return file.is_fragment or not open_source(file).is_fragment


def live_code(file: File) -> Source | None:
    """Return a file's code with its comments and docs blanked out, or None if it is a test."""
    if file.path and (is_test(file) or _TEST_CODE.search(file.text)):
        return None
    source = open_source(file)
    language = OTHER if source.is_fragment else source.language
    text = _END_OF_PROGRAM.split(file.text, 1)[0]
    text = _SIGIL.sub(r'  "\1"', text)
    if source.is_fragment:
        text = _DIRECTIVE.sub(r"\1=", _NIX_LINE.sub(r"\1  ", text))
        text = _CONTINUED_COMMAND.sub(r"\\", text)
        text = _TEMPLATE_COMMENT.sub(lambda comment: _blank(comment[0]), text)
    text = re.sub(f"(?m)(?P<comment>{language.comment})|{language.string}", _without_prose, text)
    return Source(File(file.path, text, file.project), language)


def _without_prose(token: re.Match[str]) -> str:
    """Replace a matched comment or multi-line string with spaces, unless it holds a crontab."""
    if token["comment"]:
        return _blank(token[0])
    if _STRUCT_TAG.fullmatch(token[0]):
        return f" {token[0][1:-1]} "
    if "\n" not in token[0]:
        return token[0]
    first, *lines, last = token[0].split("\n")
    entries = [line.strip() for line in lines if not re.match(r"\s*+(?:#|\w++=|$)", line)]
    is_crontab = all(map(CRONTAB_LINE.match, entries))
    return "\n".join([_blank(first), *(lines if is_crontab else map(_blank, lines)), _blank(last)])


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))
