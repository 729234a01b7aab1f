"""The programming languages: their comments and strings, and how to recognise their files."""

import re

from msgspec import Struct

from explainer.extract.lazy_regex import lazy_regex

_WORD_IN_QUOTES = lazy_regex(r"""(["'])[\w.-]*+\1""")


class Language(Struct, frozen=True, eq=False):
    comment: str
    string: str  # includes prefix and quotes; an unclosed string ends with its line or the text
    # Matches the start of a string that interpolates values. `hole` then finds each `{value}`.
    interpolated: str = r"(?!)"
    hole: str = r"\$?\{([^{}]*+)\}"
    joiner: str = r"\+"  # the operator that concatenates strings
    line_ends_statement: bool = True
    indents_blocks: bool = False

    def mask(self, text: str) -> str:
        """Return the text with its comments and string contents blanked out, at the same length.

        Every string gets double quotes, and one that is a single word keeps that word.
        """
        token = re.compile(f"(?P<comment>{self.comment})|{self.string}", re.M)

        def blank(found: re.Match[str]) -> str:
            size = len(found[0])
            if found["comment"]:
                return " " * size
            if found.lastgroup == "body":
                inner = token.sub(blank, found["body"])
                return (" " * (found.start("body") - found.start()) + inner).ljust(size)
            if _WORD_IN_QUOTES.fullmatch(found[0]):
                return f'"{found[0][1:-1]}"'
            return '"' + "\0" * (size - 2) + '"' if size > 1 else " "

        return token.sub(blank, text)


def _quoted(quote: str, over_lines: bool = False) -> str:
    end = "" if over_lines else r"\n"
    return rf"{quote}(?:[^{quote}\\{end}]++|\\(?s:.))*+{quote}?"


_SLASHES = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
# In Kotlin and Rust, a block comment may hold others. This follows them three deep.
_BLOCK = r"/\*(?:[^*/]++|\*(?!/)|{})*+(?:\*/|\Z)"
_NESTING = r"//[^\n]*+|" + _BLOCK.format(_BLOCK.format(_BLOCK.format("/") + "|/") + "|/")
_HASH = r"\#[^\n]*+"
_LONG = r'"""(?s:.*?)(?:"""|\Z)' + r"|'''(?s:.*?)(?:'''|\Z)"
# After a letter, a quote is an apostrophe, as in JSX or in the prose around a paste.
_SHORT = _quoted('"') + r"|(?<!\w)" + _quoted("'")
_SHORT_OVER_LINES = _quoted('"', True) + "|" + _quoted("'", True)
_PREFIXED = r"(?<!\w)[rbfuRBFU]{1,2}+(?:" + "|".join([_LONG, _quoted('"'), _quoted("'")]) + ")"
_TEMPLATE = r"`(?:[^`\\$]++|\\(?s:.)|\$\{(?:[^{}`]++|\{[^{}`]*+\}|`[^`]*+`){0,50}+\}|\$)*+`?"
_PATTERN = (
    r"(?:(?<=[(,=:!&|?~])|(?<=[(,=:!&|?~n] ))"
    r"/(?![/*>\s])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,80}+\]){1,200}+/"
)
_HEREDOC = r"(?s:.*?)(?:^[ \t]*+(?P=tag)\b|\Z)"

