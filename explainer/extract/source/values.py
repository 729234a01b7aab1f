"""Evaluates expressions in code without running them. None means that a value is not known."""

import re
from math import prod

from msgspec import Struct

from explainer.extract.assumptions import safe_name
from explainer.extract.file import File
from explainer.extract.lazy_regex import lazy_regex
from explainer.extract.source.bindings import member_writes
from explainer.extract.source.configuration import setting
from explainer.extract.source.files import sources_near
from explainer.extract.source.languages import ANY, CSHARP
from explainer.extract.source.names import (
    find_definition,
    find_imports,
    find_member,
    is_changed_elsewhere,
)
from explainer.extract.source.source import SPREAD, Call, Code, Source, once_per_source

_NOTHING = Code(Source(File("", ""), ANY), 0, 0)
_DEEPEST = 12
_LONGEST = 2000
_QUOTES = lazy_regex(r"""[A-Za-z$@]{0,2}?("{3}|'{3}|["'`]|\$\w*\$)(.*)\1""", re.S)
_NAME = lazy_regex(r"[$@]?[A-Za-z_]\w*+")
_MEMBER = lazy_regex(
    r"""(.*\S)\s*+(?:(?:\??\.|::|->)\$?(\w++)|\[(?:"([\w.-]++)"|:(\w++))\])""", re.S
)
_LATER_ENTRY = lazy_regex(
    r"""(?<![\w$.])([\w$]++)(?:(?:\.(\w++)|\["(\w++)"\]|\[:(\w++)\]) ?=(?![=>~])|\.update\()"""
)
# Suffixes to ignore: `as const`, `.freeze`, `.trim()`.
_NO_OP_SUFFIX = lazy_regex(
    r"(?:\s++as\s++\w++|\.freeze|\.strip\(\)|\.trim\(\)|\.value|::\w*text|!)\Z"
)
_CONVERSION = lazy_regex(r"str|int|String|Number|parseInt|Object\.freeze|list|set|tuple|Field")
# Calls that look up a setting and take a default: `os.getenv("HOUR", "3")`.
_WITH_DEFAULT = lazy_regex(
    r"(?i)(?:get_?)?env\w*|config|getattr|(?:get|fetch|str|int|getvalue|getproperty|getordefault)"
)
_NULLS = ("None", "null", "nil", "undefined", "NULL", '""')
_FALLBACK = r"\?\?|\?:|\bor\b"
# .NET's `config["Key"]` and `GetValue("Key")`, and Spring's `getProperty("key")`.
_SETTING = lazy_regex(
    r'[\w.]*(?:(?i:config\w*|cfg)\[|\.(?:GetValue(?:<\w+>)?|getProperty)\()"([^"]*+)"(?:,[^()]*+)?[)\]]'
)


class Reduction(Struct, frozen=True):
    """One step in simplifying an expression, such as from a variable to its definition."""

    code: Code
    default_of: str | None = None  # the variable whose default `code` is; "?" if it has no name


def resolved(code: Code | None, depth: int = 0) -> Code:
    """Simplify an expression as far as possible, following variables and settings' defaults.

    For `getenv("AT", "@daily")`, the result is the code `"@daily"`. None gives empty code. `depth`
    limits the recursion.
    """
    if not code:
        return _NOTHING
    steps = reduction_steps(code, depth)
    return steps[-1].code if steps else code


def reduction_steps(code: Code, depth: int = 0) -> list[Reduction]:
    """List the steps that simplify an expression to its value, the final one last."""

    def follow() -> list[Reduction]:
        simpler = _simplify_once(code, depth + 1) if depth < _DEEPEST else None
        step = Reduction(simpler) if isinstance(simpler, Code) else simpler
        return [step, *reduction_steps(step.code, depth + 1)] if step else []

    return [] if code.is_string else code.source.once((code.start, code.end), follow)


def _simplify_once(code: Code, depth: int) -> Code | Reduction | None:
    source, masked = code.source, code.masked
    if _setting(code):
        return None
    if _NAME.fullmatch(masked):
        return find_definition(masked, code)
    if suffix := _NO_OP_SUFFIX.search(masked):
        return code.head(suffix.start())
    if masked.startswith("(") and source.closing_bracket(code.start) == code.end - 1:
        inner = source.code(code.start + 1, code.end - 1)
        return inner if len(inner.split(",")) == 1 else None
    separator = _FALLBACK if source.language.joiner == r"\|\|" else rf"{_FALLBACK}|\|\|"
    if (choices := code.split(separator))[1:] and len(branches(code)) == 1:
        return _first_set(choices, depth)
    if call := code.only_call():
        return _evaluate_call(call, depth)
    if member := _MEMBER.fullmatch(masked):
        return _member(code.head(member.end(1)), member[2] or member[3] or member[4], depth)
    return None


