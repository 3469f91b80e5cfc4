"""Python source as lines of HTML.

One linear-time pattern does it. Pygments takes longer over a submission than all its checks do,
and its lexers can be made to backtrack.
"""

import keyword
import re
from functools import lru_cache
from html import escape

COMMENT = "#.*"
# Without its prefix, and perhaps never closed. Even in a raw one, a backslash takes the next
# character with it, be that a quote or the end of the line.
STRING = (
    r'"""(?:[^"\\]++|\\[\s\S]?|"(?!""))*+(?:""")?'
    r"|'''(?:[^'\\]++|\\[\s\S]?|'(?!''))*+(?:''')?"
    r'|"(?:[^"\\\n]++|\\[\s\S]?)*+"?'
    r"|'(?:[^'\\\n]++|\\[\s\S]?)*+'?"
)
_TOKEN = re.compile(
    r"""(?=[#"']|\b\w)"""  # most characters start nothing, and this finds that out at once
    rf"(?:(?P<comment>{COMMENT})|(?P<string>{STRING})"
    rf"|(?P<keyword>{'|'.join(keyword.kwlist)})\b|(?P<digits>\d[\w.]*+))"
)


def highlight(source: str) -> list[str]:
    """Return each line of some Python as HTML, with its syntax coloured."""
    # Escaping adds only letters, & and ;, which start no token.
    text = escape(source.removesuffix("\n"), quote=False)
    return _TOKEN.sub(_wrap, text).split("\n")


def _wrap(token: re.Match[str]) -> str:
    return _spans(token.lastgroup, token[0])


@lru_cache(maxsize=512)  # a class shares the stub's docstrings
def _spans(kind: str, text: str) -> str:
    return "\n".join(f'<span class="{kind}">{line}</span>' for line in text.split("\n"))
