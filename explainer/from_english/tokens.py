"""Splits an English phrase into tokens, and gives each a standard spelling ("Mondays" is "mon")."""

import re
import unicodedata
from difflib import get_close_matches

from msgspec import Struct

from explainer.errors import ScheduleError, Span
from explainer.from_english.vocabulary import AMBIGUOUS, FOREIGN, MONTHS, STANDARD, TENS, WEEKDAYS

MAX_PHRASE = 500
_PIECE = re.compile(
    r"(?P<iso>[0-9]{4}-[01][0-9]-[0-3][0-9])(?![0-9])"
    r"|(?P<workweek>\b(?:m-f|mo-fr)\b)|(?P<always>\b24[/x]7\b)"
    r"|(?P<initials>\b(?:(?:mo?|t[uh]?|we?|r|fr?|s[au]?)\b/?){2,7}(?<!/)(?![\w/]))"
    r"|(?P<ordinal>[0-9]+)(?:st|nd|rd|th)\b"
    r"|(?P<french>[0-9]{1,2}h[0-5][0-9]|xx:[0-5][0-9])\b"
    r"|(?P<number>:[0-9]+|[0-9]+(?:[:.][0-9]+)*)"
    r"|(?P<meridiem>[ap](?=\.m\b)|(?<=[0-9])[ap]\b)(?:\.m\b\.?)?"
    r"|(?P<word>[^\W\d_]+(?:'[^\W\d_]+)?)\.?"
    r"|\S"
)
_TYPOGRAPHY = str.maketrans("’‘‐‑–—−“”`\u200b\ufeff", '\'\'-----"""  ')
_NEVER_IN_A_PHRASE = re.compile(r"[*=#{]|\?.|^\s*@[a-z]|[a-z]\(|cron:")
_JOB_NOUN = "(?:backup|build|check|cleanup|export|import|job|report|scan|script|sync|task|test)s?"
# Only these nouns may follow the name: any other word, such as "tomorrow", may be about time.
_JOB_NAME = re.compile(
    r"\b(?:run|execute|trigger) ++((?:(?P<owner>my|our|the|an?|this) ++)?"
    rf"(?P<name>[a-z/][\w/-]*+(?:\.[a-z]++)?)(?: ++{_JOB_NOUN}\b)*+)(?=[ ,])"
)
_PAIRS = {
    ("o", "clock"): "oclock",
    ("up", "to"): "to",
    ("week", "night"): "weeknight",
    ("other", "than"): "except",
    ("apart", "from"): "except",
    ("later", "than"): "after",
    ("earlier", "than"): "before",
}
_AROUND = " \t\r\n\"'"
_ENDS_A_NUMBER = re.compile(r"[0-9].*|am|pm|noon|midnight|oclock")


class Token(Struct, frozen=True):
    text: str
    span: Span
    written: str = ""  # before it got its standard spelling


def looks_like_words(text: str) -> bool:
    """Return whether text that failed to parse is more likely English than mistyped cron."""
    if len(text) > MAX_PHRASE or _NEVER_IN_A_PHRASE.search(text):
        return False
    words = re.findall(r"[a-z]+", text.lower())
    names = [word for word in words if STANDARD.get(word) in (*WEEKDAYS, *MONTHS)]
    others = [word for word in words if len(word) > 1 and word not in names]
    if any(word in STANDARD or word in AMBIGUOUS for word in others):
        return True
    if not text.lstrip()[:1].isdigit() and (_is_foreign(text) or any(map(_nearest, others))):
        return True
    # Names alone are a phrase too, unless they stand among as many fields as cron has.
    return bool(names) and (not text.lstrip()[0].isdigit() or len(text.split()) < 4)


def tokenize(text: str) -> list[Token]:
    plain = "".join(map(_normalize_character, text)).translate(_TYPOGRAPHY)
    plain = _without_job_name(plain)
    start = len(plain) - len(plain.lstrip(_AROUND))
    end = len(plain.rstrip(_AROUND + ".!?"))
    pieces = _PIECE.finditer(plain, start, end)
    tokens = [Token(word, p.span(), p[0]) for p in pieces for word in _standard(p).split()]
    return _merge_pairs(_resolve_dashes(tokens, plain))


def _without_job_name(text: str) -> str:
    """Replace the job's name with spaces, as in "run my backup daily", keeping all offsets."""
    if not (found := _JOB_NAME.search(text)):
        return text
    owner, name = found["owner"], found["name"]
    is_about_time = name in STANDARD or name in AMBIGUOUS or (owner == "the" and _nearest(name))
    if is_about_time or not (owner or "." in name or re.fullmatch(_JOB_NOUN, name)):
        return text
    return text[: found.start(1)] + " " * len(found[1]) + text[found.end() :]


