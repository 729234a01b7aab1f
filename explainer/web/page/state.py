"""What the user has chosen, and how that lives in the form, the URL and cookies."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace
from werkzeug import Request

from explainer.describe import Translator, get_translator
from explainer.dialects import canonical_name
from explainer.errors import ScheduleError
from explainer.inputs import moment_from, zone_from
from explainer.inputs.zones import current_name
from explainer.usecases.explain import DEFAULT_COUNT, MAX_COUNT, Question
from explainer.web.page.cities import find_zone
from explainer.web.problems import preferred_locale

REMEMBERED = ("locale", "clock", "view_timezone")
_ZONES = ("timezone", "view_timezone", "to_timezone", "other_timezone")
# live.js writes this one, so that later pages arrive in the viewer's zone.
_BROWSER_ZONE = "browser_timezone"
_MAX_OPTION = 300

T = TypeVar("T")


class State(Struct, frozen=True, kw_only=True):
    """The form's fields as typed; a blank one is not given."""

    expression: str = ""
    dialect: str = ""
    timezone: str = ""
    view_timezone: str = ""
    locale: str = ""
    clock: str = ""
    after: str = ""
    count: str = ""
    seed: str = ""
    previous: str = ""  # how many earlier runs to list
    to: str = ""  # the dialect to convert to
    to_timezone: str = ""
    at: str = ""  # the moment that is asked about
    other_dialect: str = ""
    other_timezone: str = ""
    # Where the page set `dialect` or `timezone` for the text that it wrote, this has the tag to
    # show and the value: `paste Asia/Tokyo`. Such a setting ends with that text.
    carried_dialect: str = ""
    carried_timezone: str = ""
    other: str = ""  # the schedule to compare with; a paste, like `expression`


OPTIONS = State.__struct_fields__[1:]  # all but the box


class OptionDefaults(Struct, frozen=True):
    """The defaults for the options that cookies remember: locale, clock and the viewer's zone."""

    of_browser: dict[str, str]
    usual: dict[str, str]  # the same, overridden by the user's choices on earlier visits


def is_usable(name: str, value: str) -> bool:
    """Return whether a value is valid for the option `name`, and so can be stored in a cookie.

    `name` is "locale", "clock" or "view_timezone". An empty value gives False.
    """
    try:
        if name == "view_timezone":
            return bool(value and zone_from(value))
        return bool(
            value and (get_translator(value) if name == "locale" else get_translator("en", value))
        )
    except ScheduleError:
        return False


def read_request(
    request: Request, given: Mapping[str, str]
) -> tuple[State, OptionDefaults, Translator]:
    """Read the page's state, the user's defaults and a translator from a request.

    `given` is the request's form or its query.
    """
    cookies = request.cookies
    chosen = {name: cookies[name] for name in REMEMBERED if is_usable(name, cookies.get(name, ""))}
    own_zone = current_name(unquote(cookies.get(_BROWSER_ZONE, "")))
    of_browser = {"locale": preferred_locale(request), "clock": "", "view_timezone": own_zone}
    habits = OptionDefaults(of_browser, of_browser | chosen)
    options = {name: given[name][:_MAX_OPTION].strip() for name in OPTIONS if name in given}
    for name in REMEMBERED:
        # A field that was cleared goes back to the browser's own value.
        options[name] = options.get(name) or (of_browser if name in given else habits.usual)[name]
    for name in ("dialect", "to", "other_dialect"):
        options[name] = canonical_name(options.get(name, ""))
    for name in ("expression", "other"):
        options[name] = given.get(name, "").replace("\r\n", "\n").replace("\r", "\n")
    state = State(**options)
    words = page_translator(state, habits)
    zones = {name: find_zone(options[name], words) for name in _ZONES if name in options}
    return replace(state, **zones), habits, words


def page_translator(state: State, habits: OptionDefaults) -> Translator:
    """Return the translator for the form's locale, or for the browser's if that is invalid.

    `habits` holds the browser's defaults. An invalid clock is ignored.
    """
    for tag, clock in ((state.locale, state.clock or None), (state.locale, None)):
        with suppress(ScheduleError):
            return get_translator(tag, clock)
    return get_translator(habits.of_browser["locale"], None)


def build_question(state: State) -> tuple[Question, dict[str, ScheduleError]]:
    """Build the arguments for `explain` from the form, and return them with errors by option.

    An invalid option is left out of the arguments. Its error is not translated yet.
    """
    errors = {}

    def read(name: str, reader: Callable[[str], T]) -> T | None:
        try:
            return reader(text) if (text := getattr(state, name)) else None
        except ScheduleError as error:
            errors[name] = error
            return None

    zone = read("timezone", zone_from)
    view = read("view_timezone", lambda text: zone_from(text, "view_timezone"))
    # People leave out the offset, and mean their own clock.
    after = read("after", lambda text: moment_from(text, view or zone or zone_from("UTC")))
    question = Question(
        state.expression,
        state.dialect,
        zone.key if zone else None,
        view.key if view else None,
        state.locale,
        (after.isoformat() if view else state.after) if after else None,
        read("count", _count) or DEFAULT_COUNT,
        state.seed,
        state.clock,
    )
    return question, errors


def parse_count(state: State) -> int:
    return _count(state.count) if state.count else DEFAULT_COUNT


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MAX_COUNT):
        raise ScheduleError("bad-count", field="count", value=text, low=1, high=MAX_COUNT)
    return int(text)
