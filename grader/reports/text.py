"""Keep other people's text inert and short."""

import re
import unicodedata

# Control characters other than tab and newline, lone surrogates, and direction overrides.
_ACTIVE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]"
)
_SIGNS = str.maketrans({"−": "-", "×": "x", "⁄": "/", "√": "sqrt", "≥": ">=", "≤": "<=", "′": "'"})


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey, or that XML cannot hold."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text)


def spell_out(error: UnicodeError) -> tuple[str, int]:
    """A codec's error handler: a console without Greek shows "sigma^2", not "??"."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_spelt, error.object[error.start : error.end])), error.end


def _spelt(character: str) -> str:
    name = unicodedata.name(character, "").split()
    if "GREEK" in name:
        return name[-1].lower() if "SMALL" in name else name[-1].title()
    plain = unicodedata.normalize("NFKD", character).translate(_SIGNS).encode("ascii", "ignore")
    return "^" * ("SUPERSCRIPT" in name) + (plain.decode() or "?")


def capitalised(text: str) -> str:
    """Start text with a capital, and leave the rest of it as it is."""
    return text[:1].upper() + text[1:]


def points(value: float | None) -> str:
    """A score without trailing zeros; nothing for no score."""
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")
