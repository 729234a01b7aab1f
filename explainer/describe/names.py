"""The names of weekdays, months and numbers, in each role that a sentence gives them.

Many languages inflect a name after "on", "from" or "through", and CLDR has no cases. So each role
is one message that lists its names, split by `|`.
"""

from explainer.describe.messages import Messages

_WEEKDAYS = "Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday"
_MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
_WEEKDAY_ROLES = ("every", "on", "is a", "from", "through")
_MONTH_ROLES = ("in", "of", "from", "through")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "last")

# Context and English text of each list. The catalogs' template takes them from here.
LISTS = {
    **{f"weekdays after '{role}'": _WEEKDAYS for role in _WEEKDAY_ROLES},
    "weekdays after 'on'": _WEEKDAYS.replace("day", "days"),
    **{f"months after '{role}'": _MONTHS for role in _MONTH_ROLES},
    # Whole phrases, because the ordinal may have to agree with each weekday's gender.
    **{
        f"{nth} weekday of a month": "|".join(f"on the {nth} {day}" for day in _WEEKDAYS.split("|"))
        for nth in _ORDINALS
    },
}


class Names:
    """Lookup tables of one language's names for weekdays, months, dates, minutes and seconds.

    Weekdays are indexed from Monday as 0, and months and dates from 1.
    """

    def __init__(self, messages: Messages) -> None:
        def listed(context: str) -> list[str]:
            return messages.say(context, LISTS[context]).split("|")

        self.weekdays = {role: listed(f"weekdays after '{role}'") for role in _WEEKDAY_ROLES}
        self.months = {role: ["", *listed(f"months after '{role}'")] for role in _MONTH_ROLES}
        self.nth_weekdays = [listed(f"{nth} weekday of a month") for nth in _ORDINALS]
        # Some languages inflect each number of a list, or repeat the unit after it.
        self.seconds = [messages.say("a second in a list", "{number}", number=n) for n in range(60)]
        self.minutes = [messages.say("a minute in a list", "{number}", number=n) for n in range(60)]
        self.dates = [
            messages.say("a day of the month", "{day}{day:1,21,31=st/2,22=nd/3,23=rd/th}", day=day)
            for day in range(32)
        ]