PYTHON = Language(
    _HASH, f"{_PREFIXED}|{_LONG}|{_SHORT}", interpolated=r"[rR]?[fF]", indents_blocks=True
)
JAVASCRIPT = Language(_SLASHES, f"{_SHORT}|{_TEMPLATE}|{_PATTERN}", interpolated="`")
PHP = Language(
    rf"{_SLASHES}|\#(?!\[)[^\n]*+",
    rf"{_SHORT_OVER_LINES}|<<<['\"]?(?P<tag>\w++){_HEREDOC}",
    interpolated='"',
    hole=r"\{?(\$[\w>-]++)\}?",
    joiner=r"\.",
    line_ends_statement=False,
)
RUBY = Language(
    rf"{_HASH}|^=begin(?s:.*?)(?:^=end|\Z)",
    rf"{_SHORT}|{_PATTERN}|<<[~-]['\"]?(?P<tag>[A-Z_]++){_HEREDOC}",
    interpolated='"',
    hole=r"#\{([^{}]*+)\}",
    indents_blocks=True,
)
CSHARP = Language(
    # Directives are blanked too, and so is `<A, B>`, whose comma separates no arguments.
    rf"{_SLASHES}|^[ \t]*+\#[^\n]*+|<\w++,[\w, ]{{1,80}}+>(?=\()",
    rf'(?:\$?@|@\$)"(?:[^"]++|"")*+"?|\$?(?:{_LONG}|{_SHORT})',
    interpolated=r"@?\$",
    line_ends_statement=False,
)
JAVA = Language(_SLASHES, f"{_LONG}|{_SHORT}", line_ends_statement=False)
KOTLIN = Language(
    _NESTING,
    f"{_LONG}|{_SHORT}",
    interpolated='"',
    hole=r"(?<!\\)\$(?:\{([^{}]*+)\}|(\w++))",
)
SQL = Language(
    r"--[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)",
    # The body of a function or a `DO` block stands in dollar quotes too, but is code.
    r"(?i:\b(?:do|as|plpgsql))\s*+(?P<fence>\$\w*+\$)(?P<body>(?s:.*?))(?:(?P=fence)|\Z)"
    r"|\b[eE]'(?:[^'\\]++|\\.|'')*+'?"
    # An apostrophe, as in "doesn't" in the prose around a paste, opens no string.
    r"|'(?!(?<=[a-zI]')(?:[stdm]|re|ve|ll)\s)(?:[^']++|'')*+'?"
    r"|(?P<tag>\$(?:[A-Za-z_]\w*+)?\$)(?s:.*?)(?:(?P=tag)|\Z)",
    joiner=r"\|\|",
    line_ends_statement=False,
)
_CHARACTER = r"'(?:[^'\\\n]|\\.[^'\n]{0,8}+)'"
_FENCE = r"```\w*+"
GO = Language(
    # What stands between a name and its `=` is blanked too: `loc, err :=`, `spec string =`.
    rf"{_SLASHES}|{_FENCE}|, *+(?:_|err\w*+)(?= :?=[^=])|(?<=\w) string(?= ++=[^=])",
    # The names in `const ( ... )` are defined at the top level.
    r"^(?:const|var) \($(?P<body>(?s:.*?))(?:^\)|\Z)|" + _quoted('"') + rf"|`[^`]*+`?|{_CHARACTER}",
)
RUST = Language(
    # Tests, which live beside the code, are blanked too, and so is the `&` of a reference.
    rf"{_NESTING}|&(?:'\w++ )?"
    r"|^\#\[(?:cfg\(test\)\]\s++mod \w++ \{|(?:tokio::)?test\])(?s:.*?)(?:^\}|\Z)",
    r'(?<!\w)r(?P<tag>\#*+)"(?s:.*?)(?:"(?P=tag)|\Z)|' + _quoted('"', True) + f"|{_CHARACTER}",
    line_ends_statement=False,
)
ELIXIR = Language(_HASH, f"{_LONG}|{_SHORT}", interpolated='"', hole=r"#\{([^{}]*+)\}", joiner="<>")
# For a fragment whose language is not known. It may have Markdown's backticks around it.
ANY = Language(
    r"(?:(?<![^\s;,{)])(?://|\#(?![\[{]))|^--\ )[^\n]*+"
    r"|(?<!\S)/\*(?=[\s*])(?s:.*?)(?:\*/|\Z)|```\w*+",
    rf"{_PREFIXED}|[$@]?(?:{_LONG}|{_SHORT})|`(?=[\d*@$])[^`\n(]*+`",
    interpolated=r"[fF$`]",
)
# For a whole file in a language that is not listed here: the comments of all the usual ones.
OTHER = Language(
    r"(?<![^\s;,{)])(?://|\#(?![\[{])|--(?=[ \n]))[^\n]*+|^[ \t]*+(?:[;%]|(?i:rem) |' )[^\n]*+"
    r"|(?<!\S)/\*(?s:.*?)(?:\*/(?!\d)|\Z)|<!--(?s:.*?)(?:-->|\Z)|--\[\[(?s:.*?)(?:\]\]|\Z)"
    r"|<\#(?s:.*?)(?:\#>|\Z)|^=[a-z](?s:.*?)(?:^=cut|\Z)",
    rf"{_LONG}|{_SHORT}|`[^`]*+`",
)

BY_EXTENSION = {
    "py": PYTHON,
    **dict.fromkeys(("js", "mjs", "cjs", "jsx", "ts", "tsx", "mts", "cts"), JAVASCRIPT),
    "php": PHP,
    **dict.fromkeys(("rb", "rake"), RUBY),
    **dict.fromkeys(("cs", "csx"), CSHARP),
    "java": JAVA,
    **dict.fromkeys(("kt", "kts"), KOTLIN),
    "sql": SQL,
    "go": GO,
    "rs": RUST,
    **dict.fromkeys(("ex", "exs"), ELIXIR),
}
# Lines that show a text to be a whole file in one language. The first language to match wins.
FILE_HEADERS = {
    PHP: r"^<\?php\b",
    GO: r'^import (?:\($|(?:\w++ )?"(?:github\.com|gopkg\.in)/)',
    ELIXIR: r"^(?:import Config|use Mix\.Config|defmodule [\w.]++ do)$",
    CSHARP: r"^using (?:static )?[\w.]++;",
    JAVA: r"^(?:import (?:static )?|package )[\w.*]++;",
    KOTLIN: r"^(?:package \w++|import (?:org|com|io|javax?|kotlinx?))\.[\w.*]++$",
    JAVASCRIPT: r"""^(?:import |(?:import .*|\} )from |(?:const|let|var) .*= ?require\()["']""",
    PYTHON: r"^(?:from [\w.]++ import |import [\w.]++(?: as \w++|(?:, [\w.]++)*+)$)",
    RUBY: r"""^(?:require(?:_relative)? ["']|# frozen_string_literal:)""",
    SQL: r"(?i)^[ \t]*+(?:select(?: \* from)?|perform|insert into)\s++cron\.",
}
