"""A value in a file, with the keys, blocks and calls that stand around it."""

import re

from msgspec import Struct

ITEM = "[]"  # the name of a list's item
_TRAIL_DEPTH = 7
_ZONE_KEY = re.compile(r"(?:^|[.@]|time|cron|schedule)zone(?:id)?(?:\.of)?\(?$|^tz$|zoneinfo\($")
_OTHER_ZONES = re.compile(r"(?:view|display|to|second)timezone")

# A row of `kubectl get cronjob`. Older versions have no column for the zone.
_ROW = re.compile(
    r"(?:[a-z\d][\w./-]*+[ \t]++){1,2}?(?P<schedule>[\d*?@CT]\S*+(?: \S++){0,5}?)[ \t]++"
    r"(?:(?:<none>|(?P<timezone>UTC|GMT|[A-Z]\w++/[\w/+-]++))[ \t]++)??"
    r"(?P<suspend>True|False)[ \t]++\d"
)


def plain_name(name: str) -> str:
    """One spelling for `time_zone`, `timeZone` and `--time-zone`."""
    return "".join(name[-120:].lower().replace("_", "").replace("-", "").replace(">", "").split())


class Scope(Struct, eq=False):
    """A mapping, block, call, element or shell command."""

    name: str = ""  # as `plain_name` spells it; a call's ends with `(`
    parent: "Scope | None" = None
    indent: float | None = None  # None where a bracket closes it, or nothing does
    values: dict[str, str] = {}
    zones: list["Setting"] = []

    def and_parents(self) -> list["Scope"]:
        """The nearest few, from the inside out."""
        scopes = [self]
        while len(scopes) < _TRAIL_DEPTH and (parent := scopes[-1].parent):
            scopes.append(parent)
        return scopes

    def note(self, setting: "Setting") -> "Setting":
        self.values[setting.key] = setting.value
        if setting.names_zone:
            setting.owner.zones.append(setting)
        return setting


class Setting(Struct, frozen=True):
    key: str  # as `plain_name` spells it; empty for an argument, a list's item or a lone line
    value: str
    at: int
    scope: Scope
    is_literal: bool = True  # false for a variable or an expression in code
    is_direct: bool = True  # false for a later string in an expression, as in `a ? "b" : "c"`
    is_line: bool = False  # a line of its own, as in a crontab
    variable: str | None = None  # `CRON_TZ` or `TZ`, for a line that sets one

    @property
    def owner(self) -> Scope:
        """The scope in which this value's siblings are."""
        if self.key:
            return self.scope
        named = next((s for s in self.scope.and_parents() if s.name != ITEM), self.scope)
        return named.parent or named

    @property
    def label(self) -> str:
        """The key; for XML properties and environment lists, the `name` beside the `value`."""
        if self.key == "value" and (name := self.scope.values.get("name")):
            return "" if name == "TZ" else plain_name(name)  # a container's TZ moves no schedule
        return self.key or self.scope.name

    @property
    def names_zone(self) -> bool:
        label = self.label
        is_schedulers = "z" in label and not (self.variable or _OTHER_ZONES.match(label))
        return is_schedulers and bool(_ZONE_KEY.search(label))

    def trail(self) -> str:
        """The way to this value, such as `kind=cronjob>spec>schedule`."""
        names = [self.label if self.key else ""]
        for scope in self.scope.and_parents():
            if kind := scope.values.get("kind") or scope.values.get("type"):
                names.append(f"kind={plain_name(kind)}")
            names.append(scope.name)
        return ">".join(filter(None, reversed(names)))


def settings_in_row(text: str, at: int) -> list[Setting]:
    if not (row := _ROW.match(text, at)):
        return []
    scope, keys = Scope("kubectl"), filter(row.group, _ROW.groupindex)
    return [scope.note(Setting(key, row[key], row.start(key), scope)) for key in keys]
