"""How the commands take a paste."""

import codecs
import os
import sys

from explainer.extract.paste import MAX_PASTE

_LONGEST_CHARACTER = 4  # bytes


def pasted(argument: str) -> str:
    """`-` stands for standard input, of which only enough is read to be over the limit."""
    if argument != "-":
        return os.fsencode(argument).decode(errors="replace")
    data = sys.stdin.buffer.read(_LONGEST_CHARACTER * (MAX_PASTE + 2))
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as PowerShell saves
    return data.decode("utf-16" if is_utf16 else "utf-8", errors="replace")