def _first_set(choices: list[Code], depth: int) -> Reduction | None:
    """Evaluate `a || b || c`, assuming that each variable with no known value is unset.

    Return the first of `choices` that has a value, with the first variable assumed unset. Return
    None if a choice is `0` or `""`, where languages differ, or if all are null.
    """
    unset = None
    for choice in choices[:-1]:
        final = resolved(choice, depth)
        if final.masked in ("0", '""'):
            return None  # whether these count as set depends on the operator and the language
        if final.is_string or final.masked.isdigit() or _setting(final):
            return Reduction(choice, unset)
        unset = unset or variable_name(final) or "?"
    return None if choices[-1].masked in _NULLS else Reduction(choices[-1], unset)


def variable_name(code: Code) -> str | None:
    """Return the variable that the code reads: `AT` for `AT`, `os.getenv("AT")` or `env["AT"]`."""
    call = code.only_call()
    if call and _WITH_DEFAULT.fullmatch(call.method):
        key = call.argument(int(call.name == "getattr"))
        return safe_name(_literal(key, _DEEPEST) if key else None)
    subscript = re.fullmatch(r'[\w$.]++\["([\w.-]++)"\]', code.masked)
    name = subscript[1] if subscript else code.masked.removeprefix("process.env.")
    return None if name in _NULLS else safe_name(setting_name(code) or name)


def setting_name(code: Code) -> str | None:
    """Return the key in .NET's `config["Key"]` or Spring's `getProperty("key")`."""
    if not (found := _SETTING.fullmatch(code.masked)):
        return None
    start, end = (code.start + at for at in found.span(1))
    return code.source.text[start:end]


def _setting(code: Code) -> str | None:
    name = setting_name(code)
    return setting(code.source.file, name) if name else None


def _evaluate_call(call: Call, depth: int) -> Code | Reduction | None:
    if _CONVERSION.fullmatch(call.name):
        return call.argument(0, "default")
    if not _WITH_DEFAULT.fullmatch(call.method):
        return None
    name = variable_name(call.code)
    if name and call.name == "config" and (value := config_value(call.code.source, name)):
        return value
    owner = call.code.head(max(len(call.name) - len(call.method) - 1, 0))
    if name and (value := entries(owner, depth).get(name)):
        return value
    default = call.argument(1 + (call.name == "getattr"), "default", "default_var", "fallback")
    # In `parser.get("section", "option")`, the second word is no default.
    is_name = default and call.method == "get" and re.fullmatch(r'"[a-z_][\w.-]*"', default.masked)
    if is_name or not default or default.masked in _NULLS:
        return None
    return Reduction(default, name or "?")


def config_value(source: Source, name: str) -> Code | None:
    """Look up the value of Laravel's `config('app.timezone')` in `config/app.php`."""
    if not re.fullmatch(r"[\w-]++(?:\.[\w-]++)++", name):
        return None
    file, *keys = name.split(".")
    home = next(sources_near(source, f"config/{file}.php"), None)
    value = next(home.values_after(r"^return\b"), None) if home else None
    for key in keys:
        value = entries(value, _DEEPEST).get(key)
    return value


def _member(owner: Code, name: str, depth: int) -> Code | Reduction | None:
    source, called = owner.source, owner.masked
    if value := entries(owner, depth).get(name):
        is_imported = value.source is not source
        return None if is_imported and is_changed_elsewhere(value.source, name) else value
    holder = resolved(owner, depth)
    if (made := holder.only_call()) and made.name != "require":
        # An instance has its class's defaults, unless the class reads the environment.
        is_plain = not (made.positional or made.keywords or member_writes(source, name))
        value = find_member(made.method, name, holder) if is_plain else None
        return value and Reduction(value, name)
    if not re.fullmatch(r"[\w$.:]++", called) or holder.masked.startswith(("{", "[")):
        return None
    for home, imported in () if member_writes(source, name) else find_imports(source, called):
        exports = () if imported else home.values_after(r"^(?:module\.exports\s*+=|export default)")
        if value := entries(next(iter(exports), None), depth).get(name):
            return None if is_changed_elsewhere(home, name) else value
    return find_member(re.split(r"\.|::", called)[-1], name, owner)