def _normalize_character(character: str) -> str:
    """Lower-case and normalize a character, unless it would become several and so shift offsets."""
    plain = unicodedata.normalize("NFKC", character).lower()
    return plain if len(plain) == 1 else character


def _standard(piece: re.Match[str]) -> str:
    if piece["iso"]:
        year, month, day = map(int, piece[0].split("-"))
        if not 1 <= month <= 12:
            raise ScheduleError("does-not-fit", span=piece.span())
        return f"{MONTHS[month - 1]} {day}th {year}"
    if piece["workweek"] or piece["always"]:
        return "weekday" if piece["workweek"] else "all day"
    if piece["initials"]:
        initials = piece[0].split("/")
        # "T" is Tuesday only beside Thursday's own letters.
        if "s" in initials or ("t" in initials and {"th", "r"}.isdisjoint(initials)):
            raise ScheduleError("ambiguous-words", span=piece.span())
        starts = ("th" if each == "r" else each for each in initials)
        return " , ".join(next(day for day in WEEKDAYS if day.startswith(s)) for s in starts)
    if piece["ordinal"]:
        return f"{piece['ordinal']}th"
    if piece["meridiem"]:
        return f"{piece['meridiem']}m"
    if piece["number"] or piece["french"] or piece[0] in "-/":
        return piece[0].replace("h", ":").removeprefix("xx")
    word = piece["word"] or piece[0]
    if word in STANDARD:
        return STANDARD[word]
    span = piece.start(), piece.start() + len(word)
    if word in AMBIGUOUS:
        raise ScheduleError("ambiguous-words", span=span)
    if _is_foreign(piece.string):
        raise ScheduleError("unknown-word", span=span, is_foreign=True)
    raise ScheduleError("unknown-word", span=span, suggestion=_nearest(word))


def _nearest(word: str) -> str | None:
    """Return a known word that `word` is probably a typo of, or None."""
    known = [each for each in STANDARD if len(each) > 3]
    swapped = [each for each in known if sorted(each) == sorted(word)]
    near = get_close_matches(word, swapped, 1, 0.7) or get_close_matches(word, known, 1, 0.8)
    return near[0] if near else None


def _is_foreign(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", unicodedata.normalize("NFKC", text).lower())
    others = [word for word in words if word not in STANDARD]
    is_marked = any(word in FOREIGN or not word.isascii() for word in others)
    return is_marked and 2 * len(others) >= len(words)


def _resolve_dashes(tokens: list[Token], text: str) -> list[Token]:
    """Replace each dash or slash by what it means, or raise an error if that is unclear.

    A dash is "to" in `9-5`, a comma between spaces, and nothing in `twenty-five`. A slash between
    names, as in `mon/wed`, is a comma.
    """
    kept = []
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        if token.text not in "-/":
            kept.append(token)
            continue
        if not (before and after):
            raise ScheduleError("unknown-word", span=token.span)
        are_names = any({before.text, after.text} <= set(names) for names in (WEEKDAYS, MONTHS))
        left, right = text[token.span[0] - 1], text[token.span[1]]
        are_numbers = _ENDS_A_NUMBER.fullmatch(before.text) and (
            right.isdigit() or (_ENDS_A_NUMBER.fullmatch(after.text) and before.written not in TENS)
        )
        if token.text == "-" and (are_names or are_numbers):
            kept.append(Token("to", token.span))
        elif are_names or (token.text == "-" and left.isspace() and right.isspace()):
            kept.append(Token(",", token.span))
        elif not (token.text == "-" and left.isalnum() and right.isalpha()):
            raise ScheduleError("unknown-word", span=token.span)
    return kept


def _merge_pairs(tokens: list[Token]) -> list[Token]:
    """Merge pairs of tokens that form one term, such as "twenty five" and "business day"."""
    joined = tokens[:1]
    for token in tokens[1:]:
        before = joined[-1]
        follows_every = len(joined) > 1 and joined[-2].text == "every"
        digit = "2th" if token.written == "second" and not follows_every else token.text
        word = _PAIRS.get((before.text, token.text))
        if before.written in TENS and token.written.isalpha() and re.fullmatch("[1-9](th)?", digit):
            word = before.text[0] + digit
        elif token.text == "day" and before.written in ("work", "working", "business", "week"):
            word = "weekday"
        joined[-1:] = [Token(word, (before.span[0], token.span[1]))] if word else [before, token]
    return joined
