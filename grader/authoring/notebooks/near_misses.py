"""Tell a line that was meant as a marker, and would let out what it was meant to hide."""

import re
from difflib import SequenceMatcher

# By the word that follows BEGIN. Courses that renamed the marker often chose ANSWER.
_REGIONS = {
    "SOLUTION": "BEGIN SOLUTION",
    "SOLN": "BEGIN SOLUTION",
    "ANSWER": "BEGIN SOLUTION",
    "HIDDEN": "BEGIN HIDDEN TESTS",
    "MARK": "BEGIN MARK SCHEME",
    "MARKING": "BEGIN MARK SCHEME",
    "PROMPT": "BEGIN PROMPT",
    "IGNORE": "BEGIN IGNORE",
}
_LAST_WORDS = ("NO", "PROMPT", "TESTS", "SCHEME")
# In capitals, these count whatever follows them.
_IN_CAPITALS = {
    r"BEGIN[ _-]*SOL": "BEGIN SOLUTION",
    r"END[ _-]*SOL": "END SOLUTION",
    r"BEGIN[ _-]*HID": "BEGIN HIDDEN TESTS",
    r"END[ _-]*HID": "END HIDDEN TESTS",
    r"BEGIN[ _-]*PROMPT": "BEGIN PROMPT",
    r"END[ _-]*PROMPT": "END PROMPT",
    r"BEGIN[ _-]*MARK[ _-]*SCHEME": "BEGIN MARK SCHEME",
    r"BEGIN[ _-]*TEST[ _-]*CONF": "BEGIN TEST CONFIG",
    r"SOLU|.*\bNO PROMPT\b": "SOLUTION",
    r"HIDDEN\b": "HIDDEN TEST",
}


def resembles(word: str, known: str) -> bool:
    """Return whether a word is the known one, but for its case and a slip of the keys."""
    word = word.upper()
    return word[:1] == known[:1] and SequenceMatcher(None, word, known).ratio() >= 0.8


def near_miss(text: str, *, is_code: bool) -> str | None:
    """Return a complaint about the first line that looks like a marker, if there is one.

    The text is what students would get, once the true markers have been obeyed.
    """
    for line in text.split("\n"):
        if marker := _in_code(line) if is_code else _in_prose(line):
            return f"`{line.strip()}` looks like `{marker}`, but is misspelt or out of place"
    return None


def _in_prose(line: str) -> str | None:
    is_heading = line.lstrip().startswith("#")
    return _region(line) or (_label(line, follows_code=False) if is_heading else None)


def _in_code(line: str) -> str | None:
    code, *comments = line.split("#")
    for comment in map(str.strip, comments):
        marker = _region(comment) or _in_capitals(comment)
        if marker := marker or _label(comment, follows_code=bool(code.strip())):
            return marker
    return None


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)


def _region(text: str) -> str | None:
    """Only the start of a region counts: with a right start, a wrong end is an error anyway."""
    words = _words(text)
    if len(words) < 2 or not all(_is_one_of(word, _LAST_WORDS) for word in words[2:]):
        return None
    for opening, subject in ((words[0], words[1]), (words[1], words[0])):
        for known, marker in _REGIONS.items():
            if _is_one_of(opening, ("BEGIN", "START")) and resembles(subject, known):
                is_whole = not known.startswith("MARK") or len(words) > 2
                return marker if is_whole else None
    return None


def _in_capitals(comment: str) -> str | None:
    for pattern, marker in _IN_CAPITALS.items():
        if re.match(pattern, comment):
            return marker
    if comment.isupper() and comment.isalpha():
        alone = ("SOLUTION", "HIDDEN", "IGNORE")
        return next((known for known in alone if resembles(comment, known)), None)
    return None


def _label(text: str, *, follows_code: bool) -> str | None:
    """On a line of its own, a well-spelt "Solution" or "Hidden tests" is an ordinary heading."""
    words = [word.upper() for word in _words(re.split(r"[:(,]| -", text)[0])]
    if len(words) == 1 and resembles(words[0], "SOLUTION"):
        return "SOLUTION" if follows_code or words[0].removesuffix("S") != "SOLUTION" else None
    if len(words) == 2 and resembles(words[0], "HIDDEN") and resembles(words[1], "TESTS"):
        return "HIDDEN TEST" if " ".join(words).removesuffix("S") != "HIDDEN TEST" else None
    return None


def _is_one_of(word: str, known_words: tuple[str, ...]) -> bool:
    return any(resembles(word, known) for known in known_words)