def branches(code: Code) -> list[Code]:
    """Return both results of `a if test else b` or `test ? a : b`, or else just the code."""
    if code.is_string:
        return [code]
    if len(parts := code.split(r"\b(?:if|else)\b")) == 3 and parts[0].masked:
        return [parts[0], parts[2]]
    parts = code.split(r"(?<=\s)[?:](?=\s)")
    return parts[1:] if len(parts) == 3 else [code]


def entries(code: Code | None, depth: int = 0) -> dict[str, Code]:
    """Return the keys and values of a dict or object literal, following variables to it.

    The key `SPREAD` is present if it may have more entries that cannot be seen, as in `{...other}`.
    """
    if not code:
        return {}
    use, code = code, resolved(code, depth)
    source, masked = code.source, code.masked
    opening = source.opening_around(code.end - 1)
    lead = source.masked[code.start : min(opening, code.start + 100)].strip()
    is_mapping = re.fullmatch(r"|dict|array|new\b[\w.\s]*+(?:\(\))?", lead)
    if opening < code.start or not is_mapping or masked.startswith("("):
        return {}
    plain, keyed = source.items(opening)
    is_object = source.masked[opening] == "{"
    shorthand = {item.masked: item for item in plain if is_object and _NAME.fullmatch(item.masked)}
    found = with_spread(shorthand | keyed, depth)
    if spread := keyed.get(SPREAD):
        # In `{hour: 3, ...other}`, what is spread later wins.
        later = entries(spread, depth + 1) if depth < _DEEPEST else {}
        earlier = [key for key, value in (shorthand | keyed).items() if value.start < spread.start]
        is_hidden, hidden = not later or SPREAD in later, Code(source, code.end, code.end)
        found = found | {k: hidden if is_hidden else later.get(k, found[k]) for k in earlier}
    for owner, key, value in _later_entries(use.source).get(use.masked, [])[:50]:
        if resolved(owner, depth) == code:
            unknown = Code(use.source, value.end, value.end)
            if key == SPREAD:
                found = dict.fromkeys([*found, SPREAD], unknown)
            else:
                found = found | {key: unknown if key in found else value}
    return found


@once_per_source
def _later_entries(source: Source) -> dict[str, list[tuple[Code, str, Code]]]:
    """Find statements like `name[key] = value`, and map each name to its (name, key, value)s."""
    found: dict[str, list[tuple[Code, str, Code]]] = {}
    for each in _LATER_ENTRY.finditer(source.masked):
        entry = Code(source, *each.span(1)), each[2] or each[3] or each[4] or SPREAD
        found.setdefault(each[1], []).append((*entry, source.value_at(each.end())))
    return found


def with_spread(keyed: dict[str, Code], depth: int = 0) -> dict[str, Code]:
    """Return keyword arguments with their `**options` or `...options` expanded, if known."""
    spread = entries(keyed.get(SPREAD), depth + 1) if depth < _DEEPEST else {}
    return spread | {key: keyed[key] for key in keyed if key != SPREAD} if spread else keyed


def read_options(code: Code | None) -> dict[str, Code]:
    """Return the keys and values of an options argument, such as `{timezone: "UTC"}`.

    If they cannot be worked out, the result has only the key `SPREAD`, which stands for unknown
    entries. A missing or null argument gives `{}`.
    """
    if not code or is_null(code):
        return {}
    return entries(code) or ({} if resolved(code).masked == "{}" else {SPREAD: code})


def entries_around(code: Code) -> dict[str, Code]:
    """Return the keyed items next to `code`: those of the call or mapping that contains it."""
    opening = code.source.opening_around(code.start)
    return code.source.items(opening)[1] if opening >= 0 else {}


def evaluate_string(code: Code | None, depth: int = 0) -> str | None:
    """Evaluate an expression to a string, following constants and joining concatenations.

    Return None if the value cannot be worked out. `depth` limits the recursion.
    """
    if not code or depth > _DEEPEST:
        return None
    final = resolved(code)
    return final.source.once(
        ("text", final.start, final.end), lambda: _evaluate_text(final, depth + 1)
    )


def _evaluate_text(code: Code, depth: int) -> str | None:
    masked = code.masked
    if code.is_string:
        return _literal(code, depth)
    if masked.isascii() and masked.isdigit():
        return None if re.fullmatch("0+[1-9][0-9]+", masked) else masked  # that may be octal
    if value := _setting(code):
        return value
    parts = concatenated_parts(code)
    if not parts or all(resolved(part).masked.isdigit() for part in parts[:2]):
        return None  # numbers would be added up
    texts = [evaluate_string(part, depth) for part in parts]
    joined = "".join(filter(None, texts))
    return joined if None not in texts and len(joined) < _LONGEST else None


def concatenated_parts(code: Code) -> list[Code]:
    """Split a string concatenation such as `a + "b"` into its operands; [] for other code."""
    # Adjacent strings are concatenated, except in C#, where they are the branches of an `#if`.
    language = code.source.language
    side_by_side = r'|(?<=")\s++(?=")' * (language is not CSHARP)
    parts = code.split(language.joiner + side_by_side)
    return parts if 1 < len(parts) <= 30 else []


def interpolations(code: Code) -> list[tuple[str | None, Code | None]]:
    """List the name and definition of each variable in a string like `f"0 {hour} * * *"`.

    The definition is None if it is not known, and the name is None if it is not a plain name.
    """
    source, language = code.source, code.source.language
    if not (code.is_string and re.match(language.interpolated, source.text[code.start : code.end])):
        return []
    holes = re.compile(language.hole).finditer(source.text, code.start, code.end)
    return [(safe_name(hole[hole.lastindex or 0].strip()), _hole(hole, code)) for hole in holes]


def _literal(code: Code, depth: int) -> str | None:
    source, language = code.source, code.source.language
    if not (found := _QUOTES.fullmatch(source.text, code.start, code.end)):
        return None
    pieces, at = [], found.start(2)
    if re.match(language.interpolated, found[0]):
        for hole in re.compile(language.hole).finditer(source.text, *found.span(2)):
            if (value := evaluate_string(_hole(hole, code), depth)) is None:
                return None
            pieces += [source.text[at : hole.start()], value]
            at = hole.end()
    value = "".join([*pieces, source.text[at : found.end(2)]])
    value = value.replace("\\$", "$").replace("\\t", "\t")
    return value if len(value) <= _LONGEST else None


def _hole(hole: re.Match[str], string: Code) -> Code | None:
    owner, _, name = hole[hole.lastindex or 0].strip().rpartition(".")
    if not _NAME.fullmatch(name):
        return None
    return find_member(owner, name, string) if owner else find_definition(name, string)


def evaluate_field(code: Code) -> str | None:
    """Evaluate a string, number, list or `range(...)` to a cron field: `[1, 3]` gives `1,3`.

    Return None if the value cannot be worked out, or is not a single field.
    """
    code = resolved(code)
    source, call = code.source, code.only_call()
    if call and call.name == "range":
        numbers = [evaluate_string(each) or "" for each in call.positional]
        is_plain = 0 < len(numbers) < 4 and all(re.fullmatch(r"[0-9]{1,2}", n) for n in numbers)
        if not is_plain or (len(numbers) == 3 and not int(numbers[2])):
            return None
        return ",".join(map(str, range(*map(int, numbers)))) or None
    if code.masked[:1] in ("[", "(", "{") and source.closing_bracket(code.start) == code.end - 1:
        items = [evaluate_string(item) for item in source.items(code.start)[0]]
        return ",".join(filter(None, items)) if items and all(items) else None
    text = evaluate_string(code)
    return "".join(text.split()) if text and not re.search(r"[\w*] +[\w*]", text) else None


def evaluate_number(code: Code | None) -> int | None:
    """Evaluate an expression to a whole number, allowing a product such as `5 * 60`.

    Return None for any other expression.
    """
    factors = [evaluate_string(part) or "" for part in resolved(code).split(r"\*")]
    is_plain = len(factors) < 5 and all(re.fullmatch(r"[0-9]{1,6}", each) for each in factors)
    return prod(map(int, factors)) if is_plain else None


def is_word(code: Code | None, *words: str) -> bool:
    """Return True if the code evaluates to one of the lower-case `words`, in any case or quotes."""
    return resolved(code).masked.strip('":').lower() in words


def is_null(code: Code | None) -> bool:
    """Return True if the code is missing, or evaluates to None, null, nil or an empty string."""
    return not code or resolved(code).masked in _NULLS
